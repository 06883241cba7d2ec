// A scratch project that has every kind of page.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ENCYCLO = process.env.ENCYCLO ?? "encyclo";

export class Project {
  path = mkdtempSync(join(tmpdir(), "encyclo-"));
  env = { PATH: process.env.PATH, HOME: this.path, GIT_CONFIG_NOSYSTEM: "1", EMAIL: "researcher@example.org" };

  constructor() {
    process.on("exit", () => rmSync(this.path, { recursive: true, force: true }));
    this.run("git", "init", "-qb", "main");
    this.run("git", "config", "user.name", "Researcher");
    this.write({ ".gitignore": "site/\n" });
  }

  /**
   * @param {string} program
   * @param {string[]} args
   */
  run(program, ...args) {
    return execFileSync(program, args, { cwd: this.path, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** @param {Record<string, string>} files */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), text);
    }
  }

  /** @param {Record<string, string>} files */
  commit(files = {}) {
    this.write(files);
    this.run("git", "add", "-A");
    this.run("git", "commit", "-qm", "Work");
    return this.run("git", "rev-parse", "HEAD");
  }
}

const ENTRIES = String.raw`
[site]
title = "Field notes"
description = "What we claimed about sieves, and how it came out."
base_url = "https://example.org/notes/"

[[claims]]
file = "claims.md"

[[registry]]
files = "registry/*.md"
results = "out/*.json"
id = 'R-\d+'

[[entry]]
id = "sieve"
title = "sieve"
kind = "instrument"
aliases = ["riddle"]
was = ["strainer"]
definition = "Keeps the grains wider than $d$; see [[mesh]].[^1]\n\n[^1]: Or longer."
example = "The fine one kept ${"`= m[0].kept :.2f`"} of them."
first_stated = "In ${"`notes.md:2-3`"}."
equation = ['k = \frac{1}{n}\sum_i [w_i > d]', 'a_1 + a_2 + a_3 + a_4 + a_5 + a_6 + a_7 + a_8 + a_9 + b_1 + b_2 + b_3 + b_4 + b_5']
conditions = ['Dry grain, so that $\left(w_1 + w_2 + w_3 + w_4 + w_5 + w_6 + w_7 + w_8 + w_9 + w_{10} + w_{11}\right) < 1$.']
studies = ["kept", "wet", "dry", "shaken", "old"]
ledger = ["C-1", "C-2"]
lean = "Sieve.lean"
depends_on = ["mesh"]
data = { m = { study = "kept", input = "m" } }
[[entry.measurement]]
where = "the notes"
numbers = "0.35 and 0.99"
source = ["notes.md:2-3"]
[[entry.table]]
title = "Share kept"
rows = "m"
label = "it.name"
columns = [{ title = "kept", value = "it.kept", low = "it.kept - 0.05", high = "it.kept + 0.05", digits = 2 }]

[[entry]]
id = "mesh"
title = "mesh size"
definition = "The gap between two wires of a sieve, as Ångström would measure it."

[[entry]]
id = "markup"
title = "<img src=x onerror=alert(1)> 音楽"
definition = "</script> stays text."
depends_on = ["sieve"]
`;

/** @param {number} bar */
const plan = (bar) => `title = "Sieves keep most grains"
claim = "Each sieve keeps more than it drops."
documents = ["registry/R-01.md"]
each = "m"
label = "it.name"
[inputs]
m = "out/R-01.json"
[[criterion]]
id = "share"
text = "The share that is kept."
test = "it.kept >= ${bar} and all(run > 0 for run in it.runs)"
`;

/** @param {number} kept */
const result = (kept) => JSON.stringify([{ name: "fine", kept: 0.8125, runs: [1, 2] }, { name: "coarse", kept, runs: [0, 2] }], null, 1);

/**
 * A plan that passes if `x` is positive in `runs/ID/x.json`.
 * @param {string} id
 * @param {string} title
 */
const smallPlan = (id, title) => ({
  [`ledger/${id}.toml`]: `title = "${title}"\n[inputs]\n${id} = "runs/${id}/x.json"\n[[criterion]]\nid = "c"\ntest = "${id}.x > 0"\n`,
});

/**
 * Adds a clean pass, a pass that follows an unrecorded failure, and a retrospective pass.
 * @param {Project} project
 */
function addPasses(project) {
  project.commit({ "runs/old/x.json": '{"x": 3}' });
  project.write({ ...smallPlan("dry", "Dry grains flow"), ...smallPlan("shaken", "Shaken grains flow"), ...smallPlan("old", "Old grains flow") });
  project.run(ENCYCLO, "seal", "dry", "shaken");
  project.run(ENCYCLO, "seal", "old", "--seen");
  project.commit();
  project.commit({ "runs/shaken/x.json": '{"x": -1}' });
  project.commit({ "runs/dry/x.json": '{"x": 1}', "runs/shaken/x.json": '{"x": 2}' });
  project.run(ENCYCLO, "record", "dry", "shaken", "old");
  project.commit();
}

/** Enough words and entries for the search index to need several shards of each kind. */
const filler = () =>
  Array.from({ length: 300 }, (_, n) => {
    const words = Array.from({ length: 80 }, (_, k) => `w${(n * 80 + k).toString(36)}x`).join(" ");
    return `[[entry]]\nid = "filler-${n}"\ntitle = "filler ${n}"\ndefinition = "${words} ends${n}z"\n`;
  }).join("");

/**
 * Builds the site, and gives the commit of its evidence.
 * @param {{large?: boolean}} options
 */
export function builtProject({ large = false } = {}) {
  const project = new Project();
  /** @param {string[]} args */
  const encyclo = (...args) => project.run(ENCYCLO, ...args);
  project.commit({
    "entries.toml": ENTRIES + (large ? filler() : ""),
    "notes.md": "Private.\nWe shook it twice,\nand 0.35 fell through.\n",
    "claims.md": `## Grain\n\n| id | claim | class |\n|-|-|-|\n| C-1 | Shaking helps. | [proved] |
| C-2 | Humidity is harmless. | [refuted] |\n\n## Sand\n\n| id | claim | class |\n|-|-|-|\n| C-3 | Sand flows in Ångström’s glass. | [predicted] |\n`,
    "registry/R-01.md": "# Keeping grains\nThe bar is one half.\n",
    "registry/R-03.md": "# Wet grains\n",
    "Sieve.lean": "theorem sifts : True := trivial\n",
    "figures/sieve.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><path d="M0 15h90" stroke="#000"/></svg>',
    "ledger/kept.toml": plan(0.5),
    "ledger/wet.toml": 'title = "Wet grains pass too"\nafter = ["kept"]\n[inputs]\nm = "wet.json"\n[[criterion]]\nid = "c"\ntest = "m.x > 0"\n',
  });
  encyclo("seal", "--all");
  project.commit();
  project.commit({ "out/R-01.json": result(0.2) });
  const commit = project.commit({ "out/R-01.json": result(0.35) });
  encyclo("record", "kept");
  project.commit({ "out/R-01.json": result(0.45) });
  encyclo("record", "kept");
  project.write({ "ledger/kept.toml": plan(0.3) });
  encyclo("amend", "kept", "--reason", "The bar was too high.");
  encyclo("decide", "kept", "no-go", "--reason", "The coarse one drops too many.", "--then", "Weave a finer one.");
  project.commit({ "registry/R-01.md": "# Keeping grains\nThe bar is one third.\n" });
  addPasses(project);
  encyclo("build");
  encyclo("export", "html", "--out", "site/all.html");
  return { project, commit, site: join(project.path, "site") };
}
