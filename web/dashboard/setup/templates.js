// WhatsApp's approved templates: one for each type of message that is to be sent.
/** @import { Control } from "./controls.js" */
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";

/** @typedef {{name: string, parameters?: string[], button?: boolean}} Template */

const TYPES = ["offer.made", "offer.reminder", "offer.missed", "entry.unconfirmed", "entry.joined", "entry.link", "entry.drawn", "entry.closed"];
const PARAMETERS = ["shop", "sale", "item", "quantity", "position", "deadline", "minutes", "url"];

/** @param {Record<string, Template>} saved @returns {Control} */
export function templatesControl(saved) {
  const rows = [...new Set([...TYPES, ...Object.keys(saved)])].map((type) => templateRow(type, saved[type], type === TYPES[0]));
  const element = h("fieldset", { class: "stack tight" }, h("legend", {}, t("template.title")), h("small", {}, t("template.help")), rows.map((row) => row.element));
  return { element, value: () => Object.fromEntries(rows.flatMap((row) => row.entries())) };
}

/** @param {string} type @param {Template | undefined} saved @param {boolean} isUsual */
function templateRow(type, saved, isUsual) {
  const name = h("input", { name: isUsual && "whatsapp.templates", autocomplete: "off", autocapitalize: "none", value: saved?.name });
  const hasButton = h("input", { type: "checkbox", checked: saved?.button });
  const variables = h("div", { class: "pair" });
  const add = (/** @type {string} */ chosen) => {
    const choice = select({}, PARAMETERS.map((parameter) => [parameter, t(`template.${parameter}`)]), chosen);
    variables.append(field(`{{${variables.children.length + 1}}}`, choice));
    return choice;
  };
  saved?.parameters?.forEach(add);
  const tools = h("div", { class: "buttons" }, button(t("template.add"), () => add(PARAMETERS[0]).focus(), { class: "small" }), button(t("template.drop"), () => variables.lastChild?.remove(), { class: "small" }));
  const body = h("div", { class: "stack tight" }, field(t("template.name"), name), variables, tools, tick(t("template.button"), hasButton));
  const parameters = () => [...variables.querySelectorAll("select")].map((choice) => choice.value);
  return {
    element: h("details", { class: "template", open: Boolean(saved) || isUsual }, h("summary", {}, t(`template.${type}`)), body),
    entries: () => (name.value.trim() ? [[type, { name: name.value.trim(), parameters: parameters(), button: hasButton.checked }]] : []),
  };
}
