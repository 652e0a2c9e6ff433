// The host's screen: the tables and the parties, for one hand on a phone. Several devices can show it at once.
/** @import { Desk, Done } from "./desk.js" */
/** @import { HostList, Party } from "./parties.js" */
import { can, read, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { button, empty, loading } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, setVocabulary, t, time } from "../lib/words.js";
import { hostDesk } from "./desk.js";
import { clockTime, hasTable, isRealWait, minutes, namesOf, quoteFor, secondsSince, waitText } from "./parties.js";
import { askToAdd } from "./party-form.js";
import { partyRow } from "./rows.js";
import { partySheet, walkInSheet } from "./sheets.js";
import { ignoreTaps, settling, whenStill } from "./steady.js";

const POLL_MS = 2_000;

/** How long the last step and its Undo stay on screen. */
const UNDO_MS = 15_000;

/** Time enough to serve the last parties, or to write them down. */
const CLEARING_WARNING_SECONDS = 30 * 60;

/** @type {Intl.DateTimeFormatOptions} */
const DAY_AND_TIME = { weekday: "long", hour: "numeric", minute: "2-digit" };

/** A phone shows one of these at a time. */
const PANES = /** @type {const} */ (["waiting", "seated", "recent"]);

/** @param {string} id @param {AbortSignal} signal */
export function hostView(id, signal) {
  const [head, trouble, body] = [h("div", { class: "host-head" }), h("div", { role: "alert", id: "trouble" }), h("div", { class: "stack tight" }, loading())];
  /** @type {Desk | undefined} */
  let desk;

  async function update() {
    if (desk) return desk.refresh();
    /** @type {HostList} */
    const first = await read(`${salePath(id)}/parties`);
    if (signal.aborted) return;
    setVocabulary(first.has_seats ? "tables" : "rentals");
    desk = fillScreen(id, first, head, body, signal);
  }

  poll(signal, POLL_MS, update, (error) => redraw(trouble, troubleNote(error)));
  return h("div", { class: "stack tight", id: "host" }, head, trouble, body);
}

/** @param {string} id @param {HostList} first @param {HTMLElement} head @param {HTMLElement} body @param {AbortSignal} signal */
function fillScreen(id, first, head, body, signal) {
  const [notes, tables, panes] = [h("div", { class: "stack tight" }), h("div", { class: "tables", id: "tables" }), h("div", { class: "panes" })];
  const [clearing, switcher] = [h("p", { class: "help", id: "clearing" }), h("div", { class: "switcher" })];
  const [lastStep, toCall] = [h("div", { role: "status", id: "last-step" }), h("div", { role: "status", class: "unseen" })];
  const requestDraw = whenStill(draw, signal);
  const desk = hostDesk(salePath(id), first, { changed: requestDraw, done: showDone });
  /** @type {(typeof PANES)[number]} */
  let shown = "waiting";
  let fading = 0;
  /** @type {() => unknown} */
  let updateDialog = () => {};

  function draw() {
    const list = desk.list();
    const groups = grouped(list);
    const uncalled = list.parties.filter(({ state }) => state === "to_call");
    document.title = `${uncalled.length > 0 ? `(${uncalled.length}) ` : ""}${list.title} · Vez`;
    settling(panes, () => {
      redraw(head, heading(id, list));
      redraw(notes, clearingWarning(list), closedNote(list));
      notes.hidden = !notes.hasChildNodes();
      redraw(tables, tableButtons(desk));
      redraw(panes, PANES.map((name) => pane(name, groups[name])));
    });
    redraw(clearing, list.clears_at && t("host.clears", { time: time(list.clears_at, DAY_AND_TIME, list.time_zone) }));
    redraw(switcher, PANES.map((name) => switchButton(name, groups[name].length, name === "waiting" && uncalled.length > 0)));
    redraw(toCall, uncalled.length > 0 && t("host.to_call", { names: namesOf(uncalled) }));
    updateDialog();
  }

  /** @param {(typeof PANES)[number]} name @param {Party[]} parties */
  function pane(name, parties) {
    const rows = parties.map((party) => partyRow(desk, party, () => (updateDialog = partySheet(desk, party))));
    const content = rows.length > 0 ? h("ul", {}, rows) : empty(name === "recent" ? "clock" : "people", t(`host.${name}.none`));
    return h("section", { id: name, class: name === shown && "shown" }, h("h2", {}, t(`host.${name}`), name !== "recent" && ` · ${number(rows.length)}`), content);
  }

  /** @param {(typeof PANES)[number]} name @param {number} count @param {boolean} isUrgent */
  function switchButton(name, count, isUrgent) {
    const attributes = { type: "button", id: `show-${name}`, "aria-pressed": String(name === shown), onclick: () => show(name) };
    return h("button", attributes, t(`host.${name}`), name !== "recent" && h("span", { class: isUrgent ? "count" : "tally" }, number(count)));
  }

  /** @param {(typeof PANES)[number]} name */
  function show(name) {
    shown = name;
    // Rows that only come into sight have not moved under a finger.
    for (const section of panes.children) section.classList.toggle("shown", section.id === name);
    requestDraw(true);
    scrollTo(0, 0);
  }

  /** @param {Done} done */
  function showDone({ text, undo }) {
    lastStep.replaceChildren(h("div", { class: "last-step" }, h("span", {}, text), undo && button(t("host.undo"), undo, { icon: "undo", id: "undo" })));
    ignoreTaps(lastStep);
    clearTimeout(fading);
    fading = setTimeout(() => lastStep.replaceChildren(), UNDO_MS);
  }

  const add = button(t("host.add"), () => (updateDialog = askToAdd(desk)), { icon: "plus", class: "primary", id: "add-party" });
  body.replaceChildren(notes, tables, panes, clearing, toCall, h("div", { class: "host-end" }, lastStep, switcher, add));
  draw();
  return desk;
}

