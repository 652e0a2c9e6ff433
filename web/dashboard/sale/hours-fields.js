// The opening hours of each weekday.
/** @import { Control } from "./settings-controls.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { tick } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** What the first day to be ticked starts with. */
const FIRST_HOURS = "18:00-23:00";

/** @param {Record<string, string>} [hours] Such as `{sat: "12:00-15:00, 18:00-00:30"}`. @returns {Control} */
export function hoursControl(hours = {}) {
  const days = DAYS.map((day, index) => dayRow(day, hours[day], () => usualBefore(index), copyToAll));

  /** The hours of the nearest open day before this one. @param {number} index @returns {string} */
  function usualBefore(index) {
    return [...days.slice(index + 1), ...days.slice(0, index)].map((day) => day.read()).findLast(Boolean) ?? FIRST_HOURS;
  }

  /** @param {string} text */
  function copyToAll(text) {
    for (const day of days) day.set(text);
  }

  const element = h("fieldset", { class: "whole week", name: "hours", tabindex: -1 }, h("legend", { class: "unseen" }, t("setting.hours")), days.map((day) => day.element));
  return {
    element,
    read: () => (days.some((day) => day.read()) ? Object.fromEntries(DAYS.map((day, index) => [day, days[index].read()])) : null),
    check() {
      const blank = DAYS.find((_, index) => days[index].hasBlank());
      if (blank) throw new Problem({ code: "unfinished_hours", field: `hours.${blank}` });
    },
  };
}

/** @param {string} day @param {string | undefined} hours @param {() => string} usual @param {(text: string) => void} copyToAll */
function dayRow(day, hours, usual, copyToAll) {
  const about = t(`setting.hours.${day}`);
  const isOpen = h("input", { type: "checkbox" });
  isOpen.onchange = () => set(isOpen.checked ? usual() : null);
  const periods = h("div", { class: "periods" });
  const times = () => [...periods.querySelectorAll("input")];
  const texts = () => [...periods.children].map((period) => [...period.querySelectorAll("input")].map(({ value }) => value).join("-"));
  const read = () => texts().join(", ") || null;
  const addPeriod = () => {
    set([...texts(), "-"].join(", "));
    times().at(-2)?.focus();
  };
  const tools = h("div", { class: "buttons" }, button(t("hours.add"), addPeriod, { class: "plain", about }), button(t("hours.copy"), () => copyToAll(read() ?? ""), { class: "plain", about }));

  /** @param {string | null} text */
  function set(text) {
    const parts = text ? String(text).split(",") : [];
    isOpen.checked = parts.length > 0;
    tools.hidden = periods.hidden = !isOpen.checked;
    periods.replaceChildren(...parts.map((part, index) => period(part, index, parts.length > 1)));
    // The server names the day at fault.
    if (isOpen.checked) times()[0].name = `hours.${day}`;
  }

  /** @param {string} text @param {number} index @param {boolean} isOneOfSeveral */
  function period(text, index, isOneOfSeveral) {
    const [from = "", to = ""] = text.split("-").map((time) => time.trim().replace(/^\d:/, "0$&").replace("24:00", "00:00"));
    const input = (/** @type {string} */ key, /** @type {string} */ value) => h("input", { type: "time", value, "aria-label": `${about}: ${t(key)}` });
    const remove = () => {
      set(texts().filter((_, at) => at !== index).join(", "));
      isOpen.focus();
    };
    return h("div", {}, input("hours.from", from), "–", input("hours.to", to), isOneOfSeveral && button("×", remove, { class: "grave", about: `${t("remove.button")}, ${about}` }));
  }

  set(hours ?? null);
  return { element: h("div", { class: "day" }, tick(about, isOpen), periods, tools), read, set, hasBlank: () => times().some(({ value }) => !value) };
}
