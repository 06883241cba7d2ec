// The search box: ranks the records that have every word of the query, each word also as a prefix.
/* global siteRoot, searchIndex, shard, shardOf, element, recordHeading */

{
  const SHOWN = 10;
  /** What a term is worth by where it stands: from running text up to a title of one word. */
  const WORTH = [1, 1.5, 2.5, 3, 14, 12, 18, 26];
  /** @type {Record<string, string>} */
  const LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
  const TERM = /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{Alphabetic}\p{N}])+/gu;

  /** Lower case, without accents, as the index is. @param {string} text */
  const fold = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[ßæœøłđıς]/g, (letter) => LETTERS[letter]);

  /** The index keeps a term's first 64 bytes. @param {string} term */
  const clip = (term) =>
    term.length * 3 <= 64 ? term : new TextDecoder().decode(new TextEncoder().encode(term).slice(0, 64), { stream: true });

  /**
   * Plain text needs none of the Unicode classes, which a browser is slow to compile.
   * @param {string} text
   * @returns {string[]}
   */
  const termsOf = (text) => {
    if (/^[ -~]*$/.test(text)) return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map(clip);
    return (fold(text).match(TERM) ?? []).filter((term) => /[\p{Alphabetic}\p{N}]/u.test(term)).map(clip);
  };

  /**
   * Raises each posted record's score to what this term gives it.
   * @param {string} postings
   * @param {number} factor
   * @param {Float32Array} scores
   */
  const post = (postings, factor, scores) => {
    for (let at = 0, record = 0, number = 0, shift = 0; at < postings.length; at++) {
      const code = postings.charCodeAt(at);
      if (code >= 93) {
        number |= (code - 93) << shift;
        shift += 5;
        continue;
      }
      number |= (code - 35) << shift;
      record += number >> 3;
      scores[record] = Math.max(scores[record], WORTH[number & 7] * factor);
      number = shift = 0;
    }
  };

  /**
   * Every record's score for one word of a query. Rare words count for more, and prefixes for less.
   * @param {Index} index
   * @param {string} word
   */
  const scoresFor = async (index, word) => {
    const first = shardOf(index.terms, (start) => start <= word);
    const last = shardOf(index.terms, (start) => start <= word || start.startsWith(word));
    const names = index.terms.slice(first, last + 1).map((_, n) => `t${first + n}`);
    /** @type {[string, string][]} */
    const terms = (await Promise.all(names.map(shard))).flat();
    const scores = new Float32Array(index.count);
    for (const [term, postings] of terms) {
      if (term.startsWith(word)) post(postings, term === word ? 1 : 0.3 + (0.4 * word.length) / term.length, scores);
    }
    let holders = 0;
    for (let n = 0; n < scores.length; n++) if (scores[n]) holders++;
    return { scores, rarity: Math.log(2 + index.count / (1 + holders)) };
  };

  /**
   * How many records have every word, and the best of them in order.
   * @param {{scores: Float32Array, rarity: number}[]} words
   */
  const rank = (words) => {
    /** @type {{n: number, total: number}[]} */
    const best = [];
    let count = 0;
    for (let n = 0; n < words[0].scores.length; n++) {
      let total = 0;
      for (let word = 0; word < words.length; word++) total += words[word].scores[n] * words[word].rarity || NaN;
      if (!total) continue;
      count++;
      let place = best.length;
      while (place && best[place - 1].total < total) place--;
      if (place < SHOWN) best.splice(place, 0, { n, total });
      if (best.length > SHOWN) best.pop();
    }
    return { count, best: best.map(({ n }) => n) };
  };

  /** @param {string[]} words */
  const find = async (words) => {
    const index = await searchIndex();
    const { count, best } = rank(await Promise.all([...new Set(words)].map((word) => scoresFor(index, word))));
    const load = async (/** @type {number} */ n) => {
      const { name, first } = index.records[shardOf(index.records, (start) => start.first <= n)];
      return /** @type {Found} */ ((await shard(name))[n - first]);
    };
    const records = await Promise.all(best.map(load));
    const isExact = (/** @type {Found} */ record) => Number(termsOf(record.title).join() === words.join());
    return { count, records: records.sort((a, b) => isExact(b) - isExact(a)) };
  };

  /**
   * The stretch of a record around the first word that matches, with every match marked.
   * @param {Found} record
   * @param {string[]} words
   */
  const snippet = (record, words) => {
    const pieces = `${record.summary} ${record.body}`.split(/([\p{L}\p{M}\p{N}]+)/u);
    const matches = (/** @type {string} */ piece) => termsOf(piece).some((term) => words.some((word) => term.startsWith(word)));
    const inTitle = words.every((word) => termsOf(record.title).some((term) => term.startsWith(word)));
    const start = inTitle ? 0 : Math.max(0, pieces.findIndex(matches) - 14);
    const shown = pieces.slice(start, start + 56).map((piece) => (matches(piece) ? element("mark", {}, piece) : piece));
    return element("p", {}, start ? "…" : "", ...shown, start + 56 < pieces.length ? "…" : "");
  };

  const input = element("input", {
    type: "search",
    placeholder: "Search  ( / )",
    autocomplete: "off",
    role: "combobox",
    "aria-label": "Search",
    "aria-autocomplete": "list",
    "aria-controls": "search-hits",
    "aria-expanded": "false",
  });
  const list = element("div", { id: "search-hits", role: "listbox", "aria-label": "Search results" });
  const note = element("p", { class: "quiet", role: "status" });
  const panel = element("div", { class: "hits", hidden: "", tabindex: "-1" }, list, note);
  const box = element("div", { class: "search", role: "search" }, input, panel);
  let selected = 0;
  /** The answer to the latest query. Earlier ones that come in late are dropped. */
  let latest = Promise.resolve();

  /** @param {boolean} open */
  const show = (open) => {
    panel.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
  };

  /** @param {number} n */
  const select = (n) => {
    const hits = [...list.children];
    selected = hits.length ? (n + hits.length) % hits.length : 0;
    hits.forEach((hit, at) => hit.setAttribute("aria-selected", String(at === selected)));
    if (hits.length) input.setAttribute("aria-activedescendant", hits[selected].id);
    else input.removeAttribute("aria-activedescendant");
    hits[selected]?.scrollIntoView({ block: "nearest" });
  };

  const answer = async () => {
    const query = input.value;
    const words = termsOf(query);
    const found = words.length ? await find(words).catch(() => undefined) : { count: 0, records: [] };
    if (query !== input.value) return;
    const hit = (/** @type {Found} */ record, /** @type {number} */ n) => {
      const attributes = { id: `search-hit-${n}`, role: "option", tabindex: "-1", href: siteRoot + record.address };
      return element("a", attributes, recordHeading(record), snippet(record, words));
    };
    list.replaceChildren(...(found?.records ?? []).map(hit));
    list.hidden = !found?.count;
    if (!found) note.textContent = "The search index could not be loaded.";
    else if (found.count > SHOWN) note.textContent = `The best ${SHOWN} of ${found.count}. Add a word to narrow them.`;
    else note.textContent = found.count ? `${found.count} found.` : "Nothing found.";
    show(words.length > 0 && document.activeElement === input);
    select(0);
  };

  input.addEventListener("input", () => (latest = answer()));
  input.addEventListener("focus", () => {
    searchIndex().catch(() => undefined);
    latest = answer();
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(selected + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter") {
      latest.then(() => list.querySelectorAll("a")[selected]?.click());
    } else if (event.key === "Escape") {
      input.blur();
    }
  });
  // Some browsers give a clicked link no focus, which would close the list before the click lands.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  input.addEventListener("blur", () => show(false));
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
    if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  document.querySelector(".top")?.append(box);
}
