// The kinds of sale, and what each asks for.
/** @import { Icon } from "../lib/icons.js" */
/** @import { Hosting, Settings } from "../lib/types.js" */
/** @import { Gap } from "../sale/settings-gaps.js" */

/** @typedef {{id: string, kind: string, settings: Partial<Settings> & {title?: string}, saved_at: string}} Draft */
/** @typedef {Draft & {resolved: (Settings & {title: string, opens_at?: string}) | null, missing: Gap[], warnings: Gap[], preview_url: string | null}} ShownDraft */

const EVERY_KIND = ["title", "description", "image", "brand.logo", "time_zone"];
const GOODS = [...EVERY_KIND, "items", "currency", "per_person"];
const HOSTED = ["title", "items", "limit", "hours", "waitlist.offer_time"];

/**
 * `asks` is in sight, `lacks` does not apply, and the rest is under "More". Each names settings or whole cards.
 * @type {Record<string, {icon: Icon, asks: string[], lacks: string[], hosting?: Hosting}>}
 */
export const KINDS = {
  drop: { icon: "stock", asks: [...GOODS, "opens_at"], lacks: ["raffle"] },
  raffle: { icon: "clock", asks: [...GOODS, "raffle"], lacks: ["line", "lobby_opens_at", "waitlist:switch"] },
  tickets: { icon: "ticket", asks: [...GOODS, "quotas", "opens_at", "closes_at"], lacks: ["raffle"] },
  waitlist: { icon: "message", asks: [...GOODS, "waitlist.offer_time"], lacks: ["raffle", "line", "lobby_opens_at", "waitlist:switch"] },
  waiting_room: {
    icon: "people",
    asks: [...EVERY_KIND, "checkout_url", "opens_at", "line.admit_rate", "line.max_active"],
    lacks: ["items", "quotas", "money", "raffle", "order_form", "tickets", "checkout", "waitlist", "line:switch"],
  },
  restaurant: { icon: "table", asks: HOSTED, lacks: [], hosting: "tables" },
  rental: { icon: "bicycle", asks: HOSTED, lacks: [], hosting: "rentals" },
};

/** Where a setting goes in a draft of this kind. `line:switch` is that setting without the rest of its card. @param {string} kind @param {string} path @param {string} group */
export function placeOf(kind, path, group) {
  const isIn = (/** @type {string[]} */ names) => [path, group, `${path}:switch`].some((name) => names.includes(name));
  return isIn(KINDS[kind].asks) ? "asked" : isIn(KINDS[kind].lacks) ? "nowhere" : "more";
}

/** @param {string} id */
export const draftPath = (id) => `v1/admin/drafts/${encodeURIComponent(id)}`;
