// A sale's figures over time, as a line chart in SVG. The axes' labels are HTML, so that they never stretch.
/** @import { Measure, Sample } from "../lib/types.js" */
import { h, redraw, svg } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { card } from "../lib/parts.js";
import { compact, number, t, time } from "../lib/words.js";

const POINTS = 120;
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** A pace is the mean over at least this long, or single arrivals would show as spikes. */
const PACE_WINDOW_MS = 10_000;

/** @type {Record<string, number>} */
const RANGES = { all: Infinity, hour: 60 * MINUTE, minutes: 5 * MINUTE };

/** @type {{name: string, measures: Measure[], isPace?: boolean}[]} */
const CHARTS = [
  { name: "people", measures: ["in_line", "choosing", "checkout", "waitlist"] },
  { name: "sold", measures: ["sold"] },
  { name: "pace", measures: ["joins", "turns"], isPace: true },
];

/** @type {typeof CHARTS} */
const CHARTS_WITHOUT_LINE = [
  { name: "people", measures: ["waitlist", "checkout"] },
  { name: "sold", measures: ["sold"] },
];

/** @typedef {{times: number[], series: {measure: Measure, values: number[]}[]}} Plotted */

/** @param {boolean} hasLine @param {string} zone */
export function charts(hasLine, zone) {
  const shown = hasLine ? CHARTS : CHARTS_WITHOUT_LINE;
  /** @type {Sample[]} */
  let samples = [];
  const range = select({ class: "small", "aria-label": t("chart.range"), onchange: draw }, Object.keys(RANGES).map((name) => [name, t(`chart.${name}`)]));
  const figures = shown.map(({ name }) => figure(name, zone));

  function draw() {
    if (samples.length > 0) shown.forEach((chart, index) => figures[index].show(resample(samples, RANGES[range.value], chart)));
  }

  return {
    element: card({ title: t("chart.title"), id: "charts", tools: [range] }, h("div", { class: "figures" }, figures.map(({ element }) => element))),
    show(/** @type {Sample[]} */ latest) {
      samples = latest;
      draw();
    },
  };
}

/**
 * Reads the samples at even steps. Each holds until the next.
 * @param {Sample[]} samples @param {number} rangeMs @param {(typeof CHARTS)[number]} chart @returns {Plotted}
 */
function resample(samples, rangeMs, { measures, isPace }) {
  const moments = samples.map(({ at }) => Date.parse(at));
  const [first, end] = [moments[0], moments[moments.length - 1]];
  const span = Math.max(1_000, Math.min(rangeMs, end - first));
  const times = Array.from({ length: POINTS + 1 }, (_, index) => end - span + (span * index) / POINTS);
  const valueAt = (/** @type {Measure} */ measure, /** @type {number} */ at) => samples[Math.max(0, moments.findLastIndex((moment) => moment <= at))][measure];
  // Totals are read between their samples, which lie far apart in the past.
  const totalAt = (/** @type {Measure} */ measure, /** @type {number} */ at) => {
    const after = moments.findIndex((moment) => moment > at);
    if (after <= 0) return valueAt(measure, at);
    const [from, to] = [samples[after - 1][measure], samples[after][measure]];
    return from + ((to - from) * (at - moments[after - 1])) / (moments[after] - moments[after - 1]);
  };
  const window = Math.max(PACE_WINDOW_MS, span / POINTS);
  const paceAt = (/** @type {Measure} */ measure, /** @type {number} */ at) => Math.round(((totalAt(measure, at) - totalAt(measure, at - window)) * MINUTE) / window);
  return { times, series: measures.map((measure) => ({ measure, values: times.map((at) => (isPace ? paceAt : valueAt)(measure, at)) })) };
}

/** One chart. Its legend gives the values under the pointer, or else the latest. @param {string} name @param {string} zone */
function figure(name, zone) {
  const element = h("figure", { id: `chart-${name}` });
  /** @type {Plotted | undefined} */
  let plotted;
  /** @type {number | undefined} */
  let pointed;
  const draw = () => plotted && redraw(element, caption(name, plotted, pointed), plot(name, plotted, pointed, zone));
  element.onpointermove = ({ clientX }) => {
    const box = element.querySelector("svg")?.getBoundingClientRect();
    if (box) pointed = Math.round(POINTS * Math.min(1, Math.max(0, (clientX - box.left) / box.width)));
    draw();
  };
  element.onpointerleave = () => {
    pointed = undefined;
    draw();
  };
  return {
    element,
    show(/** @type {Plotted} */ latest) {
      plotted = latest;
      draw();
    },
  };
}

/** @param {string} name @param {Plotted} plotted @param {number | undefined} pointed */
function caption(name, { series }, pointed) {
  const keys = series.map(({ measure, values }) => h("span", { class: `key is-${measure}` }, t(`measure.${measure}`), h("b", {}, number(values[pointed ?? POINTS]))));
  return h("figcaption", { class: "legend" }, h("strong", {}, t(`chart.${name}`)), keys);
}

/** @param {string} name @param {Plotted} plotted @param {number | undefined} pointed @param {string} zone */
function plot(name, { times, series }, pointed, zone) {
  const peak = Math.max(...series.flatMap(({ values }) => values));
  const top = roundUp(peak * 1.05);
  const lines = series.map(({ measure, values }, index) => {
    const points = values.map((value, x) => `${x},${(100 - (100 * value) / top).toFixed(1)}`).join(" ");
    return svg("g", { class: `is-${measure}` }, index === 0 && svg("polygon", { points: `0,100 ${points} ${POINTS},100` }), svg("polyline", { points }));
  });
  const grid = svg("path", { class: "grid", d: [0, 50, 100].map((y) => `M0 ${y}H${POINTS}`).join("") });
  const cursor = pointed !== undefined && svg("path", { class: "cursor", d: `M${pointed} 0V100` });
  const label = t("chart.summary", { name: t(`chart.${name}`), since: time(times[0], undefined, zone), peak });
  const span = times[POINTS] - times[0];
  /** @type {Intl.DateTimeFormatOptions} */
  const style = span > DAY ? { day: "numeric", month: "short", hour: "numeric" } : { timeStyle: span > 10 * MINUTE ? "short" : "medium" };
  const marks = pointed === undefined ? [0, POINTS] : [pointed];
  return h(
    "div",
    { class: "plot" },
    h("div", { class: "y-axis", "aria-hidden": "true" }, [top, top / 2, 0].map((value) => h("span", {}, compact(value)))),
    svg("svg", { viewBox: `0 0 ${POINTS} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label }, grid, lines, cursor),
    h("div", { class: "x-axis", "aria-hidden": "true" }, marks.map((index) => h("span", { style: `--at: ${(100 * index) / POINTS}%` }, time(times[index], style, zone)))),
  );
}

/** A round number at or above `peak`, whose half is whole. @param {number} peak */
function roundUp(peak) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, peak)));
  return unit * ([1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * unit >= peak && (step * unit) % 2 === 0) ?? 10);
}
