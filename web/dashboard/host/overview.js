// The first tab of a hosted sale: what needs the operator, and the channels that call guests.
/** @import { Stats, Tab, Watched } from "../lib/types.js" */
import { h, redraw } from "../lib/dom.js";
import { card, facts, totalUnits } from "../lib/parts.js";
import { number, t } from "../lib/words.js";
import { channelsCard } from "../sale/notices.js";
import { statusNotes } from "../sale/status.js";

/** @param {Watched} sale @returns {Tab} */
export function overviewTab(sale) {
  const element = h("div", { class: "stack" });
  const update = () => {
    const open = h("a", { class: "button primary", href: `#/sales/${sale.id}/host` }, t("overview.open"));
    const now = card({ title: t("overview.now"), id: "now", tools: [open] }, partyFacts(sale.stats));
    redraw(element, statusNotes(sale), h("div", { class: "tiles stack" }, now, channelsCard(sale.stats)));
  };
  return { element, update };
}

/** @param {Stats} stats */
export function partyFacts(stats) {
  const { waiting, offered, seated = 0 } = stats.entries;
  const { free, stock } = totalUnits(stats);
  return facts([
    [t("overview.waiting"), number(waiting + offered)],
    [t("overview.seated"), number(seated)],
    [t("units.free"), `${number(free)} / ${number(stock)}`],
  ]);
}
