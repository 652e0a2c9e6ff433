// What the operator of a shop with only a Pix key does with orders, through the API.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ADDRESS, ANA, BRUNO, CARLA, priced, reais, startPixShop } from "../support/pix-key.js";

const CPF = "529.982.247-25";
const BRIEF = { hold_time: "2s", payment_time: "0s", payment_grace: "0s" };

const refundsOf = async (shop) => (await shop.refunds()).map(({ code, reason, amount, automatic }) => [code, reason, amount, automatic]);

async function assertAuditAddsUp(shop, received) {
  const { findings, money } = await shop.admin("GET", "/audit");
  assert.deepEqual(findings.first, []);
  assert.deepEqual([money.received, money.orders + money.refunded + money.refunds_due], [received, received]);
}

describe("the orders of a shop with a Pix key", { concurrency: 2 }, () => {
  test("paying answers with the code, the same one each time, and names the field that is wrong", async (t) => {
    const shop = await startPixShop(t, { per_person: 3, fee: "0.10", shipping: "0.20", checkout: { ask: ["address"] } });
    const hold = await shop.hold({ 41: 1, 42: 2 });
    assert.deepEqual([hold.amount, hold.currency], [3 * 89_990 + 3 * 10 + 20, "BRL"]);
    for (const [buyer, field] of [
      [undefined, "buyer"],
      [{ ...ANA, name: " " }, "buyer.name"],
      [ANA, "buyer.address.postal_code"],
      [{ ...ANA, address: { ...ADDRESS, city: "" } }, "buyer.address.city"],
    ]) {
      const { status, body } = await hold.pay(buyer);
      assert.deepEqual([status, body.field], [400, field]);
    }
    const [first, second] = [await hold.pay({ ...ANA, address: ADDRESS }), await hold.pay()];
    assert.deepEqual([first.status, first.body.amount], [201, hold.amount]);
    assert.deepEqual([second.body.pix_code, second.body.expires_at], [first.body.pix_code, first.body.expires_at]);
  });

  test("per_person counts the e-mail, the CPF and the phone of open and paid orders, and not of those that ended", async (t) => {
    const shop = await startPixShop(t);
    const first = await shop.order({ ...ANA, cpf: CPF, phone: "11 98765-4321" });
    const second = await shop.hold();
    const same = [{ email: "ANA@example.com" }, { cpf: "52998224725" }, { phone: "+55 (11) 98765-4321" }];
    for (const detail of same) assert.equal((await second.pay({ ...BRUNO, ...detail })).status, 409, JSON.stringify(detail));
    await shop.mark("paid", first);
    assert.equal((await second.pay(ANA)).status, 409);
    await shop.mark("cancelled", first);
    assert.equal((await second.pay(ANA)).status, 201);
  });

  test('"I have paid" keeps the unit for review_time and no longer, and the buyer is told', async (t) => {
    const shop = await startPixShop(t, { items: priced({ 42: 1 }), checkout: { ...BRIEF, review_time: "3s" } }, { mails: true });
    const order = await shop.order(ANA);
    const { expires_at } = await order.claim();
    assert.ok(expires_at > order.expires_at);
    assert.equal((await order.claim()).expires_at, expires_at);

    assert.match((await shop.mail(ANA, /não foi confirmado/)).text, /terminou antes de confirmarmos/);
    assert.equal((await shop.vez.stats()).items[42].free, 1);
    assert.equal(await shop.stateOf(order), "to_check", "the operator must still look for the payment");
    await shop.mark("unpaid", order);
    assert.deepEqual([await shop.stateOf(order), (await shop.money()).to_check], ["expired", 0]);
  });

  test("a payment that is late, doubled or of a wrong amount is listed as a refund, and its buyer is told", async (t) => {
    const shop = await startPixShop(t, { items: priced({ 42: 1 }) }, { mails: true });
    const late = await shop.order(ANA);
    await late.giveUp();
    const bought = await shop.order(BRUNO);
    await shop.transfer(bought, "short", 8_999);
    assert.equal(await shop.stateOf(bought), "awaiting_payment");
    for (const reference of ["first", "first", "second"]) await shop.transfer(bought, reference, 89_990);
    for (let times = 0; times < 2; times++) {
      assert.deepEqual(await shop.mark("paid", late), [{ id: late.id, state: "expired", refund_due: true, error: null }]);
    }

    assert.deepEqual((await refundsOf(shop)).sort(), [
      [late.code, "too_late", 89_990, false],
      [bought.code, "wrong_amount", 8_999, false],
      [bought.code, "already_paid", 89_990, false],
    ].sort());
    assert.match((await shop.mail(ANA, /Reembolso/)).text, /depois do fim da reserva/);
    const told = await shop.smtp.received(2, ({ to, subject }) => to === BRUNO.email && /Reembolso/.test(subject));
    assert.match(told.find(({ text }) => /valor diferente/.test(text)).text, reais("89,99"));
    assert.match(told.find(({ text }) => /duas vezes/.test(text)).text, reais("899,90"));
    const { revenue, refunds_due, refunds_to_make } = await shop.money();
    assert.deepEqual([revenue + refunds_due, refunds_to_make], [3 * 89_990 + 8_999, 3]);
    await assertAuditAddsUp(shop, 3 * 89_990 + 8_999);
  });

  test("orders are found by name, code, e-mail, CPF, phone and state, and marked many at once", async (t) => {
    const shop = await startPixShop(t);
    const [ana, bruno, carla] = [await shop.order({ ...ANA, cpf: CPF }), await shop.order({ ...BRUNO, phone: "31 98765-4321" }), await shop.order(CARLA)];
    await shop.hold();
    await bruno.claim();
    const found = async (query) => (await shop.orders(new URLSearchParams(query))).map(({ hold }) => hold.code);
    for (const [query, ...orders] of [
      [{}, ana, bruno, carla],
      [{ q: "conceicao ANA" }, ana],
      [{ q: "Araújo" }, bruno],
      [{ q: ` ${carla.code.toLowerCase()} ` }, carla],
      [{ q: carla.txid }, carla],
      [{ q: "bruno@example" }, bruno],
      [{ q: CPF }, ana],
      [{ q: "(31) 98765-4321" }, bruno],
      [{ q: "Daniela" }],
      [{ state: "to_check" }, bruno],
      [{ state: "to_check", q: "carla" }],
    ]) {
      assert.deepEqual(await found(query), orders.map(({ code }) => code), JSON.stringify(query));
    }
    const { next } = await shop.admin("GET", "/orders?limit=2");
    assert.deepEqual(await found({ after: next }), [carla.code]);

    assert.deepEqual((await shop.mark("paid", ana, bruno)).map(({ state }) => state), ["paid", "paid"]);
    const marked = await shop.mark("delivered", carla, { id: "none" }, ana);
    assert.deepEqual(marked.map(({ state, error }) => state ?? Boolean(error)), [true, true, "delivered"]);
    assert.deepEqual(await found("state=paid&state=delivered"), [ana.code, bruno.code]);
  });

  test("the export has what is to be shipped, in a Brazilian spreadsheet's form, and formulas stay text", async (t) => {
    const shop = await startPixShop(t, { shipping: "125.10", checkout: { questions: [{ label: "Recado", optional: true }] } });
    const address = { ...ADDRESS, street: "@SUM(A1)", complement: "-2+3" };
    const order = await shop.order({ ...ANA, name: "=1+1", cpf: "012.345.678-90", phone: "11 98765-4321", address, answers: { Recado: "+cmd|calc" } });
    await shop.order(BRUNO);
    await shop.mark("paid", order);

    const rowsOf = async (query) => (await shop.admin("GET", `/orders/export${query}`)).trim().split(/\r?\n/).map((line) => line.split(";"));
    const [header, cells, ...others] = await rowsOf("");
    assert.deepEqual(others, []);
    for (const cell of cells) assert.doesNotMatch(cell, /^"?[=+\-@]/);
    const row = Object.fromEntries(header.map((name, column) => [name, cells[column].replaceAll('"', "")]));
    assert.deepEqual(
      [row.code, row.state, row.name, row.cpf, row.items, row.postal_code, row.city, row.total, row.Recado],
      [order.code, "paid", "'=1+1", "012.345.678-90", "1 x 42", "01310-100", "São Paulo", "1025,00", "'+cmd|calc"],
    );
    assert.equal((await rowsOf("?all=true")).length, 3);
  });

  test("an order keeps its own details, and a person's export and erasure cover them", async (t) => {
    const shop = await startPixShop(t, { per_person: 2, checkout: { ask: ["address"], questions: [{ label: "Recado" }] } });
    const details = (street) => ({ ...ANA, address: { ...ADDRESS, street }, answers: { Recado: "Tocar a campainha" } });
    const first = await shop.order({ ...details("Rua Errada"), cpf: CPF });
    await first.pay({ ...details("Rua das Flores"), cpf: CPF });
    const second = await shop.order(details("Rua do Trabalho"));
    await shop.mark("paid", first, second);
    assert.deepEqual((await shop.orders()).map(({ hold }) => hold.buyer.address.street), ["Rua das Flores", "Rua do Trabalho"]);

    const person = async (action) => (await shop.vez.request("POST", `/v1/admin/people/${action}`, { as: "admin", body: { email: ANA.email } })).body;
    const exported = await person("export");
    assert.deepEqual(exported.holds.map(({ code }) => code).sort(), [first.code, second.code].sort());
    for (const detail of ["Rua das Flores", "Rua do Trabalho", "campainha", "52998224725"]) assert.ok(JSON.stringify(exported).includes(detail), detail);

    assert.ok((await person("erase")).erased >= 2);
    const page = await shop.vez.request("GET", new URL(first.order_url).pathname);
    assert.ok(page.body.includes(first.code));
    const stored = readdirSync(shop.vez.folder).filter((name) => name.startsWith("vez.db")).map((name) => readFileSync(join(shop.vez.folder, name), "utf8"));
    const left = [page.body, JSON.stringify(await shop.orders()), await shop.admin("GET", "/orders/export"), shop.vez.log, ...stored];
    for (const text of left) assert.doesNotMatch(text, /Conceição|ana@example|Rua (Errada|d)|campainha|52998224725/);
    assert.equal((await shop.money()).revenue, 2 * 89_990);
  });

  test("an order that is being checked, and its Pix code, outlive a crash", async (t) => {
    const shop = await startPixShop(t, {}, { mails: true });
    const order = await shop.order(ANA);
    const { pix_code } = (await order.pay()).body;
    await order.claim();
    await shop.vez.crash();
    await shop.vez.start();
    assert.equal((await order.pay()).body.pix_code, pix_code);
    assert.equal(await shop.stateOf(order), "to_check");
    await shop.mark("paid", order);
    await shop.mail(ANA, /confirmado/);
    await assertAuditAddsUp(shop, 89_990);
  });
});
