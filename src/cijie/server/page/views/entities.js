// The text with its people, places and organisations marked.
import { add } from "../dom.js";
import { language, lookUp, say } from "../language.js";
import { drawLegend, drawMarked } from "./shared.js";

const USUAL_TYPES = ["PER", "LOC", "ORG"];
// A user's own types go by their own names, in one colour.
const labelOf = (type) => lookUp("entityTypes", type) ?? type;
const classOf = (type) => `entity ${USUAL_TYPES.includes(type) ? type.toLowerCase() : ""}`;

async function ask(post, { text }) {
  const entities = (await post("entities")).entities[0];
  return {
    count: entities.length,
    summary: entities.length ? say("nEntities", entities.length) : say("noEntities"),
    *draw(area) {
      const explain = (type) => [classOf(type), labelOf(type), lookUp("entityMeanings", type) ?? ""];
      drawLegend(area, [...new Set(entities.map(({ type }) => type))].map(explain));
      const characters = [...text];
      const marks = new Array(characters.length);
      for (const entity of entities) marks.fill(entity, entity.start, entity.end);
      yield* drawMarked(area, characters, marks, drawEntity);
    },
    asText: () => entities.map(({ text, type }) => `${text}/${type}`).join("\n"),
    asRecords: () => entities.map(({ text, ...fields }) => ({ name: text, ...fields })),
  };
}

/** The type is written out, since not every reader can tell the colours apart. */
function drawEntity(mark, { type }) {
  mark.className = classOf(type);
  add(mark, "small", { textContent: ` ${labelOf(type)}`, lang: language });
}

export default { routes: () => ["entities"], ask };
