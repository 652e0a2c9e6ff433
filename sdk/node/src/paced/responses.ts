// Reads the HTTP responses of fetch, axios and providers' libraries, and leaves them usable.
import { Readable } from "node:stream";
import { field } from "./fields.js";
import type { Reply } from "./pacer.js";

/** The most that the pacer takes. A GraphQL reply that has only errors is much smaller. */
const MAX_BODY_BYTES = 64 * 1024;
const PACING_HEADER = /limit|^retry-after$|^date$/;
const JSON_TYPE = /[/+]json\s*(;|$)/i;

/** Some versions of Node cancel a Response's body when a copy of it is collected, so each copy lives as long as its original. */
const copies = new WeakMap<Response, Response[]>();

export function statusOf(source: unknown): number | undefined {
  const found = [field(source, "status"), field(source, "statusCode")];
  return found.find((status): status is number => typeof status === "number" && Number.isInteger(status) && status >= 100 && status <= 599);
}

/** A record with a `status` and no headers is the user's data. */
export function isResponse(source: unknown): boolean {
  const headers = field(source, "headers");
  return statusOf(source) !== undefined && typeof headers === "object" && headers !== null;
}

/** Gives the status, and the headers that say something about the pace. */
export function headOf(response: unknown): Reply {
  return { status: statusOf(response), headers: Object.fromEntries(headersOf(response).filter(([name]) => PACING_HEADER.test(name))) };
}

/** Gives the body of a small, successful JSON response, which may hold GraphQL errors. */
export async function bodyOf(response: unknown, signal: AbortSignal): Promise<string | undefined> {
  const status = statusOf(response) ?? 0;
  if (status < 200 || status > 299) return undefined;
  if (!headersOf(response).some(([name, value]) => name === "content-type" && JSON_TYPE.test(value))) return undefined;
  try {
    if (isUnread(response)) return await withCopy(response, (copy) => readSmall(copy, signal));
    const data = field(response, "data");
    const text = typeof data === "string" ? data : field(data, "errors") ? JSON.stringify(data) : undefined;
    return text !== undefined && Buffer.byteLength(text) <= MAX_BODY_BYTES ? text : undefined;
  } catch {
    // The status has arrived, so it decides. The caller meets the same fault when it reads the body.
    return undefined;
  }
}

/** Calls `use` with a copy of a fetch Response, or with any other value itself. */
export async function withCopy<Value, Result>(value: Value, use: (copy: Value) => Result | PromiseLike<Result>): Promise<Result> {
  if (!isUnread(value)) return use(value);
  const copy = value.clone();
  copies.set(value, [...(copies.get(value) ?? []), copy]);
  try {
    return await use(copy as Value);
  } finally {
    release(copy);
  }
}

/** Frees the connection of a response that nobody will read. */
export function release(response: unknown): void {
  if (!isResponse(response)) return;
  for (const body of [field(response, "body"), field(response, "data")]) {
    if (body instanceof ReadableStream) body.cancel().catch(() => undefined);
    if (body instanceof Readable) body.on("error", () => undefined).destroy();
  }
}

function headersOf(response: unknown): [string, string][] {
  const headers = field(response, "headers");
  if (typeof headers !== "object" || headers === null) return [];
  const entries = Symbol.iterator in headers ? [...(headers as Iterable<[unknown, unknown]>)] : Object.entries(headers);
  return entries.map(([name, value]) => [String(name).toLowerCase(), String(value)]);
}

function isUnread(value: unknown): value is Response {
  const body = field(value, "body");
  return body instanceof ReadableStream && !body.locked && field(value, "bodyUsed") === false;
}

async function readSmall({ body }: Response, signal: AbortSignal): Promise<string | undefined> {
  if (!body) return undefined;
  const reader = body.getReader();
  // Cancelling a copy waits for the original, so nothing here waits for it.
  const cancel = () => void reader.cancel().catch(() => undefined);
  signal.addEventListener("abort", cancel);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BODY_BYTES) {
      cancel();
      return undefined;
    }
    chunks.push(next.value);
  }
  return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
}
