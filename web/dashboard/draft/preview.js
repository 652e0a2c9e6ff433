// The visitor's page of a draft, at each step.
/** @import { ShownDraft } from "./kinds.js" */
import { h } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { card, empty } from "../lib/parts.js";
import { LANGUAGES, language, t } from "../lib/words.js";
import { KINDS } from "./kinds.js";

const STEPS = ["now", "open", "turn", "order"];

/** @param {string} kind */
export function previewCard(kind) {
  // For tables and rentals, `open` shows the same form as `now`.
  const lacking = kind === "waiting_room" ? "order" : KINDS[kind].hosting && "open";
  const steps = STEPS.filter((name) => name !== lacking);
  const step = select({ id: "preview-step", "aria-label": t("preview.step"), onchange: draw }, steps.map((name) => [name, t(`preview.${name}`)]));
  const lang = select({ id: "preview-language", "aria-label": t("preview.language"), onchange: draw }, Object.entries(LANGUAGES), language);
  const screen = h("div", { class: "screen" });
  const link = h("a", { target: "_blank" }, t("preview.open_tab"));
  const sharing = h("small", {}, link, ` ${t("preview.link_help")}`);
  /** @type {string | null} */
  let path = null;

  function draw() {
    step.disabled = lang.disabled = sharing.hidden = !path;
    if (!path) return screen.replaceChildren(empty("search", t("preview.none")));
    link.href = `${path}?${new URLSearchParams({ step: step.value, lang: lang.value })}`;
    // A new address in the old frame would go into the browser's history.
    screen.replaceChildren(h("iframe", { src: link.href, title: t("preview.title") }));
  }

  return {
    element: card({ title: t("preview.title"), id: "preview" }, h("div", { class: "preview-choices" }, step, lang), screen, sharing),
    show(/** @type {ShownDraft} */ draft) {
      path = draft.preview_url;
      draw();
    },
  };
}
