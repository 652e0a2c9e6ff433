// The server's English texts, in the operator's language. locales/causes/index.js describes the catalogue.
import { FIELDS, MESSAGES, ORDER, PHRASES } from "../locales/causes/index.js";
import { h } from "./dom.js";
import { hasWords, language, number, t } from "./words.js";

/** A message may hold another. This bounds the work on a text that only repeats their beginnings. */
const MAX_DEPTH = 3;

/** A column's heading may have colons of its own, so this many are tried as its end. */
const MAX_COLONS = 4;

/** The server cuts a field's path to this length. */
const MAX_PATH = 1_000;

const MEGABYTE = 2 ** 20;

/** Where the labels of each list's fields are among the words. @type {Record<string, string>} */
const LISTS = { items: "item", quotas: "quota", lots: "lot", questions: "question" };

/** @typedef {{pieces: string[], translations: string[]}} Template The pieces are the text around its values. */

/** The template with the most fixed text comes first. @param {Record<string, string[]>} catalogue @returns {Template[]} */
function compile(catalogue) {
  const templates = Object.entries(catalogue).map(([key, translations]) => ({ pieces: key.split("{}"), translations }));
  return templates.sort((one, other) => other.pieces.join("").length - one.pieces.join("").length);
}

const messages = compile(MESSAGES);
const phrases = Object.fromEntries(Object.entries(PHRASES).map(([group, catalogue]) => [group, compile(catalogue)]));

/** Any text of the server's. One that is not known comes back as it is. @param {string} text */
export const cause = (text) => translate(text, 0) ?? text;

/** The same as an element, which is marked as English if the text is not known. @param {string} text @param {"span" | "small"} [tag] */
export function causeElement(text, tag = "span") {
  const translated = translate(text, 0);
  return h(tag, { lang: translated === null && "en" }, translated ?? text);
}

/** An audit's finding: its kind in words, and its particulars in English. @param {{kind: string, detail: string}} finding */
export function findingElement({ kind, detail }) {
  return h("span", {}, hasWords(`finding.${kind}`) && `${t(`finding.${kind}`)} `, h("small", { lang: "en" }, detail));
}

/** A field's name on screen, such as "Item 1 · Price" for `items[0].price`. Anything else comes back as it is. @param {string} path */
export function fieldLabel(path) {
  if (path.length > MAX_PATH) return path;
  const [setting, position] = withoutIndex(path);
  if (hasWords(`setting.${setting}`) && !(position && Object.hasOwn(FIELDS, `${setting}[]`))) return t(`setting.${setting}`);
  const parts = path.split(".").map(withoutIndex);
  const labels = parts.map(([name, index], at) => {
    const [parent, parentIndex] = parts[at - 1] ?? [];
    // Under these, a part is an id that the operator chose.
    if (parent === "prices" || (parent === "items" && !parentIndex)) return null;
    if (index && fieldName(`${name}[]`)) return `${fieldName(`${name}[]`)} ${Number(index) + 1}`;
    const key = `${LISTS[parent]}.${name}`;
    return parentIndex && hasWords(key) ? t(key) : fieldName(name);
  });
  return labels[0] ? labels.map((label, at) => label ?? parts[at][0]).join(" · ") : path;
}

/** `items[2]` as `items` and `2`. @param {string} path */
const withoutIndex = (path) => path.split(/\[(\d+)\]$/);

/** @param {string} part */
function fieldName(part) {
  return Object.hasOwn(FIELDS, part) ? FIELDS[/** @type {keyof typeof FIELDS} */ (part)][ORDER.indexOf(language)] : null;
}

/** A message, alone or after a field or a heading and a colon. @param {string} text @param {number} depth @returns {string | null} */
function translate(text, depth) {
  if (depth > MAX_DEPTH) return null;
  for (let start = 0, colons = 0; colons <= MAX_COLONS; colons++) {
    const translated = lookUp(messages, text.slice(start), depth);
    if (translated !== null) return start === 0 ? translated : `${fieldLabel(text.slice(0, start - 2))}: ${translated}`;
    const colon = text.indexOf(": ", start);
    if (colon < 0) break;
    start = colon + 2;
  }
  return null;
}

/** @param {Template[]} templates @param {string} text @param {number} depth @returns {string | null} */
function lookUp(templates, text, depth) {
  for (const { pieces, translations } of templates) {
    const values = valuesIn(text, pieces);
    if (!values) continue;
    const filled = fill(translations[ORDER.indexOf(language)] ?? asItIs(pieces, translations[0]), values, depth);
    if (filled !== null) return filled;
  }
  return null;
}

/** English that needs no rewrite. Its values may need one, so they are formatted as in `translation`. @param {string[]} pieces @param {string} translation */
function asItIs(pieces, translation) {
  return pieces.reduce((whole, piece, at) => whole + (translation.match(`\\{${at - 1}\\|\\w+\\}`)?.[0] ?? `{${at - 1}}`) + piece);
}

/** What stands between the pieces, in one pass. @param {string} text @param {string[]} pieces */
function valuesIn(text, pieces) {
  const [first, last] = [pieces[0], pieces[pieces.length - 1]];
  if (pieces.length === 1) return text === first ? [] : null;
  if (!text.startsWith(first) || !text.endsWith(last)) return null;
  const values = [];
  let from = first.length;
  for (let at = 1; at < pieces.length; at++) {
    const to = at === pieces.length - 1 ? text.length - last.length : text.indexOf(pieces[at], from);
    if (to < from) return null;
    // Rust escapes the quotes and backslashes in a value that it quotes.
    values.push(pieces[at - 1].endsWith('"') ? text.slice(from, to).replace(/\\(["\\])/g, "$1") : text.slice(from, to));
    from = to + pieces[at].length;
  }
  // A value at the very start would otherwise swallow the field before it.
  return first === "" && values[0].includes(": ") ? null : values;
}

/** Null if a value that must be translated is not known. @param {string} translation @param {string[]} values @param {number} depth */
function fill(translation, values, depth) {
  let isKnown = true;
  const filled = translation.replace(/\{(\d)(?:\|(\w+))?\}/g, (_, index, format) => {
    const value = formatted(values[index], format, depth);
    isKnown &&= value !== null;
    return value ?? "";
  });
  return isKnown ? filled : null;
}

/** @param {string} value @param {string | undefined} format @param {number} depth */
function formatted(value, format, depth) {
  if (!format) return value;
  if (format === "cause") return translate(value, depth + 1);
  if (format === "number") return /^\d{1,15}$/.test(value) ? number(Number(value)) : value;
  if (format === "size") return Number(value) < MEGABYTE ? `${number(Number(value) / 1024)}\u00a0kB` : `${number(Number(value) / MEGABYTE)}\u00a0MB`;
  return lookUp(phrases[format], value, depth + 1);
}
