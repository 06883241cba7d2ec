// Long formulas, measurements and wide tables, measured on a desk, on a phone and on paper.

import assert from "node:assert/strict";
import { test } from "node:test";

import { IN_FIREFOX, serveUnderSubpath, visit } from "./browser.js";
import { ENCYCLO, Project } from "./project.js";

const upTo = (/** @type {number} */ length) => Array.from({ length }, (_, n) => n + 1);
const SUM = `$${upTo(40).map((n) => `a_{${n}}`).join(" + ")}$`;
const FRACTION = String.raw`$\frac{${upTo(16).map((n) => `b_{${n}}`).join(" + ")}}{2}$`;
/** A long formula in each place that can hold one, and in each shape. */
const FORMULAS = String.raw`[[entry]]
id = "formulas"
title = "Formulas"
equation = ['${SUM.slice(1, -1)}']
conditions = ['Inline, $y$.', '$$y$$', '$$y \tag{1}$$']
definition = '''
In brackets, $x = \left(${SUM.slice(1, -1)}\right)$, and over a line, ${FRACTION}.[^1]

$${SUM}$

| sum |
|-|
| ${SUM} |

[^1]: It is ${SUM}.
'''
`;
const NOTES = "experiments/second-season/notes-on-the-coarse-sieve.md";
const WIDTHS = [4, 7, 20, 60];

/** An entry with one computed table and one in Markdown. @param {number} width */
const tables = (width) => {
  const row = (/** @type {(n: number) => string} */ cell) => `| ${upTo(width).map(cell).join(" | ")} |`;
  const column = (/** @type {number} */ n) => `{ title = "measure ${n}", value = "it.x + ${n}", low = "it.x", high = "it.x + 99", digits = 3 }`;
  return `[[entry]]\nid = "table-${width}"\ntitle = "Table of ${width}"\ndata = { m = "m.json" }
definition = """Text.\n\n${row((n) => `heading${n}`)}\n${row(() => "-")}\n${row((n) => `${n}.2345`)}\n"""
[[entry.table]]\ntitle = "Wide"\nrows = "m"\nlabel = "it.name"\ncolumns = [${upTo(width).map(column).join(", ")}]\n`;
};

/** An entry whose numbers have twelve characters or more. @param {number} width */
const longNumbers = (width) => `[[entry]]\nid = "long-${width}"\ntitle = "Long"\ndefinition = "Text."\ndata = { m = "m.json" }
[[entry.table]]\ntitle = "Long"\nrows = "m"\nlabel = "it.name"
columns = [${upTo(width).map((n) => `{ title = "count ${n}", value = "it.x + ${n}000000", digits = 4 }`).join(", ")}]\n`;

const project = new Project();
project.commit({
  "entries.toml": `[[entry]]\nid = "sum"\ntitle = "Sum"\ndefinition = 'It is ${SUM} in all.'\nconditions = ['So ${SUM} holds.']
[[entry]]\nid = "measured"\ntitle = "Measured"\ndefinition = "Text."
[[entry.measurement]]\nwhere = "the second season's notes"\nnumbers = "0.35 of the grains fell through"\nsource = ["${NOTES}:1"]
${FORMULAS}${WIDTHS.map(tables).join("")}${[4, 6, 20].map(longNumbers).join("")}`,
  [NOTES]: "Then 0.35 fell through.\n",
  "m.json": '[{"name": "fine", "x": 0.125}, {"name": "coarse", "x": 0.5}]',
});
project.run(ENCYCLO, "build");
const base = await serveUnderSubpath(`${project.path}/site`);

/**
 * The box of each element that a selector finds, and whether its content spills out sideways.
 * @param {import("./browser.js").Page} page
 * @param {string} selector
 */
const boxes = (page, selector) =>
  page.locator(selector).evaluateAll((all) =>
    all.map((own) => {
      const { left, right, width, height } = own.getBoundingClientRect();
      return { left, right, width, height, spills: own.scrollWidth > own.clientWidth + 1 };
    }),
  );

for (const width of [375, 1280]) {
  for (const javaScriptEnabled of [true, false]) {
    test(`a sum of 40 terms scrolls or wraps, at ${width} px ${javaScriptEnabled ? "with" : "without"} scripts`, (context) =>
      visit(base, "entry/sum.html", async (page) => {
        if (javaScriptEnabled && !IN_FIREFOX) await page.locator("#conditions math.overlong").waitFor();
        const formulas = await boxes(page, "math");
        context.diagnostic(JSON.stringify(formulas));
        assert.equal(formulas.length, 2);
        for (const box of formulas) {
          // Firefox breaks a formula into lines, and Chromium keeps it on one.
          assert.ok(box.height > 10 && box.height < (IN_FIREFOX ? 200 : 45) && box.width > width / 2, JSON.stringify(box));
          if (IN_FIREFOX || javaScriptEnabled) assert.ok(box.right <= width, JSON.stringify(box));
          if (!IN_FIREFOX && javaScriptEnabled) assert.ok(box.spills, "it does not scroll");
        }
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }, { viewport: { width, height: 700 }, javaScriptEnabled }));
  }
}

