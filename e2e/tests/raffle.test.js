// Draws that people can walk away from: a raffle, and a long lobby.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertCleanAudit, recompute } from "../support/audit.js";
import { fromNow, until } from "../support/lifetime.js";
import { startShop } from "../support/neighbours.js";
import { ANA, BRUNO, CARLA, linkIn, priced, reais, sendForm, startPixShop } from "../support/pix-key.js";
import { sizes } from "../support/vez.js";

const NO_SCRIPT = { javaScriptEnabled: false };
const [DAVI, ELISA] = ["davi", "elisa"].map((name) => ({ email: `${name}@example.com` }));

const startRaffle = (t, settings, waitlist) =>
  startPixShop(t, { items: priced({ 41: 1, 42: 1 }), line: false, waitlist: { draw_at: "2090-03-01 10:00", ...waitlist }, ...settings }, { mails: true });

const published = (vez) => vez.call("GET", "/v1/sales/drop/draw");

/** Brings the draw forward, and gives the numbers in the order that an outsider computes. */
async function draw(vez) {
  const promise = await published(vez);
  await vez.change((sale) => (sale.waitlist.draw_at = fromNow(1)));
  await until("the draw is made", async () => (await published(vez)).seed);
  return recompute(await published(vez), promise.hash).order;
}

/** Enters for size 42 on a new phone, and gives its tab. */
async function enter(shop, { email }, options) {
  const tab = await shop.visit(shop.vez.page, options);
  await tab.enter({ first: 42, email });
  await tab.reaches("entry_unconfirmed");
  return tab;
}

async function confirm(shop, tab, { email }, nth = 1) {
  const mails = await shop.smtp.received(nth, ({ to, subject }) => to === email && /^Confirme/.test(subject));
  await tab.page.goto(linkIn(mails[nth - 1]));
  await tab.follow("#confirm-button");
}

