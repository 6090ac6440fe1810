// What search terms are for: a query's terms, and where the text has the same ones.
import { add, byId } from "../dom.js";
import { separatorFor } from "../exporting.js";
import { say, textLanguage } from "../language.js";
import { byLine, drawLegend, drawMarked, joinLines } from "./shared.js";

// How strongly a character matches, as the class of its mark.
const MARKS = [null, "weak", "strong"];
const MAX_SUGGESTED_CHARACTERS = 6;

const lengthOf = ({ start, end }) => end - start;
const strengthOf = (term) => (lengthOf(term) > 1 ? 2 : 1);
const sourceOf = (characters, { start, end }) => characters.slice(start, end).join("");

async function ask(post, { text, query, criterion, script }) {
  const options = { criterion, fold_script: script === "fold", offsets: true };
  const termsOf = async (given) => (await post("terms", options, given)).terms[0];
  const [characters, terms] = [[...text], await termsOf(text)];
  const suggested = sourceOf(characters, suggest(terms));
  const asked = query.trim() || suggested;
  const wanted = new Map((await termsOf(asked)).map((term) => [term.text, term]));
  const matches = terms.filter((term) => wanted.has(term.text));
  const found = new Set(matches.map((term) => term.text));
  return {
    count: terms.length,
    summary: terms.length ? say("nFound", wanted.size, found.size) : say("noTerms"),
    *draw(area) {
      byId("query").placeholder = say("forExample", suggested);
      drawQuery(area, [...asked], [...wanted.values()], found);
      drawLegend(area, [
        ["strong", say("strong"), say("strongMeaning")],
        ["weak", say("weak"), say("weakMeaning")],
        ["missing", say("missing"), say("missingMeaning")],
      ]);
      yield* drawMatches(area, characters, matches);
    },
    asText: () => joinLines(byLine(text, terms), separatorFor(terms.map((term) => term.text))),
    asRecords: () => terms.map(({ text, ...fields }) => ({ term: text, ...fields })),
  };
}

/** A query to show until the user types one: the text's first longest word. */
function suggest(terms) {
  const rank = (term) => (lengthOf(term) > MAX_SUGGESTED_CHARACTERS || /\d/.test(term.text) ? 0 : lengthOf(term));
  return terms.reduce((best, term) => (rank(term) > rank(best) ? term : best), terms[0] ?? {});
}

/** Its terms as the user typed them, since an index spells 0.3 as 0x3. The longest come first. */
function drawQuery(area, characters, terms, found) {
  const paragraph = add(area, "p", { className: "query-terms" });
  add(paragraph, "span", { className: "hint", textContent: say("queryTerms") });
  for (const term of terms.sort((a, b) => lengthOf(b) - lengthOf(a))) {
    const className = `word ${found.has(term.text) ? MARKS[strengthOf(term)] : "missing"}`;
    const tag = found.has(term.text) ? "mark" : "s";
    add(paragraph, tag, { className, textContent: sourceOf(characters, term), lang: textLanguage() });
  }
}

function drawMatches(area, characters, matches) {
  const strengths = new Uint8Array(characters.length);
  for (const term of matches) {
    for (let at = term.start; at < term.end; at++) strengths[at] = Math.max(strengths[at], strengthOf(term));
  }
  return drawMarked(area, characters, strengths, (mark, strength) => (mark.className = MARKS[strength]));
}

export default { routes: () => ["terms"], ask };
