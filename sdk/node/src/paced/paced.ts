// Paces your own function, through the `vez pace` command.
import { startBinary } from "../binary.js";
import { checkOptions } from "../options.js";
import type { PacedCall, PacedOptions, PacedResult } from "./models.js";
import { Run } from "./run.js";

/** A longer timer would fire at once. It is about 24 days. */
const MAX_TIME_MS = 2 ** 31 - 1;

/**
 * Calls your function for each item, as fast as the receiver allows.
 *
 * It finds the rate limit, obeys the receiver's hints, and retries what is safe to retry. It runs the command
 * `vez pace`, and needs no server. Your items never leave your program.
 *
 * Loop over it with `for await`. `call` is your function, and `PacedOptions` lists the options.
 *
 * Results come in the order in which they end. Items are read about 16 ahead of the calls, and reading stops while you
 * take no results. A failed item is a result, not an error. If the run cannot go on, the loop throws a `PacedError`
 * after the last result.
 *
 * Make one request in your function, since a retry calls all of it again. Turn off your client library's own retries,
 * because they hide refusals from the pacer. `paced` adds no `Idempotency-Key` and keeps no state file, so record the
 * results yourself if a run must resume after a crash.
 *
 * Unless `classify` gives its own `Verdict`, Vez reads the end of a call like this:
 *
 * - A response with a status and headers, as from fetch, axios or Octokit, is an HTTP reply, which Vez reads as
 *   `vez send` does. A fetch `Response` is left unread for you.
 * - Any other value is `sent`.
 * - An error with `status`, `statusCode` or `response`, as from axios, Twilio, Stripe, OpenAI or Octokit, is that HTTP
 *   reply, but never a success.
 * - A refused connection, a DNS or TLS failure, or a timeout while connecting is `unreachable`.
 * - Any other timeout, an abort or a lost connection is `unknown`.
 * - Any other error is `failed`.
 *
 * These rules also apply to an error's `cause`.
 *
 * If `items` throws, the items already taken finish first. An item that it gives after the run has stopped is dropped.
 *
 * After `break`, or when `signal` aborts, no more calls start and the running ones are aborted. Those calls get no
 * result, and may have arrived.
 */
export async function* paced<Item, Value>(
  items: Iterable<Item> | AsyncIterable<Item>,
  call: PacedCall<Item, Value>,
  options: PacedOptions<Value> = {},
): AsyncGenerator<PacedResult<Item, Value>, void> {
  check(call, options);
  const { signal, binary } = options;
  signal?.throwIfAborted();
  const run = new Run(await startBinary(binary, ["pace", ...flagsOf(options)]), items, call, options);
  const abort = () => run.abort(signal?.reason);
  try {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    for (let result = await run.next(); result; result = await run.next()) yield result;
  } finally {
    signal?.removeEventListener("abort", abort);
    await run.close();
  }
}

function check<Value>(call: unknown, options: PacedOptions<Value>): void {
  if (typeof call !== "function") throw new TypeError("the second argument is the function to call for each item");
  checkOptions(options, ["rate", "concurrency", "maxAttempts", "deadline", "idempotent", "giveUpAfter", "timeout", "classify", "signal", "binary"]);
  const { deadline, giveUpAfter, timeout, idempotent, classify } = options;
  for (const [name, time] of Object.entries({ deadline, giveUpAfter, timeout })) {
    const good = time === undefined || (typeof time === "number" && time > 0 && time <= MAX_TIME_MS);
    if (!good) throw new TypeError(`${name} is a number of milliseconds, above 0 and at most ${MAX_TIME_MS}`);
  }
  if (idempotent !== undefined && typeof idempotent !== "boolean") throw new TypeError("idempotent is true or false");
  if (classify !== undefined && typeof classify !== "function") throw new TypeError("classify is a function");
}

function flagsOf<Value>({ rate, concurrency, maxAttempts, deadline, giveUpAfter, idempotent }: PacedOptions<Value>): string[] {
  const time = (ms?: number) => ms && `${Math.ceil(ms)}ms`;
  const values = { rate, concurrency, "max-attempts": maxAttempts, deadline: time(deadline), "give-up-after": time(giveUpAfter) };
  const flags = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  return idempotent ? [...flags, "--idempotent"] : flags;
}
