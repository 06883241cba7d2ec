// However much of a frozen document or a preregistration is changed, links lead to every changed line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { visit } from "./browser.js";
import { ENCYCLO, Project } from "./project.js";

const LINES = 3000;

/**
 * @param {string} verb
 * @param {string} bar
 */
function planText(verb, bar) {
  const steps = Array.from({ length: LINES }, (_, n) => `Step ${n}: we ${verb} the grains, weigh what fell through the sieve, and write the weight in the book.\n`);
  return `# Plan\n${steps.join("")}The bar is ${bar}.\n`;
}

const project = new Project();
project.commit({
  "entries.toml": '[[registry]]\nfiles = "registry/*.md"\n',
  "registry/plan.md": planText("shake", "0.9"),
  "ledger/kept.toml": 'title = "Kept"\ndocuments = ["registry/plan.md"]\n[inputs]\nm = "m.json"\n[[criterion]]\nid = "c"\ntest = "m.x > 0"\n',
});
project.run(ENCYCLO, "seal", "kept");
project.commit();
project.commit({ "registry/plan.md": planText("sift", "0.1") });
project.run(ENCYCLO, "build");
const base = `${pathToFileURL(project.path)}/site/`;

/**
 * Follows the pages of a difference, and gives their added lines.
 * @param {import("./browser.js").Page} page
 * @returns {Promise<string[]>}
 */
async function addedLines(page) {
  const lines = await page.evaluate(() => [...document.querySelectorAll(".hunk ins")].map((line) => line.textContent ?? ""));
  const next = await page.evaluate(() => document.querySelector(".pager [aria-current] + a")?.getAttribute("href"));
  if (!next) return lines;
  await page.goto(new URL(next, page.url()).href);
  return [...lines, ...(await addedLines(page))];
}

for (const [kind, list, link] of [["a frozen document", "ledger.html", ".study .title"], ["a preregistration", "registry.html", "tbody th a"]]) {
  test(`the last of ${LINES} changed lines of ${kind} can be reached on a phone`, () =>
    visit(base, list, async (page) => {
      await page.click(link);
      await page.click("a:text('See the whole difference')");
      await page.locator("h1.path", { hasText: "registry/plan.md" }).waitFor();
      await page.waitForLoadState();
      assert.deepEqual(await addedLines(page), planText("sift", "0.1").split("\n").slice(1, -1).map((line) => `+ ${line}`));
      const box = await page.evaluate(() => [...document.querySelectorAll(".hunk ins")].at(-1)?.getBoundingClientRect().toJSON());
      assert.ok(box.left >= 0 && box.right <= 375 && box.height > 10, JSON.stringify(box));
    }, { viewport: { width: 375, height: 700 } }));
}
