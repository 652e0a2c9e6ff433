// The rows in which a sale's items are edited.
/** @import { Row } from "../lib/edits.js" */
/** @import { Item } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { editedList, editsIn, isEdited, isListEdited } from "../lib/edits.js";
import { field } from "../lib/forms.js";
import { priceAttributes, typedPrice } from "../lib/money.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";

/** @typedef {Row<Item> & {inputs: Record<"id" | "name" | "price" | "stock" | "sold", HTMLInputElement>}} ItemRow */

/** @param {ItemRow} row */
export const typedId = ({ inputs }) => inputs.id.value.trim();

/** @param {ItemRow} row */
export const typedName = (row) => row.inputs.name.value.trim() || typedId(row);

/** @param {Item[] | null} items Null for a new sale. @param {() => void} renamed Called when an item is named or removed. */
export function itemFields(items, renamed) {
  const list = h("div", { class: "stack tight" });
  /** @type {ItemRow[]} */
  let rows = [];

  /** The server names a field at fault by its place in the list. */
  function renumber() {
    rows.forEach(({ inputs }, index) => Object.entries(inputs).forEach(([key, input]) => (input.name = `items[${index}].${key}`)));
  }

  /** @param {Item} [item] */
  function add(item) {
    const inputs = {
      id: h("input", { required: true, value: item?.id, readonly: Boolean(item), autocapitalize: "none", oninput: renamed }),
      name: h("input", { value: item?.name, oninput: renamed }),
      price: h("input", priceAttributes(item?.price)),
      stock: h("input", { type: "number", min: 0, value: item?.stock }),
      sold: h("input", { type: "number", min: 0, value: item?.sold }),
    };
    // Sizes of one product mostly cost the same.
    if (!item) inputs.price.value = rows.at(-1)?.inputs.price.value ?? "";
    const remove = () => {
      rows = rows.filter((row) => row.inputs !== inputs);
      element.remove();
      renumber();
      renamed();
      addButton.focus();
    };
    const fields = Object.entries(inputs).map(([key, input]) => field(t(`item.${key}`), input));
    const element = h("div", { class: "item-row" }, fields, button(t("remove.button"), remove, { class: "grave", about: item?.name }));
    const apply = (/** @type {Item | undefined} */ base) => /** @type {Item} */ ({ ...base, ...editsIn(inputs, typedPrice) });
    rows.push({ original: item, inputs, isEdited: () => Object.values(inputs).some(isEdited), apply });
    list.append(element);
    renumber();
    return inputs.id;
  }

  const addButton = button(t("item.add"), () => add().focus(), { icon: "plus", id: "add-item" });
  for (const item of items ?? [undefined]) add(item);
  return {
    card: card({ title: t("column.items"), help: t("item.help") }, list, h("div", { class: "buttons" }, addButton)),
    rows: () => rows,
    /** The whole list, if it was edited. @param {Item[]} live */
    changed: (live) => (items && !isListEdited(rows, items) ? undefined : editedList(rows, items ?? [], live, "id")),
  };
}
