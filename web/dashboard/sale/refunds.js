// Payments that bought nothing, which the shop has to give back.
/** @import { Refund, Tab, Watched } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask } from "../lib/forms.js";
import { pager } from "../lib/pager.js";
import { button, card, empty, loading, table } from "../lib/parts.js";
import { t, time } from "../lib/words.js";
import { timelineButton } from "./timeline.js";

/** @param {Watched} sale @returns {Tab} */
export function refundsTab(sale) {
  const element = h("div", {}, loading());
  const readPage = pager(`${sale.path}/refunds`, sale.refresh);
  const askToResolve = (/** @type {Refund} */ { id, payment }) =>
    ask({ title: t("refunds.ask", { payment }), help: t("refunds.ask_help"), confirm: t("refunds.resolve") }, [], async () => {
      await call("POST", `${sale.path}/refunds/${id}/resolve`);
      toast(t("refunds.done", { payment }));
      await sale.refresh();
    });
  const row = (/** @type {Refund} */ refund) => ({
    key: refund.id,
    cells: [h("strong", {}, refund.payment), h("code", {}, refund.hold), time(refund.required_at)],
    actions: [
      timelineButton(sale.id, { hold: refund.hold }, refund.payment),
      button(t("refunds.resolve"), () => askToResolve(refund), { class: "small primary", about: refund.payment }),
    ],
  });
  return {
    element,
    async update() {
      const { rows, turner } = await readPage();
      const list = rows.length ? table([t("column.payment"), t("column.hold"), t("column.when")], rows.map(row)) : empty("check", t("refunds.none"));
      redraw(element, card({ title: t("refunds.title"), help: t("refunds.help"), id: "refunds" }, list, turner));
    },
  };
}
