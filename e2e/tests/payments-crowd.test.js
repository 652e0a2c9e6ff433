// A thousand buyers, two providers that misbehave in every way, and a server that is killed again and again.
//
// SEED chooses what the buyers do, the faults and the times of the kills. Their order still depends on the machine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WAYS, endsAfter, startCardSale } from "../support/card-sale.js";
import { email, range } from "../support/channels.js";
import { returnedOf, seeded, sum } from "../support/gateway.js";
import { PATIENCE_MS, until } from "../support/lifetime.js";

const SEED = process.env.SEED ?? "1";
const BUYERS = 1000;
/** How many may be on their way to a charge at once, so that a slow machine takes longer and loses nobody. */
const AT_ONCE = 40;
const ARRIVALS_MS = 20_000;
const KILLS = 12;
const OUTAGE_MS = 2500;
const CHAOS = { before: 0.03, after: 0.03, slow: 0.03, lost: 0.25, repeated: 0.2, delayed: 0.3 };
/** Those who miss the rare item take the other. */
const ITEMS = [
  { id: "rare", stock: 150, price: 899.9 },
  { id: "plain", stock: 2 * BUYERS, price: 133.33 },
];

async function paysTwice({ review, another, pay }) {
  if (!review()) return;
  (await another())?.pay();
  pay();
}

async function paysLate({ review, ended, pay }) {
  if (!review()) return;
  await ended();
  await sleep(500);
  pay();
}

const paysAndThen = (next) => async (paying) => {
  if (!paying.pay()) return;
  await paying.ended();
  await next(paying);
};

/** What a buyer does once they have a charge, and how many of a hundred do it. */
const HABITS = {
  pays: [55, ({ pay }) => pay()],
  "walks away": [8, () => {}],
  "changes the method": [6, async ({ another }) => (await another())?.pay()],
  "pays twice": [6, paysTwice],
  "pays as the charge is cancelled": [4, ({ charge }) => (charge.paysAtTheEnd = true)],
  "pays late": [6, paysLate],
  "pays too little": [3, ({ charge, pay }) => pay({ amount: charge.amount - 1 })],
  "pays in another currency": [1, ({ pay }) => pay({ currency: "MXN" })],
  "is cancelled by the operator": [5, paysAndThen(({ cancel }) => cancel())],
  "is refunded at the provider": [2, paysAndThen(({ takeBack }) => takeBack("refund"))],
  "gets a part back there": [2, paysAndThen(({ takeBack }) => takeBack("refund", 1999))],
  "charges back": [2, paysAndThen(({ takeBack }) => takeBack("chargeBack"))],
};
const LOTS = Object.values(HABITS).flatMap(([count, habit]) => range(count).map(() => habit));

const pick = (random, choices) => choices[Math.floor(random() * choices.length)];

