// The rows in which tables, or things to rent, are edited.
/** @import { Row } from "../lib/edits.js" */
/** @import { Hosting, Item, Settings } from "../lib/types.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { editedList, editsIn, isEdited, isListEdited } from "../lib/edits.js";
import { field } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { MAX_ID_LENGTH } from "./item-fields.js";
import { secondsIn, wholeSpan } from "./settings-controls.js";

/** @typedef {Row<Item> & {inputs: Record<string, HTMLInputElement>}} ReusableRow */

/** Undefined for a sale that sells. @param {Partial<Settings>} settings @returns {Hosting | undefined} */
export function hostingOf({ items }) {
  if (!items?.some((item) => item.reusable)) return undefined;
  return items.some((item) => item.seats) ? "tables" : "rentals";
}

/** @param {Item[]} items @param {Hosting} hosting */
export function reusableFields(items, hosting) {
  const list = h("div", { class: "stack tight", oninput: renumber });
  /** @type {ReusableRow[]} */
  let rows = [];

  /** A new row counts once something is typed in it. */
  const filled = () => rows.filter((row) => row.original || row.isEdited());

  /** The server names a field at fault by its place in the list. */
  function renumber() {
    [...new Set([...filled(), ...rows])].forEach(({ inputs }, index) => Object.entries(inputs).forEach(([key, input]) => (input.name = `items[${index}].${key}`)));
  }

  /** @param {Item} [item] */
  function add(item) {
    const name = h("input", { value: item?.name ?? item?.id, autocomplete: "off" });
    const inputs = {
      name,
      ...(hosting === "tables" && { seats: seatsInput(item, name) }),
      stock: h("input", { type: "number", min: 0, value: item?.stock }),
      use_time: h("input", { type: "number", min: 0, step: "any", placeholder: 60, value: item?.use_time && secondsIn(item.use_time) / 60 }),
    };
    const remove = () => {
      rows = rows.filter((row) => row.inputs !== inputs);
      element.remove();
      renumber();
      addButton.focus();
    };
    const fields = Object.entries(inputs).map(([key, input]) => field(t(`item.${key}`), input));
    const element = h("div", { class: "item-row reusable" }, fields, button(t("remove.button"), remove, { class: "grave", about: item?.name }));
    const apply = (/** @type {Item | undefined} */ base) => {
      const time = isEdited(inputs.use_time) && { use_time: inputs.use_time.value ? wholeSpan(inputs.use_time.valueAsNumber, "m") : undefined };
      const id = base?.id || [...name.value.trim()].slice(0, MAX_ID_LENGTH).join("").trim();
      return /** @type {Item} */ ({ ...base, ...editsIn(inputs), ...time, id, reusable: true });
    };
    rows.push({ original: item, inputs, isEdited: () => Object.values(inputs).some(isEdited), apply });
    list.append(element);
    renumber();
    return inputs.seats ?? name;
  }

  function check() {
    if (filled().length === 0) throw new Problem({ code: "no_reusable", field: "items" });
    const blank = filled().flatMap(({ inputs }) => [inputs.name, inputs.seats, inputs.stock]).find((input) => input && !input.value.trim());
    if (blank) throw new Problem({ code: "blank_field", field: blank.name });
  }

  const addButton = button(t("item.add"), () => add().focus(), { icon: "plus", id: "add-item" });
  for (const item of items.length === 0 ? [undefined] : items) add(item);
  return {
    cards: { items: card({ title: t("setting.items"), help: t("item.help") }, list, h("div", { class: "buttons" }, addButton)) },
    check,
    /** The whole list, if it was edited. @param {Pick<Settings, "items">} live */
    changed: (live) => ({ items: isListEdited(filled(), items) ? editedList(filled(), items, live.items, "id") : undefined }),
  };
}

/** A name that is blank, or that ends in the number of seats, follows that number. @param {Item | undefined} item @param {HTMLInputElement} name */
function seatsInput(item, name) {
  const input = h("input", { type: "number", min: 1, value: item?.seats });
  let last = input.value;
  input.oninput = () => {
    if (!input.value) return;
    if (!name.value.trim()) name.value = t("item.table_for", { seats: input.value });
    else if (last && name.value.endsWith(` ${last}`)) name.value = name.value.slice(0, -last.length) + input.value;
    last = input.value;
  };
  return input;
}
