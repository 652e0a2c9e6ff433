// Vez's own checkout with a Pix key, as a buyer on a phone sees it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parsePix } from "pix-utils";
import { scan } from "../support/camera.js";
import { until } from "../support/lifetime.js";
import { startShop } from "../support/neighbours.js";
import { ADDRESS, ANA, BRUNO, PIX_KEY, addressFields, linkIn, priced, reais, sendForm, startPixShop } from "../support/pix-key.js";

const CPF = "529.982.247-25";
const QUESTIONS = [
  { label: "Entrega", options: ["Correios", "Retirar na loja"] },
  { label: "Recado", optional: true },
];
const NO_SCRIPT = { javaScriptEnabled: false };

describe("an order paid by Pix key", { concurrency: 2 }, () => {
  test("a buyer sees the total from the first page, pays the frozen price, and is told by page and by e-mail", async (t) => {
    const shop = await startPixShop(t, { fee: "5.00", shipping: "125.10" }, { mails: true });
    const ana = await shop.visit(shop.vez.page, { permissions: ["clipboard-read", "clipboard-write"] });
    for (const amount of ["899,90", "5,00", "125,10", "1.030,00"]) await ana.sees("#price", reais(amount));
    await ana.inspect("order-join");
    await ana.join();
    await ana.reaches("choosing");
    await ana.sees("#price", reais("1.030,00"));
    await ana.choose(42);
    await ana.reaches("order_form");
    assert.ok(Number(await ana.page.getAttribute("#countdown", "data-ms")) > 9 * 60_000, "there is too little time to type");

    await ana.page.fill("#name", ANA.name);
    await shop.vez.change((settings) => settings.items.forEach((item) => (item.price = "999.90")));
    await Promise.all([ana.page.waitForResponse(ana.page.url()), ana.wake()]);
    await ana.sees("#total", reais("1.030,00"));
    await sendForm(ana, { email: ANA.email });
    await ana.reaches("order_pay");
    await ana.sees("#total", reais("1.030,00"));
    await ana.inspect("order-pay");

    const [pixCode, code] = [await ana.text("#pix-code"), await ana.text("#code")];
    const pix = parsePix(pixCode);
    assert.deepEqual([pix.type, pix.pixKey, pix.transactionAmount], ["STATIC", PIX_KEY.key, 1030]);
    assert.deepEqual([pix.merchantName.toUpperCase(), pix.merchantCity.toUpperCase()], ["LOJA AURORA CALCADOS", "SAO PAULO"]);
    assert.match(code, /^[2-9A-Z]{6}$/);
    assert.match(pix.txid, new RegExp(`^VEZ${code}[0-9A-Z]{6}$`));
    assert.equal(parsePix(pixCode.replace("1030.00", "1030.01")).error, true, "the parser does not check the CRC");
    await ana.page.locator("#qr").scrollIntoViewIfNeeded();
    assert.equal(await scan(ana), pixCode);
    await ana.tap("#copy");
    await ana.sees("#copy", "Código copiado");
    assert.equal(await ana.page.evaluate(() => navigator.clipboard.readText()), pixCode);

    // A cheap phone drops the tab while the bank's app is open.
    await ana.page.reload();
    assert.equal(await ana.text("#pix-code"), pixCode);
    await ana.follow("#claim-button");
    await ana.reaches("order_review");
    await ana.inspect("order-review");
    assert.match((await shop.mail(ANA, /conferindo/)).text, reais("1.030,00"));
    const [order] = await shop.orders("state=to_check");
    assert.deepEqual([order.hold.code, order.hold.amount, order.hold.currency, order.hold.buyer.name], [code, 103_000, "BRL", ANA.name]);

    await shop.mark("paid", order.hold);
    await ana.wake();
    await ana.reaches("order_paid");
    await ana.inspect("order-paid");
    const mail = await shop.mail(ANA, new RegExp(`^Pedido ${code} confirmado`));
    assert.match(mail.text, reais("1.030,00"));
    const laptop = await shop.visit(linkIn(mail));
    await laptop.reaches("order_paid");
    await laptop.sees("#code", code);
    await laptop.page.goto(shop.vez.page);
    await laptop.sees("#price", reais("1.130,00"));

    await ana.page.goto(shop.vez.page);
    await ana.reaches("done");
    await ana.inspectLayout("order-done");
    await shop.mark("delivered", order.hold);
    await ana.follow("#to-order");
    await ana.sees("#heading", "Pedido entregue");
  });

  test("the form names each mistake and keeps what was typed, and the details can be corrected until they pay", async (t) => {
    const shop = await startPixShop(t, { shipping: "25.00", checkout: { ask: ["cpf", "phone", "address"], questions: QUESTIONS } });
    const ana = await shop.atForm();
    await ana.inspect("order-form");
    const typed = { ...ANA, email: "ana@example", cpf: "529.982.247-26", phone: "8765-4321", ...addressFields({ ...ADDRESS, postal_code: "1310-100" }), "answer-1": 'É "presente" <3' };
    await ana.page.selectOption("#answer-0", "Retirar na loja");
    await sendForm(ana, typed);

    for (const [id, problem, right] of [
      ["email", "Confira o seu e-mail", " Ana@Example.com "],
      ["cpf", "CPF não é válido", "52998224725"],
      ["phone", "celular com DDD", "(11) 98765-4321"],
      ["address-postal_code", "8 dígitos", "01310100"],
    ]) {
      await ana.sees(`#${id}[aria-invalid]:focus + #problem`, problem);
      for (const [field, text] of Object.entries(typed)) assert.equal(await ana.page.inputValue(`#${field}`), text);
      assert.equal(await ana.page.inputValue("#answer-0"), "Retirar na loja");
      if (id === "cpf") await ana.inspect("order-form-refused");
      typed[id] = right.trim();
      await sendForm(ana, { [id]: right });
    }
    await ana.reaches("order_pay");
    const pixCode = await ana.text("#pix-code");

    await ana.follow("#to-change");
    await sendForm(ana, { "address-number": "1580" });
    assert.equal(await ana.text("#pix-code"), pixCode, "a code that was already copied must stay good");
    const order = await shop.lastOrder();
    const { email, cpf, phone, address, answers } = order.buyer;
    assert.deepEqual([email.toLowerCase(), cpf, phone], [ANA.email, "52998224725", "+5511987654321"]);
    assert.deepEqual(address, { ...ADDRESS, number: "1580" });
    assert.deepEqual(answers, { Entrega: "Retirar na loja", Recado: 'É "presente" <3' });

    // She never says that she has paid, and touches nothing.
    await shop.mark("paid", order);
    await ana.reaches("order_paid");
    await ana.sees("#buyer", "Av. Paulista, 1580");
    await ana.sees("#buyer", "Retirar na loja");
    await ana.inspectLayout("order-paid-address");
  });

  test("the whole order works with JavaScript off, and no reload wipes the form", async (t) => {
    const shop = await startPixShop(t);
    const ana = await shop.atForm(42, NO_SCRIPT);
    const reloads = async () => (await ana.page.locator('meta[http-equiv="refresh"]').count()) > 0;
    assert.equal(await reloads(), false);
    await sendForm(ana, { ...ANA, email: "ana@example" });
    await ana.sees("#problem");
    assert.equal(await reloads(), false);
    await sendForm(ana, { email: ANA.email });
    await ana.reaches("order_pay");
    await ana.sees("#qr");
    await ana.seesNo("#copy");
    await ana.inspectLayout("order-pay-without-script");
    assert.equal(await reloads(), true);
    await ana.follow("#claim-button");
    await ana.reaches("order_review");
    assert.equal(await reloads(), true);
    await shop.mark("paid", await shop.lastOrder());
    await ana.page.reload();
    await ana.reaches("order_paid");
  });

  test("a buyer changes size before paying, sees each size's price, and finds the order again from the sale's page", async (t) => {
    const shop = await startPixShop(t, { items: [...priced({ 41: 1 }, "799"), ...priced({ 42: 1 })], shipping: "25.00" });
    const ana = await shop.atForm(41, { locale: "es" });
    await ana.follow("#to-line");
    await ana.sees("label:has(#item-42)", /899[.,]90/);
    await ana.inspectLayout("order-swap");
    await ana.choose(42);
    await ana.sees("#total", /924[.,]90/);
    await sendForm(ana, ANA);
    await ana.inspectLayout("order-pay-es");
    await ana.page.goto(shop.vez.page);
    await ana.inspectLayout("order-checkout-es");
    await ana.follow("#checkout");
    await ana.follow("#claim-button");

    await ana.page.goto(`${shop.vez.page}?lang=pt-BR`);
    await ana.sees("#heading", "conferindo");
    await ana.seesNo("#leave");
    await ana.inspectLayout("order-checkout-claimed");
    await ana.follow("#checkout");
    await ana.reaches("order_review");
  });

  test("a cancelled order's unit goes to the waitlist, whose offer ends in the same checkout", async (t) => {
    const shop = await startPixShop(t, { items: priced({ 42: 1 }), shipping: "25.00" }, { mails: true });
    const first = await shop.order(BRUNO);
    await shop.mark("paid", first);
    const ana = await shop.visit((await shop.vez.enlist({ wants: ["42"], ...ANA })).url);
    await ana.sees("#price", reais("924,90"));

    const [cancelled] = await shop.mark("cancelled", first);
    assert.deepEqual([cancelled.state, cancelled.refund_due], ["cancelled", true]);
    const told = await shop.mail(BRUNO, /Reembolso/);
    assert.match(told.text, /cancelou[^]*R\$\s924,90/);
    const bruno = await ana.newTab(linkIn(told));
    await bruno.sees('[data-refund="by_shop"]', reais("924,90"));
    await bruno.inspect("order-cancelled");
    await shop.admin("POST", `/refunds/${(await shop.refunds())[0].id}/resolve`);
    await bruno.wake();
    await bruno.sees('[data-refund="made"]');

    await ana.page.goto(linkIn(await shop.mail(ANA, /sua vez/i)));
    await ana.reaches("entry_offer");
    await ana.sees("#total", reais("924,90"));
    await ana.inspectLayout("order-offer");
    await ana.follow("#accept-button");
    await ana.reaches("order_form");
    assert.deepEqual([await ana.page.inputValue("#name"), await ana.page.inputValue("#email")], [ANA.name, ANA.email]);
    await sendForm(ana, {});
    await shop.mark("paid", await shop.lastOrder());
    await shop.mail(ANA, /confirmado/);
    const { orders, revenue, refunded, refunds_due } = await shop.money();
    assert.deepEqual({ orders, revenue, refunded, refunds_due }, { orders: 1, revenue: 92_490, refunded: 92_490, refunds_due: 0 });
  });

  test("someone who has bought is refused under another e-mail with the same CPF", async (t) => {
    const shop = await startPixShop(t, { checkout: { ask: ["cpf"] } });
    await shop.mark("paid", await shop.order({ ...ANA, cpf: CPF }));
    const again = await shop.atForm(42, { locale: "en" });
    await sendForm(again, { ...ANA, email: "outra@example.com", cpf: CPF.replace(/\D/g, "") });
    await again.sees("#notice", "already bought");
    await again.inspectLayout("order-form-over-limit");
    await sendForm(again, { ...BRUNO, cpf: "111.444.777-35" });
    await again.reaches("order_pay");
    await again.leave();
    await again.reaches("order_ended");
    await again.inspectLayout("order-given-up");
    assert.equal((await shop.vez.stats()).items[42].free, 4);
  });

  test('a buyer whose time ran out in the bank\'s app can still say "I have paid", and gets the order', async (t) => {
    const shop = await startPixShop(t, { checkout: { hold_time: "2s", payment_time: "0s", payment_grace: "0s" } });
    const order = await shop.order(ANA);
    await until("the hold lapses", async () => (await shop.stateOf(order)) === "expired");
    const ana = await shop.visit();
    await ana.page.context().addCookies([{ name: "vez_drop", value: order.token, url: shop.vez.url }]);
    await ana.page.reload();
    await ana.inspectLayout("order-lapsed-in-line");
    await ana.follow("#to-order");
    await ana.reaches("order_ended");
    await ana.seesNo("#pix-code");
    await ana.inspect("order-lapsed");
    await ana.follow("#claim-button");
    await ana.sees("#review", "se ainda houver unidades");
    await ana.inspectLayout("order-review-late");
    assert.equal(await shop.stateOf(order), "to_check");

    // The sale's page invites her to join again, so it must say that her payment is being checked.
    await ana.page.goto(shop.vez.page);
    await ana.sees("#news-claimed");
    await ana.inspectLayout("order-claimed-in-line");
    await shop.mark("paid", order);
    await ana.page.goto(order.order_url);
    await ana.reaches("order_paid");
  });

  test("a buyer is told when the shop does not find the payment, and when it comes with a wrong amount", async (t) => {
    const shop = await startPixShop(t, { items: priced({ 42: 1 }) }, { mails: true });
    const order = await shop.order(ANA);
    const ana = await shop.visit(order.order_url);
    await shop.transfer(order, "short", 89_000);
    await ana.wake();
    await ana.sees('[data-refund="by_shop"]', /valor diferente.*R\$\s890,00/);
    await ana.inspectLayout("order-pay-wrong-amount");
    await ana.follow("#claim-button");

    await shop.mark("unpaid", order);
    await ana.wake();
    await ana.sees("#heading", "não encontrou");
    await ana.sees("#reason", "comprovante");
    await ana.seesNo("#claim");
    await ana.inspectLayout("order-rejected");
    assert.match((await shop.mail(ANA, /não foi confirmado/)).text, new RegExp(`comprovante e o código ${order.code}`));
    assert.equal((await shop.vez.stats()).items[42].free, 1);
  });

  test("a free order asks for the details, and for no payment", async (t) => {
    const shop = await startPixShop(t, { items: priced({ 41: 1, 42: 1 }, 0) }, { mails: true });
    const ana = await shop.atForm();
    await ana.inspectLayout("order-form-free");
    await sendForm(ana, ANA, "#pay");
    await ana.reaches("order_paid");
    await shop.mail(ANA, /confirmado/);
    await shop.mark("cancelled", await shop.lastOrder());
    assert.deepEqual(await shop.refunds(), []);
  });

  test("a sale with its own checkout shows its prices, and sends the buyer to the shop as before", async (t) => {
    const shop = await startPixShop(t, { checkout_url: `${await startShop(t)}/checkout` });
    const ana = await shop.visit();
    await ana.sees("#price", reais("899,90"));
    await ana.join();
    await ana.choose(42);
    const hold = await shop.vez.hold((await ana.reachesShop()).vez_hold);
    assert.deepEqual([hold.amount, hold.currency, hold.order_url], [89_990, "BRL", null]);
    assert.ok(Date.parse(hold.expires_at) - Date.now() <= 90_000);
    await shop.vez.confirm(hold.id);
    await ana.page.goto(shop.vez.page);
    await ana.reaches("done");
    await ana.seesNo("#to-order");
    assert.equal(await shop.stateOf(hold), "paid");
  });
});
