// Reads the search index, one shard at a time. The scripts are joined into one file, and this one comes first.
/* exported siteRoot, searchIndex, shard, shardOf, recordAt, element, recordHeading */
"use strict";

/**
 * @typedef {{address: string, title: string, kind: string, status?: [string, string], disclosures?: string[], summary: string, body: string}} Found
 * @typedef {{count: number, records: {name: string, first: number, address: string}[], terms: string[]}} Index
 */

const siteRoot = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;

/** @type {Map<string, Promise<any>>} */
const shards = new Map();
/** @type {Map<string, (data: unknown) => void>} */
const awaitedShards = new Map();

// Each shard is a script that calls this: a page opened from disk may load scripts, but not data.
Object.assign(window, {
  encycloShard: (/** @type {[string, unknown]} */ [name, data]) => awaitedShards.get(name)?.(data),
});

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
function shard(name) {
  const loading =
    shards.get(name) ??
    new Promise((resolve, reject) => {
      awaitedShards.set(name, resolve);
      const script = document.createElement("script");
      script.src = `${siteRoot}search/${name}.js`;
      script.onload = () => script.remove();
      script.onerror = () => {
        shards.delete(name);
        reject(new Error(`cannot load ${script.src}`));
      };
      document.head.append(script);
    });
  shards.set(name, loading);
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
  const { records } = await searchIndex();
  const holder = records[shardOf(records, (start) => start.address <= address)];
  /** @type {Found[]} */
  const found = holder ? await shard(holder.name) : [];
  return found.find((record) => record.address === address);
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
