// Times the search of a built site from disk: node search-speed.js SITE QUERY...
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const RUNS = 5;
const KEY_GAP = 150;

/**
 * Runs in the page: milliseconds from putting `text` in the box until the answer is laid out.
 * @param {string} text
 * @returns {Promise<number>}
 */
const enter = (text) =>
  new Promise((done) => {
    const input = /** @type {HTMLInputElement} */ (document.querySelector(".search input"));
    const hits = /** @type {HTMLElement} */ (document.querySelector(".hits"));
    const started = performance.now();
    const answered = () => hits.offsetHeight && done(performance.now() - started);
    new MutationObserver(answered).observe(hits, { childList: true, subtree: true });
    input.focus();
    input.value = text;
    input.dispatchEvent(new Event("input"));
  });

const [site, ...queries] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

/**
 * The median wait for a query's answer on a fresh page.
 * @param {string} query
 * @param {boolean} typed Whether all but its last letter is typed first.
 */
async function wait(query, typed) {
  const waits = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(resolve(site, "index.html")).href, { waitUntil: "networkidle" });
    // A page from disk makes no network request, so it can be idle before it has loaded.
    await page.waitForLoadState("load");
    if (typed) {
      await page.keyboard.type(`/${query.slice(0, -1)}`, { delay: KEY_GAP });
      await page.waitForTimeout(KEY_GAP);
    }
    waits.push(await page.evaluate(enter, query));
    await page.close();
  }
  return Math.round(waits.sort((a, b) => a - b)[RUNS >> 1]);
}

for (const query of queries) console.log(`${query}: typed ${await wait(query, true)} ms, pasted ${await wait(query, false)} ms`);
await browser.close();
