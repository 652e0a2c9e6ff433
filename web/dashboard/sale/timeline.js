// What happened to one place, entry or hold, as the auditor tells it from the journal.
import { call, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dialogEnd, openDialog } from "../lib/forms.js";
import { button, empty } from "../lib/parts.js";
import { language, t, time } from "../lib/words.js";

/** @typedef {string | {user: number} | {key: number}} Actor */
/** @typedef {{first: {at: string, text: string, by?: Actor}[], count: number}} Sentences */
/** @typedef {Record<number, string>} Names Of the team's people and keys, by id. */

/** It reads the whole journal, so it has no time limit. @param {string} saleId @param {Record<string, string>} [subject] */
export const audit = (saleId, subject) => call("GET", `${salePath(saleId)}/audit?${new URLSearchParams({ ...subject, lang: language })}`);

/** @param {string} saleId @param {Record<string, string>} subject @param {string} name */
export const timelineButton = (saleId, subject, name) => button(t("timeline.button"), () => showTimeline(saleId, subject, name), { class: "small", about: name });

/** @param {string} saleId @param {Record<string, string>} subject @param {string} name */
export async function showTimeline(saleId, subject, name) {
  const view = document.getElementById("view")?.firstChild;
  const { story, names } = await audit(saleId, subject);
  // The operator may have moved on, or signed out, during a long audit.
  if (!view?.isConnected) return;
  openDialog(t("timeline.title", { name }), (close) => [timeline(story, names, t("timeline.none")), dialogEnd(button(t("dismiss"), close))]);
}

/** @param {Sentences} sentences @param {Names | undefined} names @param {string} ifEmpty */
export function timeline({ first, count }, names, ifEmpty) {
  if (count === 0) return empty("clock", ifEmpty);
  const lines = first.map(({ at, text, by }) => h("li", {}, h("small", {}, saleTime(at)), text, by && by !== "system" && h("span", { class: "by" }, byText(by, names ?? {}))));
  return h("ol", { class: "timeline" }, lines, count > first.length && h("li", {}, t("more", { count: count - first.length })));
}

/** @param {Actor} actor @param {Names} names */
function byText(actor, names) {
  if (typeof actor === "string") return t(`by.${actor}`);
  const [kind, id] = "user" in actor ? ["user", actor.user] : ["key", actor.key];
  return t(`by.${kind}`, { name: names[id] ?? `#${id}` });
}

/** In the sale's time zone, as the times within the sentences are. @param {string} at With that zone's offset. */
function saleTime(at) {
  const [, day, clock, offset] = at.match(/^(\S{10}).([\d:.]+) ?([+-][\d:]+)$/) ?? [];
  return offset ? `${time(`${day}T${clock}Z`, { dateStyle: "medium", timeStyle: "medium", timeZone: "UTC" })} (UTC${offset})` : time(at);
}
