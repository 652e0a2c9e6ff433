// The owner's pages for the team, its keys and its activity.
import { h } from "../lib/dom.js";
import { pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { activityTab } from "./activity.js";
import { apiKeysCard } from "./api-keys.js";
import { membersCard } from "./members.js";
import { sectionTabs } from "./parts.js";
import { passKeysCard } from "./pass-keys.js";

/** @type {Record<string, () => HTMLElement[]>} */
const TABS = {
  members: () => [membersCard()],
  keys: () => [apiKeysCard(), passKeysCard()],
  activity: () => [activityTab()],
};

/** @param {string} wanted */
export function teamView(wanted) {
  const tab = Object.hasOwn(TABS, wanted) ? wanted : "members";
  return h("div", { class: "stack" }, pageHead(t("team.title"), t("team.help")), sectionTabs("team", Object.keys(TABS), tab), TABS[tab]());
}
