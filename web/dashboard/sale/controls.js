// Steering a sale: pause, pace, restock, message and close.
/** @import { Settings, Watched } from "../lib/types.js" */
import { call, can, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field, tick } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { askToRestock } from "./restock.js";
import { rateParts } from "./settings-controls.js";
import { consequencesOf, headCount } from "./settings-losses.js";

const MAX_MESSAGE_LENGTH = 280;

/** @param {Watched} sale */
export function controls(sale) {
  if (!can("manage")) return null;
  const { state } = sale.stats.sale;
  const isLive = state !== "closed";
  return h(
    "div",
    { class: "buttons", id: "controls" },
    // Before the opening, the state would not show that the sale is paused.
    (state === "open" || state === "paused" || sale.stats.unreconciled) && pauseButton(sale, "pause"),
    isLive && sale.settings.line && button(t("pace.button"), () => askForPace(sale), { icon: "gauge", id: "pace" }),
    sale.settings.items.length > 0 && !sale.stats.sale.hosted && button(t("restock.button"), () => askToRestock(sale), { icon: "stock", id: "restock" }),
    button(t("message.button"), () => askForMessage(sale), { icon: "message", id: "message" }),
    isLive && button(t("close.button"), () => askToClose(sale), { icon: "stop", class: "grave", id: "close" }),
  );
}

/** @param {Watched} sale @param {string} [id] */
export function pauseButton(sale, id) {
  const action = sale.stats.sale.state === "paused" || sale.stats.unreconciled ? "resume" : "pause";
  const steer = async () => {
    await call("POST", `${sale.path}/${action}`);
    await done(sale, t(`${action}.done`));
  };
  const confirmFirst = () => ask({ title: t("unreconciled.ask"), help: t("unreconciled.help"), confirm: t("resume.button"), grave: true }, [], steer);
  return button(t(`${action}.button`), sale.stats.unreconciled ? confirmFirst : steer, { icon: action === "pause" ? "pause" : "play", class: "primary", id });
}

/** @param {Watched} sale */
export async function askForPace(sale) {
  /** @type {Settings} */
  const { line } = await read(sale.path);
  if (!line) return;
  const wasAuto = line.admit_rate === "auto";
  const rate = h("input", { name: "line.admit_rate", type: "number", min: 0.01, step: 0.01, required: true, value: perMinute(line.admit_rate) ?? sale.stats.turns_per_minute, disabled: wasAuto });
  const auto = h("input", { type: "checkbox", checked: wasAuto, onchange: () => void (rate.disabled = auto.checked) });
  const active = h("input", { name: "line.max_active", type: "number", min: 1, required: true, value: line.max_active });
  const scale = (/** @type {string} */ label, /** @type {number} */ factor) => {
    const apply = () => {
      auto.checked = rate.disabled = false;
      rate.value = String(Math.max(0.01, Math.round(Number(rate.value) * factor * 100) / 100));
    };
    return h("button", { type: "button", class: "small", onclick: apply }, label);
  };
  const content = [
    field(t("pace.rate"), rate),
    h("div", { class: "buttons" }, scale(t("pace.halve"), 0.5), scale(t("pace.double"), 2), tick(t("pace.auto"), auto)),
    field(t("setting.line.max_active"), active, t("pace.active_help")),
  ];
  ask({ title: t("pace.title"), help: t("pace.help"), confirm: t("save") }, content, async () => {
    const isNewRate = auto.checked !== wasAuto || rate.value !== rate.defaultValue;
    const admit_rate = auto.checked ? "auto" : `${rate.valueAsNumber}/m`;
    await call("PATCH", sale.path, { body: { line: { ...(isNewRate && { admit_rate }), ...(active.value !== active.defaultValue && { max_active: active.valueAsNumber }) } } });
    await done(sale, t("pace.done"));
  });
}

/** The rate as it is set, which the shop's health may have lowered in the figures. @param {string} rate Such as `2/s` or `3/10s`. */
function perMinute(rate) {
  const [count, unit] = rateParts(rate);
  return count && Math.max(0.01, Math.round((6000 * count) / ({ s: 1, h: 3600 }[unit] ?? 60)) / 100);
}

/** @param {Watched} sale */
export function askForMessage(sale) {
  const text = h("textarea", { name: "text", rows: 4, maxlength: MAX_MESSAGE_LENGTH }, sale.stats.sale.message);
  const content = [field(t("message.text"), text, t("message.limit", { count: MAX_MESSAGE_LENGTH }))];
  ask({ title: t("message.title"), help: t("message.help"), confirm: t("message.confirm") }, content, () => postMessage(sale, text.value));
}

/** @param {Watched} sale @param {string} text Blank takes the message down. */
export async function postMessage(sale, text) {
  const line = text.replace(/\s+/g, " ").trim();
  await call("PUT", `${sale.path}/message`, { body: { text: line } });
  await done(sale, t(line ? "message.done" : "message.removed"));
}

/** @param {Watched} sale */
async function askToClose(sale) {
  const { title, draw_at } = sale.stats.sale;
  const content = [headCount(await consequencesOf(sale)), draw_at && h("p", { class: "note warn" }, t("close.no_draw"))];
  ask({ title: t("close.title", { title }), help: t("close.help"), confirm: t("close.confirm"), grave: true }, content, async () => {
    await call("POST", `${sale.path}/close`);
    await done(sale, t("close.done"));
  });
}

/** @param {Watched} sale @param {string} news */
function done(sale, news) {
  toast(news);
  return sale.refresh();
}
