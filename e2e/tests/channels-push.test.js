import assert from "node:assert/strict";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { TOGETHER, email, fcmTo, range, startSale, webPushTo } from "../support/channels.js";
import { startFcm } from "../support/fcm.js";
import { until } from "../support/lifetime.js";
import { startWebPush, vapidKeys } from "../support/web-push.js";

const OFFER_SECONDS = 15 * 60;

const isTimeLeft = (seconds) => seconds > OFFER_SECONDS / 2 && seconds <= OFFER_SECONDS;

describe("Web Push", TOGETHER, () => {
  async function start(t) {
    const [service, keys] = [await startWebPush(t), vapidKeys()];
    const sale = await startSale(t, { push: webPushTo(service, keys) });
    async function subscriber(n, locale) {
      const [entry, subscription] = [await sale.enter({ email: email(n), locale }), service.subscribe(keys.publicKey)];
      await sale.entrant(entry.token, "PUT", "/push", { web_push: subscription });
      return { ...entry, subscription };
    }
    return { service, keys, sale, subscriber };
  }

  test("a browser can decrypt an offer, which is urgent and lives for the time left", async (t) => {
    const { service, sale, subscriber } = await start(t);
    const { id, url, subscription } = await subscriber(1, "pt-BR");
    await sale.restock();

    const [{ to, ttl, urgency, claims, json }] = await service.received(1);
    assert.deepEqual([to, urgency, claims.sub], [subscription.endpoint, "high", "mailto:ti@aurora.example"]);
    assert.ok(isTimeLeft(ttl), String(ttl));
    assert.deepEqual([json.title, json.url, json.tag], ["É a sua vez: Aurora One", url, id]);
    assert.match(json.body, /^Aurora: é a sua vez/);
  });

  test("410 ends that subscription and no other", async (t) => {
    const { service, sale, subscriber } = await start(t);
    const [gone, stays] = [await subscriber(1), await subscriber(2)];
    service.unsubscribe(gone.subscription);
    await sale.restock();
    await until("the offer is refused", () => service.refused.length);
    assert.deepEqual(await sale.failures(), [["push", "bad_address", 410]]);

    await sale.vez.close();
    await service.received(1);
    assert.equal((await sale.settled()).length, 1);
    assert.deepEqual([service.refused.length, [...new Set(service.accepted.map(({ to }) => to))]], [1, [stays.subscription.endpoint]]);
  });

  test("a throttle or an error is tried again", async (t) => {
    const { service, sale, subscriber } = await start(t);
    for (const [n, status] of [406, 429, 500].entries()) {
      service.failNext(status);
      await subscriber(n);
    }
    await sale.restock(3);
    await service.received(3);
    assert.deepEqual([await sale.settled(), service.accepted.length], [[], 3]);
    assert.doesNotMatch(sale.vez.log, /the channel is failing/);
  });

  test("one service's Retry-After holds up no other", async (t) => {
    const [{ service, keys, sale, subscriber }, other] = await Promise.all([start(t), startWebPush(t)]);
    await sale.reload((channels) => channels.push.web_push.extra_origins.push(other.url));
    await subscriber(1);
    const { token } = await sale.enter({ email: email(2) });
    await sale.entrant(token, "PUT", "/push", { web_push: other.subscribe(keys.publicKey) });
    service.failNext(429, { headers: { "Retry-After": "3600" } });
    await sale.restock();
    await until("the first offer is refused", () => service.refused.length);

    await sale.restock();
    await other.received(1);
  });

  test("an endpoint outside `extra_origins` is refused, even if it was once inside", async (t) => {
    const [{ service, keys, sale, subscriber }, other] = await Promise.all([start(t), startWebPush(t)]);
    const { token } = await subscriber(1);
    const outside = other.subscribe(keys.publicKey);
    const disguised = outside.endpoint.replace("//", `//${new URL(service.url).host}@`);
    for (const endpoint of [outside.endpoint, disguised]) {
      const { status, body } = await sale.vez.request("PUT", "/v1/sales/drop/entry/push", { as: token, body: { web_push: { ...outside, endpoint } } });
      assert.deepEqual([status, body.field], [400, "web_push.endpoint"], JSON.stringify(body));
    }

    await sale.reload((channels) => (channels.push = webPushTo(other, keys)));
    await sale.vez.close();
    await sale.logged("nor under extra_origins");
    assert.deepEqual(await sale.notices(), { owed: 1, failed: 0 });
    assert.deepEqual([service, other].flatMap(({ accepted, refused }) => [...accepted, ...refused]), []);
  });
});

