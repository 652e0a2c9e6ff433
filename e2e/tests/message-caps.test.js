// The caps on messages stop what strangers can cause, and no page claims a message that they stopped.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { TOGETHER, emailTo, phone, range, smsTo, startSale, tokenIn } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { ANA } from "../support/mailing.js";
import { startSmtp } from "../support/smtp.js";
import { startTwilio } from "../support/twilio.js";

const ABROAD = "+351912345678";
const LINKS_A_DAY = 6;
const CONFIRMING = { sale: { waitlist: { confirm: true } } };

describe("paid messages", TOGETHER, () => {
  async function start(t, limits) {
    const twilio = await startTwilio(t);
    const sale = await startSale(t, { sms: smsTo(twilio) }, { config: { country: "BR", paid_messages: limits } });
    const alerted = () => until("the alert is raised", async () => (await sale.alerts()).includes("paid_messages"));
    return { twilio, sale, alerted };
  }

  test("by default none goes abroad, and the page says that its link did not go", async (t) => {
    const { twilio, sale, alerted } = await start(t);
    const ana = await visit(t, sale.vez.page);
    await ana.enter({ phone: ABROAD });
    await sale.apply({ phone: phone(1) });
    assert.deepEqual(await sale.failures(), [["sms", "abroad", null]]);
    assert.deepEqual(twilio.accepted.map(({ to }) => to), [phone(1)]);
    await alerted();
    await ana.wake();
    await ana.sees("#news-bounced");
    assert.doesNotMatch(await ana.text("#panel"), /we will tell you by SMS/);
  });

  test("`countries` lets them go abroad", async (t) => {
    const { twilio, sale } = await start(t, { countries: ["BR", "PT"] });
    await sale.apply({ phone: ABROAD });
    assert.equal((await twilio.received(1))[0].to, ABROAD);
  });

  for (const cap of ["per_client", "per_day"]) {
    test(`\`${cap}\` holds back visitors' messages, but not offers or the shop's entries`, async (t) => {
      const { twilio, sale, alerted } = await start(t, { [cap]: 2 });
      for (const n of range(4)) await sale.apply({ phone: phone(n) });
      await sale.enter({ phone: phone(4) });
      assert.deepEqual(await sale.failures(), Array(2).fill(["sms", "capped", null]));
      assert.equal(twilio.accepted.length, 3);
      await alerted();

      await sale.restock(5);
      await twilio.received(5, ({ body }) => body.includes("your turn"));
    });
  }
});

describe("the daily cap on one address", TOGETHER, () => {
  async function start(t) {
    const smtp = await startSmtp(t);
    return { smtp, sale: await startSale(t, { mail: emailTo(smtp) }, CONFIRMING) };
  }

  /** Strangers enter the address until it has had all its links. */
  async function flood(sale) {
    await Promise.all(range(LINKS_A_DAY).map(() => sale.apply({ email: ANA })));
    await sale.settled();
  }

  test("someone who has confirmed gets their link, their offer and the closing, whatever strangers do", async (t) => {
    const { smtp, sale } = await start(t);
    await sale.apply({ email: ANA });
    const link = (await smtp.received(1))[0].text.match(/http:\S+/)[0];
    await fetch(`${link}/confirm`, { method: "POST" });
    await sale.settled();
    await flood(sale);

    for (const [act, subject] of [
      [() => sale.entrant(tokenIn(link), "POST", "/resend"), /^Your link/],
      [() => sale.restock(), /your turn/],
      [() => sale.vez.close(), /has closed/],
    ]) {
      await act();
      await smtp.received(1, (message) => subject.test(message.subject));
    }
  });

  test("the page says so when the cap has stopped its link", async (t) => {
    const { sale } = await start(t);
    await flood(sale);
    const ana = await visit(t, sale.vez.page);
    await ana.enter({ email: ANA });
    await ana.sees('#link[data-link="failed"]', `We couldn’t send a link to ${ANA}`);
    assert.doesNotMatch(await ana.text("#panel"), /We sent|spam folder/);
  });
});
