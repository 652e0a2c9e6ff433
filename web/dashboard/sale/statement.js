// Importing a bank's statement, and settling the lines that the server would not guess at.
/** @import { Candidate, Doubtful, StatementReport, Watched } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { problemNote, whileBusy } from "../lib/feedback.js";
import { dialogEnd, field, form, openDialog, submitButton } from "../lib/forms.js";
import { money, priceAttributes, typedAmount } from "../lib/money.js";
import { button, facts } from "../lib/parts.js";
import { number, t } from "../lib/words.js";
import { BY_HAND, buyerName, readEveryOrder, readOrder, readOrders, totalOf } from "./order.js";

/** @typedef {Map<string, string | null>} Payments The payment that bought each order, by its id. Another one would be a refund. */

const MAX_FOUND = 5;

/** @param {Watched} sale @param {() => Promise<void>} changed */
export function askForStatement(sale, changed) {
  const file = h("input", { type: "file", required: true, accept: ".ofx,.csv,.tsv,.txt,.xlsx" });
  const dialog = openDialog(t("statement.title"), (close) => [
    h("p", { class: "help" }, t("statement.help")),
    form([field(t("import.file"), file)], [button(t("cancel"), close), submitButton(t("import.button"))], async () => {
      /** @type {StatementReport} */
      const report = await call("POST", `${sale.path}/orders/statement`, { body: file.files?.[0] });
      const orders = report.doubtful.length > 0 ? await readEveryOrder(sale, []) : [];
      if (!dialog.isConnected) return changed();
      close();
      showReport(sale, report, new Map(orders.map(({ hold }) => [hold.id, hold.payment])), changed);
      await changed();
    }),
  ]);
}

/** @param {Watched} sale @param {StatementReport} report @param {Payments} payments @param {() => Promise<void>} changed */
function showReport(sale, report, payments, changed) {
  const { credits, paid, to_refund, known, unrelated, doubtful_count, doubtful } = report;
  const lines = doubtful.map((line) =>
    doubtfulLine(sale, line, payments, () => {
      for (const { draw } of lines) draw();
      return changed();
    }),
  );
  const counts = facts([
    [t("statement.credits"), number(credits)],
    [t("statement.paid"), number(paid)],
    [t("statement.known"), number(known)],
    [t("statement.unrelated"), number(unrelated)],
    [t("statement.to_refund"), number(to_refund), { class: to_refund > 0 && "alarming" }],
    [t("statement.doubtful"), number(doubtful_count)],
  ]);
  openDialog(t("statement.report"), (close) => [
    h("div", { id: "report", tabindex: -1, autofocus: true }, counts),
    to_refund > 0 && h("p", { class: "note warn" }, t("statement.refunds")),
    lines.length > 0 && h("div", {}, h("h3", {}, t("statement.doubtful")), h("p", { class: "help" }, t("statement.doubtful_help"))),
    lines.length > 0 && h("ul", { class: "stack tight", id: "doubtful" }, lines.map(({ element }) => element)),
    doubtful_count > lines.length && h("p", { class: "help" }, t("statement.more", { count: doubtful_count - lines.length })),
    dialogEnd(button(t("dismiss"), close)),
  ]);
}

/** @param {Watched} sale @param {Doubtful} line @param {Payments} payments @param {() => Promise<void>} changed */
function doubtfulLine(sale, { line, text, amount, reference, reason, orders }, payments, changed) {
  const typed = h("input", priceAttributes(undefined, "amount"));
  const search = h("input", { type: "search", maxlength: 100, placeholder: t("orders.search_hint"), autocomplete: "off", oninput: find });
  const [choices, problem] = [h("div", { class: "stack tight" }), h("div", { role: "alert" })];
  const outcome = h("div", { role: "status", tabindex: -1 });
  const finder = reason !== "maybe_known" && h("details", { open: orders.length === 0 }, h("summary", {}, t("statement.other")), field(t("statement.find"), search));
  const work = h("div", { class: "stack tight" }, h("p", {}, t(`statement.${reason}`)), amount === null && field(t("statement.amount"), typed), finder, choices, problem);
  const fail = (/** @type {unknown} */ error) => problem.replaceChildren(problemNote(error));
  /** @type {(Candidate & {total?: string | false})[]} */
  let candidates = orders;

  async function find() {
    const q = search.value.trim();
    const query = [["q", q], ["limit", String(MAX_FOUND)], ["state", "to_check"], ["state", "awaiting_payment"], ["state", "expired"]];
    const found = q.length > 1 ? await readOrders(sale, query).catch(fail) : undefined;
    if (q !== search.value.trim()) return;
    candidates = found?.data.map((order) => ({ id: order.hold.id, code: order.hold.code, name: buyerName(order), total: totalOf(order) })) ?? orders;
    draw();
  }

  /** @param {Candidate} order */
  async function record({ id, code }) {
    problem.replaceChildren();
    await call("POST", `${sale.path}/orders/${id}/payments`, { body: { reference, amount: amount ?? typedAmount(typed) } });
    // From here on, the line must not be offered for another order.
    work.remove();
    outcome.replaceChildren(h("p", { class: "note" }, t("statement.recorded", { code })));
    outcome.focus();
    const after = await readOrder(sale, code);
    const refund = after.refunds.find(({ payment }) => payment === reference);
    if (after.hold.payment) payments.set(id, reference);
    const news = refund ? `${t(`refund.${refund.reason}`)}. ${t("mark.refund_due")}` : t("statement.now_paid", { code });
    outcome.replaceChildren(h("p", { class: `note ${refund ? "warn" : "good"}` }, news));
    await changed();
  }

  function draw() {
    // The whole line is busy, so that two quick taps cannot give one payment to two orders.
    const choice = (/** @type {(typeof candidates)[number]} */ order) => {
      const name = [order.name ?? t("orders.no_name"), order.code, order.total].filter(Boolean).join(" · ");
      const payment = payments.get(order.id);
      const key = reason === "maybe_known" ? "statement.again" : payment === BY_HAND ? "statement.marked" : payment ? "statement.again" : "statement.pay";
      return button(t(key, { name }), () => whileBusy(work, () => record(order), fail));
    };
    redraw(choices, candidates.map(choice), candidates.length === 0 && h("small", {}, t("statement.no_candidates")));
  }

  draw();
  const head = h("div", { class: "spread" }, h("strong", {}, t("line_number", { line })), h("b", {}, money(amount, sale.settings.currency)));
  return { element: h("li", { class: "stack tight" }, h("div", {}, head, h("small", {}, text)), work, outcome), draw };
}
