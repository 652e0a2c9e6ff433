// The first page of someone who works only at the door: the sales that have one.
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
    const doors = sales.length > MAX_ASKED ? [] : await Promise.all(sales.map(({ id }) => read(`${salePath(id)}/door`).catch(() => null)));
    const ids = sales.filter((_, index) => doors[index]?.admissions !== null).map(({ id }) => id);
    if (ids.length === 1 && !signal.aborted) location.replace(`#/sales/${ids[0]}/door`);
    return ids.length ? ids.map((id) => h("a", { class: "button", href: `#/sales/${id}/door` }, icon("ticket"), saleTitle(sales, id))) : [empty("ticket", t("door.none"))];
  });
  return h("div", { class: "stack", id: "doors" }, pageHead(t("tab.door"), t("door.choose")), list);
}
