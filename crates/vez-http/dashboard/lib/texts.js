// The language in use: its texts, and its way of writing numbers and times.

export const LANGUAGES = { "pt-BR": "Português", en: "English", es: "Español" };

const CHOICE = "vez-language";

/** Stands for a figure that cannot be measured yet. */
export const NONE = "–";

export let language = "en";

/** @type {Record<string, string>} */
let texts = {};

function preferred() {
  const wishes = [localStorage.getItem(CHOICE) ?? "", ...navigator.languages];
  const known = wishes.flatMap((wish) => Object.keys(LANGUAGES).filter((code) => code.slice(0, 2) === wish.slice(0, 2)));
  return known[0] ?? "en";
}

/** @param {string} [choice] Is remembered. Without it, the last choice or the browser's language is used. */
export async function useLanguage(choice) {
  const code = choice ?? preferred();
  texts = await (await fetch(`admin/locales/${code}.json`)).json();
  document.documentElement.lang = language = code;
  if (choice) localStorage.setItem(CHOICE, choice);
}

/**
 * The text with its `{names}` filled in. With a `count` of 1, `key.one` is used if there is one.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const text = (values.count === 1 && texts[`${key}.one`]) || (texts[key] ?? key);
  return text.replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {string} key */
export const hasText = (key) => key in texts;

/** A code of the API in words, or as it is if it is newer than these texts. @param {string} group @param {string} code */
export const named = (group, code) => texts[`${group}.${code}`] ?? code;

/** @param {number} value */
export const number = (value) => value.toLocaleString(language, { maximumFractionDigits: 1 });

/** @param {number} value */
export const compact = (value) => value.toLocaleString(language, { notation: "compact" });

/** @param {number | null} share */
export const percent = (share) => share?.toLocaleString(language, { style: "percent" }) ?? NONE;

/** @param {number | null | undefined} seconds */
export function duration(seconds) {
  if (seconds == null) return NONE;
  const [unit, size] = seconds < 120 ? ["second", 1] : seconds < 7200 ? ["minute", 60] : ["hour", 3600];
  const value = seconds / size;
  return value.toLocaleString(language, { style: "unit", unit, maximumFractionDigits: value < 10 ? 1 : 0 });
}

/** In the browser's time zone. @param {string | number} at @param {Intl.DateTimeFormatOptions} [options] */
export const time = (at, options = { dateStyle: "short", timeStyle: "medium" }) => new Date(at).toLocaleString(language, options);

/** For a time that people elsewhere go by too. @param {string} at */
export const zonedTime = (at) => time(at, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" });
