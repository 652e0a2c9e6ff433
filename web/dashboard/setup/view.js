// The shop's set-up. Each page leads to the next, and the last to a new sale.
import { read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { loaded, sectionTabs } from "../team/parts.js";
import { connectionsTab } from "./connections.js";
import { showProblems } from "./problems.js";
import { shopForm } from "./shop.js";

/** @typedef {Record<"name" | "logo" | "color" | "time_zone" | "locale" | "country" | "public_url", string | null>} ShopSettings */
/** @typedef {{settings: ShopSettings, in_force: ShopSettings, from_file: string[], defaults: {brand?: Partial<ShopSettings>}, problems: string[], can_keep_secrets: boolean}} Shop */

const TABS = /** @type {const} */ (["shop", "payments", "channels"]);

/** @param {string} wanted */
export function setupView(wanted) {
  const tab = TABS.find((name) => name === wanted) ?? "shop";
  const next = TABS[TABS.indexOf(tab) + 1];
  const onward = h("a", { class: "button", id: "next-step", href: next ? `#/setup/${next}` : "#/new" }, t("setup.next", { step: t(next ? `setup.${next}` : "new.title") }));
  const content = loaded(async (reload) => {
    /** @type {Shop} */
    const shop = await read("v1/admin/shop");
    showProblems(shop.problems);
    return tab === "shop" ? [shopForm(shop, reload)] : connectionsTab(tab, shop, reload);
  });
  return h("div", { class: "stack", id: "setup" }, pageHead(t("setup.title"), t("setup.help"), onward), sectionTabs("setup", [...TABS], tab), content);
}
