// The rows in which a quota's price lots are edited.
/** @import { Row } from "../lib/edits.js" */
/** @import { Lot, LotFigures } from "../lib/types.js" */
/** @import { ItemRow } from "./item-fields.js" */
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { editedList, editsIn, isEdited, isListEdited } from "../lib/edits.js";
import { field } from "../lib/forms.js";
import { priceAttributes, priceOrText } from "../lib/money.js";
import { badge, button } from "../lib/parts.js";
import { t, wallClock } from "../lib/words.js";
import { typedId, typedName } from "./item-fields.js";

/** @param {Lot[]} lots @param {LotFigures[]} figures @param {() => ItemRow[]} members The quota's items. @param {string} [timeZone] */
export function lotFields(lots, figures, members, timeZone) {
  const list = h("div", { class: "stack tight" });
  /** @type {ReturnType<typeof lotRow>[]} */
  let rows = [];
  let path = "";

  /** @param {string} quotaPath */
  function follow(quotaPath) {
    path = quotaPath;
    rows.forEach((row, index) => row.follow(`${path}.lots[${index}]`));
  }

  /** @param {Lot} [lot] */
  function add(lot) {
    const row = lotRow(lot, figures.find(({ name }) => name === lot?.name), members, timeZone, () => {
      rows = rows.filter((other) => other !== row);
      row.element.remove();
      follow(path);
      addButton.focus();
    });
    rows.push(row);
    list.append(row.element);
    return row.inputs.name;
  }

  function addBlank() {
    const name = add();
    follow(path);
    name.focus();
  }

  /** @param {ItemRow} item */
  const prices = (item) => members().includes(item) && rows.some((row) => row.priceFor(item).value.trim());

  /** Throws the first mistake. */
  function check() {
    for (const row of rows) {
      if (!row.inputs.name.value.trim()) throw new Problem({ code: "blank_field", field: row.inputs.name.name });
      const blank = members().filter((item) => !row.priceFor(item).value.trim());
      const unpriced = blank.length === members().length ? blank[0] : blank.find((item) => prices(item) && !item.inputs.price.value.trim());
      if (unpriced) throw new Problem({ code: "lot_no_price", field: row.priceFor(unpriced).name });
      const { size, until } = row.inputs;
      if (row !== rows.at(-1) && !size.value && !until.value) throw new Problem({ code: "lot_no_end", field: size.name });
    }
  }

  const addButton = button(t("lot.add"), addBlank, { icon: "plus", class: "small" });
  for (const lot of lots) add(lot);
  return {
    element: h("div", { class: "stack tight" }, list, h("div", { class: "buttons" }, addButton), h("small", {}, t("lot.help"))),
    follow,
    check,
    prices,
    isEdited: () => isListEdited(rows, lots),
    /** @param {Lot[]} live @param {string[]} left The items that leave the quota. Their prices go with them. */
    apply: (live, left) => editedList(rows, lots, live, "name").map((lot) => ({ ...lot, prices: Object.fromEntries(Object.entries(lot.prices ?? {}).filter(([id, price]) => price !== undefined && !left.includes(id))) })),
  };
}

/** @param {Lot | undefined} lot @param {LotFigures | undefined} figures @param {() => ItemRow[]} members @param {string | undefined} timeZone @param {() => void} remove */
function lotRow(lot, figures, members, timeZone, remove) {
  const inputs = {
    name: h("input", { required: true, value: lot?.name }),
    size: h("input", { type: "number", min: 1, value: lot?.size }),
    until: h("input", { type: "datetime-local", value: lot?.until && timeZone && wallClock(lot.until, timeZone) }),
  };
  const priceList = h("fieldset", { class: "lot-prices", tabindex: -1 });
  /** @type {Map<ItemRow, HTMLInputElement>} */
  const prices = new Map();

  /** @param {ItemRow} item */
  function priceFor(item) {
    const input = prices.get(item) ?? h("input", priceAttributes(Object.entries(lot?.prices ?? {}).find(([id]) => id === item.original?.id)?.[1]));
    prices.set(item, input);
    return input;
  }

  const priceInputs = () => Object.fromEntries(members().map((item) => [typedId(item), priceFor(item)]));

  /** In a draft, an item's id can change. Its price follows it. */
  const renamedPrices = () => Object.fromEntries(members().filter((item) => typedId(item) !== item.original?.id).map((item) => [typedId(item), priceOrText(priceFor(item)) || undefined]));

  /** @param {string} path */
  function follow(path) {
    for (const [key, control] of Object.entries({ ...inputs, prices: priceList })) control.name = `${path}.${key}`;
    for (const [id, input] of Object.entries(priceInputs())) input.name = `${path}.prices.${id}`;
    priceList.replaceChildren(...members().map((item) => field(t("lot.price", { item: typedName(item) }), priceFor(item))));
  }

  /** @type {Row<Lot>} */
  const row = {
    original: lot,
    isEdited: () => [...Object.values(inputs), ...members().map(priceFor)].some(isEdited),
    apply: (base) => /** @type {Lot} */ ({ ...base, ...editsIn(inputs), prices: { ...base?.prices, ...renamedPrices(), ...editsIn(priceInputs(), priceOrText) } }),
  };
  // The server counts lots by position, so the next one would take over the units of one that has begun.
  const hasBegun = figures && (figures.state === "ended" || figures.taken > 0);
  const end = h("div", { class: "lot-end" }, hasBegun ? badge("lot", figures.state) : button(t("lot.remove"), remove, { class: "grave", about: lot?.name }));
  const element = h("div", { class: "lot-row" }, Object.entries(inputs).map(([key, input]) => field(t(`lot.${key}`), input)), priceList, end);
  return { ...row, element, inputs, priceFor, follow };
}
