// The field for a sale's id, which is the end of its page's address.
import { h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { t } from "../lib/words.js";

const MAX_ID_LENGTH = 64;

/** `tenis-aurora` for `Tênis Aurora`. @param {string} title */
export const idFrom = (title) => (title.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z\d]+/g) ?? []).join("-").slice(0, MAX_ID_LENGTH);

/** @param {string} value */
export function addressField(value) {
  const shown = h("code");
  const set = (/** @type {string} */ id) => {
    if (input.value !== id) input.value = id;
    shown.textContent = `${new URL("s/", location.href)}${id}`;
  };
  const input = h("input", { name: "sale", required: true, maxlength: MAX_ID_LENGTH, pattern: "[A-Za-z0-9_\\-]+", autocapitalize: "none", autocomplete: "off" });
  input.oninput = () => set(input.value);
  set(value);
  return { input, set, element: field(t("new.id"), input, h("span", {}, `${t("new.id_help")} `, shown)) };
}
