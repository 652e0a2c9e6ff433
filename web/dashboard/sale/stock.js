// The cards that show what is left: each item, each quota with its lots, and a raffle's entries.
/** @import { Item, LotFigures, Quota, Units, Watched } from "../lib/types.js" */
import { can } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, priceMoney } from "../lib/money.js";
import { UNIT_STATES, badge, button, card, empty, meter } from "../lib/parts.js";
import { number, t, time } from "../lib/words.js";
import { causeText } from "./causes.js";
import { itemName } from "./order.js";
import { askToRestock } from "./restock.js";

/** @param {Watched} sale */
export function stockCard(sale) {
  const rows = sale.settings.items.filter(({ id }) => sale.stats.items[id]).map((item) => itemRow(sale, item));
  const legend = h("div", { class: "legend" }, UNIT_STATES.map((state) => h("span", { class: `key is-${state}` }, t(`units.${state}`))));
  return card({ title: t("stock.title"), id: "stock" }, rows.length ? [legend, h("ul", {}, rows)] : empty("stock", t("stock.none")));
}

/** @param {Watched} sale @param {Item} item */
function itemRow(sale, { id, name = id }) {
  const [units, { available, has_own_stock, unavailable, price }] = [sale.stats.items[id], sale.stats.supply[id]];
  const isSoldOut = has_own_stock && units.sold >= units.stock;
  const sold = has_own_stock ? t("stock.sold", { sold: units.sold, stock: units.stock }) : t("stock.sold_shared", { sold: units.sold });
  const cause = unavailable && !isSoldOut && unavailable.code !== "draw" && h("small", { class: "cause" }, causeText(unavailable));
  const content = h("div", {}, h("div", { class: "spread" }, h("strong", {}, name), whatIsLeft(units, available, isSoldOut)), meter(units), takenText(units, price !== null && money(price, sale.settings.currency), sold), cause);
  return h("li", { "data-key": id }, content, can("manage") && button(t("stock.add"), () => askToRestock(sale, { item: id }), { icon: "plus", class: "small", about: name }));
}

/** @param {Units} units @param {number} free @param {boolean} isSoldOut */
function whatIsLeft({ deficit }, free, isSoldOut) {
  if (deficit > 0) return h("span", { class: "badge bad" }, t("stock.deficit", { count: deficit }));
  return isSoldOut ? h("span", { class: "badge" }, t("stock.sold_out")) : h("b", {}, t("stock.free", { count: free }));
}

/** @param {Units} units @param {(string | false)[]} first */
function takenText({ held, reserved }, ...first) {
  return h("small", {}, [...first, held > 0 && t("stock.held", { count: held }), reserved > 0 && t("stock.reserved", { count: reserved })].filter(Boolean).join(" · "));
}

/** @param {Watched} sale */
export const quotaCards = (sale) => (sale.settings.quotas ?? []).filter(({ id }) => sale.stats.quotas[id]).map((quota) => quotaCard(sale, quota));

/** @param {Watched} sale @param {Quota} quota */
function quotaCard(sale, quota) {
  const { id } = quota;
  const { units, items, lots } = sale.stats.quotas[id];
  const hasEnded = lots.at(-1)?.state === "ended";
  const add = can("manage") && button(t("stock.add"), () => askToRestock(sale, { quota: id }), { icon: "plus", class: "small", about: t("quota.one", { id }) });
  const left = hasEnded ? h("span", { class: "badge" }, t("quota.ended")) : whatIsLeft(units, units.free, units.sold >= units.stock);
  const element = card(
    { title: t("quota.one", { id }), tools: [left, add] },
    h("div", {}, meter(units), takenText(units, t("stock.sold", { sold: units.sold, stock: units.stock })), h("small", {}, t("quota.shared", { items: items.map((item) => itemName(sale, item)).join(", ") }))),
    lots.length > 0 && h("ol", { class: "lots" }, lots.map((lot) => lotRow(sale, quota, lot))),
  );
  element.dataset.key = id;
  return element;
}

/** @param {Watched} sale @param {Quota} quota @param {LotFigures} lot */
function lotRow(sale, quota, { name, state, size, until, taken }) {
  const prices = Object.entries(quota.lots?.find((lot) => lot.name === name)?.prices ?? {});
  return h(
    "li",
    { class: `lot-${state}` },
    h("div", { class: "spread" }, h("div", { class: "title" }, h("strong", {}, name), badge("lot", state)), h("b", {}, size === null ? t("lot.taken", { taken }) : t("lot.taken_of", { taken, size }))),
    h("small", {}, prices.map(([id, price]) => `${itemName(sale, id)} ${priceMoney(price, sale.settings.currency)}`).join(" · ")),
    until && (state !== "ended" || Date.parse(until) < Date.now()) && h("small", {}, t("lot.ends", { time: time(until, undefined, sale.settings.time_zone) })),
  );
}

/** Before a raffle's draw: how many want each item. @param {Watched} sale */
export function raffleCard(sale) {
  const { supply, unconfirmed, sale: { draw_at } } = sale.stats;
  if (!draw_at) return null;
  const items = sale.settings.items.filter(({ id }) => supply[id]);
  const most = Math.max(1, ...items.map(({ id }) => supply[id].entries));
  const rows = items.map(({ id, name = id }) => {
    const { entries, available } = supply[id];
    const bar = h("div", { class: "meter is-waitlist" }, h("i", { style: `width: ${(100 * entries) / most}%` }));
    return h("li", { "data-key": id }, h("div", { class: "spread" }, h("strong", {}, name), h("b", {}, number(entries))), bar, h("small", {}, t("raffle.units", { count: available })));
  });
  const waiting = unconfirmed > 0 && h("p", { class: "note warn" }, t("raffle.unconfirmed", { count: unconfirmed }));
  return card({ title: t("raffle.title"), help: t("raffle.help"), id: "raffle" }, h("ul", {}, rows), waiting);
}
