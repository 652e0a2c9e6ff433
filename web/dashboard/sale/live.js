// The live view: the funnel, the revenue, the units, the quotas, the charts, and the figures of checkouts and offers.
/** @import { Stats, Tab, Takings, Watched } from "../lib/types.js" */
import { read } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { card, facts, totalUnits } from "../lib/parts.js";
import { duration, number, percent, t } from "../lib/words.js";
import { charts } from "./charts.js";
import { channelsCard } from "./notices.js";
import { statusNotes } from "./status.js";
import { quotaCards, raffleCard, stockCard } from "./stock.js";
import { waitlistFacts } from "./waitlist.js";

/** The server takes a sample no more often. */
const HISTORY_EVERY_MS = 2_000;

/** @param {Watched} sale @returns {Tab} */
export function liveTab(sale) {
  const [notes, steps, stock, more] = [h("div", { class: "stack tight", id: "status" }), h("div", { id: "funnel" }), h("div"), h("div", { class: "thirds" })];
  const takings = h("section", { class: "card tiles", id: "money", "aria-label": t("live.totals"), hidden: true });
  const supply = h("div", { id: "quotas", class: "halves" });
  const history = charts(sale.settings.line !== false, sale.settings.time_zone);
  let historyDue = 0;
  return {
    element: h("div", { class: "stack" }, notes, steps, takings, supply, h("div", { class: "charts-and-stock" }, history.element, stock), more),
    async update() {
      redraw(notes, statusNotes(sale));
      redraw(steps, funnel(sale));
      const totals = [...moneyFacts(sale.stats.money), ...admissionFacts(sale.stats)];
      takings.hidden = totals.length === 0;
      redraw(takings, facts(totals));
      redraw(supply, raffleCard(sale), quotaCards(sale));
      redraw(stock, stockCard(sale));
      redraw(more, checkoutCard(sale.stats), card({ title: t("measure.waitlist") }, waitlistFacts(sale)), channelsCard(sale.stats));
      if (Date.now() < historyDue) return;
      historyDue = Date.now() + HISTORY_EVERY_MS;
      history.show((await read(`${sale.path}/history`)).data);
    },
  };
}

/** @param {Watched} sale */
function funnel({ stats, settings }) {
  const { places, entries } = stats;
  const units = totalUnits(stats);
  const step = (/** @type {string} */ measure, /** @type {number} */ count, /** @type {string} */ detail) =>
    h("div", { class: `step is-${measure}` }, h("span", { class: "key" }, t(`measure.${measure}`)), h("b", { id: `count-${measure}` }, number(count)), h("small", {}, detail));
  const waiting = settings.line
    ? [
        step("in_line", places.lobby + places.waiting + places.standby, t("funnel.joins", { count: stats.joins })),
        step("choosing", places.choosing, t("funnel.active", { active: stats.active, most: settings.line.max_active })),
      ]
    : [
        step("waitlist", entries.waiting + entries.offered, t("funnel.joins", { count: Object.values(entries).reduce((sum, count) => sum + count, 0) })),
        step("offered", entries.offered, t("funnel.offers", { count: stats.offers.made })),
      ];
  return [
    ...waiting,
    // Every open hold, as in the chart: those from the waitlist and the shop's own too.
    // `active` leaves out the buyers who wait for the operator to check their payment.
    step("checkout", Math.max(stats.active - places.choosing, places.checkout + entries.checkout), t("funnel.held", { count: units.held })),
    step("sold", units.sold, t("funnel.stock", { share: percent(units.stock ? units.sold / units.stock : null), stock: units.stock })),
  ];
}

/** @typedef {Parameters<typeof facts>[0]} Facts */

/** @param {Stats} stats @returns {Facts} */
const admissionFacts = ({ admissions }) => (admissions === null ? [] : [[t("ticket.admissions"), number(admissions), { id: "admissions" }]]);

/** @param {Takings | null} takings @returns {Facts} */
function moneyFacts(takings) {
  if (!takings) return [];
  const { currency, revenue, orders, refunds_due, refunded } = takings;
  return [
    [t("money.revenue"), money(revenue, currency), { id: "revenue" }],
    [t("money.orders"), number(orders)],
    [t("money.refunds_due"), money(refunds_due, currency), { class: refunds_due > 0 && "alarming" }],
    [t("money.refunded"), money(refunded, currency)],
  ];
}

/** @param {Stats} stats */
function checkoutCard({ abandonment, checkout: { whole, by_position }, oversold }) {
  /** @type {[string, string][]} */
  const bands = by_position.map(({ first, last, whole }) => [last === null ? t("checkout.band_last", { first }) : t("checkout.band", { first, last }), duration(whole.mean)]);
  return card(
    { title: t("checkout.title") },
    facts([
      [t("checkout.abandonment"), percent(abandonment.share)],
      [t("checkout.mean"), duration(whole?.mean)],
      [t("checkout.percentiles"), whole ? [whole.p50, whole.p90, whole.p99].map(duration).join(" · ") : "–"],
      ...bands,
      [t("checkout.oversold"), number(oversold), { class: oversold > 0 && "alarming" }],
    ]),
  );
}
