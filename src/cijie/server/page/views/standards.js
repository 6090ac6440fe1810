// The text under every standard: a row for each, with the cuts lined up in columns.
import { add } from "../dom.js";
import { separatorFor } from "../exporting.js";
import { say, textLanguage } from "../language.js";
import { byLine, doubtLegend, drawLegend, isDoubtful, joinLines } from "./shared.js";

// In pixels, as result.css has them: a cell's font, its padding and spacing, and a row's heading.
const FONT = "17px Inter, system-ui, sans-serif";
const CELL_MARGINS = 14;
const HEADING_WIDTH = 60;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });

async function ask(post, { text, criterion }) {
  const cuts = (await post("compare")).comparisons[0];
  const names = Object.keys(cuts);
  const rows = Object.values(cuts).map((tokens) => byLine(text, tokens));
  const paragraphs = rows[0].map((_, at) => stretchesOf(rows.map((lines) => lines[at])));
  const stretches = paragraphs.flat();
  return {
    count: stretches.length,
    summary: say("nDisputes", stretches.filter(({ ends }) => ends.length > 1).length),
    dependsOnWidth: true,
    *draw(area, width) {
      drawLegend(area, [["disputed", say("disputed"), say("disputeMeaning")], doubtLegend()]);
      for (const paragraph of paragraphs.filter((each) => each.length)) {
        const block = add(area, "div", { className: "aligned" });
        for (const line of wrapEvenly(paragraph, width - HEADING_WIDTH)) {
          drawTable(block, line, names, criterion);
          yield line.length * names.length;
        }
      }
    },
    asText() {
      const separator = separatorFor(Object.values(cuts).flat().map((token) => token.text));
      return names.map((name, at) => `[${name}]\n${joinLines(rows[at], separator)}`).join("\n\n");
    },
    asRecords: () =>
      names.flatMap((standard) =>
        cuts[standard].map(({ text, ...fields }) => ({ standard, word: text, ...fields })),
      ),
  };
}

/** From each cut that all rows share to the next: where any row cuts, and each row's tokens. */
function stretchesOf(rows) {
  const nRowsByEnd = new Map();
  for (const { end } of rows.flat()) nRowsByEnd.set(end, (nRowsByEnd.get(end) ?? 0) + 1);
  const next = rows.map(() => 0);
  const stretches = [];
  let ends = [];
  for (const end of [...nRowsByEnd.keys()].sort((a, b) => a - b)) {
    ends.push(end);
    if (nRowsByEnd.get(end) < rows.length) continue;
    const own = rows.map((tokens, row) => {
      const first = next[row];
      while (tokens[next[row]]?.end <= end) next[row]++;
      return tokens.slice(first, next[row]);
    });
    stretches.push({ ends, rows: own });
    ends = [];
  }
  return stretches;
}

/** As narrow as the fewest lines allow, or a last full stop could get a whole table to itself. */
function wrapEvenly(stretches, room) {
  const widths = stretches.map(({ ends, rows }) => {
    const text = rows[0].map((token) => token.text).join("");
    return ruler.measureText(text).width + CELL_MARGINS * ends.length;
  });
  let lines = wrap(stretches, widths, room);
  for (let narrower = 0.9 * room; narrower > room / 2; narrower *= 0.9) {
    const tried = wrap(stretches, widths, narrower);
    if (tried.length > lines.length) break;
    lines = tried;
  }
  return lines;
}

function wrap(stretches, widths, room) {
  const lines = [];
  let used = Infinity;
  stretches.forEach((stretch, at) => {
    used += widths[at];
    if (used > room) {
      lines.push([]);
      used = widths[at];
    }
    lines.at(-1).push(stretch);
  });
  return lines;
}

function drawTable(block, line, names, chosen) {
  const table = add(block, "table", { lang: textLanguage() });
  names.forEach((name, at) => {
    const row = add(table, "tr", { className: name === chosen ? "chosen" : "" });
    add(row, "th", { textContent: name, scope: "row" });
    for (const { ends, rows } of line) {
      for (const token of rows[at]) {
        const colSpan = ends.filter((end) => token.start < end && end <= token.end).length;
        const cell = add(row, "td", { textContent: token.text, colSpan });
        cell.classList.toggle("disputed", ends.length > 1);
        cell.classList.toggle("doubtful", isDoubtful(token));
      }
    }
  });
}

export default { routes: () => ["compare"], maxCharacters: 10_000, ask };
