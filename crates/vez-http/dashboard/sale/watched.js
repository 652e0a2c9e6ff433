// One sale's figures and settings, kept fresh for the parts of the page that show them.
import { call, isProblem, read, readAll, salePath } from "../lib/api.js";
import { poll } from "../lib/poll.js";

/** @import { Settings, Stats } from "../lib/types.js" */

const STATS_EVERY_MS = 1_000;

/** Settings and refunds seldom change, so they come with only one poll in this many. */
const SLOW_EVERY = 4;

/** Why the sale is halted, if that is the cause of `error`. @param {string} id @param {unknown} error @returns {Promise<string | undefined>} */
export async function haltOf(id, error) {
  if (!isProblem(error, "unavailable")) return undefined;
  return (await readAll("v1/admin/sales")).find((sale) => sale.id === id)?.halted;
}

/** Draws the view of the present address afresh. */
export const redraw = () => void dispatchEvent(new Event("hashchange"));

export class WatchedSale {
  /** @type {(() => void)[]} */
  #watchers = [];
  #polls = 0;
  #pollNow = () => {};
  stats = /** @type {Stats} */ ({});
  /** @type {Settings} */
  settings = {};
  /** Those on the list's first page. */
  refunds = { count: 0, hasMore: false };

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
    this.path = salePath(id);
  }

  async start() {
    await this.#load();
    this.#pollNow = poll(this.signal, STATS_EVERY_MS, () =>
      this.#load().catch(async (error) => {
        if (!isProblem(error, "not_found") && !(await haltOf(this.id, error))) throw error;
        if (!this.signal.aborted) redraw();
      }),
    );
  }

  async #load() {
    const slow = this.#polls++ % SLOW_EVERY === 0 ? [read(this.path), read(`${this.path}/refunds`)] : [];
    const [stats, settings, refunds] = await Promise.all([read(`${this.path}/stats`), ...slow]);
    this.stats = stats;
    if (settings) this.settings = settings;
    if (refunds) this.refunds = { count: refunds.data.length, hasMore: Boolean(refunds.next) };
    for (const watcher of this.#watchers) watcher();
  }

  /** Calls `watcher` now, and after each poll. @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  refresh() {
    this.#polls = 0;
    this.#pollNow();
  }

  /** Calls one of the sale's routes, and then shows the effect. @param {string} method @param {string} suffix @param {unknown} [body] */
  async change(method, suffix, body) {
    const reply = await call(method, this.path + suffix, body);
    this.refresh();
    return reply;
  }

  /** @param {string} id */
  itemName(id) {
    return this.settings.items?.find((item) => item.id === id)?.name ?? id;
  }
}
