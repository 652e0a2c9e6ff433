// The items and the quotas of a sale that sells, which depend on each other.
/** @import { Item, Quota, QuotaFigures, Settings } from "../lib/types.js" */
import { Problem } from "../lib/api.js";
import { typedPrice } from "../lib/money.js";
import { itemFields, typedId } from "./item-fields.js";
import { quotaFields } from "./quota-fields.js";

/** @param {{items: Item[], quotas: Quota[]}} originals @param {Record<string, QuotaFigures> | undefined} figures A draft has none. @param {string} zone */
export function goodsFields(originals, figures, zone) {
  const items = itemFields(originals.items, !figures, () => quotas.follow());
  const quotas = quotaFields(originals.quotas, figures, items.rows, zone);

  /** Throws the first mistake. @param {HTMLInputElement[]} inputs Those of the whole form. @param {string | undefined} currency */
  function check(inputs, currency) {
    const prices = inputs.filter((input) => input.inputMode === "decimal" && input.value.trim());
    const unnamed = items.rows().find((item) => !typedId(item));
    if (unnamed) throw new Problem({ code: "no_item_name", field: unnamed.inputs.name.name });
    const unlimited = items.rows().find((item) => !item.inputs.stock.value && !quotas.holds(item));
    if (unlimited) throw new Problem({ code: "no_stock", field: unlimited.inputs.stock.name });
    prices.forEach(typedPrice);
    quotas.check();
    const unpriced = items.rows().find((item) => !item.inputs.price.value.trim() && !quotas.prices(item));
    if (currency && unpriced) throw new Problem({ code: "no_price", field: unpriced.inputs.price.name });
    if (!currency && prices.length > 0) throw new Problem({ code: "no_currency", field: "currency" });
  }

  return {
    cards: { items: items.card, quotas: quotas.card },
    check,
    /** Each whole list, if it was edited. @param {Pick<Settings, "items" | "quotas">} live */
    changed: (live) => ({ items: items.changed(live.items), quotas: quotas.changed(live.quotas ?? []) }),
  };
}