describe("a draw that people walk away from", { concurrency: 2 }, () => {
  test("a raffle tells its winner and the others, and the unit rolls down the published order", async (t) => {
    const shop = await startRaffle(t);
    const { vez } = shop;
    const ana = await shop.visit();
    await ana.sees("#draw-at", "O sorteio será em 01/03/2090 10:00 (UTC−3)");
    await ana.inspect("raffle-form");
    await ana.enter({ first: 42, ...ANA });
    await ana.sees("#panel", "só participa do sorteio se");
    await ana.inspectLayout("raffle-unconfirmed");
    const invitation = await shop.mail(ANA, /^Confirme sua inscrição no sorteio/);
    assert.match(invitation.text, /O sorteio será em 01\/03\/2090 10:00/);
    await ana.page.goto(linkIn(invitation));
    await ana.inspectLayout("raffle-confirm");
    await ana.follow("#confirm-button");
    await ana.sees("#heading", "Você está no sorteio");
    await ana.sees("#number", /^1$/);
    await ana.seesNo("#position");
    assert.doesNotMatch(await ana.page.textContent("#panel"), /lista|prioridade|lugar/);
    await ana.inspect("raffle-entered");
    await ana.page.close();

    for (const person of [BRUNO, CARLA]) {
      const tab = await enter(shop, person, NO_SCRIPT);
      await confirm(shop, tab, person);
      await tab.sees("#heading", "Você está no sorteio");
      await tab.page.close();
    }
    const davi = await enter(shop, DAVI, NO_SCRIPT);
    const twin = await enter(shop, ANA, NO_SCRIPT);
    await confirm(shop, twin, ANA, 2);
    await twin.sees("#heading", "Você já tem uma inscrição");
    await twin.seesNo("#notice");
    await twin.inspectLayout("raffle-duplicate");

    const order = (await draw(vez)).filter((number) => number <= 3);
    const [first, second, third] = order.map((number) => [ANA, BRUNO, CARLA][number - 1]);
    const offer = await shop.mail(first, /^Sua inscrição foi sorteada/);
    assert.match((await shop.mail(second, /^Resultado do sorteio/)).text, /em 1º lugar/);
    const result = await shop.mail(third, /^Resultado do sorteio/);
    assert.match(result.text, /em 2º lugar/);
    const loser = await shop.visit(linkIn(result));
    await loser.sees("#news-drawn");
    await loser.seesPosition(2);
    await loser.inspect("raffle-lost");
    await loser.follow("#to-fairness");
    await loser.sees("#outcome", /posição 3 de 3\.\s+Esta inscrição não recebeu oferta/);
    await loser.inspect("raffle-fairness");
    await loser.page.fill("#number", "4");
    await loser.follow("#check-button");
    await loser.sees("#outcome", "não estava no sorteio");

    await confirm(shop, davi, DAVI);
    await davi.sees("#news-too-late");
    await davi.seesPosition(3);
    await davi.inspectLayout("raffle-too-late");
    const elisa = await shop.visit();
    await elisa.sees("#draw-over");
    await elisa.inspectLayout("raffle-over");
    await elisa.enter({ first: 42, ...ELISA });
    await confirm(shop, elisa, ELISA);
    await elisa.seesPosition(4);

    const winner = await shop.visit(linkIn(offer));
    await winner.sees("#panel", "Sua inscrição foi sorteada");
    await winner.inspect("raffle-won");
    await winner.follow("#accept-button");
    await sendForm(winner, first);
    await winner.follow("#claim-button");
    await shop.mark("unpaid", await shop.lastOrder());

    const next = await shop.visit(linkIn(await shop.mail(second, /^Sua inscrição foi sorteada/)), NO_SCRIPT);
    await next.follow("#accept-button");
    await sendForm(next, second);
    await next.sees("#total", reais("899,90"));
    await shop.mark("paid", await shop.lastOrder());
    assert.doesNotMatch((await shop.mail(second, /^Pedido .* confirmado/)).text, /ingresso/);
    const told = shop.smtp.accepted.filter(({ subject }) => /^Resultado/.test(subject)).map(({ to }) => to);
    assert.deepEqual(told.sort(), [second.email, third.email].sort());
    await assertCleanAudit(t, vez);
  });

  test("with the shop's own checkout, an open page shows the result, and a declined offer rolls down", async (t) => {
    const site = await startShop(t);
    const shop = await startRaffle(t, { currency: undefined, items: sizes({ 41: 1, 42: 1 }), checkout_url: `${site}/checkout` }, { confirm: false });
    const { vez } = shop;
    const tabs = [];
    for (const { email } of [ANA, BRUNO, CARLA]) {
      tabs.push(await shop.visit());
      await tabs.at(-1).enter({ first: 42, email });
      await shop.mail({ email }, /^Você está no sorteio/);
    }
    await tabs[2].leave();
    await tabs[2].sees("#reason", "de novo até o sorteio");

    const [first, second] = (await draw(vez)).filter((number) => number <= 2).map((number) => number - 1);
    for (const tab of tabs) await tab.wake();
    await tabs[second].seesPosition(1);
    await tabs[first].follow("#decline-leave");
    await shop.mail([ANA, BRUNO][second], /^Sua inscrição foi sorteada/);
    await tabs[second].wake();
    await tabs[second].follow("#accept-button");
    await vez.confirm((await tabs[second].reachesShop()).vez_hold);
    await assertCleanAudit(t, vez);
  });

  test("people who verified an address and left a long lobby are called back, and do not expire before that", async (t) => {
    const line = { order: "arrival", away_after: "1s", place_ttl: "2m" };
    const lobby = { items: priced({ 42: 1 }), identity: ["email"], lobby_opens_at: fromNow(-86_400), opens_at: fromNow(86_400), line };
    const shop = await startPixShop(t, lobby, { mails: true });
    const { vez } = shop;
    const ana = await shop.visit();
    await ana.join({ email: ANA.email });
    await ana.page.goto(linkIn(await shop.mail(ANA, /^Confirme o seu e-mail/)));
    await ana.follow("#verify-button");
    await ana.sees("#panel", /Você pode fechar esta página.* 2 min para voltar/);
    await ana.inspect("lobby-called");
    await ana.page.close();
    for (const person of [BRUNO, CARLA, DAVI]) {
      await vez.call("POST", "/v1/sales/drop/place", null, { email: person.email });
      await fetch(linkIn(await shop.mail(person, /./)), { method: "POST", redirect: "manual" });
    }

    await vez.change((sale) => (sale.opens_at = fromNow(2)));
    const call = await shop.mail(ANA, /^Sua vez está perto/);
    const laptop = await shop.visit(linkIn(call), NO_SCRIPT);
    await laptop.sees("#heading", "Volte para o seu lugar");
    await laptop.inspectLayout("lobby-call-link");
    await laptop.follow("#verify-button");
    await laptop.reaches("choosing");

    // One unit is worth three calls. The fourth person is as silent as the two who now expire.
    await vez.change((sale) => (sale.line.place_ttl = "2s"));
    await until("those who were called expire", async () => (await vez.places()).expired >= 2);
    assert.deepEqual(await vez.places(), { choosing: 1, expired: 2, standby: 1 });
    assert.equal(shop.smtp.accepted.filter(({ to }) => to === DAVI.email).length, 1);
    await assertCleanAudit(t, vez);
  });
});
