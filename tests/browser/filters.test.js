// Filters work on all pages of a list, and keep their choices in the address.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { serveUnderSubpath, visit } from "./browser.js";
import { ENCYCLO, Project } from "./project.js";

/** @typedef {import("./browser.js").Page} Page */

const range = (/** @type {number} */ length) => Array.from({ length }, (_, n) => n);
const ids = range(500).map((n) => `s${String(n).padStart(3, "0")}`);
const failing = ids.filter((_, n) => n % 8 === 0);
const [WITHDRAWN_FAILURE, WITHDRAWN_PASS, RETROSPECTIVE, VOID] = ["s400", "s401", "s402", "s499"];

/** A ledger and a registry of several pages each. */
function buildLongLists() {
  const project = new Project();
  const plan = (/** @type {string} */ id) => `title = "${id}"\n[inputs]\nm = "runs/${id}.json"
[[criterion]]\nid = "ran"\nrole = "validity"\ntest = "m.runs > 0"\n[[criterion]]\nid = "c"\ntest = "m.x > 0"\n`;
  const result = (/** @type {string} */ id) => [`runs/${id}.json`, JSON.stringify({ id, runs: id === VOID ? 0 : 1, x: failing.includes(id) ? -1 : 1 })];
  const claims = range(1200).map((n) => `| C-${n} | A claim. | [${n % 100 ? "proved" : "refuted"}] |\n`);
  project.commit({
    "entries.toml": '[[claims]]\nfile = "claims.md"\n[[registry]]\nfiles = "registry/*.md"\n',
    "claims.md": `## Grain\n\n| id | claim | class |\n|-|-|-|\n${claims.join("")}`,
    ...Object.fromEntries(range(400).map((n) => [`registry/R-${n}.md`, `# Plan ${n}\n`])),
    ...Object.fromEntries([result(RETROSPECTIVE), ...ids.map((id) => [`ledger/${id}.toml`, plan(id)])]),
  });
  project.run(ENCYCLO, "seal", RETROSPECTIVE, "--seen");
  project.run(ENCYCLO, "seal", ...ids.filter((id) => id !== RETROSPECTIVE));
  project.commit();
  project.commit({ ...Object.fromEntries(ids.map(result)), "registry/R-399.md": "# Plan 399\nChanged.\n" });
  project.run(ENCYCLO, "record", ...ids);
  project.commit();
  for (const id of [WITHDRAWN_FAILURE, WITHDRAWN_PASS]) project.run(ENCYCLO, "withdraw", id, "--reason", "No funds.");
  project.commit();
  project.run(ENCYCLO, "build");
  return `${project.path}/site`;
}

/**
 * The names of a section's items, once its filter has counted them.
 * @param {Page} page
 * @param {string} section
 * @param {string} count
 */
async function listed(page, section, count) {
  await page.locator(`${section} output`, { hasText: new RegExp(`^${count}$`) }).waitFor();
  return page.locator(`${section} :is(.title, .name, tbody th a):visible`).allTextContents();
}

const site = buildLongLists();
const places = { "over HTTP": await serveUnderSubpath(site), "from disk": `${pathToFileURL(site)}/` };

for (const [place, base] of Object.entries(places)) {
  test(`a filter finds studies on every page, withdrawn failures among them, ${place}`, () =>
    visit(base, "ledger~2.html", async (page) => {
      const own = await listed(page, "#studies", "\\d+ of \\d+ on this page");
      await page.selectOption("[data-key=verdict]", "fail");
      assert.deepEqual(await listed(page, "#studies", "63 of 500"), failing);
      await page.selectOption("[data-key=verdict]", "void");
      assert.deepEqual(await listed(page, "#studies", "1 of 500"), [VOID]);
      await page.selectOption("[data-key=verdict]", "withdrawn");
      assert.deepEqual(await listed(page, "#studies", "2 of 500"), [WITHDRAWN_FAILURE, WITHDRAWN_PASS]);
      await page.selectOption("[data-key=verdict]", "pass");
      assert.ok(!(await listed(page, "#studies", "435 of 500")).includes(WITHDRAWN_PASS));
      await page.selectOption("[data-key=cleanness]", "disclosed");
      assert.deepEqual(await listed(page, "#studies", "1 of 500"), [RETROSPECTIVE]);
      await page.selectOption("[data-key=cleanness]", "clean");
      assert.ok(!(await listed(page, "#studies", "434 of 500")).includes(RETROSPECTIVE));
      for (const key of ["verdict", "cleanness"]) await page.selectOption(`[data-key=${key}]`, "");
      assert.deepEqual(await listed(page, "#studies", "\\d+ of \\d+ on this page"), own);
    }));

  test(`a filter finds claims and preregistrations on every page, ${place}`, () =>
    visit(base, "ledger~4.html?standing=against", async (page) => {
      assert.deepEqual(await listed(page, "#claims", "12 of 1200"), range(12).map((n) => `C-${n * 100}`));
      assert.equal(await page.locator(".group:visible h3").count(), 1);
      await page.selectOption("[data-key=standing]", "supports");
      await page.click("button:has-text('188 more match')");
      await page.locator(".claim .name", { hasText: "C-1199" }).waitFor();
      assert.ok(existsSync(`${site}/registry~2.html`));
      await page.goto(`${base}registry.html#edited`);
      assert.deepEqual(await listed(page, "#documents", "1 of 400"), ["Plan 399"]);
    }));

  test(`a filtered view has an address, and Back returns to it, ${place}`, () =>
    visit(base, "ledger.html", async (page) => {
      const expected = ["s480", "s488"];
      await page.selectOption("[data-key=verdict]", "fail");
      await page.fill("#studies input", "s48 ");
      assert.deepEqual(await listed(page, "#studies", "2 of 500"), expected);
      const address = page.url();
      await page.click(".title:visible");
      await page.waitForURL(`${base}study/s480.html`);
      await page.goBack();
      assert.deepEqual(await listed(page, "#studies", "2 of 500"), expected);
      await visit(base, address.slice(base.length), async (other) => assert.deepEqual(await listed(other, "#studies", "2 of 500"), expected));
      await page.goto(`${base}ledger.html?verdict=inconclusive`);
      assert.deepEqual(await listed(page, "#studies", "0 of 500"), []);
    }));
}

test("a filter says so when it could not read the other pages", () =>
  visit(places["over HTTP"], "ledger.html", async (page) => {
    await page.route("**/ledger-2.js*", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
    await page.selectOption("[data-key=verdict]", "fail");
    const found = await listed(page, "#studies", "\\d+ of \\d+ on this page. The other pages could not be loaded.");
    assert.deepEqual(found, failing.slice(0, found.length));
  }));
