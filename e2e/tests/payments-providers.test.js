// Paying through Mercado Pago and Stripe, and believing only what they say when asked.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { MP_CARD, PIX, PROVIDERS, STRIPE, TOTAL, WAYS, startCardSale } from "../support/card-sale.js";
import { TOGETHER, email, range } from "../support/channels.js";
import { until } from "../support/lifetime.js";

describe("paying through a provider", TOGETHER, () => {
  for (const [name, way] of Object.entries(WAYS)) {
    test(`${name} buys a place's hold with one charge, however often it is asked for`, async (t) => {
      const sale = await startCardSale(t, { mail: true });
      const buyer = await sale.buyer();
      const answers = [await buyer.ask(way), ...(await Promise.all(range(3).map(() => buyer.ask(way))))];
      const [charge, ...others] = sale.charges;
      assert.deepEqual(others, []);
      for (const { status, body } of answers) {
        assert.deepEqual([status, body.amount, body.currency, body.expires_at], [201, TOTAL, "BRL", answers[0].body.expires_at]);
        assert.deepEqual([body.pix_code, body.url], way === PIX ? [charge.pixCode, undefined] : [undefined, charge.url]);
      }
      assert.deepEqual([charge.amount, charge.currency, charge.email], [TOTAL, "BRL", buyer.details.email]);
      assert.ok(!charge.takesBoleto);

      sale[way.method].pay(charge);
      const order = await buyer.reaches("paid");
      assert.deepEqual([order.method, order.hold.payment], [way.method, `${way.method}:${charge.id}`]);
      assert.match(await buyer.mail(/is confirmed/), new RegExp(`929[.,]94.*${order.hold.code}`));
      assert.equal((await buyer.ask(way)).status, 409);
      await sale.addsUp({ orders: TOTAL });
    });

    test(`${name} is paid on a phone, from the order's page and back to it`, async (t) => {
      const sale = await startCardSale(t);
      const tab = await visit(t, sale.vez.page);
      await tab.join();
      await tab.reaches("choosing");
      await tab.choose("42");
      await tab.reaches("order_form");
      await tab.page.fill("#name", "Ana Souza");
      await tab.page.fill("#email", email(0));
      await tab.follow({ [PIX.method]: way.card ? "#pay-mp-card" : "#pay-mp", [STRIPE.method]: "#pay-stripe-card" }[way.method]);
      if (way === PIX) {
        await tab.sees("#pix-code", sale.charges[0].pixCode);
        await tab.page.reload();
        await tab.sees("#qr");
        sale.mp.pay(sale.charges[0]);
      } else {
        await tab.sees("#amount", `BRL ${TOTAL}`);
        await tab.follow("#back");
        await tab.reaches("order_pay");
        await tab.follow("#provider");
        await tab.follow("#pay");
      }
      await tab.reaches("order_paid");
      const [order] = await sale.orders();
      await tab.sees("#code", order.hold.code);
      assert.deepEqual([order.state, sale.charges.length], ["paid", 1]);
    });
  }

  test("requests that come at once make one charge", async (t) => {
    const sale = await startCardSale(t, { stock: 2 });
    for (const way of Object.values(PROVIDERS)) {
      const buyer = await sale.buyer();
      const charges = await Promise.all(range(3).map(() => buyer.start(way)));
      assert.deepEqual(charges.map(({ id }) => id), range(3).map(() => sale[way.method].charges[0].id));
      assert.equal(sale[way.method].charges.length, 1);
    }
  });

  test("another method cancels the charge before it", async (t) => {
    const sale = await startCardSale(t);
    const buyer = await sale.buyer();
    const earlier = [await buyer.start(PIX), await buyer.start(STRIPE), await buyer.start(MP_CARD)];
    const last = await buyer.start(PIX);
    await until("the earlier charges are cancelled", () => earlier.every(({ state }) => state === "closed"));
    assert.ok(sale.mp.pay(last));
    await buyer.reaches("paid");
    await sale.addsUp({ orders: TOTAL });
  });

  for (const [name, way] of Object.entries(PROVIDERS)) {
    test(`a payment whose webhook ${name} loses is found by asking, and late webhooks change nothing`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const charge = await buyer.start(way);
      gateway.review(charge);
      gateway.pay(charge);
      const order = await buyer.reaches("paid");
      assert.deepEqual(gateway.answers, []);

      for (const { send } of [...gateway.lost.toReversed(), ...gateway.lost]) await send();
      assert.deepEqual(new Set(gateway.answers), new Set([200]));
      assert.deepEqual(await buyer.order(), order);
      await sale.addsUp({ orders: TOTAL });
    });

    test(`a webhook from ${name} needs its signature, and only makes Vez ask`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const charge = await buyer.start(way);
      assert.equal(await gateway.post(gateway.claimPaid(charge, { secret: "another" })), 401);
      assert.equal(await gateway.post({ ...gateway.claimPaid(charge), headers: {} }), 401);
      assert.equal(await gateway.post(gateway.claimPaid(charge)), 200);
      assert.equal((await buyer.order()).state, "awaiting_payment");
      gateway.review(charge);
      assert.equal(await gateway.post(gateway.claimPaid(charge)), 200);
      assert.equal((await buyer.order()).state, "awaiting_payment");

      // The provider repeats a webhook that fails.
      gateway.pay(charge);
      gateway.isDown = true;
      assert.equal(await gateway.post(gateway.claimPaid(charge)), 503);
      gateway.isDown = false;
      assert.equal(await gateway.post(gateway.claimPaid(charge)), 200);
      assert.equal((await buyer.order()).state, "paid");
    });

    test(`a charge that another program made at ${name} buys nothing, and is left alone`, async (t) => {
      const sale = await startCardSale(t);
      const gateway = Object.assign(sale[way.method], { losesWebhooks: true });
      const buyer = await sale.buyer();
      const ours = await buyer.start(way);
      const theirs = ["order-1234", undefined, ours.reference].map((reference) => gateway.open({ reference, amount: TOTAL }));
      for (const charge of theirs) gateway.pay(charge);
      for (const charge of [...theirs, { ...ours, id: gateway.newId() }]) assert.equal(await gateway.post(gateway.claimPaid(charge)), 200);
      assert.equal((await buyer.order()).state, "awaiting_payment");
      assert.deepEqual([...gateway.callsOf("refund"), ...gateway.callsOf("cancel")], []);
      // Only the one that has the order's name is the operator's business.
      const { data } = (await sale.vez.request("GET", "/v1/admin/payments/unmatched", { as: "admin" })).body;
      assert.deepEqual(data.map(({ payment }) => payment), [`${way.method}:${theirs[2].id}`]);
      await sale.addsUp({});
    });
  }

  test("Stripe's signature covers the body and its time, and may come with an old secret's", async (t) => {
    const sale = await startCardSale(t);
    const { stripe } = sale;
    const [charge, time] = [await (await sale.buyer()).start(STRIPE), Date.now()];
    const good = stripe.claimPaid(charge, { time });
    assert.equal(await stripe.post({ ...good, body: `${good.body} ` }), 401);
    assert.equal(await stripe.post(stripe.claimPaid(charge, { time: time - 600_000 })), 401);
    const old = stripe.sign(JSON.parse(good.body), { time, secret: "whsec_old" }).headers["Stripe-Signature"];
    assert.equal(await stripe.post({ ...good, headers: { "Stripe-Signature": `${old},${good.headers["Stripe-Signature"].split(",")[1]}` } }), 200);
  });

  test("where Mercado Pago's documents disagree, either reading works", async (t) => {
    const sale = await startCardSale(t);
    const mp = Object.assign(sale.mp, { siteId: "MLB", signsAsInOldDocs: true, losesWebhooks: true });
    const buyer = await sale.buyer();
    const charge = await buyer.start(PIX);
    mp.pay(charge);
    assert.equal(await mp.post(mp.webhook(charge)), 200);
    const { state, refunds } = await buyer.order();
    assert.deepEqual([state, refunds], ["paid", []]);
  });

  test("`vez payments test` tells good credentials from bad, and moves no money", async (t) => {
    const sale = await startCardSale(t);
    const file = `${sale.vez.folder}/tried.yaml`;
    const config = JSON.parse(await readFile(sale.vez.env.VEZ_CONFIG, "utf8"));
    Object.assign(config.payments, { mp2: sale.mp.method({ access_token: "TEST-mistyped" }), stripe2: sale.stripe.method({ secret_key: "sk_test_mistyped" }) });
    await writeFile(file, JSON.stringify({ ...config, public_url: "https://fila.aurora.example" }));
    const tryOut = (name) => sale.command("payments", "test", name, "--config", file);
    for (const name of ["mp", "stripe"]) {
      const [good, bad] = [await tryOut(name), await tryOut(`${name}2`)];
      assert.equal(good.status, 0, good.stderr);
      assert.match(good.stdout, new RegExp(`works.*/v1/payments/${name}/webhook`, "s"));
      assert.equal(bad.status, 1);
      assert.match(bad.stderr, /refused the credentials \(401\)/);
      assert.doesNotMatch(bad.stdout + bad.stderr, /mistyped/);
      assert.deepEqual(sale[name].calls.map(({ method }) => method), ["GET", "GET"]);
    }
    const unknown = await tryOut("paypal");
    assert.equal(unknown.status, 2);
    assert.match(unknown.stderr, /it has mp, mp2, stripe, stripe2/);
  });
});
