// The pieces that the pages of the team and the set-up share.
/** @import { Child } from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { problemNote } from "../lib/feedback.js";
import { dialogEnd, field, openDialog } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { button, loading } from "../lib/parts.js";
import { t } from "../lib/words.js";

const COPIED_MS = 2_000;

/** @param {"team" | "setup"} section @param {string[]} names @param {string} current */
export function sectionTabs(section, names, current) {
  const links = names.map((name) => h("a", { href: `#/${section}/${name}`, "aria-current": name === current && "page" }, t(`${section}.${name}`)));
  return h("nav", { class: "section-tabs", "aria-label": t(`${section}.title`) }, links);
}

/**
 * An element with what `content` reads. That is given a function which reads and draws it again.
 * @param {(reload: () => Promise<void>) => Promise<Child[]>} content
 */
export function loaded(content) {
  const element = h("div", { class: "stack", tabindex: -1 }, loading());
  let readings = 0;
  async function reload() {
    const own = ++readings;
    const children = await content(reload).catch((error) => [h("div", { role: "alert" }, problemNote(error)), h("div", {}, button(t("door.retry"), reload))]);
    if (own !== readings) return;
    const hadFocus = element.contains(document.activeElement);
    element.replaceChildren(...children.map((child) => child || ""));
    if (hadFocus) element.focus({ preventScroll: true });
  }
  void reload();
  return element;
}

/** A text to copy. @param {string} label @param {string} text @param {string} [help] */
export function copyField(label, text, help) {
  const input = h("input", { readonly: true, value: text });
  input.onfocus = () => input.select();
  const said = h("span", { "aria-live": "polite" }, t("copy.do"));
  const copy = async () => {
    input.select();
    try {
      await navigator.clipboard.writeText(input.value);
    } catch {
      // Without HTTPS there is no clipboard to write to.
      if (!document.execCommand("copy")) return;
    }
    said.textContent = t("copy.done");
    setTimeout(() => (said.textContent = t("copy.do")), COPIED_MS);
  };
  const element = field(label, input, help);
  element.classList.add("copy");
  input.after(h("button", { type: "button", onclick: copy }, icon("copy"), said));
  return { element, input };
}

/** Shows something that the server will not give again. @param {{title: string, help: string, label: string}} words @param {string} secret */
export function showOnce({ title, help, label }, secret) {
  openDialog(title, (close) => [h("p", { class: "help" }, help), copyField(label, secret, t("copy.once")).element, dialogEnd(button(t("copy.close"), close, { class: "primary" }))]);
}

/** @param {"" | "good" | "info" | "warn" | "bad"} tone @param {string} text */
export const mark = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/** @param {"good" | "info" | "warn" | "bad"} tone @param {(Child | Child[])[]} content */
export const note = (tone, ...content) => h("div", { class: `note ${tone}` }, icon(tone === "good" ? "check" : "alert"), h("div", { class: "stack tight" }, ...content));
