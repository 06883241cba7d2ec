// Previews on hover and focus. A citation or live value carries its own; an entry's or study's comes from the index.
/* global siteRoot, recordAt, element, recordHeading */

{
  const DELAY = 200;
  const preview = element("div", { id: "preview", class: "preview", role: "tooltip", hidden: "" });
  /** @type {Element | null} */
  let current = null;
  let timer = 0;

  /**
   * @param {Element} link
   * @returns {Promise<Node[]>}
   */
  const contentOf = async (link) => {
    const [place, text] = [link.getAttribute("data-place"), link.getAttribute("data-preview")];
    if (place) {
      const value = link.matches(".live") ? [element("b", {}, link.textContent ?? ""), " from "] : [];
      return [element("div", {}, ...value, element("code", {}, place)), ...(text ? [element("pre", {}, text)] : [])];
    }
    const { href, hash } = new URL(link.getAttribute("href") ?? "", location.href);
    const address = href.startsWith(siteRoot) && !hash ? href.slice(siteRoot.length) : "";
    const record = /^(entry|study)\//.test(address) ? await recordAt(address).catch(() => undefined) : undefined;
    return record ? [recordHeading(record), element("p", {}, record.summary)] : [];
  };

  /** Under the link, or above it where the window ends, and never off a side. @param {Element} link */
  const placeBy = (link) => {
    preview.style.left = "0";
    const [at, own] = [link.getBoundingClientRect(), preview.getBoundingClientRect()];
    const fitsBelow = at.bottom + own.height + 8 < innerHeight || at.top < own.height + 8;
    const left = Math.max(8, Math.min(at.left, document.documentElement.clientWidth - own.width - 8));
    preview.style.left = `${left + scrollX}px`;
    preview.style.top = `${(fitsBelow ? at.bottom + 6 : at.top - own.height - 6) + scrollY}px`;
  };

  /** @param {Element | null} link */
  const show = async (link) => {
    current?.removeAttribute("aria-describedby");
    current = link;
    preview.hidden = true;
    const content = link ? await contentOf(link) : [];
    if (!link || link !== current || !content.length) return;
    preview.replaceChildren(...content);
    preview.hidden = false;
    link.setAttribute("aria-describedby", preview.id);
    placeBy(link);
  };

  /** The pointer may move from a link onto its preview. @param {Event} event */
  const follow = ({ target, type }) => {
    clearTimeout(timer);
    if (!(target instanceof Element) || preview.contains(target)) return;
    const link = type === "focusout" ? null : target.closest("main a[href]");
    if (link !== current) timer = window.setTimeout(() => show(link), DELAY);
  };

  for (const type of ["mouseover", "focusin", "focusout"]) document.addEventListener(type, follow);
  document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));
  document.querySelector("main")?.append(preview);
}
