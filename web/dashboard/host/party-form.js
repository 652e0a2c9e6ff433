// Adding a party, and editing one.
/** @import { Desk } from "./desk.js" */
/** @import { HostList, Party } from "./parties.js" */
import { idempotencyKey } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isEdited } from "../lib/edits.js";
import { ask, field, select } from "../lib/forms.js";
import { t } from "../lib/words.js";
import { nameOf, quoteFor, waitText } from "./parties.js";

/** Larger sizes are typed. */
const MAX_SIZE_BUTTONS = 8;

/** Gives a function that brings the quote up to date. @param {Desk} desk */
export function askToAdd(desk) {
  const { has_seats, items, largest_party } = desk.list();
  const { name, phone, note, quote } = inputsFor();
  const size = sizeField(desk.list(), Math.min(has_seats ? 2 : 1, largest_party));
  const item = !has_seats && items.length > 1 ? select({ name: "item" }, items.map(({ id, name }) => [id, name])) : undefined;
  const forecast = h("p", { class: "note info", id: "quote", role: "status" });
  const showQuote = () => {
    const seconds = quote.value ? quote.valueAsNumber * 60 : quoteFor(desk.list(), size.read(), item?.value);
    const text = waitText(seconds, "host.wait.quote");
    // The quotes for rentals are for one unit.
    const shown = !has_seats && size.read() > 1 && !quote.value ? t("host.wait.for_one", { wait: text }) : text;
    if (forecast.textContent !== shown) forecast.textContent = shown;
  };
  const once = idempotencyKey();
  const content = [
    field(t("host.name"), name),
    item && field(t("host.item"), item),
    size.element,
    forecast,
    h("div", { class: "side-by-side" }, field(t("host.phone"), phone), field(t("host.quote"), quote)),
    field(t("host.note"), note),
  ];
  const dialog = ask({ title: t("host.add"), confirm: t("host.add.confirm") }, content, () => {
    const texts = [name, phone, note].filter(({ value }) => value.trim()).map((input) => [input.name, input.value.trim()]);
    return desk.add({ ...Object.fromEntries(texts), size: size.read(), item: item?.value, quote_minutes: quote.value ? quote.valueAsNumber : undefined }, once);
  });
  dialog.className = "party-form";
  dialog.oninput = showQuote;
  showQuote();
  return showQuote;
}

/** Only what was edited is sent, so another host's edits are kept. @param {Desk} desk @param {Party} party */
export function askToEdit(desk, party) {
  const { name, phone, note, quote } = inputsFor(party);
  const size = sizeField(desk.list(), party.size);
  const isWaiting = party.state === "waiting" || party.state === "late";
  const content = [
    field(t("host.name"), name),
    party.state !== "seated" && size.element,
    party.state !== "seated" && field(t("host.phone"), phone, party.phone && t("host.phone.help")),
    isWaiting && field(t("host.quote"), quote, t("host.quote.help")),
    field(t("host.note"), note),
  ];
  const dialog = ask({ title: nameOf(party), confirm: t("save") }, content, () => {
    const texts = [name, phone, note].filter(isEdited).map((input) => [input.name, input.value.trim()]);
    return desk.edit(party, { ...Object.fromEntries(texts), size: size.read() === party.size ? undefined : size.read(), quote_minutes: quote.value ? quote.valueAsNumber : undefined });
  });
  dialog.className = "party-form";
}

/** @param {Party} [party] */
function inputsFor(party) {
  return {
    name: h("input", { name: "name", value: party?.name, autocomplete: "off", autocapitalize: "words" }),
    phone: h("input", { name: "phone", type: "tel", value: party?.phone, autocomplete: "off" }),
    note: h("input", { name: "note", value: party?.note, autocomplete: "off", placeholder: t("item.optional") }),
    quote: h("input", { name: "quote_minutes", type: "number", min: 0, inputmode: "numeric", placeholder: t("host.quote.auto") }),
  };
}

/** @param {HostList} list @param {number} chosen */
function sizeField({ largest_party }, chosen) {
  const boxes = Array.from({ length: Math.min(largest_party, MAX_SIZE_BUTTONS) }, (_, index) => h("input", { type: "radio", name: "size:button", value: index + 1, checked: index + 1 === chosen }));
  const typed = h("input", { name: "size", type: "number", min: 1, max: Math.max(largest_party, chosen), inputmode: "numeric", value: chosen > boxes.length && chosen, placeholder: `${boxes.length + 1}+`, "aria-label": t("host.size.other") });
  typed.oninput = () => boxes.forEach((box) => (box.checked = Number(box.value) === (typed.valueAsNumber || chosen)));
  for (const box of boxes) box.oninput = () => (typed.value = "");
  const choices = [...boxes.map((box) => h("label", {}, box, box.value)), Math.max(largest_party, chosen) > boxes.length && typed];
  return {
    element: h("fieldset", {}, h("legend", {}, t("host.size")), h("div", { class: "sizes" }, choices)),
    read: () => typed.valueAsNumber || Number(boxes.find((box) => box.checked)?.value ?? chosen),
  };
}
