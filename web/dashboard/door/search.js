// Finding tickets at the door by the buyer's name or the order's code.
/** @import { Ticket } from "../lib/types.js" */
/** @import { DoorOrder, DoorSale, Request } from "./requests.js" */
import { read } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { problemNote } from "../lib/feedback.js";
import { field } from "../lib/forms.js";
import { badge, button, empty } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { admissionText } from "../sale/tickets.js";
import { ticketIn } from "./requests.js";

const TYPING_PAUSE_MS = 300;
const MIN_SEARCH_LENGTH = 2;
const MAX_SEARCH_LENGTH = 100;

/** More do not fit a phone, and one more letter is quicker than scrolling. */
const MAX_ORDERS = 10;

/** @param {DoorSale} sale @param {() => string} door @param {(request: Request) => Promise<void>} act */
export function ticketSearch(sale, door, act) {
  const input = h("input", { type: "search", maxlength: 2 * MAX_SEARCH_LENGTH, autocomplete: "off", autocapitalize: "none", autocorrect: "off", enterkeyhint: "search", oninput: typed });
  const list = h("div", { class: "stack tight", id: "found" });
  /** @type {DoorOrder[] | undefined} */
  let found;
  let [typing, searches] = [0, 0];

  function typed() {
    clearTimeout(typing);
    typing = setTimeout(() => input.isConnected && search(), TYPING_PAUSE_MS);
  }

  /** A handheld scanner types the code, and then Enter. @param {SubmitEvent} event */
  function submitted(event) {
    event.preventDefault();
    clearTimeout(typing);
    const ticket = ticketIn(input.value);
    if (ticket) input.value = "";
    else input.blur();
    void (ticket ? act({ action: "admit", ticket, door: door() }) : search());
  }

  async function search() {
    const [text, own] = [input.value.trim().slice(0, MAX_SEARCH_LENGTH), ++searches];
    try {
      const fresh = text.length < MIN_SEARCH_LENGTH || ticketIn(text) ? undefined : await find(text);
      if (own !== searches) return;
      found = fresh;
      draw();
    } catch (error) {
      if (own !== searches) return;
      found = undefined;
      redraw(list, problemNote(error));
    }
  }

  /** Unpaid and cancelled orders show only if no paid one matches, to say why there is no ticket. @param {string} q */
  async function find(q) {
    /** @type {{data: DoorOrder[]}} */
    const { data } = await read(`${sale.path}/tickets?${new URLSearchParams({ q })}`);
    const paid = data.filter(({ tickets }) => tickets.length > 0);
    return paid.length ? paid : data;
  }

  function draw() {
    if (!found) return redraw(list);
    redraw(list, found.length ? found.slice(0, MAX_ORDERS).map(orderCard) : empty("search", t("orders.no_match")), found.length > MAX_ORDERS && h("p", { class: "help" }, t("door.more")));
  }

  /** @param {DoorOrder} order */
  function orderCard({ code, state, name, tickets }) {
    const head = h("div", { class: "spread" }, h("div", {}, h("strong", {}, name ?? t("orders.no_name")), h("small", {}, code)), tickets.length === 0 && state && badge("order", state));
    return h("div", { class: "card", "data-key": code }, head, tickets.length > 0 && h("ul", {}, tickets.map((ticket, index) => ticketRow(ticket, `${code}, ${index + 1}`))));
  }

  /** @param {Ticket} ticket @param {string} about */
  function ticketRow({ id, item, admissions }, about) {
    const here = admissions.filter((admission) => !admission.door || !door() || admission.door === door()).at(-1);
    // Undo names the admission's own door, or it would also take back those at other doors.
    const action = here
      ? button(t("door.undo"), () => act({ action: "undo", ticket: id, door: here.door ?? "" }), { about, class: "undo" })
      : button(t("door.admit"), () => act({ action: "admit", ticket: id, door: door() }), { about, class: "primary" });
    return h("li", { class: "spread", "data-key": id }, h("div", {}, sale.items[item] ?? item, admissions.map((admission) => h("small", { class: "alarming" }, admissionText(admission, sale.time_zone)))), action);
  }

  return {
    element: h("div", { class: "stack tight", id: "finder", hidden: true }, h("form", { role: "search", onsubmit: submitted }, field(t("door.search_hint"), input)), list),
    input,
    draw,
    /** Shows an order as the server has just given it. @param {DoorOrder} fresh */
    update(fresh) {
      found = found?.map((order) => (order.code === fresh.code ? fresh : order));
      draw();
    },
  };
}
