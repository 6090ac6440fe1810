// Connects the controls to what they do.
import { refresh } from "./asking.js";
import { chooseFile } from "./dictionary.js";
import { add, byId } from "./dom.js";
import examples from "./examples.js";
import { copy, downloadCsv, downloadJson } from "./exporting.js";
import { chooseLanguage, language, say, translatePage } from "./language.js";
import { current, showBusy, showStatus } from "./output.js";
import { currentSettings, form, remember, restore, showExample } from "./settings.js";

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
  refresh(["textarea", "search"].includes(target.type) ? TYPING_PAUSE_MS : 0);
});

for (const [name, text] of Object.entries(examples)) {
  const button = add(byId("examples"), "button", { type: "button" });
  button.dataset.say = name;
  on(button, "click", () => showExample(text));
}
byId("bring-back").addEventListener("click", () => {
  byId("text").focus();
  history.back();
});

byId("choose-file").addEventListener("click", () => byId("file").click());
on(byId("file"), "change", async ({ target }) => {
  showBusy();
  await chooseFile(target.files[0]);
  // The last file's encoding could read this one as other characters, with no error.
  byId("encoding").selectedIndex = 0;
  remember(byId("encoding"));
  // So that choosing the same file again, after mending it, counts as a change.
  target.value = "";
});
on(byId("remove-file"), "click", () => {
  byId("choose-file").focus();
  return chooseFile(null);
});
on(byId("language"), "change", ({ target }) => chooseLanguage(target.value));
on(byId("retry"), "click");
on(window, "popstate", restore);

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
// On a phone, an open key would push the result off the screen.
for (const key of document.querySelectorAll(".key")) key.open = matchMedia("(min-width: 46rem)").matches;
restore();
refresh();
