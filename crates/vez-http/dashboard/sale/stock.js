// Units by item, and restocking.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { number, t } from "../lib/texts.js";
import { card, form, toast } from "../lib/ui.js";

/** @typedef {import("../lib/types.js").Units & { id: string, name: string }} Row */

const TAKEN = /** @type {const} */ (["sold", "held", "reserved"]);

/** The row's own figures say the same in words. @param {Row} units */
function meter(units) {
  const parts = TAKEN.map((key) => {
    const part = h("span", { "data-series": key });
    part.style.width = `${(100 * units[key]) / (units.stock + units.deficit || 1)}%`;
    return part;
  });
  return h("div", { class: "meter", "aria-hidden": "true" }, ...parts);
}

/** @param {Row} units */
function item(units) {
  const note = units.deficit ? h("small", { class: "bad" }, t("stock.deficit", { count: units.deficit })) : h("small", {}, t("funnel.of", { count: units.stock }));
  return h("div", { class: "item" }, h("div", {}, h("strong", {}, units.name), note), meter(units));
}

/** @param {import("./watched.js").WatchedSale} sale */
export function stockCard(sale) {
  /** @param {Row} row */
  function restock({ id, name }) {
    const quantity = h("input", { type: "number", min: 1, required: true, placeholder: "0", "aria-label": t("stock.quantity", { name }) });
    async function add() {
      const count = quantity.valueAsNumber;
      await call("POST", `v1/sales/${sale.id}/items/${encodeURIComponent(id)}/restock`, { quantity: count });
      quantity.value = "";
      sale.refresh();
      toast(t("stock.added", { count, name }));
    }
    return form({ class: "inline" }, add, quantity, h("button", {}, t("stock.restock")));
  }

  /** @param {"free" | "reserved" | "held" | "sold"} key @returns {import("../lib/table.js").Column<Row>} */
  const figure = (key) => ({ label: t(`stock.${key}`), kind: "number", cell: (row) => h("span", { "data-units": key, class: !row[key] && "zero" }, number(row[key])) });
  const rows = table(
    [{ label: t("stock.item"), cell: item }, figure("sold"), figure("held"), figure("reserved"), figure("free"), { label: t("stock.restock"), kind: "controls", cell: restock }],
    t("stock.none"),
  );
  sale.watch(() => {
    const { items } = sale.stats;
    // The settings have the shop's own order, and the figures may have items that they lack.
    const names = new Map(sale.settings.items?.map(({ id, name }) => [id, name]));
    const ids = [...new Set([...names.keys(), ...Object.keys(items)])].filter((id) => Object.hasOwn(items, id));
    rows.show(ids.map((id) => ({ ...items[id], id, name: names.get(id) ?? id })));
  });
  return card({ id: "stock", title: t("stock") }, rows.element);
}
