// Recording a payment that came to the shop's account.
/** @import { Order, Refund } from "../lib/types.js" */
/** @import { NamedSale } from "../sale/order.js" */
import { Problem, call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, dialogEnd, field, openDialog } from "../lib/forms.js";
import { money, priceAttributes, priceMoney, typedAmount } from "../lib/money.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { totalOf } from "../sale/order.js";

/** @param {NamedSale} sale @param {Order} order @param {() => Promise<void>} changed */
export function askForPayment(sale, order, changed) {
  const { id, code, currency, payment } = order.hold;
  const reference = h("input", { name: "reference", required: true, pattern: ".*\\S.*", autocomplete: "off", autocapitalize: "none" });
  const amount = h("input", { ...priceAttributes(undefined, "amount"), required: true });
  const fields = [field(t("payment.reference"), reference, t("payment.reference_help")), field(t("statement.amount"), amount, t("payment.total", { total: totalOf(order) || "" }))];
  const dialog = ask({ title: t("payment.title", { code }), help: t("payment.help"), confirm: t("payment.confirm") }, fields, async () => {
    const body = { reference: reference.value.trim(), amount: minorUnits(amount, currency ?? "") };
    /** @type {{payment: string | null, refunds?: Refund[]}} */
    const after = await call("POST", `${sale.path}/orders/${id}/payments`, { body });
    await changed();
    const refund = after.refunds?.find((refund) => !order.refunds.some((known) => known.id === refund.id));
    if (!refund) return toast(t(after.payment && !payment ? "statement.now_paid" : "payment.nothing_new", { code }));
    if (!dialog.isConnected) return;
    // Closed first, or it would take the focus from the report.
    dialog.close();
    openDialog(t("mark.report"), (close) => [h("p", { class: "note warn" }, `${t(`refund.${refund.reason}`)}. ${t("mark.refund_due")}`), dialogEnd(button(t("dismiss"), close))]);
  });
}

/** @param {HTMLInputElement} input @param {string} currency */
function minorUnits(input, currency) {
  const hasCents = money(1, currency) !== priceMoney("1", currency);
  const units = typedAmount(input) / (hasCents ? 1 : 100);
  if (!Number.isInteger(units)) throw new Problem({ code: "bad_price", field: input.name });
  return units;
}
