// The browser's storage, which may be blocked.

/** Gives null where storage is blocked. @param {"sessionStorage" | "localStorage"} kind @param {(storage: Storage) => string | null | void} use */
export function stored(kind, use) {
  try {
    return use(window[kind]) ?? null;
  } catch {
    return null;
  }
}
