// Support: finding a person in every sale, and exporting or erasing what is kept about them.
/** @import { Details, Entry, Hold } from "../lib/types.js" */
import { Problem, call } from "../lib/api.js";
import { h, redraw, save } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field, form, submitButton } from "../lib/forms.js";
import { badge, button, card, empty, pageHead, table } from "../lib/parts.js";
import { number, t } from "../lib/words.js";
import { entryTable, nameOf, personCell } from "../sale/entries.js";
import { timelineButton } from "../sale/timeline.js";

/** @typedef {Details & {id: string, no_shows: string[]}} PersonRecord */
/** @typedef {{records: PersonRecord[], places: {sale: string, number: number, state: string}[], entries: Entry[], holds: Hold[]}} Found */

const DETAILS = { email: "email", phone: "tel", cpf: "numeric", account: "text" };

export function peopleView() {
  const inputs = Object.entries(DETAILS).map(([name, inputmode]) => h("input", { name, inputmode, autocomplete: "off", autocapitalize: "none" }));
  const results = h("div", { class: "stack", id: "found" });
  const summary = h("p", { class: "unseen", role: "status" });

  /** @param {Record<string, string>} query */
  async function search(query) {
    if (Object.keys(query).length === 0) throw new Problem({ code: "no_details", field: "email" });
    /** @type {Found} */
    const found = await call("POST", "v1/admin/people/export", { body: query });
    summary.textContent = t("people.found", { count: found.records.length });
    if (found.records.length === 0) return redraw(results, h("div", { class: "card" }, empty("search", t("people.none"))));
    // Each search is noted in the journal as an export, so a changed entry is put in place without one.
    const changed = (/** @type {Entry} */ entry) => {
      found.entries = found.entries.map((old) => (old.id === entry.id ? entry : old));
      draw();
    };
    const draw = () => redraw(results, recordsCard(found, query, () => search(query)), activityCards(found, changed));
    draw();
  }

  const submit = () => {
    redraw(results);
    return search(Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()]).filter(([, value]) => value)));
  };
  const fields = h("div", { class: "fields" }, inputs.map((input) => field(t(`person.${input.name}`), input)));
  const finder = card({ title: t("people.find"), help: t("people.find_help") }, form([fields], [submitButton(t("people.search"))], submit));
  return h("div", { class: "stack" }, pageHead(t("people.title"), t("people.help")), finder, summary, results);
}

/** @param {Found} found @param {Record<string, string>} query @param {() => Promise<void>} erased */
function recordsCard(found, query, erased) {
  const { records } = found;
  const download = () => save("person.json", new Blob([JSON.stringify(found, null, 2)], { type: "application/json" }));
  const tools = [
    button(t("people.export"), download, { icon: "download" }),
    button(t("people.erase"), () => askToErase(records, query, erased), { class: "grave", id: "erase" }),
  ];
  const rows = records.map((record) => ({
    key: record.id,
    cells: [personCell(record), record.cpf ?? "–", record.account ?? "–", number(record.no_shows.length)],
    actions: [records.length > 1 && button(t("people.erase_record"), () => askToErase([record], { id: record.id }, erased), { class: "small grave", about: nameOf(record) })],
  }));
  const headings = [t("column.person"), t("person.cpf"), t("person.account"), t("people.no_shows")];
  return card({ title: t("people.found", { count: records.length }), help: records.length > 1 ? t("people.shared") : undefined, tools, id: "records" }, table(headings, rows));
}

/** @param {Found} found @param {(entry: Entry) => void} changed */
function activityCards({ places, entries, holds }, changed) {
  const saleLink = (/** @type {string} */ id) => h("a", { href: `#/sales/${id}` }, id);
  const placeRows = places.map((place) => ({
    key: `${place.sale}/${place.number}`,
    cells: [saleLink(place.sale), number(place.number), badge("place", place.state)],
    actions: [timelineButton(place.sale, { number: String(place.number) }, t("timeline.place", { number: place.number }))],
  }));
  const holdRows = holds.map((hold) => ({
    key: hold.id,
    cells: [saleLink(hold.sale), Object.entries(hold.items).map(([item, count]) => `${number(count)} × ${item}`).join(", "), badge("hold", hold.state), hold.payment ?? "–"],
    actions: [timelineButton(hold.sale, { hold: hold.id }, hold.payment ?? hold.id)],
  }));
  return [
    places.length > 0 && card({ title: t("people.places") }, table([t("column.sale"), t("audit.number"), t("column.state")], placeRows)),
    entries.length > 0 && card({ title: t("measure.waitlist"), id: "entries" }, entryTable(entries, changed)),
    holds.length > 0 && card({ title: t("people.holds") }, table([t("column.sale"), t("column.items"), t("column.state"), t("column.payment")], holdRows)),
  ];
}

/** @param {PersonRecord[]} records @param {Record<string, string>} query @param {() => Promise<void>} erased */
function askToErase(records, query, erased) {
  const list = h("ul", { class: "remarks" }, records.map((record) => h("li", {}, personCell(record))));
  ask({ title: t("erase.title", { count: records.length }), help: t("erase.help"), confirm: t("erase.confirm"), grave: true }, [list], async () => {
    const reply = await call("POST", "v1/admin/people/erase", { body: query });
    toast(t("erase.done", { count: reply.erased }));
    await erased();
  });
}
