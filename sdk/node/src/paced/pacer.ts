// The link to `vez pace`, which makes every decision about pace and retries. It knows items only by their numbers.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import type { Verdict } from "./models.js";

const PROTOCOL = 1;
/** Enough for the cause of a bad exit. */
const KEPT_LOG_CHARACTERS = 4096;
const USAGE_STATUS = 2;

/** How a try ended. It has a status, a verdict, or both. */
export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  verdict?: Verdict;
  /** In seconds. */
  retry_after?: number;
}

export interface Done {
  done: number;
  outcome: "sent" | "failed" | "unknown";
  attempts: number;
}

/** Why the pacer ended before its input did. */
export interface Halt {
  reason: "down" | "unauthorized" | "usage" | "crashed";
  detail: string;
}

export interface Listener {
  onReady(): void;
  onTry(index: number): void;
  onDone(done: Done): void;
}

type Request = { add: number } | { end: true } | { stop: true } | ({ reply: number } & Reply);
type Message = { ready: number } | { try: number } | Done | { summary: { halt: string | null } };

export class Pacer {
  /** Resolves when the process is gone, and never rejects. */
  readonly ended: Promise<Halt | undefined>;
  readonly #child: ChildProcessWithoutNullStreams;
  #ready = false;
  #closed = false;
  #halt: Halt | undefined;

  constructor(child: ChildProcessWithoutNullStreams, listener: Listener) {
    this.#child = child;
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(-KEPT_LOG_CHARACTERS)));
    // If the pipe breaks, the exit status says why.
    child.stdin.on("error", () => undefined);
    createInterface(child.stdout).on("line", (line) => this.#hear(line, listener));
    this.ended = new Promise((resolve) => {
      child.on("close", (status, signal) => {
        const reason = status === USAGE_STATUS && !this.#ready ? "usage" : "crashed";
        resolve(this.#closed ? this.#halt : { reason, detail: log.trim() || `vez pace ended with ${signal ?? `status ${status}`}` });
      });
    });
  }

  tell(request: Request): void {
    if (!this.#closed) this.#child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  /** Ends the process at once, since it has nothing to save. The listener hears no more. */
  close(halt?: Halt): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#halt = halt;
    this.#child.stdin.destroy();
    this.#child.kill("SIGKILL");
  }

  #hear(line: string, listener: Listener): void {
    if (this.#closed) return;
    const message = parse(line);
    if (message && "ready" in message && message.ready === PROTOCOL) {
      this.#ready = true;
      listener.onReady();
    } else if (!message || !this.#ready) {
      this.close({ reason: "crashed", detail: `the program does not speak version ${PROTOCOL} of vez pace. It said: ${line}` });
    } else if ("try" in message) {
      listener.onTry(message.try);
    } else if ("done" in message) {
      listener.onDone(message);
    } else if ("summary" in message) {
      this.close(HALTS.find(({ reason }) => reason === message.summary.halt));
    }
  }
}

const HALTS: Halt[] = [
  { reason: "down", detail: "the receiver has accepted nothing for too long" },
  { reason: "unauthorized", detail: "the receiver refuses the credentials" },
];

function parse(line: string): Message | undefined {
  try {
    return line.startsWith("{") ? (JSON.parse(line) as Message) : undefined;
  } catch {
    return undefined;
  }
}
