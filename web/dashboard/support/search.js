// The one box that finds people, orders and payments in every sale.
import { call, isSignedIn, readSales } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { problemNote } from "../lib/feedback.js";
import { field, form, submitButton } from "../lib/forms.js";
import { card, empty, pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { findUnmatched, paymentsCard } from "../views/unmatched.js";
import { contactsOf, nameOf, personUrl } from "./person.js";

/** @typedef {{records: string[], name: ?string, email: ?string, phone: ?string, sales: string[]}} FoundPerson */
/** @typedef {{people: FoundPerson[], holds: {id: string, sale: string, code: string}[], is_complete: boolean}} Found */

const [MIN_LENGTH, MAX_LENGTH] = [3, 300];

/** For the way back from a person's page. It is personal data, so it stays out of the address and the browser's history. */
let lastText = "";

export function forgetSearch() {
  lastText = "";
}

/** @param {AbortSignal} signal Of a view under People. */
export function forgetSearchOnLeaving(signal) {
  signal.addEventListener("abort", () => (isSignedIn() && location.hash.startsWith("#/people")) || forgetSearch());
}

/** @param {AbortSignal} signal */
export function searchView(signal) {
  forgetSearchOnLeaving(signal);
  const input = h("input", { type: "search", name: "q", value: lastText, required: true, minlength: MIN_LENGTH, maxlength: MAX_LENGTH, autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
  const [results, summary] = [h("div", { class: "stack", id: "found" }), h("p", { class: "unseen", role: "status" })];
  let searches = 0;

  /** @param {string} text @param {boolean} opensOnlyMatch */
  async function search(text, opensOnlyMatch) {
    const asked = ++searches;
    const [found, payments, sales] = await Promise.all([call("POST", "v1/admin/people/search", { body: { q: text } }), findUnmatched(text), readSales()]);
    if (signal.aborted || asked !== searches) return;
    lastText = text;
    const matches = matchesOf(found, new Map(sales.map(({ id, title }) => [id, title])));
    const count = matches.length + payments.length;
    if (opensOnlyMatch && count === 1 && matches.length === 1 && found.is_complete) return void (location.hash = matches[0].href);
    summary.textContent = t("people.found", { count });
    const line = (/** @type {(typeof matches)[number]} */ { href, name, contacts, sales }) =>
      h("li", { "data-key": href }, h("a", { href }, h("div", {}, h("strong", {}, name), h("small", {}, contacts)), h("small", {}, sales.join(" · "))));
    redraw(
      results,
      !found.is_complete && h("p", { class: "note warn" }, t("people.incomplete")),
      count === 0 && h("div", { class: "card" }, empty("search", t("people.none"))),
      matches.length > 0 && card({ title: t("people.found", { count: matches.length }), id: "matches" }, h("ul", {}, matches.map(line))),
      paymentsCard(payments, () => search(text, false)),
    );
  }

  const finder = form([field(t("people.find"), input, t("people.find_help"))], [submitButton(t("people.search"))], () => {
    redraw(results);
    return search(input.value.trim(), true);
  });
  // Coming back shows the list, and does not open the same person again.
  if (lastText) search(lastText, false).catch((error) => searches === 1 && redraw(results, problemNote(error)));
  else queueMicrotask(() => input.focus());
  return h("div", { class: "stack" }, pageHead(t("people.title"), t("people.help")), h("div", { class: "card", id: "people-search" }, finder), summary, results);
}

/** @param {Found} found @param {Map<string, string | undefined>} titles Of the sales, by id. */
function matchesOf({ people, holds }, titles) {
  const titleOf = (/** @type {string} */ id) => titles.get(id) ?? id;
  return [
    ...people.map((person) => ({ href: personUrl("record", person.records[0]), name: nameOf(person), contacts: contactsOf(person), sales: person.sales.map(titleOf) })),
    ...holds.map(({ id, code, sale }) => ({ href: personUrl("hold", id), name: t("orders.one", { code }), contacts: t("orders.no_name"), sales: [titleOf(sale)] })),
  ];
}
