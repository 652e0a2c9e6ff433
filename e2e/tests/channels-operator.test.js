// What an operator has for channels: the failed notices, `vez channel`, and the log.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { NO_PROXY, TOGETHER, email, emailTo, fcmTo, phone, smsTo, startSale, webPushTo, webhookTo, whatsAppTo } from "../support/channels.js";
import { startFcm } from "../support/fcm.js";
import { tempFolder, until } from "../support/lifetime.js";
import { Program, vezPath } from "../support/programs.js";
import { startSmtp } from "../support/smtp.js";
import { startTwilio } from "../support/twilio.js";
import { startWebPush, vapidKeys } from "../support/web-push.js";
import { startWebhook } from "../support/webhook.js";
import { startWhatsApp } from "../support/whatsapp.js";

const LOGIN = { user: "fila", password: "the-mail-password" };

describe("failed notices", TOGETHER, () => {
  const resend = (sale, { id }) => sale.vez.request("POST", `/v1/admin/sales/drop/notices/${id}/resend`, { as: "admin" });

  test("they are listed, outlast a crash, and go again: one, then all", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: smsTo(twilio) }, { config: { paid_messages: { per_client: 1 } } });
    const entries = [];
    while (entries.length < 4) entries.push(await sale.apply({ phone: phone(entries.length) }));
    const failed = await sale.settled();
    assert.deepEqual(
      failed.map(({ type, channel, reason, code, hold, entry }) => ({ type, channel, reason, code, hold, entry })),
      entries.slice(1).map(({ id }) => ({ type: "entry.joined", channel: "sms", reason: "capped", code: null, hold: null, entry: id })),
    );

    await sale.crashAndRestart();
    const page = await sale.admin("GET", "/notices/failed?limit=2");
    const rest = await sale.admin("GET", `/notices/failed?limit=2&after=${page.next}`);
    assert.deepEqual([page.data, rest], [failed.slice(0, 2), { data: [failed[2]], next: null }]);

    assert.deepEqual((await resend(sale, failed[1])).body, { resent: 1 });
    assert.deepEqual(await sale.settled(), [failed[0], failed[2]]);
    assert.deepEqual(twilio.accepted.map(({ to }) => to), [phone(0), phone(2)]);
    assert.equal((await resend(sale, failed[1])).status, 404);

    assert.deepEqual(await sale.admin("POST", "/notices/failed/resend"), { resent: 2 });
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(twilio.accepted.map(({ to }) => to).sort(), [0, 1, 2, 3].map(phone));
  });

  test("one goes again under its first id", async (t) => {
    const smtp = await startSmtp(t, { replies: { [email(1)]: [550, 250] } });
    const sale = await startSale(t, { mail: emailTo(smtp) });
    await sale.enter({ email: email(1) });
    const [failed] = await sale.settled();
    await resend(sale, failed);
    assert.equal((await smtp.received(1))[0].headers["message-id"], `<${failed.message_id}@aurora.example>`);
  });

  test("an unknown SMS goes again only when named, and not once its offer has ended", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), only: ["offer.made"] } });
    twilio.dropNext({ times: 2 });
    const entries = [await sale.enter({ phone: phone(0) }), await sale.enter({ phone: phone(1) })];
    await sale.restock(2);
    await twilio.received(2);
    const [ended, standing] = await sale.settled();
    await sale.entrant(entries[0].token, "DELETE");

    assert.equal((await resend(sale, ended)).body.code, "offer_gone");
    assert.deepEqual(await sale.admin("POST", "/notices/failed/resend"), { resent: 0 });
    assert.deepEqual((await resend(sale, standing)).body, { resent: 1 });
    await sale.settled();
    assert.deepEqual(twilio.accepted.slice(2).map(({ to }) => to), [phone(1)]);
  });
});

