// A browser whose pages fail a test if they log an error or ask anything of another place, and a server for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/**
 * Opens a page, runs `use` on it, and checks that it stayed quiet and under `base`.
 * @param {string} base
 * @param {string} path
 * @param {(page: Page, requests: string[], errors: string[]) => Promise<unknown>} use
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(base, path, use, options = {}) {
  const page = await browser.newPage(options);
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
