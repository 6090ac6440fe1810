// The text and the settings, which outlive a reload and Back without ever entering the URL.
import { byId } from "./dom.js";
import { tabStore } from "./storage.js";

export const form = byId("settings");
const box = byId("text");
const textKey = () => `text.${history.state ?? 0}`;

/** What the user last chose, by the name of the control. A model may not offer all of it. */
export const chosen = tabStore.get("settings") ?? {};

export const currentSettings = () => ({ ...Object.fromEntries(new FormData(form)), text: box.value });

export function remember(control) {
  if (control === box) return tabStore.set(textKey(), box.value);
  chosen[control.name] = control.value;
  tabStore.set("settings", chosen);
}

export function restore(firstText) {
  box.value = tabStore.get(textKey()) ?? firstText;
  for (const [name, value] of Object.entries(chosen)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

/** As a new step in the tab's history, so that Back returns what the user had written. */
export function replaceText(text) {
  if (text === box.value) return;
  history.pushState((history.state ?? 0) + 1, "");
  box.value = text;
  remember(box);
}
