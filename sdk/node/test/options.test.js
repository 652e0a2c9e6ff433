import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, PassVerifier, gate, paced, send, verifyWebhook } from "vez-sdk";
import { startStub } from "./servers.js";

const BUYER = "account, name, email, phone, cpf, id";

test("an unknown option is refused before any request", async (t) => {
  const { url, seen } = await startStub(t, [200, {}, {}]);
  const client = new Client({ url, shopKey: "key" });
  const calls = [
    [(bad) => new Client(bad), "url, shopKey, publicUrl, timeoutMs, retries"],
    [(bad) => client.getSale("drop", bad)],
    [(bad) => client.createHold("drop", { a: 1 }, bad), "buyer, idempotencyKey"],
    [(bad) => client.createHold("drop", { a: 1 }, { buyer: bad }), BUYER, "buyer field"],
    [(bad) => client.getHold("h_1", bad)],
    [(bad) => client.startPayment("h_1", bad), "expiresAt, buyer, idempotencyKey"],
    [(bad) => client.startPayment("h_1", { buyer: bad }), BUYER, "buyer field"],
    [(bad) => client.confirm("h_1", "pix-1", bad), "idempotencyKey"],
    [(bad) => client.release("h_1", bad), "idempotencyKey"],
    [(bad) => client.cancel("h_1", bad), "items, noShow, idempotencyKey"],
    [(bad) => client.createEntry("drop", bad), `wants, items, quantity, min_quantity, locale, fcm_token, ${BUYER}`, "entry field"],
    [(bad) => client.createEntry("drop", { wants: ["a"] }, bad), "idempotencyKey"],
    [(bad) => client.restock("drop", "a", 1, bad), "idempotencyKey"],
    [(bad) => client.returnUnits("drop", "a", 1, bad), "idempotencyKey"],
    [(bad) => client.revokePlace("drop", 1, bad)],
    [(bad) => client.verifyPass("pass", "drop", bad), "kind"],
    [(bad) => client.signAccount("drop", "ana", bad), "lifeSeconds"],
    [(bad) => client.pageUrl("drop", bad), "accountToken, returnTo, invite"],
    [(bad) => gate(bad), "url, sale, origin, failOpen, timeoutMs, onError"],
    [(bad) => new PassVerifier(bad), "url, publicUrl, jwks"],
    [(bad) => new PassVerifier({ url }).verify("pass", "drop", bad), "kind"],
    [(bad) => send([], bad).next(), "url, headers, rate, args, binary"],
    [(bad) => paced([], String, bad).next(), "rate, concurrency, maxAttempts, deadline, idempotent, giveUpAfter, timeout, classify, signal, binary"],
    [(bad) => verifyWebhook("whsec_a2V5", "{}", {}, bad)],
  ];
  for (const [call, known, noun = "option"] of calls) {
    const hint = known ? `the known ones are ${known}` : "this call has none";
    await assert.rejects(async () => call({ expires_at: 1 }), new TypeError(`unknown ${noun} "expires_at"; ${hint}`));
    for (const bad of [new Date(), new Map(), "hold", 30]) {
      await assert.rejects(async () => call(bad), new TypeError(`expected an object of ${noun}s; ${hint}`));
    }
  }
  assert.equal(seen.length, 0);

  const methods = Object.getOwnPropertyNames(Client.prototype).filter((name) => name !== "constructor");
  assert.deepEqual(methods.filter((name) => !calls.some(([call]) => String(call).includes(`client.${name}(`))), []);
});

test("headers that send would lose are refused", async (t) => {
  const { url } = await startStub(t, [200]);
  for (const headers of [new Headers({ a: "b" }), new Map([["a", "b"]])]) {
    await assert.rejects(send([{}], { url, headers, binary: process.env.VEZ_BIN }).next(), /headers is a plain object/);
  }
});
