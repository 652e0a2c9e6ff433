// Waitlist entries in words, with what support can do for each.
/** @import { Entry } from "../lib/types.js" */
/** @import { NamedSale } from "./order.js" */
import { call, can, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field } from "../lib/forms.js";
import { badge, button, table } from "../lib/parts.js";
import { number, t } from "../lib/words.js";
import { contactsOf, nameOf, personLink } from "../support/person.js";
import { causeText } from "./causes.js";
import { itemName, saleTime } from "./order.js";
import { timelineButton } from "./timeline.js";

/** @typedef {Entry & {person: string | null, has_channel: boolean}} ListedEntry */

const MAX_PRIORITY = 1_000;

/** @param {Entry} entry */
const isLive = ({ state }) => ["waiting", "offered", "checkout"].includes(state);

/** @param {NamedSale} sale @param {Pick<Entry, "items" | "quantity" | "wants">} wish */
export function wishText(sale, { items: mix, quantity, wants }) {
  if (mix) return Object.entries(mix).map(([id, count]) => `${number(count)} × ${itemName(sale, id)}`).join(" + ");
  return `${number(quantity)} × ${wants.map((id) => itemName(sale, id)).join(" / ")}`;
}

/** @param {NamedSale} sale @param {ListedEntry[]} entries @param {() => unknown} changed */
export function entryTable(sale, entries, changed) {
  const rows = entries.map((entry) => ({
    key: entry.id,
    cells: [
      [entry.person ? personLink("record", entry.person, nameOf(entry)) : h("strong", {}, nameOf(entry)), h("small", {}, contactsOf(entry))],
      [wishText(sale, entry), h("small", {}, saleTime(sale, entry.joined_at))],
      entryStanding(entry),
      entry.position === null ? "–" : number(entry.position),
      number(entry.priority),
    ],
    actions: entryActions(entry, changed),
  }));
  return table([t("column.person"), t("column.wants"), t("column.state"), t("column.position"), t("priority.button")], rows);
}

/** Its badge, and then why it has no offer or gets no message. @param {ListedEntry} entry */
export function entryStanding(entry) {
  const { state, passed_over, waits_for, has_channel } = entry;
  return [
    // A party at a table buys nothing.
    badge("entry", entry.size && state === "done" ? "served" : state),
    passed_over ? h("small", { class: "alarming" }, t(`passed_over.${passed_over}`)) : waits_for && h("small", {}, causeText(waits_for)),
    isLive(entry) && !has_channel && h("small", { class: state === "offered" && "alarming" }, t("resend.no_channel")),
  ];
}

/** @param {ListedEntry} entry @param {() => unknown} changed */
export function entryActions(entry, changed) {
  const name = nameOf(entry);
  const change = async (/** @type {string} */ action, /** @type {string} */ method, suffix = "", /** @type {object | undefined} */ body = undefined) => {
    await call(method, `${salePath(entry.sale)}/entries/${entry.id}${suffix}`, { body });
    toast(t(`${action}.done`, { name }));
    await changed();
  };
  const askForPriority = () => {
    const input = h("input", { name: "priority", type: "number", min: -MAX_PRIORITY, max: MAX_PRIORITY, required: true, value: entry.priority });
    const words = { title: t("priority.title", { name }), help: t("priority.help"), confirm: t("save") };
    ask(words, [field(t("priority.button"), input)], () => change("priority", "PATCH", "", { priority: input.valueAsNumber }));
  };
  const askToRemove = () => ask({ title: t("remove.title", { name }), help: t("remove.help"), confirm: t("remove.button"), grave: true }, [], () => change("remove", "DELETE"));
  const timeline = timelineButton(entry.sale, { entry: entry.id }, name);
  if (!isLive(entry)) return [timeline];
  const small = { class: "small", about: name };
  return [
    timeline,
    can("manage") && button(t("priority.button"), askForPriority, small),
    entry.has_channel && button(t("resend.button"), () => change("resend", "POST", "/resend"), small),
    can("manage") && button(t("remove.button"), askToRemove, { ...small, class: "small grave" }),
    entry.passed_over === "unreachable" && button(t("retry.button"), () => change("retry", "POST", "/retry"), small),
  ];
}
