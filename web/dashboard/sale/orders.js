// A sale's orders: finding them, selecting them, and the spreadsheet to ship from.
/** @import { Order, Tab, Watched } from "../lib/types.js" */
/** @import { Mark } from "./marking.js" */
import { can, readFile } from "../lib/api.js";
import { h, redraw, save } from "../lib/dom.js";
import { ask, field, select, tick } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { button, card, empty, loading } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { listing } from "../support/listing.js";
import { personLink } from "../support/person.js";
import { markOrders, marksFor, sumOf } from "./marking.js";
import { buyerName, itemsText, orderBadge, readEveryOrder, saleTime, showOrder, totalOf, unitsOf } from "./order.js";
import { askForStatement } from "./statement.js";
import { admittedText } from "./tickets.js";

const STATES = ["to_check", "awaiting_payment", "paid", "delivered", "cancelled", "expired"];

/** The mark that a row has a button for. The others are in its details. @type {Record<string, Mark>} */
const NEXT_STEP = { to_check: "paid", paid: "delivered" };

/** @param {Watched} sale @returns {Tab} */
export function ordersTab(sale) {
  // A note on the live view links here with a state.
  const state = select({ name: "state", onchange: chooseState }, [["", t("orders.all")], ...STATES.map((name) => [name, t(`order.${name}`)])], location.hash.split("/")[4]);
  const { search, filter, filterAnew, reload, readIfDue } = listing(sale, `${sale.path}/orders`, () => [["state", state.value]]);
  const [toCheck, tools, list, bar] = [h("div", { id: "to-check" }), h("div", { class: "buttons" }), h("div", { class: "stack tight" }, loading()), h("div", { id: "selection" })];

  /** By id, each as last read. It outlasts searches and pages, so that orders can be gathered one by one. @type {Map<string, Order>} */
  const selected = new Map();
  /** @type {{rows: Order[], turner: HTMLElement | false} | undefined} */
  let page;

  function chooseState() {
    history.replaceState(null, "", `#/sales/${sale.id}/orders${state.value && `/${state.value}`}`);
    return filterAnew();
  }

  /** @param {Order[]} orders @param {boolean} isOn */
  function choose(orders, isOn) {
    for (const order of orders) {
      if (isOn) selected.set(order.hold.id, order);
      else selected.delete(order.hold.id);
    }
    draw();
  }

  const chooseEveryPage = async () => choose(await readEveryOrder(sale, filter()), true);

  /** @param {Order[]} orders @param {Mark} mark @param {{class?: string, about?: string}} [look] @param {() => void} [first] */
  function markButton(orders, mark, look, first) {
    const changed = (/** @type {Order[]} */ marked) => (choose(marked, false), reload());
    const kind = mark === "unpaid" || mark === "cancelled" ? "grave" : mark === "undelivered" ? "" : "primary";
    return button(t(`mark.${mark}`), () => (first?.(), markOrders(sale, orders, mark, changed)), { class: kind, ...look });
  }

  /** @param {Order[]} orders @param {string} [label] */
  function box(orders, label) {
    const isOn = orders.every(({ hold }) => selected.has(hold.id));
    return h("input", { type: "checkbox", checked: isOn, "aria-label": label, onclick: () => choose(orders, !isOn) });
  }

  /** @param {Order} order */
  function row(order) {
    const [{ id, code, buyer, tickets }, name, step] = [order.hold, buyerName(order), NEXT_STEP[order.state]];
    const open = () => showOrder(sale, order, (close) => marksFor([order]).map((mark) => markButton([order], mark, {}, close)));
    const small = { class: "small", about: `${name}, ${code}` };
    return h(
      "li",
      { "data-key": id },
      h("label", { class: "tick" }, box([order], `${t("orders.select")}: ${small.about}`)),
      h("div", { class: "who" }, personLink("hold", id, name), h("small", {}, h("code", {}, code), buyer?.email && buyer.email !== name && ` · ${buyer.email}`)),
      h("div", { class: "what" }, itemsText(sale, unitsOf(order)), h("small", {}, saleTime(sale, order.made_at, { dateStyle: "short", timeStyle: "short" }))),
      h("b", { class: "total" }, totalOf(order)),
      h("div", { class: "standing" }, orderBadge(order), tickets && h("small", {}, admittedText(tickets)), order.refunds.some(({ resolved }) => !resolved) && h("small", { class: "alarming" }, t("orders.refund_due"))),
      h("div", { class: "buttons" }, button(t("orders.details"), open, small), step && markButton([order], step, small)),
    );
  }

  function draw() {
    const waiting = sale.stats.money?.to_check ?? 0;
    const showThem = () => (([state.value, search.value] = ["to_check", ""]), chooseState());
    const showButton = state.value !== "to_check" && button(t("orders.show_to_check"), showThem);
    const words = h("div", {}, h("strong", {}, t("money.to_check", { count: waiting })), h("p", {}, t("money.to_check.help")));
    redraw(toCheck, waiting > 0 && h("div", { class: "note status warn" }, icon("clock"), words, h("div", { class: "buttons" }, showButton)));

    const takesPix = sale.settings.currency === "BRL" && (!sale.settings.checkout_url || waiting > 0);
    redraw(
      tools,
      takesPix && button(t("statement.button"), () => askForStatement(sale, reload), { icon: "upload", id: "statement" }),
      can("export") && button(t("waitlist.export"), () => askToExport(sale, filter()), { icon: "download", id: "export" }),
    );

    const orders = [...selected.values()];
    const summary = h("strong", {}, [t("orders.selected", { count: orders.length }), sumOf(orders)].filter(Boolean).join(" · "));
    const clear = button(t("orders.clear"), () => choose(orders, false), { class: "small" });
    const marks = marksFor(orders).map((mark) => markButton(orders, mark));
    redraw(bar, orders.length > 0 && [h("div", { class: "spread" }, summary, clear), h("div", { class: "buttons" }, marks)]);

    if (!page) return;
    const { rows, turner } = page;
    if (rows.length === 0) return redraw(list, filter().length ? empty("search", t("orders.no_match")) : empty("stock", t("orders.none")));
    const all = tick(t(turner ? "orders.select_page" : "orders.select_all"), box(rows));
    const head = h("div", { class: "buttons", "data-key": "head" }, all, turner && button(t("orders.select_pages"), chooseEveryPage, { class: "small" }));
    redraw(list, head, h("ul", { class: "orders" }, rows.map(row)), turner);
  }

  const finder = h("div", { class: "finder" }, field(t("people.search"), search), field(t("column.state"), state));
  return {
    element: h("div", { class: "stack" }, toCheck, card({ title: t("tab.orders"), id: "orders", tools: [tools] }, finder, list), bar),
    async update() {
      const fresh = await readIfDue();
      page = fresh ?? page;
      for (const order of fresh?.rows ?? []) if (selected.has(order.hold.id)) selected.set(order.hold.id, order);
      draw();
    },
  };
}

/** @param {Watched} sale @param {string[][]} filter Of the list on screen. */
function askToExport(sale, filter) {
  /** @type {Record<string, string[][]>} */
  const queries = { ...(filter.length > 0 && { listed: [...filter, ["all", "true"]] }), to_ship: [["state", "paid"]], sold: [], all: [["all", "true"]] };
  const which = select({ name: "which" }, Object.keys(queries).map((name) => [name, t(`export.${name}`)]));
  ask({ title: t("export.title"), help: t("export.help"), confirm: t("export.confirm") }, [field(t("export.which"), which)], async () =>
    save(`${sale.id}-orders.csv`, await readFile(`${sale.path}/orders/export?${new URLSearchParams(queries[which.value])}`)),
  );
}
