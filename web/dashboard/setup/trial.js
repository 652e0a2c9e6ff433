// Testing a channel or a payment method, and saying how it went.
/** @import { Connection, Page } from "./connections.js" */
import { call, ownAccount } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { dialogEnd, field, form, openDialog, submitButton } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { copyField, note } from "../team/parts.js";
import { KINDS, hasWebhook, pathOf } from "./kinds.js";

/** @typedef {{at: string, works: boolean, result: string, detail?: string}} Trial */

/** @param {Page} page @param {Connection} connection */
export async function tryConnection({ group, reload }, { name, kind }) {
  const [to, title] = [KINDS[group][kind ?? ""]?.to, t("trial.title", { name })];
  const send = async (/** @type {object | undefined} */ body) => {
    const trial = await call("POST", `${pathOf(group, name)}/test`, { body });
    await reload();
    return outcome(kind, trial);
  };
  if (!to) {
    const result = await send(undefined);
    return void openDialog(title, (close) => [result, dialogEnd(button(t("dismiss"), close))]);
  }
  const input = h("input", { name: "to", required: true, type: to === "email" ? "email" : to === "phone" ? "tel" : "text", value: to === "email" && ownAccount()?.email });
  const result = h("div", { role: "status" });
  const submit = async () => {
    result.replaceChildren();
    result.replaceChildren(await send({ to: input.value.trim() }));
  };
  openDialog(title, (close) => [form([field(t(`trial.${to}`), input, t(`trial.${to}.help`)), result], [button(t("dismiss"), close), submitButton(t("trial.send"))], submit)]);
}

/** @param {string | null} kind @param {Trial} trial */
function outcome(kind, { works, result, detail }) {
  if (!works) return note("bad", h("strong", {}, t("trial.failed")), causeElement(result), detail && h("small", {}, t("trial.detail", { detail })));
  if (kind === "pix_key") return h("div", { class: "stack" }, h("p", {}, t("trial.pix")), copyField(t("trial.pix_code"), result.slice(result.indexOf("000201"))).element);
  return note("good", h("strong", {}, t("trial.works")), hasWebhook(kind) ? [causeElement(result), h("small", {}, t("trial.webhook_secret"))] : t("trial.accepted"));
}
