// The choices that the server's models offer. The page itself knows no model or criterion.
import { call } from "./api.js";
import { byId, setOptions } from "./dom.js";
import { lookUp, say } from "./language.js";
import { chosen, currentSettings } from "./settings.js";

let offer = null;

export function forgetModels() {
  offer = null;
}

/** Fills in the controls that depend on the model, and gives the chosen one. */
export async function currentModel(signal) {
  offer ??= await call("v1/models", null, signal);
  const { models } = offer;
  const named = (names) => names.map((name) => [name, name]);
  // Until the user chooses a model, it is the one that the server would take for this request.
  const implied =
    currentSettings().view === "standards"
      ? offer.compare_model
      : models.find(({ criteria }) => chosen.criterion in criteria)?.name;
  setOptions(byId("model"), named(models.map(({ name }) => name)), chosen.model, implied);
  const model = models[byId("model").selectedIndex];

  const criteria = named(Object.keys(model.criteria));
  setOptions(byId("criterion"), criteria, chosen.criterion, model.default_criterion);
  const tagsets = model.tagsets.map((name) => [name, lookUp("tagsets", name) ?? name]);
  setOptions(byId("tagset"), [["", say("noTags")], ...tagsets], chosen.tagset);
  byId("criterion-hint").textContent = describeCriterion(model, byId("criterion").value);
  byId("model-terms").textContent = model.terms && say("modelTerms", model.name, termsOf(model));
  return model;
}

/** Sentence by sentence, so that one which the locale lacks is shown in English, not lost. */
function termsOf(model) {
  const sentences = model.terms.match(/.+?(\. |$)/gs);
  return sentences.map((sentence) => lookUp("terms", sentence.trim()) ?? sentence).join("");
}

export const describeCriterion = (model, name) => lookUp("criteria", name) ?? model.criteria[name];
