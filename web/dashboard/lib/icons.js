// Line icons on a grid of 24. Each stands beside words, so it is hidden from screen readers.
import { svg } from "./dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4m0 3v.01",
  bicycle: "M6 12a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zm12 0a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM6 15.5 9.5 9H16M8 6.5h2.5M9.5 9l2.5 6.5L16 9m2 6.5L15 6h2.5",
  card: "M3 6h18v12H3zM3 10h18M7 15h3",
  check: `${CIRCLE}M8 12.5l3 3 5-6`,
  clock: `${CIRCLE}M12 7v5l3 2`,
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  download: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  gauge: "M4.5 19a9 9 0 1 1 15 0M12 14l4-5",
  key: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8zm3 1 9-8m-4 3.5 3 3",
  message: "M4 5h16v11H10l-4 4v-4H4z",
  more: "M12 5v.01M12 12v.01M12 19v.01",
  pause: "M9 5v14M15 5v14",
  people: "M9 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM2 20c1-6 13-6 14 0M16 4.5c4 1 4 6 0 7m3 4.5c1.5.8 2.6 2 3 4",
  phone: "M5 4h4l1.5 4.5-2 1.5a11 11 0 0 0 5.5 5.5l1.5-2L20 15v4l-1 1C11 20 4 13 4 5z",
  play: "M7 5v14l12-7z",
  plus: "M12 5v14M5 12h14",
  scan: "M4 8V4h4m8 0h4v4m0 8v4h-4m-8 0H4v-4m0-4h16",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zm5 12 5 5",
  stock: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  stop: `${CIRCLE}M5.6 5.6l12.8 12.8`,
  table: "M5 3v6a2.5 2.5 0 0 0 5 0V3M7.5 3v18M19 21V3c-3 1.5-4 5-4 11h4",
  ticket: "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM14 6v12",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  upload: "M12 15V4M8 8l4-4 4 4M5 20h14",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
