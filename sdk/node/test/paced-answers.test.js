// How `paced` reads what a function returns or throws.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import axios from "axios";
import { runOne, until } from "./pacing.js";
import { serve, startStub } from "./servers.js";

const JSON_TYPE = { "content-type": "application/json" };
const OK = [200, JSON_TYPE, { id: 7 }];
const CLIENTS = {
  fetch: (url, signal) => fetch(url, { method: "POST", signal }),
  axios: (url, signal) => axios.post(url, {}, { signal, proxy: false }),
};

const endOf = ({ outcome, attempts }) => [outcome, attempts];
const failure = (fields) => Object.assign(new Error("it failed"), fields);

async function closedPort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  return url;
}

describe("paced", { concurrency: 8, timeout: 60_000 }, () => {
  for (const [client, post] of Object.entries(CLIENTS)) {
    const cases = [
      ["429", [429], ["sent", 2]],
      ["403 with Retry-After", [403, { "Retry-After": "0" }], ["sent", 2]],
      ["a GraphQL throttle", [200, JSON_TYPE, { errors: [{ extensions: { code: "THROTTLED" } }] }], ["sent", 2]],
      ["503", [503], ["sent", 2]],
      ["400", [400], ["failed", 1]],
      ["a lost connection", [0], ["unknown", 1]],
      ["a lost connection, if idempotent", [0], ["sent", 2], { idempotent: true }],
    ];
    for (const [name, first, expected, options] of cases) {
      test(`${client}: ${name}`, async (t) => {
        const { url, seen } = await startStub(t, first, OK);
        const result = await runOne(() => post(url), { maxAttempts: 2, ...options });
        assert.deepEqual(endOf(result), expected);
        assert.equal(seen.length, result.attempts);
      });
    }

    test(`${client}: a call that never left is made again`, async (t) => {
      const { url } = await startStub(t, OK);
      for (const bad of [await closedPort(), url.replace("http:", "https:")]) {
        assert.deepEqual(endOf(await runOne((row, { attempt }) => post(attempt === 1 ? bad : url))), ["sent", 2], bad);
      }
    });

    test(`${client}: the function's own timeout is unknown`, async (t) => {
      const url = await serve(t, () => undefined);
      assert.deepEqual(endOf(await runOne(() => post(url, AbortSignal.timeout(50)))), ["unknown", 1]);
    });
  }

  test("a Response can be read after the loop, whatever its size, even if classify read it", async (t) => {
    for (const data of [{ id: 7 }, { text: "ã".repeat(200_000) }]) {
      const { url } = await startStub(t, [200, JSON_TYPE, data]);
      const classify = async (response) => assert.deepEqual(await response.json(), data);
      const { value } = await runOne((row, { signal }) => fetch(url, { signal }), { classify });
      assert.deepEqual(await value.json(), data);
    }
  });

  test("the Response of a repeated try is released", async (t) => {
    const responses = [];
    const url = await serve(t, (request, response) => (responses.push(response) === 1 ? response.writeHead(429).write("never ends") : response.end()));
    const kept = [];
    const result = await runOne(async () => kept[kept.push(await fetch(url)) - 1], { classify: () => undefined });
    assert.deepEqual([result.value === kept[1], kept[0].bodyUsed], [true, true]);
    await until(() => responses[0].destroyed);
  });

  test("a timeout in the middle of a body is unknown, and frees the connection", async (t) => {
    let open = 0;
    const url = await serve(t, (request, response) => {
      open++;
      response.on("close", () => open--).writeHead(200, JSON_TYPE).write("{");
    });
    for (const call of [(row, { signal }) => fetch(url, { signal }), () => fetch(url)]) {
      assert.deepEqual(endOf(await runOne(call, { timeout: 300 })), ["unknown", 1]);
      await until(() => open === 0);
    }
  });

  const circle = failure();
  circle.cause = circle;
  const octokit = (cause) => failure({ name: "HttpError", status: 500, request: {}, cause });
  const exceptions = [
    ["a status, as from Twilio", failure({ status: 429, code: 20429 }), "sent"],
    ["headers, as from Stripe", failure({ statusCode: 403, headers: { "Retry-After": "0" } }), "sent"],
    ["a response, as from Octokit", failure({ status: 403, response: { status: 403, headers: { "retry-after": "0" } } }), "sent"],
    ["a status in a cause", failure({ cause: failure({ cause: failure({ status: 503 }) }) }), "sent"],
    ["a name that is not found", failure({ detail: failure({ code: "ENOTFOUND" }) }), "sent"],
    ["a bad certificate", failure({ cause: failure({ code: "DEPTH_ZERO_SELF_SIGNED_CERT" }) }), "sent"],
    ["a timeout while connecting", failure({ code: "ETIMEDOUT", cause: new AggregateError([failure({ syscall: "connect" })]) }), "sent"],
    ["a timeout while reading", failure({ code: "ETIMEDOUT", syscall: "read" }), "unknown"],
    ["a timeout, as from OpenAI", new (class APIConnectionTimeoutError extends Error {})(), "unknown"],
    ["a reset that Octokit calls 500", octokit(failure({ code: "ECONNRESET" })), "unknown"],
    ["a bug that Octokit calls 500", octokit(new TypeError("bad address")), "failed"],
    ["an exception with status 200", failure({ status: 200, headers: {} }), "failed"],
    ["a bug", new TypeError("row.phone is undefined"), "failed"],
    ["a circle of causes", circle, "failed"],
    ["no Error at all", undefined, "failed"],
  ];
  for (const [name, error, outcome] of exceptions) {
    test(`${name}: ${outcome === "sent" ? "tried again" : outcome}`, async () => {
      const result = await runOne((row, { attempt }) => {
        if (attempt === 1) throw error;
      });
      assert.deepEqual([...endOf(result), result.error], outcome === "sent" ? [outcome, 2, undefined] : [outcome, 1, error]);
    });
  }

  test("a record with a status is not a response", async () => {
    assert.deepEqual(endOf(await runOne(() => ({ status: 500 }))), ["sent", 1]);
  });

  test("classify judges values and errors", async () => {
    const answers = [() => "busy", () => Promise.reject(new Error("slow down")), () => "no such number"];
    const verdicts = { busy: "retry", "Error: slow down": { verdict: "throttled", retryAfter: 10 }, "no such number": "failed" };
    const result = await runOne((row, { attempt }) => answers[attempt - 1](), { classify: (answer) => verdicts[answer] });
    assert.deepEqual([...endOf(result), result.value], ["failed", 3, "no such number"]);
  });

  test("a broken classify stops the run", async () => {
    for (const wrong of ["ok", null, { verdict: "retry", retryAfter: -1 }, { verdict: "retry", wait: 1 }]) {
      await assert.rejects(runOne(String, { classify: () => wrong }), { name: "TypeError", message: /^classify returned/ });
    }
    await assert.rejects(runOne(String, { classify: () => Promise.reject(new Error("my bug")), idempotent: true }), /my bug/);
  });
});
