// What the views have in common: paragraphs, doubt and legends.
import { add } from "../dom.js";
import { say } from "../language.js";

const DOUBTFUL_BELOW = 0.8;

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
