// Summing up the rounds of a benchmark.

/**
 * The median, and the worst in brackets. Of two middle values, the worse is taken.
 * @param {Record<string, number>[]} runs
 * @param {string} key
 * @param {(value: number) => string} format
 */
export function figure(runs, key, format, { higherIsBetter = false } = {}) {
  const values = runs.map((run) => run[key]).sort((a, b) => (higherIsBetter ? b - a : a - b));
  return `${format(values[Math.floor(values.length / 2)])} (${format(values.at(-1))})`;
}
