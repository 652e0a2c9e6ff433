// The sale's channels, and the notices that failed on them.
/** @import { Channel, Notice, Stats, Tab, Watched } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { pager } from "../lib/pager.js";
import { button, card, empty, facts, loading, table } from "../lib/parts.js";
import { duration, number, percent, t } from "../lib/words.js";
import { saleTime } from "./order.js";

/** @param {Watched} sale @returns {Tab} */
export function noticesTab(sale) {
  const element = h("div", { class: "stack" }, loading());
  const readPage = pager(`${sale.path}/notices/failed`, sale.refresh);
  const resend = async (/** @type {string} */ which) => {
    const { resent } = await call("POST", `${sale.path}/notices/${which}/resend`);
    toast(t("notices.resent", { count: resent }));
    await sale.refresh();
  };
  const row = (/** @type {Notice} */ { id, type, channel, timestamp, reason, code }) => ({
    key: id,
    cells: [h("code", {}, type), channel, [reason && t(`reason.${reason}`), code !== null && ` (${code})`], saleTime(sale, timestamp)],
    actions: [button(t("notices.resend"), () => resend(id), { class: "small", about: `${type}, ${channel}` })],
  });
  return {
    element,
    async update() {
      const { rows, turner } = await readPage();
      const tools = [rows.length > 0 && button(t("notices.resend_all"), () => resend("failed"), { id: "resend-all" })];
      const list = rows.length ? table([t("column.notice"), t("column.channel"), t("column.reason"), t("column.when")], rows.map(row)) : empty("check", t("notices.none"));
      redraw(element, h("div", { class: "tiles" }, channelsCard(sale.stats)), card({ title: t("notices.title"), help: t("notices.help"), id: "failed", tools }, list, turner));
    },
  };
}

/** @param {Stats} stats */
export function channelsCard({ channels, alerts }) {
  const blocks = Object.entries(channels).map(([name, channel]) => {
    const has = (/** @type {string} */ code) => alerts.some((alert) => alert.channel === name && alert.code === code);
    const [tone, state] = conditionOf(channel, has);
    const waited = channel.backlog > 0 ? ` · ${duration(channel.backlog_seconds)}` : "";
    return h(
      "div",
      { "data-key": name },
      h("div", { class: "spread" }, h("strong", {}, name), h("span", { class: `badge ${tone}` }, t(`channel.${state}`))),
      facts([
        [t("channel.pace"), number(channel.sent_last_minute)],
        [t("channel.error_rate"), percent(channel.error_rate), { class: has("channel_errors") && "alarming" }],
        [t("channel.backlog"), number(channel.backlog) + waited, { class: has("channel_backlog") && "alarming" }],
        [t("channel.sent"), number(channel.sent)],
        [t("channel.bad_addresses"), number(channel.bad_addresses)],
      ]),
    );
  });
  return card({ title: t("channel.title"), id: "channels" }, blocks.length ? h("div", { class: "channels" }, blocks) : empty("message", t("channel.none")));
}

/** A badge's tone and word. @param {Channel} channel @param {(code: string) => boolean} hasAlert */
function conditionOf(channel, hasAlert) {
  if (hasAlert("channel_errors")) return ["bad", "failing"];
  if (hasAlert("channel_backlog")) return ["warn", "behind"];
  if (channel.error_rate) return ["warn", "errors"];
  return channel.sent > 0 ? ["good", "working"] : ["", "idle"];
}
