// A fault of ours or of a provider costs nobody a message or an offer.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { TOGETHER, email, emailTo, phone, range, smsTo, startSale, whatsAppTo } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startSmtp } from "../support/smtp.js";
import { startTwilio } from "../support/twilio.js";
import { startWhatsApp } from "../support/whatsapp.js";

const twilioRefusing = (code) => async (t) => {
  const peer = await startTwilio(t);
  peer.failNext(code, { times: Infinity });
  return { peer, broken: smsTo(peer), mend: () => peer.recover() };
};

/** Each gives a `broken` channel, a way to `mend` it, and the `peer` that then takes the messages. */
const REFUSED_ACCOUNTS = {
  async "SMTP 550 5.4.5"(t) {
    const [spent, peer] = await Promise.all([startSmtp(t, { dataReplies: ["550 5.4.5 Daily user sending quota exceeded"] }), startSmtp(t)]);
    return { peer, broken: emailTo(spent), mend: (sale) => sale.reload((channels) => (channels.only = emailTo(peer))) };
  },
  "Twilio 21659": twilioRefusing(21659),
  "Twilio 21660": twilioRefusing(21660),
  async "WhatsApp 100 with subcode 33"(t) {
    const peer = await startWhatsApp(t);
    return { peer, broken: whatsAppTo(peer, { phone_number_id: "1" }), mend: (sale) => sale.reload((channels) => (channels.only = whatsAppTo(peer))) };
  },
};

describe("a channel in trouble", TOGETHER, () => {
  test("while the only channel is down, an offer keeps its unit and raises an alert", async (t) => {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: { ...smsTo(twilio), only: ["offer.made"] } }, { sale: { waitlist: { offer_time: "500ms" } } });
    twilio.failNext(20503, { times: Infinity });
    for (const n of range(2)) await sale.enter({ phone: phone(n) });
    await sale.restock();
    await until("the alert is raised", async () => (await sale.alerts()).includes("offers_waiting"));
    // This is the time of two more offers.
    await sleep(1000);
    assert.deepEqual((await sale.vez.entries()).map(({ state, passed_over, misses }) => [state, passed_over, misses]), [["offered", null, 0], ["waiting", null, 0]]);
    await assert.rejects(sale.hold, /out_of_stock/);

    twilio.recover();
    assert.equal((await twilio.received(1))[0].to, phone(0));
    await until("the alert clears", async () => !(await sale.alerts()).includes("offers_waiting"));
  });

  for (const [refusal, start] of Object.entries(REFUSED_ACCOUNTS)) {
    test(`${refusal} refuses the account, so the backlog is kept and goes later`, async (t) => {
      const { peer, broken, mend } = await start(t);
      const sale = await startSale(t, { only: broken });
      for (const n of range(3)) await sale.enter({ email: email(n), phone: phone(n) });
      await sale.logged("the channel is failing");
      assert.deepEqual(await sale.notices(), { owed: 3, failed: 0 });

      await mend(sale);
      assert.deepEqual(await sale.settled(), []);
      assert.equal(new Set((await peer.received(3)).map(({ to }) => to)).size, 3);
    });
  }

  test("SMTP 454 is a throttle, so the channel does not count as failing", async (t) => {
    const smtp = await startSmtp(t, { dataReplies: [...Array(3).fill("454 Throttling failure: Maximum sending rate exceeded"), "250 OK"] });
    const sale = await startSale(t, { mail: emailTo(smtp) });
    await Promise.all(range(3).map((n) => sale.enter({ email: email(n) })));
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual([(await smtp.received(3)).length, smtp.refused.length], [3, 3]);
    assert.doesNotMatch(sale.vez.log, /the channel is failing/);
  });
});
