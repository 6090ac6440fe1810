// The user's dictionary, from the box and from a file. The service reads both, as --dict would.
import { call, Problem } from "./api.js";
import { add, byId } from "./dom.js";
import { lookUp, say, textLanguage } from "./language.js";
import { LOST, tabStore } from "./storage.js";

// In base64, this fills the service's largest body.
const MAX_FILE_BYTES = 6e6;
// The service's limits on one request's words.
const MAX_WORDS = 10_000;
const MAX_WORD_CHARACTERS = 100_000;
const N_FIRST_ENTRIES = 5;

// The name is stored apart, so that a file too large for the storage is missed, not forgotten.
let file = { name: tabStore.get("fileName"), content: tabStore.get("file") ?? LOST };
const readBox = reader();
const readFile = reader();

/** Take a File, or null for none. */
export async function chooseFile(chosen) {
  const isTooLarge = chosen?.size > MAX_FILE_BYTES;
  const content = chosen && !isTooLarge ? await base64Of(chosen) : LOST;
  file = { name: chosen?.name ?? null, content, isTooLarge };
  tabStore.set("fileName", file.name);
  tabStore.set("file", content);
}

/** Gives the entries of both, and brings the panel up to date whether or not that works. */
export async function readDictionary({ words, format, encoding }, signal) {
  byId("file-name").textContent = file.name || "";
  for (const id of ["remove-file", "encoding-field"]) byId(id).hidden = !file.name;
  const upload = file.name && { file: file.content, name: file.name, format, encoding };
  let answers;
  try {
    if (file.isTooLarge) throw new Problem("dictionaryTooLarge");
    if (upload && file.content === LOST) throw new Problem("fileLost", { values: [file.name] });
    answers = await Promise.all([readFile(upload), readBox(words.trim() && { text: words, format })]);
  } catch (error) {
    signal.throwIfAborted();
    report(say("notRead"), [], []);
    if (!error.canRetry) byId("dictionary").open = true;
    throw error;
  }
  signal.throwIfAborted();
  const entries = answers.flatMap((answer) => answer.words);
  const counted = entries.length ? say("nEntries", entries.length) : "";
  report(counted, answers[0].words, answers.flatMap((answer) => answer.notes));
  return entries;
}

/** Keeps its last answer, so that typing in the text neither repeats nor aborts an upload. */
function reader() {
  let last = null;
  return (upload) => {
    if (upload && last && Object.keys(upload).every((key) => upload[key] === last.upload[key])) {
      return last.answer;
    }
    last?.controller.abort();
    last = null;
    if (!upload) return { words: [], notes: [] };
    const controller = new AbortController();
    const answer = call("page/dictionary", upload, controller.signal).then(accepted, (error) => {
      if (error.canRetry && last?.answer === answer) last = null;
      throw error.status === 413 ? new Problem("dictionaryTooLarge") : error;
    });
    last = { upload, controller, answer };
    return answer;
  };
}

/** The service's account of a line or a file: where it is, what is wrong and how to mend it. */
function explain({ cause, file, line, text, message }) {
  const source = file || say("dictionaryBox");
  const place = line ? say(text ? "inLineOf" : "atLineOf", source, line, text) : say("inAllOf", source);
  return place + (lookUp("causes", cause) ?? message);
}

class Unreadable extends Problem {
  get text() {
    return say("badDictionary") + explain(...this.values);
  }
}

function accepted(answer) {
  if (answer.refusal) throw new Unreadable("badDictionary", { values: [answer.refusal] });
  return answer;
}

const wordOf = (entry) => entry.word ?? (Array.isArray(entry) ? entry.join("") : entry);

function report(counted, fileEntries, notes) {
  byId("dictionary-count").textContent = counted;
  byId("dictionary-occurring").textContent = "";
  byId("dictionary-warning").hidden = !notes.length;
  // In a wrong encoding, a file may well be read with no error, as other characters.
  byId("file-start").hidden = !fileEntries.length;
  byId("first-entries").replaceChildren();
  for (const entry of fileEntries.slice(0, N_FIRST_ENTRIES)) {
    add(byId("first-entries"), "b", { textContent: wordOf(entry).slice(0, 30), lang: textLanguage() });
  }
  byId("dictionary-notes").replaceChildren();
  for (const note of notes) {
    const others = note.n_lines > 1 ? say("nLinesInDoubt", note.n_lines) : "";
    add(byId("dictionary-notes"), "li", { textContent: explain(note) + others });
  }
}

export function reportOccurring(entries, found) {
  byId("dictionary-occurring").textContent = entries.length ? say("nOccurring", found.length) : "";
}

/** The entries that occur in the text. No other can change its cut, so no other is sent. */
export function occurring(entries, text) {
  if (!entries.length) return [];
  // Searching a long text for each of many entries would hold up typing.
  const pairs = new Set();
  for (let at = 0; at < text.length; at++) pairs.add(text.slice(at, at + 2));
  const found = new Map();
  for (const entry of entries) {
    const word = wordOf(entry);
    const mayOccur = word.length < 2 || (pairs.has(word.slice(0, 2)) && pairs.has(word.slice(-2)));
    if (mayOccur && text.includes(word)) found.set(word, entry);
  }
  if (found.size > MAX_WORDS || [...found.keys()].join("").length > MAX_WORD_CHARACTERS) {
    throw new Problem("tooManyMatches");
  }
  return [...found.values()];
}

/** LOST if the file cannot be read. */
function base64Of(blob) {
  return new Promise((resolve) => {
    const reading = new FileReader();
    reading.onloadend = () => resolve(reading.result?.replace(/^data:(.*,)?/, "") ?? LOST);
    reading.readAsDataURL(blob);
  });
}
