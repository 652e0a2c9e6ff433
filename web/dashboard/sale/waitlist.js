// A sale's waitlist: its figures and its entries, with import and export.
/** @import { Tab, Watched } from "../lib/types.js" */
import { call, can, readFile } from "../lib/api.js";
import { h, redraw, save } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { pager } from "../lib/pager.js";
import { button, card, empty, facts, loading } from "../lib/parts.js";
import { duration, number, percent, t } from "../lib/words.js";
import { entryTable } from "./entries.js";
import { askToImport } from "./import.js";

/** @param {Watched} sale @returns {Tab} */
export function waitlistTab(sale) {
  const element = h("div", { class: "stack" }, loading());
  const readPage = pager(`${sale.path}/entries`, sale.refresh);
  const download = async (/** @type {string} */ query) => save(`${sale.id}-waitlist.csv`, await readFile(`${sale.path}/entries/export${query}`));
  const retryAll = async () => {
    const { retried } = await call("POST", `${sale.path}/entries/retry`);
    toast(t("waitlist.retried", { count: retried }));
    await sale.refresh();
  };
  return {
    element,
    async update() {
      const { rows, turner } = await readPage();
      const isOn = hasWaitlist(sale);
      const tools = [
        isOn && can("manage") && button(t("import.button"), () => askToImport(sale), { icon: "upload", id: "import" }),
        can("export") && button(t("waitlist.export"), () => download(""), { icon: "download", id: "export" }),
        can("export") && button(t("waitlist.export_all"), () => download("?all=true")),
        sale.stats.unreachable > 0 && button(t("waitlist.retry_all"), retryAll),
      ];
      const list = rows.length ? entryTable(sale, rows, sale.refresh) : empty("people", t(isOn ? "waitlist.none" : "waitlist.off"));
      redraw(element, isOn && h("div", { class: "card tiles" }, waitlistFacts(sale)), card({ title: t("waitlist.entries"), help: t(sale.stats.sale.draw_at ? "waitlist.help_raffle" : "waitlist.help"), id: "entries", tools }, list, turner));
    },
  };
}

/** @param {Watched} sale */
export function waitlistFacts(sale) {
  if (!hasWaitlist(sale)) return empty("people", t("waitlist.off"));
  const { entries, offers, unreachable, unconfirmed } = sale.stats;
  return facts([
    [t("entry.waiting"), number(entries.waiting)],
    [t("waitlist.unconfirmed"), number(unconfirmed), { hidden: unconfirmed === 0 }],
    [t("waitlist.offers"), `${number(entries.offered)} / ${number(offers.made)}`],
    [t("waitlist.acceptance"), percent(offers.acceptance)],
    [t("waitlist.decide"), duration(offers.time_to_decide?.p50)],
    [t("waitlist.fill"), percent(offers.fill_rate)],
    [t("waitlist.unreachable"), number(unreachable), { class: unreachable > 0 && "alarming" }],
  ]);
}

/** @param {Watched} sale */
const hasWaitlist = ({ settings }) => settings.waitlist !== false && settings.items.length > 0;
