// One person's page: their details, and what they have in each sale.
/** @import { Details, Order } from "../lib/types.js" */
/** @import { ListedEntry } from "../sale/entries.js" */
/** @import { NamedSale } from "../sale/order.js" */
import { Problem, call, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { badge, card, empty, loading, pageHead } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, t } from "../lib/words.js";
import { entryActions, entryStanding, wishText } from "../sale/entries.js";
import { details, saleTime, zoneText } from "../sale/order.js";
import { timelineButton } from "../sale/timeline.js";
import { cpfText, nameOf } from "./person.js";
import { privacyCard } from "./privacy.js";
import { forgetSearchOnLeaving } from "./search.js";
import { orderBlock } from "./story-order.js";

/** @typedef {Details & {id: string, sales: string[], no_shows: string[]}} PersonRecord */
/** @typedef {{sale: string, number: number, state: string}} Place */
/** @typedef {{title: string, time_zone: string, items: Record<string, string>}} StorySale */
/** @typedef {{records: PersonRecord[], sales: Record<string, StorySale>, places: Place[], entries: ListedEntry[], orders: Order[]}} Story */

const EVERY_MS = 5_000;
const TIMEOUT_MS = 10_000;

const DETAILS = /** @type {const} */ (["name", "email", "phone", "cpf", "account"]);

/** @type {Story} */
const NOBODY = { records: [], sales: {}, places: [], entries: [], orders: [] };

/** @param {Record<string, string>} subject A record's or a hold's id, under that name. @param {AbortSignal} signal */
export function storyView(subject, signal) {
  forgetSearchOnLeaving(signal);
  const [trouble, body] = [h("div", { role: "alert" }), h("div", { class: "stack", id: "story" }, loading())];
  const refresh = poll(signal, EVERY_MS, update, (error) => redraw(trouble, troubleNote(error)));

  async function update() {
    const story = await readStory(subject);
    if (signal.aborted) return;
    redraw(body, describe(story, refresh));
    // The browser's history keeps a page's title, so it must not be a name.
    document.title = `${t("people.title")} · Vez`;
  }

  return h("div", { class: "stack" }, h("a", { class: "way-back", href: "#/people" }, t("people.back")), trouble, body);
}

/** @param {Record<string, string>} subject @returns {Promise<Story>} */
async function readStory(subject) {
  try {
    return await call("POST", "v1/admin/people/story", { body: subject, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    if (error instanceof Problem && ["not_found", "invalid_request"].includes(error.code)) return NOBODY;
    throw error;
  }
}

/** @param {Story} story @param {() => Promise<void>} refresh */
function describe(story, refresh) {
  const { records, orders } = story;
  const sales = Object.keys(story.sales).map((id) => partOf(story, id));
  if (records.length === 0 && orders.length === 0) return [pageHead(t("people.title"), ""), h("div", { class: "card" }, empty("search", t("people.gone")))];
  // The latest first. A place has no time, but it is live.
  const latest = (/** @type {(typeof sales)[number]} */ { places, entries, orders }) =>
    Math.max(places.length > 0 ? Date.now() : 0, ...entries.map(({ joined_at }) => Date.parse(joined_at)), ...orders.map(({ made_at }) => Date.parse(made_at)));
  const cards = sales.sort((one, other) => latest(other) - latest(one)).map((part) => saleCard(part, refresh));
  if (records.length === 0) return [pageHead(t("orders.one", { code: orders[0].hold.code }), t("people.no_buyer")), ...cards];

  const valuesOf = (/** @type {keyof Details} */ detail) => [...new Set(records.flatMap((record) => record[detail] ?? []))];
  const name = nameOf(Object.fromEntries(DETAILS.map((detail) => [detail, valuesOf(detail)[0]])));
  const noShows = new Set(records.flatMap(({ no_shows }) => no_shows)).size;
  const known = details(null, [
    ...DETAILS.map((detail) => /** @type {[string, string]} */ ([t(`person.${detail}`), valuesOf(detail).map((value) => (detail === "cpf" ? cpfText(value) : value)).join("\n")])),
    [t("people.no_shows"), noShows > 0 && number(noShows)],
  ]);
  const side = h("div", { class: "stack" }, card({ title: t("people.details"), id: "person" }, known), privacyCard(name, records, sales.map(({ title }) => title)));
  return [pageHead(name, t("people.in_sales", { count: sales.length })), h("div", { class: "story" }, side, h("div", { class: "stack" }, cards))];
}

/** What one sale has of the story. @param {Story} story @param {string} id */
function partOf({ sales, places, entries, orders }, id) {
  const { title, time_zone, items } = sales[id];
  /** @type {NamedSale} */
  const sale = { id, path: salePath(id), settings: { time_zone, items: Object.entries(items).map(([id, name]) => ({ id, name })) } };
  return {
    sale,
    title,
    places: places.filter((place) => place.sale === id),
    entries: entries.filter((entry) => entry.sale === id),
    orders: orders.filter(({ hold }) => hold.sale === id).sort((one, other) => Date.parse(other.made_at) - Date.parse(one.made_at)),
  };
}

/** @param {ReturnType<typeof partOf>} part @param {() => Promise<void>} refresh */
function saleCard({ sale, title, places, entries, orders }, refresh) {
  const placeBlock = (/** @type {Place} */ place) => {
    const name = t("people.place", { number: place.number });
    const timeline = timelineButton(sale.id, { number: String(place.number) }, t("timeline.place", { number: place.number }));
    return h("li", { "data-key": `place-${place.number}` }, h("div", { class: "spread" }, h("h3", {}, name), badge("place", place.state)), h("div", { class: "buttons" }, timeline));
  };
  const entryBlock = (/** @type {ListedEntry} */ entry) => {
    const [state, ...remarks] = entryStanding(entry);
    const rows = details(null, [
      [t("column.wants"), wishText(sale, entry)],
      [t("column.joined"), saleTime(sale, entry.joined_at)],
      [t("column.position"), entry.position !== null && number(entry.position)],
      [t("priority.button"), entry.priority !== 0 && number(entry.priority)],
    ]);
    const buttons = h("div", { class: "buttons" }, entryActions(entry, refresh));
    return h("li", { "data-key": entry.id }, h("div", { class: "spread" }, h("h3", {}, t("people.entry")), state), rows, h("div", {}, remarks), buttons);
  };
  const blocks = [...orders.map((order) => orderBlock(sale, order, refresh)), ...entries.map(entryBlock), ...places.map(placeBlock)];
  const head = h("div", { class: "card-head" }, h("h2", {}, h("a", { href: `#/sales/${sale.id}` }, title)), h("small", {}, zoneText(sale)));
  return h("section", { class: "card", "data-key": sale.id }, head, blocks.length > 0 ? h("ul", { class: "happenings" }, blocks) : h("p", { class: "help" }, t("people.only_details")));
}
