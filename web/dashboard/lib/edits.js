// Applying a form's edits to a list that the API replaces whole.
import { Problem } from "./api.js";

/** @param {HTMLInputElement} input */
export const isEdited = (input) => (input.type === "checkbox" ? input.checked !== input.defaultChecked : input.value !== input.defaultValue);

/**
 * The values of the inputs that were edited, by key. A blank one gives `undefined`, which JSON leaves out.
 * @param {Record<string, HTMLInputElement>} inputs @param {(input: HTMLInputElement) => string} [readDecimal]
 */
export function editsIn(inputs, readDecimal) {
  const valueOf = (/** @type {HTMLInputElement} */ input) => {
    if (!input.value.trim()) return undefined;
    if (input.type === "number") return input.valueAsNumber;
    return readDecimal && input.inputMode === "decimal" ? readDecimal(input) : input.value.trim();
  };
  return Object.fromEntries(Object.entries(inputs).flatMap(([key, input]) => (isEdited(input) ? [[key, valueOf(input)]] : [])));
}

/**
 * One member of a list in a form. A new one has no `original`. `apply` puts its edits on top of `base`.
 * @template Member
 * @typedef {{original?: Member, isEdited: () => boolean, apply: (base?: Member) => Member}} Row
 */

/** @template Member @param {Row<Member>[]} rows @param {Member[]} originals */
export const isListEdited = (rows, originals) => rows.length !== originals.length || rows.some((row) => !row.original || row.isEdited());

/**
 * `live` with only the edits, removals and additions of `rows`, so that what others changed meanwhile is kept.
 * @template Member
 * @param {Row<Member>[]} rows @param {Member[]} originals The list when the form was opened. @param {Member[]} live @param {keyof Member} key
 */
export function editedList(rows, originals, live, key) {
  // A draft has no other editor, and its keys may be blank or repeated.
  if (live === originals) return rows.map((row) => row.apply(row.original));
  const isGone = (/** @type {Member} */ original) => !live.some((member) => member[key] === original[key]);
  if (rows.some((row) => row.original && isGone(row.original) && row.isEdited())) throw new Problem({ code: "changed_elsewhere" });
  const kept = live.flatMap((member) => {
    const row = rows.find(({ original }) => original?.[key] === member[key]);
    if (row) return [row.apply(member)];
    return originals.some((original) => original[key] === member[key]) ? [] : [member];
  });
  return [...kept, ...rows.filter(({ original }) => !original).map((row) => row.apply())];
}
