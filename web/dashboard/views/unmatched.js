// Payments whose hold or sale is gone, which only the operator can settle.
import { call, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/forms.js";
import { button, card, table } from "../lib/parts.js";
import { t, time } from "../lib/words.js";

const PATH = "v1/admin/payments/unmatched";

/** @typedef {{id: string, sale: ?string, payment: string, reported_at: string, needs_refund: boolean}} Unmatched */

/** The oldest ones, or nothing if there are none. @param {() => Promise<void>} refresh */
export async function unmatchedCard(refresh) {
  /** @type {{data: Unmatched[]}} */
  const { data } = await read(PATH);
  const askToResolve = (/** @type {Unmatched} */ { id, payment }) =>
    ask({ title: t("unmatched.ask", { payment }), help: t("refunds.ask_help"), confirm: t("unmatched.resolve") }, [], async () => {
      await call("POST", `${PATH}/${id}/resolve`);
      await refresh();
    });
  const rows = data.map((found) => ({
    key: found.id,
    cells: [h("strong", {}, found.payment), time(found.reported_at), t(found.needs_refund ? "unmatched.refund" : "unmatched.check")],
    actions: [button(t("unmatched.resolve"), () => askToResolve(found), { class: "small", about: found.payment })],
  }));
  const headings = [t("column.payment"), t("column.when"), t("unmatched.todo")];
  return rows.length > 0 && card({ title: t("unmatched.title"), help: t("unmatched.help"), id: "unmatched" }, table(headings, rows));
}
