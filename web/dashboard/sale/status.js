// In words: what is holding the line back, the money that waits for the operator, the alerts, and the message that the line sees.
/** @import { Child } from "../lib/dom.js" */
/** @import { Icon } from "../lib/icons.js" */
/** @import { Alert, Stats, Watched } from "../lib/types.js" */
import { can } from "../lib/api.js";
import { cause } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button } from "../lib/parts.js";
import { duration, hasWords, percent, t, time } from "../lib/words.js";
import { askForMessage, askForPace, pauseButton, postMessage } from "./controls.js";
import { askToRestock } from "./restock.js";

/** @type {Record<string, {tone: string, icon: Icon, setting?: string}>} */
const BRAKES = {
  rate: { tone: "info", icon: "gauge", setting: "line.admit_rate" },
  max_active: { tone: "warn", icon: "people", setting: "line.max_active" },
  stock: { tone: "warn", icon: "stock", setting: "items.stock" },
  health: { tone: "bad", icon: "alert", setting: "line.health" },
  paused: { tone: "warn", icon: "pause" },
  no_invites: { tone: "bad", icon: "ticket", setting: "invite_only" },
  nobody: { tone: "good", icon: "check" },
  reveal_delay: { tone: "info", icon: "clock", setting: "line.reveal_delay" },
  waitlist: { tone: "info", icon: "people" },
  closed: { tone: "", icon: "stop" },
};

/** The counts of `money` that need the operator, and where each is dealt with. */
const CHORES = /** @type {const} */ ([
  { count: "to_check", icon: "clock", route: "orders/to_check", label: "orders.show_to_check" },
  { count: "refunds_to_make", icon: "alert", route: "refunds", label: "money.see_refunds" },
  { count: "without_charge", icon: "alert", route: "orders/awaiting_payment", label: "money.see_orders" },
]);

/** @param {Watched} sale */
export function statusNotes(sale) {
  const { alerts, unreconciled, sale: { message } } = sale.stats;
  const messageButtons = can("manage") ? [button(t("edit"), () => askForMessage(sale)), button(t("message.remove"), () => postMessage(sale, ""))] : [];
  return [
    drawNote(sale) || brakeNote(sale),
    ...moneyNotes(sale),
    unreconciled && note({ key: "unreconciled", tone: "bad", icon: "alert", title: t("unreconciled.title") }, t("unreconciled.help")),
    ...alerts.map((alert) => alertNote(sale, alert)),
    message && note({ key: "message", tone: "", icon: "message", title: t("message.showing") }, message, ...messageButtons),
  ];
}

/** The titles of what needs the operator. @param {Stats} stats */
export function troubles({ alerts, money, unreconciled }) {
  const chores = CHORES.flatMap(({ count }) => (money?.[count] ? [t(`money.${count}`, { count: money[count] })] : []));
  return [...(unreconciled ? [t("unreconciled.title")] : []), ...alerts.map(({ code, channel }) => t(`alert.${code}`, { channel: channel ?? "" })), ...chores];
}

/** Until its draw, that is what holds a raffle back. @param {Watched} sale */
function drawNote(sale) {
  const { draw_at, state } = sale.stats.sale;
  if (!draw_at || state === "closed" || sale.stats.held_back_by === "no_invites") return null;
  const setting = "waitlist.draw_at";
  return note({ key: "brake", tone: "info", icon: "clock", setting, title: t("raffle.at", { time: time(draw_at, undefined, sale.settings.time_zone) }) }, t("raffle.until_then"), remedyFor(sale, setting));
}

