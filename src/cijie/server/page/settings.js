// The text and the settings, which outlive a reload and Back without ever entering the URL.
import { byId } from "./dom.js";
import examples from "./examples.js";
import { LOST, tabStore } from "./storage.js";

export const form = byId("settings");
const box = byId("text");
const step = () => history.state ?? 0;
// The two boxes are stored apart from the rest, since either may be too large to store.
const keyOf = (area) => (area === box ? `text.${step()}` : area.id);
const holdsExample = () => Object.values(examples).includes(box.value);

/** What the user last chose, by the name of the control. A model may not offer all of it. */
export const chosen = tabStore.get("settings") || {};

export const currentSettings = () => ({ ...Object.fromEntries(new FormData(form)), text: box.value });

export function remember(control) {
  if (control.type === "textarea") {
    tabStore.set(keyOf(control), control.value);
    return showNotices();
  }
  chosen[control.name] = control.value;
  tabStore.set("settings", chosen);
}

export function restore() {
  box.value = (tabStore.get(keyOf(box)) ?? examples.exampleNews) || "";
  byId("words").value = tabStore.get("words") || "";
  for (const [name, value] of Object.entries(chosen)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  showNotices();
}

/** What the user had written stays a step back in the tab's history. */
export function showExample(text) {
  if (box.value.trim() && !holdsExample()) history.pushState(step() + 1, "");
  box.value = text;
  remember(box);
}

function showNotices() {
  byId("text-replaced").hidden = !(step() && holdsExample());
  byId("text-lost").hidden = tabStore.get(keyOf(box)) !== LOST;
  byId("words-lost").hidden = tabStore.get("words") !== LOST;
}
