// The package's interface, which index.d.ts describes.
import { CijieError, Core } from "./core.js";

export { CijieError };

// The numbers of cijie.h.
const [WORDS, SEARCH_TOKENS, TAGS, TERMS] = [0, 1, 2, 3];
const [REMOVED, HARD, FIRM, SOFT] = [-1, 0, 1, 2];
const MAX_ENTRY_CHARACTERS = 1000;
// In UTF-8, any such text is within the core's 16 MB.
const MAX_TEXT_LENGTH = 5_000_000;

// Bundlers copy a file only where its URL is spelled out like this.
const WASM = new URL("./cijie.wasm", import.meta.url);
const MODEL = [
  new URL("./open/config.json", import.meta.url),
  new URL("./open/model.safetensors", import.meta.url),
];
const TAGGER = [
  new URL("./open/tagger/config.json", import.meta.url),
  new URL("./open/tagger/model.safetensors", import.meta.url),
];

export async function load(options = {}) {
  const { model, criterion, words = [], softWords = [] } = known(options, "model", "criterion", "words", "softWords");
  const [code, files] = await inOrder([read(WASM), readModel(model, MODEL)]);
  const core = new Core((await WebAssembly.instantiate(code)).instance);
  const { names, defaultName } = open(core, files, false);
  const segmenter = new Segmenter(core, names, find(names, criterion ?? defaultName, "criterion"));
  segmenter.addWords(softWords, { soft: true });
  segmenter.addWords(words);
  return segmenter;
}

class Segmenter {
  #core;
  #criteria;
  #criterion;
  #tagsets = [];

  constructor(core, criteria, criterion) {
    [this.#core, this.#criteria, this.#criterion] = [core, criteria, criterion];
  }

  get criteria() {
    return [...this.#criteria];
  }

  get criterion() {
    return this.#criteria[this.#criterion];
  }

  get tagsets() {
    return [...this.#tagsets];
  }

  cut(text) {
    return this.#cut(text, WORDS, (_, start, end) => text.slice(start, end));
  }

  tokenize(text) {
    return this.#cut(text, WORDS, (_, start, end) => ({ text: text.slice(start, end), start, end }));
  }

  cutForSearch(text) {
    return this.#cut(text, SEARCH_TOKENS, (_, start, end) => text.slice(start, end));
  }

  terms(text, options) {
    return this.#cut(text, TERMS, (term) => term, 0, keepsScript(options));
  }

  locateTerms(text, options) {
    const make = (term, start, end, position) => ({ text: term, start, end, position });
    return this.#cut(text, TERMS, make, 0, keepsScript(options));
  }

  async loadTagger(folder) {
    this.#tagsets = open(this.#core, await readModel(folder, TAGGER), true).names;
  }

  tag(text, tagset) {
    if (!this.#tagsets.length) throw new CijieError("await segmenter.loadTagger() before tag()");
    const make = (tag, start, end) => ({ text: text.slice(start, end), start, end, tag });
    return this.#cut(text, TAGS, make, find(this.#tagsets, tagset ?? this.#tagsets[0], "tag set"));
  }

  addWords(words, options = {}) {
    const { soft, firm } = known(options, "soft", "firm");
    if (soft && firm) throw new CijieError("words can be soft or firm, not both");
    for (const { parts, tag } of entriesOf(words)) this.#core.setEntry(parts, tag, soft ? SOFT : firm ? FIRM : HARD);
  }

  removeWords(words) {
    for (const { parts } of entriesOf(words)) this.#core.setEntry([joined(parts)], "", REMOVED);
  }

  #cut(text, output, make, tagset = 0, keepScript = false) {
    if (typeof text !== "string") throw new TypeError(`expected a string, not ${text === null ? text : typeof text}`);
    if (text.length > MAX_TEXT_LENGTH) {
      throw new CijieError(`the text's length is ${text.length}, and the limit is ${MAX_TEXT_LENGTH}: give it in parts`);
    }
    return this.#core.cut(text, output, this.#criterion, tagset, keepScript, make);
  }
}

/** A misspelt option, such as Python's fold_script, must not pass in silence. */
function known(options, ...names) {
  const unknown = options && typeof options === "object" ? Object.keys(options).find((key) => !names.includes(key)) : options;
  if (unknown !== undefined) throw new TypeError(`unknown option ${unknown}: give an object with ${names.join(", ")}`);
  return options;
}

const keepsScript = (options = {}) => !(known(options, "foldScript").foldScript ?? true);

function find(names, name, kind) {
  const index = names.indexOf(String(name).toLowerCase());
  if (index < 0) throw new CijieError(`unknown ${kind} "${name}": choose from ${names.join(", ")}`);
  return index;
}

const joined = (parts) => parts.map((part) => part.trim()).join("");

/** All are checked before any is used, so that a bad one changes nothing. */
function entriesOf(words) {
  if (typeof words === "string" || !words?.[Symbol.iterator]) throw new TypeError("expected an array of words");
  // A Map's pairs would read as forced splits.
  const tagged = ([word, tag]) => (typeof tag === "string" ? { word, tag } : word);
  return (words instanceof Map ? Array.from(words, tagged) : [...words]).map((entry) => {
    const [parts, tag] = Array.isArray(entry) ? [entry, ""] : [[entry?.word ?? entry], entry?.tag ?? ""];
    if (![tag, ...parts].every((text) => typeof text === "string")) {
      throw new TypeError(`an entry is a string, an array of strings or {word, tag}, not ${JSON.stringify(entry)}`);
    }
    const long = [joined(parts), tag].find((text) => [...text].length > MAX_ENTRY_CHARACTERS);
    if (long) throw new CijieError(`${long.slice(0, 20)}… is over ${MAX_ENTRY_CHARACTERS} characters`);
    return { parts: parts.filter(Boolean), tag };
  });
}

function open(core, { url, config, weights }, isTagger) {
  try {
    core.open(config, weights, isTagger);
  } catch (error) {
    throw new CijieError(`${url} is no usable ${isTagger ? "tagger" : "model"}: ${error.message}`);
  }
  const { criteria, default_criterion } = JSON.parse(new TextDecoder().decode(config));
  return { names: criteria.map(({ name }) => name), defaultName: default_criterion };
}

async function readModel(folder, bundled) {
  const inFolder = (name) => `${String(folder).replace(/\/?$/, "/")}${name}`;
  const urls = folder == null ? bundled : ["config.json", "model.safetensors"].map(inFolder);
  const [config, weights] = await inOrder(urls.map(read));
  return { url: folder ?? urls[1], config, weights };
}

/** As Promise.all, but the error is that of the first in the list, not of the quickest to fail. */
async function inOrder(promises) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** In Node, whatever is no web address is a file. */
async function read(place) {
  try {
    if (globalThis.process?.versions?.node && !/^(https?|data|blob):/.test(place)) {
      // A bundler for browsers must not look for this module.
      const name = "node:fs/promises";
      const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
      return await readFile(/^file:/.test(place) ? new URL(place) : place);
    }
    const response = await fetch(place);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new CijieError(`cannot read ${place}: ${cause.message}`, { cause });
  }
}
