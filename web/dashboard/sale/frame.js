// One sale: its heading, controls and tabs, and the polling that feeds them.
/** @import { Refund, Tab, Watched } from "../lib/types.js" */
import { overviewTab } from "../host/overview.js";
import { Problem, can, read, readSales, salePath } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { troubleNote } from "../lib/feedback.js";
import { badge, empty, loading, pageHead } from "../lib/parts.js";
import { poll } from "../lib/poll.js";
import { number, setVocabulary, t, time, zoneName } from "../lib/words.js";
import { auditTab } from "./audit.js";
import { controls } from "./controls.js";
import { haltedView } from "./halted.js";
import { invitesTab } from "./invites.js";
import { liveTab } from "./live.js";
import { noticesTab } from "./notices.js";
import { ordersTab } from "./orders.js";
import { refundsTab } from "./refunds.js";
import { hostingOf } from "./reusable-fields.js";
import { settingsTab } from "./settings.js";
import { waitlistTab } from "./waitlist.js";

const POLL_MS = 1_000;

/** Settings can be large and seldom change, unless from here. */
const SETTINGS_EVERY_MS = 5_000;

/** Past this, the tab's count says only that there are more. */
const MAX_COUNTED_REFUNDS = 99;

/** Each with the permission that it takes. The door is a page of its own, without this heading. @type {{name: string, takes: string, make?: (sale: Watched) => Tab}[]} */
const TABS = [
  { name: "live", takes: "view", make: liveTab },
  { name: "orders", takes: "support", make: ordersTab },
  { name: "door", takes: "door" },
  { name: "waitlist", takes: "support", make: waitlistTab },
  { name: "invites", takes: "manage", make: invitesTab },
  { name: "refunds", takes: "support", make: refundsTab },
  { name: "notices", takes: "support", make: noticesTab },
  { name: "audit", takes: "support", make: auditTab },
  { name: "settings", takes: "manage", make: settingsTab },
];

/** Those of tables and rentals. The host's screen is a page of its own too. @type {typeof TABS} */
const HOSTED_TABS = [{ name: "host", takes: "door" }, { name: "live", takes: "view", make: overviewTab }, ...TABS.filter(({ name }) => ["notices", "audit", "settings"].includes(name))];

/** @param {Watched} sale */
const tabsOf = (sale) => (hostingOf(sale.settings) ? HOSTED_TABS : TABS).filter(({ name, takes }) => can(takes) && (name !== "door" || sale.stats.admissions !== null));

/** The heading last shown, which stays up while another tab of the same sale loads. */
let lastHead = h("div");

/** @param {string} id @param {string} tabName @param {AbortSignal} signal */
export function saleView(id, tabName, signal) {
  const path = salePath(id);
  const head = lastHead.isConnected && lastHead.dataset.sale === id ? lastHead : h("div", { class: "stack", "data-sale": id });
  lastHead = head;
  const [trouble, body] = [h("div", { role: "alert", id: "trouble" }), h("div", {}, loading())];
  /** @type {{sale: Watched, name: string, tab: Tab} | undefined} */
  let shown;
  let settingsDue = 0;

  const run = poll(signal, POLL_MS, () => update().catch(explainAbsence), (error) => {
    if (signal.aborted) return;
    body.classList.toggle("stale", Boolean(error));
    head.classList.toggle("stale", Boolean(error));
    redraw(trouble, troubleNote(error));
  });

  function refresh() {
    settingsDue = 0;
    return run();
  }

  async function update() {
    const known = Date.now() < settingsDue && shown?.sale.settings;
    if (!known) settingsDue = Date.now() + SETTINGS_EVERY_MS;
    const openRefunds = can("support") ? read(`${path}/refunds?limit=${MAX_COUNTED_REFUNDS}`) : { data: [], next: null };
    const [stats, refunds, settings] = await Promise.all([read(`${path}/stats`), openRefunds, known || read(path)]);
    if (signal.aborted) return;
    if (!shown) {
      const sale = { id, path, stats, settings, refresh };
      const hosting = hostingOf(settings);
      if (hosting && !tabName) return location.replace(`#/sales/${id}/host`);
      setVocabulary(hosting);
      const named = (/** @type {string} */ wanted) => tabsOf(sale).find(({ name }) => name === wanted);
      const { name, make = liveTab } = named(tabName) ?? named("live") ?? TABS[0];
      shown = { sale, name, tab: make(sale) };
      body.replaceChildren(shown.tab.element);
    }
    Object.assign(shown.sale, { stats, settings });
    redraw(head, heading(shown.sale), tabs(shown.sale, shown.name, refunds));
    await shown.tab.update?.();
  }

  /** A halted sale answers like a busy one. Only the list tells them apart. @param {unknown} error */
  async function explainAbsence(error) {
    if (!(error instanceof Problem && ["unavailable", "not_found"].includes(error.code))) throw error;
    const listed = (await readSales()).find((sale) => sale.id === id);
    if (signal.aborted || (listed && listed.halted === undefined)) throw error;
    shown = undefined;
    redraw(head, pageHead(id, ""));
    redraw(body, h("div", { "data-key": "absent" }, listed ? haltedView(id, listed.halted ?? "", refresh) : empty("search", t("sale.missing"))));
  }

  return h("div", { class: "stack" }, head, trouble, body);
}

/** @param {Watched} sale */
function heading(sale) {
  const { title, state, closes_at } = sale.stats.sale;
  const [alerts, zone] = [sale.stats.alerts.length, sale.settings.time_zone];
  document.title = `${alerts ? `(${alerts}) ` : ""}${title} · Vez`;
  const otherPage = hostingOf(sale.settings) ? "poster" : "fairness";
  const about = h(
    "p",
    { class: "help about" },
    h("span", { class: "pulse" }, t("sale.updated", { time: time(Date.now(), { timeStyle: "medium" }, zone) })),
    h("span", { id: "zone" }, t("sale.zone", { zone: zoneName(zone) })),
    closes_at && state !== "closed" && h("span", {}, t("sale.closes", { time: time(closes_at, undefined, zone) })),
    h("span", { class: "links" }, h("a", { href: `s/${sale.id}`, target: "_blank" }, t("sale.page")), h("a", { href: `s/${sale.id}/${otherPage}`, target: "_blank" }, t(`sale.${otherPage}`))),
  );
  return h("div", { class: "page-head" }, h("div", {}, h("div", { class: "title", id: "title" }, h("h1", {}, title), badge("state", state)), about), controls(sale));
}

/** @param {Watched} sale @param {string} current @param {{data: Refund[], next: string | null}} refunds */
function tabs(sale, current, refunds) {
  const toCheck = sale.stats.money?.to_check ?? 0;
  const toRefund = Math.max(refunds.data.filter(({ automatic }) => !automatic).length, sale.stats.money?.refunds_to_make ?? 0);
  /** @type {Record<string, string | false>} */
  const counts = {
    orders: toCheck > 0 && number(toCheck),
    refunds: toRefund > 0 && `${number(toRefund)}${refunds.next && !sale.stats.money ? "+" : ""}`,
    notices: sale.stats.notices.failed > 0 && number(sale.stats.notices.failed),
  };
  const link = (/** @type {string} */ name) =>
    h("a", { href: `#/sales/${sale.id}/${name}`, id: `tab-${name}`, "aria-current": name === current && "page" }, t(`tab.${name}`), counts[name] && h("span", { class: "count" }, counts[name]));
  return h("nav", { class: "tabs", "aria-label": t("sale.tabs") }, tabsOf(sale).map(({ name }) => link(name)));
}
