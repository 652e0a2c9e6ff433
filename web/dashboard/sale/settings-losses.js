// Asking before a change ends places, closes the sale or makes a draw.
/** @import { Sale, Watched } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { confirmed } from "../lib/forms.js";
import { facts } from "../lib/parts.js";
import { number, t } from "../lib/words.js";

/** `places` includes `turns`. @typedef {{places: number, turns: number, entries: number, sale: Sale}} Consequences */

/** @param {Watched} sale @param {object} [settings] A patch. Without it, those of closing the sale. @returns {Promise<Consequences>} */
export const consequencesOf = (sale, settings) => call("POST", `${sale.path}/consequences`, { body: { settings } });

/** @param {Consequences} consequences */
export function headCount({ places, turns, entries }) {
  if (places + entries === 0) return h("p", { class: "note", id: "losses" }, t("losses.nobody"));
  const counts = { in_line: places - turns, turns, entries };
  const rows = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [/** @type {[string, string]} */ ([t(`losses.${name}`), number(count)])] : []));
  return h("div", { class: "note warn losses", id: "losses" }, h("strong", {}, t("losses.total", { count: places + entries })), facts(rows));
}

/** True if the change is harmless, or the operator has accepted what it does. @param {Watched} sale @param {Record<string, any>} patch */
export async function mayApply(sale, patch) {
  const [before, outcome] = [sale.stats.sale, await consequencesOf(sale, patch)];
  const after = outcome.sale;
  const closes = after.state === "closed" && before.state !== "closed";
  const isStillToDraw = after.draw_at && Date.parse(after.draw_at) > Date.now();
  const draws = Boolean(before.draw_at) && !isStillToDraw && after.state !== "closed" && patch.waitlist !== false;
  const ends = outcome.places + outcome.entries > 0;
  if (!closes && !draws && !ends) return true;
  const effect = closes ? "closes" : ends ? "ends" : "draws";
  const content = [effect !== "draws" && headCount(outcome), draws && h("p", { class: "note warn" }, t("change.entries", { count: sale.stats.entries.waiting }))];
  return confirmed({ title: t(`change.${effect}`), help: t(`change.${effect}.help`), confirm: t(`change.${effect}.confirm`), grave: true }, content);
}
