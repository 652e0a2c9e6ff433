// A raffle of sneakers in six sizes, from the first entry to the export of orders. People have only their e-mail.
//
// It has 240 entries for 24 pairs. With FULL_SIZE=1 it has 20,000 for 120.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { email, range } from "../support/channels.js";
import { IS_FULL_SIZE, OFFER, inTurn, startCrowdSale } from "../support/crowd-sale.js";
import { sum } from "../support/gateway.js";
import { until } from "../support/lifetime.js";

const ENTRIES = IS_FULL_SIZE ? 20_000 : 240;
const STOCK = IS_FULL_SIZE ? { 38: 10, 39: 15, 40: 25, 41: 30, 42: 25, 43: 15 } : { 38: 2, 39: 3, 40: 5, 41: 6, 42: 5, 43: 3 };
const SIZES = Object.keys(STOCK);
const PAIRS = sum(Object.values(STOCK));
const PRICE = 89990;
/** Some winners let an offer or a hold run out. A slow machine adds others, which changes no assertion. */
const SHORT_TIME = IS_FULL_SIZE ? "30s" : "4s";

const SETTINGS = {
  items: SIZES.map((id) => ({ id, stock: STOCK[id], price: PRICE / 100 })),
  line: false,
  checkout: { hold_time: SHORT_TIME },
  waitlist: { draw_at: new Date(Date.now() + 48 * 3_600_000).toISOString(), offer_time: SHORT_TIME },
};

const [CONFIRM, ENTERED, RESULT] = [/open the link and confirm/, /You are in the draw/, /has been made.* You are number ([\d,]+)/];

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** Of each 20 entries, two are never confirmed, and two are one person's, for different sizes. */
function entrants() {
  return range((ENTRIES / 20) * 19).map((number) => ({
    email: email(number),
    sizes: range(number % 19 === 0 ? 2 : 1).map((more) => SIZES[(number + more) % SIZES.length]),
    confirms: number % 19 < 17,
  }));
}

/** Gives the entries. */
async function enter(sale, { email, sizes }) {
  const entries = [];
  for (const size of sizes) entries.push(await sale.visitor("POST", "/entry", undefined, { wants: [size], email }));
  return entries;
}

/** Presses the button behind each of the person's links. Only the first entry is to count, and the person gets its `number`, `size` and `token`. */
async function confirm(sale, person) {
  const [first, ...others] = await sale.inboxes.received(person.email, CONFIRM, person.sizes.length);
  const { number, wants, state, passed_over } = await sale.visitor("POST", "/entry/confirm", first.token);
  assert.deepEqual([state, passed_over], ["waiting", null]);
  Object.assign(person, { number, size: wants[0], token: first.token });
  for (const { token } of others) assert.equal((await sale.visitor("POST", "/entry/confirm", token)).state, "left");
}

/** For each size, its people in the order that docs/internals/audit.md gives. */
function drawnOrder({ seed, last }, people) {
  const lots = people.map((person) => ({ person, lot: sha256(`${seed}:${last}:${person.number}`) }));
  const order = lots.sort((a, b) => (a.lot < b.lot ? -1 : 1)).map(({ person }) => person);
  return Object.fromEntries(SIZES.map((size) => [size, order.filter((person) => person.size === size)]));
}

/** What a winner does depends on their `index` in their size. Only those of the first round let time run out, which keeps the test short. */
async function answerOffer(sale, person, index, token) {
  const isFirstRound = index < STOCK[person.size];
  if (isFirstRound && index % 5 === 0) return;
  const { offer } = await sale.visitor("GET", "/entry", token);
  if (!offer) return;
  assert.deepEqual([offer.items, offer.amount], [{ [person.size]: 1 }, PRICE]);
  if (index % 5 === 2) return sale.visitor("POST", "/entry/decline", token, { offer: offer.id, stay: false }, ["offer_gone"]);
  const { refused } = await sale.visitor("POST", "/entry/accept", token, { offer: offer.id, max_amount: offer.amount }, ["offer_gone"]);
  if (refused || (isFirstRound && index % 5 === 3)) return;
  const charge = await sale.startPaying("entry", token, person.email);
  person.hasPaid = Boolean(charge) && sale.mp.pay(charge);
}

