// The phrases that the text is about, best first.
import { add } from "../dom.js";
import { say, textLanguage } from "../language.js";
import { drawLegend } from "./shared.js";

async function ask(post, { criterion, count }) {
  const keywords = (await post("keywords", { criterion, n: Number(count) })).keywords[0];
  return {
    count: keywords.length,
    summary: say("nKeywords", keywords.length),
    *draw(area) {
      drawLegend(area, [["", say("keywords"), say("keywordsMeaning")]]);
      const list = add(area, "ol", { className: "keywords" });
      for (const { text, weight } of keywords) {
        const item = add(list, "li");
        add(item, "span", { className: "keyword", textContent: text, lang: textLanguage() });
        add(item, "span", { className: "bar" }).style.setProperty("--weight", weight);
        add(item, "span", { className: "hint", textContent: weight.toFixed(2) });
        yield 1;
      }
    },
    asText: () => keywords.map(({ text }) => text).join("\n"),
    asRecords: () => keywords.map(({ text, weight }) => ({ keyword: text, weight })),
  };
}

export default { routes: () => ["keywords"], ask };
