// Reloads the page when `encyclo serve` has a newer edition than the one that this page came from.
(() => {
  const INTERVAL_MS = 100;
  const shown = document.currentScript?.dataset.edition;

  /** @returns {Promise<void>} */
  async function check() {
    try {
      const response = await fetch("/.encyclo/edition");
      if (response.ok && (await response.text()) !== shown) {
        location.reload();
        return;
      }
      setTimeout(check, INTERVAL_MS);
    } catch {
      // The server has stopped. It may be started again.
      setTimeout(check, INTERVAL_MS * 20);
    }
  }

  setTimeout(check, INTERVAL_MS);
})();