for (const width of [320, 375, 720, 1280]) {
  test(`a measurement's numbers and source are in view at ${width} px`, (context) =>
    visit(base, "entry/measured.html", async (page) => {
      const cells = await boxes(page, ".measurements td");
      context.diagnostic(JSON.stringify(cells));
      assert.equal(cells.length, 3);
      for (const box of cells) assert.ok(box.left >= 0 && box.right <= width && box.width > 80 && box.height < 130 && !box.spills, JSON.stringify(box));
      assert.equal((await boxes(page, ".scroll:has(.measurements)"))[0].spills, false);
    }, { viewport: { width, height: 700 } }));
}

/** An A4 sheet less margins of 1 cm, in pixels. Anything wider makes the browser shrink the page, or is lost. */
const A4 = { width: 718, height: 1047 };

/** Firefox cannot be told to lay a page out for print, so its rules for the two media are swapped. @param {import("./browser.js").Page} page */
async function asOnPaper(page) {
  if (!IN_FIREFOX) return page.emulateMedia({ media: "print" });
  await page.evaluate(() => {
    for (const rule of document.styleSheets[0].cssRules) {
      if (!(rule instanceof CSSMediaRule)) continue;
      rule.media.mediaText = rule.media.mediaText.replace(/print|screen/, (medium) => (medium === "print" ? "screen" : "print"));
    }
  });
}

for (const columns of WIDTHS) {
  test(`a table of ${columns} columns prints whole on A4, each cell in line with its heading`, (context) =>
    visit(base, `entry/table-${columns}.html`, async (page) => {
      await asOnPaper(page);
      await page.evaluate(() => document.fonts.ready);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page would shrink");
      for (const table of ["table.numbers", "#definition table"]) {
        const [headings, cells] = [await boxes(page, `${table} thead th`), await boxes(page, `${table} tbody tr:first-child td`)];
        context.diagnostic(JSON.stringify(await boxes(page, table)));
        assert.equal(cells.length, columns);
        assert.deepEqual(cells.map(({ left }) => left), headings.map(({ left }) => left));
        for (const box of [...headings, ...cells]) assert.ok(box.right <= A4.width && box.width > 45 && box.height < 70 && !box.spills, JSON.stringify(box));
      }
    }, { viewport: A4 }));
}

test("no number in a table is broken across lines on paper", async () => {
  for (const columns of [4, 6, 20]) {
    await visit(base, `entry/long-${columns}.html`, async (page) => {
      await asOnPaper(page);
      const lines = await page.locator("table.numbers .live").evaluateAll((all) => all.map((number) => number.getClientRects().length));
      assert.deepEqual(lines, Array(2 * columns).fill(1));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page would shrink");
    }, { viewport: A4 });
  }
});

test("long formulas print whole on A4", () =>
  visit(base, "entry/formulas.html", async (page) => {
    await page.locator("math[style]").first().waitFor();
    await asOnPaper(page);
    const letters = await boxes(page, ".card math mi");
    assert.equal(letters.length, 5 * 40 + 16 + 1);
    // Firefox cannot fold a displayed or bracketed formula, so it sets that smaller.
    const least = IN_FIREFOX ? 2 : 4;
    for (const box of letters) assert.ok(box.left >= 0 && box.right <= A4.width && box.width > least, JSON.stringify(box));
    for (const box of await boxes(page, "math")) assert.ok(box.height < 100, JSON.stringify(box));
    const sizes = await page.locator("#conditions math").evaluateAll((all) => all.map((own) => getComputedStyle(own).fontSize));
    assert.deepEqual(sizes, Array(3).fill(sizes[0]), "a short formula was set smaller");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page would shrink");
  }, { viewport: A4 }));

test("a long formula in a footnote stays inside a phone's screen", () =>
  visit(base, "entry/formulas.html", async (page) => {
    await page.locator("math[style]").first().waitFor();
    const [box] = await boxes(page, ".footnote math");
    assert.ok(box.right <= 375, JSON.stringify(box));
  }, { viewport: { width: 375, height: 700 } }));
