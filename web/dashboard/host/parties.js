// The host's list as the API gives it, and what can be worked out from it.
import { locale, t, time } from "../lib/words.js";

/** @typedef {"add" | "call" | "seat" | "free" | "no_show" | "leave"} Step */
/** @typedef {{id: string, name: string, seats: number | null, stock: number, free: number, reserved: number, in_use: number, usual_seconds: number}} HostItem */

/**
 * @typedef {{id: string, number: number, size: number, state: string, joined_at: string, quoted_by_host: boolean, has_channel: boolean}
 *   & Record<"name" | "phone" | "note" | "item" | "called_until" | "late_until" | "seated_at" | "ended_at", string | null>
 *   & Record<"position" | "wait_seconds" | "quoted_seconds", number | null>} Party
 */

/**
 * @typedef {object} HostList
 * @property {string} title
 * @property {string} time_zone
 * @property {string} now By the server's clock, since a phone's may be wrong.
 * @property {string} state
 * @property {boolean} has_seats
 * @property {number} largest_party
 * @property {string | null} guests_join_at
 * @property {string | null} clears_at
 * @property {string} poster_url
 * @property {string | null} changed
 * @property {HostItem[]} items
 * @property {{item: string, size: number, wait_seconds: number | null}[]} quotes
 * @property {Party[]} parties
 * @property {Party[]} recent
 */

/** The guest has been told, or may have been. @param {Party} party */
export const isCalled = ({ state }) => ["calling", "to_call", "called"].includes(state);

/** A table is reserved for it. @param {Party} party */
export const hasTable = (party) => party.state === "next" || isCalled(party);

/** @param {Party} party */
export const nameOf = ({ name, number }) => name || t("host.number", { number: String(number) });

/** @param {Party[]} parties */
export const namesOf = (parties) => new Intl.ListFormat(locale).format(parties.map(nameOf));

/** @param {HostList} list @param {string | null} id */
export const itemName = (list, id) => list.items.find((item) => item.id === id)?.name ?? id ?? "";

/** @param {HostList} list @param {Party} party */
const unitsFor = (list, party) => (list.has_seats ? 1 : party.size);

/** Whether the party could have this item now, if need be by taking it from a party that is not seated. @param {HostList} list @param {Party} party @param {HostItem} item */
export const isWithinReach = (list, party, item) => item.free + item.reserved >= unitsFor(list, party);

/** The items among which the server chooses for a party. @param {HostList} list @param {Party} party */
export const itemsFor = (list, party) => list.items.filter(({ id, seats }) => (seats === null ? id === (party.item ?? id) : seats >= party.size));

/**
 * The called parties of which one would lose its table to `party`. Empty if there is a table for it that no guest knows of.
 * @param {HostList} list @param {Party} party @param {string} [chosen] An item's id.
 */
export function calledRivals(list, party, chosen) {
  if (hasTable(party) && (chosen ?? party.item) === party.item) return [];
  const items = (chosen ? list.items.filter(({ id }) => id === chosen) : itemsFor(list, party)).filter((item) => isWithinReach(list, party, item));
  const calledTo = (/** @type {HostItem} */ item) => list.parties.filter((other) => other.item === item.id && isCalled(other));
  const spare = (/** @type {HostItem} */ item) => calledTo(item).reduce((left, other) => left - unitsFor(list, other), item.free + item.reserved);
  return items.some((item) => spare(item) >= unitsFor(list, party)) ? [] : items.flatMap(calledTo);
}

/** The wait of a party that came now, in seconds. @param {HostList} list @param {number} size @param {string} [item] For rentals. */
export function quoteFor(list, size, item) {
  const fitting = list.quotes.filter((quote) => (list.has_seats ? quote.size >= size : quote.item === (item ?? quote.item)));
  return fitting.sort((one, other) => one.size - other.size)[0]?.wait_seconds ?? null;
}

/** In whole minutes, which is how a host says it. @param {number} seconds */
export function minutes(seconds) {
  const whole = Math.max(0, Math.round(seconds / 60));
  return whole < 120 ? `${whole}\u00a0min` : `${Math.floor(whole / 60)}\u00a0h\u00a0${String(whole % 60).padStart(2, "0")}`;
}

/** With a table free, the server's quote is the few seconds until the call. @param {number | null} seconds @returns {seconds is number} */
export const isRealWait = (seconds) => seconds !== null && seconds >= 60;

/** @param {number | null} seconds @param {string} [key] Of the words for a real wait. */
export function waitText(seconds, key = "host.wait.about") {
  if (seconds === null) return t("host.wait.unknown");
  return isRealWait(seconds) ? t(key, { time: minutes(seconds) }) : t("host.wait.none");
}

/** Negative for a time that is still to come. @param {HostList} list @param {string | null} at */
export const secondsSince = (list, at) => (Date.parse(list.now) - Date.parse(at ?? list.now)) / 1000;

/** @param {Pick<HostList, "time_zone">} list @param {string | null} at */
export const clockTime = (list, at) => (at ? time(at, { timeStyle: "short" }, list.time_zone) : "");