describe("vez channel", TOGETHER, () => {
  async function run(t, args, env) {
    const program = new Program(t, vezPath(), ["channel", ...args], { ...NO_PROXY, ...env });
    return { status: await program.finished(), stdout: program.stdout, stderr: program.stderr };
  }

  /** Runs `vez channel test` with a file that has these channels. No server is running. */
  async function trial(t, channels, args, { env, files } = {}) {
    const folder = await tempFolder(t, { ...files, "vez.yaml": JSON.stringify({ locale: "en", channels }) });
    return run(t, ["test", ...args, "--config", join(folder, "vez.yaml")], env);
  }

  // Each gives its `peer`, a `good` and a `bad` channel, and what the failure `explains`.
  const kinds = {
    async webhook(t) {
      const peer = await startWebhook(t);
      const bad = webhookTo(peer, { secret: `whsec_${btoa("another secret of 24 bytes")}` });
      return { peer, good: webhookTo(peer), bad, explains: /both sides have the same secret\ndetail: 401/, says: /channel\.test/ };
    },
    async email(t) {
      const peer = await startSmtp(t, { login: LOGIN });
      const [good, bad] = [LOGIN.password, "wrong"].map((password) => emailTo(peer, { username: LOGIN.user, password }));
      return { peer, good, bad, explains: /refused the username and password\ndetail: .*535/, says: /"to":"fila@aurora.example".*Test message/ };
    },
    async sms(t) {
      const peer = await startTwilio(t);
      return { peer, to: phone(1), good: smsTo(peer), bad: smsTo(peer, { from: "+15005550001" }), explains: /`from` is not a sender.*\ndetail: .*21606/ };
    },
    async whatsapp(t) {
      const peer = await startWhatsApp(t, { templates: { joined: { languages: ["pt_BR"] } } });
      const bad = whatsAppTo(peer, { languages: ["es"] });
      return { peer, to: phone(1), good: whatsAppTo(peer), bad, explains: /not as approved\ndetail: .*132001/, says: /"template":"joined"/ };
    },
    async web_push(t) {
      const [peer, keys] = [await startWebPush(t), vapidKeys()];
      const to = JSON.stringify(peer.subscribe(keys.publicKey));
      return { peer, to, good: webPushTo(peer, keys), bad: webPushTo(peer, vapidKeys()), explains: /subscribed under other keys\ndetail: 403/ };
    },
    async fcm(t) {
      const peer = await startFcm(t);
      const [bad, files] = [fcmTo(peer, { service_account: "old.json" }), { "old.json": await peer.revokedAccount() }];
      return { peer, to: peer.newDevice(), good: fcmTo(peer), bad, files, explains: /key may be revoked.*\ndetail: .*invalid_grant/ };
    },
  };

  for (const [kind, start] of Object.entries(kinds)) {
    test(`test: ${kind} works, or says why not`, async (t) => {
      const { peer, to, good, bad, files, explains, says = /this is a test/ } = await start(t);
      const attempt = (name) => trial(t, { good, bad }, [name, ...(to ? ["--to", to] : [])], { files });

      const failure = await attempt("bad");
      assert.deepEqual([failure.status, failure.stdout], [1, ""], failure.stderr);
      assert.match(failure.stderr, explains);

      assert.deepEqual(await attempt("good"), { status: 0, stdout: "good: the trial message was accepted. Check that it arrives.\n", stderr: "" });
      const messages = await peer.received(1);
      assert.equal(messages.length, 1);
      assert.match(JSON.stringify(messages[0]), says);
    });
  }

  test("test: a mistake in the command exits with 2, and sends nothing", async (t) => {
    const twilio = await startTwilio(t);
    const mistakes = [
      [["mail"], /no channel "mail"; it has sms/],
      [["sms"], /--to: .*needs a phone number/],
      [["sms", "--to", "ana@mail.example"], /--to: /],
    ];
    for (const [args, words] of mistakes) {
      const { status, stderr } = await trial(t, { sms: smsTo(twilio) }, args);
      assert.equal(status, 2, stderr);
      assert.match(stderr, words);
    }
    assert.deepEqual([twilio.accepted, twilio.refused], [[], []]);
  });

  test("keys: they are new each time, and work from the environment", async (t) => {
    const keys = async () => Object.fromEntries((await run(t, ["keys"])).stdout.trim().split("\n").map((line) => line.split(/=(.*)/)));
    const [env, others] = [await keys(), await keys()];
    assert.equal(new Set([env, others].flatMap(Object.values)).size, 6);

    const [hooks, service] = await Promise.all([startWebhook(t, { secret: env.VEZ_WEBHOOK_SECRET }), startWebPush(t)]);
    const channels = {
      shop: webhookTo(hooks, { secret: "${VEZ_WEBHOOK_SECRET}" }),
      push: webPushTo(service, { publicKey: "${VEZ_PUSH_PUBLIC_KEY}", privateKey: "${VEZ_PUSH_PRIVATE_KEY}" }),
    };
    const sale = await startSale(t, channels, { env });
    const { token } = await sale.enter({ email: email(1) });
    await sale.entrant(token, "PUT", "/push", { web_push: service.subscribe(env.VEZ_PUSH_PUBLIC_KEY) });
    await sale.restock();
    await Promise.all([hooks.received(2), service.received(1)]);
  });
});

