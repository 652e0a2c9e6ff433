// The fields of a sale's settings, for making a sale and for editing one.
/** @import { Item, Settings } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { itemFields } from "./item-fields.js";

/**
 * Each card's settings by their paths, with the kind of each or its choices. A `switch` that has
 * settings under it, such as `line`, hides them while it is off.
 * @type {Record<string, Record<string, "text" | "url" | "count" | "time" | "span" | "switch" | string[]>>}
 */
const CARDS = {
  basics: { title: "text", description: "text", checkout_url: "url", per_person: "count", "brand.name": "text", "brand.color": "text" },
  schedule: { lobby_opens_at: "time", opens_at: "time", closes_at: "time", time_zone: "text" },
  line: { line: "switch", "line.admit_rate": "text", "line.max_active": "count", "line.choose_time": "span", "line.reveal_delay": "span", "line.order": ["draw", "arrival"], "line.health.url": "url" },
  checkout: { "checkout.hold_time": "span", "checkout.payment_time": "span", "checkout.max_payment_time": "span" },
  waitlist: { waitlist: "switch", "waitlist.offer_time": "span", "waitlist.short_offer_time": "span", "waitlist.offer_rate": "text", "waitlist.quiet_hours": "text", "waitlist.confirm": "switch" },
  access: { bots: "switch", invite_only: "switch", account_url: "url" },
};

const TYPES = { text: "text", span: "text", url: "url", count: "number", time: "datetime-local" };

/** @type {Record<string, string>} */
const EXAMPLES = { "line.admit_rate": "20/s, 90/m, auto", "waitlist.offer_rate": "10/s", "waitlist.quiet_hours": "22:00-08:00", "brand.color": "#cc420c", time_zone: "America/Sao_Paulo" };

/** The switches that are on when they are an object, even an empty one. */
const SECTIONS = ["line", "waitlist", "bots"];

/** @param {Settings | null} settings Null for a new sale. @param {HTMLElement} [firstField] */
export function settingsFields(settings, firstField) {
  const controls = Object.entries(CARDS).flatMap(([group, kinds]) => Object.entries(kinds).map(([path, kind]) => controlFor(group, path, kind, settings)));
  const items = itemFields(settings?.items ?? null);
  const identity = ["cpf", "email", "account"].map((value) => h("input", { type: "checkbox", value, checked: Boolean(valueAt(settings, "identity")?.includes(value)) }));
  const asked = h("fieldset", { class: "whole buttons" }, h("legend", {}, t("setting.identity")), identity.map((box) => tick(t(`person.${box.value}`), box)));

  for (const { path, control } of controls.filter(({ path }) => SECTIONS.includes(path))) {
    const follow = () => {
      for (const under of controls) if (under.path.startsWith(`${path}.`)) under.element.hidden = under.control.disabled = control.value === "false";
    };
    control.onchange = follow;
    follow();
  }

  const cards = Object.keys(CARDS).map((group) => {
    const elements = controls.filter((control) => control.group === group).map(({ element }) => element);
    return card({ title: t(`settings.${group}`), help: t(`settings.${group}.help`) }, h("div", { class: "fields" }, group === "basics" && firstField, elements, group === "access" && asked));
  });
  cards.splice(1, 0, items.card);

  /** What was changed, as a merge patch. For a new sale, that is its settings. @param {Item[]} liveItems */
  function changes(liveItems) {
    /** @type {Record<string, any>} */
    const patch = {};
    const changed = controls.filter(({ control, initial }) => !control.disabled && control.value.trim() !== initial);
    // In another zone, the times on screen are other moments.
    if (changed.some(({ path }) => path === "time_zone")) changed.push(...controls.filter(({ kind, control }) => kind === "time" && control.value));
    for (const { path, kind, control } of changed) {
      const text = control.value.trim();
      if (path === "line.health.url" && !text) setAt(patch, "line.health", null);
      else if (kind === "switch") setAt(patch, path, text === "true" && (SECTIONS.includes(path) ? {} : true));
      else setAt(patch, path, text === "" ? null : kind === "count" ? Number(text) : text);
    }
    if (identity.some((box) => box.checked !== box.defaultChecked)) patch.identity = identity.filter((box) => box.checked).map((box) => box.value);
    return { ...patch, items: items.changed(liveItems) };
  }

  return { cards, changes };
}

/** @param {string} group @param {string} path @param {(typeof CARDS)[string][string]} kind @param {Settings | null} settings */
function controlFor(group, path, kind, settings) {
  const value = valueAt(settings, path);
  let control;
  if (kind === "switch" || Array.isArray(kind)) {
    const choices = (kind === "switch" ? ["true", "false"] : kind).map((choice) => [choice, t(`choice.${choice}`)]);
    const chosen = value === undefined ? "" : String(kind === "switch" ? Boolean(value) : value);
    control = select({ name: path }, chosen ? choices : [["", t("choice.default")], ...choices], chosen);
  } else {
    const text = kind === "time" && value && settings ? wallClock(value, settings.time_zone) : value;
    control = h("input", { name: path, type: TYPES[kind], value: text, min: kind === "count" && 1, autocomplete: "off" });
  }
  const example = kind === "span" ? "90s, 10m, 1h" : EXAMPLES[path];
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

/** A moment as `2027-03-01T10:00` in a zone. Swedish happens to write dates that way. @param {string} at @param {string} timeZone */
const wallClock = (at, timeZone) => new Date(at).toLocaleString("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" }).replace(" ", "T");
