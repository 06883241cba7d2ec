// Lets a formula that is wider than its place scroll inside itself, and lets the keyboard reach it.
// Paper cannot scroll, so this also measures formulas and tables for the print styles.

{
  /** The parts of a formula that the print styles fold into lines. */
  const FOLDS = ":is(math, math > mrow):has(> :nth-child(20)), math:has(> mrow > :nth-child(20))";
  const CAN_FOLD = CSS.supports("display", "math");
  /** About how many digits of a table fit across a sheet. */
  const DIGITS_ACROSS = 64;
  /** A longer number may be broken. */
  const LONGEST_NUMBER = 24;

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

  /**
   * The width of the widest part that stays on one line. Firefox breaks some formulas into lines by itself.
   * @param {Element} part
   * @returns {number}
   */
  const widestPart = (part) => {
    const children = [...part.children];
    if ((CAN_FOLD && part.matches(FOLDS)) || part.getClientRects().length > 1) return Math.max(0, ...children.map(widestPart));
    // A displayed formula's own box is as wide as its place, however short the formula is.
    const boxes = (part.matches("math") ? children : [part]).map((own) => own.getBoundingClientRect());
    return Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
  };

  const measureFormulas = async () => {
    await document.fonts.ready;
    const formulas = [...document.querySelectorAll("math")];
    // All are read before any is written, so that the page is laid out once.
    const ems = formulas.map((formula) => widestPart(formula) / parseFloat(getComputedStyle(formula).fontSize));
    formulas.forEach((formula, n) => formula.style.setProperty("--widest-part", String(Math.max(1, ems[n]))));
  };

  /** @param {HTMLTableElement} table */
  const measureTable = (table) => {
    const numbers = [...table.querySelectorAll("td")].flatMap((cell) => cell.textContent?.match(/[-−]?\d[\d.,]*(e[-+]?\d+)?/g) ?? []);
    const longest = Math.min(LONGEST_NUMBER, numbers.reduce((most, { length }) => Math.max(most, length), 0));
    const columns = table.rows[0]?.cells.length ?? 0;
    table.style.setProperty("--longest-number", String(longest));
    table.classList.toggle("folded", columns >= 5 && columns * (longest + 1) > DIGITS_ACROSS);
  };

  for (const type of ["load", "resize", "filtered"]) window.addEventListener(type, markOverlong);
  for (const type of ["load", "filtered"]) window.addEventListener(type, measureFormulas);
  for (const table of document.querySelectorAll("table")) if (!table.matches(".registry")) measureTable(table);
}
