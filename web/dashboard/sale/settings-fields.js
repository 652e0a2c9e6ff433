// The fields of a sale's settings, for making a sale and for editing one.
/** @import { QuotaFigures, Settings } from "../lib/types.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { CURRENCIES, priceAttributes, priceText, typedPrice } from "../lib/money.js";
import { card } from "../lib/parts.js";
import { language, t, wallClock } from "../lib/words.js";
import { itemFields } from "./item-fields.js";
import { questionFields } from "./question-fields.js";
import { quotaFields } from "./quota-fields.js";

/**
 * Each card's settings by their paths, with the kind of each or its choices. A `switch` that has
 * settings under it, such as `line`, hides them while it is off.
 * @type {Record<string, Record<string, "text" | "url" | "count" | "time" | "span" | "switch" | "price" | "currency" | "names" | string[]>>}
 */
const CARDS = {
  basics: { title: "text", description: "text", checkout_url: "url", per_person: "count", "brand.name": "text", "brand.color": "text" },
  money: { currency: "currency", fee: "price", shipping: "price", payments: "names" },
  order_form: {},
  tickets: { tickets: "switch" },
  schedule: { lobby_opens_at: "time", opens_at: "time", closes_at: "time", time_zone: "text" },
  line: { line: "switch", "line.admit_rate": "text", "line.max_active": "count", "line.choose_time": "span", "line.reveal_delay": "span", "line.order": ["draw", "arrival"], "line.health.url": "url" },
  checkout: { "checkout.hold_time": "span", "checkout.payment_time": "span", "checkout.max_payment_time": "span", "checkout.review_time": "span" },
  waitlist: { waitlist: "switch", "waitlist.offer_time": "span", "waitlist.short_offer_time": "span", "waitlist.offer_rate": "text", "waitlist.quiet_hours": "text", "waitlist.confirm": "switch" },
  raffle: { "waitlist.draw_at": "time" },
  access: { bots: "switch", invite_only: "switch", account_url: "url" },
};

const TYPES = { text: "text", span: "text", names: "text", url: "url", count: "number", time: "datetime-local" };

/** @type {Record<string, string>} */
const EXAMPLES = { payments: "pix, card", "line.admit_rate": "20/s, 90/m, auto", "waitlist.offer_rate": "10/s", "waitlist.quiet_hours": "22:00-08:00", "brand.color": "#cc420c", time_zone: "America/Sao_Paulo" };

/** How an empty list of names is written, since a blank field means the default. */
const NO_NAMES = "[]";

/** The switches that are on when they are an object, even an empty one. */
const SECTIONS = ["line", "waitlist", "bots"];

/** @param {Settings | null} settings Null for a new sale. @param {Record<string, QuotaFigures>} figures @param {HTMLElement} [firstField] */
export function settingsFields(settings, figures, firstField) {
  const controls = Object.entries(CARDS).flatMap(([group, kinds]) => Object.entries(kinds).map(([path, kind]) => controlFor(group, path, kind, settings)));
  const items = itemFields(settings?.items ?? null, () => quotas.follow());
  const quotas = quotaFields(settings?.quotas ?? [], figures, items.rows, settings?.time_zone);
  const [identity, asked] = [detailTicks("identity", ["cpf", "email", "account"], settings), detailTicks("checkout.ask", ["cpf", "phone", "address"], settings)];
  const questions = questionFields(valueAt(settings, "checkout.questions") ?? []);
  /** @type {Record<string, HTMLElement[]>} */
  const extras = { access: [identity.element], order_form: [asked.element, questions.element] };

  for (const { path, control } of controls.filter(({ path }) => SECTIONS.includes(path))) {
    const follow = () => {
      for (const under of controls) if (under.path.startsWith(`${path}.`)) under.element.hidden = under.control.disabled = control.value === "false";
    };
    control.onchange = follow;
    follow();
  }

  const cards = Object.keys(CARDS).map((group) => {
    const elements = controls.filter((control) => control.group === group).map(({ element }) => element);
    return card({ title: t(`settings.${group}`), help: t(`settings.${group}.help`) }, h("div", { class: "fields" }, group === "basics" && firstField, elements, extras[group]));
  });
  cards.splice(1, 0, items.card, quotas.card);

  /** The server checks this too, but says so in English. */
  function check() {
    const typed = (/** @type {string} */ path) => controls.find((control) => control.path === path && !control.control.disabled)?.control.value;
    const unlimited = items.rows().find((item) => !item.inputs.stock.value && !quotas.holds(item));
    if (unlimited) throw new Problem({ code: "no_stock", field: unlimited.inputs.stock.name });
    quotas.check();
    const prices = [...items.rows().map(({ inputs }) => inputs.price), ...controls.filter(({ kind }) => kind === "price").map(({ control }) => control)];
    const unpriced = items.rows().find((item) => !item.inputs.price.value.trim() && !quotas.prices(item));
    if (typed("currency") && unpriced) throw new Problem({ code: "no_price", field: unpriced.inputs.price.name });
    if (!typed("currency") && (quotas.hasLots() || prices.some(({ value }) => value.trim()))) throw new Problem({ code: "no_currency", field: "currency" });
    if (typed("waitlist.draw_at") && typed("line") !== "false") throw new Problem({ code: "raffle_line", field: "line" });
  }

  /** What was changed, as a merge patch. For a new sale, that is its settings. @param {Pick<Settings, "items" | "quotas">} live */
  function changes(live) {
    check();
    /** @type {Record<string, any>} */
    const patch = {};
    const changed = controls.filter(({ control, initial }) => !control.disabled && control.value.trim() !== initial);
    // In another zone, the times on screen are other moments. A draw keeps its moment, which people have been told.
    if (changed.some(({ path }) => path === "time_zone")) changed.push(...controls.filter(({ group, kind, control }) => group === "schedule" && kind === "time" && control.value));
    for (const { path, kind, control } of changed) {
      const text = control.value.trim();
      if (path === "line.health.url" && !text) setAt(patch, "line.health", null);
      else if (kind === "switch") setAt(patch, path, text === "true" && (SECTIONS.includes(path) ? {} : true));
      else if (kind === "price" && text) setAt(patch, path, typedPrice(control));
      else if (kind === "names" && text) setAt(patch, path, text === NO_NAMES ? [] : text.split(/[\s,]+/).filter(Boolean));
      else setAt(patch, path, text === "" ? null : kind === "count" ? Number(text) : text);
    }
    const lists = { identity: identity.changed(), "checkout.ask": asked.changed(), "checkout.questions": questions.changed() };
    for (const [path, list] of Object.entries(lists)) if (list) setAt(patch, path, list);
    return { ...patch, items: items.changed(live.items), quotas: quotas.changed(live.quotas ?? []) };
  }

  return { cards, changes };
}

