// Each kind of page is valid HTML, has no accessibility violation, and fits a phone.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import axe from "axe-core";
import { HtmlValidate } from "html-validate";

import { serveUnderSubpath, visit } from "./browser.js";
import { builtProject } from "./project.js";

const { site, commit } = builtProject();
const base = await serveUnderSubpath(site);
const all = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".html"));
/** Every page at the top, and of the others one of each kind. */
const kinds = all.filter((path) => !path.includes("/") || path.includes(commit) || /sieve\.|markup|study\/|R-01|notes-md|r-01-json/.test(path));

/** @param {import("./browser.js").Page} page */
async function violations(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}

test("every page is valid HTML", async () => {
  const validator = new HtmlValidate({ root: true, extends: ["html-validate:standard"], rules: { "valid-id": ["error", { relaxed: true }] } });
  assert.ok(all.length > 20);
  for (const path of all) {
    const { results } = await validator.validateString(readFileSync(`${site}/${path}`, "utf8"));
    assert.deepEqual(results.flatMap(({ messages }) => messages.map((one) => `${path}:${one.line} ${one.message}`)), []);
  }
});

test("the feed, the sitemap and a badge are well-formed XML", () =>
  visit(base, "index.html", async (page) => {
    for (const [path, root] of [["feed.xml", "feed"], ["sitemap.xml", "urlset"], ["study/kept.svg", "svg"]]) {
      const found = await page.evaluate((text) => {
        const parsed = new DOMParser().parseFromString(text, "application/xml");
        return parsed.querySelector("parsererror")?.textContent ?? parsed.documentElement.tagName;
      }, readFileSync(`${site}/${path}`, "utf8"));
      assert.equal(found, root);
    }
  }));

for (const path of kinds) {
  test(`${path} is accessible: light on a desk, dark on a phone`, async () => {
    /** @param {import("./browser.js").Page} page */
    const check = async (page) => {
      await page.evaluate(async () => {
        document.querySelectorAll("details").forEach((details) => (details.open = true));
        await document.fonts.ready;
      });
      assert.deepEqual(await violations(page), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it scrolls sideways");
    };
    await visit(base, path, check, { colorScheme: "light", viewport: { width: 1280, height: 900 } });
    await visit(base, path, check, { colorScheme: "dark", viewport: { width: 375, height: 700 } });
  });
}

test("on a phone the registry shows every column without scrolling", () =>
  visit(base, "registry.html", async (page) => {
    assert.ok(await page.locator(".scroll").evaluate((box) => box.scrollWidth <= box.clientWidth));
  }, { viewport: { width: 375, height: 700 } }));

test("search results and previews are accessible", async () => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await visit(base, "entry/sieve.html", async (page) => {
      await page.hover("#first-stated a");
      await page.locator(".preview").waitFor();
      assert.deepEqual(await violations(page), []);
      await page.fill(".search input", "grains");
      await page.locator(".hits a").first().waitFor();
      assert.deepEqual(await violations(page), []);
    }, { colorScheme });
  }
});

test("on a phone a long formula in brackets stays on one line and scrolls", () =>
  visit(base, "entry/sieve.html", async (page) => {
    const formula = page.locator("#conditions math.overlong");
    assert.ok(await formula.evaluate((own) => own.scrollWidth > own.clientWidth && own.clientHeight < 40));
  }, { viewport: { width: 375, height: 700 } }));
