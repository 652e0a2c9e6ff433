// Reads other libraries' objects by their shape, so that the SDK depends on none of them.

/** Gives `value[name]`, or `undefined` if the value is not an object. */
export function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}
