// A chart of counts over time, drawn by uPlot. Its legend has the latest values, or those under the pointer.
import { h, setText } from "./dom.js";
import { NONE, compact, number, t, time } from "./texts.js";

const FONT = "11px Inter, system-ui, sans-serif";
const WHOLE_STEPS = Array.from({ length: 9 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const DAY = 86_400;

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {number} step Between ticks, in seconds. @returns {Intl.DateTimeFormatOptions} */
function tickFormat(step) {
  if (step >= DAY) return { day: "numeric", month: "short" };
  return { hour: "2-digit", minute: "2-digit", second: step < 60 ? "2-digit" : undefined, hourCycle: "h23" };
}

/** @returns {uPlot.Axis[]} */
function axes() {
  const common = { font: FONT, stroke: colour("soft"), ticks: { show: false } };
  return [
    { ...common, size: 24, space: 80, grid: { show: false }, values: (_, ticks, _axis, _space, step) => ticks.map((at) => time(at * 1000, tickFormat(step))) },
    { ...common, size: 46, space: 26, incrs: WHOLE_STEPS, grid: { stroke: colour("rule"), width: 1 }, values: (_, ticks) => ticks.map(compact) },
  ];
}

/** @param {string} title @param {string[]} names Of the series' texts and colours. @param {number} height @param {AbortSignal} signal */
export function chart(title, names, height, signal) {
  const values = names.map(() => h("b"));
  const keys = names.map((name, index) => h("span", { "data-series": name }, t(`series.${name}`), " ", values[index]));
  const moment = h("span", { class: "moment" });
  const canvas = h("div", { class: "plot", role: "img", "aria-label": t("charts.picture", { title }) });

  /** @param {uPlot} plot */
  function tellValues({ cursor, data }) {
    const index = cursor.idx ?? data[0].length - 1;
    values.forEach((value, series) => {
      const count = data[series + 1]?.[index];
      setText(value, count == null ? NONE : number(count));
    });
    setText(moment, cursor.idx == null ? "" : time(data[0][index] * 1000, { timeStyle: "medium" }));
  }

  const series = names.map((name, index) => ({
    stroke: colour(name),
    fill: index ? undefined : `${colour(name)}18`,
    width: 2,
    points: { show: false },
    paths: uPlot.paths.stepped?.({ align: 1 }),
  }));
  const plot = new uPlot(
    {
      width: 300,
      height,
      padding: [8, 24, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: { y: { range: (_, _least, most) => [0, Math.max(4, (most ?? 0) * 1.1)] } },
      axes: axes(),
      series: [{}, ...series],
      hooks: { setCursor: [tellValues], draw: [tellValues] },
    },
    [[], ...names.map(() => [])],
    canvas,
  );
  const resizing = new ResizeObserver(([{ contentRect }]) => contentRect.width && plot.setSize({ width: contentRect.width, height }));
  resizing.observe(canvas);
  signal.addEventListener("abort", () => {
    resizing.disconnect();
    // The old view stays on the screen until the next has loaded, so it keeps a picture of itself.
    setTimeout(() => plot.destroy(), 15_000);
  });

  return {
    element: h("figure", {}, h("figcaption", {}, h("strong", {}, title), ...keys, moment), canvas),
    /** @param {number} from @param {number[]} times In seconds, as is `from`. @param {number[][]} columns */
    show(from, times, columns) {
      const max = times[times.length - 1];
      plot.batch(() => {
        plot.setData([times, ...columns], false);
        plot.setScale("x", { min: Math.min(from, max - 10), max });
      });
    },
  };
}
