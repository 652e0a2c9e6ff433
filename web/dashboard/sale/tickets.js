// In words: whether an order's tickets have come in.
/** @import { Admission, Ticket } from "../lib/types.js" */
import { t, time } from "../lib/words.js";

/** @param {Admission} admission */
export function admissionText({ at, door }) {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const when = time(at, isToday ? { timeStyle: "medium" } : { dateStyle: "short", timeStyle: "short" });
  return door ? t("ticket.in_at_door", { time: when, door }) : t("ticket.in_at", { time: when });
}

/** @param {Ticket[]} tickets */
export const admittedText = (tickets) => t("ticket.admitted", { admitted: tickets.filter(({ admissions }) => admissions.length > 0).length, total: tickets.length });
