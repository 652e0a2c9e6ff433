// Waitlist entries as a table, with what support can do for each.
/** @import { Details, Entry, Item } from "../lib/types.js" */
import { call, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field } from "../lib/forms.js";
import { badge, button, table } from "../lib/parts.js";
import { number, t, time } from "../lib/words.js";
import { causeText } from "./causes.js";
import { timelineButton } from "./timeline.js";

const MAX_PRIORITY = 1_000;

/** @param {Details} person */
export const nameOf = (person) => person.name ?? person.email ?? person.phone ?? person.account ?? person.cpf ?? t("person.erased");

/** @param {Details} person */
export function personCell(person) {
  const contacts = [person.email, person.phone].filter((contact) => contact && contact !== nameOf(person));
  return [h("strong", {}, nameOf(person)), h("small", {}, contacts.join(" · "))];
}

/**
 * @param {Entry[]} entries @param {(entry: Entry) => unknown} changed
 * @param {Item[]} [items] Of the one sale that they are all in. Without them, each row names its sale.
 */
export function entryTable(entries, changed, items) {
  const itemName = (/** @type {string} */ id) => items?.find((item) => item.id === id)?.name ?? id;
  const wish = (/** @type {Entry} */ { items: mix, quantity, wants }) =>
    mix ? Object.entries(mix).map(([id, count]) => `${number(count)} × ${itemName(id)}`).join(" + ") : `${number(quantity)} × ${wants.map(itemName).join(" / ")}`;
  const rows = entries.map((entry) => ({
    key: entry.id,
    cells: [
      [...personCell(entry), !items && h("a", { href: `#/sales/${entry.sale}/waitlist` }, entry.sale)],
      [wish(entry), h("small", {}, time(entry.joined_at))],
      [badge("entry", entry.state), whyNoOffer(entry)],
      entry.position === null ? "–" : number(entry.position),
      number(entry.priority),
    ],
    actions: actions(entry, changed),
  }));
  return table([t("column.person"), t("column.wants"), t("column.state"), t("column.position"), t("priority.button")], rows);
}

/** @param {Entry} entry */
function whyNoOffer({ passed_over, waits_for }) {
  if (passed_over) return h("small", { class: "alarming" }, t(`passed_over.${passed_over}`));
  return waits_for && h("small", {}, causeText(waits_for));
}

/** @param {Entry} entry @param {(entry: Entry) => unknown} changed */
function actions(entry, changed) {
  const name = nameOf(entry);
  const change = async (/** @type {string} */ action, /** @type {string} */ method, suffix = "", /** @type {object | undefined} */ body = undefined) => {
    const fresh = await call(method, `${salePath(entry.sale)}/entries/${entry.id}${suffix}`, { body });
    toast(t(`${action}.done`, { name }));
    await changed(fresh);
  };
  const askForPriority = () => {
    const input = h("input", { name: "priority", type: "number", min: -MAX_PRIORITY, max: MAX_PRIORITY, required: true, value: entry.priority });
    const words = { title: t("priority.title", { name }), help: t("priority.help"), confirm: t("save") };
    ask(words, [field(t("priority.button"), input)], () => change("priority", "PATCH", "", { priority: input.valueAsNumber }));
  };
  const askToRemove = () => ask({ title: t("remove.title", { name }), help: t("remove.help"), confirm: t("remove.button"), grave: true }, [], () => change("remove", "DELETE"));
  const timeline = timelineButton(entry.sale, { entry: entry.id }, name);
  if (!["waiting", "offered", "checkout"].includes(entry.state)) return [timeline];
  const small = { class: "small", about: name };
  return [
    timeline,
    button(t("priority.button"), askForPriority, small),
    button(t("resend.button"), () => change("resend", "POST", "/resend"), small),
    button(t("remove.button"), askToRemove, { ...small, class: "small grave" }),
    entry.passed_over === "unreachable" && button(t("retry.button"), () => change("retry", "POST", "/retry"), small),
  ];
}
