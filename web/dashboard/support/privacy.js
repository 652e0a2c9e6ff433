// Exporting and erasing a person. Both go by the ids of the records on screen, never by a detail that others may share.
/** @import { PersonRecord } from "./story.js" */
import { Problem, call, can, hasAllSales } from "../lib/api.js";
import { h, save } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, tick } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { cpfText, nameOf } from "./person.js";
import { forgetSearch } from "./search.js";

/** Nothing for someone who may do neither. @param {string} name @param {PersonRecord[]} records @param {string[]} sales Their titles. */
export function privacyCard(name, records, sales) {
  const download = async (/** @type {string[]} */ ids) => {
    const data = await call("POST", "v1/admin/people/export", { body: { ids } });
    save("person.json", new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }));
  };
  const askToExport = () => {
    const { element, chosen, hasChoice } = recordChoice(records);
    return hasChoice ? ask({ title: t("people.export"), confirm: t("export.confirm") }, [element], () => download(chosen())) : download(chosen());
  };
  const askToErase = () => {
    const { element, chosen } = recordChoice(records);
    const content = [element, sales.length > 0 && h("p", {}, t("erase.sales", { sales: sales.join(", ") }))];
    const dialog = ask({ title: t("erase.title", { name }), help: t("erase.help"), confirm: t("erase.confirm"), grave: true }, content, async () => {
      await call("POST", "v1/admin/people/erase", { body: { ids: chosen() } });
      forgetSearch();
      toast(t("erase.done"));
      if (dialog.isConnected) location.replace("#/people");
    });
  };
  const buttons = [can("export") && button(t("people.export"), askToExport, { icon: "download" }), can("delete") && button(t("people.erase"), askToErase, { class: "grave", id: "erase" })];
  return hasAllSales() && buttons.some(Boolean) && card({ title: t("people.privacy"), help: t("people.privacy_help"), id: "privacy" }, h("div", { class: "buttons" }, buttons));
}

/**
 * Records that share a phone, and have nothing else to compare, count as one person's. Only the operator can know better.
 * @param {PersonRecord[]} records
 */
function recordChoice(records) {
  const textOf = (/** @type {PersonRecord} */ record) => [...new Set([nameOf(record), record.email, record.phone, record.account, record.cpf])].filter(Boolean).join(" · ");
  const texts = records.map((record) => textOf({ ...record, cpf: record.cpf && cpfText(record.cpf) }));
  const boxes = new Map(texts.map((text) => [text, h("input", { type: "checkbox", checked: true })]));
  const hasChoice = boxes.size > 1;
  const list = h("ul", { class: "remarks variants" }, [...boxes].map(([text, box]) => h("li", {}, hasChoice ? tick(text, box) : text)));
  const chosen = () => {
    const ids = records.filter((_, index) => boxes.get(texts[index])?.checked).map(({ id }) => id);
    if (ids.length === 0) throw new Problem({ code: "no_records" });
    return ids;
  };
  return { element: h("div", { class: "stack tight" }, hasChoice && h("p", {}, t("people.which")), list), chosen, hasChoice };
}
