// Channels, payment methods and pictures that are saved through the API, with no file.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { copyFile, readFile, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { PASSWORD, addUser, adminApi } from "../support/accounts.js";
import { NO_PROXY, email, fcmTo, ofType, smsTo, webhookTo } from "../support/channels.js";
import { startFcm } from "../support/fcm.js";
import { tempFolder, until } from "../support/lifetime.js";
import { REPOSITORY } from "../support/programs.js";
import { startProvider } from "../support/provider.js";
import { startRedis } from "../support/redis.js";
import { startSmtp } from "../support/smtp.js";
import { startStripe } from "../support/stripe.js";
import { startTwilio } from "../support/twilio.js";
import { Vez, startEmptyVez, startVez } from "../support/vez.js";
import { startWebhook } from "../support/webhook.js";

const SALE = { currency: "BRL", items: [{ id: "42", stock: 9, price: "899.90" }], line: { reveal_delay: "0s" } };
const LOGIN = { user: "aurora", password: "the-mail-password" };

/** Buys a pair by card, and waits until Vez knows that it is paid. */
async function buy(vez, stripe, buyer) {
  const path = "/v1/sales/drop/place";
  const { token } = await vez.call("POST", path);
  const reaches = (state) => until(`the place is ${state}`, async () => (await vez.call("GET", path, token)).state === state);
  await reaches("choosing");
  await vez.call("POST", `${path}/hold`, token, { items: { 42: 1 } });
  const { url } = await vez.call("POST", `${path}/hold/pay`, token, { method: "card", buyer: { name: "Ana", email: buyer } });
  stripe.webhookUrl = `${vez.url}/v1/payments/card/webhook`;
  stripe.pay(stripe.charges.find((charge) => charge.url === url));
  await reaches("done");
}

/** A webhook receiver that takes anything. A message's `isSignedWith` checks it as Standard Webhooks says. */
function startReceiver(t) {
  const read = ({ headers, body, json }) => {
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const signature = (secret) => createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64")).update(signed).digest("base64");
    const isSignedWith = (secret) => headers["webhook-signature"].split(" ").includes(`v1,${signature(secret)}`);
    return { message: { json, isSignedWith }, reply: { status: 204 } };
  };
  return startProvider(t, { read });
}

