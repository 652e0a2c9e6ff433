// The boxes in which a sale's quotas are edited.
/** @import { Row } from "../lib/edits.js" */
/** @import { Quota, QuotaFigures } from "../lib/types.js" */
/** @import { ItemRow } from "./item-fields.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { editedList, editsIn, isEdited, isListEdited } from "../lib/edits.js";
import { field, tick } from "../lib/forms.js";
import { button, card } from "../lib/parts.js";
import { t } from "../lib/words.js";
import { typedId, typedName } from "./item-fields.js";
import { lotFields } from "./lot-fields.js";

/**
 * @param {Quota[]} quotas @param {Record<string, QuotaFigures> | undefined} figures A draft has none.
 * @param {() => ItemRow[]} items @param {string} timeZone
 */
export function quotaFields(quotas, figures, items, timeZone) {
  const list = h("div", { class: "stack" });
  /** @type {ReturnType<typeof quotaRow>[]} */
  let rows = [];

  /** Shows the items as they are now typed, and names each field as the server would. */
  const follow = () => rows.forEach((row, index) => row.follow(`quotas[${index}]`));

  /** @param {Quota} [quota] */
  function add(quota) {
    const row = quotaRow(quota, quota && figures?.[quota.id], items, timeZone, () => {
      rows = rows.filter((other) => other !== row);
      row.element.remove();
      follow();
      addButton.focus();
    });
    row.follow(`quotas[${rows.length}]`);
    rows.push(row);
    list.append(row.element);
    return row.inputs.id;
  }

  const addButton = button(t("quota.add"), () => add().focus(), { icon: "plus", id: "add-quota" });
  for (const quota of quotas) add(quota);
  return {
    card: card({ title: t("quota.title"), help: t("quota.help"), id: "quota-fields" }, list, h("div", { class: "buttons" }, addButton)),
    follow,
    check: () => rows.forEach((row) => row.check()),
    /** @param {ItemRow} item */
    holds: (item) => rows.some((row) => row.members().includes(item)),
    /** @param {ItemRow} item */
    prices: (item) => rows.some((row) => row.lots.prices(item)),
    /** The whole list, if it was edited. @param {Quota[]} live */
    changed: (live) => (isListEdited(rows, quotas) ? editedList(rows, quotas, live, "id") : undefined),
  };
}

/** @param {Quota | undefined} quota @param {QuotaFigures | undefined} figures @param {() => ItemRow[]} items @param {string | undefined} timeZone @param {() => void} remove */
function quotaRow(quota, figures, items, timeZone, remove) {
  const inputs = {
    id: h("input", { required: true, value: quota?.id, readonly: Boolean(figures), autocapitalize: "none" }),
    size: h("input", { type: "number", min: 0, required: true, value: quota?.size }),
  };
  const ticks = h("fieldset", { class: "buttons", tabindex: -1 });
  /** @type {Map<ItemRow, HTMLInputElement>} */
  const boxes = new Map();
  const members = () => items().filter((item) => boxes.get(item)?.checked);
  const lots = lotFields(quota?.lots ?? [], figures?.lots ?? [], members, timeZone);
  let path = "";

  /** @param {ItemRow} item */
  function boxFor(item) {
    const checked = Boolean(item.original && quota?.items?.includes(item.original.id));
    const box = boxes.get(item) ?? h("input", { type: "checkbox", checked, onchange: () => lots.follow(path) });
    boxes.set(item, box);
    return box;
  }

  /** @param {string} newPath */
  function follow(newPath) {
    path = newPath;
    for (const [key, control] of Object.entries({ ...inputs, items: ticks })) control.name = `${path}.${key}`;
    ticks.replaceChildren(h("legend", {}, t("quota.items")), ...items().filter(typedId).map((item) => tick(typedName(item), boxFor(item))));
    lots.follow(path);
  }

  /** Throws the first mistake. */
  function check() {
    const blank = Object.values(inputs).find((input) => !input.value.trim());
    if (blank) throw new Problem({ code: "blank_field", field: blank.name });
    if (members().length === 0) throw new Problem({ code: "quota_no_items", field: ticks.name });
    lots.check();
  }

  const joined = () => members().map(typedId).filter((id) => !quota?.items?.includes(id));
  const left = () => (quota?.items ?? []).filter((id) => !members().some((item) => typedId(item) === id));

  /** @type {Row<Quota>} */
  const row = {
    original: quota,
    isEdited: () => Object.values(inputs).some(isEdited) || joined().length + left().length > 0 || lots.isEdited(),
    apply(base) {
      const ids = [...new Set([...(base?.items ?? []), ...joined()])].filter((id) => !left().includes(id));
      return /** @type {Quota} */ ({ ...base, ...editsIn(inputs), items: ids, lots: lots.apply(base?.lots ?? [], left()) });
    },
  };
  const head = h("div", { class: "quota-row" }, field(t("quota.id"), inputs.id), field(t("quota.size"), inputs.size), button(t("quota.remove"), remove, { class: "grave", about: quota?.id }));
  return { ...row, element: h("div", { class: "quota-box stack" }, head, ticks, lots.element), inputs, lots, members, follow, check };
}
