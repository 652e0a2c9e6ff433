// The journal: one place's timeline, a check of the whole, and its export for `vez audit`.
/** @import { AuditedMoney, Tab, Watched } from "../lib/types.js" */
/** @import { Names, Sentences } from "./timeline.js" */
import { can, readFile } from "../lib/api.js";
import { findingElement } from "../lib/causes.js";
import { h, redraw, save } from "../lib/dom.js";
import { field, form, submitButton } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { money } from "../lib/money.js";
import { button, card, facts } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { audit, showTimeline, timeline } from "./timeline.js";

/** @param {Watched} sale @returns {Tab} */
export function auditTab(sale) {
  const place = h("input", { name: "number", type: "number", min: 1, required: true });
  const tell = () => showTimeline(sale.id, { number: String(place.valueAsNumber) }, t("timeline.place", { number: place.valueAsNumber }));
  const verdict = h("div", { class: "stack", id: "verdict", role: "status" });
  const fileName = `${sale.id}-journal.jsonl`;
  const tools = [
    button(t("audit.run"), async () => redraw(verdict, describe(await audit(sale.id))), { icon: "check", id: "audit" }),
    can("export") && button(t("audit.download"), async () => save(fileName, await readFile(`${sale.path}/journal`)), { icon: "download", id: "journal" }),
  ];
  const element = h(
    "div",
    { class: "halves" },
    card({ title: t("audit.title"), help: t(can("export") ? "audit.help" : "audit.help_short") }, can("export") && h("code", { class: "command" }, `vez audit ${fileName}`), h("div", { class: "buttons" }, tools), verdict),
    !sale.stats.sale.hosted && card({ title: t("audit.place"), help: t("audit.place_help") }, form([field(t("audit.number"), place)], [submitButton(t("audit.tell"))], tell)),
  );
  return { element };
}

/** @param {{events: number, turns: number, offers: number, findings: {first: {line: number, kind: string, detail: string}[], count: number}, interventions: Sentences, names?: Names, money?: AuditedMoney}} report */
function describe({ events, turns, offers, findings, interventions, names, money: totals }) {
  const isClean = findings.count === 0;
  const found = findings.first.map((finding) => h("li", {}, h("strong", {}, `${t("line_number", { line: finding.line })}: `), findingElement(finding)));
  const summary = h("div", {}, h("strong", {}, isClean ? t("audit.clean") : t("audit.findings", { count: findings.count })), h("p", {}, t("audit.checked", { events, turns, offers })));
  return [
    h("div", { class: `note ${isClean ? "good" : "bad"}` }, icon(isClean ? "check" : "alert"), summary),
    !isClean && h("ul", { class: "remarks" }, found),
    totals && h("div", { id: "audited-money" }, h("h3", {}, t("audit.money")), moneyFacts(totals), h("small", {}, t("audit.money_help"))),
    h("h3", {}, t("audit.interventions")),
    timeline(interventions, names, t("audit.no_interventions")),
  ];
}

/** @param {AuditedMoney} totals */
function moneyFacts({ currency, received, orders, refunded, refunds_due, sold_by_shop }) {
  const amounts = { "audit.received": received, "audit.kept": orders, "money.refunded": refunded, "money.refunds_due": refunds_due, ...(sold_by_shop > 0 && { "audit.sold_by_shop": sold_by_shop }) };
  return facts(Object.entries(amounts).map(([key, amount]) => [t(key), money(amount, currency)]));
}
