// Checks of options, for callers whose types are not checked.

/** The options of a call that has none. Any option is a `TypeError`. */
export type NoOptions = Record<string, never>;

/** Throws a `TypeError` for a name that is not in `known`, since a misspelt one would have no effect. */
export function checkOptions<T extends object>(options: T, known: readonly (keyof T & string)[], noun = "option"): void {
  const hint = known.length ? `the known ones are ${known.join(", ")}` : "this call has none";
  // A Date, a Map or a number has no names to refuse.
  if (Object.prototype.toString.call(options) !== "[object Object]") throw new TypeError(`expected an object of ${noun}s; ${hint}`);
  const unknown = Object.keys(options).filter((name) => !known.some((other) => other === name));
  if (unknown.length) throw new TypeError(`unknown ${noun} ${unknown.map((name) => JSON.stringify(name)).join(", ")}; ${hint}`);
}
