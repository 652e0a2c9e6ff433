// The dashboard's languages, and numbers and times as each writes them.

export const LANGUAGES = { "pt-BR": "Português", en: "English", es: "Español" };

/** Each language has a file for each. */
const AREAS = ["sales", "support", "team", "host", "errors"];
const CHOICE = "vez.language";
const NOTHING = "–";

export let language = "";

/** The browser's own variety of the language, such as `es-MX`, which decides how figures look. */
export let locale = "en";

/** @type {Record<string, string>} */
let words = {};

/** The prefixes of the keys that win over a plain key. @type {string[]} */
let prefixes = [];

/** @param {string} one @param {string} other */
const isSameLanguage = (one, other) => one.split("-")[0] === other.split("-")[0];

/** Loads `choice` and remembers it, or else the one remembered, or else the browser's. @param {string} [choice] */
export async function loadWords(choice) {
  let wanted = choice ?? language;
  try {
    if (choice) localStorage.setItem(CHOICE, choice);
    wanted ||= localStorage.getItem(CHOICE) ?? "";
  } catch {
    // Storage is blocked, so the choice lasts until a reload.
  }
  const [best = "en"] = [wanted, ...navigator.languages].flatMap((tag) => Object.keys(LANGUAGES).filter((known) => isSameLanguage(known, tag)));
  if (best === language) return;
  const files = await Promise.all(AREAS.map(async (area) => (await fetch(`admin/locales/${best}/${area}.json`)).json()));
  words = Object.assign({}, ...files);
  language = document.documentElement.lang = best;
  locale = navigator.languages.find((tag) => isSameLanguage(tag, best) && /^\w+(-\w+)?$/.test(tag)) ?? best;
}

/**
 * Makes the view speak of tables or rentals: `rentals:key`, and then `hosted:key`, wins over `key`. Each view starts without this.
 * @param {import("./types.js").Hosting} [hosting]
 */
export function setVocabulary(hosting) {
  prefixes = hosting ? [`${hosting}:`, "hosted:"] : [];
}

/** @param {string} key */
const inVocabulary = (key) => prefixes.map((prefix) => prefix + key).find((special) => Object.hasOwn(words, special)) ?? key;

/** @param {string} key */
export const hasWords = (key) => Object.hasOwn(words, inVocabulary(key));

/**
 * The text for `key`, with each `{name}` filled in. With a `count` of 1, `key.one` wins if there is one.
 * A state or code from a newer server shows as it came.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const chosen = inVocabulary(key);
  const text = (values.count === 1 && words[`${chosen}.one`]) || (words[chosen] ?? key.slice(key.indexOf(".") + 1));
  return text.replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale, { maximumFractionDigits: 2 });

/** @param {number} value */
export const compact = (value) => value.toLocaleString(locale, { notation: "compact", maximumFractionDigits: 1 });

/** @param {number | null} share */
export const percent = (share) => (share === null ? NOTHING : share.toLocaleString(locale, { style: "percent" }));

/** @param {number | null | undefined} seconds */
export function duration(seconds) {
  if (seconds === null || seconds === undefined) return NOTHING;
  const [value, unit] = seconds < 120 ? [seconds, "s"] : seconds < 7200 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `${value.toLocaleString(locale, { maximumFractionDigits: value < 10 ? 1 : 0 })}\u00a0${unit}`;
}

/** @param {string | number} at @param {Intl.DateTimeFormatOptions} [style] @param {string} [zone] The sale's. Without it, the browser's. */
export function time(at, style = { dateStyle: "medium", timeStyle: "short" }, zone = undefined) {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? String(at) : date.toLocaleString(locale, { ...(zone && { timeZone: zone }), ...style });
}

/** A time in a sale's zone, which is named if the browser's clock differs. @param {string | number} at @param {string} zone */
export function zonedTime(at, zone) {
  const text = time(at, undefined, zone);
  return text === time(at) ? text : `${text} (${zoneName(zone)})`;
}

/** `Sao Paulo` for `America/Sao_Paulo`. @param {string} zone */
export const zoneName = (zone) => zone.slice(zone.lastIndexOf("/") + 1).replaceAll("_", " ");

/** A time as `2027-03-01T10:00` in a zone. One without an offset is in that zone already. @param {string} at @param {string} timeZone */
export function wallClock(at, timeZone) {
  // Swedish happens to write dates that way.
  const text = /(Z|[+-]\d\d:\d\d)$/i.test(at) ? new Date(at).toLocaleString("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" }) : at;
  return text.replace(" ", "T");
}
