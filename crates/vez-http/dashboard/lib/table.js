// Tables that are updated in place, so that focus and half-typed values in a row survive a poll.
import { read } from "./api.js";
import { h, refill } from "./dom.js";
import { poll } from "./poll.js";
import { t } from "./texts.js";
import { button } from "./ui.js";

const PAGE_SIZE = 25;
const PAGE_EVERY_MS = 3_000;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: Row) => import("./dom.js").Child} cell
 * @property {"number" | "controls" | "wide"} [kind] Controls are made once for a row, and then left alone.
 */

/**
 * The first column names the row.
 * @template {{ id: string }} Row
 * @param {Column<Row>[]} columns @param {string} whenEmpty
 */
export function table(columns, whenEmpty) {
  const body = h("tbody");
  const head = columns.map(({ label, kind }) => h("th", { scope: "col", class: kind }, h("span", {}, label)));
  const grid = h("table", {}, h("thead", {}, h("tr", {}, ...head)), body);
  const empty = h("p", { class: "empty", hidden: true }, whenEmpty);
  /** @type {Map<string, HTMLTableRowElement>} */
  const shown = new Map();

  /** @param {Row} row */
  function add(row) {
    const cells = columns.map(({ label, kind, cell }, index) =>
      h(index ? "td" : "th", { scope: !index && "row", class: kind, "data-label": label }, kind === "controls" && cell(row)),
    );
    const line = h("tr", { "data-id": row.id }, ...cells);
    shown.set(row.id, line);
    return line;
  }

  /** @param {Row[]} rows */
  function show(rows) {
    const ids = new Set(rows.map((row) => row.id));
    for (const [id, line] of shown) if (!ids.has(id) && shown.delete(id)) line.remove();
    rows.forEach((row, position) => {
      const line = shown.get(row.id) ?? add(row);
      columns.forEach(({ kind, cell }, index) => kind !== "controls" && refill(line.cells[index], cell(row)));
      if (body.rows[position] !== line) body.insertBefore(line, body.rows[position] ?? null);
    });
    grid.hidden = rows.length === 0;
    empty.hidden = !grid.hidden;
  }

  return { element: h("div", { class: "table" }, grid, empty), show };
}

/**
 * One page at a time of a list of the API, kept fresh.
 * @template {{ id: string }} Row
 * @param {string} path @param {AbortSignal} signal @param {Column<Row>[]} columns @param {string} whenEmpty
 */
export async function pagedTable(path, signal, columns, whenEmpty) {
  const rows = table(columns, whenEmpty);
  /** The `after` of each page that was turned to. @type {string[]} */
  const trail = [];
  /** @type {string | null} */
  let next = null;

  /** @param {() => unknown} move */
  const turn = (move) => () => {
    move();
    next = null;
    refresh();
  };
  const back = button(t("page.previous"), turn(() => trail.pop()));
  const forward = button(t("page.next"), turn(() => next && trail.push(next)));
  const pager = h("div", { class: "actions pager" }, back, forward);

  async function load() {
    const after = trail.at(-1);
    const page = await read(`${path}?${new URLSearchParams({ limit: String(PAGE_SIZE), ...(after && { after }) })}`);
    if (after !== trail.at(-1)) return;
    rows.show(page.data);
    next = page.next;
    back.disabled = !after;
    forward.disabled = !next;
    pager.hidden = !after && !next;
  }

  await load();
  const refresh = poll(signal, PAGE_EVERY_MS, load);
  return { element: h("div", {}, rows.element, pager), refresh };
}
