// What the auditor tells of one place, entry or hold.
import { call, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { language, t, time } from "../lib/texts.js";
import { button, hint, openDialog } from "../lib/ui.js";

/** @import { Audit, Sentences } from "../lib/types.js" */

/**
 * Vez reads the whole journal for this, so it is only asked on request.
 * @param {string} sale @param {Record<string, string>} [subject] @returns {Promise<Audit>}
 */
export const audit = (sale, subject) => call("GET", `${salePath(sale)}/audit?${new URLSearchParams({ ...subject, lang: language })}`);

/** @param {{ first: unknown[], count: number }} list */
export const cutShort = ({ first, count }) => count > first.length && hint(t("list.cut", { shown: first.length, count }));

/** @param {Sentences} sentences @param {string} whenEmpty */
export function timeline(sentences, whenEmpty) {
  if (!sentences.count) return h("p", { class: "empty" }, whenEmpty);
  const lines = sentences.first.map(({ at, text }) => h("li", {}, h("time", { datetime: at }, time(at)), h("span", {}, text)));
  return h("div", {}, h("ol", { class: "timeline" }, ...lines), cutShort(sentences));
}

/** @param {string} sale @param {Record<string, string>} subject */
export function timelineButton(sale, subject) {
  async function open() {
    const { story } = await audit(sale, subject);
    if (!opener.isConnected) return;
    const close = button(t("dismiss"), () => dialog.close());
    const lines = h("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": t("timeline") }, timeline(story, t("audit.no_story")));
    const dialog = openDialog(t("timeline"), lines, h("div", { class: "actions" }, close));
  }
  const opener = button(t("timeline"), open, { "data-action": "timeline" });
  return opener;
}
