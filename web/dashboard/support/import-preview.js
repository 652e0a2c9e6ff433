// An import's file as the server read it: its columns, its rows and its problems.
/** @import { Details, ImportReport, Remark, Watched } from "../lib/types.js" */
/** @import { Child } from "../lib/dom.js" */
import { causeElement } from "../lib/causes.js";
import { h } from "../lib/dom.js";
import { field, select } from "../lib/forms.js";
import { facts } from "../lib/parts.js";
import { number, t } from "../lib/words.js";
import { wishText } from "../sale/entries.js";
import { saleTime, zoneText } from "../sale/order.js";
import { cpfText } from "./person.js";

/** @typedef {{index: number, heading: string, field: string | null, sample: string}} Column */
/** @typedef {Details & {line: number, locale: ?string, joined_at: ?string, priority: number, items?: Record<string, number>, wants: string[], quantity: number, min_quantity?: ?number}} Row */
/** @typedef {ImportReport & {preview: {columns: Column[], rows: Row[], untold: number, digest: string}}} Previewed */

export const UNREAD = "none";

const FIELDS = [UNREAD, "name", "first_name", "last_name", "email", "phone", "cpf", "account", "item", "variant", "quantity", "min_quantity", "priority", "locale", "order", "joined_at", "time_of_day", "status"];

/** @param {Column[]} columns @param {Map<number, string>} said What the operator has chosen, by index. @param {(index: number, field: string) => void} choose */
export function columnChoices(columns, said, choose) {
  const choice = (/** @type {Column} */ { index, heading, field: read, sample }) => {
    const attributes = { id: `column-${index}`, onchange: () => choose(index, control.value) };
    const control = select(attributes, FIELDS.map((name) => [name, t(`import.field.${name}`)]), said.get(index) ?? read ?? UNREAD);
    const unnamed = /^\(\d+\)$/.test(heading) || !heading;
    return field(unnamed ? t("import.column", { number: index + 1 }) : heading, control, sample);
  };
  return columns.length > 0 && h("section", { class: "stack tight" }, h("h3", {}, t("import.columns")), h("div", { class: "fields", id: "columns" }, columns.map(choice)));
}

/** In short, what the import would do. @param {Previewed} report */
export function outlook({ added, skipped, offers, problem_count, preview: { untold } }) {
  if (problem_count > 0) return [h("p", { class: "note bad" }, t("import.problems", { count: problem_count }))];
  return [
    facts([
      [t("import.added"), number(added)],
      [t("import.skipped"), number(skipped)],
    ]),
    offers > 0 && h("p", { class: "note warn" }, t(untold > 0 ? "import.offers_untold" : "import.offers", { count: offers })),
    untold > 0 && h("p", { class: "note warn" }, t("import.untold", { count: untold })),
  ];
}

/** @param {Watched} sale @param {Previewed} report */
export function findings(sale, { added, problem_count, problems, note_count, notes, preview: { rows } }) {
  return [remarks("problems", problems, problem_count), remarks("notes", notes, note_count), rows.length > 0 && rowsTable(sale, rows, added)];
}

/** @param {string} kind @param {Remark[]} listed @param {number} count */
function remarks(kind, listed, count) {
  const lines = listed.map(({ line, text }) => h("li", {}, line !== null && h("strong", {}, `${t("line_number", { line })}: `), causeElement(text)));
  const list = h("ul", { class: "remarks" }, lines, count > lines.length && h("li", {}, t("more", { count: count - lines.length })));
  return count > 0 && part(kind, t(`import.${kind}_title`, { count }), null, list);
}

/** A column that no row has is left out. @param {Watched} sale @param {Row[]} rows @param {number} count */
function rowsTable(sale, rows, count) {
  /** @type {[string, (row: Row) => Child][]} */
  const all = [
    [t("import.line"), (row) => number(row.line)],
    [t("person.name"), (row) => row.name],
    [t("person.email"), (row) => row.email],
    [t("person.phone"), (row) => row.phone],
    [t("person.cpf"), (row) => row.cpf && cpfText(row.cpf)],
    [t("person.account"), (row) => row.account],
    [t("column.wants"), (row) => wishText(sale, row)],
    [t("import.field.min_quantity"), ({ min_quantity }) => (min_quantity ? number(min_quantity) : null)],
    [t("column.joined"), (row) => row.joined_at && saleTime(sale, row.joined_at)],
    [t("priority.button"), (row) => row.priority !== 0 && number(row.priority)],
    [t("import.field.locale"), (row) => row.locale],
  ];
  const shown = all.filter(([, value]) => rows.some(value));
  const head = h("tr", {}, shown.map(([heading]) => h("th", { scope: "col" }, heading)));
  const body = rows.map((row) => h("tr", {}, shown.map(([heading, value]) => h("td", { "data-label": heading }, value(row) || "–"))));
  const help = [t("import.rows_help"), rows.some((row) => row.joined_at) && zoneText(sale), count > rows.length && t("import.first_rows", { shown: rows.length, count })];
  return part("rows", t("import.rows"), help.filter(Boolean).join(" "), h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** A long list scrolls by itself. @param {string} name @param {string} title @param {Child} help @param {HTMLElement} content */
function part(name, title, help, content) {
  const head = h("div", {}, h("h3", {}, title), help && h("small", {}, help));
  return h("section", { class: "stack tight" }, head, h("div", { class: "scroller", id: `import-${name}`, tabindex: 0, role: "group", "aria-label": title }, content));
}
