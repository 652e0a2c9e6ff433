// The list of items in the settings form.
import { h } from "../lib/dom.js";
import { t } from "../lib/texts.js";
import { button, card, field, hint } from "../lib/ui.js";

/** @import { Item } from "../lib/types.js" */

const KEYS = /** @type {const} */ (["id", "name", "stock", "sold"]);

/** @param {Item} [item] */
function itemRow(item) {
  const inputs = KEYS.map((name) => {
    const isCount = name === "stock" || name === "sold";
    const required = name === "id" || name === "stock";
    return h("input", { name, type: isCount ? "number" : "text", min: isCount && 0, required, readonly: name === "id" && Boolean(item), value: item?.[name], autocomplete: "off" });
  });
  const changed = () => inputs.filter((input) => input.value !== input.defaultValue);
  /** @param {HTMLInputElement} input */
  const valueOf = (input) => (input.value === "" ? undefined : input.type === "number" ? input.valueAsNumber : input.value.trim());
  return {
    item,
    element: h("div", { class: "item-row" }, ...inputs.map((input) => field(t(`item.${input.name}`), input))),
    isChanged: () => !item || changed().length > 0,
    changes: () => Object.fromEntries(changed().map((input) => [input.name, valueOf(input)])),
  };
}

/** @param {Item[]} items */
export function itemEditor(items) {
  /** @type {Set<ReturnType<typeof itemRow>>} */
  const rows = new Set();
  const list = h("div", { class: "stack" });

  /** @param {Item} [item] */
  function add(item) {
    const row = itemRow(item);
    const remove = button(t("item.remove"), () => {
      rows.delete(row);
      row.element.remove();
      more.focus();
    });
    row.element.append(remove);
    rows.add(row);
    list.append(row.element);
    return row.element;
  }

  const more = button(t("item.add"), () => add().querySelector("input")?.focus(), { id: "add-item" });
  items.forEach((item) => add(item));
  return {
    element: card({ id: "items", title: t("settings.items"), tools: [more] }, hint(t("item.hint")), list),
    isChanged: () => rows.size !== items.length || [...rows].some((row) => row.isChanged()),

    /**
     * A patch replaces the list whole. So the edits are laid over the items as they are `now`, and a
     * restock or an item that came while the form was open is not undone.
     * @param {Item[]} now
     */
    appliedTo(now) {
      const edited = [...rows].map(({ item, changes }) => ({ ...(item && (now.find(({ id }) => id === item.id) ?? item)), ...changes() }));
      return [...edited, ...now.filter(({ id }) => ![...items, ...edited].some((known) => known.id === id))];
    },
  };
}
