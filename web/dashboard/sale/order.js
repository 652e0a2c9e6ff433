// One order: how to find and name it, and the dialog with its details.
/** @import { Child } from "../lib/dom.js" */
/** @import { Address, Admission, Details, Order, Refund, Watched } from "../lib/types.js" */
import { Problem, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dialogEnd, openDialog } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { badge, button } from "../lib/parts.js";
import { number, t, time, zoneName } from "../lib/words.js";
import { cpfText, personUrl } from "../support/person.js";
import { admissionText } from "./tickets.js";
import { timelineButton } from "./timeline.js";

/** @typedef {{id: string, path: string, settings: {items: {id: string, name?: string}[], time_zone: string}}} NamedSale As much of a sale as it takes to show its orders and entries. */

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

/** A shop's own checkout may have told Vez nothing about the buyer. @param {{hold: {buyer: Details | null}}} order */
export function buyerName({ hold: { buyer } }) {
  return buyer?.name ?? buyer?.email ?? buyer?.phone ?? buyer?.account ?? buyer?.cpf ?? t("orders.no_name");
}

/** @param {Order} order */
export const totalOf = ({ hold }) => hold.amount !== null && money(hold.amount, hold.currency);

/** @param {NamedSale} sale @param {string} at @param {Intl.DateTimeFormatOptions} [style] */
export const saleTime = (sale, at, style) => time(at, style, sale.settings.time_zone);

/** @param {NamedSale} sale */
export const zoneText = (sale) => t("orders.zone", { zone: zoneName(sale.settings.time_zone) });

/** @param {{settings: Pick<NamedSale["settings"], "items">}} sale @param {string} id */
export const itemName = (sale, id) => sale.settings.items.find((item) => item.id === id)?.name ?? id;

/** @param {NamedSale} sale @param {Record<string, number>} items */
export function itemsText(sale, items) {
  return Object.entries(items).map(([id, count]) => `${number(count)} × ${itemName(sale, id)}`).join(", ");
}

/** The units that are still to be handed over. A cancelled order shows those that it had. @param {Order} order */
export function unitsOf({ state, hold }) {
  if (state === "cancelled") return hold.items;
  const left = Object.entries(hold.items).map(([id, count]) => /** @type {const} */ ([id, count - (hold.cancelled_items[id] ?? 0)]));
  return Object.fromEntries(left.filter(([, count]) => count > 0));
}

/** @param {Order} order */
export const paidTooLate = ({ state, refunds }) => state === "expired" && refunds.some(({ reason }) => reason === "too_late");

/** An order that money came for is never shown as just not paid. @param {Order} order */
export function orderBadge(order) {
  const { state, refunds, hold } = order;
  const reason = paidTooLate(order) ? "too_late" : state === "expired" && refunds.at(-1)?.reason;
  if (reason) return h("span", { class: "badge warn" }, t(`refund.${reason}`));
  return state ? badge("order", state) : badge("hold", hold.state);
}

/** @param {Refund} refund */
export function refundBadge({ resolved, automatic }) {
  const [tone, word] = resolved ? ["good", "made"] : automatic ? ["info", "automatic"] : ["warn", "by_hand"];
  return h("span", { class: `badge ${tone}` }, t(`refund.${word}`));
}

/** @param {NamedSale} sale @param {Order} order @param {(close: () => void) => Child[]} [actions] */
export function showOrder(sale, order, actions) {
  const { hold, state, method, made_at, paid_at, refunds } = order;
  const { buyer } = hold;
  const isOpen = state === "awaiting_payment" || state === "to_check";
  const refundRow = (/** @type {Refund} */ refund) => {
    const about = [refund.reason && t(`refund.${refund.reason}`), paymentText(refund.payment), saleTime(sale, refund.required_at)].filter(Boolean).join(" · ");
    return h("li", { class: "spread" }, h("div", {}, h("strong", {}, money(refund.amount, hold.currency)), h("small", {}, about)), refundBadge(refund));
  };
  const admissionsText = (/** @type {Admission[]} */ admissions) => admissions.map((admission) => admissionText(admission, sale.settings.time_zone)).join("\n") || t("ticket.not_in");
  const links = [
    !location.hash.startsWith("#/people") && h("a", { href: personUrl("hold", hold.id) }, t("orders.story")),
    hold.order_url && h("a", { href: hold.order_url, target: "_blank" }, t("orders.page")),
  ];
  openDialog(t("orders.one", { code: hold.code }), (close) => [
    h("div", { class: "spread", tabindex: -1, autofocus: true }, orderBadge(order), h("b", { class: "total" }, totalOf(order))),
    state === "to_check" && h("p", { class: "note warn" }, t(hold.expires_at ? "orders.claimed" : "orders.claimed_late")),
    details(t("orders.buyer"), [
      [t("person.name"), buyer?.name],
      [t("person.email"), buyer?.email],
      [t("person.phone"), buyer?.phone],
      [t("person.cpf"), buyer?.cpf && cpfText(buyer.cpf)],
      [t("person.account"), buyer?.account],
      [t("person.address"), buyer?.address && addressText(buyer.address)],
    ]),
    details(t("orders.answers"), Object.entries(buyer?.answers ?? {})),
    details(t("orders.purchase"), [
      [t("column.items"), itemsText(sale, hold.items)],
      [t("orders.cancelled_items"), itemsText(sale, hold.cancelled_items)],
      [t("orders.method"), method ?? t("orders.own_checkout")],
      [t("orders.made_at"), saleTime(sale, made_at)],
      [t("orders.held_until"), isOpen && hold.expires_at && saleTime(sale, hold.expires_at)],
      [t("orders.paid_at"), paid_at && saleTime(sale, paid_at)],
      [t("column.payment"), hold.payment && paymentText(hold.payment)],
    ]),
    details(t("ticket.title"), (hold.tickets ?? []).map(({ item, admissions }) => [itemName(sale, item), admissionsText(admissions)])),
    refunds.length > 0 && h("section", {}, h("h3", {}, t("tab.refunds")), h("ul", { class: "remarks" }, refunds.map(refundRow))),
    h("small", {}, zoneText(sale)),
    h("div", { class: "buttons" }, timelineButton(sale.id, { hold: hold.id }, hold.code), links),
    dialogEnd(...(actions?.(close) ?? []), button(t("dismiss"), close)),
  ]);
}

/** @param {string} reference */
export const paymentText = (reference) => (reference === BY_HAND ? t("orders.by_hand") : reference);

/** Rows with no value are left out. @param {string | null} title @param {[label: string, value: Child][]} rows */
export function details(title, rows) {
  const given = rows.filter(([, value]) => value).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return given.length > 0 && h("section", {}, title && h("h3", {}, title), h("dl", { class: "details" }, given));
}

/** @param {Address} address */
function addressText({ street, number, complement, district, city, state, postal_code }) {
  return [[street, number, complement], [district], [city, state], [postal_code]].map((parts) => parts.filter(Boolean).join(", ")).filter(Boolean).join("\n");
}
