// What `paced` takes and gives.

export const VERDICTS = ["sent", "throttled", "retry", "failed", "unreachable", "unknown", "unauthorized"] as const;

/**
 * What one call means.
 *
 * - `sent` and `failed` are final.
 * - `throttled`: it was too fast. It is tried again, and does not count towards `maxAttempts`.
 * - `retry`: the receiver failed. `unreachable`: it never left. Both are tried again.
 * - `unknown`: it may have arrived. It is tried again only with `idempotent`.
 * - `unauthorized`: the credentials were refused.
 */
export type Verdict = (typeof VERDICTS)[number];

/** A verdict, perhaps with a wait in milliseconds. `undefined` leaves the decision to Vez. */
export type Classification = Verdict | { verdict: Verdict; retryAfter?: number } | undefined;

/** Your function. `attempt` counts from 1. `signal` aborts if the call times out, or is still running when the loop ends. */
export type PacedCall<Item, Value> = (item: Item, context: { signal: AbortSignal; attempt: number }) => Value | PromiseLike<Value>;

/** Times are in milliseconds. */
export interface PacedOptions<Value = unknown> {
  /** A ceiling, such as "100/s". */
  rate?: string;
  /** The most calls at once. */
  concurrency?: number;
  /** Calls for one item, not counting those that were throttled. The default is 8. */
  maxAttempts?: number;
  /** How long after its first call an item may still be tried again. The default is an hour. */
  deadline?: number;
  /** A repeated call does no harm, so one that may have arrived is made again. */
  idempotent?: boolean;
  /** Stops once the receiver has accepted nothing for this long. The default is 5 minutes. */
  giveUpAfter?: number;
  /** A call that takes longer is aborted, and is `unknown`. The default is no limit. */
  timeout?: number;
  /** Judges what the function returned or threw. It gets a copy of a fetch Response, so it may read the body. */
  classify?: (answer: Value | Error) => Classification | PromiseLike<Classification>;
  /** Ends the run. The loop gives the results that had already ended, and then throws the signal's reason. */
  signal?: AbortSignal;
  /** The default is the program in this package, if it has one, or else `vez` on the PATH. */
  binary?: string;
}

/** How an item ended. */
export interface PacedResult<Item, Value> {
  item: Item;
  /** Its place in the input, from 0. */
  index: number;
  /** `unknown` means that it may have arrived. */
  outcome: "sent" | "failed" | "unknown";
  /** Its calls, throttled ones included. */
  attempts: number;
  /** What the last call returned. */
  value: Value | undefined;
  /** What the last call threw. */
  error: unknown;
}
