// Marking orders, one or many, and telling what became of each.
/** @import { Child } from "../lib/dom.js" */
/** @import { Order } from "../lib/types.js" */
/** @import { NamedSale } from "./order.js" */
import { call } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, dialogEnd, openDialog } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { buyerName, paidTooLate, totalOf } from "./order.js";

/** @typedef {keyof typeof MARKS} Mark */
/** @typedef {{id: string, state: string | null, refund_due: boolean, error: string | null}} Result */

/** The server takes no more in one request. */
const MAX_MARKED = 1_000;

/** The states that each mark is for, and the state that it leads to. */
const MARKS = {
  paid: { from: ["to_check", "awaiting_payment", "expired"], to: "paid" },
  unpaid: { from: ["to_check", "awaiting_payment"], to: "expired" },
  delivered: { from: ["paid"], to: "delivered" },
  undelivered: { from: ["delivered"], to: "paid" },
  cancelled: { from: ["paid", "delivered"], to: "cancelled" },
};

/** @param {Mark} mark @param {Order} order */
function applies(mark, order) {
  // That payment is recorded already.
  if (mark === "paid" && paidTooLate(order)) return false;
  // A hold that nobody began to pay for in Vez has no state, yet it may have been paid for.
  return order.state ? MARKS[mark].from.includes(order.state) : mark === "paid";
}

/** The marks that apply to any of these orders. @param {Order[]} orders */
export const marksFor = (orders) => /** @type {Mark[]} */ (Object.keys(MARKS)).filter((mark) => orders.some((order) => applies(mark, order)));

/** @param {Order[]} orders */
export function sumOf(orders) {
  const currency = orders.find(({ hold }) => hold.currency)?.hold.currency;
  return currency && money(orders.reduce((sum, { hold }) => sum + (hold.amount ?? 0), 0), currency);
}

/**
 * Marks those of `chosen` that the mark is for. It asks first, unless the mark can be undone.
 * @param {NamedSale} sale @param {Order[]} chosen @param {Mark} mark @param {(marked: Order[]) => Promise<void>} changed
 */
export async function markOrders(sale, chosen, mark, changed) {
  const orders = chosen.filter((order) => applies(mark, order));
  const send = async () => {
    /** @type {Result[]} */
    const results = [];
    for (let first = 0; first < orders.length; first += MAX_MARKED) {
      const ids = orders.slice(first, first + MAX_MARKED).map(({ hold }) => hold.id);
      results.push(...(await call("POST", `${sale.path}/orders/mark`, { body: { orders: ids, as: mark } })).data);
    }
    await changed(orders);
    return results;
  };
  const view = document.getElementById("view")?.firstChild;
  const tell = (/** @type {Result[]} */ results) => view?.isConnected && report(sale, orders, mark, results);
  if (mark === "delivered" || mark === "undelivered") return void tell(await send());

  const [count, left] = [orders.length, chosen.length - orders.length];
  const content = [
    h("ul", { class: "remarks long", tabindex: count > 3 && 0 }, orders.map((order) => orderLine(order, h("b", {}, totalOf(order))))),
    count > 1 && sumOf(orders) && h("p", { class: "spread" }, t("orders.sum"), h("b", {}, sumOf(orders))),
    left > 0 && h("p", { class: "help" }, t("mark.left_out", { count: left })),
    mark === "paid" && orders.some(({ hold }) => !hold.expires_at) && h("p", { class: "note warn" }, t("mark.paid.late")),
    orders.some(({ method }) => method === null) && h("p", { class: "note warn" }, t(`mark.${mark}.own_checkout`)),
  ];
  const hasHelp = mark !== "cancelled" || orders.some(({ method }) => method !== null);
  const words = { title: t(`mark.${mark}.ask`, { count }), help: hasHelp ? t(`mark.${mark}.help`) : undefined, confirm: t(`mark.${mark}`), decline: t("back"), grave: mark !== "paid" };
  const dialog = ask(words, content, async () => {
    const results = await send();
    // Closed first, or it would take the focus from the report.
    dialog.close();
    tell(results);
  });
}

/** A toast if that says it all, and otherwise each order's outcome. @param {NamedSale} sale @param {Order[]} orders @param {Mark} mark @param {Result[]} results */
function report(sale, orders, mark, results) {
  const isAsAsked = (/** @type {Result} */ { state, error }) => !error && (state === MARKS[mark].to || (mark === "unpaid" && state === null));
  const owes = (/** @type {Result} */ { refund_due }) => refund_due && (mark === "paid" || mark === "cancelled");
  if (results.every((result) => isAsAsked(result) && !owes(result))) return toast(t(`mark.${mark}.done`, { count: results.length }));

  const outcome = (/** @type {Result} */ result) => {
    if (result.error) return [t("mark.refused"), causeElement(result.error, "small")];
    if (isAsAsked(result)) return [t(`mark.${mark}.done`, { count: 1 }), owes(result) && ` ${t("mark.refund_due")}`];
    if (mark === "paid" && result.state === "expired" && result.refund_due) return [t("mark.too_late")];
    return [t("mark.otherwise", { state: t(`order.${result.state ?? "expired"}`) })];
  };
  const lines = results.map((result, index) => ({ result, order: orders[index] })).sort((one, other) => Number(isAsAsked(one.result)) - Number(isAsAsked(other.result)));
  const list = lines.map(({ result, order }) => orderLine(order, h("b", {}, totalOf(order)), h("p", { class: !isAsAsked(result) && "alarming" }, outcome(result))));
  openDialog(t("mark.report"), (close) => [
    h("ul", { class: "remarks long", id: "outcomes", tabindex: list.length > 2 && 0 }, list),
    dialogEnd(button(t("dismiss"), close), results.some(owes) && h("a", { class: "button primary", href: `#/sales/${sale.id}/refunds` }, t("money.see_refunds"))),
  ]);
}

/** @param {Order} order @param {Child} beside @param {Child} [under] */
const orderLine = (order, beside, under) => h("li", {}, h("div", { class: "spread" }, h("span", {}, h("strong", {}, buyerName(order)), " ", h("code", {}, order.hold.code)), beside), under);
