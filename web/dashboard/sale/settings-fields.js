// The fields of a sale's settings, for a draft and for a sale that is published.
/** @import { Hosting, QuotaFigures, Settings } from "../lib/types.js" */
/** @import { Type } from "./settings-controls.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { goodsFields } from "./goods-fields.js";
import { questionFields } from "./question-fields.js";
import { reusableFields } from "./reusable-fields.js";
import { SECTIONS, controlFor } from "./settings-controls.js";

/**
 * Each card's settings by their paths, with the type of each. A `switch` that has settings under it,
 * such as `line`, hides them while it is off. The items and the quotas make their own cards.
 * @type {Record<string, Record<string, Type>>}
 */
const CARDS = {
  basics: { title: "text", description: "text", image: "picture", "brand.logo": "picture", checkout_url: "url" },
  items: {},
  quotas: {},
  money: { currency: "currency", per_person: "count", fee: "price", shipping: "price", payments: "methods" },
  raffle: { "waitlist.draw_at": "time" },
  schedule: { lobby_opens_at: "time", opens_at: "time", closes_at: "time", time_zone: "zone", retention: "span" },
  look: { "brand.name": "text", "brand.color": "color" },
  order_form: { "checkout.ask": "details" },
  tickets: { tickets: "switch" },
  line: { line: "switch", "line.admit_rate": "rate", "line.max_active": "count", "line.choose_time": "span", "line.reveal_delay": "span", "line.order": ["draw", "arrival"], "line.health.url": "url" },
  checkout: { "checkout.hold_time": "span", "checkout.payment_time": "span", "checkout.max_payment_time": "span", "checkout.review_time": "span" },
  waitlist: { waitlist: "switch", "waitlist.offer_time": "span", "waitlist.short_offer_time": "span", "waitlist.offer_rate": "rate", "waitlist.quiet_hours": "hours", "waitlist.confirm": "switch" },
  access: { bots: "switch", invite_only: "switch", account_url: "url", identity: "details" },
};

/** The same for tables and rentals. Only rentals have `limit`. @type {typeof CARDS} */
const HOSTED_CARDS = {
  basics: { title: "text", description: "text", image: "picture", "brand.logo": "picture" },
  items: {},
  limit: { per_person: "count" },
  hours: { hours: "week", time_zone: "zone" },
  calling: { "waitlist.offer_time": "span", "waitlist.call_delay": "span", "waitlist.late_time": "span" },
  schedule: { opens_at: "time", closes_at: "time" },
  look: CARDS.look,
  access: { bots: "switch" },
};

/** @typedef {{defaults: Settings, payments: string[], currencies: string[], in_force: {country: string | null, public_url: string | null}, settings: {public_url: string | null}, from_file: string[]}} Shop */

/**
 * @param {Partial<Settings>} settings @param {Shop} shop @param {Hosting | undefined} hosting
 * @param {Record<string, QuotaFigures>} [figures] A draft has none.
 */