/** Those who need the host come first. @param {HostList} list */
function grouped({ parties, recent }) {
  const urgency = (/** @type {Party} */ party) => (party.state === "to_call" ? 0 : hasTable(party) ? 1 : 2);
  const seatedAt = (/** @type {Party} */ party) => Date.parse(party.seated_at ?? "");
  return {
    waiting: parties.filter(({ state }) => state !== "seated").sort((one, other) => urgency(one) - urgency(other)),
    seated: parties.filter(({ state }) => state === "seated").sort((one, other) => seatedAt(one) - seatedAt(other)),
    recent: recent.filter(({ state }) => state !== "removed"),
  };
}

/** @param {string} id @param {HostList} list */
function heading(id, { title }) {
  const links = [
    h("a", { href: `#/sales/${id}/host/summary` }, t("summary.link")),
    h("a", { href: `s/${id}/poster`, target: "_blank" }, t("host.poster")),
    can("view") && h("a", { href: `#/sales/${id}/live`, id: "manage" }, t("host.manage")),
  ];
  return [h("h1", {}, title), h("nav", { "aria-label": t("sale.tabs") }, links)];
}

/** Why guests cannot join, or are not being called. @param {HostList} list */
function closedNote({ state, guests_join_at, time_zone }) {
  const opening = guests_join_at && t("host.opens", { time: time(guests_join_at, DAY_AND_TIME, time_zone) });
  const text = state === "open" ? opening : t(`host.sale.${state}`);
  return text && h("p", { class: `note ${state === "open" ? "" : "warn"}`, id: "closed" }, icon(state === "paused" ? "pause" : "clock"), text);
}

/** Shown only if a party would lose its place or its table. @param {HostList} list */
function clearingWarning(list) {
  const seconds = -secondsSince(list, list.clears_at);
  if (!list.clears_at || list.parties.length === 0 || seconds > CLEARING_WARNING_SECONDS) return null;
  const title = t("host.clears.soon", { left: minutes(Math.max(1, Math.ceil(seconds / 60)) * 60), time: clockTime(list, list.clears_at) });
  return h("p", { class: "note warn", id: "clearing-soon" }, icon("alert"), h("span", {}, h("strong", {}, title), " ", t("host.clears.soon.help")));
}

/** A kind of table that has one free is a button, which seats a walk-in. @param {Desk} desk */
function tableButtons(desk) {
  const list = desk.list();
  return list.items.map((item) => {
    const name = h("strong", {}, item.name);
    const wait = quoteFor(list, item.seats ?? 1, item.id);
    const forecast = wait === null || isRealWait(wait) ? waitText(wait) : t("host.wait.short");
    if (item.free === 0) return h("div", { "data-key": item.id }, name, h("span", {}, t("host.table.none")), item.stock > 0 && h("small", {}, forecast));
    const attributes = { type: "button", class: "good", "data-key": item.id, "aria-haspopup": "dialog", onclick: () => walkInSheet(desk, item) };
    return h("button", attributes, name, h("span", {}, t("host.table.free", { count: item.free })), h("small", {}, t("host.table.walk_in")));
  });
}
