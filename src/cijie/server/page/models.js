// The choices that the server's models offer, in the reader's language where the page knows them.
import { call } from "./api.js";
import { add, byId, setOptions } from "./dom.js";
import { lookUp, say } from "./language.js";
import { chosen, currentSettings } from "./settings.js";

let offer = null;
let isCurrent = false;

export function forgetModels() {
  isCurrent = false;
}

/** Fills in the controls that depend on the model, and gives the chosen one. */
export async function currentModel(signal) {
  // The last offer comes first, so that the controls follow the user while the server is away.
  const model = offer && fillControls(offer);
  if (isCurrent) return model;
  const answer = await call("v1/models", null, signal);
  const current = fillControls(answer);
  [offer, isCurrent] = [answer, true];
  return current;
}

const option = (name, meaning) => [name, meaning ? say("named", name, meaning) : name];

function fillControls({ models, compare_model }) {
  // Until the user chooses a model, it is the one that the server would take for this request.
  const implied =
    currentSettings().view === "standards"
      ? compare_model
      : models.find(({ criteria }) => chosen.criterion in criteria)?.name;
  const purposes = models.map(({ name, bundled }) => option(name, bundled && lookUp("models", name)));
  setOptions(byId("model"), purposes, chosen.model, implied);
  const model = models[byId("model").selectedIndex];

  const criteria = Object.keys(model.criteria);
  const describe = (name) => lookUp("criteria", name) ?? model.criteria[name];
  const sources = criteria.map((name) => option(name, lookUp("sources", name)));
  setOptions(byId("criterion"), sources, chosen.criterion, model.default_criterion);
  byId("criterion-hint").textContent = describe(byId("criterion").value);
  byId("criteria").replaceChildren();
  for (const name of criteria) {
    const item = add(byId("criteria"), "div");
    add(item, "dt", { textContent: name });
    add(item, "dd", { textContent: describe(name) });
  }

  const tagsets = model.tagsets.map((name) => [name, lookUp("tagsets", name) ?? name]);
  setOptions(byId("tagset"), [["", say("noTags")], ...tagsets], chosen.tagset);
  byId("model-terms").textContent = model.terms && say("modelTerms", model.name, termsOf(model));
  return model;
}

/** Sentence by sentence, so that one which the locale lacks is shown in English, not lost. */
function termsOf(model) {
  const sentences = model.terms.match(/.+?(\. |$)/gs);
  return sentences.map((sentence) => lookUp("terms", sentence.trim()) ?? sentence).join("");
}
