// The door: a page for a phone, which lets each ticket in once.
/** @import { Child } from "../lib/dom.js" */
/** @import { Checked, DoorSale, Request } from "./requests.js" */
import { can, read, readSales, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { explain, troubleNote } from "../lib/feedback.js";
import { select } from "../lib/forms.js";
import { button, empty, loading } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { stored } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { ticketIn, ticketRequests } from "./requests.js";
import { allowSound, resultCard, signalResult, ticketFacts } from "./result.js";
import { mayUseCamera, scanner } from "./scanner.js";
import { ticketSearch } from "./search.js";

const POLL_MS = 5_000;

/** A result stays this long before the camera may replace it, so that it is seen. */
const READING_MS = 1_200;

/** Undo appears where Let in was, so for this long it ignores the second half of a double tap. */
const SETTLING_MS = 600;

/** Then an admission loses its green, so that it is not taken for that of the next person. */
const FRESH_MS = 4_000;

/** @param {string} id @param {string} ticket From a QR code's link, or empty. @param {AbortSignal} signal */
export function doorView(id, ticket, signal) {
  const path = salePath(id);
  const [head, trouble, body] = [h("div", { class: "spread" }), h("div", { role: "alert", id: "trouble" }), h("div", { class: "stack tight" }, loading())];
  let isOpen = false;

  async function update() {
    /** @type {DoorSale} */
    const sale = { ...(await read(`${path}/door`)), id, path };
    const { admissions } = sale;
    const isHosted = admissions === null && (await readSales()).some((listed) => listed.id === id && listed.hosted);
    if (signal.aborted) return;
    if (isHosted) return location.replace(`#/sales/${id}/host`);
    document.title = `${t("tab.door")} · ${sale.title} · Vez`;
    redraw(head, h("h1", {}, h("a", { href: can("view") ? `#/sales/${id}` : "#/" }, sale.title)), admissions !== null && h("b", { id: "admissions" }, t("door.count", { count: admissions })));
    if (isOpen) return;
    if (admissions === null) return redraw(body, empty("ticket", t(can("manage") ? "door.no_tickets" : "door.without_tickets")));
    isOpen = true;
    body.replaceChildren(...door(sale, refresh, ticket, signal));
  }

  const refresh = poll(signal, POLL_MS, update, (error) => redraw(trouble, troubleNote(error)));
  return h("div", { class: "stack tight", id: "door" }, head, trouble, body);
}

/** @param {DoorSale} sale @param {() => Promise<void>} refresh @param {string} linked @param {AbortSignal} signal */
function door(sale, refresh, linked, signal) {
  const ask = ticketRequests(sale.path);
  const choice = doorChoice(sale);
  const warning = h("p", { class: "note warn", id: "door-warning" }, t("door.passes"));
  const warn = () => (warning.hidden = choice.value !== "" || !hasPasses(sale));
  const result = h("div", { id: "result", role: "status" });
  const camera = scanner(signal, scanned);
  const search = ticketSearch(sale, () => choice.value, act);
  /** The ticket that is on screen and has only been read. */
  let reading = "";
  let [isBusy, shownAt, fading] = [false, -Infinity, 0];

  /** @param {string} outcome @param {(Child | Child[])[]} content */
  function show(outcome, ...content) {
    const card = resultCard(outcome, ...content);
    result.replaceChildren(card);
    shownAt = performance.now();
    clearTimeout(fading);
    if (outcome === "admitted") fading = setTimeout(() => card.classList.add("past"), FRESH_MS);
  }

  /** @param {string} text */
  function scanned(text) {
    if (isBusy || performance.now() - shownAt < READING_MS) return false;
    const ticket = ticketIn(text);
    if (ticket) void act({ action: "admit", ticket, door: choice.value });
    else {
      show("unknown");
      signalResult(false);
    }
    return true;
  }

  /** @param {Request} request */
  async function act(request) {
    if (isBusy) return;
    isBusy = true;
    reading = request.action === "read" ? request.ticket : "";
    show("checking");
    const checked = await ask(request).then(
      (checked) => (checked ? showChecked(checked, request) : show("unknown"), checked),
      (error) => show("failed", explain(error), button(t("door.retry"), () => act(request))),
    );
    isBusy = false;
    if (request.action === "admit" && !signal.aborted) signalResult(checked?.result === "admitted");
    if (request.action !== "read") void refresh();
    else if (request.door !== choice.value) readAgain();
  }

  /** Whether a ticket is valid depends on the door. */
  function readAgain() {
    if (reading) void act({ action: "read", ticket: reading, door: choice.value });
  }

  /** @param {Checked} checked @param {Request} request */
  function showChecked(checked, request) {
    const { ticket } = request;
    const admit = ["valid", "undone"].includes(checked.result) && button(t("door.admit"), () => act({ action: "admit", ticket, door: choice.value }), { class: "primary" });
    const undo = checked.result === "admitted" && button(t("door.undo"), () => act({ ...request, action: "undo" }), { class: "undo" });
    show(checked.result, ticketFacts(sale, checked), admit, undo);
    search.update(checked.order);
    for (const part of [result, search.element]) part.classList.add("settling");
    setTimeout(() => [result, search.element].forEach((part) => part.classList.remove("settling")), SETTLING_MS);
  }

  /** @param {boolean} isScanning */
  function switchTo(isScanning) {
    camera.element.hidden = !isScanning;
    search.element.hidden = isScanning;
    camera.turn(isScanning);
    if (!isBusy) result.replaceChildren();
    reading = "";
    history.replaceState(null, "", `#/sales/${sale.id}/door`);
    if (!isScanning) search.input.select();
  }

  choice.addEventListener("change", () => {
    warn();
    search.draw();
    readAgain();
  });
  search.input.addEventListener("input", () => isBusy || result.replaceChildren());
  document.addEventListener("click", allowSound, { signal });
  warn();

  // A link only reads its ticket, so that a preview or a reload lets nobody in.
  camera.element.hidden = Boolean(linked);
  if (!linked) void mayUseCamera().then((may) => may && search.element.hidden && camera.turn(true));
  else if (ticketIn(linked)) void act({ action: "read", ticket: linked, door: choice.value });
  else show("unknown");

  const modes = h("div", { class: "modes" }, button(t("door.search"), () => switchTo(false), { icon: "search" }), button(t("door.scan"), () => switchTo(true), { icon: "scan" }));
  return [choice, warning, camera.element, search.element, h("div", { class: "door-end stack tight" }, result, modes)];
}

/** Whether an item is in several quotas, and so could come in at several doors. @param {DoorSale} sale */
function hasPasses({ doors }) {
  const items = doors.flatMap((quota) => quota.items);
  return new Set(items).size < items.length;
}

/** It is kept on the phone, since a camera app opens each ticket in a new tab. @param {DoorSale} sale */
function doorChoice({ id, doors }) {
  const key = `vez.door.${id}`;
  const options = [["", t("door.all")], ...doors.map((quota) => [quota.id, t("door.only", { quota: quota.id })])];
  const remember = () => stored("localStorage", (storage) => storage.setItem(key, choice.value));
  const choice = select({ id: "door-choice", "aria-label": t("door.choice"), hidden: doors.length === 0, onchange: () => void remember() }, options, stored("localStorage", (storage) => storage.getItem(key)) ?? "");
  return choice;
}
