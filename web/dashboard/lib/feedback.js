// Telling the operator how an action went.
import { Problem, isForbidden } from "./api.js";
import { causeElement } from "./causes.js";
import { byId, h } from "./dom.js";
import { icon } from "./icons.js";
import { hasWords, t } from "./words.js";

const TOAST_MS = 5_000;
const FAILURE_TOAST_MS = 15_000;

/** An error in the operator's language, with the server's cause under it. @param {unknown} error */
export function explain(error) {
  const key = error instanceof Problem && hasWords(`error.${error.code}`) ? `error.${error.code}` : "error.other";
  const detail = error instanceof Error ? error.message : "";
  return h("div", {}, h("strong", {}, t(key)), detail && causeElement(detail, "small"));
}

/** @param {unknown} error */
export const problemNote = (error) => h("div", { class: "note bad" }, icon("alert"), explain(error));

/** For a view that polls: nothing while all is well. @param {unknown} error */
export const troubleNote = (error) => (error ? h("div", { class: "note bad" }, icon("alert"), h("div", {}, explain(error), !isForbidden(error) && t("error.stale"))) : null);

/** @param {string} text */
export const toast = (text) => pop(h("div", { class: "toast" }, icon("check"), text), TOAST_MS);

/** @param {unknown} error */
export const toastFailure = (error) => pop(h("div", { class: "toast failed" }, icon("alert"), explain(error)), FAILURE_TOAST_MS);

/** @param {HTMLElement} element @param {number} lastsMs */
function pop(element, lastsMs) {
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), lastsMs);
}

/**
 * Runs `work` unless `element` is already busy. A busy button is not disabled, which would drop the focus.
 * @param {Element} element @param {() => unknown} work @param {(error: unknown) => void} failed
 */
export async function whileBusy(element, work, failed) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    failed(error);
  } finally {
    element.removeAttribute("aria-busy");
  }
}
