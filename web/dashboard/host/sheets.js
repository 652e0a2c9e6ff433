// The choices that rise from the bottom of the screen: all the steps for a party, and the size of a walk-in.
/** @import { Child } from "../lib/dom.js" */
/** @import { Desk } from "./desk.js" */
/** @import { HostItem, Party } from "./parties.js" */
import { idempotencyKey } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { openDialog } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { hasTable, isCalled, isWithinReach, itemsFor, nameOf, namesOf } from "./parties.js";
import { askToEdit } from "./party-form.js";
import { callLabel, phoneLinks, standing } from "./rows.js";

/** @typedef {(action: () => unknown) => () => unknown} Closing Makes an action close the sheet first. */

/** @param {string} title @param {(closing: Closing) => Child} content */
function openSheet(title, content) {
  const dialog = openDialog(title, (close) => [content((action) => () => (close(), action())), button(t("dismiss"), close)]);
  dialog.className = "sheet";
  // Its own box has no padding, so this is a tap outside it. The second tap of a double tap does not count.
  dialog.onclick = ({ target, detail }) => void (target === dialog && detail <= 1 && dialog.close());
  return dialog;
}

/** Gives a function that brings the sheet up to date. @param {Desk} desk @param {Party} opened */
export function partySheet(desk, opened) {
  const body = h("div", { class: "stack tight" });
  let draw = () => {};
  const dialog = openSheet(`${nameOf(opened)} · ${t("host.size_of", { count: opened.size })}`, (closing) => {
    draw = () => {
      const party = desk.find(opened.id);
      // Another host has dealt with it, and other buttons would come under the finger.
      if (!party || party.ended_at || party.seated_at !== opened.seated_at) return dialog.close();
      redraw(body, h("p", { class: "who" }, standing(desk.list(), party), party.note && h("span", { class: "party-note" }, party.note), party.phone && h("span", { class: "help" }, party.phone)), stepsFor(desk, party, closing));
    };
    return body;
  });
  draw();
  return () => dialog.open && draw();
}

/** @param {Desk} desk @param {Party} party @param {Closing} closing */
function stepsFor(desk, party, closing) {
  const list = desk.list();
  const edit = button(t("edit"), closing(() => askToEdit(desk, party)));
  const step = (/** @type {"call" | "free" | "no_show" | "leave"} */ name, label = t(`host.${name}`)) => button(label, closing(() => desk.step(party, name)));
  if (party.state === "seated") {
    const steps = h("div", { class: "steps" }, button(t("host.undo_seat"), closing(() => desk.undo(party, "seat")), { icon: "undo" }), edit, step("free"));
    return [phoneLinks(list, party), steps];
  }
  const call = step("call", callLabel(party));
  call.disabled = !hasTable(party) && !itemsFor(list, party).some((item) => isWithinReach(list, party, item));
  const items = list.has_seats ? list.items : itemsFor(list, party);
  return [
    phoneLinks(list, party),
    h("h3", {}, t(hasTable(party) ? "host.seat_at" : "host.seat_out_of_turn")),
    h("div", { class: "seats" }, items.map((item) => seatButton(desk, party, item, closing))),
    h("div", { class: "steps" }, call, edit, step("no_show"), step("leave")),
  ];
}

/** @param {Desk} desk @param {Party} party @param {HostItem} item @param {Closing} closing */
function seatButton(desk, party, item, closing) {
  const list = desk.list();
  const isOwn = hasTable(party) && party.item === item.id;
  const holders = list.parties.filter((other) => hasTable(other) && other.item === item.id);
  const unaware = holders.filter((other) => !isCalled(other));
  const element = button(item.name, closing(() => desk.step(party, "seat", item.id)), { class: isOwn ? "primary" : "" });
  element.disabled = !isOwn && !isWithinReach(list, party, item);
  let state = t("host.table.held", { names: namesOf(unaware.length > 0 ? unaware : holders) });
  if (isOwn) state = t("host.table.own");
  else if (item.free > 0) state = t("host.table.free", { count: item.free });
  else if (holders.length === 0) state = t("host.table.none");
  element.append(h("small", {}, (item.seats ?? Infinity) < party.size ? `${state} · ${t("host.table.small")}` : state));
  return element;
}

/** @param {Desk} desk @param {HostItem} item */
export function walkInSheet(desk, item) {
  const most = item.seats ?? Math.min(item.free, desk.list().largest_party);
  const once = idempotencyKey();
  openSheet(t("host.walk_in", { item: item.name }), (closing) => {
    const sizes = Array.from({ length: most }, (_, index) => button(String(index + 1), closing(() => desk.seatWalkIn(index + 1, item.id, once))));
    return h("fieldset", {}, h("legend", {}, t("host.size")), h("div", { class: "sizes" }, sizes));
  });
}
