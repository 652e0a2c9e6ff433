import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Client, InvalidPassError } from "vez-sdk";
import { SHOP_KEY, serve, startStub, startVez } from "./servers.js";

const ITEM = "42 a/b?";
const BUSY = { code: "unavailable", detail: "busy" };

describe("the client", { concurrency: true }, () => {
  test("a hold is paid for and cancelled", async (t) => {
    const client = new Client({ url: await startVez(t), shopKey: SHOP_KEY });
    assert.equal((await client.getSale("drop")).state, "open");
    const { id, pass, buyer } = await client.createHold("drop", { [ITEM]: 2 }, { buyer: { email: "ana@loja.example" } });
    assert.deepEqual((await client.getHold(id)).items, { [ITEM]: 2 });
    assert.equal((await client.verifyPass(pass, "drop", { kind: "hold" })).hold, id);
    await assert.rejects(client.verifyPass(pass, "room"), InvalidPassError);

    const expiresAt = new Date(Date.now() + 20 * 60_000);
    assert.deepEqual(new Date((await client.startPayment(id, { expiresAt, buyer })).expires_at), expiresAt);
    assert.equal((await client.confirm(id, "pix-1")).result, "sold");
    await assert.rejects(client.verifyPass(pass, "drop"), InvalidPassError);
    assert.deepEqual((await client.cancel(id, { items: { [ITEM]: 1 } })).cancelled_items, { [ITEM]: 1 });
    assert.equal((await client.cancel(id, { noShow: true })).state, "cancelled");
  });

  test("stock, entries, places and refusals", async (t) => {
    const url = await startVez(t);
    const client = new Client({ url, shopKey: SHOP_KEY });
    assert.equal((await client.release((await client.createHold("drop", { [ITEM]: 1 })).id)).state, "released");
    const restock = async () => (await client.restock("drop", ITEM, 3, { idempotencyKey: "a" })).stock;
    assert.deepEqual([await restock(), await restock()], [7, 7]);
    assert.equal((await client.returnUnits("drop", ITEM, 1)).free, 7);
    assert.equal((await client.createEntry("drop", { wants: ["gone"], email: "ana@loja.example" })).position, 1);
    const items = { full: 1, half: 1 };
    const { hold } = await client.confirm((await client.createHold("show", items)).id, "pix-1");
    assert.deepEqual([hold.amount, hold.currency, hold.tickets.map(({ item }) => item)], [30000, "BRL", ["full", "half"]]);
    assert.deepEqual((await client.createEntry("show", { items, email: "ana@loja.example" })).items, items);
    const { number } = await (await fetch(`${url}/v1/sales/room/place`, { method: "POST" })).json();
    assert.deepEqual(await client.revokePlace("room", number), { number, state: "left" });
    await assert.rejects(client.createHold("drop", { 50: 1 }), { status: 400, code: "invalid_request", field: "items", detail: /no item/ });
    await assert.rejects(client.getHold(".."), { detail: /is not an id/ });
  });

  for (const failure of [[0], [429, { "Retry-After": "0" }, BUSY], [502], [503], [504]]) {
    test(`retries after ${failure[0]} keep one key`, async (t) => {
      const { url, seen } = await startStub(t, failure, failure, [200, {}, { stock: 1 }]);
      const client = new Client({ url: `${url}/vez/`, shopKey: "key" });
      assert.equal((await client.restock("drop", "a/b", 1)).stock, 1);
      await client.restock("drop", "a/b", 1);
      const keys = seen.map(({ headers }) => headers["idempotency-key"]);
      assert.deepEqual(keys.map((key) => key === keys[0]), [true, true, true, false]);
      assert.equal(seen[0].url, "/vez/v1/sales/drop/items/a%2Fb/restock");
    });
  }

  for (const [reply, code, tries] of [
    [[0], "unreachable", 4],
    [[503, {}, BUSY], "unavailable", 4],
    [[503, { "Retry-After": "3600" }, BUSY], "unavailable", 1],
    [[503, { "Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT" }, BUSY], "unavailable", 1],
    [[500, {}, "oops"], "unexpected_reply", 1],
    [[307, { Location: "/moved" }], "unexpected_reply", 1],
    [[200], "unexpected_reply", 1],
  ]) {
    test(`${JSON.stringify(reply)} is tried ${tries} times`, async (t) => {
      const { url, seen } = await startStub(t, reply);
      await assert.rejects(new Client({ url, shopKey: "key" }).release("h_1"), { name: "VezError", status: reply[0], code });
      assert.equal(seen.length, tries);
    });
  }

  test("a key that Vez cannot have is refused", () => {
    for (const shopKey of ["", "key\n", "a key", "chavé"]) assert.throws(() => new Client({ url: "http://127.0.0.1", shopKey }), /the shop key/);
  });

  test("a silent server times out", async (t) => {
    const url = await serve(t, () => undefined);
    await assert.rejects(new Client({ url, shopKey: "key", timeoutMs: 50, retries: 0 }).getSale("drop"), { code: "unreachable" });
  });
});
