// Filters for the ledger and the registry. Each works on the children of the `data-filtered` lists in its section.

for (const filter of document.querySelectorAll(".filter")) {
  const section = filter.closest("section") ?? document;
  /** @type {HTMLElement[]} */
  const items = [...section.querySelectorAll("[data-filtered] > *")].filter((item) => item instanceof HTMLElement);
  const choices = [...filter.querySelectorAll("select")];
  const [text, count] = [filter.querySelector("input"), filter.querySelector("output")];

  const apply = () => {
    const words = (text?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    for (const item of items) {
      const has = (/** @type {HTMLSelectElement} */ choice) =>
        !choice.value || (item.dataset[choice.dataset.key ?? ""] ?? "").split(" ").includes(choice.value);
      item.hidden = !choices.every(has) || !words.every((word) => item.textContent?.toLowerCase().includes(word));
    }
    for (const group of section.querySelectorAll(".group")) {
      group.toggleAttribute("hidden", !group.querySelector("[data-filtered] > :not([hidden])"));
    }
    const shown = items.filter((item) => !item.hidden).length;
    if (count) count.value = `${shown} of ${items.length}${document.querySelector(".pager") ? " on this page" : ""}`;
  };

  // An address such as `registry.html#edited` makes that choice.
  const follow = () => {
    const word = location.hash.slice(1);
    const choice = choices.find(({ options }) => word && [...options].some((option) => option.value === word));
    if (choice) choice.value = word;
    apply();
  };

  filter.addEventListener("input", apply);
  window.addEventListener("hashchange", follow);
  // A browser may put the choices back when the reader returns to the page.
  window.addEventListener("pageshow", apply);
  filter.removeAttribute("hidden");
  follow();
}