test("one server", async (t) => {
  const [smtp, hooks, twilio, fcm, stripe] = await Promise.all([startSmtp(t, { login: LOGIN }), startWebhook(t), startTwilio(t), startFcm(t), startStripe(t)]);
  const vez = await startEmptyVez(t, NO_PROXY);
  const replies = [];
  const admin = async (...call) => replies[replies.push(await adminApi(vez)(...call)) - 1];
  const mail = (password) => ({ email: { url: `smtp://${LOGIN.user}:${password}@${smtp.host}:${smtp.port}`, from: "Aurora <fila@aurora.example>" } });
  const account = JSON.parse(await readFile(fcm.serviceAccountFile, "utf8"));
  const picture = await readFile(join(REPOSITORY, "docs/images/drop.png"));
  const mailTo = (address) => smtp.received(1, ({ to }) => to === address);
  const { url: image } = await admin("POST", "/pictures", picture);

  await t.test("a test says whether each one works", async () => {
    await admin("PUT", "/channels/mail", mail("wrong"));
    await admin("PUT", "/payment-methods/card", stripe.method({ secret_key: "sk_test_wrong" }));
    for (const path of ["/channels/mail", "/payment-methods/card"]) assert.equal((await admin("POST", `${path}/test`)).works, false, path);
    assert.equal((await admin("GET", "/channels")).data[0].last_test.works, false);

    await admin("PUT", "/payment-methods/card", stripe.method());
    const channels = {
      mail: [mail(LOGIN.password), smtp, email(0)],
      hooks: [webhookTo(hooks, { url: `${hooks.url}/catch/secret-path?token=secret-query` }), hooks],
      sms: [smsTo(twilio), twilio, "+5511987650001"],
      app: [fcmTo(fcm, { service_account: JSON.stringify(account) }), fcm, fcm.newDevice()],
    };
    for (const [name, [settings, peer, to]] of Object.entries(channels)) {
      await admin("PUT", `/channels/${name}`, settings);
      const trial = await admin("POST", `/channels/${name}/test`, { to });
      assert.ok(trial.works, JSON.stringify(trial));
      await peer.received(1);
    }
    assert.ok((await admin("POST", "/payment-methods/card/test")).works);
  });

  await t.test("settings cannot read the server's files or its environment", async () => {
    for (const body of [fcmTo(fcm), webhookTo(hooks, { url: `${hooks.url}/\${VEZ_ADMIN_KEY}` })]) {
      assert.equal((await vez.request("PUT", "/v1/admin/channels/other", { as: "admin", body })).status, 400);
    }
  });

  await t.test("they take a payment and tell of it, before and after a restart", async () => {
    await admin("PUT", "/sales/drop", { ...SALE, image });
    for (const count of [1, 2]) {
      await buy(vez, stripe, email(count));
      await mailTo(email(count));
      await hooks.received(count, ofType("order.confirmed"));
      await until("no notice is owed", async () => (await vez.stats()).notices.owed === 0);
      await vez.crash();
      await vez.start();
    }
    assert.equal((await vez.stats()).money.revenue, 2 * 89990);
    const { body } = await vez.request("DELETE", "/v1/admin/payment-methods/card", { as: "admin" });
    assert.deepEqual([body.code, body.detail], ["sale_in_use", "these sales use it: drop"]);
  });

  const backup = join(await tempFolder(t), "shop.backup");
  const owner = await addUser(vez, "Olga", "owner");

  await t.test("no secret is in a reply, the log, the store or a backup", async () => {
    const key = await adminApi(vez)("POST", "/keys", { name: "Till", scopes: ["shop"] });
    for (const path of ["/channels", "/payment-methods", "/shop", "/activity", "/keys", "/users", "/sales/drop/journal"]) await admin("GET", path);
    const { status, stdout } = await vez.run("backup", backup);
    assert.equal(status, 0);
    assert.match(stdout, /open only with \S+vez\.db\.key/);
    const keyFile = join(vez.folder, "vez.db.key");
    assert.equal((await stat(keyFile)).mode & 0o777, 0o600);

    const texts = { replies: JSON.stringify(replies), log: vez.log + vez.printed, backup: await readFile(backup, "latin1") };
    for (const name of await readdir(vez.folder)) if (name !== "vez.db.key") texts[name] = await readFile(join(vez.folder, name), "latin1");
    assert.ok(texts.backup.includes("$argon2id$") && texts["vez.db"], "the search can see what is stored");
    const secrets = [
      ...[LOGIN.password, hooks.secret.slice(6), "secret-path", "secret-query", twilio.authToken, account.private_key.split("\n")[2]],
      ...[stripe.secretKey, stripe.secret, PASSWORD, owner.token, key.secret, (await readFile(keyFile, "utf8")).trim()],
    ];
    assert.deepEqual(Object.entries(texts).flatMap(([where, text]) => secrets.filter((secret) => text.includes(secret)).map((secret) => `${where}: ${secret}`)), []);
  });

  await t.test("a restore without the key file starts and says what is wrong, and the key mends it", async (t) => {
    await vez.stop();
    const restored = new Vez(t, await tempFolder(t), NO_PROXY);
    assert.equal((await restored.run("restore", backup)).status, 0);
    await restored.start();
    const api = adminApi(restored);
    assert.deepEqual((await api("GET", "/shop")).problems, ["channels.app", "channels.hooks", "channels.mail", "channels.sms", "payments.card"]);
    for (const text of [(await api("GET", "/payment-methods")).data[0].problem, restored.log]) assert.match(text, /saved under another secret key/);
    assert.equal((await restored.request("GET", "/v1/admin/session", { as: owner.token })).status, 401, "a backup has no sessions");
    await api("POST", "/sign-in", { email: owner.email, password: PASSWORD });

    const served = await restored.fetch(image);
    assert.equal(served.headers.get("Content-Type"), "image/png");
    assert.ok(picture.equals(Buffer.from(await served.arrayBuffer())));
    assert.ok((await restored.request("GET", "/s/drop")).body.includes(image.split("/").at(-1)));

    await api("PUT", "/sales/list", { line: false, items: [{ id: "42", stock: 0 }] });
    await restored.call("POST", "/v1/sales/list/entries", restored.env.VEZ_SHOP_KEY, { wants: ["42"], email: email(4) });

    await restored.stop();
    await copyFile(join(vez.folder, "vez.db.key"), join(restored.folder, "vez.db.key"));
    await restored.start();
    assert.deepEqual((await api("GET", "/shop")).problems, []);
    await mailTo(email(4));
    await restored.resume();
    await buy(restored, stripe, email(3));
    await mailTo(email(3));
  });
});

