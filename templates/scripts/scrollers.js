// Lets a formula that is wider than its place scroll inside itself, and lets the keyboard reach it.

{
  const isTooWide = (/** @type {Element} */ formula) => {
    const place = formula.parentElement?.closest("p, li, dd, div");
    const width = Math.max(formula.scrollWidth, formula.getBoundingClientRect().width);
    return place && width > place.clientWidth + 1;
  };

  const markOverlong = async () => {
    await document.fonts.ready;
    for (const formula of [...document.querySelectorAll("math:not(.overlong)")].filter(isTooWide)) {
      formula.classList.add("overlong");
      if (!formula.closest(".scroll")) formula.setAttribute("tabindex", "0");
    }
  };

  for (const type of ["load", "resize", "filtered"]) window.addEventListener(type, markOverlong);
}
