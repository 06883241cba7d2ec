// A reader finds an entry by its exact title, by a word in any script, after a rebuild, and at its former address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { search, serveUnderSubpath, visit } from "./browser.js";
import { ENCYCLO, Project } from "./project.js";

/**
 * @param {string} id
 * @param {string} title
 */
const entry = (id, title, definition = "Text.") => `[[entry]]\nid = "${id}"\ntitle = "${title}"\ndefinition = "${definition}"\n`;

/**
 * @param {Project} project
 * @param {string[]} entries
 */
function build(project, entries) {
  project.commit({ "entries.toml": entries.join("") });
  project.run(ENCYCLO, "build");
  return `${project.path}/site`;
}

const LONG = "The gate for transfer between one language and another, on held-out text of the same year";
/** For each script, a sentence and a word from inside it. */
const UNSPACED = {
  Thai: ["การทดลองนี้วัดความแม่นยำของแบบจำลอง", "แม่นยำ"],
  Chinese: ["这个实验测量模型的准确率", "模型"],
  Japanese: ["この研究では音楽の効果を調べる", "音楽"],
  Lao: ["ຂ້ອຍຮຽນພາສາລາວທຸກມື້", "ພາສາ"],
  Khmer: ["ខ្ញុំរៀនភាសាខ្មែររាល់ថ្ងៃ", "ភាសា"],
  Burmese: ["ကျွန်တော်မြန်မာစာလေ့လာသည်", "မြန်မာ"],
};
const site = build(new Project(), [
  ...Array.from({ length: 12 }, (_, n) => entry(`gate-${n}`, `Transfer gate ${n}`) + entry(`long-${n}`, `${LONG} ${n}`)),
  entry("z-gate", "Transfer gate"),
  entry("z-long", LONG),
  ...["C", "C#", "C++"].map((title, n) => entry(`language-${n}`, title)),
  ...Object.entries(UNSPACED).map(([name, [sentence]]) => entry(name.toLowerCase(), name, sentence)),
  entry("jumbled", "The letters of those words in another order", "ยำนมแ 型模 楽音"),
  `${entry("new", "Moved", "A paragraph.\\n\\n".repeat(100))}was = ["old"]\n`,
]);
const base = await serveUnderSubpath(site);

test("an exact title comes first, however many others have its words", () =>
  visit(base, "index.html", async (page) => {
    for (const query of ["Transfer gate", "transfer-GATE", "transfer ga"]) assert.equal((await search(page, query))[0], "Transfer gate");
    assert.equal((await search(page, "Transfer gate 1"))[0], "Transfer gate 1");
    assert.equal((await search(page, LONG))[0], LONG);
    for (const title of ["C", "C#", "C++"]) assert.equal((await search(page, title.toLowerCase()))[0], title);
  }));

test("a word is found inside a sentence that has no spaces", () =>
  visit(base, "index.html", async (page) => {
    for (const [name, [sentence, word]] of Object.entries(UNSPACED)) {
      assert.deepEqual(await search(page, word), [name]);
      assert.deepEqual(await search(page, sentence), [name]);
    }
    await search(page, UNSPACED.Thai[1]);
    assert.equal((await page.locator(".hits mark").allTextContents()).join(""), UNSPACED.Thai[1]);
  }));

test("search never mixes the shards of two builds, whatever is cached", async () => {
  const project = new Project();
  const entries = [entry("m", "Mesh"), entry("s", "Sieve")];
  const cached = await serveUnderSubpath(build(project, entries), { "cache-control": "max-age=600" });
  await visit(cached, "index.html", async (page) => {
    // This leaves the terms in the cache, and not the records that they number.
    assert.deepEqual(await search(page, "nothing"), []);
    entries.push(entry("a", "Auger"));
    build(project, entries);
    assert.deepEqual(await search(page, "sieve"), ["Sieve"]);
    entries.push(entry("b", "Bushel"));
    build(project, entries);
    await page.goto(`${cached}entry/m.html`);
    assert.deepEqual(await search(page, "sieve"), ["Sieve"]);
    assert.deepEqual(await search(page, "bushel"), ["Bushel"]);
  });
});

for (const [place, root] of Object.entries({ "over HTTP": base, "from disk": `${pathToFileURL(site)}/` })) {
  test(`a former address keeps its fragment, ${place}`, () =>
    visit(root, "index.html", async (page) => {
      await page.goto(`${root}entry/old.html#failures`, { waitUntil: "commit" });
      await page.waitForURL(`${root}entry/new.html#failures`);
      await page.waitForFunction(() => scrollY > 1000 && document.querySelector(":target")?.id === "failures");
      await page.goBack();
      await page.waitForURL(`${root}index.html`);
    }));
}
