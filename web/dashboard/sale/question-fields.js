// The rows in which the questions of the order's form are edited.
/** @import { Question } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { field, tick } from "../lib/forms.js";
import { button } from "../lib/parts.js";
import { t } from "../lib/words.js";

/** @param {Question[]} questions */
export function questionFields(questions) {
  const list = h("div", { class: "stack tight" });
  /** @type {{label: HTMLInputElement, options: HTMLTextAreaElement, optional: HTMLInputElement}[]} */
  let rows = [];

  /** The server names a field at fault by its place in the list. */
  function renumber() {
    rows.forEach((row, index) => Object.entries(row).forEach(([key, input]) => (input.name = `checkout.questions[${index}].${key}`)));
  }

  /** @param {Question} [question] */
  function add(question) {
    const row = {
      label: h("input", { required: true, value: question?.label }),
      options: h("textarea", { rows: 2 }, question?.options?.join("\n")),
      optional: h("input", { type: "checkbox", checked: question?.optional }),
    };
    const remove = () => {
      rows = rows.filter((other) => other !== row);
      element.remove();
      renumber();
      addButton.focus();
    };
    const end = h("div", { class: "spread whole" }, tick(t("question.optional"), row.optional), button(t("remove.button"), remove, { class: "small grave", about: question?.label }));
    const element = h("div", { class: "question-row" }, field(t("question.label"), row.label), field(t("question.options"), row.options, t("question.options_help")), end);
    rows.push(row);
    list.append(element);
    renumber();
    return row.label;
  }

  const typed = () =>
    rows.map(({ label, options, optional }) => ({
      label: label.value.trim(),
      options: options.value.split("\n").map((option) => option.trim()).filter(Boolean),
      optional: optional.checked,
    }));

  const addButton = button(t("question.add"), () => add().focus(), { icon: "plus", id: "add-question" });
  for (const question of questions) add(question);
  const initial = JSON.stringify(typed());
  return {
    element: h("div", { class: "stack tight whole" }, list, h("div", { class: "buttons" }, addButton)),
    /** The whole list, if it was edited. */
    changed: () => (JSON.stringify(typed()) === initial ? undefined : typed()),
  };
}
