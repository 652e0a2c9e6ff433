// Fields, forms and dialogs. A form is built once, so a refresh never touches what was typed.
/** @import { Attributes, Child } from "./dom.js" */
import { Problem } from "./api.js";
import { h } from "./dom.js";
import { problemNote, whileBusy } from "./feedback.js";
import { button } from "./parts.js";
import { t } from "./words.js";

let lastId = 0;

/** @param {string} label @param {HTMLElement} control @param {Child} [help] */
export function field(label, control, help) {
  control.id ||= `field-${++lastId}`;
  const helpId = `${control.id}-help`;
  if (help) control.setAttribute("aria-describedby", helpId);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, help && h("small", { id: helpId }, help));
}

/** @param {string} label @param {HTMLInputElement} box */
export const tick = (label, box) => h("label", { class: "tick" }, box, label);

/** @param {Attributes} attributes @param {string[][]} options Each a value and its label. @param {string} [chosen] */
export function select(attributes, options, chosen) {
  return h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/**
 * A form that shows the server's refusal above its buttons, and marks the control whose `name` is at fault.
 * @param {(Child | Child[])[]} content @param {Child[]} buttons @param {() => unknown} submit
 */
export function form(content, buttons, submit) {
  const problem = h("div", { role: "alert" });
  const element = h("form", { class: "stack" }, ...content, h("div", { class: "form-end" }, problem, h("div", { class: "buttons" }, buttons)));
  const failed = (/** @type {unknown} */ error) => {
    problem.replaceChildren(problemNote(error));
    const control = error instanceof Problem && error.field ? element.elements.namedItem(error.field) : null;
    if (!(control instanceof HTMLElement)) return;
    control.setAttribute("aria-invalid", "true");
    control.focus();
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    problem.replaceChildren();
    for (const control of element.elements) control.removeAttribute("aria-invalid");
    void whileBusy(element, submit, failed);
  };
  return element;
}

/** @param {string} label @param {string} [kind] */
export function submitButton(label, kind = "primary") {
  // A double click on the button that opens a dialog must not also confirm it.
  return h("button", { type: "submit", class: kind, onclick: (/** @type {MouseEvent} */ event) => event.detail <= 1 }, label);
}

/** Opens a modal dialog, which leaves the page when it is closed. @param {string} title @param {(close: () => void) => Child[]} content */
export function openDialog(title, content) {
  const id = `dialog-${++lastId}`;
  const dialog = h("dialog", { "aria-labelledby": id });
  dialog.onclose = () => dialog.remove();
  dialog.append(h("div", { class: "stack" }, h("h2", { id }, title), content(() => dialog.close())));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The buttons of a dialog that has no form. @param {Child[]} buttons */
export const dialogEnd = (...buttons) => h("div", { class: "form-end" }, h("div", { class: "buttons" }, buttons));

/**
 * Asks in a dialog, which closes once `submit` has succeeded. In a `grave` one, the focus starts on Cancel.
 * @param {{title: string, help?: string, confirm: string, decline?: string, grave?: boolean}} words @param {Child[]} content @param {() => unknown} submit
 */
export function ask({ title, help, confirm, decline = t("cancel"), grave }, content, submit) {
  return openDialog(title, (close) => {
    const buttons = [button(decline, close), submitButton(confirm, grave ? "danger" : "primary")];
    return [
      help && h("p", { class: "help" }, help),
      form(content, buttons, async () => {
        await submit();
        close();
      }),
    ];
  });
}

/** Asks in a dialog, and gives the answer once it has closed. @param {Parameters<typeof ask>[0]} words @param {Child[]} content @returns {Promise<boolean>} */
export function confirmed(words, content) {
  let isConfirmed = false;
  return new Promise((resolve) => ask(words, content, () => (isConfirmed = true)).addEventListener("close", () => resolve(isConfirmed)));
}
