// Adding units: to an item's own stock, or to a quota that several items share.
/** @import { Quota, Settings, Watched } from "../lib/types.js" */
import { Problem, call, idempotencyKey, read } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { ask, field, select } from "../lib/forms.js";
import { t } from "../lib/words.js";

/** A bound on the units that can be sold. @typedef {{kind: "item" | "quota", id: string, name: string, free: number, items: string[]}} Limit */

/**
 * It starts on `quota`, or else on what leaves `item` the fewest free units, or else on what has the fewest.
 * @param {Watched} sale @param {{item?: string, quota?: string}} [about]
 */
export function askToRestock(sale, { item, quota } = {}) {
  const limits = limitsOf(sale);
  const isMeant = (/** @type {Limit} */ { kind, id, items }) => (quota ? kind === "quota" && id === quota : !item || items.includes(item));
  const [tightest] = limits.filter(isMeant).sort((one, other) => one.free - other.free);
  const options = limits.map(({ name, free }, index) => [String(index), `${name} · ${t("stock.free", { count: free })}`]);
  const effect = h("p", { class: "help", id: "restock-effect", role: "status" });
  const explain = () => redraw(effect, effectOn(sale, limits[choice.selectedIndex]));
  const choice = select({ name: "item", onchange: explain }, options, String(limits.indexOf(tightest)));
  const quantity = h("input", { name: "quantity", type: "number", min: 1, required: true, autofocus: true });
  const once = idempotencyKey();
  /** The quotas at the first try. A repeat after a lost answer starts from them, and so adds nothing twice. @type {Quota[] | undefined} */
  let before;

  /** @param {string} id @param {number} count */
  async function enlarge(id, count) {
    const { quotas = [] } = /** @type {Settings} */ (await read(sale.path));
    before ??= quotas;
    const [old, live] = [before, quotas].map((list) => list.find((quota) => quota.id === id));
    if (!old || !live) throw new Problem({ code: "changed_elsewhere" });
    await call("PATCH", sale.path, { body: { quotas: quotas.map((quota) => (quota === live ? withCapacity(live, capacityOf(old) + count) : quota)) } });
  }

  explain();
  ask({ title: t("restock.button"), help: t("restock.help"), confirm: t("restock.confirm") }, [field(t("restock.target"), choice), effect, field(t("restock.quantity"), quantity)], async () => {
    const [{ kind, id, name }, count] = [limits[choice.selectedIndex], quantity.valueAsNumber];
    if (kind === "quota") await enlarge(id, count);
    else await call("POST", `v1/sales/${sale.id}/items/${encodeURIComponent(id)}/restock`, { body: { quantity: count }, once });
    toast(t("restock.done", { count, item: name }));
    await sale.refresh();
  });
}

/** @param {Watched} sale @returns {Limit[]} */
function limitsOf({ settings, stats }) {
  const quotas = Object.entries(stats.quotas).map(([id, { units, items }]) => ({ kind: /** @type {const} */ ("quota"), id, name: t("quota.one", { id }), free: units.free, items }));
  const stocked = settings.items.filter(({ id }) => stats.supply[id]?.has_own_stock);
  return [...quotas, ...stocked.map(({ id, name = id }) => ({ kind: /** @type {const} */ ("item"), id, name, free: stats.items[id].free, items: [id] }))];
}

/** What the operator might not expect. @param {Watched} sale @param {Limit} limit */
function effectOn({ stats }, { kind, id }) {
  if (kind === "item") return Object.values(stats.quotas).some(({ items }) => items.includes(id)) && t("restock.in_quota");
  const last = stats.quotas[id].lots.at(-1);
  if (last?.state === "ended") return t("restock.ended");
  return last ? t("restock.last_lot", { lot: last.name }) : t("restock.quota");
}

/** @param {Quota} quota */
const sizeOfLots = ({ lots = [] }) => (lots.length ? lots.reduce((sum, { size = Infinity }) => sum + size, 0) : Infinity);

/** @param {Quota} quota */
const capacityOf = (quota) => Math.min(quota.size, sizeOfLots(quota));

/** Lots that all have a size limit the quota too, so the last one grows. @param {Quota} quota @param {number} capacity */
function withCapacity(quota, capacity) {
  const lacking = capacity - sizeOfLots(quota);
  const lots = quota.lots?.map((lot, index, all) => (lacking > 0 && index === all.length - 1 ? { ...lot, size: (lot.size ?? 0) + lacking } : lot));
  return { ...quota, size: Math.max(quota.size, capacity), lots };
}
