// The fields that accounts and keys share.
/** @import { Sale } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { field, select, tick } from "../lib/forms.js";
import { t } from "../lib/words.js";

/** As the server has them. */
const PASSWORD_LENGTH = { minlength: 12, maxlength: 200 };

/** @param {string} name */
export const passwordInput = (name) => h("input", { name, type: "password", required: true, autocomplete: "current-password" });

export const codeInput = () => h("input", { name: "code", required: true, inputmode: "numeric", autocomplete: "one-time-code", maxlength: 7 });

/** It is typed twice, since an only owner who mistypes it would need the command line. */
export function newPassword() {
  const [input, again] = ["password", "again"].map((name) => h("input", { name, type: "password", required: true, autocomplete: "new-password", ...PASSWORD_LENGTH }));
  input.oninput = again.oninput = () => again.setCustomValidity(input.value === again.value ? "" : t("account.differs"));
  return { input, fields: [field(t("account.new_password"), input, t("account.password_help", { count: PASSWORD_LENGTH.minlength })), field(t("account.again"), again)] };
}

/** Lets a password manager know whose password it is. @param {string} email */
export const hiddenUsername = (email) => h("input", { type: "email", autocomplete: "username", value: email, hidden: true });

/** Boxes of which at least one must be ticked. @param {string} legend @param {string[][]} options Each a value, its label and maybe its help. @param {string[]} chosen */
export function someOf(legend, options, chosen) {
  const boxes = options.map(([value]) => h("input", { type: "checkbox", value, checked: chosen.includes(value), onchange: check }));
  const values = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const rows = options.map(([, label, help], index) => h("div", {}, tick(label, boxes[index]), help && h("small", {}, help)));
  function check() {
    boxes[0]?.setCustomValidity(values().length ? "" : t("member.choose_one"));
  }
  check();
  return { element: h("fieldset", { class: "choices" }, h("legend", {}, legend), rows), values };
}

/** All sales, or some. `value` gives null for all. @param {Sale[]} sales @param {string[] | null} chosen */
export function salesChoice(sales, chosen) {
  const ids = [...new Set([...sales.map(({ id }) => id), ...(chosen ?? [])])];
  const some = someOf(t("member.which_sales"), ids.map((id) => [id, saleTitle(sales, id)]), chosen ?? []);
  const reach = select({ name: "sales", onchange: follow }, [["all", t("member.all_sales")], ["some", t("member.some_sales")]], chosen ? "some" : "all");
  function follow() {
    some.element.hidden = some.element.disabled = reach.value === "all";
  }
  follow();
  return {
    element: h("fieldset", { class: "stack tight" }, ids.length > 0 && [field(t("sales.title"), reach), some.element]),
    value: () => (reach.value === "all" ? null : some.values()),
  };
}

/** @param {Sale[]} sales @param {string} id */
export function saleTitle(sales, id) {
  const title = sales.find((sale) => sale.id === id)?.title;
  if (!title) return id;
  return sales.some((sale) => sale.id !== id && sale.title === title) ? `${title} (${id})` : title;
}

/** @param {Sale[]} sales @param {string[] | null} ids */
export const salesText = (sales, ids) => ids?.map((id) => saleTitle(sales, id)).join(", ") ?? t("member.all_sales");