/** Repeats a request, as a page would, until the server is there to answer it. */
async function insist(vez, method, path, as, body) {
  let reply;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    reply = await vez.request(method, path, { as, body }).catch((error) => ({ status: 503, body: String(error.cause) }));
    if (reply.status === 503) continue;
    assert.ok(reply.status < 500, `${method} ${path} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply;
  }
  throw new Error(`${method} ${path} with ${JSON.stringify(body)} kept failing with ${JSON.stringify(reply.body)}`);
}

/** Holds the first of these wishes that is in stock, and gives the place's token and the hold. */
async function getHold(vez, wishes) {
  const { token } = (await insist(vez, "POST", "/v1/sales/drop/place")).body;
  const hold = await until("a buyer has a hold", async () => {
    const { state, hold } = (await insist(vez, "GET", "/v1/sales/drop/place", token)).body;
    if (state !== "choosing") return hold;
    const items = wishes.length > 1 ? wishes.shift() : wishes[0];
    const { status, body } = await insist(vez, "POST", "/v1/sales/drop/place/hold", token, { items });
    return status < 300 && body;
  });
  return { token, hold };
}

/** One buyer's visit. `leaveDoor` lets the next one in. */
async function shop(sale, number, leaveDoor) {
  const [{ vez }, random] = [sale, seeded(`${SEED} buyer ${number}`)];
  const [habit, way] = [pick(random, LOTS), pick(random, Object.values(WAYS))];
  // A late payment goes back only if its unit is gone.
  const wishes = [...(random() < 0.3 || habit === paysLate ? [{ rare: 1 }] : []), { plain: random() < 0.2 ? 2 : 1 }];
  const { token, hold } = await getHold(vez, wishes);

  async function start(way) {
    const buyer = { name: `Buyer ${number}`, email: email(number) };
    const { status, body } = await insist(vez, "POST", "/v1/sales/drop/place/hold/pay", token, { ...way, buyer });
    leaveDoor();
    // The hold has ended meanwhile.
    if (status === 409 || status === 410) return undefined;
    assert.equal(status, 201, JSON.stringify(body));
    const [gateway, charge] = [sale[way.method], sale.chargeFor(body)];
    if (!charge) return undefined;
    assert.deepEqual([charge.amount, charge.email], [hold.amount, buyer.email]);
    await sleep(random() * 1000);
    return {
      charge,
      pay: (wrong) => gateway.pay(charge, wrong),
      review: () => gateway.review(charge),
      another: () => start(pick(random, Object.values(WAYS).filter((other) => other !== way))),
      cancel: () => insist(vez, "POST", "/v1/admin/sales/drop/orders/mark", "admin", { orders: [hold.id], as: "cancelled" }),
      async ended() {
        let last;
        await until("a hold ends", async () => {
          await sleep(500);
          last = (await insist(vez, "GET", `/v1/holds/${hold.id}`, "shop")).body;
          return last.state !== "paying";
        }).catch((cause) => {
          const calls = gateway.calls.filter(({ path }) => path.includes(charge.id)).map(({ at, kind, reply }) => `${at.toISOString()} ${kind} ${reply?.status}`);
          throw new Error(`A hold that was to end at ${hold.expires_at} is open until ${last?.expires_at}, after these calls:\n${calls.join("\n")}`, { cause });
        });
      },
      takeBack(how, amount) {
        if (returnedOf(charge) > 0) return;
        charge.isTakenBack = true;
        gateway[how](charge, amount);
      },
    };
  }

  const paying = await start(way);
  if (paying) await habit(paying);
}

/** `arrived` has a moment for each buyer, which is resolved as they come. */
async function crowd(sale, arrived) {
  const [visits, began] = [[], Date.now()];
  let next = 0;
  const door = async () => {
    while (next < BUYERS) {
      const number = next++;
      await sleep(Math.max(0, began + (number * ARRIVALS_MS) / BUYERS - Date.now()));
      arrived[number].resolve();
      await new Promise((leaveDoor) => visits.push(shop(sale, number, leaveDoor).catch((error) => error).finally(leaveDoor)));
    }
  };
  await Promise.all(range(AT_ONCE).map(door));
  const failure = (await Promise.all(visits)).find(Boolean);
  if (failure) throw failure;
}

/**
 * Kills the server as certain buyers come, and twice more while the last holds end. Kills by the
 * clock would leave a busy machine no time to work between them. Each provider also has an outage.
 */
async function wreck(sale, arrived) {
  const random = seeded(`${SEED} kills`);
  const outages = [sale.mp, sale.stripe].map(async (gateway) => {
    await pick(random, arrived).promise;
    gateway.isDown = true;
    await sleep(OUTAGE_MS);
    gateway.isDown = false;
  });
  const numbers = range(KILLS - 2).map(() => Math.floor(random() * BUYERS));
  for (const number of [...numbers.sort((a, b) => a - b), BUYERS, BUYERS]) {
    await (arrived[number] ?? arrived.at(-1)).promise;
    await sleep(random() * (number < BUYERS ? 300 : 4000));
    await sale.vez.crash();
    await sale.vez.start();
  }
  await Promise.all(outages);
}

function moment() {
  const made = {};
  made.promise = new Promise((resolve) => (made.resolve = resolve));
  return made;
}

test("the money that the providers took equals the orders and the refunds, to the centavo", async (t) => {
  const line = { admit_rate: "500/s", max_active: BUYERS, on_lapse: "leave" };
  const sale = await startCardSale(t, { seed: SEED, items: ITEMS, per_person: 2, line, waitlist: false, ...endsAfter("6s") });
  const gateways = [sale.mp, sale.stripe];
  for (const gateway of gateways) {
    gateway.chaos = CHAOS;
    gateway.refusesRefund = (charge) => seeded(`${SEED} ${charge.email}`)() < 0.1;
    gateway.beforeCancel = (charge) => charge.paysAtTheEnd && gateway.pay(charge);
  }

  const arrived = range(BUYERS).map(moment);
  await Promise.all([wreck(sale, arrived), crowd(sale, arrived)]);

  // Vez must find every payment by itself. It reads a settled charge ever more rarely, so to spare the
  // wait, the providers now repeat the lost webhooks about what was taken back on their side.
  for (const gateway of gateways) gateway.chaos = {};
  const lost = gateways.flatMap((gateway) => gateway.lost);
  await Promise.all(lost.filter(({ charge, change }) => charge.isTakenBack && ["refunded", "disputed"].includes(change)).map(({ send }) => send()));

  let [orders, wrong] = [[], []];
  await until("each buyer's money adds up", async () => {
    await sleep(500);
    orders = await sale.orders();
    wrong = disagreements(orders, sale.charges);
    return wrong.length === 0;
  }).catch((cause) => {
    throw new Error(`The money of ${wrong.length} buyers does not add up, such as ${JSON.stringify(wrong.slice(0, 3), null, 1)}`, { cause });
  });

  const inReais = sale.charges.filter((charge) => charge.paid && charge.currency === "BRL");
  const refunds = orders.flatMap((order) => order.refunds);
  const [taken, refunded] = [sum(inReais.map(({ paid }) => paid)), sum(inReais.map(returnedOf))];
  const due = sum((await sale.refunds()).map(({ amount }) => amount ?? 0));
  await sale.addsUp({ orders: sum(orders.map(revenueOf)), refunded, due });
  const { money, oversold } = await sale.vez.stats();
  assert.deepEqual([money.revenue, money.refunded, money.refunds_due, oversold], [taken - refunded - due, refunded, due, 0]);

  const paid = orders.filter(({ state }) => state === "paid");
  for (const { id, stock } of ITEMS) assert.ok(sum(paid.map(({ hold }) => hold.items[id] ?? 0)) <= stock, `${id} is oversold`);
  assert.equal(new Set(sale.charges.map(({ reference }) => reference)).size, sale.charges.length, "a charge was made twice");

  const reasons = {};
  for (const { reason } of refunds) reasons[reason] = (reasons[reason] ?? 0) + 1;
  const mishaps = Object.fromEntries(Object.keys(CHAOS).map((name) => [name, sum(gateways.map(({ mishaps }) => mishaps[name]))]));
  t.diagnostic(`Seed ${SEED}: ${BUYERS} buyers, ${KILLS} kills, ${sale.charges.length} charges, ${sale.charges.filter(({ paid }) => paid).length} payments, ${paid.length} orders`);
  t.diagnostic(`Centavos: ${taken} taken = ${money.revenue} in orders + ${refunded} refunded + ${due} listed for the operator`);
  t.diagnostic(`${refunds.length} refunds, ${money.refunds_to_make} of them listed: ${JSON.stringify(reasons)}`);
  t.diagnostic(`${sum(gateways.map(({ calls }) => calls.length))} calls to the providers. Faults: ${JSON.stringify(mishaps)}`);

  // A run in which little happened would prove little.
  assert.ok(paid.length >= BUYERS / 3);
  assert.deepEqual(Object.keys(reasons).sort(), ["already_paid", "at_provider", "cancelled", "chargeback", "too_late", "wrong_amount"]);
});

/** What the shop keeps of an order, by Vez's account. */
function revenueOf({ state, hold, refunds }) {
  return state === "paid" ? hold.amount - sum(refunds.filter(({ payment }) => payment === hold.payment).map(({ amount }) => amount)) : 0;
}

/** The buyers for whom Vez and the providers do not tell the same, finished story. */
function disagreements(orders, charges) {
  const buyers = new Map(range(BUYERS).map((number) => [email(number), { charges: [] }]));
  for (const charge of charges) buyers.get(charge.email).charges.push(charge);
  for (const order of orders) buyers.get(order.hold.buyer.email).order = order;
  return [...buyers.values()].filter(({ order, charges }) => {
    if (!order) return charges.length > 0;
    const isSettled = (charge) => {
      if (charge.state !== "paid") return charge.state === "closed";
      const isIts = (payment) => payment?.endsWith(`:${charge.id}`);
      const refunds = order.refunds.filter(({ payment }) => isIts(payment));
      // A refund in another currency has no amount, and is for the whole payment.
      const total = (made) => sum(refunds.filter(({ resolved }) => resolved === made).map(({ amount }) => amount ?? charge.paid));
      const kept = isIts(order.hold.payment) ? revenueOf(order) : 0;
      return total(true) === returnedOf(charge) && charge.paid === kept + total(true) + total(false);
    };
    const isBought = order.state !== "paid" || charges.some(({ id, paid }) => order.hold.payment.endsWith(`:${id}`) && paid === order.hold.amount);
    const isWaiting = order.state === "awaiting_payment" || order.refunds.some(({ resolved, automatic }) => !resolved && automatic);
    return isWaiting || !isBought || !charges.every(isSettled);
  });
}
