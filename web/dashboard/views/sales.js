// The list of sales and drafts.
/** @import { Draft } from "../draft/kinds.js" */
/** @import { Sale, Stats } from "../lib/types.js" */
import { partyFacts } from "../host/overview.js";
import { can, hasAllSales, read } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { badge, empty, facts, loading, meter, pageHead, totalUnits } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, t, time, zonedTime } from "../lib/words.js";
import { troubles } from "../sale/status.js";
import { unmatchedCard } from "./unmatched.js";

const POLL_MS = 2_000;

/** Few enough that a page of figures comes before its request times out. */
const PAGE_SIZE = 100;

/** Those that need the operator come first. */
const ORDER = ["halted", "paused", "open", "lobby", "scheduled", "draft", "closed"];

/** @typedef {Sale & {time_zone: string, stats?: Stats}} Listed */

const stateOf = (/** @type {Sale} */ sale) => (sale.halted === undefined ? sale.state : "halted");

/** @param {AbortSignal} signal */
export function salesView(signal) {
  const [trouble, unmatched, list] = [h("div", { role: "alert" }), h("div", { hidden: true }), h("div", { id: "sales" }, loading())];
  const mayCreate = can("manage") && hasAllSales();
  const update = async () => {
    /** @type {[Listed[], {data: Draft[]}]} */
    const [sales, drafts] = await Promise.all([readListed(), can("manage") ? read("v1/admin/drafts") : { data: [] }]);
    const cards = [...sales.map((sale) => ({ state: stateOf(sale), card: saleCard(sale) })), ...drafts.data.map((draft) => ({ state: "draft", card: draftCard(draft) }))];
    cards.sort((one, other) => ORDER.indexOf(one.state) - ORDER.indexOf(other.state));
    redraw(list, cards.length > 0 ? cards.map(({ card }) => card) : h("div", { class: "card whole" }, empty("stock", t(mayCreate ? "sales.none" : "sales.none_yours"))));
    redraw(unmatched, await unmatchedCard(update));
    unmatched.hidden = !unmatched.hasChildNodes();
  };
  poll(signal, POLL_MS, update, (error) => redraw(trouble, troubleNote(error)));
  const create = mayCreate && h("a", { class: "button primary", href: "#/new" }, icon("plus"), t("new.title"));
  return h("div", { class: "stack" }, pageHead(t("sales.title"), t("sales.help"), create), trouble, unmatched, list);
}

async function readListed() {
  const sales = [];
  for (let after = ""; after !== null; ) {
    const page = await read(`v1/admin/sales?${new URLSearchParams({ stats: String(can("view")), limit: String(PAGE_SIZE), after })}`);
    sales.push(...page.data);
    after = page.next;
  }
  return sales;
}

/** @param {{id: string, title?: string, href: string, state: string}} head @param {import("../lib/dom.js").Child[]} content */
function listCard({ id, title, href, state }, content) {
  const name = h("div", {}, h("h2", {}, h("a", { href }, title || id)), h("code", {}, id));
  return h("section", { class: `card sale-card is-${state}`, "data-key": state === "draft" ? `draft:${id}` : id }, h("div", { class: "card-head" }, name, badge("state", state)), content);
}

/** @param {Draft} draft */
function draftCard({ id, kind, settings, saved_at }) {
  const summary = h("p", { class: "sale-summary" }, t("sales.draft", { kind: t(`kind.${kind}`), time: time(saved_at) }));
  return listCard({ id, title: String(settings.title ?? ""), href: `#/drafts/${id}`, state: "draft" }, [summary]);
}

/** @param {Listed} sale */
function saleCard(sale) {
  const { id, title, halted, hosted, stats } = sale;
  const content = halted !== undefined ? [h("p", { class: "note bad" }, causeElement(halted))] : !stats ? [] : hosted ? [partyFacts(stats), alertList(stats)] : figuresOf(stats, sale.time_zone);
  return listCard({ id, title, href: `#/sales/${id}${hosted ? "/host" : ""}`, state: stateOf(sale) }, content);
}

/** @param {Stats} stats @param {string} zone */
function figuresOf(stats, zone) {
  const { sale, entries, held_back_by } = stats;
  const units = totalUnits(stats);
  let summary = t(`brake.${held_back_by}`);
  if (held_back_by === "not_open" && sale.opens_at) summary = t("sales.opens", { time: zonedTime(sale.opens_at, zone) });
  else if (sale.draw_at && sale.state !== "closed" && held_back_by !== "no_invites") summary = t("raffle.at", { time: zonedTime(sale.draw_at, zone) });
  else if (sale.state === "open" && sale.availability === "sold_out") summary = t("stock.sold_out");
  return [
    facts([
      [t("measure.in_line"), number(sale.waiting)],
      [t("measure.waitlist"), number(entries.waiting + entries.offered)],
      [t("units.sold"), `${number(units.sold)} / ${number(units.stock)}`],
    ]),
    meter(units),
    h("p", { class: "sale-summary" }, summary),
    alertList(stats),
  ];
}

/** @param {Stats} stats */
function alertList(stats) {
  const alerts = troubles(stats);
  return alerts.length > 0 && h("ul", { class: "sale-alerts" }, alerts.map((text) => h("li", {}, icon("alert"), text)));
}
