// Every webhook that a receiver here accepts has passed the Standard Webhooks reference library.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { TOGETHER, email, ofType, range, startSale, tokenIn, webhookTo } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startWebhook } from "../support/webhook.js";

const types = (hooks) => hooks.accepted.map(({ json }) => json.type).sort();
const dataOf = async (hooks, type) => (await hooks.received(1, ofType(type)))[0].json.data;
const refusals = (hooks, count) => until(`${count} webhooks are refused`, () => hooks.refused.length >= count);

async function start(t, options) {
  const hooks = await startWebhook(t);
  return { hooks, sale: await startSale(t, { shop: webhookTo(hooks) }, options) };
}

describe("what webhooks say", TOGETHER, () => {
  test("a unit's life, from a hold through the waitlist to the close", async (t) => {
    const { hooks, sale } = await start(t, { stock: 1 });
    const first = await sale.hold();
    const created = await dataOf(hooks, "hold.created");
    assert.deepEqual(Object.keys(created), ["sale", "hold"]);
    assert.deepEqual([created.hold.id, created.hold.state, created.hold.source, created.hold.items], [first.id, "held", "direct", { 40: 1 }]);

    const ana = await sale.enter({ name: "Ana", email: "ana@mail.example", account: "customer-7" });
    const joined = await dataOf(hooks, "entry.joined");
    const { id, name, email: address, account, position, source } = joined.entry;
    assert.deepEqual([id, name, address, account, position, source], [ana.id, "Ana", "ana@mail.example", "customer-7", 1, "shop"]);
    assert.equal(joined.url, ana.url);
    assert.equal(joined.message.subject, "You are on the waitlist for Aurora One");
    const bia = await sale.enter({ email: "bia@mail.example" });
    await hooks.received(2, ofType("entry.joined"));

    await sale.shop(`/v1/holds/${first.id}/release`);
    assert.equal((await dataOf(hooks, "hold.released")).hold.state, "released");
    const offered = await dataOf(hooks, "offer.made");
    assert.deepEqual([offered.entry.id, offered.offer.items], [ana.id, { 40: 1 }]);
    assert.ok(offered.message.text.includes(offered.url));
    assert.ok((await (await fetch(offered.url)).text()).includes(`data-offer="${offered.offer.id}"`));
    const second = await sale.entrant(tokenIn(offered.url), "POST", "/accept", { offer: offered.offer.id });

    await sale.confirm(second, "pay-ana");
    const { hold: sold } = await dataOf(hooks, "hold.sold");
    assert.deepEqual([sold.id, sold.state, sold.source, sold.payment, sold.buyer.email], [second.id, "sold", "waitlist", "pay-ana", address]);
    assert.deepEqual(await dataOf(hooks, "sale.sold_out"), { sale: "drop" });

    await sale.confirm(first, "pay-late");
    const { refund } = await dataOf(hooks, "payment.refund_required");
    assert.deepEqual([refund.hold, refund.payment, refund.resolved], [first.id, "pay-late", false]);

    await sale.vez.close();
    assert.deepEqual(await dataOf(hooks, "sale.closed"), { sale: "drop" });
    assert.equal((await dataOf(hooks, "entry.closed")).entry.id, bia.id);

    await sale.shop(`/v1/holds/${second.id}/cancel`, { no_show: true });
    const cancelled = await dataOf(hooks, "hold.cancelled");
    assert.deepEqual([cancelled.hold.id, cancelled.items, cancelled.no_show], [second.id, { 40: 1 }, true]);

    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(types(hooks), [
      ...["entry.closed", "entry.joined", "entry.joined", "hold.cancelled", "hold.created", "hold.created", "hold.released"],
      ...["hold.sold", "offer.made", "payment.refund_required", "sale.closed", "sale.sold_out"],
    ]);
    assert.equal(new Set(hooks.accepted.map(({ id }) => id)).size, hooks.accepted.length);
    for (const { json, path } of hooks.accepted) {
      assert.deepEqual([Object.keys(json), json.data.sale, path], [["type", "timestamp", "data"], "drop", "/hooks"]);
      assert.match(json.timestamp, /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
    }
    assert.deepEqual(hooks.refused, []);
  });

  test("a lapsed hold, a missed offer and the entry that it ends", async (t) => {
    const { hooks, sale } = await start(t, { stock: 1, sale: { checkout: { hold_time: "1s", payment_grace: "0s" }, waitlist: { offer_time: "2s", max_misses: 1 } } });
    const hold = await sale.hold();
    const { id } = await sale.enter({ email: email(1) });

    assert.equal((await dataOf(hooks, "hold.lapsed")).hold.id, hold.id);
    const [made, missed] = [await dataOf(hooks, "offer.made"), await dataOf(hooks, "offer.missed")];
    assert.deepEqual(missed.offer, { id: made.offer.id, items: { 40: 1 }, expires_at: null });
    assert.equal(missed.message.subject, "Your offer ran out: Aurora One");
    const { entry } = await dataOf(hooks, "entry.ended");
    assert.deepEqual([entry.id, entry.state], [id, "expired"]);
  });

  test("one confirmation, sent 20 times at once and again after a crash, is one hold.sold", async (t) => {
    const { hooks, sale } = await start(t, { stock: 2 });
    const hold = await sale.hold();
    const confirmMany = () => Promise.all(range(20).map(async () => assert.equal((await sale.confirm(hold, "pay-1")).result, "sold")));

    await confirmMany();
    await sale.settled();
    await sale.crashAndRestart();
    await confirmMany();
    await sale.settled();
    assert.deepEqual(types(hooks), ["hold.created", "hold.sold"]);
  });

  test("`only` and a sale's `notify` choose what goes where", async (t) => {
    const hooks = await startWebhook(t);
    const at = (path) => webhookTo(hooks, { url: hooks.url + path });
    const channels = { all: at("/all"), sold: { ...at("/sold"), only: ["hold.sold"] }, unused: at("/unused") };
    const sale = await startSale(t, channels, { stock: 3, sale: { notify: ["all", "sold"] } });

    await sale.confirm(await sale.hold(), "pay-1");
    await sale.settled();
    await sale.vez.change((settings) => (settings.notify = []));
    await sale.confirm(await sale.hold(), "pay-2");
    await sale.settled();
    assert.deepEqual(hooks.accepted.map(({ path, json }) => `${path} ${json.type}`).sort(), ["/all hold.created", "/all hold.sold", "/sold hold.sold"]);
  });

  test("a channel added by SIGHUP gets what happens from then on", async (t) => {
    const [hooks, sale] = await Promise.all([startWebhook(t), startSale(t, {}, { stock: 2 })]);
    const hold = await sale.hold();
    await sale.reload((channels) => (channels.shop = webhookTo(hooks)));
    await sale.confirm(hold, "pay-1");
    await sale.settled();
    assert.deepEqual(types(hooks), ["hold.sold"]);
  });
});

describe("a receiver in trouble", TOGETHER, () => {
  test("503 for a while fails nothing", async (t) => {
    const { hooks, sale } = await start(t, { stock: 20 });
    hooks.failNext(503, { times: Infinity });
    const holds = await Promise.all(range(20).map(sale.hold));
    await until("the outage has outlasted a retry", () => new Set(hooks.refused.map(({ message }) => message.id)).size < hooks.refused.length);
    assert.deepEqual(await sale.notices(), { owed: 20, failed: 0 });

    hooks.recover();
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(hooks.accepted.map(({ json }) => json.data.hold.id).sort(), holds.map(({ id }) => id).sort());
  });

  test("a notice keeps its webhook-id through an error, a dropped connection and a crash", async (t) => {
    const { hooks, sale } = await start(t, { stock: 1 });
    hooks.failNext(500);
    hooks.dropNext();
    hooks.hangNext();
    await sale.hold();
    await until("the third attempt hangs", () => hooks.hung.length);
    await sale.crashAndRestart();

    assert.deepEqual(await sale.settled(), []);
    const attempts = [hooks.refused[0].message, ...hooks.hung, ...hooks.accepted];
    assert.equal(attempts.length, 4);
    assert.equal(new Set(attempts.map(({ id, json }) => `${id} ${json.timestamp}`)).size, 1);
  });

  test("Retry-After holds back its own channel for as long as it says", async (t) => {
    const [long, short] = await Promise.all([startWebhook(t), startWebhook(t)]);
    const sale = await startSale(t, { long: webhookTo(long), short: webhookTo(short) }, { stock: 2 });
    long.failNext(429, { headers: { "Retry-After": "3600" } });
    short.failNext(429, { headers: { "Retry-After": "2" } });
    await sale.hold();
    await refusals(long, 1);
    await short.received(1);
    await sale.hold();
    await short.received(2);

    await until("only the first channel owes", async () => (await sale.notices()).owed === 2);
    assert.deepEqual([long.refused.length, long.accepted.length], [1, 0]);
  });

  test("one message that always gets 429 holds up no other", async (t) => {
    const { hooks, sale } = await start(t, { stock: 200 });
    hooks.failIf(({ id }) => (hooks.refused.length ? id === hooks.refused[0].message.id : hooks.accepted.length === 5), 429);
    for (let round = 0; round < 10; round++) await Promise.all(range(20).map(sale.hold));
    await hooks.received(199);
    assert.equal(new Set(hooks.refused.map(({ message }) => message.id)).size, 1);
  });

  test("410 disables the channel until SIGHUP, and its backlog is kept", async (t) => {
    const [gone, other] = await Promise.all([startWebhook(t), startWebhook(t)]);
    const sale = await startSale(t, { gone: webhookTo(gone), other: webhookTo(other) }, { stock: 2 });
    gone.failNext(410);
    const hold = await sale.hold();
    await sale.logged("answered 410");

    // The other channel's wait is longer than the first retry would have taken.
    await other.received(1);
    other.failNext(429, { headers: { "Retry-After": "2" } });
    await sale.confirm(hold, "pay-1");
    await other.received(2);
    assert.deepEqual([gone.refused.length, gone.accepted.length], [1, 0]);

    await sale.reload();
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(types(gone), ["hold.created", "hold.sold"]);
  });

  test("a redirect is not followed, and it and a 400 are tried again", async (t) => {
    const { hooks, sale } = await start(t, { stock: 3 });
    for (const status of [302, 307, 400]) hooks.failNext(status);
    await Promise.all(range(3).map(sale.hold));
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(hooks.refused.map(({ status }) => status), [302, 307, 400]);
    assert.deepEqual(hooks.accepted.filter(ofType("hold.created")).map(({ path }) => path), Array(3).fill("/hooks"));
  });

  test("an endpoint that hangs with 10,000 owed holds up no other", async (t) => {
    const [stuck, other] = await Promise.all([startWebhook(t), startWebhook(t)]);
    const sale = await startSale(t, { stuck: webhookTo(stuck), other: { ...webhookTo(other), only: ["hold.sold"] } }, { stock: 1 });
    const hold = await sale.hold();
    await sale.settled();
    stuck.hangNext({ times: Infinity });
    assert.equal((await sale.import(10_000)).added, 10_000);
    await sale.vez.close();
    await until("the backlog is there", async () => stuck.hung.length && (await sale.notices()).owed > 10_000);

    await sale.confirm(hold, "pay-1");
    assert.equal((await dataOf(other, "hold.sold")).hold.id, hold.id);
    const { owed, failed } = await sale.notices();
    assert.deepEqual([owed > 10_000, failed], [true, 0]);
    // A clean stop would wait for the attempts in flight.
    await sale.vez.crash();
  });
});
