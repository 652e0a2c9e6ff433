// Requests to Vez, with retries.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { VezError } from "./errors.js";

const RETRIED = new Set([429, 502, 503, 504]);
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 4000;
/** A buyer is usually waiting, so a longer Retry-After is an error at once. */
const MAX_RETRY_AFTER_MS = 30_000;

export function baseUrl(url: string): string {
  if (!/^https?:\/\/[^?#]+$/i.test(url) || !URL.canParse(url)) throw new TypeError("expected an http or https URL with no query");
  return url.replace(/\/+$/, "");
}

export function segment(id: string): string {
  // No escaping keeps these from leading to another route.
  if (!id || /^\.\.?$/.test(id)) throw new VezError(400, "invalid_request", `${JSON.stringify(id)} is not an id`);
  return encodeURIComponent(id);
}

export class Api {
  readonly #url: string;
  readonly #key: string | undefined;
  readonly #timeoutMs: number;
  readonly #retries: number;

  constructor(url: string, key: string | undefined, timeoutMs: number, retries: number) {
    this.#url = baseUrl(url);
    this.#key = key;
    this.#timeoutMs = timeoutMs;
    this.#retries = retries;
  }

  async call<T>(method: string, path: string, body?: object, idempotencyKey?: string): Promise<T> {
    const headers = new Headers(this.#key ? { Authorization: `Bearer ${this.#key}` } : {});
    if (body) headers.set("Content-Type", "application/json");
    if (method === "POST") headers.set("Idempotency-Key", idempotencyKey || randomUUID());
    const { status, text } = await this.#send(path, { method, headers, body: JSON.stringify(body), redirect: "manual" });

    const data = parse(text);
    if (data && status < 300) return data as T;
    if (typeof data?.code !== "string") throw new VezError(status, "unexpected_reply", `HTTP ${status} with a body that is not Vez's`);
    throw new VezError(status, data.code, String(data.detail), typeof data.field === "string" ? data.field : undefined);
  }

  async #send(path: string, request: RequestInit): Promise<{ status: number; text: string }> {
    for (let retry = 0; ; retry++) {
      const mayRetry = retry < this.#retries;
      const signal = AbortSignal.timeout(this.#timeoutMs);
      let wait = 0;
      try {
        const reply = await fetch(this.#url + path, { ...request, signal });
        const text = await reply.text();
        wait = retryAfterMs(reply.headers.get("Retry-After") ?? "");
        if (!RETRIED.has(reply.status) || !mayRetry || wait > MAX_RETRY_AFTER_MS) return { status: reply.status, text };
      } catch (cause) {
        if (!mayRetry) throw new VezError(0, "unreachable", String(cause), undefined, { cause });
      }
      const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** retry, MAX_BACKOFF_MS);
      await sleep(wait + (backoff * (1 + Math.random())) / 2);
    }
  }
}

function parse(text: string): Record<string, unknown> | undefined {
  try {
    const data: unknown = JSON.parse(text);
    return data && typeof data === "object" ? (data as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function retryAfterMs(value: string): number {
  return /^\d+$/.test(value) ? Number(value) * 1000 : Math.max(0, Date.parse(value) - Date.now() || 0);
}
