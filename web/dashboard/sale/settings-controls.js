// The control for each type of setting.
import { can } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { CURRENCIES, priceAttributes, priceOrText } from "../lib/money.js";
import { pictureField } from "../lib/picture.js";
import { hasWords, language, number, t, wallClock } from "../lib/words.js";
import { zoneSelect } from "../lib/zones.js";
import { hoursControl } from "./hours-fields.js";

/** A list is a choice among its members. @typedef {keyof typeof MAKERS | "picture" | "details" | "methods" | "week" | string[]} Type */
/** @typedef {{zone: string, methods: string[]}} Context `methods` are the names of the shop's payment methods. */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => any} read The setting as typed. Null means the default.
 * @property {(value: any) => void} [showDefault]
 * @property {() => void} [check] Throws a mistake in what was typed.
 */

/** @typedef {{input: HTMLInputElement | HTMLSelectElement, beside?: HTMLElement, read?: () => any, describe?: (value: any) => string}} Made */

/** The switches that are on when they are an object, even an empty one. */
export const SECTIONS = ["line", "waitlist", "bots"];

/** @type {Record<string, number>} */
const SECONDS = { d: 86_400, h: 3_600, m: 60, s: 1, ms: 0.001 };

/** @type {Record<string, string[]>} */
const DETAILS = { identity: ["cpf", "email", "account"], "checkout.ask": ["cpf", "phone", "address"] };

/** @satisfies {Record<string, (name: string, value: any, context: Context) => Made>} */
const MAKERS = {
  text: (name, value) => ({ input: h("input", { name, value, autocomplete: "off" }) }),
  url: (name, value) => ({ input: h("input", { name, value, type: "url", placeholder: "https://", autocomplete: "off" }) }),
  time: (name, value, { zone }) => ({ input: h("input", { name, type: "datetime-local", value: value && wallClock(value, zone) }) }),
  zone: (name, _, { zone }) => ({ input: zoneSelect(name, zone) }),
  count(name, value) {
    const input = h("input", { name, value, type: "number", min: 1 });
    return { input, read: () => (input.value ? input.valueAsNumber : null), describe: number };
  },
  price(name, value) {
    const input = h("input", priceAttributes(value, name));
    return { input, read: () => priceOrText(input) || null };
  },
  hours(name, value) {
    const input = h("input", { name, value: value !== "never" && value, autocomplete: "off" });
    return { input, read: () => input.value.trim() || "never", describe: (hours) => (hours === "never" ? t("default.none") : hours) };
  },
  color(name, value) {
    const input = h("input", { name, value, autocomplete: "off" });
    const beside = h("input", { type: "color", value, "aria-label": t("settings.pick_color") });
    input.oninput = () => /^#[\da-f]{6}$/i.test(input.value) && (beside.value = input.value);
    beside.oninput = () => (input.value = beside.value);
    return { input, beside };
  },
  currency(name, value) {
    const names = new Intl.DisplayNames(language, { type: "currency" });
    const codes = [...new Set([...CURRENCIES, value ?? "BRL"])];
    return { input: select({ name }, [["", t("choice.no_currency")], ...codes.map((code) => [code, `${code} · ${names.of(code)}`])], value) };
  },
  switch(name, value) {
    const made = choice(name, value === undefined ? undefined : String(Boolean(value)), ["true", "false"]);
    const read = () => (made.input.value ? made.input.value === "true" && (SECTIONS.includes(name) ? {} : true) : null);
    return { ...made, read, describe: (isOn) => t(`choice.${Boolean(isOn)}`) };
  },
  span(name, value) {
    const made = measure(name, value ? spanParts(value) : [undefined, "m"], ["s", "m", "h", "d"], "span");
    const read = () => (made.input.value ? wholeSpan(Number(made.input.value), made.beside.value) : null);
    return { ...made, read, describe: (span) => made.words(spanParts(span)) };
  },
  rate(name, value) {
    const made = measure(name, value ? rateParts(value) : [undefined, "m"], ["s", "m", "h", ...(name === "line.admit_rate" ? ["auto"] : [])], "rate");
    const follow = () => (made.input.readOnly = made.beside.value === "auto");
    made.beside.onchange = follow;
    follow();
    const read = () => (made.beside.value === "auto" ? "auto" : made.input.value ? `${Number(made.input.value)}/${made.beside.value}` : null);
    return { ...made, read, describe: (rate) => made.words(rateParts(rate)) };
  },
};

