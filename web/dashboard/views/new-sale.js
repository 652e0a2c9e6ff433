// Starting a sale: its kind and its name make a draft.
import { addressField, idFrom } from "../draft/address.js";
import { KINDS, draftPath } from "../draft/kinds.js";
import { Problem, call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, submitButton } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";

const BLANK = { kind: "drop", title: "", id: "" };

/** It outlasts the view, so a change of language or a look elsewhere drops nothing. */
let typed = { ...BLANK };

export function newSaleView() {
  const address = addressField(typed.id);
  const title = h("input", { name: "title", required: true, value: typed.title, autocomplete: "off" });
  const kinds = Object.entries(KINDS).map(([kind, look]) => {
    const box = h("input", { type: "radio", name: "kind", value: kind, checked: kind === typed.kind, onchange: () => (typed.kind = kind) });
    return h("label", { class: "kind" }, box, icon(look.icon), h("strong", {}, t(`kind.${kind}`)), h("small", {}, t(`kind.${kind}.help`)));
  });
  /** The drafts made here, so that a second try does not find its own id taken. @type {Map<string, object>} */
  const started = new Map();

  async function submit() {
    const { kind, id } = typed;
    const start = () => call("PUT", draftPath(id), { body: { kind } }).catch((error) => Promise.reject(error.code === "already_exists" ? new Problem({ code: "id_taken", field: "sale" }) : error));
    const settings = started.get(`${kind} ${id}`) ?? (await start()).settings;
    started.set(`${kind} ${id}`, settings);
    await call("PUT", draftPath(id), { body: { kind, settings: { ...settings, title: typed.title.trim() } } });
    typed = { ...BLANK };
    location.replace(`#/drafts/${id}`);
  }

  const content = [
    h("fieldset", {}, h("legend", {}, t("new.kind")), h("div", { class: "kinds" }, kinds)),
    h("div", { class: "card" }, h("div", { class: "halves" }, field(t("setting.title"), title), address.element)),
  ];
  const element = form(content, [h("a", { class: "button", href: "#/" }, t("cancel")), submitButton(t("new.submit"))], submit);
  element.oninput = ({ target }) => {
    if (target === title && (!typed.id || typed.id === idFrom(typed.title))) address.set(idFrom(title.value));
    Object.assign(typed, { title: title.value, id: address.input.value });
  };
  return h("div", { class: "stack" }, pageHead(t("new.title"), t("new.help")), element);
}
