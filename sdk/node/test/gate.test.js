// What is particular to Node. The tests that the SDKs share have the rest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { admissionOf, gate } from "vez-sdk";
import { serve, startStub } from "./servers.js";

const ADMIT = [204, { "Vez-Sale": "drop", "Vez-Place": "7", "Vez-Hold": "" }];

/** Gives a function that visits a plain server with the gate. `alter` plays an earlier middleware. */
async function startSite(t, options, alter = () => undefined) {
  const middleware = gate({ sale: "drop", failOpen: true, timeoutMs: 30_000, ...options });
  const site = await serve(t, (request, response) => {
    alter(request);
    middleware(request, response, () => response.end(JSON.stringify(admissionOf(request))));
  });
  return () => fetch(site);
}

test("the origin can be given", async (t) => {
  const { url, seen } = await startStub(t, ADMIT);
  const visit = await startSite(t, { url, origin: "https://loja.example" });
  assert.deepEqual(await (await visit()).json(), { sale: "drop", place: 7, failedOpen: false });
  assert.deepEqual([seen[0].headers["x-forwarded-proto"], seen[0].headers["x-forwarded-host"]], ["https", "loja.example"]);
});

test("a connection that was closed while idle is no outage", async (t) => {
  const { url } = await startStub(t, ADMIT, [0], ADMIT);
  const visit = await startSite(t, { url });
  await (await visit()).json();
  assert.equal((await (await visit()).json()).failedOpen, false);
});

for (const authorization of ["a\r\nb", "a\0b", "€", "a".repeat(20_000)]) {
  test(`an unsendable header does not fail open: ${JSON.stringify(authorization.slice(0, 4))}`, async (t) => {
    const { url } = await startStub(t, [0]);
    const visit = await startSite(t, { url }, (request) => Object.assign(request.headers, { authorization }));
    assert.equal((await visit()).status, 400);
  });
}
