// The page's language: the user's choice, or else the browser's.
import en from "./locales/en.js";
import zhHans from "./locales/zh-Hans.js";
import zhHant from "./locales/zh-Hant.js";
import { lastingStore } from "./storage.js";

const LOCALES = { en, "zh-Hans": zhHans, "zh-Hant": zhHant };

function localeOf(tag) {
  try {
    // zh-TW and zh-HK name no script, but imply one.
    const { language, script } = new Intl.Locale(tag).maximize();
    return ["zh", "yue"].includes(language) ? `zh-${script}` : language;
  } catch {
    return null;
  }
}

const wanted = [lastingStore.get("language"), ...navigator.languages.map(localeOf), "en"];
export let language = wanted.find((name) => name in LOCALES);

/** For users' text: it decides which shapes of the characters the browser draws. */
export const textLanguage = () => (language === "en" ? "zh" : language);

/** The message `key`, with `values` in place of {0}, {1}. Of [one, many], {0} picks. */
export function say(key, ...values) {
  const forms = [LOCALES[language].messages[key]].flat();
  const message = values[0] === 1 ? forms[0] : forms.at(-1);
  return message.replace(/\{(\d)\}/g, (_, at) => values[at].toLocaleString(language));
}

/** The translation of something that a model names, such as a tag, if there is one. */
export function lookUp(table, name) {
  const entries = LOCALES[language][table];
  return Object.hasOwn(entries, name) ? entries[name] : null;
}

export function chooseLanguage(name) {
  language = name;
  lastingStore.set("language", name);
  translatePage();
}

export function translatePage() {
  document.documentElement.lang = language;
  document.title = `cijie ${say("name")}: ${say("tagline")}`;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
  for (const element of document.querySelectorAll("[data-chinese]")) element.lang = textLanguage();
}
