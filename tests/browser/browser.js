// A browser whose pages fail a test if they log an error or ask anything of another place, and a server for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";
const FIREFOX_PREFERENCES = {
  // Left to itself, Firefox calls its maker's servers.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  // The driver never learns of a return to a page that was kept in memory.
  "browser.sessionhistory.max_total_viewers": 0,
};

// The driver is held at a version that speaks to Debian's Firefox, which lacks a command that later ones send.
const launchFirefox = (scripts = true) =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX,
    firefoxUserPrefs: { ...FIREFOX_PREFERENCES, "javascript.enabled": scripts },
  });

const browser = await (IN_FIREFOX ? launchFirefox() : chromium.launch({ executablePath: process.env.CHROMIUM }));
after(() => browser.close());

/**
 * Opens a page, runs `use` on it, and checks that it stayed quiet and under `base`.
 * @param {string} base
 * @param {string} path
 * @param {(page: Page, requests: string[], errors: string[]) => Promise<unknown>} use
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(base, path, use, options = {}) {
  // Firefox turns scripts off only for a whole browser.
  const scriptless = IN_FIREFOX && options.javaScriptEnabled === false ? await launchFirefox(false) : undefined;
  const page = await (scriptless ?? browser).newPage(options);
  /** @type {string[][]} */
  const [errors, requests] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => requests.push(request.url()));
  try {
    await page.goto(base + path);
    await use(page, requests, errors);
  } finally {
    await page.close();
    await scriptless?.close();
  }
  assert.deepEqual(errors, []);
  assert.deepEqual(requests.filter((url) => !url.startsWith(base) && !url.startsWith("data:")), []);
}

/**
 * The titles that a query finds, best first.
 * @param {Page} page
 * @param {string} query
 */
export async function search(page, query) {
  await page.fill(".search input", "");
  await page.locator(".hits").waitFor({ state: "hidden" });
  await page.fill(".search input", query);
  await page.locator(".hits").waitFor();
  return page.locator(".hits a b").allTextContents();
}

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/**
 * Serves a folder on loopback under a subpath, and gives its address.
 * @param {string} folder
 * @param {Record<string, string>} headers
 */
export async function serveUnderSubpath(folder, headers = {}) {
  const prefix = "/some/sub/path/";
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = join(folder, pathname.slice(prefix.length));
    const body = pathname.startsWith(prefix) ? await readFile(file).catch(() => undefined) : undefined;
    response.writeHead(body ? 200 : 404, { ...headers, "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${prefix}`;
}