export function settingsFields(settings, shop, hosting, figures) {
  const groups = Object.entries(hosting ? HOSTED_CARDS : CARDS).filter(([group]) => group !== "limit" || hosting === "rentals");
  const context = { zone: settings.time_zone ?? shop.defaults.time_zone, methods: shop.payments };
  const controls = groups.flatMap(([group, types]) =>
    Object.entries(types).map(([path, type]) => {
      const control = controlFor(path, type, valueAt(settings, path) ?? undefined, context);
      return { ...control, group, path, type, initial: JSON.stringify(control.read()) };
    }),
  );
  const originals = { items: settings.items ?? [], quotas: settings.quotas ?? [] };
  const stock = hosting ? reusableFields(originals.items, hosting) : goodsFields(originals, figures, context.zone);
  const questions = questionFields(valueAt(settings, "checkout.questions") ?? []);
  /** @type {Record<string, HTMLElement>} */
  const lists = stock.cards;

  /** What is typed for a setting that is not switched off. @param {string} path */
  const typed = (path) => controls.find((control) => control.path === path && !control.element.hidden)?.read();

  for (const { path, element, read } of controls.filter(({ path }) => SECTIONS.includes(path))) {
    const follow = () => {
      for (const under of controls.filter((control) => control.path.startsWith(`${path}.`))) {
        under.element.hidden = read() === false;
        for (const input of under.element.querySelectorAll("input")) input.disabled = read() === false;
      }
    };
    element.onchange = follow;
    follow();
  }

  /** The cards, with only the settings that are wanted. @param {(path: string, group: string) => boolean} [isWanted] */
  function cards(isWanted = () => true) {
    return groups.flatMap(([group]) => {
      if (lists[group]) return isWanted(group, group) ? [lists[group]] : [];
      const elements = controls.filter((control) => control.group === group && isWanted(control.path, group)).map(({ element }) => element);
      if (elements.length === 0) return [];
      return [card({ title: t(`settings.${group}`), help: t(`settings.${group}.help`) }, h("div", { class: "fields" }, elements, group === "order_form" && questions.element))];
    });
  }

  /** Throws the first mistake. The server checks these too, but in the words of the configuration file. */
  function check() {
    const inputs = [...Object.values(lists), ...controls.map(({ element }) => element)].flatMap((part) => [...part.querySelectorAll("input")]);
    for (const control of controls) control.check?.();
    // A date without its hour reads as blank, which would open the sale at once.
    const unfinished = inputs.find((input) => input.validity.badInput);
    if (unfinished) throw new Problem({ code: "unfinished_field", field: unfinished.name });
    stock.check(inputs, typed("currency") ?? shop.defaults.currency);
    if (typed("waitlist.draw_at") && typed("line") !== false) throw new Problem({ code: "raffle_line", field: "line" });
  }

  /** What was changed, as a merge patch. @param {Pick<Settings, "items" | "quotas">} [live] The lists as they are on the server now. */
  function changes(live = originals) {
    /** @type {Record<string, any>} */
    const patch = {};
    const changed = controls.filter(({ element, read, initial }) => !element.hidden && JSON.stringify(read()) !== initial);
    // In another zone, the times on screen are other moments. A draw keeps its moment, which people have been told.
    if (changed.some(({ path }) => path === "time_zone")) changed.push(...controls.filter(({ group, type, read }) => group === "schedule" && type === "time" && read()));
    for (const { path, read } of changed) setAt(patch, path === "line.health.url" && !read() ? "line.health" : path, read());
    const lists = { "checkout.questions": questions.changed(), ...stock.changed(live) };
    for (const [path, list] of Object.entries(lists)) if (list) setAt(patch, path, list);
    return patch;
  }

  /** @param {object} usual The defaults. @param {object | null} [resolved] The settings in force, which know the defaults that depend on other settings. */
  function showDefaults(usual, resolved) {
    for (const { path, read, showDefault } of controls) if (path !== "title") showDefault?.(valueAt(resolved && read() === null ? resolved : usual, path));
  }

  /** @param {object} written What the configuration file gives. */
  function markFromFile(written) {
    const places = [...controls.map(({ path, element }) => ({ path, element })), ...Object.entries(lists).map(([path, element]) => ({ path, element: element.children[0] }))];
    // A section's own switch is not set by the settings under it.
    const isWritten = (/** @type {string} */ path) => (SECTIONS.includes(path) ? typeof valueAt(written, path) === "boolean" : (valueAt(written, path) ?? null) !== null);
    for (const { path, element } of places) if (isWritten(path)) element.append(h("small", { class: "from-file" }, t("settings.from_file"), " ", h("code", {}, path)));
  }

  return { cards, check, changes, showDefaults, markFromFile };
}

/** @param {object} settings @param {string} path @returns {any} */
const valueAt = (settings, path) => path.split(".").reduce((/** @type {any} */ parent, key) => parent?.[key], settings);

/** @param {Record<string, any>} patch @param {string} path @param {unknown} value */
function setAt(patch, path, value) {
  const [key, ...rest] = path.split(".");
  if (rest.length === 0) patch[key] = value;
  else setAt((patch[key] ??= {}), rest.join("."), value);
}
