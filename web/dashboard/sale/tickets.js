// In words: whether an order's tickets have come in.
/** @import { Admission, Ticket } from "../lib/types.js" */
import { t, time } from "../lib/words.js";

/** @param {Admission} admission @param {string} [zone] The sale's. */
export function admissionText({ at, door }, zone) {
  const dayOf = (/** @type {string | number} */ moment) => time(moment, { dateStyle: "short" }, zone);
  const when = time(at, dayOf(at) === dayOf(Date.now()) ? { timeStyle: "medium" } : { dateStyle: "short", timeStyle: "short" }, zone);
  return door ? t("ticket.in_at_door", { time: when, door }) : t("ticket.in_at", { time: when });
}

/** @param {Ticket[]} tickets */
export const admittedText = (tickets) => t("ticket.admitted", { admitted: tickets.filter(({ admissions }) => admissions.length > 0).length, total: tickets.length });