test("after failures on every channel, the log has no address and no secret", async (t) => {
  // The mail server quotes the recipient in its refusals.
  const server = { login: LOGIN, replies: { [email(1)]: [451, 550] } };
  const peers = await Promise.all([startWebhook(t), startSmtp(t, server), startTwilio(t), startWhatsApp(t), startWebPush(t), startFcm(t)]);
  const [hooks, smtp, twilio, whatsApp, service, fcm] = peers;
  const keys = vapidKeys();
  const channels = {
    shop: webhookTo(hooks, { url: `${hooks.url}/hooks?key=in-the-url` }),
    mail: emailTo(smtp, { url: `smtp://${LOGIN.user}:${LOGIN.password}@${smtp.host}:${smtp.port}` }),
    sms: smsTo(twilio),
    zap: whatsAppTo(whatsApp, { templates: { "offer.made": { name: "offer" } } }),
    push: webPushTo(service, keys),
    app: fcmTo(fcm),
  };
  for (const channel of Object.values(channels)) channel.only = ["offer.made"];
  const sale = await startSale(t, channels);
  // Each fails once in a way that is tried again, and then for good. A webhook is only ever tried again.
  for (const peer of [hooks, service, fcm]) peer.dropNext();
  for (const [peer, ...codes] of [[hooks, 400], [twilio, 20003, 21211], [whatsApp, 190, 131026], [service, 410], [fcm, "UNREGISTERED"]]) {
    for (const code of codes) peer.failNext(code);
  }
  const [subscription, device] = [service.subscribe(keys.publicKey), fcm.newDevice()];
  const { token } = await sale.enter({ name: "Ana Quitéria", email: email(1), phone: phone(1) });
  await sale.entrant(token, "PUT", "/push", { web_push: subscription, fcm_token: device });
  await sale.restock();
  const linesAbout = (words) => sale.vez.log.split("\n").filter((line) => line.includes(words)).length;
  // One recipient that is put off, as by the mail server and the push service here, is no outage.
  await until("every channel has logged its failures", () => linesAbout("the channel is failing") >= 4 && linesAbout("a notice failed") >= 5);

  const shown = sale.vez.log + JSON.stringify(await sale.settled());
  const personal = ["Quitéria", email(1), phone(1).slice(3), token, device, new URL(subscription.endpoint).pathname, subscription.keys.auth];
  const secrets = [hooks.secret.slice(6), "in-the-url", LOGIN.password, twilio.authToken, whatsApp.accessToken, keys.privateKey, "ya29.", "PRIVATE KEY"];
  assert.deepEqual([...personal, ...secrets].filter((text) => shown.includes(text)), []);
});
