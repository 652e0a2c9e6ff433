import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mock, test } from "node:test";
import { Client, InvalidPassError, InvalidWebhookError, PassVerifier, VezError, verifyWebhook } from "vez-sdk";
import { startStub } from "./servers.js";

const V = JSON.parse(readFileSync(new URL("../../vectors.json", import.meta.url)));
const urls = { url: "http://127.0.0.1:1", publicUrl: `${V.public_url}/` };
const client = new Client({ ...urls, shopKey: V.shop_key });
const tokens = Object.fromEntries(V.passes.map(({ name, token }) => [name, token]));
mock.timers.enable({ apis: ["Date"], now: V.now * 1000 });

for (const { name, token, sale, kind, claims } of V.passes) {
  test(`pass: ${name}`, async () => {
    const verdict = new PassVerifier({ ...urls, jwks: V.jwks }).verify(token, sale, { kind });
    if (!claims) return assert.rejects(verdict, InvalidPassError);
    assert.deepEqual({ ...(await verdict), new: undefined }, { ...claims, new: undefined });
  });
}

for (const { name, body, headers, event } of V.webhooks) {
  test(`webhook: ${name}`, () => {
    for (const args of [[Buffer.from(body), headers], [body, new Headers(headers)]]) {
      if (event) {
        const { id, type, data } = verifyWebhook(V.webhook_secret, ...args);
        assert.deepEqual({ id, type, sale: data.sale, hold: data.hold.id }, event);
      } else {
        assert.throws(() => verifyWebhook(V.webhook_secret, ...args), InvalidWebhookError);
      }
    }
  });
}

for (const { name, sale, account, life, token } of V.accounts) {
  test(`account: ${name}`, async () => {
    const signed = client.signAccount(sale, account, life ? { lifeSeconds: life } : {});
    if (!token) return assert.rejects(signed, RangeError);
    assert.equal(await signed, token);
  });
}

for (const { sale, account_token: accountToken, return_to: returnTo, invite, url } of V.pages) {
  test(`page: ${sale}`, () => assert.equal(client.pageUrl(sale, { accountToken, returnTo, invite }), url));
}

test("keys are fetched once, and again for a new key only after a while", async (t) => {
  let clock = 0;
  t.mock.method(performance, "now", () => clock);
  const stub = await startStub(t, [503], [200, {}, V.jwks], [200, {}, { keys: [{ ...V.jwks.keys[0], kid: "second" }] }]);
  const verifier = new PassVerifier({ ...urls, url: stub.url });
  const verify = (name) => verifier.verify(tokens[name], "tenis");
  await assert.rejects(verify("valid turn"), VezError);
  await Promise.all([verify("valid turn"), verify("valid hold")]);
  await assert.rejects(verify("unknown kid"), InvalidPassError);
  assert.equal(stub.seen.length, 2);
  clock += 30_000;
  assert.equal((await verify("unknown kid")).kind, "turn");
});
