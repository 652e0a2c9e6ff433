// Copying a sale, and deleting it.
/** @import { Child } from "../lib/dom.js" */
/** @import { Watched } from "../lib/types.js" */
import { addressField } from "../draft/address.js";
import { Problem, call, can, hasAllSales, read, readSales, salePath } from "../lib/api.js";
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, confirmed } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { button, card, facts, totalUnits } from "../lib/parts.js";
import { dropWork } from "../lib/unsaved.js";
import { number, t } from "../lib/words.js";
import { consequencesOf, headCount } from "./settings-losses.js";

/** @param {Watched} sale */
export function actionsCard(sale) {
  const buttons = [hasAllSales() && button(t("copy.button"), () => askToCopy(sale), { id: "copy" }), can("delete") && button(t("delete.button"), () => askToDelete(sale), { class: "grave", id: "delete" })];
  return buttons.some(Boolean) && card({ title: t("settings.actions"), help: t("settings.actions.help") }, h("div", { class: "buttons" }, buttons));
}

/** @param {Watched} sale */
function askToCopy(sale) {
  const address = addressField(`${sale.id.slice(0, 60)}-2`);
  ask({ title: t("copy.button"), help: t("copy.help"), confirm: t("copy.confirm") }, [address.element], async () => {
    const { id } = await call("POST", `${sale.path}/copy`, { body: { id: address.input.value } });
    location.hash = `#/drafts/${id}`;
  });
}

/** @param {Watched} sale */
async function askToDelete(sale) {
  const { money: takings, sale: { title, state, hosted } } = sale.stats;
  const [losses, { from_file }] = await Promise.all([state !== "closed" && consequencesOf(sale), read(`${sale.path}/checklist`)]);
  /** @type {[string, string][]} */
  const orders = takings ? [[t("money.orders"), number(takings.orders)], [t("money.revenue"), money(takings.revenue, takings.currency)]] : [];
  const content = [!hosted && facts([[t("delete.sold"), number(totalUnits(sale.stats).sold)], ...orders]), losses && headCount(losses), from_file && h("p", { class: "note" }, t("delete.from_file"))];
  await deleteSale(sale.id, title, content);
}

/** Asks, and asks again if money is still open. @param {string} id @param {string} title @param {Child[]} lost */
export async function deleteSale(id, title, lost) {
  if (!(await confirmed({ title: t("delete.title", { title }), help: t("delete.help"), confirm: t("delete.confirm"), grave: true }, lost))) return;
  try {
    await call("DELETE", salePath(id));
  } catch (error) {
    if (!(error instanceof Problem && error.code === "sale_in_use")) throw error;
    const isHalted = (await readSales()).some((listed) => listed.id === id && listed.halted !== undefined);
    const words = { title: t("delete.force"), help: t(isHalted ? "delete.force.halted" : "delete.force.help"), confirm: t("delete.force.confirm"), grave: true };
    if (!(await confirmed(words, [h("p", { class: "note bad" }, causeElement(error.message))]))) return;
    await call("DELETE", `${salePath(id)}?force=true`);
  }
  dropWork();
  toast(t("delete.done"));
  location.hash = "#/";
}
