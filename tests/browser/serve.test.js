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

test("an open page follows edits, errors and commits", async (context) => {
  const project = new Project();
  project.commit({ ...entries("At first."), "m.json": '{"x": 0.25}' });
  const server = spawn(ENCYCLO, ["serve", "--port", "0"], { cwd: project.path, env: project.env, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());
  const [base] = await once(createInterface(server.stdout), "line");

  await visit(base, "entry/a.html", async (page, _, errors) => {
    const shows = (/** @type {string} */ hasText) => page.locator("body", { hasText }).waitFor();
    await shows("At first.");
    project.write(entries("It scored `= m.x`."));
    await shows("It scored 0.25.");
    project.commit({ "m.json": '{"x": 0.75}' });
    await shows("It scored 0.75.");
    project.write(entries("See [[nowhere]]."));
    await shows("link-unknown");
    // The browser logs the status of the page that shows the error.
    assert.match(errors.splice(0).join(), /status of 500/);
    project.write(entries("Mended."));
    await shows("Mended.");
  });
});
