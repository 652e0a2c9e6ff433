// A sale that was halted because its journal cannot be trusted.
import { call, can, salePath } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { deleteSale } from "./settings-actions.js";

/** @param {string} id @param {string} reason @param {() => Promise<void>} refresh */
export function haltedView(id, reason, refresh) {
  const recover = () =>
    ask({ title: t("recover.title"), help: t("recover.help"), confirm: t("recover.confirm"), grave: true }, [], async () => {
      await call("POST", `${salePath(id)}/recover`);
      toast(t("recover.done"));
      await refresh();
    });
  const tools = [can("manage") && button(t("recover.button"), recover, { class: "grave" }), can("delete") && button(t("delete.button"), () => deleteSale(id, id, []), { class: "grave" })];
  return card({ title: t("halted.title"), help: t("halted.help"), id: "halted", tools }, h("p", { class: "note bad" }, causeElement(reason)));
}