describe("FCM", TOGETHER, () => {
  async function start(t, options) {
    const fcm = await startFcm(t, options);
    const sale = await startSale(t, { app: fcmTo(fcm) });
    return { fcm, sale, enter: (n, device = fcm.newDevice()) => sale.enter({ email: email(n), fcm_token: device }) };
  }

  test("an offer replaces the entry's earlier message, and lives for the time left", async (t) => {
    const { fcm, sale, enter } = await start(t);
    const device = fcm.newDevice();
    const { id, url } = await enter(1, device);
    await fcm.received(1);
    await sale.restock();

    const [joined, offer] = await fcm.received(2);
    assert.deepEqual([offer.to, joined.data.type, offer.data.type, offer.data.url], [device, "entry.joined", "offer.made", url]);
    assert.equal(offer.notification.title, "It’s your turn: Aurora One");
    assert.match(offer.notification.body, /accept Aurora One \(40\) by \d/);
    assert.ok(isTimeLeft(parseInt(offer.android.ttl)), offer.android.ttl);
    assert.ok(isTimeLeft(offer.apns.headers["apns-expiration"] - offer.at / 1000));
    for (const { android, apns } of [joined, offer]) assert.deepEqual([android.notification.tag, apns.headers["apns-collapse-id"]], [id, id]);
    assert.equal(fcm.grants.length, 1);
  });

  test("an access token that is revoked is replaced", async (t) => {
    const { fcm, sale, enter } = await start(t);
    await enter(1);
    await sale.settled();
    fcm.revokeAccessTokens();
    await enter(2);
    assert.deepEqual([await sale.settled(), fcm.accepted.length, fcm.grants.length], [[], 2, 2]);
  });

  test("an access token is replaced when its time is up", async (t) => {
    const { fcm, sale, enter } = await start(t, { tokenSeconds: 1 });
    let entered = 0;
    await until("a second token is fetched", async () => {
      await enter(entered++);
      await sale.settled();
      return fcm.grants.length > 1;
    });
    assert.deepEqual([await sale.settled(), fcm.accepted.length], [[], entered]);
  });

  test("a throttle or an error is tried again", async (t) => {
    const { fcm, sale, enter } = await start(t);
    for (const code of ["QUOTA_EXCEEDED", "UNAVAILABLE", "INTERNAL"]) fcm.failNext(code);
    for (const n of range(3)) await enter(n);
    assert.deepEqual([await sale.settled(), fcm.accepted.length, fcm.refused.length], [[], 3, 3]);
  });

  test("a device that has dropped the app is forgotten, and one of another project is not", async (t) => {
    const { fcm, sale, enter } = await start(t);
    const [gone, foreign] = [fcm.newDevice(), fcm.newDevice()];
    fcm.failFor(gone, "UNREGISTERED");
    fcm.failFor(foreign, "SENDER_ID_MISMATCH");
    await enter(1, gone);
    await enter(2, foreign);
    await until("both are refused", () => new Set(fcm.refused.map(({ status }) => status)).size === 2);

    fcm.recover();
    assert.deepEqual(await sale.failures(), [["app", "bad_address", 404]]);
    await sale.vez.close();
    await fcm.received(2);
    await sale.settled();
    assert.deepEqual(fcm.accepted.map(({ to }) => to), [foreign, foreign]);
  });

  test("a revoked key keeps the backlog, which goes once the account's file is replaced", async (t) => {
    const fcm = await startFcm(t);
    const sale = await startSale(t, { app: fcmTo(fcm, { service_account: "account.json" }) }, { files: { "account.json": await fcm.revokedAccount() } });
    await sale.enter({ email: email(1), fcm_token: fcm.newDevice() });
    await sale.logged("gave no access token");
    assert.deepEqual(await sale.notices(), { owed: 1, failed: 0 });

    await copyFile(fcm.serviceAccountFile, join(sale.vez.folder, "account.json"));
    await sale.reload();
    assert.deepEqual([await sale.settled(), fcm.accepted.length], [[], 1]);
  });
});
