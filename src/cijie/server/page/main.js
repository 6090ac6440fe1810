// Connects the controls to what they do.
import { refresh } from "./asking.js";
import { chooseFile } from "./dictionary.js";
import { add, byId } from "./dom.js";
import examples from "./examples.js";
import { copy, downloadCsv, downloadJson } from "./exporting.js";
import { chooseLanguage, language, say, translatePage } from "./language.js";
import { current, showBusy, showStatus } from "./output.js";
import { currentSettings, form, remember, replaceText, restore } from "./settings.js";

const TYPING_PAUSE_MS = 150;

/** Do `action`, and then bring the result up to date. */
function on(target, type, action = () => {}) {
  target.addEventListener(type, async (event) => {
    await action(event);
    refresh();
  });
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  remember(target);
  refresh(target.type === "textarea" ? TYPING_PAUSE_MS : 0);
});

for (const [name, text] of Object.entries(examples)) {
  const button = add(byId("examples"), "button", { type: "button" });
  button.dataset.say = name;
  on(button, "click", () => replaceText(text));
}

byId("choose-file").addEventListener("click", () => byId("file").click());
on(byId("file"), "change", async ({ target }) => {
  showBusy();
  await chooseFile(target.files[0]);
  // So that choosing the same file again, after mending it, counts as a change.
  target.value = "";
});
on(byId("remove-file"), "click", () => chooseFile(null));
on(byId("language"), "change", ({ target }) => chooseLanguage(target.value));
on(byId("retry"), "click");
on(window, "popstate", () => restore(examples.exampleNews));

byId("copy").addEventListener("click", async () => {
  const copied = current;
  const text = copied.asText();
  const isCopied = await copy(text);
  if (current !== copied) return;
  showStatus(say(isCopied ? (text.includes("\t") ? "copiedWithTabs" : "copied") : "notCopied"));
});
for (const [id, download] of [["download-csv", downloadCsv], ["download-json", downloadJson]]) {
  byId(id).addEventListener("click", () => {
    download(`cijie-${currentSettings().view}`, current.asRecords());
  });
}

byId("language").value = language;
translatePage();
restore(examples.exampleNews);
refresh();
