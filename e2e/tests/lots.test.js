// A festival with a quota, lots and tickets, as a buyer on a phone sees it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertCleanAudit } from "../support/audit.js";
import { scan } from "../support/camera.js";
import { fromNow, until } from "../support/lifetime.js";
import { ANA, BRUNO, linkIn, reais, sendForm, startPixShop } from "../support/pix-key.js";

const lot = (number, full, end) => ({ name: `${number}º lote`, prices: { inteira: full, meia: full / 2 }, ...end });

/** Half tickets have a stock of their own, within the quota. */
function startFestival(t, size, lots) {
  const items = [
    { id: "inteira", name: "Pista inteira" },
    { id: "meia", name: "Pista meia-entrada", stock: 3 },
  ];
  return startPixShop(t, { title: "Festival Aurora", per_person: 4, items, quotas: [{ id: "pista", size, items: ["inteira", "meia"], lots }] }, { mails: true });
}

async function takeTurn(shop, options) {
  const tab = await shop.visit(shop.vez.page, options);
  await tab.join();
  await tab.reaches("choosing");
  return tab;
}

async function fill(tab, prefix, quantities) {
  for (const [item, quantity] of Object.entries(quantities)) await tab.page.fill(`#${prefix}-${item}`, String(quantity));
}

/** Ends a lot by its time, and waits until the next one has begun. */
async function endLot(vez, index) {
  await vez.change((sale) => (sale.quotas[0].lots[index].until = fromNow(1)));
  await until("the lot turns", async () => (await vez.call("GET", "/v1/sales/drop")).lots[0].name === `${index + 2}º lote`);
}

const billOf = async (tab) => (await tab.page.locator("#items li").allInnerTexts()).map((line) => line.replace(/\s+/g, " "));

