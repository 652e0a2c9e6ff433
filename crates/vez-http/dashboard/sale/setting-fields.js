// The settings that the form offers, and the control for each kind of value.
import { h } from "../lib/dom.js";
import { hasText, named, t } from "../lib/texts.js";
import { field } from "../lib/ui.js";

/** @import { Settings } from "../lib/types.js" */

/**
 * A list is of the choices. A `part` is a group of settings that can be turned off.
 * @typedef {"text" | "prose" | "number" | "time" | "duration" | "rate" | "list" | "flag" | "part" | string[]} Kind
 * @typedef {{ path: string, element: HTMLElement, control: HTMLElement & { value: string }, isChanged: () => boolean, value: () => unknown }} SettingField
 */

/** @type {Record<string, Record<string, Kind>>} */
export const SECTIONS = {
  general: { title: "text", checkout_url: "text", per_person: "number", description: "prose" },
  schedule: { lobby_opens_at: "time", opens_at: "time", closes_at: "time", time_zone: "text" },
  line: {
    line: "part",
    "line.admit_rate": "rate",
    "line.max_active": "number",
    "line.choose_time": "duration",
    "line.order": ["draw", "arrival"],
    "line.reveal": ["delay", "turn"],
    "line.reveal_delay": "duration",
    "line.on_lapse": ["front", "back", "leave"],
    "line.choosers_per_unit": "number",
    "line.away_after": "duration",
    "line.place_ttl": "duration",
    "line.health.url": "text",
  },
  checkout: { "checkout.hold_time": "duration", "checkout.payment_time": "duration", "checkout.max_payment_time": "duration", "checkout.payment_grace": "duration" },
  waitlist: {
    waitlist: "part",
    "waitlist.offer_time": "duration",
    "waitlist.short_offer_time": "duration",
    "waitlist.offer_rate": "rate",
    "waitlist.accept_rate": "rate",
    "waitlist.max_misses": "number",
    "waitlist.quiet_hours": "text",
    "waitlist.confirm": "flag",
  },
  access: { identity: "list", account_url: "text", invite_only: "flag", bots: "part", "bots.challenge": ["form", "proof_of_work", "turnstile"] },
  brand: { "brand.name": "text", "brand.url": "text", "brand.logo": "text", image: "text", "brand.color": "text", "brand.background": "text" },
  other: { alias: "text", notify: "list", retention: "duration" },
};

/** As a `datetime-local` input takes it. Swedish happens to write times in that order. @param {string} at @param {string} timeZone */
const wallClock = (at, timeZone) => new Date(at).toLocaleString("sv-SE", { timeZone }).replace(" ", "T").replace(/:00$/, "");

/** @param {Kind} kind @param {boolean} offersDefault */
function controlFor(kind, offersDefault) {
  const choices = kind === "flag" || kind === "part" ? ["true", "false"] : kind;
  if (Array.isArray(choices)) {
    const options = choices.map((value) => h("option", { value }, named("choice", value)));
    return h("select", {}, offersDefault && h("option", { value: "" }, t("choice.default")), ...options);
  }
  if (kind === "prose") return h("textarea", { rows: 2 });
  if (kind === "time") return h("input", { type: "datetime-local", step: "any" });
  return h("input", { type: kind === "number" ? "number" : "text", step: kind === "number" && "any", autocomplete: "off" });
}

/** Null asks for the default. @param {Kind} kind @param {string} text */
function parse(kind, text) {
  if (!text) return null;
  if (kind === "number") return Number(text);
  if (kind === "flag" || kind === "part") return text === "true";
  return kind === "list" ? text.split(/[\s,]+/).filter(Boolean) : text;
}

/** @param {string} path @param {Kind} kind @param {Settings} settings Empty for a new sale. @returns {SettingField} */
export function settingField(path, kind, settings) {
  /** @type {any} */
  const now = path.split(".").reduce((parent, key) => parent?.[key], settings);
  const control = controlFor(kind, now === undefined);
  control.id = `setting-${path.replaceAll(".", "-")}`;
  if (now === undefined) control.value = "";
  else if (kind === "time") control.value = wallClock(now, settings.time_zone);
  else control.value = kind === "list" ? now.join(", ") : String(kind === "part" ? Boolean(now) : now);
  const initial = control.value;
  const example = [`example.${path}`, `example.${kind}`].find(hasText);
  const element = field(t(`setting.${path}`), control, h("span", {}, h("code", {}, path), example && ` · ${t(example)}`));
  element.classList.toggle("whole", kind === "prose");
  return { path, element, control, isChanged: () => control.value !== initial, value: () => parse(kind, control.value.trim()) };
}

/** The JSON Merge Patch of what was changed. @param {SettingField[]} fields @returns {Settings} */
export function patchOf(fields) {
  /** @type {Settings} */
  const patch = {};
  for (const { path, value } of fields.filter(({ element, isChanged }) => !element.hidden && isChanged())) {
    // A probe cannot lack its URL, so it goes as a whole.
    const keys = (path === "line.health.url" && value() === null ? "line.health" : path).split(".");
    const last = /** @type {string} */ (keys.pop());
    // A part that was just turned on holds `true`, which its own settings replace.
    const parent = keys.reduce((outer, key) => (outer[key] = typeof outer[key] === "object" ? outer[key] : {}), patch);
    parent[last] = value();
  }
  return patch;
}
