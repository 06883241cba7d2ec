// `encyclo serve` reloads an open page on an edit and on a commit, and shows errors in it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { visit } from "./browser.js";
import { ENCYCLO, Project } from "./project.js";

/** @param {string} definition */
const entries = (definition) => ({
  "entries.toml": `[site]\ntitle = "Notes"\n[[entry]]\nid = "a"\ntitle = "A"\ndefinition = "${definition}"\ndata = { m = "m.json" }\n`,
});

/**
 * Serves a project until the test ends, and gives its address.
 * @param {Project} project
 * @param {import("node:test").TestContext} context
 * @returns {Promise<string>}
 */
async function serve(project, context) {
  const server = spawn(ENCYCLO, ["serve", "--port", "0"], { cwd: project.path, env: project.env, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());
  return (await once(createInterface(server.stdout), "line"))[0];
}

test("an open page follows edits, errors and commits", async (context) => {
  const project = new Project();
  project.commit({ ...entries("At first."), "m.json": '{"x": 0.25}' });
  const base = await serve(project, context);

  await visit(base, "entry/a.html", async (page, _, errors) => {
    const shows = (/** @type {string} */ hasText) => page.locator("body", { hasText }).waitFor();
    await shows("At first.");
    project.write(entries("It scored `= m.x`."));
    await shows("It scored 0.25.");
    project.commit({ "m.json": '{"x": 0.75}' });
    await shows("It scored 0.75.");
    project.write(entries("See [[nowhere]]."));
    await shows("link-unknown");
    assert.equal((await fetch(page.url())).status, 500);
    // Chromium logs that status.
    assert.ok(errors.splice(0).every((error) => error.includes("status of 500")));
    project.write(entries("Mended."));
    await shows("Mended.");
  });
});

test("a page says that a pin is behind, until the lock is moved", async (context) => {
  const [project, lab] = [new Project(), new Project()];
  lab.commit({ "notes.md": "First.\n" });
  project.commit({ "entries.toml": `[repos]\nlab = ${JSON.stringify(lab.path)}\n[[entry]]\nid = "a"\ntitle = "A"\ndefinition = "Text."\n` });
  project.run(ENCYCLO, "build");

  await visit(await serve(project, context), "entry/a.html", async (page) => {
    const notices = page.locator(".serve-notices");
    assert.equal(await notices.count(), 0);
    const commit = lab.commit({ "notes.md": "Second.\n" });
    assert.match(await notices.innerText(), new RegExp(`pin is behind.*${commit.slice(0, 7)}.*encyclo update lab`));
    project.run(ENCYCLO, "update");
    await notices.waitFor({ state: "detached" });
  });
});

test("the reader keeps their place through errors and their mending", async (context) => {
  const project = new Project();
  const long = (/** @type {string} */ end) => entries("A paragraph.\\n\\n".repeat(200) + end);
  project.commit({ ...long("At first."), "m.json": "{}" });

  await visit(await serve(project, context), "entry/a.html", async (page, _, errors) => {
    await page.evaluate(() => document.fonts.ready.then(() => scrollTo(0, 2000)));
    project.write({ "entries.toml": "[[entry" });
    await page.locator("[data-notice]").waitFor();
    project.write(long("See [[nowhere]]."));
    await page.locator("[data-notice]", { hasText: "link-unknown" }).waitFor();
    project.write(long("Mended."));
    await page.locator("body", { hasText: "Mended." }).waitFor();
    await page.waitForFunction(() => scrollY === 2000);
    assert.ok(errors.splice(0).every((error) => error.includes("status of 500")));
  });
});

test("the reader keeps their place in a filtered list of several pages", async (context) => {
  const project = new Project();
  const claims = Array.from({ length: 1200 }, (_, n) => `| C-${n} | A claim. | [${n % 10 ? "proved" : "refuted"}] |\n`);
  const settings = { "entries.toml": '[[claims]]\nfile = "claims.md"\n' };
  project.commit({ ...settings, "claims.md": `| id | claim | class |\n|-|-|-|\n${claims.join("")}` });

  await visit(await serve(project, context), "ledger.html?standing=against", async (page, _, errors) => {
    await page.locator("output", { hasText: "120 of 1200" }).waitFor();
    await page.evaluate(() => document.fonts.ready.then(() => scrollTo(0, 9000)));
    project.write({ "entries.toml": "[[claims" });
    await page.locator("[data-notice]").waitFor();
    project.write(settings);
    await page.locator("output", { hasText: "120 of 1200" }).waitFor();
    await page.waitForFunction(() => scrollY === 9000);
    assert.ok(errors.splice(0).every((error) => error.includes("status of 500")));
  });
});
