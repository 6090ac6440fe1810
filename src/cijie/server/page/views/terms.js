// What a search engine should index.
import { separatorFor } from "../exporting.js";
import { say } from "../language.js";
import { byLine, drawLegend, drawParagraphs, joinLines } from "./shared.js";

async function ask(post, { text, criterion, script }) {
  const answer = await post("terms", { criterion, fold_script: script === "fold", offsets: true });
  const terms = answer.terms[0];
  const lines = byLine(text, terms);
  const characters = [...text];

  function mark(chip, term) {
    const source = characters.slice(term.start, term.end).join("");
    const notes = [source !== term.text && source, term.count > 1 && `×${term.count}`];
    if (notes.some(Boolean)) chip.dataset.note = notes.filter(Boolean).join(" ");
    chip.classList.toggle("minor", term.end - term.start === 1);
  }

  return {
    count: terms.length,
    summary: say("nTerms", terms.length),
    *draw(area) {
      drawLegend(area, [["", say("terms"), say("termsMeaning")]]);
      yield* drawParagraphs(area, lines.map(counted), mark);
    },
    asText: () => joinLines(lines, separatorFor(terms.map((term) => term.text))),
    asRecords: () => terms.map(({ text, ...fields }) => ({ term: text, ...fields })),
  };
}

/** A term is repeated to give it weight. It is drawn once, with its count. */
function counted(terms) {
  const found = new Map();
  for (const term of terms) {
    const key = `${term.start} ${term.text}`;
    found.set(key, { ...term, count: (found.get(key)?.count ?? 0) + 1 });
  }
  return [...found.values()];
}

export default { routes: () => ["terms"], ask };
