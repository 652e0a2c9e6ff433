// One call of the user's function, and the reply that the pacer gets for it.
import { inspect } from "node:util";
import { causesOf, readException } from "./exceptions.js";
import { field } from "./fields.js";
import { VERDICTS, type PacedOptions } from "./models.js";
import type { Reply } from "./pacer.js";
import { bodyOf, headOf, isResponse, release, withCopy } from "./responses.js";

export class Attempt<Value> {
  value: Value | undefined;
  error: unknown;
  readonly #controller = new AbortController();
  #running = true;

  /** Makes the call, and does not wait for one that ignores its signal. It rejects only if the answer cannot be judged. */
  async run(call: (signal: AbortSignal) => Value | PromiseLike<Value>, { timeout, classify }: PacedOptions<Value>): Promise<Reply> {
    const { signal } = this.#controller;
    const aborted = new Promise<Reply>((resolve) => signal.addEventListener("abort", () => resolve({ verdict: "unknown" })));
    const timer = timeout && setTimeout(() => this.discard(new DOMException(`the call took over ${timeout} ms`, "TimeoutError")), timeout);
    try {
      return await Promise.race([aborted, this.#callAndJudge(call, classify)]);
    } finally {
      this.#running = false;
      clearTimeout(timer);
    }
  }

  /** Aborts the call if it is running, and frees its response. */
  discard(reason?: unknown): void {
    releaseAnswer(this.value ?? this.error);
    if (!this.#running) return;
    this.#controller.abort(reason);
    this.value = undefined;
    this.error = this.#controller.signal.reason;
  }

  async #callAndJudge(call: (signal: AbortSignal) => Value | PromiseLike<Value>, classify: PacedOptions<Value>["classify"]): Promise<Reply> {
    const { signal } = this.#controller;
    let answer: Value | Error;
    let threw = false;
    try {
      answer = await call(signal);
    } catch (error) {
      answer = error as Error;
      threw = true;
    }
    if (signal.aborted) {
      releaseAnswer(answer);
      return { verdict: "unknown" };
    }
    if (threw) this.error = answer;
    else this.value = answer as Value;

    const reply: Reply = threw ? readException(answer) : isResponse(answer) ? headOf(answer) : { verdict: "sent" };
    const classification = classify && (await withCopy(answer, classify));
    if (classification !== undefined) return { ...reply, ...readClassification(classification) };
    return threw ? reply : { ...reply, body: await bodyOf(answer, signal) };
  }
}

function releaseAnswer(answer: unknown): void {
  release(answer);
  if (answer instanceof Error) for (const cause of causesOf(answer)) release(field(cause, "response"));
}

function readClassification(classification: unknown): Reply {
  const parts = typeof classification === "object" ? { ...classification } : { verdict: classification };
  const { verdict: name, retryAfter, ...others } = parts as Record<string, unknown>;
  const verdict = VERDICTS.find((known) => known === name);
  if (verdict && !Object.keys(others).length) {
    if (retryAfter === undefined) return { verdict };
    if (typeof retryAfter === "number" && Number.isFinite(retryAfter) && retryAfter >= 0) return { verdict, retry_after: retryAfter / 1000 };
  }
  const expected = `undefined, a verdict (${VERDICTS.join(", ")}) or { verdict, retryAfter } with a wait in milliseconds`;
  throw new TypeError(`classify returned ${inspect(classification)}; expected ${expected}`);
}
