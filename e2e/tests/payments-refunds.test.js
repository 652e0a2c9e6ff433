// Every centavo that a provider takes ends as an order or as a refund.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MP_CARD, PIX, PROVIDERS, STRIPE, TOTAL, UNIT, endsAfter, startCardSale } from "../support/card-sale.js";
import { email } from "../support/channels.js";
import { refundedOf } from "../support/gateway.js";
import { until } from "../support/lifetime.js";

const amountsOf = (charge) => charge.refunds.map(({ amount }) => amount);

// These mostly wait for holds to end.
describe("money that cannot stay", { concurrency: 6 }, () => {
  // This comes first, because Vez reads a paid charge again only after 15 to 30 seconds.
  test("a refund made at a provider is found without its webhook", async (t) => {
    const [sale, buyers] = [await startCardSale(t, { stock: 2 }), []];
    for (const way of Object.values(PROVIDERS)) {
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      buyers.push(await sale.buyer());
      gateway.refund(await buyers.at(-1).buy(way));
    }
    for (const buyer of buyers) await buyer.reaches("cancelled");
    await sale.addsUp({ refunded: 2 * TOTAL });
  });

  for (const [name, way] of Object.entries(PROVIDERS)) {
    const otherWay = way === PIX ? STRIPE : PIX;

    test(`when a hold ends, its charge at ${name} is cancelled`, async (t) => {
      const sale = await startCardSale(t, endsAfter("5s"));
      const buyer = await sale.buyer();
      const charge = await buyer.start(way);
      await buyer.reaches("expired");
      await until("the charge is cancelled", () => charge.state === "closed");
      await sale.buyer();
      await sale.addsUp({});
    });

    test(`a payment that reaches ${name} just before the cancellation buys the hold`, async (t) => {
      const sale = await startCardSale(t, endsAfter("5s"));
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true, beforeCancel: (charge) => gateway.pay(charge) });
      const buyer = await sale.buyer();
      await buyer.start(way);
      await sale.vez.rival();
      assert.equal((await buyer.reaches("paid")).hold.late, false);
      await sale.addsUp({ orders: TOTAL });
    });

    test(`a payment that ${name} approves late buys a unit that is free, and otherwise goes back`, async (t) => {
      const sale = await startCardSale(t, { stock: 2, mail: true, ...endsAfter("5s") });
      const [gateway, late] = [sale[way.method], []];
      while (late.length < 2) {
        const buyer = await sale.buyer();
        late.push({ buyer, charge: await buyer.start(way) });
        gateway.review(late.at(-1).charge);
      }
      for (const { buyer } of late) await buyer.reaches("expired");
      await (await sale.buyer()).buy(way);
      const [lucky, unlucky] = late;
      gateway.pay(lucky.charge);
      assert.equal((await lucky.buyer.reaches("paid")).hold.late, true);
      gateway.pay(unlucky.charge);
      assert.deepEqual(await unlucky.buyer.refunded(), [["too_late", TOTAL]]);
      assert.match(await unlucky.buyer.mail(/refund/), /after the reservation had ended.*929[.,]94/);
      await sale.addsUp({ orders: 2 * TOTAL, refunded: TOTAL });
    });

    test(`a second payment, at ${name}, goes back once, although the refund's answer is lost`, async (t) => {
      const sale = await startCardSale(t, { mail: true });
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const first = await buyer.start(way);
      gateway.review(first);
      const second = await buyer.buy(otherWay);
      gateway.failNext("refund", "after");
      gateway.pay(first);
      assert.deepEqual(await buyer.refunded(), [["already_paid", TOTAL]]);
      assert.deepEqual([amountsOf(first), amountsOf(second), (await buyer.order()).state], [[TOTAL], [], "paid"]);
      assert.match(await buyer.mail(/refund/), /paid twice.*929[.,]94/);
      await sale.addsUp({ orders: TOTAL, refunded: TOTAL });
    });

    test(`a wrong amount or currency at ${name} goes back, and the buyer can pay again`, async (t) => {
      const sale = await startCardSale(t, { mail: true });
      const [gateway, buyer] = [sale[way.method], await sale.buyer()];
      const short = await buyer.start(way);
      gateway.pay(short, { amount: TOTAL - 1 });
      assert.deepEqual(await buyer.refunded(), [["wrong_amount", TOTAL - 1]]);
      assert.match(await buyer.mail(/refund/), /different amount.*929[.,]93/);
      const foreign = await buyer.start(way);
      gateway.pay(foreign, { currency: "MXN" });
      assert.deepEqual((await buyer.refunded(2))[1], ["wrong_amount", null]);
      assert.deepEqual([refundedOf(short), refundedOf(foreign), (await buyer.order()).state], [TOTAL - 1, TOTAL, "awaiting_payment"]);
      await buyer.buy(way);
      await sale.addsUp({ orders: TOTAL, refunded: TOTAL - 1 });
    });

    test(`a refund that ${name} refuses is listed for the operator, until it is made there`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { refusesRefund: () => true });
      const buyer = await sale.buyer();
      const charge = await buyer.buy(way);
      await buyer.cancel();
      const listed = await until("the refund is the operator's", async () => (await sale.refunds()).find(({ automatic }) => !automatic));
      assert.deepEqual([listed.amount, listed.resolved, listed.payment], [TOTAL, false, `${way.method}:${charge.id}`]);
      assert.equal((await sale.vez.stats()).money.refunds_to_make, 1);
      await sale.addsUp({ due: TOTAL });

      gateway.refund(charge);
      assert.deepEqual(await buyer.refunded(), [["cancelled", TOTAL]]);
      await sale.addsUp({ refunded: TOTAL });
    });

    test(`a refund that ${name} accepts and then fails is listed for the operator`, async (t) => {
      const sale = await startCardSale(t);
      const [gateway, buyer] = [sale[way.method], await sale.buyer()];
      const charge = await buyer.buy(way);
      await buyer.cancel();
      await buyer.refunded();
      gateway.failRefund(charge);
      const listed = await until("the refund is due again", async () => (await sale.refunds())[0]);
      assert.deepEqual([listed.amount, listed.resolved, listed.automatic], [TOTAL, false, false]);
      await sale.addsUp({ due: TOTAL });

      gateway.refund(charge);
      assert.deepEqual(await buyer.refunded(), [["cancelled", TOTAL]]);
      await sale.addsUp({ refunded: TOTAL });
    });

    test(`the operator's cancellation refunds through ${name}, and the waitlist buys the unit`, async (t) => {
      const sale = await startCardSale(t, { mail: true });
      const { vez } = sale;
      const first = await sale.buyer();
      const charge = await first.buy(way);
      const { token } = await vez.enlist({ wants: ["42"], email: email(1) });
      await first.cancel();
      assert.deepEqual(await first.refunded(), [["cancelled", TOTAL]]);
      assert.deepEqual(amountsOf(charge), [TOTAL]);
      assert.match(await first.mail(/refund/), /canceled this order/);

      const offer = await until("the unit is offered", async () => (await vez.call("GET", "/v1/sales/drop/entry", token)).offer);
      await vez.call("POST", "/v1/sales/drop/entry/accept", token, { offer: offer.id });
      const second = sale.buyerWith("entry", token, (await vez.call("GET", "/v1/sales/drop/entry", token)).hold);
      await second.buy(way);
      assert.equal((await second.order()).hold.source, "waitlist");
      await sale.addsUp({ orders: TOTAL, refunded: TOTAL });
      assert.match(await sale.audit(), /1859\.88 received = 929\.94 in orders \+ 929\.94 refunded \+ 0\.00 still to refund/);
    });

    test(`units that are cancelled one by one are refunded one by one at ${name}`, async (t) => {
      const sale = await startCardSale(t, { stock: 2, per_person: 2 });
      const buyer = await sale.buyer({ 42: 2 });
      const charge = await buyer.buy(way);
      await sale.vez.call("POST", `/v1/holds/${buyer.hold.id}/cancel`, sale.vez.env.VEZ_SHOP_KEY, { items: { 42: 1 } });
      await buyer.refunded();
      await sale.addsUp({ orders: TOTAL, refunded: UNIT });
      await buyer.cancel();
      await buyer.refunded(2);
      assert.deepEqual(amountsOf(charge), [UNIT, TOTAL]);
      await sale.addsUp({ refunded: UNIT + TOTAL });
    });

    test(`refunds and a chargeback made at ${name} reach their orders`, async (t) => {
      const sale = await startCardSale(t, { stock: 2 });
      const [gateway, refunded, disputing] = [sale[way.method], await sale.buyer(), await sale.buyer()];
      const charge = await refunded.buy(way);
      gateway.refund(charge, 1999);
      assert.deepEqual(await refunded.refunded(), [["at_provider", 1999]]);
      assert.equal((await refunded.order()).state, "paid");
      gateway.refund(charge);
      await refunded.reaches("cancelled");

      gateway.chargeBack(await disputing.buy(way === PIX ? MP_CARD : way));
      await disputing.reaches("cancelled");
      assert.deepEqual(await disputing.refunded(), [["chargeback", TOTAL]]);
      assert.deepEqual(gateway.callsOf("refund"), []);
      await sale.addsUp({ refunded: 2 * TOTAL });
    });

    test(`a cancellation refunds only the rest of what was partly refunded at ${name} unseen`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const charge = await buyer.buy(way);
      gateway.refund(charge, 1999);
      await buyer.cancel();
      await until("Vez has tried the refund", async () => (await sale.refunds()).every(({ automatic }) => !automatic));
      assert.deepEqual(amountsOf(charge), [1999, TOTAL - 1999]);
      await sale.addsUp({ refunded: TOTAL });
    });
  }

  test("a bank's inquiry at Stripe takes no money, so the order stays", async (t) => {
    const sale = await startCardSale(t);
    const buyer = await sale.buyer();
    const charge = await buyer.buy(STRIPE);
    sale.stripe.losesWebhooks = true;
    sale.stripe.chargeBack(charge, { takesMoney: false });
    await sale.stripe.lost[0].send();
    assert.equal((await buyer.order()).state, "paid");
    await sale.addsUp({ orders: TOTAL });
  });
});
