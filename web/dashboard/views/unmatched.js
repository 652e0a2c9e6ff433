// Payments whose hold or sale is gone, which only the operator can settle.
import { call, can, hasAllSales, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/forms.js";
import { button, card, table } from "../lib/parts.js";
import { t, time } from "../lib/words.js";

const PATH = "v1/admin/payments/unmatched";

/** They may have no sale, so this is the browser's zone, with its name. @type {Intl.DateTimeFormatOptions} */
const WITH_ZONE = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

/** @typedef {{id: string, sale: ?string, hold: string, payment: string, reported_at: string, needs_refund: boolean}} Unmatched */

const maySee = () => can("support") && hasAllSales();

/** The oldest ones, or nothing if there are none. @param {() => Promise<void>} refresh */
export const unmatchedCard = async (refresh) => maySee() && paymentsCard((await read(PATH)).data, refresh);

/** Those whose reference or hold has this text in it. @param {string} text */
export async function findUnmatched(text) {
  /** @type {Unmatched[]} */
  const all = [];
  for (let after = ""; maySee() && after !== null; ) {
    const page = await read(`${PATH}?${new URLSearchParams({ limit: "1000", after })}`);
    all.push(...page.data);
    after = page.next;
  }
  return all.filter(({ payment, hold }) => hold === text || payment.toLowerCase().includes(text.toLowerCase()));
}

/** @param {Unmatched[]} payments @param {() => Promise<void>} refresh */
export function paymentsCard(payments, refresh) {
  const askToResolve = (/** @type {Unmatched} */ { id, payment }) =>
    ask({ title: t("unmatched.ask", { payment }), help: t("unmatched.ask_help"), confirm: t("unmatched.resolve") }, [], async () => {
      await call("POST", `${PATH}/${id}/resolve`);
      await refresh();
    });
  const rows = payments.map((found) => ({
    key: found.id,
    cells: [[h("strong", {}, found.payment), found.sale && h("small", {}, found.sale)], time(found.reported_at, WITH_ZONE), t(found.needs_refund ? "unmatched.refund" : "unmatched.check")],
    actions: [button(t("unmatched.resolve"), () => askToResolve(found), { class: "small", about: found.payment })],
  }));
  const headings = [t("column.payment"), t("column.when"), t("unmatched.todo")];
  return rows.length > 0 && card({ title: t("unmatched.title"), help: t("unmatched.help"), id: "unmatched" }, table(headings, rows));
}
