// Asking the server about a ticket, over a network that may lose the answer.
/** @import { Ticket } from "../lib/types.js" */
import { Problem, call, idempotencyKey } from "../lib/api.js";

/** People wait at the door, so a try is given up sooner than elsewhere. */
const TRY_MS = 4_000;
const TRIES = 3;
const BETWEEN_TRIES_MS = 400;

/** @typedef {{id: string, path: string, title: string, time_zone: string, doors: {id: string, items: string[]}[], items: Record<string, string>, admissions: number | null}} DoorSale */
/** @typedef {{code: string, state: string | null, name: string | null, tickets: Ticket[]}} DoorOrder */
/** @typedef {{result: string, ticket: string, item: string, order: DoorOrder}} Checked */

/** An empty `door` is one for all tickets. @typedef {{action: "read" | "admit" | "undo", ticket: string, door: string}} Request */

/** The id in a QR code's text, or in what a handheld scanner typed. @param {string} text */
export const ticketIn = (text) => text.trim().match(/(?:^|\/t\/)(t_[\w-]+)$/)?.[1];

/** @param {string} path Of the sale. */
export function ticketRequests(path) {
  /** The last request, while it has no answer. Made again, it has the same key, and so does not refuse its own ticket. */
  let unanswered = { what: "", once: "" };

  /** @param {Request} request @param {string} once @returns {Promise<Checked>} */
  function send({ action, ticket, door }, once) {
    const signal = AbortSignal.timeout(TRY_MS);
    if (action === "read") return call("GET", `${path}/tickets/${ticket}${door && `?${new URLSearchParams({ door })}`}`, { signal });
    return call("POST", `${path}/tickets/${action}`, { body: { ticket, door: door || undefined }, once, signal });
  }

  /** Gives null for a ticket that is not of this sale. @param {Request} request */
  return async function ask(request) {
    const what = [request.action, request.ticket, request.door].join(" ");
    if (unanswered.what !== what) unanswered = { what, once: idempotencyKey() };
    for (let tries = 1; ; tries++) {
      try {
        const checked = await send(request, unanswered.once);
        unanswered.what = "";
        return checked;
      } catch (error) {
        const code = error instanceof Problem ? error.code : "";
        if (code === "not_found") return null;
        if (tries === TRIES || !["offline", "unavailable"].includes(code)) throw error;
        await new Promise((resolve) => setTimeout(resolve, BETWEEN_TRIES_MS));
      }
    }
  };
}
