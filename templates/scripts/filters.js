// Filters for the ledger and the registry. Each works on the children of the `data-filtered` lists in its section,
// on all pages of the list, and keeps its choices in the address.
/* global shard, fold, element */

{
  /** How many items are shown at a time. */
  const BATCH = 1000;
  /** The name of a list of several pages. */
  const stem = document.querySelector(".pager a")?.getAttribute("href")?.replace(/\.html$/, "");

  /** @returns {Promise<Document[]>} */
  const allPages = async () => {
    const { count } = await shard(`${stem}-1`);
    const parts = await Promise.all(Array.from({ length: count }, (_, n) => shard(`${stem}-${n + 1}`)));
    if (parts.some((part) => part.count !== count)) throw new Error("the pages are of different builds");
    return parts.map(({ html }) => new DOMParser().parseFromString(html, "text/html"));
  };

  /** A section's lists, each with its heading if it has one. @param {ParentNode | null} section */
  const blocksOf = (section) => [...(section?.querySelectorAll("[data-filtered]") ?? [])].map((list) => list.closest(".group") ?? list);
  /** @param {Element} block */
  const listOf = (block) => block.querySelector("[data-filtered]") ?? block;
  /** @param {Element} block */
  const headingOf = (block) => block.querySelector(":scope > h3")?.textContent;

  /** A section's blocks from all pages. A list that goes on over a page's end becomes one again. @param {string} id */
  const wholeSection = async (id) => {
    /** @type {Element[]} */
    const blocks = [];
    for (const block of (await allPages()).flatMap((page) => blocksOf(page.getElementById(id)))) {
      const last = blocks.at(-1);
      if (last && headingOf(last) === headingOf(block)) listOf(last).append(...listOf(block).children);
      else blocks.push(block);
    }
    if (!blocks.length) throw new Error(`no page has #${id}`);
    return blocks;
  };

  /** @param {Element} filter */
  const setUp = (filter) => {
    const section = filter.closest("section") ?? document.body;
    const choices = [...filter.querySelectorAll("select")];
    const [text, count] = [filter.querySelector("input"), filter.querySelector("output")];
    const controls = text ? [...choices, text] : choices;
    const more = element("button", { type: "button", class: "more", hidden: "" });
    const own = blocksOf(section);
    let [blocks, limit] = [own, BATCH];
    /** @type {Promise<Element[] | undefined> | undefined} */
    let whole;

    const parameterOf = (/** @type {HTMLElement} */ control) => control.dataset.key ?? `${section.id}-text`;
    const isActive = () => controls.some((control) => control.value.trim());
    const choiceOffering = (/** @type {string} */ word) =>
      choices.find(({ options }) => word && [...options].some((option) => option.value === word));

    /**
     * @param {Element} item
     * @param {string[]} words
     */
    const matches = (item, words) => {
      const has = (/** @type {HTMLSelectElement} */ choice) =>
        !choice.value || (item.getAttribute(`data-${choice.dataset.key}`) ?? "").split(" ").includes(choice.value);
      const said = words.length ? fold(item.textContent ?? "") : "";
      return choices.every(has) && words.every((word) => said.includes(word));
    };

    /** @param {Element[]} wanted */
    const show = (wanted) => {
      if (wanted !== blocks) {
        blocks[0].before(...wanted);
        blocks.forEach((block) => block.remove());
        blocks = wanted;
      }
      const items = blocks.flatMap((block) => [...listOf(block).children]);
      const words = fold(text?.value ?? "").split(/\s+/).filter(Boolean);
      const found = items.filter((item) => matches(item, words));
      const shown = new Set(blocks === own ? found : found.slice(0, limit));
      for (const item of items) item.toggleAttribute("hidden", !shown.has(item));
      for (const block of blocks) block.toggleAttribute("hidden", !listOf(block).querySelector(":scope > :not([hidden])"));
      more.hidden = shown.size === found.length;
      more.textContent = `${found.length - shown.size} more match. Show the next`;
      filter.classList.toggle("whole", blocks !== own);
      const scope = !stem || blocks !== own ? "" : ` on this page${isActive() ? ". The other pages could not be loaded." : ""}`;
      if (count) count.value = `${found.length} of ${items.length}${scope}`;
      filter.dispatchEvent(new Event("filtered", { bubbles: true }));
    };

    const apply = async () => {
      if (!stem || !isActive()) return show(own);
      if (!whole && count) count.value = "Loading the other pages…";
      whole ??= wholeSection(section.id).catch(() => (whole = undefined));
      const loaded = await whole;
      show(loaded && isActive() ? loaded : own);
    };

    const readAddress = () => {
      const parameters = new URLSearchParams(location.search);
      for (const control of controls) {
        const value = parameters.get(parameterOf(control)) ?? "";
        control.value = value;
        // An address may ask for what nothing has any more, and must not then show everything.
        if (control instanceof HTMLSelectElement && control.value !== value) control.add(new Option(`${value} (0)`, value, false, true));
      }
      // An address such as `registry.html#edited` makes that choice.
      const choice = choiceOffering(location.hash.slice(1));
      if (choice) choice.value = location.hash.slice(1);
      apply();
    };

    const writeAddress = () => {
      const address = new URL(location.href);
      for (const control of controls) {
        if (control.value) address.searchParams.set(parameterOf(control), control.value);
        else address.searchParams.delete(parameterOf(control));
      }
      if (choiceOffering(address.hash.slice(1))) address.hash = "";
      history.replaceState(history.state, "", address);
    };

    filter.addEventListener("input", () => {
      limit = BATCH;
      apply();
      writeAddress();
    });
    more.addEventListener("click", () => {
      limit += BATCH;
      apply();
    });
    // A browser may put back choices of its own when the reader returns to the page.
    for (const type of ["hashchange", "pageshow"]) window.addEventListener(type, readAddress);
    section.append(more);
    filter.removeAttribute("hidden");
    readAddress();
  };

  document.querySelectorAll(".filter").forEach(setUp);
}