/** A box for each detail that a setting may list. @param {string} path @param {string[]} details @param {Settings | null} settings */
function detailTicks(path, details, settings) {
  const boxes = details.map((value) => h("input", { type: "checkbox", value, checked: Boolean(valueAt(settings, path)?.includes(value)) }));
  return {
    element: h("fieldset", { class: "whole buttons" }, h("legend", {}, t(`setting.${path}`)), boxes.map((box) => tick(t(`person.${box.value}`), box))),
    changed: () => boxes.some((box) => box.checked !== box.defaultChecked) && boxes.filter((box) => box.checked).map((box) => box.value),
  };
}

/** @param {string} group @param {string} path @param {(typeof CARDS)[string][string]} kind @param {Settings | null} settings */
function controlFor(group, path, kind, settings) {
  const value = valueAt(settings, path);
  let control;
  if (kind === "switch" || Array.isArray(kind)) {
    const choices = (kind === "switch" ? ["true", "false"] : kind).map((choice) => [choice, t(`choice.${choice}`)]);
    const chosen = value === undefined ? "" : String(kind === "switch" ? Boolean(value) : value);
    control = select({ name: path }, chosen ? choices : [["", t("choice.default")], ...choices], chosen);
  } else if (kind === "currency") {
    const names = new Intl.DisplayNames(language, { type: "currency" });
    const codes = [...new Set([...CURRENCIES, value ?? "BRL"])];
    control = select({ name: path }, [["", t("choice.no_currency")], ...codes.map((code) => [code, `${code} · ${names.of(code)}`])], value);
  } else if (kind === "price") {
    control = h("input", priceAttributes(value, path));
  } else {
    const text = kind === "time" && value && settings ? wallClock(value, settings.time_zone) : kind === "names" && value ? value.join(", ") || NO_NAMES : value;
    control = h("input", { name: path, type: TYPES[kind], value: text, min: kind === "count" && 1, autocomplete: "off" });
  }
  const example = kind === "span" ? "90s, 10m, 1h" : kind === "price" ? priceText("12.50") : EXAMPLES[path];
  const element = field(t(`setting.${path}`), control, h("span", {}, h("code", {}, path), example && ` ${t("settings.example", { example })}`));
  return { group, path, kind, control, element, initial: control.value.trim() };
}

/** @param {Settings | null} settings @param {string} path @returns {any} */
const valueAt = (settings, path) => path.split(".").reduce((/** @type {any} */ parent, key) => parent?.[key], settings);

/** @param {Record<string, any>} patch @param {string} path @param {unknown} value */
function setAt(patch, path, value) {
  const [key, ...rest] = path.split(".");
  if (rest.length === 0) patch[key] = value;
  else setAt((patch[key] ??= {}), rest.join("."), value);
}
