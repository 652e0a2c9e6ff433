// Calls to the API, and the session that they carry. Paths are relative, for a Vez under a prefix.
import { stored } from "./storage.js";

const SESSION = "vez.session";

/** Longer than this, a reading of the figures counts as a lost connection. */
const READ_TIMEOUT_MS = 10_000;

/** A refusal by the server, or with the code `offline` a failure to reach it. */
export class Problem extends Error {
  /**
   * @param {{code: string, detail?: string, field?: string, report?: import("./types.js").ImportReport}} body
   * @param {number} [retryAfter] In seconds.
   */
  constructor({ code, detail, field, report }, retryAfter = 0) {
    super(detail);
    this.code = code;
    this.field = field;
    this.report = report;
    this.retryAfter = retryAfter;
  }
}

/** Where storage is blocked, the session lasts until a reload. */
let token = stored("sessionStorage", (storage) => storage.getItem(SESSION)) ?? stored("localStorage", (storage) => storage.getItem(SESSION));

/** @typedef {{id: number, name: string, email: string, role: string, sales: string[] | null, has_password: boolean, has_second_factor: boolean}} User */

/** @type {{user: User | null, permissions: string[], sales: string[] | null} | null} */
let access = null;

/** @type {(refusal?: Problem) => void} */
let signedOut = () => {};

export const isSignedIn = () => token !== null;

/** @param {typeof signedOut} listener */
export function onSignOut(listener) {
  signedOut = listener;
}

/** @param {string} permission */
export const can = (permission) => access?.permissions.includes(permission) ?? false;

/** False for someone who may work on only some sales. */
export const hasAllSales = () => access?.sales === null;

/** @param {string} id Of a sale. */
export const hasSale = (id) => access?.sales?.includes(id) ?? hasAllSales();

/** Asking again would not help, unless an owner changes the caller's access. @param {unknown} error */
export const isForbidden = (error) => error instanceof Problem && error.code === "forbidden";

/** Null with the admin key. */
export const ownAccount = () => access?.user ?? null;

export const knowsAccess = () => access !== null;

/** Asks what the caller may do, and gives whether that has changed. */
export async function readAccess() {
  const used = token;
  const fresh = await read("v1/admin/session");
  if (token !== used) return false;
  const hasChanged = String([access?.permissions, access?.sales]) !== String([fresh.permissions, fresh.sales]);
  access = fresh;
  return hasChanged;
}

/** Trades the admin key for a session's token, which is all that is kept. @param {string} key @param {boolean} [forEveryTab] */
export async function signInWithKey(key, forEveryTab) {
  // No key has other characters, and a header could not carry them.
  if (!/^[!-~]+$/.test(key)) throw new Problem({ code: "unauthorized" });
  await keepSession(await (await send("POST", "v1/admin/session", key, {})).json(), forEveryTab);
}

/**
 * @param {{token: string}} session
 * @param {boolean} [forEveryTab] Default: as for the session that it replaces.
 */
export async function keepSession(session, forEveryTab = token !== null && token === stored("localStorage", (storage) => storage.getItem(SESSION))) {
  [token, access] = [session.token, null];
  stored("sessionStorage", (storage) => storage.removeItem(SESSION));
  stored(forEveryTab ? "localStorage" : "sessionStorage", (storage) => storage.setItem(SESSION, session.token));
  await readAccess();
}

/** Ends the session on the server. If that fails, this browser still forgets it. */
export async function signOut() {
  const used = token;
  try {
    if (used !== null) await send("DELETE", "v1/admin/session", used, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
  } catch (error) {
    if (!(error instanceof Problem && error.code === "unauthorized")) return forgetSession(new Problem({ code: "session_kept" }));
  }
  forgetSession();
}

/** @param {Problem} [refusal] */
function forgetSession(refusal) {
  const used = token;
  [token, access] = [null, null];
  for (const kind of /** @type {const} */ (["sessionStorage", "localStorage"])) stored(kind, (storage) => void (storage.getItem(SESSION) === used && storage.removeItem(SESSION)));
  signedOut(refusal);
}

// Tabs that share a session change it and sign out together.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key !== SESSION || token === null || oldValue !== token) return;
  if (newValue === null) forgetSession();
  else token = newValue;
});

/** @param {string} id */
export const salePath = (id) => `v1/admin/sales/${encodeURIComponent(id)}`;

/** For a request that must take effect once, however often it is tried. */
export const idempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @typedef {{body?: object, once?: string, signal?: AbortSignal}} Options A `Blob` is sent as it is, and any other body as JSON. */

/** @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options = {}) {
  const reply = await sendSignedIn(method, path, options);
  return reply.status === 204 ? null : reply.json().catch(lost);
}

/** For the routes that come before a session. @param {string} path @param {object} body @returns {Promise<any>} */
export async function postSignedOut(path, body) {
  return (await send("POST", path, null, { body })).json().catch(lost);
}

/** @param {string} path */
export const read = (path) => call("GET", path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });

/** @param {string} path */
export async function readFile(path) {
  return (await sendSignedIn("GET", path, {})).blob().catch(lost);
}

/** @returns {Promise<import("./types.js").Sale[]>} */
export async function readSales() {
  const sales = [];
  for (let after = ""; after !== null; ) {
    const page = await read(`v1/admin/sales?${new URLSearchParams({ limit: "1000", after })}`);
    sales.push(...page.data);
    after = page.next;
  }
  return sales;
}

/** @param {string} method @param {string} path @param {Options} options */
async function sendSignedIn(method, path, options) {
  const used = token;
  const ended = new Problem({ code: "session_ended" });
  if (used === null) throw ended;
  try {
    return await send(method, path, used, options);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "unauthorized")) throw error;
    if (token === used) forgetSession(ended);
    throw ended;
  }
}

/** @param {string} method @param {string} path @param {string | null} credential @param {Options} options */
async function send(method, path, credential, { body, once, signal }) {
  const headers = { ...(credential && { Authorization: `Bearer ${credential}` }), ...(once && { "Idempotency-Key": once }) };
  const reply = await fetch(path, { method, headers, signal, body: body instanceof Blob ? body : JSON.stringify(body) }).catch(lost);
  if (reply.ok) return reply;
  // A proxy's own error page is not a problem in JSON.
  const problem = await reply.json().catch(() => null);
  const fallback = { code: reply.status === 413 ? "too_large" : "unavailable", detail: `HTTP ${reply.status}` };
  throw new Problem(problem?.code ? problem : fallback, Number(reply.headers.get("Retry-After")) || 0);
}

/** @returns {never} */
function lost() {
  throw new Problem({ code: "offline" });
}
