// The pieces that views are made of.
/** @import { Attributes, Child } from "./dom.js" */
/** @import { Icon } from "./icons.js" */
import { h } from "./dom.js";
import { toastFailure, whileBusy } from "./feedback.js";
import { icon } from "./icons.js";
import { number, t } from "./words.js";

/** @type {Record<string, string>} */
const TONES = {
  open: "good",
  done: "good",
  sold: "good",
  current: "good",
  paid: "good",
  paused: "warn",
  to_check: "warn",
  halted: "bad",
  lobby: "info",
  to_come: "info",
  scheduled: "info",
  offered: "info",
  checkout: "info",
  awaiting_payment: "info",
};

/**
 * A button whose action runs once at a time, and whose failure is told in words.
 * @param {string} label @param {() => unknown} action @param {{icon?: Icon, class?: string, id?: string, about?: string}} [options]
 * `about` names the row that it acts on, for a screen reader.
 */
export function button(label, action, { icon: name, about, ...attributes } = {}) {
  // The second click of a double click would land on whatever has taken this button's place.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || whileBusy(/** @type {Element} */ (event.currentTarget), action, toastFailure);
  return h("button", { type: "button", "aria-label": about && `${label}: ${about}`, onclick, ...attributes }, name && icon(name), label);
}

/** @param {"state" | "entry" | "hold" | "place" | "order" | "lot"} kind @param {string} state */
export const badge = (kind, state) => h("span", { class: `badge ${TONES[state] ?? ""}` }, t(`${kind}.${state}`));

/** @param {{title: string, help?: string, id?: string, tools?: Child[]}} head @param {(Child | Child[])[]} content */
export function card({ title, help, id, tools }, ...content) {
  const heading = h("div", {}, h("h2", {}, title), help && h("p", { class: "help" }, help));
  return h("section", { class: "card", id }, h("div", { class: "card-head" }, heading, tools && h("div", { class: "buttons" }, tools)), ...content);
}

/** Also names the browser's tab. @param {string} title @param {string} help @param {Child[]} tools */
export function pageHead(title, help, ...tools) {
  document.title = `${title} · Vez`;
  return h("div", { class: "page-head" }, h("div", {}, h("h1", {}, title), h("p", { class: "help" }, help)), tools);
}

/** @param {Icon} name @param {string} text */
export const empty = (name, text) => h("div", { class: "empty" }, icon(name), h("p", {}, text));

export const loading = () => h("p", { class: "empty" }, t("loading"));

/** @param {[label: string, value: string, attributes?: Attributes][]} rows */
export const facts = (rows) => h("dl", { class: "facts" }, rows.map(([label, value, attributes]) => h("div", attributes, h("dt", {}, label), h("dd", {}, value))));

/**
 * A table that becomes a list of labelled rows on a phone. A row's last cell has its buttons.
 * @param {string[]} headings @param {{key: string, cells: (Child | Child[])[], actions: Child[]}[]} rows
 */
export function table(headings, rows) {
  const head = h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)), h("th", { scope: "col" }, h("span", { class: "unseen" }, t("actions"))));
  const body = rows.map(({ key, cells, actions }) =>
    h("tr", { "data-key": key }, cells.map((cell, index) => h("td", { "data-label": headings[index] }, h("div", {}, cell))), h("td", {}, h("div", { class: "buttons" }, actions))),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** Units that several items share are counted once. @param {import("./types.js").Stats} stats */
export function totalUnits({ items, quotas, unsold }) {
  const total = { stock: 0, free: 0, reserved: 0, held: 0, sold: 0, deficit: 0 };
  for (const units of Object.values(items)) for (const part of /** @type {(keyof typeof total)[]} */ (Object.keys(total))) total[part] += units[part];
  if (Object.keys(quotas).length === 0) return total;
  return { ...total, stock: total.sold + unsold, free: Math.max(0, unsold - total.held - total.reserved) };
}

export const UNIT_STATES = /** @type {const} */ (["sold", "held", "reserved", "free"]);

/** A bar of the units in each state. @param {import("./types.js").Units} units */
export function meter(units) {
  const label = UNIT_STATES.map((state) => `${t(`units.${state}`)}: ${number(units[state])}`).join(", ");
  const parts = UNIT_STATES.map((state) => h("i", { class: `is-${state}`, style: `flex-grow: ${units[state]}` }));
  return h("div", { class: "meter", role: "img", "aria-label": label, title: label }, parts);
}
