// The rows in which a sale's items are edited.
/** @import { Item } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { priceAttributes, typedPrice } from "../lib/money.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";

/** @param {Item[] | null} items Null for a new sale. */
export function itemFields(items) {
  const list = h("div", { class: "stack tight" });
  /** @type {{item?: Item, inputs: Record<"id" | "name" | "price" | "stock" | "sold", HTMLInputElement>}[]} */
  let rows = [];

  /** The server names a field at fault by its place in the list. */
  function renumber() {
    rows.forEach(({ inputs }, index) => Object.entries(inputs).forEach(([key, input]) => (input.name = `items[${index}].${key}`)));
  }

  /** @param {Item} [item] */
  function add(item) {
    const inputs = {
      id: h("input", { required: true, value: item?.id, readonly: Boolean(item), autocapitalize: "none" }),
      name: h("input", { value: item?.name }),
      price: h("input", priceAttributes(item?.price)),
      stock: h("input", { type: "number", min: 0, required: true, value: item?.stock }),
      sold: h("input", { type: "number", min: 0, value: item?.sold }),
    };
    // Sizes of one product mostly cost the same.
    if (!item) inputs.price.value = rows.at(-1)?.inputs.price.value ?? "";
    const remove = () => {
      rows = rows.filter((row) => row.inputs !== inputs);
      element.remove();
      renumber();
      addButton.focus();
    };
    const fields = Object.entries(inputs).map(([key, input]) => field(t(`item.${key}`), input));
    const element = h("div", { class: "item-row" }, fields, button(t("remove.button"), remove, { class: "grave", about: item?.name }));
    rows.push({ item, inputs });
    list.append(element);
    renumber();
    return inputs.id;
  }

  /**
   * The whole list if it was edited. The API replaces it whole, so what was not edited comes from `live`:
   * a restock made since the form was opened is not undone.
   * @param {Item[]} live
   */
  function changed(live) {
    const isEdited = (/** @type {HTMLInputElement} */ input) => input.value !== input.defaultValue;
    if (rows.length === items?.length && !rows.some(({ inputs }) => Object.values(inputs).some(isEdited))) return undefined;
    const edited = rows.map(({ item, inputs }) => {
      const edits = Object.entries(inputs).filter(([, input]) => isEdited(input));
      const values = edits.map(([key, input]) => [key, valueOf(key, input)]);
      return { ...(live.find(({ id }) => id === item?.id) ?? item), ...Object.fromEntries(values) };
    });
    const addedElsewhere = live.filter(({ id }) => ![...(items ?? []), ...edited].some((item) => item.id === id));
    return [...edited, ...addedElsewhere];
  }

  const addButton = button(t("item.add"), () => add().focus(), { icon: "plus", id: "add-item" });
  for (const item of items ?? [undefined]) add(item);
  return { card: card({ title: t("column.items"), help: t("item.help") }, list, h("div", { class: "buttons" }, addButton)), changed, prices: () => rows.map(({ inputs }) => inputs.price) };
}

/** @param {string} key @param {HTMLInputElement} input */
function valueOf(key, input) {
  if (input.type === "number") return Number(input.value);
  if (!input.value.trim()) return undefined;
  return key === "price" ? typedPrice(input) : input.value.trim();
}
