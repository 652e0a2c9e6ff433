// A sale whose journal was damaged: going on from the halt, and then reconciling its stock.
import { call, readAll, salePath, save } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/texts.js";
import { badge, button, confirmed, field, form, heading, toast } from "../lib/ui.js";
import { redraw } from "./watched.js";

/** @param {string} id @param {string} reason */
export function haltedView(id, reason) {
  async function recover() {
    if (!(await confirmed(t("halted.question"), t("halted.consequence"), t("halted.recover")))) return;
    await call("POST", `${salePath(id)}/recover`);
    redraw();
  }
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "title" }, heading(id), badge("state", "halted")),
    h(
      "section",
      { id: "halted", class: "card grave" },
      h("h2", {}, t("halted.title")),
      h("p", {}, t("halted.why")),
      h("p", { lang: "en" }, h("code", {}, reason)),
      h("p", {}, t("halted.next")),
      h("div", { class: "actions" }, button(t("halted.recover"), recover, { id: "recover", class: "danger solid" })),
    ),
  );
}

/** Shown for as long as the sale is unreconciled. @param {import("./watched.js").WatchedSale} sale */
export function reconciling(sale) {
  const item = h("select", {}, ...(sale.settings.items ?? []).map(({ id, name }) => h("option", { value: id }, name ?? id)));
  const stock = h("input", { type: "number", min: 0, required: true });

  async function setStock() {
    await sale.change("PATCH", `/items/${encodeURIComponent(item.value)}`, { stock: stock.valueAsNumber, force: true });
    toast(t("saved"));
  }
  async function saveHolds() {
    save(new Blob([JSON.stringify(await readAll(`${sale.path}/holds`), null, 2)], { type: "application/json" }), `${sale.id}-holds.json`);
  }

  const correction = form({ class: "inline" }, setStock, field(t("stock.item"), item), field(t("item.stock"), stock), h("button", {}, t("reconcile.set")));
  const element = h(
    "section",
    { id: "unreconciled", class: "card grave" },
    h("h2", {}, t("reconcile.title")),
    h("p", {}, t("reconcile.why")),
    h("ol", {}, ...["compare", "cut", "repeat", "resume"].map((step) => h("li", {}, t(`reconcile.${step}`)))),
    h("div", { class: "actions" }, button(t("reconcile.holds"), saveHolds), item.length > 0 && correction),
  );
  sale.watch(() => (element.hidden = !sale.stats.unreconciled));
  return element;
}
