// What `paced` takes and gives.

/** Every `Verdict`. */
export const VERDICTS = ["sent", "throttled", "retry", "failed", "unreachable", "unknown", "unauthorized"] as const;

/**
 * What one call means for its item and for the pace.
 *
 * - `sent`: it worked.
 * - `throttled`: it was too fast. The item is tried again, and uses no attempt.
 * - `retry`: the receiver failed. The item is tried again.
 * - `unreachable`: the request never left. The item is tried again.
 * - `unknown`: the request may have arrived. The item is tried again only with `idempotent`.
 * - `failed`: the receiver refused the item. It is not tried again.
 * - `unauthorized`: the receiver refused the credentials. The item is set aside, and fails if a later call gets
 *   through. Several in a row end the run.
 */
export type Verdict = (typeof VERDICTS)[number];

/**
 * What `classify` returns: a verdict, perhaps with a wait in milliseconds, such as
 * `{ verdict: "throttled", retryAfter: 2000 }`. `undefined` leaves the decision to Vez.
 */
export type Classification = Verdict | { verdict: Verdict; retryAfter?: number } | undefined;

/**
 * Your function. `attempt` counts from 1. Pass `signal` on to the request: it aborts if the call times out, or is still
 * running when the loop ends.
 */
export type PacedCall<Item, Value> = (item: Item, context: { signal: AbortSignal; attempt: number }) => Value | PromiseLike<Value>;

/**
 * The options of `paced`. Times are in milliseconds, above 0 and at most 2147483647 (about 24 days).
 *
 * An unknown option or a time outside those limits is a `TypeError`.
 */
export interface PacedOptions<Value = unknown> {
  /** A ceiling, such as `"100/s"`. The pace starts there. The default is none. */
  rate?: string;
  /** The most calls at once. Below that, Vez allows what the pace needs. The default is 4096. */
  concurrency?: number;
  /** The most calls for one item. Throttled calls do not count. The default is 8. */
  maxAttempts?: number;
  /** How long after its first call an item may still be tried again. The default is an hour. */
  deadline?: number;
  /** Says that a repeated call does no harm, so an item that may have arrived can go again. It is off by default. */
  idempotent?: boolean;
  /** Ends the run once the receiver has accepted nothing for this long. The default is 5 minutes. */
  giveUpAfter?: number;
  /** The time limit of each call. A call that takes longer is aborted, and is `unknown`. The default is no limit. */
  timeout?: number;
  /**
   * Gives your own verdict on a call, for a provider that reports a limit in its own way. It gets what the call
   * returned or threw, and may be async. It gets a copy of a fetch `Response`, so it may read the body. If it throws,
   * that item is `unknown`, no more calls start, and the loop throws the same error.
   */
  classify?: (answer: Value | Error) => Classification | PromiseLike<Classification>;
  /** Ends the run. The loop gives the results that had already ended, and then throws the signal's reason. */
  signal?: AbortSignal;
  /**
   * The path of the `vez` command. The default is the one in this package, if it has one, or else `vez` on the `PATH`.
   */
  binary?: string;
}

/** Says how one item of `paced` ended. */
export interface PacedResult<Item, Value> {
  /** The item, as you gave it. */
  item: Item;
  /** Its position in the input, from 0. */
  index: number;
  /** It is `sent`, `failed`, or `unknown` if the item may have arrived. */
  outcome: "sent" | "failed" | "unknown";
  /** The number of its calls, throttled ones included. */
  attempts: number;
  /** What its last call returned. A response with status 400 is `failed`, and is here too. */
  value: Value | undefined;
  /** What its last call threw. */
  error: unknown;
}