test("two nodes on Redis", async (t) => {
  const [store, receiver, stripe] = await Promise.all([startRedis(t), startReceiver(t), startStripe(t)]);
  const env = { ...store, ...NO_PROXY };
  const [first, second] = [await startEmptyVez(t, env), await startEmptyVez(t, env)];
  const admin = adminApi(first);
  const hooks = { webhook: { url: receiver.url } };
  const { secret: old } = await admin("PUT", "/channels/hooks", hooks);
  const signers = async (...secrets) => {
    await adminApi(second)("POST", "/channels/hooks/test");
    return secrets.map(receiver.accepted.at(-1).isSignedWith);
  };

  await t.test("a webhook is signed with both secrets until its rotation is finished", async () => {
    assert.equal((await admin("PUT", "/channels/hooks", hooks)).secret, null, "saving again keeps the secret");
    const { secret } = await admin("POST", "/channels/hooks/rotation");
    assert.deepEqual(await signers(old, secret), [true, true]);
    await admin("DELETE", "/channels/hooks/rotation");
    assert.deepEqual(await signers(old, secret), [false, true]);
  });

  await t.test("a second rotation does not stop the secret that the first one gave", async () => {
    const { secret } = await admin("POST", "/channels/hooks/rotation");
    assert.equal((await first.request("POST", "/v1/admin/channels/hooks/rotation", { as: "admin" })).status, 409);
    assert.deepEqual(await signers(secret), [true]);
  });

  await t.test("a node without the secret key saves no secret", async (t) => {
    const third = await startEmptyVez(t, { ...env, VEZ_SECRET_KEY: undefined });
    const { status, body } = await third.request("PUT", "/v1/admin/channels/more", { as: "admin", body: hooks });
    assert.equal(status, 400);
    assert.match(body.detail, /VEZ_SECRET_KEY/);
  });

  await t.test("what one node saved, the other uses when the first has gone", async () => {
    await admin("PUT", "/payment-methods/card", stripe.method());
    await admin("PUT", "/sales/drop", SALE);
    await first.stop();
    // The node learns of it by itself. An unsigned webhook then gets 401, and before that 404.
    await until("the node knows the method", async () => (await second.request("POST", "/v1/payments/card/webhook", { body: {} })).status === 401);
    await buy(second, stripe, email(1));
    await receiver.received(1, ofType("order.confirmed"));
  });
});

test("what the file sets is marked, and only the file can change it", async (t) => {
  const receiver = await startReceiver(t);
  const hooks = webhookTo({ url: receiver.url, secret: `whsec_${"A".repeat(32)}` }, { previous_secret: `whsec_${"B".repeat(32)}` });
  const vez = await startVez(t, {}, { config: { locale: "es", channels: { hooks } }, env: NO_PROXY });
  const admin = adminApi(vez);
  const [{ from_file, settings }] = (await admin("GET", "/channels")).data;
  assert.deepEqual([from_file, settings], [true, null]);
  await assert.rejects(admin("PUT", "/channels/hooks", hooks), /the configuration file has one with this name/);
  await admin("POST", "/channels/hooks/test");
  assert.deepEqual([hooks.webhook.secret, hooks.webhook.previous_secret].map(receiver.accepted[0].isSignedWith), [true, true]);

  const shop = await admin("PUT", "/shop", { locale: "en", time_zone: "America/Manaus" });
  assert.deepEqual([shop.from_file, shop.in_force.locale, shop.in_force.time_zone], [["locale"], "es", "America/Manaus"]);
});
