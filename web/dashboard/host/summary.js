// A day's summary: who was seated, who was lost, and how true the quotes were.
/** @import { HostList } from "./parties.js" */
import { read, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { field, select } from "../lib/forms.js";
import { card, empty, facts, loading, pageHead } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, setVocabulary, t, time } from "../lib/words.js";
import { clockTime, minutes } from "./parties.js";

const POLL_MS = 15_000;

/** @typedef {{joined_at: string, size: number, quoted_seconds: number | null, waited_seconds: number}} Wait */

/**
 * @typedef {{date: string | null, dates: string[], waits: Wait[]}
 *   & Record<"parties" | "seated" | "guests" | "walk_aways" | "no_shows" | "unserved", number>
 *   & Record<"quoted_seconds" | "waited_seconds" | "error_seconds", number | null>} Summary
 */

/** @param {string} id @param {AbortSignal} signal */
export function summaryView(id, signal) {
  const [head, trouble, body] = [h("div"), h("div", { role: "alert", id: "trouble" }), h("div", { class: "stack" }, loading())];
  const days = select({ id: "day", onchange: () => ((chosen = days.value), refresh()) }, []);
  const picker = field(t("summary.day"), days);
  let chosen = "";
  /** @type {HostList | undefined} */
  let list;

  async function update() {
    /** @type {[HostList, Summary]} */
    const [sale, summary] = await Promise.all([list ?? read(`${salePath(id)}/parties`), read(`${salePath(id)}/summary${chosen && `?date=${chosen}`}`)]);
    if (signal.aborted) return;
    list = sale;
    setVocabulary(sale.has_seats ? "tables" : "rentals");
    redraw(head, pageHead(t("summary.title"), sale.title, h("a", { class: "button", href: `#/sales/${id}/host` }, t("summary.back"))));
    redraw(days, summary.dates.map((date) => h("option", { value: date, "data-key": date }, time(date, { dateStyle: "full" }, "UTC"))));
    days.value = chosen || (summary.date ?? "");
    picker.hidden = summary.dates.length === 0;
    redraw(body, summary.parties === 0 ? empty("people", t("summary.none")) : [countsCard(summary), waitsCard(sale, summary)]);
  }

  picker.hidden = true;
  const refresh = poll(signal, POLL_MS, update, (error) => redraw(trouble, troubleNote(error)));
  return h("div", { class: "stack", id: "summary" }, head, trouble, picker, body);
}

/** @param {Summary} summary */
function countsCard(summary) {
  const names = /** @type {const} */ (["seated", "guests", "walk_aways", "no_shows", "unserved"]);
  return h("div", { class: "tiles" }, card({ title: t("summary.parties", { count: summary.parties }), id: "counts" }, facts(names.map((name) => [t(`summary.${name}`), number(summary[name])]))));
}

/** @param {HostList} list @param {Summary} summary */
function waitsCard(list, summary) {
  const head = { title: t("summary.waits"), id: "waits" };
  if (summary.waits.length === 0) return card(head, empty("check", t("summary.no_waits")));
  const shown = (/** @type {number | null} */ seconds) => (seconds === null ? "–" : minutes(seconds));
  const longest = Math.max(60, ...summary.waits.flatMap((wait) => [wait.quoted_seconds ?? 0, wait.waited_seconds]));
  const bar = (/** @type {"quoted" | "waited"} */ kind, /** @type {number | null} */ seconds) =>
    h("div", { class: `wait is-${kind}` }, h("span", {}, t(`summary.${kind}`)), h("div", {}, h("i", { style: `width: ${(100 * (seconds ?? 0)) / longest}%` })), h("b", {}, shown(seconds)));
  const rows = summary.waits.map((wait) => h("li", {}, h("strong", {}, `${clockTime(list, wait.joined_at)} · ${t("host.size_of", { count: wait.size })}`), bar("quoted", wait.quoted_seconds), bar("waited", wait.waited_seconds)));
  const medians = facts([
    [t("summary.quoted"), shown(summary.quoted_seconds)],
    [t("summary.waited"), shown(summary.waited_seconds)],
    [t("summary.error"), shown(summary.error_seconds)],
  ]);
  return card({ ...head, help: t("summary.waits.help") }, h("div", { class: "tiles" }, medians), h("ul", {}, rows));
}
