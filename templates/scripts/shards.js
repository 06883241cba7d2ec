// Reads the search index, one shard at a time. The scripts are joined into one file, and this one comes first.
/* exported siteRoot, searchIndex, shard, shardOf, recordAt, fold, element, recordHeading */
"use strict";

/**
 * @typedef {{address: string, title: string, kind: string, status?: [string, string], disclosures?: string[], summary: string, body: string}} Found
 * @typedef {{count: number, records: {name: string, first: number, address: string}[], terms: string[], stamps: Record<string, string>}} Index
 */

const siteRoot = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;

/** @type {Map<string, Promise<any>>} */
const shards = new Map();
/** The shards that failed to load, or came from another build. @type {Set<string>} */
const refused = new Set();
/** What each script has delivered: its name, its data and its stamp. @type {WeakMap<object, [string, unknown, string]>} */
const delivered = new WeakMap();

// Each shard is a script that calls this: a page opened from disk may load scripts, but not data.
Object.assign(window, {
  encycloShard: (/** @type {[string, unknown, string]} */ content) => delivered.set(document.currentScript ?? {}, content),
});

/**
 * A shard that `index` lists is taken only with the stamp that it gives, since the shards of two builds do not fit
 * together. Any other is asked for at a new address, which no cache has.
 * @param {string} name
 * @param {Index} [index]
 * @returns {Promise<any>}
 */
function shard(name, index) {
  const stamp = index?.stamps?.[name];
  const key = stamp ? `${name}?${stamp}` : name;
  const loading =
    shards.get(key) ??
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      // A cache may have kept another build's answer at the stamp's address.
      script.src = `${siteRoot}search/${name}.js?${stamp && !refused.has(key) ? stamp : Date.now()}`;
      script.onload = script.onerror = () => {
        script.remove();
        const content = delivered.get(script);
        if (content && (!stamp || content[2] === stamp)) return resolve(content[1]);
        refused.add(key);
        shards.delete(key);
        shards.delete("index");
        reject(new Error(`cannot load ${script.src}`));
      };
      document.head.append(script);
    });
  shards.set(key, loading);
  return loading;
}

/** @returns {Promise<Index>} */
function searchIndex() {
  return shard("index");
}

/**
 * The last shard that starts at or before what is looked for, or else the first.
 * @template T
 * @param {T[]} starts
 * @param {(start: T) => boolean} isAtOrBefore
 */
function shardOf(starts, isAtOrBefore) {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (isAtOrBefore(starts[middle])) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * @param {string} address From the site's root.
 * @returns {Promise<Found | undefined>}
 */
async function recordAt(address) {
  const index = await searchIndex();
  const holder = index.records[shardOf(index.records, (start) => start.address <= address)];
  /** @type {Found[]} */
  const found = holder ? await shard(holder.name, index) : [];
  return found.find((record) => record.address === address);
}

/** @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'" };

/** Lower case, without accents, as the index is. @param {string} text */
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[ßæœøłđıς’]/g, (letter) => PLAIN_LETTERS[letter]);
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/**
 * A record's title, status, kind and disclosures.
 * @param {Found} record
 */
function recordHeading({ title, status, kind, disclosures = [] }) {
  const mark = status ? [element("span", { class: `mark ${status[0]}` }, status[1]), " "] : [];
  const tags = disclosures.flatMap((code) => [" ", element("span", { class: "tag disclosure" }, code)]);
  return element("div", {}, element("b", {}, title), " ", ...mark, element("span", { class: "quiet" }, kind), ...tags);
}