/** @param {Watched} sale */
function brakeNote(sale) {
  const { stats, settings } = sale;
  const brake = stats.held_back_by;
  // Tables and rentals have no line, so only the sale's state holds them back.
  if (stats.sale.hosted && !["paused", "not_open", "closed"].includes(brake)) return null;
  // That alert says what holds the sale back.
  if (stats.alerts.some(({ code }) => code === "store_nearly_full")) return null;
  const look = BRAKES[brake] ?? { tone: "", icon: "clock" };
  const values = {
    rate: stats.turns_per_minute,
    active: stats.active,
    most: settings.line ? settings.line.max_active : 0,
    health: percent(stats.health_percent / 100),
    time: stats.sale.opens_at ? time(stats.sale.opens_at, undefined, settings.time_zone) : "–",
  };
  const help = brake === "stock" && stats.sale.availability === "sold_out" ? "brake.stock.sold_out" : `brake.${brake}.help`;
  const remedy = brake === "paused" ? can("manage") && pauseButton(sale) : remedyFor(sale, look.setting);
  return note({ ...look, key: "brake", title: t(`brake.${brake}`) }, hasWords(help) ? t(help, values) : "", remedy);
}

/** @param {Watched} sale */
function moneyNotes({ id, stats: { money } }) {
  if (!money) return [];
  return CHORES.filter(({ count }) => money[count] > 0).map(({ count, icon, route, label }) => {
    const look = { key: count, tone: "warn", icon, title: t(`money.${count}`, { count: money[count] }) };
    return note(look, t(`money.${count}.help`), can("support") && h("a", { class: "button", href: `#/sales/${id}/${route}` }, t(label)), count === "without_charge" && setupLink("payments"));
  });
}

/** @param {Watched} sale @param {Alert} alert */
function alertNote(sale, { code, setting, channel, advice }) {
  const { abandonment, checkout, oversold, offers, channels } = sale.stats;
  const values = {
    channel: channel ?? "",
    share: percent(channel ? (channels[channel]?.error_rate ?? null) : abandonment.share),
    mean: duration(checkout.before_payment?.mean),
    count: oversold,
    p90: duration(offers.time_to_decide?.p90),
    suggested: duration(offers.suggested_offer_seconds),
  };
  const text = hasWords(`alert.${code}.help`) ? t(`alert.${code}.help`, values) : cause(advice);
  const tone = ["oversold", "channel_errors", "offers_waiting"].includes(code) ? "bad" : "warn";
  return note({ key: `alert-${code}-${channel ?? ""}`, tone, icon: "alert", title: t(`alert.${code}`, values), setting }, text, remedyFor(sale, setting), setting.startsWith("channels") && setupLink("channels"));
}

/** @param {"channels" | "payments"} page */
const setupLink = (page) => can("setup") && h("a", { class: "button", href: `#/setup/${page}` }, t(`fix.${page}`));

/** The way to change a setting. @param {Watched} sale @param {string} [setting] */
function remedyFor(sale, setting) {
  const link = (/** @type {string} */ tab, /** @type {string} */ label) => h("a", { class: "button", href: `#/sales/${sale.id}/${tab}` }, label);
  if (setting?.startsWith("channels") || setting === "paid_messages") return can("support") && link("notices", t("alert.see_channels"));
  if (!can("manage")) return undefined;
  if (setting === "invite_only") return link("invites", t("invites.make"));
  if (setting === "line.admit_rate" || setting === "line.max_active") return button(t("pace.title"), () => askForPace(sale));
  if (setting === "items.stock") return sale.settings.items.length > 0 && button(t("restock.button"), () => askToRestock(sale));
  if (setting === "sales" || setting === "store") return undefined;
  return setting && link(`settings/${setting}`, t("alert.change"));
}

/** @param {{key: string, tone: string, icon: Icon, title: string, setting?: string}} look @param {string} text @param {Child[]} buttons */
function note({ key, tone, icon: name, title, setting }, text, ...buttons) {
  const heading = h("div", { class: "title" }, h("strong", {}, title), setting && h("code", {}, setting));
  return h("div", { class: `note status ${tone}`, "data-key": key }, icon(name), h("div", {}, heading, h("p", {}, text)), h("div", { class: "buttons" }, buttons));
}
