// One run of `paced`: it feeds the pacer, makes the calls that the pacer asks for, and keeps the results for the loop.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { PacedError } from "../errors.js";
import { Attempt } from "./attempt.js";
import type { PacedCall, PacedOptions, PacedResult } from "./models.js";
import { Pacer, type Done, type Halt } from "./pacer.js";

/** Items that wait for their first call. A few keep the pacer busy, and more would only read the input early. */
const MAX_UNTRIED = 16;
/** No item is taken while this many results wait for the loop. */
const MAX_UNREAD = 16;

interface Task<Item, Value> {
  item: Item;
  attempts: number;
  last?: Attempt<Value>;
}

export class Run<Item, Value> {
  readonly #call: PacedCall<Item, Value>;
  readonly #options: PacedOptions<Value>;
  readonly #pacer: Pacer;
  readonly #changes = new EventEmitter();
  /** The items that were taken and have no result, by index. */
  readonly #tasks = new Map<number, Task<Item, Value>>();
  readonly #unread: { result: PacedResult<Item, Value>; last?: Attempt<Value> }[] = [];
  /** What the loop will throw. The first one wins. */
  readonly #faults: unknown[] = [];
  #feeding: Promise<void> | undefined;
  #awaitingInput = false;
  #taken = 0;
  #untried = 0;
  #stopping = false;
  #ended = false;

  constructor(child: ChildProcessWithoutNullStreams, items: Iterable<Item> | AsyncIterable<Item>, call: PacedCall<Item, Value>, options: PacedOptions<Value>) {
    this.#call = call;
    this.#options = options;
    this.#pacer = new Pacer(child, {
      onReady: () => (this.#feeding = this.#feed(items)),
      onTry: (index) => void this.#try(index),
      onDone: (done) => this.#finish(done),
    });
    void this.#pacer.ended.then((halt) => this.#end(halt));
  }

  /** Gives the next result, or `undefined` after the last. */
  async next(): Promise<PacedResult<Item, Value> | undefined> {
    while (!this.#unread.length && !this.#ended) await once(this.#changes, "change");
    const next = this.#unread.shift();
    if (!next && this.#faults.length) throw this.#faults[0];
    this.#changes.emit("change");
    return next?.result;
  }

  /** Starts no more calls, and aborts those that are running. */
  abort(reason: unknown): void {
    this.#faults.push(reason);
    this.#stopping = true;
    this.#pacer.close();
    for (const { last } of this.#tasks.values()) last?.discard(reason);
  }

  /** Frees everything that the loop was not given. */
  async close(): Promise<void> {
    this.abort(new DOMException("the loop has ended", "AbortError"));
    for (const { last } of this.#unread) last?.discard();
    await this.#pacer.ended;
    // An input that is waiting for its next item may wait for ever. It is closed when that item comes.
    if (!this.#awaitingInput) await this.#feeding;
  }

  async #feed(items: Iterable<Item> | AsyncIterable<Item>): Promise<void> {
    try {
      this.#awaitingInput = true;
      for await (const item of items) {
        this.#awaitingInput = false;
        if (this.#stopping) return;
        this.#tasks.set(this.#taken, { item, attempts: 0 });
        this.#untried++;
        this.#pacer.tell({ add: this.#taken++ });
        while (!this.#stopping && (this.#untried >= MAX_UNTRIED || this.#unread.length >= MAX_UNREAD)) await once(this.#changes, "change");
        if (this.#stopping) return;
        this.#awaitingInput = true;
      }
    } catch (fault) {
      // The items that were already taken still get their results.
      if (!this.#stopping) this.#faults.push(fault);
    }
    if (!this.#stopping) this.#pacer.tell({ end: true });
  }

  async #try(index: number): Promise<void> {
    const task = this.#tasks.get(index);
    if (!task) return this.#pacer.close({ reason: "crashed", detail: `vez pace asked for an unknown item, ${index}` });
    if (++task.attempts === 1) this.#untried--;
    this.#changes.emit("change");
    task.last?.discard();
    task.last = new Attempt();
    const call = this.#call;
    try {
      const reply = await task.last.run((signal) => call(task.item, { signal, attempt: task.attempts }), this.#options);
      this.#pacer.tell({ reply: index, ...reply });
    } catch (fault) {
      // `classify` is broken, so no later answer could be trusted. The calls that are running may finish.
      this.#faults.push(fault);
      if (!this.#stopping) this.#pacer.tell({ stop: true });
      this.#stopping = true;
      this.#pacer.tell({ reply: index, verdict: "unknown" });
    }
  }

  #finish({ done: index, outcome, attempts }: Done): void {
    const task = this.#tasks.get(index);
    if (!task) return this.#pacer.close({ reason: "crashed", detail: `vez pace ended an unknown item, ${index}` });
    this.#tasks.delete(index);
    const { item, last } = task;
    this.#unread.push({ result: { item, index, outcome, attempts, value: last?.value, error: last?.error }, last });
    this.#changes.emit("change");
  }

  #end(halt: Halt | undefined): void {
    if (halt) {
      const tasks = [...this.#tasks.values()];
      const cause = tasks.find(({ last }) => last?.error)?.last?.error;
      this.abort(new PacedError(halt.reason, halt.detail, tasks.map(({ item }) => item), this.#taken, cause ? { cause } : {}));
    }
    this.#stopping = this.#ended = true;
    this.#changes.emit("change");
  }
}
