// The parts that every view is made of.
import { Problem, isSignedIn } from "./api.js";
import { byId, fill, h, newId } from "./dom.js";
import { hasText, named, t } from "./texts.js";

/** @import { Attributes, Child } from "./dom.js" */

const TOAST_MS = 5_000;

/** Vez's own detail is in English, and follows the translated cause. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Problem)) return `${t("error.other")} ${error}`;
  const cause = t(hasText(`error.${error.code}`) ? `error.${error.code}` : "error.other");
  return error.message ? `${cause} (${error.message})` : cause;
}

/** Tells how an action went. A failure stays until it is dismissed. @param {string} text @param {boolean} [isFailure] */
export function toast(text, isFailure = false) {
  const note = h("div", { class: isFailure ? "failure" : "success" }, h("span", {}, text));
  if (isFailure) note.append(button(t("dismiss"), () => note.remove()));
  else setTimeout(() => note.remove(), TOAST_MS);
  fill(byId("toast"), note);
}

/**
 * Runs one `action` at a time for a control, and reports its failure. The control is not
 * `disabled` meanwhile, since that would drop the focus.
 * @param {HTMLElement} control @param {() => unknown} action
 */
export async function act(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    if (isSignedIn()) toast(explain(error), true);
  } finally {
    control.ariaBusy = null;
  }
}

/** @param {string} label @param {() => unknown} action @param {Attributes} [attributes] */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => act(element, action));
  return element;
}

/** @param {Attributes} attributes @param {() => unknown} action @param {Child[]} children */
export function form(attributes, action, ...children) {
  const element = h("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    void act(element, action);
  });
  return element;
}

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  control.id ||= newId();
  const hintId = `${control.id}-hint`;
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint && h("small", { id: hintId }, hint));
}

/** @param {string} text */
export const heading = (text) => h("h1", { tabindex: -1 }, text);

/** @param {{ id?: string, title: string, tools?: Child[] }} head @param {Child[]} children */
export function card({ id, title, tools = [] }, ...children) {
  const head = h("div", { class: "card-head" }, h("h2", {}, title), tools.length > 0 && h("div", { class: "actions" }, ...tools));
  return h("section", { id, class: "card" }, head, ...children);
}

/** @param {string} group @param {string} state */
export const badge = (group, state) => h("span", { class: "badge", "data-state": state }, named(group, state));

/** @param {Child} text */
export const hint = (text) => h("p", { class: "hint" }, text);

/** The rows of a `dl.facts`. @param {[string, Child][]} pairs */
export const facts = (pairs) => pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));

/** Opens a modal dialog, which leaves the page when it closes. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const id = newId();
  const dialog = h("dialog", { "aria-labelledby": id }, h("h2", { id }, title), ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before what cannot be undone.
 * @param {string} question @param {string} consequence @param {string} verb @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, verb) {
  const cancel = button(t("cancel"), () => dialog.close(), { autofocus: true });
  const agree = button(verb, () => dialog.close("yes"), { id: "confirm", class: "danger solid" });
  const dialog = openDialog(question, h("p", {}, consequence), h("div", { class: "actions" }, cancel, agree));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
