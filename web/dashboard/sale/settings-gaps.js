// What settings lack or risk, each with the way to its field or to the shop's set-up.
import { can } from "../lib/api.js";
import { causeElement, fieldLabel } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** `cause` is the server's English, and `words` the dashboard's own. @typedef {{field: string, cause: string, words?: string}} Gap */

/** The page of the set-up that mends a cause. @type {[RegExp, string][]} */
const PAGES = [
  [/\bchannel\b/, "channels"],
  [/^public_url/, "shop"],
  [/payment method|`payments`/, "payments"],
];

/** The control of a setting, or the first one under it, or else that of its row in a list. @param {Element} form @param {string} field @returns {HTMLElement | undefined} */
function controlOf(form, field) {
  const named = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]:not([type=hidden])")]);
  const found = named.find(({ name }) => name === field) ?? named.find(({ name }) => name.startsWith(`${field}.`) || name.startsWith(`${field}[`));
  const above = field.replace(/(\.[^.[]*|\[\d+\])$/, "");
  return found ?? (field.includes("[") && above !== field ? controlOf(form, above) : undefined);
}

/** @param {Element} form @param {string} field */
export function goToField(form, field) {
  const control = controlOf(form, field);
  if (!control) return;
  control.closest("details")?.setAttribute("open", "");
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "center" });
}

/** @param {Element} form @param {Gap[]} gaps @param {"bad" | "warn"} tone */
export function gapList(form, gaps, tone) {
  const row = (/** @type {Gap} */ { field, cause, words }) => {
    const name = ["line", "waitlist"].includes(field) ? t(`settings.${field}`) : fieldLabel(field);
    const title = controlOf(form, field) ? h("button", { type: "button", class: "link", onclick: () => goToField(form, field) }, name) : h("strong", {}, name);
    const page = PAGES.find(([pattern]) => pattern.test(cause))?.[1];
    const remedy = page && (can("setup") ? h("a", { class: "button", href: `#/setup/${page}` }, t(`fix.${page}`)) : h("small", {}, t("fix.owner")));
    return h("li", { class: tone, "data-field": field }, title, h("p", {}, words ?? causeElement(cause)), remedy);
  };
  return h("ul", { class: "gaps" }, gaps.map(row));
}
