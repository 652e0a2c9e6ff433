// One order: how to find and name it, and the dialog with its details.
/** @import { Child } from "../lib/dom.js" */
/** @import { Address, Order, Refund, Watched } from "../lib/types.js" */
import { Problem, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dialogEnd, openDialog } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { badge, button } from "../lib/parts.js";
import { number, t, time } from "../lib/words.js";
import { admissionText } from "./tickets.js";
import { timelineButton } from "./timeline.js";

/** The reference of a payment that the operator marked. */
export const BY_HAND = "manual";

/** The server takes 300 bytes. */
export const MAX_SEARCH_LENGTH = 100;

/** @param {Pick<Watched, "path">} sale @param {string[][]} query @returns {Promise<{data: Order[], next: string | null}>} */
export const readOrders = (sale, query) => read(`${sale.path}/orders?${new URLSearchParams(query)}`);

/** @param {Watched} sale @param {string[][]} query */
export async function readEveryOrder(sale, query) {
  /** @type {Order[]} */
  const orders = [];
  for (let after = /** @type {string | null} */ (""); after !== null; ) {
    const { data, next } = await readOrders(sale, [...query, ["limit", "1000"], ["after", after]]);
    orders.push(...data);
    after = next;
  }
  return orders;
}

/** @param {Watched} sale @param {string} code */
export async function readOrder(sale, code) {
  const order = (await readOrders(sale, [["q", code]])).data.find(({ hold }) => hold.code === code);
  if (!order) throw new Problem({ code: "not_found" });
  return order;
}

/** A shop's own checkout may have told Vez nothing about the buyer. @param {Pick<Order, "hold">} order */
export function buyerName({ hold: { buyer } }) {
  return buyer?.name ?? buyer?.email ?? buyer?.phone ?? buyer?.account ?? buyer?.cpf ?? t("orders.no_name");
}

/** @param {Order} order */
export const totalOf = ({ hold }) => hold.amount !== null && money(hold.amount, hold.currency);

/** @param {Pick<Watched, "settings">} sale @param {string} id */
export const itemName = (sale, id) => sale.settings.items.find((item) => item.id === id)?.name ?? id;

/** @param {Watched} sale @param {Record<string, number>} items */
export function itemsText(sale, items) {
  return Object.entries(items).map(([id, count]) => `${number(count)} × ${itemName(sale, id)}`).join(", ");
}

/** The units that are still to be handed over. A cancelled order shows those that it had. @param {Order} order */
export function unitsOf({ state, hold }) {
  if (state === "cancelled") return hold.items;
  const left = Object.entries(hold.items).map(([id, count]) => /** @type {const} */ ([id, count - (hold.cancelled_items[id] ?? 0)]));
  return Object.fromEntries(left.filter(([, count]) => count > 0));
}

/** @param {Refund} refund */
export function refundBadge({ resolved, automatic }) {
  const [tone, word] = resolved ? ["good", "made"] : automatic ? ["info", "automatic"] : ["warn", "by_hand"];
  return h("span", { class: `badge ${tone}` }, t(`refund.${word}`));
}

/** @param {Watched} sale @param {Order} order @param {(close: () => void) => Child[]} [actions] */
export function showOrder(sale, order, actions) {
  const { hold, state, method, made_at, paid_at, refunds } = order;
  const { buyer } = hold;
  const isOpen = state === "awaiting_payment" || state === "to_check";
  const refundRow = (/** @type {Refund} */ refund) =>
    h("li", { class: "spread" }, h("div", {}, h("strong", {}, money(refund.amount, hold.currency)), refund.reason && h("small", {}, t(`refund.${refund.reason}`))), refundBadge(refund));
  openDialog(t("orders.one", { code: hold.code }), (close) => [
    h("div", { class: "spread", tabindex: -1, autofocus: true }, badge("order", state), h("b", { class: "total" }, totalOf(order))),
    state === "to_check" && h("p", { class: "note warn" }, t(hold.expires_at ? "orders.claimed" : "orders.claimed_late")),
    details(t("orders.buyer"), [
      [t("item.name"), buyer?.name],
      [t("person.email"), buyer?.email],
      [t("person.phone"), buyer?.phone],
      [t("person.cpf"), buyer?.cpf?.replace(/^(\d{3})(\d{3})(\d{3})(\d\d)$/, "$1.$2.$3-$4")],
      [t("person.account"), buyer?.account],
      [t("person.address"), buyer?.address && addressText(buyer.address)],
    ]),
    details(t("orders.answers"), Object.entries(buyer?.answers ?? {})),
    details(t("orders.purchase"), [
      [t("column.items"), itemsText(sale, hold.items)],
      [t("orders.cancelled_items"), itemsText(sale, hold.cancelled_items)],
      [t("orders.method"), method ?? t("orders.own_checkout")],
      [t("orders.made_at"), time(made_at)],
      [t("orders.held_until"), isOpen && hold.expires_at && time(hold.expires_at)],
      [t("orders.paid_at"), paid_at && time(paid_at)],
      [t("column.payment"), hold.payment && paymentText(hold.payment)],
    ]),
    details(t("ticket.title"), (hold.tickets ?? []).map(({ item, admissions }) => [itemName(sale, item), admissions.map(admissionText).join("\n") || t("ticket.not_in")])),
    refunds.length > 0 && h("section", {}, h("h3", {}, t("tab.refunds")), h("ul", { class: "remarks" }, refunds.map(refundRow))),
    h("div", { class: "buttons" }, timelineButton(sale.id, { hold: hold.id }, hold.code), hold.order_url && h("a", { href: hold.order_url, target: "_blank" }, t("orders.page"))),
    dialogEnd(...(actions?.(close) ?? []), button(t("dismiss"), close)),
  ]);
}

/** @param {string} reference */
export const paymentText = (reference) => (reference === BY_HAND ? t("orders.by_hand") : reference);

/** Rows with no value are left out. @param {string} title @param {[label: string, value: Child][]} rows */
function details(title, rows) {
  const given = rows.filter(([, value]) => value).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return given.length > 0 && h("section", {}, h("h3", {}, title), h("dl", { class: "details" }, given));
}

/** @param {Address} address */
function addressText({ street, number, complement, district, city, state, postal_code }) {
  return [[street, number, complement], [district], [city, state], [postal_code]].map((parts) => parts.filter(Boolean).join(", ")).filter(Boolean).join("\n");
}
