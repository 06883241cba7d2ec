// Reloads the page when `encyclo serve` has a newer edition than the one that this page came from,
// keeps the reader's place across pages of errors, and shows the edition's notices.
(() => {
  const INTERVAL_MS = 100;
  const shown = document.currentScript?.dataset.edition;
  const isNotice = document.body.hasAttribute("data-notice");
  const placeKey = `encyclo-place:${location.pathname}`;

  function reload() {
    // A place that is still stored has not been returned to yet.
    if (!isNotice && !sessionStorage.getItem(placeKey)) sessionStorage.setItem(placeKey, String(scrollY));
    // The browser would go back to the top, where the page of errors was read, even after the place has been restored.
    if (isNotice) history.scrollRestoration = "manual";
    location.reload();
  }

  async function returnToPlace() {
    await document.fonts.ready;
    const place = sessionStorage.getItem(placeKey);
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    sessionStorage.removeItem(placeKey);
    if (!place || arrival.type !== "reload") return;
    const goThere = () => scrollTo(0, Number(place));
    goThere();
    // A filtered list has its length only once its other pages have loaded. By then the reader may have moved on.
    window.addEventListener("filtered", goThere);
    for (const type of ["input", "keydown", "pointerdown", "wheel", "hashchange"]) {
      window.addEventListener(type, () => window.removeEventListener("filtered", goThere), { capture: true, once: true });
    }
  }

  async function showNotices() {
    const text = await fetch("/.encyclo/notices").then((response) => response.text(), () => "");
    if (!text) return;
    const notices = Object.assign(document.createElement("aside"), { className: "serve-notices", role: "status" });
    // Commands stand in backticks, so every second piece is code.
    const code = (/** @type {string} */ textContent) => Object.assign(document.createElement("code"), { textContent });
    notices.append(...text.split("`").map((piece, n) => (n % 2 ? code(piece) : piece)));
    document.body.append(notices);
  }

  /** @returns {Promise<void>} */
  async function check() {
    try {
      const response = await fetch("/.encyclo/edition");
      if (response.ok && (await response.text()) !== shown) {
        reload();
        return;
      }
      setTimeout(check, INTERVAL_MS);
    } catch {
      // The server has stopped. It may be started again.
      setTimeout(check, INTERVAL_MS * 20);
    }
  }

  if (!isNotice) window.addEventListener("load", returnToPlace);
  if (!isNotice) window.addEventListener("beforeunload", () => (history.scrollRestoration = "auto"));
  showNotices();
  setTimeout(check, INTERVAL_MS);
})();
