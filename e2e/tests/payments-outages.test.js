// A provider that fails, is down or is slow costs a buyer neither money nor time.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PIX, PROVIDERS, STRIPE, TOTAL, endsAfter, startCardSale } from "../support/card-sale.js";
import { until } from "../support/lifetime.js";

const expiryOf = async (buyer) => Date.parse((await buyer.order()).hold.expires_at);

/** Takes the provider down until a second after the hold should have ended. Gives that end. */
async function downPastTheEnd(gateway, buyer) {
  gateway.isDown = true;
  const end = await expiryOf(buyer);
  await sleep(end + 1000 - Date.now());
  await until("Vez has tried to reach the provider", () => gateway.calls.filter(({ reply }) => reply?.status === 503).length >= 2);
  assert.equal((await buyer.order()).state, "awaiting_payment");
  gateway.isDown = false;
  return end;
}

async function getsMoreTime(buyer, end) {
  await until("the hold has another end", async () => (await expiryOf(buyer)) !== end);
  assert.equal((await buyer.order()).state, "awaiting_payment");
  assert.ok((await expiryOf(buyer)) > end);
}

// These mostly wait for Vez to try again.
describe("a provider in trouble", { concurrency: 6 }, () => {
  for (const [name, way] of Object.entries(PROVIDERS)) {
    for (const isWebhookFirst of [false, true]) {
      test(`an outage of ${name} is added to the hold's time${isWebhookFirst ? ", even if a webhook is the first sign of its end" : ""}`, async (t) => {
        const sale = await startCardSale(t, endsAfter("8s"));
        const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
        const buyer = await sale.buyer();
        const charge = await buyer.start(way);
        const end = await downPastTheEnd(gateway, buyer);
        if (isWebhookFirst) assert.equal(await gateway.post(gateway.claimPaid(charge)), 200);
        await getsMoreTime(buyer, end);
        assert.ok(gateway.pay(charge));
        assert.equal((await buyer.reaches("paid")).hold.late, false);
      });
    }

    test(`a buyer who finds ${name} down gets the charge later, and the time back`, async (t) => {
      const sale = await startCardSale(t, endsAfter("5s"));
      const gateway = Object.assign(sale[way.method], { isDown: true });
      const buyer = await sale.buyer();
      assert.equal((await buyer.ask(way)).status, 503);
      await getsMoreTime(buyer, await downPastTheEnd(gateway, buyer));
      await buyer.buy(way);
      assert.equal(gateway.charges.length, 1);
    });

    test(`while ${name} does not answer, others buy`, async (t) => {
      const sale = await startCardSale(t, { stock: 2 });
      const [gateway, waiting] = [sale[way.method], await sale.buyer()];
      const resume = gateway.stall();
      const asked = waiting.ask(way);
      await until("the provider has the call", () => gateway.calls.length);
      const otherWay = way === PIX ? STRIPE : PIX;
      sale[otherWay.method].losesWebhooks = true;
      await (await sale.buyer()).buy(otherWay);
      assert.deepEqual(gateway.charges, []);

      resume();
      await asked;
      await waiting.buy(way);
      assert.equal(gateway.charges.length, 1);
      await sale.addsUp({ orders: 2 * TOTAL });
    });

    test(`a charge that ${name} makes without answering is not made again`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      gateway.failNext("create", "before");
      gateway.failNext("create", "after");
      await (await sale.buyer()).buy(way);
      assert.equal(gateway.charges.length, 1);
    });

    test(`a crash during a call to ${name} makes no second charge and no second refund`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const resume = gateway.stall();
      const asked = buyer.ask(way).catch(() => {});
      await until("the provider has the call", () => gateway.calls.length);
      await sale.vez.crash();
      resume();
      await asked;
      await sale.vez.start();
      const charge = await buyer.buy(way);

      let crashed;
      gateway.refusesRefund = () => void (crashed ??= sale.vez.crash());
      gateway.failNext("refund", "after");
      await buyer.cancel();
      await until("the refund is made", () => crashed && charge.refunds.length);
      await crashed;
      await sale.vez.start();
      await buyer.refunded();
      assert.deepEqual([gateway.charges.length, charge.refunds.length], [1, 1]);
      await sale.addsUp({ refunded: TOTAL });
    });

    test(`after ${name} refuses a charge, the buyer keeps the hold and can try again`, async (t) => {
      const sale = await startCardSale(t);
      const buyer = await sale.buyer();
      sale[way.method].failNext("create", "refused");
      assert.equal((await buyer.ask(way)).body.code, "payment_refused");
      await buyer.buy(way);
      await sale.addsUp({ orders: TOTAL });
    });
  }

  test("an error that Stripe repeats for an idempotency key does not keep the buyer from paying", async (t) => {
    const sale = await startCardSale(t);
    const buyer = await sale.buyer();
    sale.stripe.failNext("create", "saved");
    await buyer.ask(STRIPE);
    await buyer.buy(STRIPE);
    await sale.addsUp({ orders: TOTAL });
  });
});