test(`a raffle of ${ENTRIES} entries sells its ${PAIRS} pairs in the drawn order, through a crash`, async (t) => {
  const sale = await startCrowdSale(t, SETTINGS);
  const { inboxes } = sale;
  const promised = await sale.visitor("GET", "/draw");
  assert.equal(promised.seed, null);

  const people = entrants();
  const [confirmed, silent] = [true, false].map((does) => people.filter(({ confirms }) => confirms === does));
  await Promise.all([
    inTurn(people, async (person) => {
      for (const { state, position, offer } of await enter(sale, person)) assert.deepEqual([state, position, offer], ["waiting", null, null]);
    }),
    inTurn(confirmed, (person) => confirm(sale, person)),
  ]);
  const receipt = await sale.visitor("GET", "/entry/receipt", confirmed.at(-1).token);
  await sale.settled();

  await t.test("before the draw, each confirmed person counts once, and nothing is offered", async () => {
    const { supply, items, unconfirmed } = await sale.stats();
    for (const size of SIZES) {
      assert.deepEqual([supply[size].entries, items[size].free], [confirmed.filter((person) => person.size === size).length, STOCK[size]], size);
    }
    assert.equal(unconfirmed, silent.length);
    assert.deepEqual(people.filter(({ email, confirms }) => inboxes.of(email, ENTERED).length !== Number(confirms)), []);
  });

  const drawn = until("the draw is made", async () => {
    const draw = await sale.visitor("GET", "/draw");
    return draw.seed && { draw, order: drawnOrder(draw, confirmed) };
  });
  sale.onOffer(async (address, token) => {
    const person = confirmed.find(({ email }) => email === address) ?? assert.fail(`${address} got an offer, and was not in the draw`);
    await answerOffer(sale, person, (await drawn).order[person.size].indexOf(person), token);
  });
  await sale.admin("PATCH", "", { waitlist: { draw_at: new Date().toISOString() } });
  const { draw, order } = await drawn;

  const late = SIZES.map((size, index) => ({ email: email(ENTRIES + index), sizes: [size] }));
  for (const person of late) await enter(sale, person);
  await until("a result is told", () => confirmed.some(({ email }) => inboxes.of(email, RESULT).length));
  await sale.crashAndRestart();
  await sale.reaches("the pairs sold", ({ unsold }) => PAIRS - unsold, PAIRS);
  await sale.settled();
  late.push(silent[0]);
  for (const person of late) await confirm(sale, person);

  const orders = await sale.exportedOrders();
  /** For each size, how far down the drawn order its pairs went. */
  const reached = Object.fromEntries(SIZES.map((size) => [size, order[size].findLastIndex(({ hasPaid }) => hasPaid) + 1]));
  const others = (size) => order[size].slice(reached[size]);

  await t.test("the draw has the promised seed and every entry, also after the crash", async () => {
    assert.deepEqual([sha256(draw.seed), draw.first, draw.last], [promised.hash, 1, ENTRIES]);
    assert.deepEqual(await sale.visitor("GET", "/draw"), draw);
  });

  await t.test("offers went down the drawn order of each size, and the export has those who paid", () => {
    assert.equal(orders.length, PAIRS);
    for (const size of SIZES) {
      const offers = order[size].map(({ email }) => inboxes.of(email, OFFER).length);
      assert.deepEqual(offers, order[size].map((_, index) => Number(index < reached[size])), size);
      assert.ok(reached[size] > STOCK[size], `no pair of size ${size} rolled down`);

      const rows = orders.filter(({ items }) => items[size]).map(({ email, state, quantity, total }) => [email, state, quantity, total]);
      const buyers = order[size].filter(({ hasPaid }) => hasPaid).map(({ email }) => [email, "paid", 1, PRICE]);
      assert.deepEqual([rows.length, rows.sort()], [STOCK[size], buyers.sort()], size);
    }
  });

  await t.test("everyone else in the draw was told once where they stand", () => {
    for (const size of SIZES) {
      for (const [ahead, { email }] of others(size).entries()) {
        const told = inboxes.of(email, RESULT).map(({ text }) => Number(text.match(RESULT)[1].replaceAll(",", "")));
        // Pairs were rolling down while the messages went out.
        const [now, atTheDraw] = [ahead + 1, ahead + 1 + reached[size] - STOCK[size]];
        assert.ok(told.length === 1 && now <= told[0] && told[0] <= atTheDraw, `${email} was told [${told}], and went from ${atTheDraw} to ${now}`);
      }
    }
    assert.deepEqual([...silent, ...late].filter(({ email }) => inboxes.of(email, RESULT).length), []);
  });

  await t.test("the list is in the drawn order, and those who entered or confirmed late are behind it", async () => {
    const positions = new Map((await sale.list("/entries")).map(({ number, position }) => [number, position]));
    for (const size of SIZES) assert.deepEqual(others(size).map(({ number }) => positions.get(number)), others(size).map((_, ahead) => ahead + 1), size);
    for (const { email, number, size } of late) assert.ok(positions.get(number) > others(size).length, `${email} is at ${positions.get(number)}`);
  });

  await t.test("the audit is clean, and agrees with a receipt from before the draw", async () => {
    await sale.exportJournal();
    const { status, findings, draws, money, receipt_agrees, events } = await sale.audit(receipt);
    assert.deepEqual([status, findings.first, receipt_agrees, receipt.number], [0, [], true, confirmed.at(-1).number]);
    assert.deepEqual(draws, [{ hash: promised.hash, seed: draw.seed, of: "entry", places: confirmed.length }]);
    const received = sum(sale.mp.charges.map(({ paid }) => paid));
    assert.deepEqual(money, { currency: "BRL", received, orders: PAIRS * PRICE, refunded: 0, refunds_due: 0, sold_by_shop: 0 });
    t.diagnostic(`Centavos: ${received}. ${events} events`);
  });

  t.diagnostic(`${ENTRIES} entries by ${people.length} people, ${confirmed.length} of them in the draw`);
  t.diagnostic(`${sum(Object.values(reached))} offers for ${PAIRS} pairs. ${inboxes.count} e-mails`);
});
