// How a run of `paced` starts, takes its input and ends.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { describe, test } from "node:test";
import { range, runAll, runOne, start, until, watchedBinary } from "./pacing.js";
import { tempFolder } from "./servers.js";

const never = () => new Promise(() => undefined);
const refusal = (status) => Object.assign(new Error("refused"), { status });

function* endless(source = {}) {
  try {
    for (source.taken = 0; ; ) yield source.taken++;
  } finally {
    source.closed = true;
  }
}

describe("paced", { concurrency: 4, timeout: 60_000 }, () => {
  test("each item gets one call and one result", async () => {
    const rows = range(100).map((id) => ({ id }));
    const results = await runAll(rows, ({ id }, { attempt }) => [id, attempt]);
    assert.deepEqual(results, rows.map((item, index) => ({ item, index, outcome: "sent", attempts: 1, value: [index, 1], error: undefined })));
    assert.deepEqual(await runAll([], assert.fail), []);
  });

  test("a slow input and a slow call hold up no result", async () => {
    async function* rows() {
      yield* ["slow", "quick"];
      await never();
    }
    const results = start(rows(), (row) => (row === "slow" ? never() : row));
    assert.equal((await results.next()).value.item, "quick");
    await results.return();
  });

  test("a loop that takes no results stops the input", async () => {
    const source = {};
    let calls = 0;
    const results = start(endless(source), () => calls++);
    await results.next();
    await until(() => calls === source.taken);
    assert.ok(source.taken < 200, `it took ${source.taken}`);
    for (let count = 0; count < 200; count++) assert.equal((await results.next()).value.outcome, "sent");
    await results.return();
  });

  test("concurrency limits the calls at once", async () => {
    let running = 0;
    const results = await runAll(range(8), () => new Promise((resolve) => setTimeout((count) => resolve(count, running--), 10, ++running)), { concurrency: 2 });
    assert.ok(results.every(({ value }) => value <= 2));
  });

  for (const way of ["break", "abort"]) {
    test(`${way} ends the process, the input and the running calls`, async (t) => {
      const { binary, pid } = await watchedBinary(t);
      const controller = new AbortController();
      const source = {};
      const signals = [];
      const call = (row, { signal }) => signals.push(signal) === 3 || new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
      let callsAtEnd;
      const loop = async () => {
        for await (const { outcome } of start(endless(source), call, { binary, signal: controller.signal })) {
          assert.equal(outcome, "sent");
          callsAtEnd = signals.length;
          if (way === "break") break;
          controller.abort(new Error("enough"));
        }
      };
      await (way === "break" ? loop() : assert.rejects(loop(), /enough/));
      assert.deepEqual(signals.map(({ aborted }) => aborted), range(callsAtEnd).map((index) => index !== 2));
      assert.equal(source.closed, true);
      const id = await pid();
      assert.throws(() => process.kill(id, 0), { code: "ESRCH" });
    });
  }

  test("a signal that has already aborted takes no item", async () => {
    const source = {};
    await assert.rejects(runAll(endless(source), assert.fail, { signal: AbortSignal.abort() }), { name: "AbortError" });
    assert.deepEqual(source, {});
  });

  test("Ctrl-C ends the program and the pacer", async (t) => {
    const { binary, pid } = await watchedBinary(t);
    const program = `import { paced } from "vez-sdk";
      for await (const result of paced([1], () => new Promise(() => console.log("called")), { binary: process.argv[1] }));`;
    const child = spawn(process.execPath, ["--input-type=module", "--eval", program, binary], { detached: true });
    await once(child.stdout, "data");
    process.kill(-child.pid, "SIGINT");
    assert.deepEqual(await once(child, "close"), [null, "SIGINT"]);
    const id = await pid();
    // In a container, nobody may collect an orphan that has ended. Its state is then Z.
    await until(() => /^\s*(Z|$)/.test(spawnSync("ps", ["-o", "stat=", "-p", id], { encoding: "utf8" }).stdout));
  });

  test("a call that takes too long is aborted, and is unknown", async () => {
    let given;
    const { outcome, attempts, error } = await runOne((row, { signal }) => never((given = signal)), { timeout: 20 });
    assert.deepEqual([outcome, attempts, error.name, given.reason], ["unknown", 1, "TimeoutError", error]);
  });

  test("a broken input throws after the results of what it gave", async () => {
    function* rows() {
      yield* range(3);
      throw new Error("bad row");
    }
    const results = [];
    await assert.rejects(runAll(rows(), String, {}, results), /bad row/);
    assert.deepEqual(results.map(({ outcome }) => outcome), ["sent", "sent", "sent"]);
  });

  for (const [reason, status, options] of [["unauthorized", 401, {}], ["down", 503, { giveUpAfter: 300 }]]) {
    test(`a receiver that is ${reason} leaves no item unaccounted for`, async () => {
      const source = {};
      const results = [];
      const call = (row) => row < 2 || Promise.reject(refusal(status));
      const error = await runAll(endless(source), call, options, results).catch((error) => error);
      assert.deepEqual([error.name, error.reason, error.cause.status, error.taken], ["PacedError", reason, status, source.taken]);
      assert.notEqual(error.unfinished.length, 0);
      assert.deepEqual([...results.map(({ item }) => item), ...error.unfinished].sort((a, b) => a - b), range(source.taken));
    });
  }

  test("a pacer that dies is an error, with the unfinished items", async (t) => {
    const { binary, pid } = await watchedBinary(t);
    const call = async () => never(process.kill(await pid(), "SIGKILL"));
    await assert.rejects(runOne(call, { binary }), { name: "PacedError", reason: "crashed", unfinished: ["row"] });
  });

  test("bad options are refused before any call", async (t) => {
    await assert.rejects(runOne(assert.fail, { rate: "fast" }), { name: "PacedError", reason: "usage", detail: /--rate/, taken: 0 });
    for (const options of [{ timeout: "30s" }, { deadline: 0 }, { giveUpAfter: NaN }, { idempotent: "no" }, { classify: "sent" }]) {
      await assert.rejects(runOne(assert.fail, options), { name: "TypeError", message: new RegExp(`^${Object.keys(options)} is`) });
    }
    await assert.rejects(runOne("send"), /the function to call/);
    await assert.rejects(runAll(7, assert.fail), TypeError);
    await assert.rejects(runOne(assert.fail, { binary: `${await tempFolder(t)}/none` }), { code: "ENOENT", message: /package.*PATH.*`binary`/ });
    await assert.rejects(runOne(assert.fail, { binary: "echo" }), { reason: "crashed", detail: /does not speak version 1/ });
  });
});
