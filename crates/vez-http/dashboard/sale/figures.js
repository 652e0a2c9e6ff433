// The cards that only report: offers, abandonment, checkout times and channels.
import { h, refill } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { duration, number, percent, t } from "../lib/texts.js";
import { card, facts, hint } from "../lib/ui.js";

/** @import { Column } from "../lib/table.js" */
/** @import { Channel, Seconds, Stats } from "../lib/types.js" */
/** @import { WatchedSale } from "./watched.js" */

/** @param {WatchedSale} sale @param {(stats: Stats) => Record<string, string>} figures By the keys of their labels. */
function liveFacts(sale, figures) {
  const list = h("dl", { class: "facts" });
  sale.watch(() => refill(list, ...facts(Object.entries(figures(sale.stats)).map(([key, value]) => [t(key), value]))));
  return list;
}

/** @param {WatchedSale} sale */
export function offersCard(sale) {
  const list = liveFacts(sale, ({ offers, unreachable }) => ({
    "offers.made": number(offers.made),
    "offers.accepted": number(offers.accepted),
    "offers.declined": number(offers.declined),
    "offers.missed": number(offers.missed),
    "offers.undelivered": number(offers.undelivered),
    "offers.unreachable": number(unreachable),
    "offers.acceptance": percent(offers.acceptance),
    "offers.fill_rate": percent(offers.fill_rate),
    "offers.time_to_decide": duration(offers.time_to_decide?.p50),
    "offers.suggested": duration(offers.suggested_offer_seconds),
  }));
  return card({ id: "offers", title: t("offers") }, list);
}

/** @param {WatchedSale} sale */
export function abandonmentCard(sale) {
  const list = liveFacts(sale, ({ abandonment }) => ({
    "abandonment.share": percent(abandonment.share),
    "abandonment.abandoned": number(abandonment.abandoned),
    "abandonment.went_ahead": number(abandonment.went_ahead),
  }));
  return card({ id: "abandonment", title: t("abandonment") }, list, hint(t("abandonment.hint")));
}

/** @param {WatchedSale} sale */
export function checkoutCard(sale) {
  /** @type {Column<Seconds & { id: string }>[]} */
  const columns = [
    { label: t("times.of"), cell: (row) => row.id },
    { label: t("times.count"), kind: "number", cell: (row) => number(row.count) },
  ];
  for (const key of /** @type {const} */ (["mean", "p50", "p90", "p99"])) {
    columns.push({ label: t(`times.${key}`), kind: "number", cell: (row) => duration(row[key]) });
  }
  const rows = table(columns, t("times.none"));
  sale.watch(() => {
    const { whole, before_payment, by_position } = sale.stats.checkout;
    /** @param {string} id @param {Seconds | null} seconds */
    const row = (id, seconds) => (seconds ? [{ ...seconds, id }] : []);
    const bands = by_position.flatMap(({ first, last, whole }) => row(last ? t("times.band", { first, last }) : t("times.last_band", { first }), whole));
    rows.show([...row(t("times.whole"), whole), ...row(t("times.before_payment"), before_payment), ...bands]);
  });
  return card({ id: "times", title: t("times") }, rows.element);
}

/** @param {WatchedSale} sale */
export function channelsCard(sale) {
  /** @type {Column<Channel & { id: string }>[]} */
  const columns = [
    { label: t("channels.channel"), cell: (row) => row.id },
    { label: t("channels.pace"), kind: "number", cell: (row) => number(row.sent_last_minute) },
    { label: t("channels.sent"), kind: "number", cell: (row) => number(row.sent) },
    { label: t("channels.backlog"), kind: "number", cell: (row) => number(row.backlog) },
    { label: t("channels.oldest"), kind: "number", cell: (row) => duration(row.backlog_seconds) },
    { label: t("channels.error_rate"), kind: "number", cell: (row) => h("span", { class: Boolean(row.error_rate) && "bad" }, percent(row.error_rate)) },
    { label: t("channels.bad_addresses"), kind: "number", cell: (row) => number(row.bad_addresses) },
  ];
  const rows = table(columns, t("channels.none"));
  sale.watch(() => rows.show(Object.entries(sale.stats.channels).map(([id, channel]) => ({ ...channel, id }))));
  return card({ id: "channels", title: t("channels") }, rows.element);
}
