// The user's dictionary, from the box and from a file. The service reads both, as --dict would.
import { call, Problem } from "./api.js";
import { add, byId } from "./dom.js";
import { say } from "./language.js";
import { tabStore } from "./storage.js";

// In base64, this fills the service's largest body.
const MAX_FILE_BYTES = 6e6;
// The service's limits on one request's words.
const MAX_WORDS = 10_000;
const MAX_WORD_CHARACTERS = 100_000;

// The name is stored apart, so that a file too large for the storage is missed, not forgotten.
let file = { name: tabStore.get("fileName"), content: tabStore.get("file") };
const readBox = reader();
const readFile = reader();

/** Take a File, or null for none. */
export async function chooseFile(chosen) {
  const isTooLarge = chosen?.size > MAX_FILE_BYTES;
  const content = chosen && !isTooLarge ? await base64Of(chosen) : null;
  file = { name: chosen?.name ?? null, content, isTooLarge };
  tabStore.set("fileName", file.name);
  tabStore.set("file", content);
}

/** The entries that occur in the text. No other can change its cut, so no other is sent. */
export async function wordsFor({ text, words, format, encoding }, signal) {
  byId("file-name").textContent = file.name;
  byId("remove-file").hidden = !file.name;
  const upload = file.name && { file: file.content, name: file.name, format, encoding };
  let answers;
  try {
    if (file.isTooLarge) throw new Problem("dictionaryTooLarge");
    if (upload && file.content === null) throw new Problem("fileLost", { values: [file.name] });
    answers = await Promise.all([readFile(upload), readBox(words.trim() && { text: words, format })]);
  } catch (error) {
    signal.throwIfAborted();
    report([], []);
    if (!error.canRetry) byId("dictionary").open = true;
    throw error;
  }
  signal.throwIfAborted();
  const entries = answers.flatMap((answer) => answer.words);
  report(entries, answers.flatMap((answer) => answer.notes));
  return occurring(entries, text);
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
    const answer = call("page/dictionary", upload, controller.signal).catch((error) => {
      if (error.canRetry && last?.answer === answer) last = null;
      throw explained(error);
    });
    last = { upload, controller, answer };
    return answer;
  };
}

function explained(problem) {
  const { status, detail } = problem;
  if (status === 413) return new Problem("dictionaryTooLarge");
  if (status === 415) return new Problem("wrongEncoding", { values: [file.name, lineOf(detail)] });
  if (status !== 422) return problem;
  const line = lineOf(detail);
  return new Problem(line ? "badLine" : "badDictionary", { values: [line], detail });
}

const lineOf = (message) => message.match(/, line (\d+):/)?.[1];

function report(entries, notes) {
  const counts = [entries.length && say("nEntries", entries.length), notes.length && say("hasNotes")];
  byId("dictionary-count").textContent = counts.filter(Boolean).join(" · ");
  byId("dictionary-notes").replaceChildren();
  for (const note of notes) {
    const line = lineOf(note);
    const textContent = line ? say("checkLine", line) : say("noEntries");
    add(add(byId("dictionary-notes"), "li", { textContent }), "small", { textContent: note, lang: "en" });
  }
}

function occurring(entries, text) {
  if (!entries.length) return [];
  // Searching a long text for each of many entries would hold up typing.
  const pairs = new Set();
  for (let at = 0; at < text.length; at++) pairs.add(text.slice(at, at + 2));
  const found = new Map();
  for (const entry of entries) {
    const word = entry.word ?? (Array.isArray(entry) ? entry.join("") : entry);
    const mayOccur = word.length < 2 || (pairs.has(word.slice(0, 2)) && pairs.has(word.slice(-2)));
    if (mayOccur && text.includes(word)) found.set(word, entry);
  }
  if (found.size > MAX_WORDS || [...found.keys()].join("").length > MAX_WORD_CHARACTERS) {
    throw new Problem("tooManyMatches");
  }
  return [...found.values()];
}

/** Null if the file cannot be read. */
function base64Of(blob) {
  return new Promise((resolve) => {
    const reading = new FileReader();
    reading.onloadend = () => resolve(reading.result?.replace(/^data:(.*,)?/, "") ?? null);
    reading.readAsDataURL(blob);
  });
}
