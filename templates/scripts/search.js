// The search box: ranks the records that have every word of the query, each word also as a prefix.
/* global siteRoot, searchIndex, shards, shard, shardOf, fold, element, recordHeading */

{
  const SHOWN = 10;
  /** What a term is worth by where it stands: from running text up to a title of one word. */
  const WORTH = [1, 1.5, 2.5, 3, 14, 12, 18, 26];
  /** These scripts have no spaces, so a term of three letters starts at each letter. */
  const UNSPACED = String.raw`[\u3040-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b05-\u1b7f\ua984-\ua9df]`;
  const TERM = new RegExp(`(?=(${UNSPACED}{1,3})).|(?:(?!${UNSPACED}).)+`, "gu");
  const IS_UNSPACED = new RegExp(UNSPACED, "u");
  /** How many times more a record is worth if its title is the query. No other can make that up. */
  const EXACT = 1000;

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
    const runs = fold(text).match(/[\p{Alphabetic}\p{N}]+/gu) ?? [];
    return runs.flatMap((run) => [...run.matchAll(TERM)].map(([whole, letters]) => clip(letters ?? whole)));
  };

  /** Leaves out the last letters of an unspaced run, which the term before them holds. @param {string[]} terms */
  const telling = (terms) => terms.filter((term, n) => !(IS_UNSPACED.test(term) && terms[n - 1]?.endsWith(term)));

  /**
   * Raises each posted record's score to what this term gives it, and tells how many had no score before.
   * @param {string} postings
   * @param {number} factor
   * @param {Float32Array} scores
   */
  const post = (postings, factor, scores) => {
    let fresh = 0;
    for (let at = 0, record = 0, number = 0, shift = 0; at < postings.length; at++) {
      const code = postings.charCodeAt(at);
      if (code >= 93) {
        number |= (code - 93) << shift;
        shift += 5;
        continue;
      }
      number |= (code - 35) << shift;
      record += number >> 3;
      const before = scores[record];
      const score = WORTH[number & 7] * factor;
      if (!before) fresh++;
      if (score > before) scores[record] = score;
      number = shift = 0;
    }
    return fresh;
  };

  /**
   * Visits the terms that start with `word`. A term with a space in it is a whole title.
   * A shard is one string that holds `~TERM!POSTINGS` for each of its terms, in order.
   * @param {Index} index
   * @param {string} word
   * @param {(term: string, postings: string) => void} visit
   */
  const forTermsStarting = async (index, word, visit) => {
    const first = shardOf(index.terms, (start) => start <= word);
    const last = shardOf(index.terms, (start) => start <= word || start.startsWith(word));
    /** @type {Promise<string>[]} */
    const loading = index.terms.slice(first, last + 1).map((_, n) => shard(`t${first + n}`, index));
    const opening = `~${word}`;
    for (const terms of await Promise.all(loading)) {
      for (let at = terms.indexOf(opening); at >= 0 && terms.startsWith(opening, at); ) {
        const middle = terms.indexOf("!", at);
        const next = terms.indexOf("~", middle);
        visit(terms.slice(at + 1, middle), terms.slice(middle + 1, next < 0 ? terms.length : next));
        at = next;
      }
    }
  };

  /**
   * For each record whose title starts with a query of several words, how much of the title that is.
   * @param {Index} index
   * @param {string[]} words
   */
  const titleBonuses = async (index, words) => {
    const [query, bonuses] = [words.join(" "), new Float32Array(index.count)];
    if (words.length < 2) return bonuses;
    await forTermsStarting(index, query, (title, postings) => {
      post(postings, title === query ? EXACT : query.length / title.length, bonuses);
    });
    return bonuses;
  };

  /**
   * Every record's score for one word of a query. Rare words count for more, and prefixes for less.
   * @param {Index} index
   * @param {string} word
   */
  const scoresFor = async (index, word) => {
    const scores = new Float32Array(index.count);
    let holders = 0;
    await forTermsStarting(index, word, (term, postings) => {
      const factor = term === word ? 1 : 0.3 + (0.4 * word.length) / term.length;
      if (!term.includes(" ")) holders += post(postings, factor, scores);
    });
    return { scores, holders, rarity: Math.log(2 + index.count / (1 + holders)) };
  };

  /**
   * How many records have every word, and the best of them in order.
   * @param {{scores: Float32Array, holders: number, rarity: number}[]} words
   * @param {Float32Array} bonuses
   */
  const rank = (words, bonuses) => {
    const rarest = words.reduce((a, b) => (b.holders < a.holders ? b : a)).scores;
    /** @type {{n: number, total: number}[]} */
    const best = [];
    let [count, toBeat] = [0, 0];
    for (let n = 0; n < rarest.length; n++) {
      if (!rarest[n]) continue;
      let total = 0;
      for (let word = 0; word < words.length; word++) total += words[word].scores[n] * words[word].rarity || NaN;
      if (!total) continue;
      total *= 1 + bonuses[n];
      count++;
      if (total <= toBeat) continue;
      best.splice(best.findLastIndex((other) => other.total >= total) + 1, 0, { n, total });
      best.splice(SHOWN);
      toBeat = best[SHOWN - 1]?.total ?? 0;
    }
    return { count, best: best.map(({ n }) => n) };
  };

  /** @param {string[]} words */
  const find = async (words) => {
    const index = await searchIndex();
    const scoring = Promise.all([...new Set(telling(words))].map((word) => scoresFor(index, word)));
    const { count, best } = rank(...(await Promise.all([scoring, titleBonuses(index, words)])));
    const load = async (/** @type {number} */ n) => {
      const { name, first } = index.records[shardOf(index.records, (start) => start.first <= n)];
      return /** @type {Found} */ ((await shard(name, index))[n - first]);
    };
    return { count, records: await Promise.all(best.map(load)) };
  };

  /**
   * Terms have no punctuation, so the index cannot tell "C" from "C++". A title that is the query as typed goes first.
   * @param {Found[]} records
   * @param {string} query
   */
  const typedTitleFirst = (records, query) => {
    const isTyped = (/** @type {Found} */ { title }) => Number(fold(title) === fold(query.trim()));
    return [...records].sort((a, b) => isTyped(b) - isTyped(a));
  };

  /**
   * Words, and what stands between them. A sentence without spaces is cut into its words as the browser knows them.
   * @param {string} text
   */
  const piecesOf = (text) => {
    const pieces = text.split(/([\p{L}\p{M}\p{N}]+)/u);
    if (!IS_UNSPACED.test(text)) return pieces;
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    return pieces.flatMap((piece) => [...segmenter.segment(piece)].map(({ segment }) => segment));
  };

  /**
   * The stretch of a record around the first word that matches, with every match marked.
   * @param {Found} record
   * @param {string[]} words
   */
  const snippet = (record, words) => {
    const pieces = piecesOf(`${record.summary} ${record.body}`);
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
    // If the site was rebuilt since the index was read, the first try fails and the second reads it anew.
    const found = words.length ? await find(words).catch(() => find(words)).catch(() => undefined) : { count: 0, records: [] };
    if (query !== input.value) return;
    const hit = (/** @type {Found} */ record, /** @type {number} */ n) => {
      const attributes = { id: `search-hit-${n}`, role: "option", tabindex: "-1", href: siteRoot + record.address };
      return element("a", attributes, recordHeading(record), snippet(record, telling(words)));
    };
    list.replaceChildren(...typedTitleFirst(found?.records ?? [], query).map(hit));
    list.hidden = !found?.count;
    if (!found) note.textContent = "The search index could not be loaded.";
    else if (found.count > SHOWN) note.textContent = `The best ${SHOWN} of ${found.count}. Add a word to narrow them.`;
    else note.textContent = found.count ? `${found.count} found.` : "Nothing found.";
    show(words.length > 0 && document.activeElement === input);
    select(0);
  };

  input.addEventListener("input", () => (latest = answer()));
  input.addEventListener("focus", () => {
    // The page may have been open since an earlier build.
    shards.delete("index");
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
