// A party's row: who it is, where it stands, and the steps that usually come next.
/** @import { Desk } from "./desk.js" */
/** @import { HostList, Party, Step } from "./parties.js" */
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { clockTime, isRealWait, itemName, minutes, nameOf, secondsSince, waitText } from "./parties.js";

/** The step that left a party in each state. @type {Record<string, Step>} */
const ENDED_BY = { done: "free", no_show: "no_show", left: "leave" };

/** @param {Desk} desk @param {Party} party @param {(party: Party) => void} open Shows all that can be done with it. */
export function partyRow(desk, party, open) {
  const list = desk.list();
  const content = [
    h("span", { class: "size" }, icon(list.has_seats ? "people" : "stock"), h("b", {}, String(party.size)), h("span", { class: "unseen" }, ` ${t("host.size_unit", { count: party.size })}, `)),
    h("span", { class: "who" }, h("strong", {}, nameOf(party)), standing(list, party), party.note && h("span", { class: "party-note" }, party.note)),
  ];
  const head = party.ended_at ? h("div", { class: "party-head" }, content) : h("button", { type: "button", class: "party-head", "aria-haspopup": "dialog", onclick: () => open(party) }, content, icon("more"));
  // With the state in the key, a button is never reused for another step.
  return h("li", { class: `party is-${party.state}`, "data-key": `${party.id} ${party.state}` }, head, party.state === "to_call" && phoneLinks(list, party), h("div", { class: "steps" }, usualSteps(desk, party)));
}

/** What it waits for, and for how long. @param {HostList} list @param {Party} party */
export function standing(list, party) {
  const { state, quoted_seconds, joined_at } = party;
  const item = itemName(list, party.item);
  const waited = secondsSince(list, joined_at);
  const line = (/** @type {string} */ text, /** @type {boolean} */ isOverdue = false) => h("span", { class: isOverdue ? "overdue" : "help" }, text);
  const lead = (/** @type {string} */ text) => h("span", { class: "standing" }, text);
  const severalItems = list.has_seats || list.items.length > 1;
  if (party.ended_at) return [line([t(`host.state.${state}`), state === "done" && severalItems && item, clockTime(list, party.ended_at)].filter(Boolean).join(" · "))];
  if (state === "seated") {
    const usual = list.items.find(({ id }) => id === party.item)?.usual_seconds ?? Infinity;
    const seconds = secondsSince(list, party.seated_at);
    return [lead(item), line(t(seconds > usual ? "host.seated_long" : "host.seated_for", { time: minutes(seconds) }), seconds > usual)];
  }
  if (state === "waiting" || state === "late") {
    const forecast = state === "late" ? t("host.state.late", { time: clockTime(list, party.late_until) }) : waitText(party.wait_seconds === null ? null : Math.max(60, party.wait_seconds));
    const history = isRealWait(quoted_seconds) ? t("host.waited_of", { time: minutes(waited), quote: minutes(quoted_seconds) }) : t("host.waited", { time: minutes(waited) });
    return [lead(!list.has_seats && severalItems ? `${item} · ${forecast}` : forecast), line(history, isRealWait(quoted_seconds) && waited > quoted_seconds + 60)];
  }
  const left = minutes(Math.ceil(-secondsSince(list, party.called_until) / 60) * 60);
  return [lead(t(`host.state.${state}`, { time: left })), line(item)];
}

/** @param {HostList} list @param {Party} party */
export function phoneLinks(list, party) {
  const digits = party.phone?.replace(/\D/g, "");
  if (!digits) return null;
  const isReady = party.state !== "waiting" && party.state !== "late" && party.state !== "seated";
  const text = isReady ? `?text=${encodeURIComponent(t("host.whatsapp_text", { title: list.title }))}` : "";
  return h(
    "div",
    { class: "steps" },
    h("a", { class: "button", href: `tel:+${digits}`, "aria-label": `${t("host.phone_them")}: ${nameOf(party)}` }, icon("phone"), t("host.phone_them")),
    h("a", { class: "button", href: `https://wa.me/${digits}${text}`, target: "_blank", rel: "noreferrer", "aria-label": `WhatsApp: ${nameOf(party)}` }, icon("message"), "WhatsApp"),
  );
}

/** The label of `call`, which does something else in each state. @param {Party} party */
export const callLabel = ({ state }) => t(state === "called" ? "host.call_again" : state === "to_call" || state === "calling" ? "host.called_them" : "host.call_now");

/** @param {Desk} desk @param {Party} party */
function usualSteps(desk, party) {
  const about = nameOf(party);
  const step = (/** @type {Exclude<Step, "add">} */ name, label = t(`host.${name}`), kind = "") => button(label, () => desk.step(party, name), { about, class: kind });
  const seat = step("seat", undefined, party.state === "to_call" ? "" : "primary");
  if (ENDED_BY[party.state]) return [button(t("host.undo"), () => desk.undo(party, ENDED_BY[party.state]), { about })];
  if (party.state === "seated") return [step("free")];
  if (party.state === "called") return [step("no_show"), seat];
  if (party.state === "to_call") return [step("call", callLabel(party), "primary"), seat];
  return party.state === "next" || party.state === "calling" ? [step("call", callLabel(party)), seat] : [];
}
