// The first page of someone who works only at the door or as a host: the sales that need one.
import { read, readSales, salePath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { empty, pageHead } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { saleTitle } from "../team/fields.js";
import { loaded } from "../team/parts.js";

/** Asking whether a sale has tickets costs a request, so a longer list is shown whole. */
const MAX_ASKED = 20;

/** @param {AbortSignal} signal */
export function doorsView(signal) {
  const list = loaded(async () => {
    const sales = await readSales();
    const doors = sales.length > MAX_ASKED ? [] : await Promise.all(sales.map(({ id, hosted }) => (hosted ? null : read(`${salePath(id)}/door`).catch(() => null))));
    const own = sales.filter((_, index) => doors[index]?.admissions !== null).map(({ id, hosted }) => ({ id, hosted, href: `#/sales/${id}/${hosted ? "host" : "door"}` }));
    if (own.length === 1 && !signal.aborted) location.replace(own[0].href);
    return own.length ? own.map(({ id, hosted, href }) => h("a", { class: "button", href }, icon(hosted ? "people" : "ticket"), saleTitle(sales, id))) : [empty("ticket", t("door.none"))];
  });
  return h("div", { class: "stack", id: "doors" }, pageHead(t("role.door"), t("door.choose")), list);
}
