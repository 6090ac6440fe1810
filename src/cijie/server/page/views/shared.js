// What the views have in common: paragraphs, marks, doubt and legends.
import { add } from "../dom.js";
import { say, textLanguage } from "../language.js";

const DOUBTFUL_BELOW = 0.8;
// Unmarked text of this length costs about as much to draw as one cell.
const CELL_CHARACTERS = 8;

export const isDoubtful = (token) => token.confidence < DOUBTFUL_BELOW;

/** The tokens of each line of `text`, blank lines included. They come in order of their start. */
export function byLine(text, tokens) {
  let [end, next] = [0, 0];
  return text.split("\n").map((line) => {
    const first = next;
    // The service counts code points, and a string's length does not.
    end += [...line].length + 1;
    while (tokens[next]?.start < end) next++;
    return tokens.slice(first, next);
  });
}

export function joinLines(lines, separator, write = (token) => token.text) {
  return lines.map((tokens) => tokens.map(write).join(separator)).join("\n");
}

/** The text, with a mark on each run of characters that have the same true value in `marks`. */
export function* drawMarked(area, characters, marks, finishMark) {
  let paragraph = null;
  for (let start = 0, end = 1; start < characters.length; start = end++) {
    if (characters[start] === "\n") {
      paragraph = null;
      continue;
    }
    const goesOn = () => end < characters.length && marks[end] === marks[start] && characters[end] !== "\n";
    while (goesOn() && (marks[start] || end - start < CELL_CHARACTERS)) end++;
    paragraph ??= add(area, "p", { className: "paragraph marked", lang: textLanguage() });
    const textContent = characters.slice(start, end).join("");
    if (marks[start]) finishMark(add(paragraph, "mark", { textContent }), marks[start]);
    else paragraph.append(textContent);
    yield 1;
  }
}

/** Each item is a sample's class, its text, and what it means. */
export function drawLegend(area, items) {
  const legend = add(area, "p", { className: "legend" });
  for (const [className, textContent, meaning] of items) {
    const item = add(legend, "span");
    add(item, "b", { className, textContent });
    item.append(" ", meaning);
  }
}

export const doubtLegend = () => ["doubtful", say("doubtful"), say("doubtMeaning", 100 * DOUBTFUL_BELOW)];
