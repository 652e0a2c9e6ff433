// A list of the API's, a page at a time.
import { read } from "./api.js";
import { h } from "./dom.js";
import { button } from "./parts.js";
import { t } from "./words.js";

const PAGE_SIZE = 25;

/** @param {string} path @param {() => Promise<void>} refresh Makes the view read its page again. @param {string[][]} [filter] */
export function pager(path, refresh, filter = []) {
  /** The cursor of each page up to the one shown. */
  const trail = [""];

  /** @returns {Promise<{rows: any[], turner: HTMLElement | false}>} */
  return async function readPage() {
    const { data, next } = await read(`${path}?${new URLSearchParams([...filter, ["limit", String(PAGE_SIZE)], ["after", trail[trail.length - 1]]])}`);
    if (data.length === 0 && trail.length > 1) {
      trail.pop();
      return readPage();
    }
    const turn = (/** @type {string} */ label, /** @type {boolean} */ can, /** @type {() => unknown} */ move) =>
      Object.assign(button(label, () => (move(), refresh()), { class: "small" }), { disabled: !can });
    const turner =
      (next !== null || trail.length > 1) &&
      h(
        "div",
        { class: "pager" },
        turn(t("page.previous"), trail.length > 1, () => trail.length > 1 && trail.pop()),
        t("page.number", { number: trail.length }),
        turn(t("page.next"), next !== null, () => trail.push(next)),
      );
    return { rows: data, turner };
  };
}
