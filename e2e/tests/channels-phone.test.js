// SMS and WhatsApp, whose providers cannot tell a second copy from the first.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { TOGETHER, email, emailTo, phone, range, smsTo, startSale, whatsAppTo } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startSmtp } from "../support/smtp.js";
import { startTwilio } from "../support/twilio.js";
import { startWhatsApp } from "../support/whatsapp.js";

const OFFER_SECONDS = 15 * 60;

const recipients = (provider) => provider.accepted.map(({ to }) => to).sort();

describe("SMS", TOGETHER, () => {
  test("an offer has its link, no accents, and is valid for the time left", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), only: ["offer.made"] } }, { config: { locale: "pt-BR" }, sale: { title: "Tênis “Ação”" } });
    const { url } = await sale.enter({ phone: "(11) 98765-4321" });
    await sale.enter({ email: email(1) });
    await sale.restock(2);

    const [{ to, from, body, validityPeriod }] = await twilio.received(1);
    assert.deepEqual([to, from], ["+5511987654321", twilio.from]);
    assert.match(body, /^Aurora: [eé] a sua vez, aceite Tenis "Acao" \(40\) at[eé] \d\d\/\d\d\/\d{4} \d\d:\d\d [ -~]+$/);
    assert.ok(body.endsWith(` ${url}`));
    assert.ok(validityPeriod > OFFER_SECONDS / 2 && validityPeriod <= OFFER_SECONDS, String(validityPeriod));
    assert.deepEqual([await sale.settled(), twilio.accepted.length, twilio.refused], [[], 1, []]);
  });

  test("`from` may be a Messaging Service, and `accents` keeps them", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: smsTo(twilio, { from: twilio.messagingServiceSid, accents: true }) }, { sale: { title: "Tênis Ação" } });
    await sale.enter({ phone: phone(1) });

    const [{ from, messagingServiceSid, body }] = await twilio.received(1);
    assert.deepEqual([from, messagingServiceSid], [undefined, twilio.messagingServiceSid]);
    assert.match(body, /Tênis Ação/);
  });

  test("a short offer is valid only for its own time", async (t) => {
    const twilio = await startTwilio(t);
    const closing = { closes_at: new Date(Date.now() + 3_600_000).toISOString(), waitlist: { short_offer_time: "5m" } };
    const sale = await startSale(t, { sms: { ...smsTo(twilio), only: ["offer.made"] } }, { sale: closing });
    await sale.enter({ phone: phone(1) });
    await sale.restock();
    const [{ validityPeriod }] = await twilio.received(1);
    assert.ok(validityPeriod <= 5 * 60, String(validityPeriod));
  });

  test("an offer goes ahead of a backlog that an outage has left", async (t) => {
    const count = 200;
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), rate: "20/s" } });
    twilio.failNext(20503, { times: Infinity });
    await Promise.all(range(count).map((n) => sale.enter({ phone: phone(n) })));
    await until("the outage is under way", () => twilio.refused.length >= 3);
    await sale.restock();
    // A message whose try gets no reply is no longer owed, but failed.
    await until("the offer is owed", () => sale.notices().then(({ owed, failed }) => owed + failed > count));

    twilio.recover();
    const [offer] = await twilio.received(1, ({ body }) => body.includes("your turn"));
    assert.ok(twilio.accepted.indexOf(offer) < count / 4, `${twilio.accepted.indexOf(offer)} went first`);
  });

  test("after a crash in mid-batch each is sent once or listed as unknown", async (t) => {
    const count = 100;
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), rate: "100/s" } });
    const entries = await Promise.all(range(count).map((n) => sale.enter({ phone: phone(n) })));
    await twilio.received(count / 4);
    await sale.crashAndRestart();

    const unknown = (await sale.settled()).filter(({ reason }) => reason === "unknown").map(({ entry }) => entry);
    const sent = new Set(recipients(twilio));
    assert.equal(sent.size, twilio.accepted.length);
    assert.deepEqual(entries.filter(({ id }, n) => !sent.has(phone(n)) && !unknown.includes(id)), []);
  });

  test("an offer that ends during an outage is never sent", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), only: ["offer.made"] } });
    twilio.failNext(20429, { times: Infinity });
    const { token } = await sale.enter({ phone: phone(1) });
    await sale.enter({ phone: phone(2) });
    await sale.restock();
    await until("the offer is refused", () => twilio.refused.length);
    await sale.entrant(token, "DELETE");
    await until("the next person's is", () => twilio.refused.some(({ message }) => message.to === phone(2)));

    twilio.recover();
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(recipients(twilio), [phone(2)]);
  });
});

