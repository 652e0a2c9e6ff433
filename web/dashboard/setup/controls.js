// The control for each type of field that a channel or a payment method has.
/** @import { Field } from "./kinds.js" */
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { hasWords, t } from "../lib/words.js";
import { templatesControl } from "./templates.js";

/** `value` gives undefined for a setting that is left out. @typedef {{element: HTMLElement, value: () => unknown}} Control */

const AS_TYPED = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };

/** @type {Record<string, string>} */
const SMTP_PORTS = { starttls: "587", tls: "465", none: "25" };

/** @param {string} name The setting's whole path, as the server names it in a refusal. @param {Field} spec @param {any} saved @returns {Control} */
export function controlOf(name, { path, type, options, secret, optional, rare, example }, saved) {
  if (type === "smtp") return smtpControl(name, saved);
  if (type === "templates") return templatesControl(saved ?? {});
  const key = hasWords(`connect.${name}`) ? `connect.${name}` : `connect.${path}`;
  const [label, help] = [t(key), hasWords(`${key}.help`) && t(`${key}.help`)];
  const shared = { name, required: !optional && !rare };
  if (type === "tick") {
    const box = h("input", { name, type: "checkbox", checked: saved === true });
    return { element: tick(label, box), value: () => box.checked || undefined };
  }
  if (type === "file") {
    const picker = h("input", { ...shared, type: "file", accept: ".json,application/json" });
    // A setting has no line breaks, and JSON needs none.
    return { element: field(label, picker, help), value: async () => (await picker.files?.[0].text())?.replace(/[\r\n\t]/g, "").trim() };
  }
  const input = options
    ? select(shared, options.map((option) => [option, option || "–"]), saved)
    : h("input", { ...shared, ...AS_TYPED, ...(type === "password" && { autocomplete: "new-password" }), type: type === "list" ? "text" : type, placeholder: example, value: !secret && [saved ?? []].flat().join(", ") });
  const value = () => {
    const text = input.value.trim();
    return !text ? undefined : type === "list" ? text.split(/[\s,]+/).filter(Boolean) : text;
  };
  return { element: field(label, input, help), value };
}

/** Mail providers give a server, a port and a kind of encryption, where Vez takes one URL. @param {string} name @param {string} [saved] @returns {Control} */
function smtpControl(name, saved = "") {
  const [, scheme, savedHost, savedPort] = saved.match(/^(smtps?):\/\/(\[.*\]|[^:/?]*)(?::(\d+))?/) ?? [];
  const chosen = scheme === "smtps" ? "tls" : saved.includes("tls=none") ? "none" : "starttls";
  const host = h("input", { name, required: true, ...AS_TYPED, pattern: "\\s*[^\\s\\/@?#]+\\s*", placeholder: "smtp.aurora.example", value: savedHost });
  const port = h("input", { type: "number", min: 1, max: 65535, value: saved ? savedPort : SMTP_PORTS.starttls });
  const security = select({}, Object.keys(SMTP_PORTS).map((way) => [way, t(`connect.smtp.${way}`)]), chosen);
  security.onchange = () => {
    if (Object.values(SMTP_PORTS).includes(port.value)) port.value = SMTP_PORTS[security.value];
  };
  const query = () => (security.value === "none" ? "?tls=none" : security.value === "starttls" && saved.includes("tls=required") ? "?tls=required" : "");
  return {
    element: h("div", { class: "stack" }, field(t("connect.smtp.host"), host), h("div", { class: "pair" }, field(t("connect.smtp.security"), security), field(t("connect.smtp.port"), port))),
    value: () => `${security.value === "tls" ? "smtps" : "smtp"}://${host.value.trim()}${port.value && `:${port.value}`}${query()}`,
  };
}
