// Who did what, newest first.
/** @import { Sale } from "../lib/types.js" */
import { read, readSales } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, select } from "../lib/forms.js";
import { pager } from "../lib/pager.js";
import { card, empty, table } from "../lib/parts.js";
import { hasWords, t, time } from "../lib/words.js";
import { saleTitle } from "./fields.js";
import { loaded } from "./parts.js";

/** @typedef {{id: string, at: string, by: {kind: string, id?: number, name?: string}, action: string, sale: string | null, subject: string | null}} Activity */

/** The id by which the filter knows the admin key. */
const ADMIN_KEY = "0";

export function activityTab() {
  return loaded(async () => {
    const [users, keys, sales] = await Promise.all([read("v1/admin/users"), read("v1/admin/keys"), readSales()]);
    const authors = [...users.data, ...keys.data].map(({ id, name }) => [String(id), name]);
    const by = select({ onchange: filter }, [["", t("activity.anyone")], ...authors, [ADMIN_KEY, t("sign_in.key")]]);
    const sale = select({ onchange: filter }, [["", t("member.all_sales")], ...sales.map(({ id }) => [id, saleTitle(sales, id)])]);
    const list = h("div");
    function filter() {
      list.replaceChildren(pages([["by", by.value], ["sale", sale.value]].filter(([, value]) => value), sales));
    }
    filter();
    const filters = h("div", { class: "fields" }, field(t("activity.who"), by), field(t("activity.sale"), sale));
    return [card({ title: t("team.activity"), help: t("activity.help"), id: "activity" }, filters, list)];
  });
}

/** @param {string[][]} filter @param {Sale[]} sales */
function pages(filter, sales) {
  /** @type {ReturnType<typeof pager> | undefined} */
  let readPage;
  return loaded(async (reload) => {
    const { rows, turner } = await (readPage ??= pager("v1/admin/activity", reload, filter))();
    const headings = [t("activity.what"), t("activity.who"), t("activity.sale"), t("activity.when")];
    return [rows.length ? table(headings, rows.map((activity) => row(activity, sales))) : empty("clock", t("activity.none")), turner];
  });
}

/** @param {Activity} activity @param {Sale[]} sales */
function row(activity, sales) {
  const { id, at, by, sale } = activity;
  const [what, subject] = described(activity);
  const who = by.kind === "admin_key" ? t("sign_in.key") : by.kind === "key" ? t("activity.key", { name: by.name ?? "" }) : by.name;
  return { key: id, cells: [[h("strong", {}, what), subject && h("small", {}, subject)], who, sale && saleTitle(sales, sale), time(at, { dateStyle: "medium", timeStyle: "medium" })], actions: [] };
}

/** The action, and what it was done to. @param {Activity} activity */
function described({ action, subject }) {
  const [, as, codes] = (action === "mark_orders" && subject?.match(/^(\w+): (.*)/)) || [];
  if (as && hasWords(`action.mark_orders.${as}`)) return [t(`action.mark_orders.${as}`), codes];
  if (action !== "patch_settings" || !subject) return [t(`action.${action}`), subject];
  const nameOf = (/** @type {string} */ key) => t([`setting.${key}`, `settings.${key}`].find(hasWords) ?? `setting.${key}`);
  return [t("action.patch_settings"), subject.split(", ").map(nameOf).join(", ")];
}
