// Exporting and erasing a person. Both go by the ids of the records on screen, never by a detail that others may share.
/** @import { PersonRecord } from "./story.js" */
import { call, can, hasAllSales } from "../lib/api.js";
import { h, save } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { contactsOf, cpfText, nameOf } from "./person.js";
import { forgetSearch } from "./search.js";

/** Nothing for someone who may do neither. @param {string} name @param {PersonRecord[]} records @param {string[]} sales Their titles. */
export function privacyCard(name, records, sales) {
  const body = { ids: records.map(({ id }) => id) };
  const download = async () => save("person.json", new Blob([JSON.stringify(await call("POST", "v1/admin/people/export", { body }), null, 2)], { type: "application/json" }));
  const askToErase = () => {
    const variants = new Set(records.map((record) => [nameOf(record), contactsOf(record), record.cpf && cpfText(record.cpf)].filter(Boolean).join(" · ")));
    const content = [h("ul", { class: "remarks" }, [...variants].map((text) => h("li", {}, text))), sales.length > 0 && h("p", {}, t("erase.sales", { sales: sales.join(", ") }))];
    const dialog = ask({ title: t("erase.title", { name }), help: t("erase.help"), confirm: t("erase.confirm"), grave: true }, content, async () => {
      await call("POST", "v1/admin/people/erase", { body });
      forgetSearch();
      toast(t("erase.done"));
      if (dialog.isConnected) location.replace("#/people");
    });
  };
  const buttons = [can("export") && button(t("people.export"), download, { icon: "download" }), can("delete") && button(t("people.erase"), askToErase, { class: "grave", id: "erase" })];
  return hasAllSales() && buttons.some(Boolean) && card({ title: t("people.privacy"), help: t("people.privacy_help"), id: "privacy" }, h("div", { class: "buttons" }, buttons));
}
