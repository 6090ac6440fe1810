/** Offsets count UTF-16 units, so `text.slice(start, end)` is the part of the text meant. */
export interface Token {
  text: string;
  start: number;
  end: number;
}

export interface TaggedToken extends Token {
  tag: string;
}

/** Its `text` is folded in width, case and script, and may differ from the text at its offsets. */
export interface Term extends Token {
  /** For phrase queries. Terms that overlap may share one. */
  position: number;
}

/** A word, the parts of a forced split, or a word with its tag. */
export type Entry = string | readonly string[] | { word: string; tag?: string };

/** A Map gives each word its tag. */
export type Words = (Iterable<Entry> & object) | ReadonlyMap<string, unknown>;

export interface Options {
  /** The address of a model's folder, or in Node its path. By default the package's `open`. */
  model?: string | URL;
  /** One of the model's criteria. `open` has "ctb", its default, and "ud". */
  criterion?: string;
  /** Entries that each come out as one token. */
  words?: Words;
  /** Entries that the model may overrule. */
  softWords?: Words;
}

export interface TermOptions {
  /** Fold Traditional characters to Simplified, so that each finds the other. True by default. */
  foldScript?: boolean;
}

/** It takes texts of up to 5,000,000 UTF-16 units. The garbage collector frees it. */
export interface Segmenter {
  readonly criteria: string[];
  readonly criterion: string;
  /** The default first. Empty until a tagger is loaded. */
  readonly tagsets: string[];

  /** The words, without whitespace. */
  cut(text: string): string[];
  /** The words with their offsets. */
  tokenize(text: string): Token[];
  /** Each word, followed by the words inside it. For an index, `terms` ranks better. */
  cutForSearch(text: string): string[];
  /** The strings to index a document by, or to search for a query by. Keep their repeats. */
  terms(text: string, options?: TermOptions): string[];
  /** The same terms with their offsets and positions, for phrases and highlighting. */
  locateTerms(text: string, options?: TermOptions): Term[];

  /** Reads the tagger of `open`, or the one in `folder`. */
  loadTagger(folder?: string | URL): Promise<void>;
  /** The tokens with their parts of speech, in "pku" (the default) or "upos". Needs `loadTagger`. */
  tag(text: string, tagset?: string): TaggedToken[];

  /**
   * An entry that is there already is replaced. The model may overrule `soft` ones. `firm` ones win
   * unless an end falls inside a word that the model is sure of.
   */
  addWords(words: Words, options?: { soft?: boolean; firm?: boolean }): void;
  /** The model may still find those words. */
  removeWords(words: Words): void;
}

/** Reads the model. Do it once, and keep the Segmenter. */
export function load(options?: Options): Promise<Segmenter>;

/** Bad input, or a file that cannot be read. The Segmenter stays usable. */
export class CijieError extends Error {}
