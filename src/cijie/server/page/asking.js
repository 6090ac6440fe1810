// From the settings to a result. Each change aborts the request that it supersedes.
import { call, Problem } from "./api.js";
import { occurring, readDictionary, reportOccurring } from "./dictionary.js";
import { currentModel, forgetModels } from "./models.js";
import { showBusy, showEmpty, showProblem, showResult } from "./output.js";
import { currentSettings } from "./settings.js";
import entities from "./views/entities.js";
import keywords from "./views/keywords.js";
import standards from "./views/standards.js";
import terms from "./views/terms.js";
import words from "./views/words.js";

// A view names the `routes` that it needs, and has `ask(post, settings)`. That gives a
// result: `count`, `summary`, `draw(area, width)`, `asText()` and `asRecords()`.
const VIEWS = { words, standards, entities, terms, keywords };
// Past this, merely parsing an answer would hold up typing.
const MAX_CHARACTERS = 100_000;
let controller = new AbortController();

export function refresh(delayMs = 0) {
  controller.abort();
  const { signal } = (controller = new AbortController());
  const { view } = currentSettings();
  for (const control of document.querySelectorAll("[data-view]")) {
    control.hidden = control.dataset.view !== view;
  }
  showBusy();
  setTimeout(() => signal.aborted || update(signal), delayMs);
}

async function update(signal) {
  try {
    const result = await ask(signal);
    if (signal.aborted) return;
    if (result) showResult(result);
    else showEmpty();
  } catch (error) {
    if (signal.aborted) return;
    // Anything else comes of an answer that is JSON, but not the service's.
    const isKnown = error instanceof Problem;
    const problem = isKnown ? error : new Problem("refused", { detail: `${error}`, canRetry: true });
    if (problem.canRetry) forgetModels();
    showProblem(problem);
  }
}

async function ask(signal) {
  // Each keeps its own controls up to date, even if the other fails.
  const steps = [currentModel(signal), readDictionary(currentSettings(), signal)];
  const [model, entries] = await Promise.all(steps);
  const settings = currentSettings();
  const view = VIEWS[settings.view];
  const limits = view.routes(settings).map((route) => model.max_characters_by_route[route]);
  const limit = Math.min(view.maxCharacters ?? MAX_CHARACTERS, ...limits);
  const length = [...settings.text].length;
  if (length > limit) throw new Problem("tooLong", { values: [length, limit] });

  const inText = occurring(entries, settings.text);
  reportOccurring(entries, inText);
  if (!settings.text.trim()) return null;
  function post(route, fields, text = settings.text) {
    const words = text === settings.text ? inText : occurring(entries, text);
    return call(`v1/${route}`, { texts: [text], model: model.name, words, ...fields }, signal);
  }
  return view.ask(post, settings);
}
