// Paced sending, through the `vez send` command.
import type { ChildProcess } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { startBinary } from "./binary.js";
import { SendError } from "./errors.js";
import { checkOptions } from "./options.js";

/** How long the command gets to obey each signal. */
const GRACE_MS = 2000;
/** Enough for the closing summary. */
const KEPT_LOG_CHARACTERS = 4096;

/** The options of `send`. */
export interface SendOptions {
  /** Where each item goes. Other users of the machine can see it in `ps`. */
  url?: string;
  /** The headers of each request. They reach the command through its environment, so they may be secret. */
  headers?: Record<string, string>;
  /** A ceiling, such as `"100/s"`. The default is none. */
  rate?: string;
  /** Any other options of `vez send`. Other users of the machine can see them in `ps`. */
  args?: string[];
  /**
   * The path of the `vez` command. The default is the one in this package, if it has one, or else `vez` on the `PATH`.
   */
  binary?: string;
}

/** Says how one item of `send` ended. */
export interface SendResult {
  /** The item's position in the input, from 1. */
  line: number;
  /** The item's own `id`, if it is an object that has one. */
  id: unknown;
  /** It is `sent`, `failed`, or `unknown` if the item may have arrived. */
  outcome: "sent" | "failed" | "unknown";
  /** The HTTP status of the reply to its last try, if there was a reply. */
  status: number | null;
  /** The number of its tries in this run, throttled ones included. */
  attempts: number;
  /** The body of that reply. */
  body: string | null;
  /** Why the item is not `sent`. */
  error: string | null;
}

/**
 * POSTs each item as JSON, as fast as the receiver allows.
 *
 * It runs the command `vez send`, and needs no server. It yields each result as it ends. Nothing starts until you loop
 * over it.
 *
 * After the last result, it throws a `SendError` unless every item was sent. Leaving the loop ends the command.
 *
 * If `items` throws, or an item is not JSON, the command ends and the loop throws that error.
 */
export async function* send(items: Iterable<unknown> | AsyncIterable<unknown>, options: SendOptions): AsyncGenerator<SendResult, void> {
  checkOptions(options, ["url", "headers", "rate", "args", "binary"]);
  const { url, rate, headers = {}, args = [], binary } = options;
  // `Object.entries` finds nothing in a Headers or a Map.
  if (Symbol.iterator in headers) throw new TypeError("headers is a plain object of names and values");
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  if (lines.some((line) => /[\r\n]/.test(line))) throw new TypeError("a header has a line break");
  const flags = Object.entries({ url, rate }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  // Other users can see a command's arguments, but not its environment.
  const child = await startBinary(binary, ["send", "-", "--format=lines", ...flags, ...args], { ...process.env, VEZ_HEADER: lines.join("\n") });

  const closed = new Promise((resolve) => child.on("close", resolve));
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(-KEPT_LOG_CHARACTERS)));
  const faults: unknown[] = [];
  feed(child.stdin, items).catch((fault: unknown) => {
    faults.push(fault);
    // Closing its input instead would pass off a part of the batch as the whole.
    stop(child);
  });
  try {
    yield* results(child.stdout);
    await closed;
  } finally {
    child.stdout.destroy();
    stop(child);
    await closed;
  }
  if (faults.length) throw faults[0];
  if (child.exitCode !== 0) throw new SendError(child.exitCode ?? -1, log.trim());
}

async function feed(pipe: Writable, items: Iterable<unknown> | AsyncIterable<unknown>): Promise<void> {
  // If the pipe breaks, the exit status says why.
  pipe.on("error", () => undefined);
  for await (const item of items) {
    const line: string | undefined = JSON.stringify(item);
    if (line === undefined) throw new TypeError("an item is not JSON");
    const error = await new Promise((resolve) => pipe.write(`${line}\n`, resolve));
    if (error) return;
  }
  pipe.end();
}

async function* results(pipe: Readable): AsyncGenerator<SendResult, void> {
  let partial = "";
  for await (const text of pipe.setEncoding("utf8")) {
    const lines = (partial + text).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line) as SendResult;
  }
}

/** The first signal waits for the requests in flight, and the second gives them up. */
function stop(child: ChildProcess): void {
  if (child.killed || !child.kill("SIGTERM")) return;
  const timers = [setTimeout(() => child.kill("SIGTERM"), GRACE_MS), setTimeout(() => child.kill("SIGKILL"), 2 * GRACE_MS)];
  child.on("exit", () => timers.forEach(clearTimeout));
}
