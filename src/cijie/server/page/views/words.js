// The words under one standard, with their tags on request.
import { add } from "../dom.js";
import { separatorFor } from "../exporting.js";
import { lookUp, say, textLanguage } from "../language.js";
import { byLine, doubtLegend, drawLegend, isDoubtful, joinLines } from "./shared.js";

// The colour of a tag, in either tag set.
const CLASSES = {
  name: /^(n[rstz].*|PROPN)$/,
  noun: /^(n.*|vn|an|NOUN)$/,
  verb: /^(v.*|VERB)$/,
  modifier: /^(a[dg]?|b|d|z|ADJ|ADV)$/,
};
const classOf = (tag) => Object.keys(CLASSES).find((name) => CLASSES[name].test(tag)) ?? "other";

async function ask(post, { text, criterion, tagset }) {
  const [cut, tagged] = await Promise.all([
    post("tokenize", { criterion, confidence: true }),
    tagset ? post("tags", { criterion, tagset }) : null,
  ]);
  // Tagging never changes a cut, so the two answers line up.
  const tokens = cut.tokens[0].map((token, at) => ({ ...token, ...tagged?.tokens[0][at] }));
  const lines = byLine(text, tokens);
  return {
    count: tokens.length,
    summary: say("nWords", tokens.length),
    *draw(area) {
      const tags = tagset ? [...new Set(tokens.map(({ tag }) => tag))].sort() : [];
      const meanings = tags.map((tag) => [`tag ${classOf(tag)}`, tag, lookUp("tags", tag) ?? ""]);
      drawLegend(area, [doubtLegend(), ...meanings]);
      for (const line of lines.filter((each) => each.length)) {
        const paragraph = add(area, "p", { className: "paragraph", lang: textLanguage() });
        for (const token of line) {
          drawWord(paragraph, token);
          yield 1;
        }
      }
    },
    asText() {
      const write = ({ text, tag }) => (tag ? `${text}/${tag}` : text);
      return joinLines(lines, separatorFor(tokens.map(write)), write);
    },
    asRecords: () => tokens.map(({ text, ...fields }) => ({ word: text, ...fields })),
  };
}

function drawWord(paragraph, token) {
  const chip = add(paragraph, "span", { className: "word" });
  add(chip, "span", { textContent: token.text, className: isDoubtful(token) ? "doubtful" : "" });
  paragraph.append(" ");
  const doubt = isDoubtful(token) && `${Math.floor(100 * token.confidence)}%`;
  if (token.tag) chip.classList.add(classOf(token.tag));
  if (doubt || token.tag) chip.dataset.note = [token.tag, doubt].filter(Boolean).join(" ");
}

export default { routes: ({ tagset }) => (tagset ? ["tokenize", "tags"] : ["tokenize"]), ask };
