// Lets a formula that is wider than its place scroll inside itself, and lets the keyboard reach it.

window.addEventListener("load", async () => {
  await document.fonts.ready;
  const isTooWide = (/** @type {Element} */ formula) => {
    const place = formula.parentElement?.closest("p, li, dd, div");
    const width = Math.max(formula.scrollWidth, formula.getBoundingClientRect().width);
    return place && width > place.clientWidth + 1;
  };
  for (const formula of [...document.querySelectorAll("math")].filter(isTooWide)) {
    formula.classList.add("overlong");
    if (!formula.closest(".scroll")) formula.setAttribute("tabindex", "0");
  }
});