describe("lots", { concurrency: 2 }, () => {
  test("an order that is split across lots is asked about, and once paid has a ticket for each person", async (t) => {
    const shop = await startFestival(t, 10, [lot(1, 200, { size: 3 }), lot(2, 260, { size: 4, until: "2090-03-01 00:00" }), lot(3, 320)]);
    const ana = await shop.visit();
    await ana.sees("#price", /A partir de R\$\s100,00/);
    await ana.sees("#lot-1", /1º lote · até esgotar\s*Depois: 2º lote, a partir de R\$\s130,00/);
    await ana.inspect("lots-join");
    await ana.join();
    await ana.reaches("choosing");
    await ana.sees("label:has(#item-inteira)", reais("200,00"));
    await ana.sees("label:has(#item-meia)", reais("100,00"));
    await fill(ana, "item", { inteira: 2, meia: 2 });
    await ana.follow("#hold");
    await ana.sees("#new-total", reais("630,00"));
    await ana.inspect("lots-split");
    assert.deepEqual(await shop.vez.holds(), []);

    await shop.admin("PUT", "/message", { text: "Os portões abrem às 14h." });
    await ana.wake();
    await ana.sees("#message");
    await ana.follow("#agree");
    await ana.reaches("order_form");
    const bill = ["2 × Pista inteira 1º lote R$ 400,00", "1 × Pista meia-entrada 1º lote R$ 100,00", "1 × Pista meia-entrada 2º lote R$ 130,00", "Total R$ 630,00"];
    assert.deepEqual(await billOf(ana), bill);
    await ana.inspectLayout("lots-order");
    await sendForm(ana, ANA);
    await ana.seesNo("#ticket-1");

    const bruno = await takeTurn(shop);
    await bruno.sees("#lot-1", /2º lote · até 01\/03\/2090 00:00 \(UTC−3\), ou até esgotar\s*Depois: 3º lote, a partir de R\$\s160,00/);
    await bruno.sees("label:has(#item-meia)", "Só 1 em estoque");
    await bruno.inspectLayout("lots-second");

    const order = await shop.lastOrder();
    await shop.mark("paid", order);
    const mail = await shop.mail(ANA, /confirmado/);
    assert.match(mail.text, /2 × Pista inteira, 2 × Pista meia-entrada, no total de R\$\s630,00\. Seus ingressos/);
    await ana.page.goto(linkIn(mail));
    await ana.sees("#ticket-4", /Pista meia-entrada\s*4 de 4/);
    const { tickets } = await shop.vez.hold(order.id);
    assert.equal(new Set(tickets.map(({ url }) => url)).size, 4);
    const code = await scan(ana, "#ticket-3");
    assert.equal(code, tickets[2].url);
    const door = new URL((await fetch(code, { redirect: "manual" })).headers.get("Location"), code);
    assert.equal(door.href, `${shop.vez.url}/admin#/sales/drop/door/${tickets[2].id}`);
    assert.equal((await shop.admin("POST", "/tickets/admit", { ticket: code })).result, "admitted", "opening the link used the ticket");
    await ana.page.reload();
    await ana.sees(".ticket:has(.used)", /3 de 4.*entrada registrada/);
    await ana.inspect("lots-tickets");

    await shop.vez.cancel(order.id);
    await ana.page.reload();
    await ana.seesNo("#ticket-1");
    await assertCleanAudit(t, shop.vez);
  });

  test("a price that rises on the screen is asked about, with and without JavaScript, and a hold keeps its price", async (t) => {
    const shop = await startFestival(t, 10, [lot(1, 200, { until: fromNow(3600) }), lot(2, 260)]);
    const [ana, bruno, carla] = [await takeTurn(shop), await takeTurn(shop, { javaScriptEnabled: false }), await takeTurn(shop)];
    for (const tab of [ana, bruno, carla]) await fill(tab, "item", { inteira: 1 });
    await carla.follow("#hold");
    await endLot(shop.vez, 0);

    // The update may have come a moment before the tap.
    await ana.wake();
    await ana.sees("label:has(#item-inteira)", reais("260,00"));
    for (const tab of [ana, bruno]) {
      await tab.follow("#hold");
      await tab.sees("#notice", "O total é maior");
      await tab.sees("#agree", reais("260,00"));
    }
    assert.equal((await shop.vez.holds()).length, 1);
    await bruno.follow("#agree");
    await bruno.sees("#total", reais("260,00"));
    await fill(ana, "item", { inteira: 0, meia: 1 });
    await ana.follow("#hold");
    await ana.sees("#total", reais("130,00"));
    await carla.page.reload();
    assert.deepEqual(await billOf(carla), ["1 × Pista inteira 1º lote R$ 200,00", "Total R$ 200,00"]);
    await carla.page.goto(shop.vez.page);
    await carla.sees("#change #price", /R\$\s130,00\s*2º lote/);
    await carla.inspectLayout("lots-change");
    await assertCleanAudit(t, shop.vez);
  });

  test("a mix waits until all of it is free, and returned units are offered at the current price", async (t) => {
    const shop = await startFestival(t, 4, [lot(1, 200, { size: 4 }), lot(2, 260, { until: fromNow(3600) }), lot(3, 320)]);
    const { vez } = shop;
    const [first, second] = [await vez.sell({ inteira: 3 }), await vez.sell({ meia: 1 })];
    const bruno = await shop.visit();
    await bruno.sees("#heading", "Esgotou");
    await bruno.sees("#lot-1", /^\s*2º lote\s*$/);
    await bruno.join();
    await bruno.follow("#to-waitlist");
    await bruno.sees("label:has(#mix-meia)", reais("130,00"));
    await bruno.inspect("lots-mix-form");
    await bruno.enter(BRUNO);
    await bruno.sees("#problem", "pelo menos uma opção");
    await fill(bruno, "mix", { inteira: 3, meia: 2 });
    await bruno.enter({});
    await bruno.sees("#notice", /limite/);
    await fill(bruno, "mix", { inteira: 2 });
    await bruno.enter({});
    await bruno.sees("#wanted", /Pista inteira\s*2 unidades\s*Pista meia-entrada\s*2 unidades/);
    await bruno.inspectLayout("lots-mix-waiting");
    await bruno.follow("#to-change");
    assert.deepEqual([await bruno.page.inputValue("#mix-inteira"), await bruno.page.inputValue("#mix-meia")], ["2", "2"]);

    await vez.cancel(first);
    await bruno.follow("#to-entry");
    await bruno.reaches("entry_waiting");
    await vez.cancel(second);
    const mail = await shop.mail(BRUNO, /sua vez/);
    assert.match(mail.text, /2 × Pista inteira, 2 × Pista meia-entrada/);
    const plain = await shop.visit(linkIn(mail), { javaScriptEnabled: false });
    await bruno.wake();
    await bruno.sees("#total", reais("780,00"));
    await bruno.seesNo("#quantity");
    await bruno.inspect("lots-mix-offer");

    await endLot(vez, 1);
    await bruno.wake();
    await bruno.sees("#total", reais("960,00"));
    for (const tab of [bruno, plain]) {
      await tab.follow("#accept-button");
      await tab.sees("#notice", "O total é maior");
      await tab.sees("#total", reais("960,00"));
    }
    await plain.inspectLayout("lots-offer-dearer");
    await plain.follow("#accept-button");
    assert.deepEqual(await billOf(plain), ["2 × Pista inteira 3º lote R$ 640,00", "2 × Pista meia-entrada 3º lote R$ 320,00", "Total R$ 960,00"]);
    await assertCleanAudit(t, vez);
  });
});
