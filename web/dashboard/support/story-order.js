// An order on a person's page, with each of its payments and what can be done about it.
/** @import { Order, Refund } from "../lib/types.js" */
/** @import { Mark } from "../sale/marking.js" */
/** @import { NamedSale } from "../sale/order.js" */
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { markOrders, marksFor } from "../sale/marking.js";
import { details, itemsText, orderBadge, paymentText, refundBadge, saleTime, showOrder, totalOf } from "../sale/order.js";
import { resolveButton } from "../sale/refunds.js";
import { admittedText } from "../sale/tickets.js";
import { timelineButton } from "../sale/timeline.js";
import { askForPayment } from "./payment.js";

/** @param {NamedSale} sale @param {Order} order @param {() => Promise<void>} changed */
export function orderBlock(sale, order, changed) {
  const { hold, state, made_at, paid_at, refunds } = order;
  const small = { class: "small", about: hold.code };
  const markButton = (/** @type {Mark} */ mark) => {
    const kind = mark === "unpaid" || mark === "cancelled" ? "grave" : mark === "paid" && state === "to_check" ? "primary" : "";
    return button(t(`mark.${mark}`), () => markOrders(sale, [order], mark, changed), { ...small, class: `small ${kind}` });
  };
  const refundLine = (/** @type {Refund} */ refund) => {
    const what = [refund.reason && t(`refund.${refund.reason}`), refund.amount !== null && money(refund.amount, hold.currency)].filter(Boolean).join(" · ");
    const words = h("div", {}, h("strong", {}, t("people.refund", { what: what || "–" })), h("small", {}, `${t("column.payment")}: ${paymentText(refund.payment)} · ${saleTime(sale, refund.required_at)}`));
    return h("li", { "data-key": refund.id }, words, h("div", { class: "buttons" }, refundBadge(refund), resolveButton(sale, refund, hold.currency, changed)));
  };
  return h(
    "li",
    { "data-key": hold.id },
    h("div", { class: "spread" }, h("h3", {}, t("orders.one", { code: hold.code })), orderBadge(order)),
    state === "to_check" && h("p", { class: "note warn" }, t(hold.expires_at ? "orders.claimed" : "orders.claimed_late")),
    details(null, [
      [t("column.items"), itemsText(sale, hold.items)],
      [t("orders.cancelled_items"), itemsText(sale, hold.cancelled_items)],
      [t("column.amount"), totalOf(order)],
      [t("orders.made_at"), saleTime(sale, made_at)],
      [t("orders.held_until"), hold.expires_at && saleTime(sale, hold.expires_at)],
      [t("orders.paid_at"), paid_at && saleTime(sale, paid_at)],
      [t("column.payment"), hold.payment && paymentText(hold.payment)],
      [t("ticket.title"), hold.tickets && admittedText(hold.tickets)],
    ]),
    refunds.length > 0 && h("ul", { class: "order-refunds" }, refunds.map(refundLine)),
    h(
      "div",
      { class: "buttons", "data-key": `remedies-${state}` },
      marksFor([order]).map(markButton),
      hold.amount !== null && button(t("payment.button"), () => askForPayment(sale, order, changed), small),
      button(t("orders.details"), () => showOrder(sale, order), small),
      timelineButton(sale.id, { hold: hold.id }, hold.code),
    ),
  );
}
