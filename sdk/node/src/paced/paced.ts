// Paces your own function, through the `vez pace` command.
import { startBinary } from "../binary.js";
import { checkOptions } from "../options.js";
import type { PacedCall, PacedOptions, PacedResult } from "./models.js";
import { Run } from "./run.js";

/** A longer timer would fire at once. It is about 24 days. */
const MAX_TIME_MS = 2 ** 31 - 1;

/**
 * Calls `call` for each item, as fast as the receiver allows, and yields results as they end. An item
 * that fails is a result too. It throws a `PacedError` if the receiver stays down or refuses the
 * credentials. Leaving the loop starts no more calls, and aborts those that are running.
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