/** @param {string} path @param {Type} type @param {any} value @param {Context} context @returns {Control} */
export function controlFor(path, type, value, context) {
  const label = t(`setting.${path}`);
  if (type === "details") return ticks(path, DETAILS[path].map((detail) => [detail, t(`person.${detail}`)]), value ?? []);
  if (type === "methods") return methodTicks(path, value, context.methods);
  if (type === "week") return hoursControl(value);
  if (type === "picture") {
    const element = pictureField(label, path, value);
    return { element, read: () => /** @type {HTMLInputElement} */ (element.querySelector("[name]")).value || null };
  }
  /** @type {Made} */
  const { input, beside, read = () => input.value.trim() || null, describe = String } = Array.isArray(type) ? choice(path, value, type) : MAKERS[type](path, value, context);
  const usual = h("span");
  const element = field(label, input, h("span", {}, hasWords(`setting.${path}.help`) && `${t(`setting.${path}.help`)} `, usual));
  if (beside) element.children[0].after(h("div", { class: "with-unit" }, input, beside));
  const showDefault = (/** @type {any} */ known) => {
    const text = known !== undefined && known !== "" ? describe(known) : hasWords(`default.${path}`) && t(`default.${path}`);
    usual.textContent = text && type !== "zone" ? t("settings.default", { value: text }) : "";
  };
  showDefault(undefined);
  return { element, read, showDefault };
}

/** @param {string} name @param {string | undefined} chosen @param {string[]} values @returns {Made} */
function choice(name, chosen, values) {
  const options = values.map((value) => [value, t(`choice.${value}`)]);
  return { input: select({ name }, chosen ? options : [["", t("choice.default")], ...options], chosen), describe: (value) => t(`choice.${value}`) };
}

/** A number and its unit. @param {string} name @param {[number | undefined, string]} parts @param {string[]} units @param {"span" | "rate"} kind */
function measure(name, [value, unit], units, kind) {
  const input = h("input", { name, value, type: "number", min: 0, step: "any" });
  const beside = select({ name: `${name}:unit`, "aria-label": t("settings.unit", { setting: t(`setting.${name}`) }) }, units.map((each) => [each, t(`${kind}.${each}`)]), unit);
  const words = (/** @type {[number | undefined, string]} */ [count, its]) => (count === undefined ? t(`${kind}.${its}`) : `${number(count)} ${t(`${kind}.${its}`, { count })}`);
  return { input, beside, words };
}

/** @param {string} span Such as `90s` or `1h30m`. */
export const secondsIn = (span) => [...String(span).matchAll(/([\d.]+)\s*(ms|[dhms])/g)].reduce((sum, [, count, unit]) => sum + Number(count) * SECONDS[unit], 0);

/** In the largest unit that keeps it whole. @param {string} span @returns {[number, string]} */
function spanParts(span) {
  const seconds = secondsIn(span);
  const unit = (seconds > 0 && ["d", "h", "m"].find((each) => seconds % SECONDS[each] === 0)) || "s";
  return [seconds / SECONDS[unit], unit];
}

/** @param {number} count @param {string} unit */
export const wholeSpan = (count, unit) => (Number.isInteger(count) ? `${count}${unit}` : `${Math.round(count * SECONDS[unit] * 1_000)}ms`);

/** @param {string} rate Such as `2/s`, `3/10s` or `auto`. @returns {[number | undefined, string]} */
export function rateParts(rate) {
  const [count, period] = String(rate).split("/");
  if (!period) return [undefined, "auto"];
  if (["s", "m", "h"].includes(period)) return [Number(count), period];
  return [Math.max(0.01, Math.round((6_000 * Number(count)) / secondsIn(/^\d/.test(period) ? period : `1${period}`)) / 100), "m"];
}

/** @param {string} name @param {string[][]} options Each a value and its label. @param {string[]} ticked */
function ticks(name, options, ticked) {
  const boxes = options.map(([value]) => h("input", { type: "checkbox", value, checked: ticked.includes(value) }));
  const element = h("fieldset", { class: "whole buttons", name, tabindex: -1 }, h("legend", {}, t(`setting.${name}`)), boxes.map((box, index) => tick(options[index][1], box)));
  return { element, read: () => boxes.filter((box) => box.checked).map((box) => box.value) };
}

/** With all of them ticked, a sale also takes those that are added later. @param {string} name @param {string[] | undefined} value @param {string[]} methods */
function methodTicks(name, value, methods) {
  const names = [...new Set([...methods, ...(value ?? [])])];
  const { element, read } = ticks(name, names.map((method) => [method, method]), value ?? names);
  if (names.length === 0) element.append(h("span", { class: "help" }, t("settings.no_methods")));
  if (can("setup")) element.append(h("a", { href: "#/setup/payments" }, t("fix.payments")));
  return { element, read: () => (read().length === names.length ? null : read()) };
}
