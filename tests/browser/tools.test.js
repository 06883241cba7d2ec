// Search, previews and filters, over HTTP under a subpath and from disk.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { search, serveUnderSubpath, visit } from "./browser.js";
import { builtProject } from "./project.js";

const { site, commit } = builtProject({ large: true });
const places = { "over HTTP": await serveUnderSubpath(site), "from disk": `${pathToFileURL(site)}/` };

for (const [place, base] of Object.entries(places)) {
  test(`search ranks titles first and finds every kind of thing, ${place}`, () =>
    visit(base, "entry/mesh.html", async (page) => {
      const sieves = await search(page, "Sieve");
      assert.equal(sieves[0], "sieve");
      assert.ok(sieves.includes("mesh size") && sieves.includes("Sieves keep most grains"));
      assert.deepEqual(await search(page, "riddle"), ["sieve"]);
      assert.deepEqual(await search(page, "humid"), ["C-2"]);
      assert.deepEqual(await search(page, commit.slice(0, 9)), [commit.slice(0, 7)]);
      assert.deepEqual(await search(page, "音楽"), ["<img src=x onerror=alert(1)> 音楽"]);
      assert.deepEqual(await search(page, "wires shaking"), []);
      assert.deepEqual(await search(page, "wires ANGSTRÖM"), ["mesh size"]);
      assert.deepEqual(await page.locator(".hits mark").allTextContents(), ["wires", "Ångström"]);
    }));

  test(`search loads only the shards that it needs, ${place}`, () =>
    visit(base, "index.html", async (page, requests) => {
      assert.deepEqual(requests.filter((url) => url.includes("/search/")), []);
      // Firefox reports no request for a file, so the scripts are counted as they load.
      const loaded = await page.evaluateHandle(() => {
        const scripts = { count: 0 };
        document.addEventListener("load", () => scripts.count++, { capture: true });
        return scripts;
      });
      assert.deepEqual(await search(page, "ends299z"), ["filler 299"]);
      assert.deepEqual(await page.locator(".hits mark").allTextContents(), ["ends299z"]);
      assert.deepEqual(await loaded.jsonValue(), { count: 3 });
      assert.ok(readdirSync(`${site}/search`).length > 6);
      await search(page, "w");
      assert.match(await page.innerText(".hits > p"), /best 10 of 30\d/);
    }));

  test(`search works by keyboard alone, ${place}`, () =>
    visit(base, "index.html", async (page) => {
      await page.keyboard.press("/");
      await page.keyboard.type("sieve");
      await page.locator(".hits a", { hasText: "mesh size" }).locator("mark", { hasText: "sieve" }).waitFor();
      for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
      const second = await page.locator(".hits a").nth(1).getAttribute("href");
      await page.keyboard.press("Enter");
      await page.waitForURL(second ?? "");
    }));

  test(`entries, citations and live values have previews, ${place}`, () =>
    visit(base, "entry/sieve.html", async (page) => {
      const shows = (/** @type {RegExp} */ hasText) => page.locator(".preview", { hasText }).waitFor();
      await page.hover("#definition a[href$='mesh.html']");
      await shows(/mesh size.*The gap between two wires/);
      await page.keyboard.press("Escape");
      await page.locator(".preview").waitFor({ state: "hidden" });
      await page.hover("#first-stated a");
      await shows(/notes\.md:2-3 at \w{7}We shook it twice/);
      await page.mouse.move(0, 0);
      await page.focus(".card .live");
      await shows(new RegExp(`0\\.81 from out/R-01\\.json:4 at ${commit.slice(0, 7)}[^]*0\\.8125`));
      await page.click(".card .live");
      assert.match(await page.innerText(":target"), /kept = 0\.8125/);
    }));

  test(`search and previews tell a clean pass from another by word and shape, ${place}`, () =>
    visit(base, "ledger.html", async (page) => {
      /** @param {string} selector */
      const look = (selector) =>
        page.locator(selector).first().evaluate((mark) => [mark.textContent, getComputedStyle(mark, "::before").content.split(" ")[0]]);
      await search(page, "dry grains flow");
      assert.deepEqual(await look(".hits .mark"), ["pass", '"✓"']);
      await search(page, "old grains flow");
      assert.deepEqual(await look(".hits .mark"), ["pass, retrospective", '"✓*"']);
      await page.keyboard.press("Escape");
      await page.hover(".study .title[href$='shaken.html']");
      await page.locator(".preview", { hasText: "unrecorded-result" }).waitFor();
      assert.deepEqual(await look(".preview .mark"), ["pass, with disclosures", '"✓*"']);
    }));

  test(`the ledger and the registry can be filtered, ${place}`, () =>
    visit(base, "ledger.html", async (page) => {
      const claims = () => page.locator(".claim:visible .name").allInnerTexts();
      await page.fill("#claims input", "angstrom's");
      assert.deepEqual(await claims(), ["C-3"]);
      await page.fill("#claims input", "");
      await page.selectOption("[data-key=standing]", "supports");
      assert.deepEqual(await claims(), ["C-1", "C-3"]);
      await page.selectOption("[data-key=class]", "predicted");
      assert.deepEqual(await claims(), ["C-3"]);
      assert.deepEqual(await page.locator(".group:visible h3").allInnerTexts(), ["Sand"]);
      await page.fill("#studies input", "WET");
      assert.deepEqual(await page.locator(".study:visible .title").allInnerTexts(), ["Wet grains pass too"]);
      await page.goto(`${base}registry.html`);
      await page.selectOption("[data-key=traits]", "edited");
      assert.deepEqual(await page.locator("tbody th a:visible").allInnerTexts(), ["Keeping grains"]);
      await page.goto(`${base}index.html`);
      await page.click("text=with no result found");
      await page.locator("output", { hasText: "1 of 2" }).waitFor();
      assert.deepEqual(await page.locator("tbody th a:visible").allInnerTexts(), ["Wet grains"]);
    }));

  test(`without scripts the pages show everything and no dead control, ${place}`, () =>
    visit(base, "index.html", async (page) => {
      await page.goto(`${base}entry/strainer.html`, { waitUntil: "commit" });
      await page.waitForURL(`${base}entry/sieve.html`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "a formula sticks out");
      // The driver's own click waits on timers, which Firefox stops along with scripts.
      await page.locator("a", { hasText: "Ledger row" }).evaluateAll(([link]) => /** @type {HTMLElement} */ (link).click());
      await page.waitForURL(`${base}ledger.html#*`);
      assert.equal(await page.locator(".claim:visible").count(), 3);
      assert.equal(await page.locator("input:visible, select:visible").count(), 0);
    }, { javaScriptEnabled: false, viewport: { width: 375, height: 700 } }));
}
