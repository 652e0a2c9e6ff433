// Making a sale.
import { Problem, call, readSales, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { field, form, submitButton } from "../lib/forms.js";
import { pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { settingsFields } from "../sale/settings-fields.js";

export function newSaleView() {
  const id = h("input", { name: "sale", required: true, pattern: "[A-Za-z0-9_\\-]+", autocapitalize: "none", placeholder: "tenis-2027" });
  const fields = settingsFields(null, {}, field(t("new.id"), id, t("new.id_help")));
  const submit = async () => {
    // A PUT would replace that sale's settings, stock and all.
    if ((await readSales()).some((sale) => sale.id === id.value)) throw new Problem({ code: "id_taken", field: "sale" });
    await call("PUT", salePath(id.value), { body: fields.changes({ items: [] }) });
    toast(t("new.done"));
    location.hash = `#/sales/${id.value}`;
  };
  const buttons = [h("a", { class: "button", href: "#/" }, t("cancel")), submitButton(t("new.submit"))];
  return h("div", { class: "stack settings" }, pageHead(t("new.title"), t("new.help")), form(fields.cards, buttons, submit));
}