describe("WhatsApp", TOGETHER, () => {
  test("a template gets its parameters, its button and the nearest language", async (t) => {
    const whatsApp = await startWhatsApp(t, { templates: { offer: { languages: ["pt_BR", "en_US"], parameters: 7, button: true } } });
    const parameters = ["shop", "sale", "item", "quantity", "position", "url", "deadline"];
    const keys = { languages: ["pt_BR", "en_US"], templates: { "offer.made": { name: "offer", parameters, button: true } } };
    const sale = await startSale(t, { zap: whatsAppTo(whatsApp, keys) }, { sale: { title: "Aurora      One" } });
    const { url, token } = await sale.enter({ phone: phone(1), locale: "en" });
    await sale.enter({ phone: phone(2), locale: "es" });
    await sale.restock(2);

    const [english, spanish] = (await whatsApp.received(2)).sort((a, b) => a.to.localeCompare(b.to));
    assert.deepEqual([english.to, english.version, english.language, english.button], [phone(1), "v25.0", "en_US", token]);
    assert.deepEqual(english.parameters.slice(0, 6), ["Aurora", "Aurora One", "40", "1", "-", url]);
    assert.match(english.parameters[6], /^\d+ \w{3} \d{4}, \d\d:\d\d /);
    assert.equal(spanish.language, "pt_BR");
    assert.deepEqual([await sale.settled(), whatsApp.accepted.length, whatsApp.refused], [[], 2, []]);
  });
});

const PROVIDERS = {
  Twilio: {
    start: startTwilio,
    channel: smsTo,
    wrong: { auth_token: "wrong" },
    retried: [20429, 20503, 21408],
    final: { 21211: "bad_address", 21610: "bad_address", 20500: "unknown" },
  },
  WhatsApp: {
    start: startWhatsApp,
    channel: whatsAppTo,
    wrong: { access_token: "wrong" },
    retried: [130429, 131056, 131016, 132001],
    final: { 131026: "bad_address", 131000: "unknown" },
  },
};

for (const [name, { start, channel, wrong, retried, final }] of Object.entries(PROVIDERS)) {
  describe(`${name} in trouble`, TOGETHER, () => {
    test("a throttle, an outage or a refusal that is not about the number is tried again", async (t) => {
      const provider = await start(t);
      const sale = await startSale(t, { phone: channel(provider) });
      for (const code of retried) provider.failNext(code);
      for (const n of range(retried.length)) await sale.enter({ phone: phone(n) });

      assert.deepEqual(await sale.settled(), []);
      assert.deepEqual([recipients(provider), provider.refused.length], [range(retried.length).map(phone), retried.length]);
    });

    test("a bad number, or an error that may have sent it, is not", async (t) => {
      const provider = await start(t);
      const sale = await startSale(t, { phone: channel(provider) });
      const expected = Object.entries(final).map(([code, reason]) => ["phone", reason, Number(code)]);
      for (const [n, [, , code]] of expected.entries()) {
        provider.failFor(phone(n), code);
        await sale.enter({ phone: phone(n) });
      }
      await sale.enter({ phone: phone(99) });

      assert.deepEqual(await sale.failures(), expected);
      assert.deepEqual([recipients(provider), provider.refused.length], [[phone(99)], expected.length]);
    });

    test("wrong credentials keep the backlog, which goes once the file is mended", async (t) => {
      const provider = await start(t);
      const sale = await startSale(t, { phone: channel(provider, wrong) });
      for (const n of range(3)) await sale.enter({ phone: phone(n) });
      await until("the credentials are refused twice", () => provider.refused.length >= 2);
      assert.deepEqual(await sale.notices(), { owed: 3, failed: 0 });

      await sale.reload((channels) => (channels.phone = channel(provider)));
      assert.deepEqual(await sale.settled(), []);
      assert.deepEqual(recipients(provider), range(3).map(phone));
    });

    test("a message taken without a reply is unknown and goes once, and other channels go", async (t) => {
      const [provider, smtp] = await Promise.all([start(t), startSmtp(t)]);
      const sale = await startSale(t, { phone: channel(provider), mail: emailTo(smtp) });
      provider.dropNext();
      await sale.enter({ phone: phone(1), email: email(1) });

      assert.deepEqual(await sale.failures(), [["phone", "unknown", null]]);
      await smtp.received(1);
      assert.deepEqual(await sale.admin("POST", "/notices/failed/resend"), { resent: 0 });
      await sale.enter({ phone: phone(2) });
      await sale.settled();
      assert.deepEqual(recipients(provider), [phone(1), phone(2)]);
    });

    test("a message in flight at a crash is unknown and goes once, and the rest go", async (t) => {
      const provider = await start(t);
      // At this rate the second is still waiting at the crash.
      const sale = await startSale(t, { phone: { ...channel(provider), rate: "1/m" } });
      provider.hangNext();
      const { id } = await sale.enter({ phone: phone(1) });
      await until("the message is in flight", () => provider.hung.length);
      await sale.enter({ phone: phone(2) });
      await sale.crashAndRestart();
      await sale.reload((channels) => (channels.phone = channel(provider)));

      assert.deepEqual((await sale.settled()).map(({ entry, reason }) => [entry, reason]), [[id, "unknown"]]);
      assert.deepEqual([provider.hung.length, recipients(provider)], [1, [phone(2)]]);
    });
  });
}
