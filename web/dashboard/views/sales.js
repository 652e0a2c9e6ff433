// The list of sales.
/** @import { Sale, Stats } from "../lib/types.js" */
import { read, readSales, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { badge, empty, facts, loading, meter, pageHead, totalUnits } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, t, time } from "../lib/words.js";
import { unmatchedCard } from "./unmatched.js";

const POLL_MS = 2_000;

/** Each sale's figures cost a request, so only the first of a long list show them. */
const MAX_WITH_FIGURES = 12;

/** Those that need the operator come first. */
const ORDER = ["halted", "paused", "open", "lobby", "scheduled", "closed"];

const stateOf = (/** @type {Sale} */ sale) => (sale.halted === undefined ? sale.state : "halted");

/** @param {AbortSignal} signal */
export function salesView(signal) {
  const [trouble, unmatched, list] = [h("div", { role: "alert" }), h("div"), h("div", { id: "sales" }, loading())];
  const update = async () => {
    const sales = (await readSales()).sort((one, other) => ORDER.indexOf(stateOf(one)) - ORDER.indexOf(stateOf(other)));
    const figures = await Promise.all(sales.slice(0, MAX_WITH_FIGURES).map((sale) => (sale.halted === undefined ? read(`${salePath(sale.id)}/stats`).catch(() => null) : null)));
    redraw(list, sales.length ? sales.map((sale, index) => saleCard(sale, figures[index])) : h("div", { class: "card whole" }, empty("stock", t("sales.none"))));
    redraw(unmatched, await unmatchedCard(update));
  };
  poll(signal, POLL_MS, update, (error) => redraw(trouble, troubleNote(error)));
  const create = h("a", { class: "button primary", href: "#/new" }, icon("plus"), t("new.title"));
  return h("div", { class: "stack" }, pageHead(t("sales.title"), t("sales.help"), create), trouble, unmatched, list);
}

/** @param {Sale} sale @param {Stats | null | undefined} stats */
function saleCard(sale, stats) {
  const title = h("div", {}, h("h2", {}, h("a", { href: `#/sales/${sale.id}` }, sale.title ?? sale.id)), h("code", {}, sale.id));
  const content = sale.halted !== undefined ? [h("p", { class: "note bad", lang: "en" }, sale.halted)] : stats ? figuresOf(stats) : [facts([[t("measure.in_line"), number(sale.waiting)]])];
  return h("section", { class: "card sale-card", "data-key": sale.id }, h("div", { class: "card-head" }, title, badge("state", stateOf(sale))), content);
}

/** @param {Stats} stats */
function figuresOf(stats) {
  const { sale, entries, alerts, held_back_by } = stats;
  const units = totalUnits(stats);
  let summary = t(`brake.${held_back_by}`);
  if (held_back_by === "not_open" && sale.opens_at) summary = t("sales.opens", { time: time(sale.opens_at) });
  else if (sale.draw_at && sale.state !== "closed") summary = t("raffle.at", { time: time(sale.draw_at) });
  else if (sale.state === "open" && sale.availability === "sold_out") summary = t("stock.sold_out");
  return [
    facts([
      [t("measure.in_line"), number(sale.waiting)],
      [t("measure.waitlist"), number(entries.waiting + entries.offered)],
      [t("units.sold"), `${number(units.sold)} / ${number(units.stock)}`],
    ]),
    meter(units),
    h("p", { class: "sale-summary" }, summary, alerts.length > 0 && h("span", { class: "badge warn" }, t("sales.alerts", { count: alerts.length }))),
  ];
}
