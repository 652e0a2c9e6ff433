import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { send } from "vez-sdk";
import { startStub, tempFolder } from "./servers.js";

const range = (count) => [...Array(count).keys()];

async function sendAll(items, options, results = []) {
  for await (const result of send(items, { binary: process.env.VEZ_BIN, ...options })) results.push(result);
  return results;
}

test("a batch larger than the pipes", async (t) => {
  const { url } = await startStub(t, [200, {}, "x".repeat(2000)]);
  const results = await sendAll(range(300).map((id) => ({ id, text: "ã\n".repeat(1000) })), { url, rate: "1000/s" });
  const found = results.sort((a, b) => a.line - b.line).map(({ id, outcome }) => [id, outcome]);
  assert.deepEqual(found, range(300).map((id) => [id, "sent"]));
});

test("stopping early ends a command that showed no secret", async (t) => {
  const { url, seen } = await startStub(t, [200]);
  const binary = `${await tempFolder(t)}/vez`;
  await writeFile(binary, '#!/bin/sh\necho $$ "$@" > "$0.txt"\nexec "$VEZ_BIN" "$@"\n', { mode: 0o755 });
  function* endless() {
    for (;;) yield 1;
  }
  for await (const { outcome } of send(endless(), { url, binary, headers: { Authorization: "Bearer hush" } })) {
    assert.equal(outcome, "sent");
    break;
  }
  const [pid, ...args] = (await readFile(`${binary}.txt`, "utf8")).trim().split(" ");
  assert.deepEqual(args, ["send", "-", "--format=lines", `--url=${url}`]);
  assert.equal(seen[0].headers.authorization, "Bearer hush");
  assert.throws(() => process.kill(Number(pid), 0), { code: "ESRCH" });
});

for (const [status, rate, reason, count] of [[400, "100/s", "failed", 9], [200, "fast", "usage", 0], [401, "100/s", "stopped", 0]]) {
  test(`the exit status for ${reason}`, async (t) => {
    const { url } = await startStub(t, [status]);
    const results = [];
    await assert.rejects(sendAll(range(9), { url, rate }, results), { name: "SendError", reason, detail: /\w/ });
    assert.deepEqual(results.map(({ outcome }) => outcome), Array(count).fill("failed"));
  });
}

test("a broken source is not taken for a whole batch", async (t) => {
  const { url, seen } = await startStub(t, [200]);
  await assert.rejects(sendAll([1, undefined], { url, args: ["--state", `${await tempFolder(t)}/state`] }), /not JSON/);
  assert.equal(seen.length, 0);
});

test("a missing command, or a header that adds another, is refused", async (t) => {
  const { url } = await startStub(t, [200]);
  await assert.rejects(sendAll([1], { url, binary: `${await tempFolder(t)}/none` }), { code: "ENOENT" });
  await assert.rejects(sendAll([1], { url, headers: { A: "b\nC: d" } }), /line break/);
});
