// Money that has to go back to buyers: by the shop, or by Vez through a provider.
/** @import { Refund, Tab, Watched } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { pager } from "../lib/pager.js";
import { button, card, empty, loading, table } from "../lib/parts.js";
import { t, time } from "../lib/words.js";
import { paymentText, readOrder, refundBadge, showOrder } from "./order.js";

/** @param {Watched} sale @returns {Tab} */
export function refundsTab(sale) {
  const element = h("div", {}, loading());
  const readPage = pager(`${sale.path}/refunds`, sale.refresh);
  const amountOf = (/** @type {Refund} */ { amount }) => money(amount, sale.settings.currency);
  const askToResolve = (/** @type {Refund} */ refund) => {
    const { id, code, payment } = refund;
    const what = h("p", { class: "remarks spread" }, h("span", {}, paymentText(payment)), refund.amount !== null && h("b", {}, amountOf(refund)));
    ask({ title: t("refunds.ask", { code }), help: t("refunds.ask_help"), confirm: t("refunds.resolve") }, [what], async () => {
      await call("POST", `${sale.path}/refunds/${id}/resolve`);
      toast(t("refunds.done", { code }));
      await sale.refresh();
    });
  };
  const row = (/** @type {Refund} */ refund) => ({
    key: refund.id,
    cells: [
      [h("strong", {}, refund.code), h("small", {}, paymentText(refund.payment))],
      h("b", {}, amountOf(refund)),
      [refund.reason ? t(`refund.${refund.reason}`) : "–", h("small", {}, time(refund.required_at))],
      refundBadge(refund),
    ],
    actions: [
      button(t("orders.details"), async () => showOrder(sale, await readOrder(sale, refund.code)), { class: "small", about: refund.code }),
      // Marking an automatic one would stop Vez from asking the provider for it.
      !refund.automatic && button(t("refunds.resolve"), () => askToResolve(refund), { class: "small primary", about: refund.code }),
    ],
  });
  return {
    element,
    async update() {
      const { rows, turner } = await readPage();
      const list = rows.length ? table([t("column.order"), t("column.amount"), t("column.reason"), t("column.state")], rows.map(row)) : empty("check", t("refunds.none"));
      redraw(element, card({ title: t("refunds.title"), help: t("refunds.help"), id: "refunds" }, list, turner));
    },
  };
}
