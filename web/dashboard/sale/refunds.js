// Money that goes back to buyers: by the shop, or by Vez through a provider.
/** @import { Details, Refund, Tab, Watched } from "../lib/types.js" */
/** @import { NamedSale } from "./order.js" */
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field, select } from "../lib/forms.js";
import { money } from "../lib/money.js";
import { button, card, empty, loading, table } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { listing } from "../support/listing.js";
import { contactsOf, personLink } from "../support/person.js";
import { buyerName, itemsText, paymentText, readOrder, refundBadge, saleTime, showOrder } from "./order.js";

/** @typedef {Refund & {items: Record<string, number>, buyer: Details | null}} ListedRefund */

/** @param {Watched} sale @returns {Tab} */
export function refundsTab(sale) {
  const which = select({ name: "all", onchange: () => filterAnew() }, [["true", t("refunds.all")], ["", t("refunds.open")]]);
  const { search, filterAnew, reload, readIfDue } = listing(sale, `${sale.path}/refunds`, () => [["all", which.value]]);
  const list = h("div", { class: "stack tight" }, loading());
  const row = (/** @type {ListedRefund} */ refund) => ({
    key: refund.id,
    cells: [
      [personLink("hold", refund.hold, buyerName({ hold: refund })), refund.buyer && h("small", {}, contactsOf(refund.buyer))],
      [h("strong", {}, refund.code), h("small", {}, itemsText(sale, refund.items))],
      [h("b", {}, money(refund.amount, sale.settings.currency)), h("small", {}, paymentText(refund.payment))],
      [refund.reason ? t(`refund.${refund.reason}`) : "–", h("small", {}, saleTime(sale, refund.required_at))],
      refundBadge(refund),
    ],
    actions: [
      button(t("orders.details"), async () => showOrder(sale, await readOrder(sale, refund.code)), { class: "small", about: refund.code }),
      resolveButton(sale, refund, sale.settings.currency, reload),
    ],
  });
  const finder = h("div", { class: "finder" }, field(t("people.search"), search), field(t("column.state"), which));
  return {
    element: card({ title: t("tab.refunds"), help: t("refunds.help"), id: "refunds" }, finder, list),
    async update() {
      const page = await readIfDue();
      if (!page) return;
      if (page.rows.length === 0) return redraw(list, search.value.trim() ? empty("search", t("refunds.no_match")) : empty("check", t("refunds.none")));
      const headings = [t("column.person"), t("column.order"), t("column.payment"), t("column.reason"), t("column.state")];
      const toMake = sale.stats.money?.refunds_to_make ?? 0;
      const showThem = () => (([which.value, search.value] = ["", ""]), filterAnew());
      // Those that are still to make may be on any page.
      const note = page.turner && which.value && toMake > 0 && h("div", { class: "note warn spread" }, t("money.refunds_to_make", { count: toMake }), button(t("refunds.show_open"), showThem, { class: "small" }));
      redraw(list, note, table(headings, page.rows.map(row)), page.turner);
    },
  };
}

/**
 * Nothing for an automatic refund: marking it would stop Vez from asking the provider for it.
 * @param {NamedSale} sale @param {Refund} refund @param {string | null | undefined} currency @param {() => Promise<void>} changed
 */
export function resolveButton(sale, { id, code, payment, amount, automatic, resolved }, currency, changed) {
  const askToResolve = () => {
    const what = h("p", { class: "remarks spread" }, h("span", {}, paymentText(payment)), amount !== null && h("b", {}, money(amount, currency)));
    ask({ title: t("refunds.ask", { code }), help: t("refunds.ask_help"), confirm: t("refunds.resolve") }, [what], async () => {
      await call("POST", `${sale.path}/refunds/${id}/resolve`);
      toast(t("refunds.done", { code }));
      await changed();
    });
  };
  return !automatic && !resolved && button(t("refunds.resolve"), askToResolve, { class: "small primary", about: code });
}
