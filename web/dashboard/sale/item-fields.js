// The rows in which a sale's items are edited.
/** @import { Row } from "../lib/edits.js" */
/** @import { Item } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { editedList, editsIn, isEdited, isListEdited } from "../lib/edits.js";
import { field } from "../lib/forms.js";
import { priceAttributes, priceOrText } from "../lib/money.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";

/** @typedef {Row<Item> & {inputs: Record<"id" | "name" | "price" | "stock" | "sold", HTMLInputElement>}} ItemRow */

export const MAX_ID_LENGTH = 64;

/** An item without a SKU goes by its name. @param {Pick<ItemRow, "inputs">} row */
export const typedId = ({ inputs }) => inputs.id.value.trim() || [...inputs.name.value.trim()].slice(0, MAX_ID_LENGTH).join("").trim();

/** @param {ItemRow} row */
export const typedName = (row) => row.inputs.name.value.trim() || typedId(row);

/** @param {Item[]} items @param {boolean} isDraft @param {() => void} renamed Called when an item is named or removed. */
export function itemFields(items, isDraft, renamed) {
  const list = h("div", { class: "stack tight", oninput: renumber });
  /** @type {ItemRow[]} */
  let rows = [];
  const asksSold = !isDraft || items.some(({ sold }) => sold);

  /** A new row counts once something is typed in it. */
  const filled = () => rows.filter(({ original, inputs }) => original || Object.values(inputs).some(isEdited));

  /** The server names a field at fault by its place in the list. */
  function renumber() {
    [...new Set([...filled(), ...rows])].forEach(({ inputs }, index) => Object.entries(inputs).forEach(([key, input]) => (input.name = `items[${index}].${key}`)));
  }

  /** @param {Item} [item] */
  function add(item) {
    const inputs = {
      name: h("input", { value: item?.name, oninput: renamed }),
      price: h("input", priceAttributes(item?.price)),
      stock: h("input", { type: "number", min: 0, value: item?.stock }),
      id: h("input", { value: isDraft && item?.id === item?.name ? "" : item?.id, readonly: Boolean(item) && !isDraft, placeholder: t("item.optional"), autocapitalize: "none", oninput: renamed }),
      sold: h("input", { type: "number", min: 0, value: item?.sold }),
    };
    // Sizes of one product mostly cost the same.
    if (!item) inputs.price.defaultValue = rows.at(-1)?.inputs.price.value ?? "";
    const remove = () => {
      rows = rows.filter((row) => row.inputs !== inputs);
      element.remove();
      renumber();
      renamed();
      addButton.focus();
    };
    const fields = Object.entries(inputs).flatMap(([key, input]) => (key === "sold" && !asksSold ? [] : [field(t(`item.${key}`), input)]));
    const element = h("div", { class: "item-row" }, fields, button(t("remove.button"), remove, { class: "grave", about: item?.name }));
    const apply = (/** @type {Item | undefined} */ base) => /** @type {Item} */ ({ ...base, ...(!item && { price: priceOrText(inputs.price) || undefined }), ...editsIn(inputs, priceOrText), id: typedId({ inputs }) });
    rows.push({ original: item, inputs, isEdited: () => Object.values(inputs).some(isEdited), apply });
    list.append(element);
    renumber();
    return inputs.name;
  }

  const addButton = button(t("item.add"), () => add().focus(), { icon: "plus", id: "add-item" });
  for (const item of isDraft && items.length === 0 ? [undefined] : items) add(item);
  return {
    card: card({ title: t("column.items"), help: t(isDraft ? "item.draft_help" : "item.help") }, list, h("div", { class: "buttons" }, addButton)),
    rows: filled,
    /** The whole list, if it was edited. @param {Item[]} live */
    changed: (live) => (isListEdited(filled(), items) ? editedList(filled(), items, live, "id") : undefined),
  };
}
