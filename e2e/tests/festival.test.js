// A festival with full and half tickets in one quota and three lots, from the first visitor to the door.
//
// It has 200 tickets. With FULL_SIZE=1 it has 5,000.
import assert from "node:assert/strict";
import { test } from "node:test";
import { email, range } from "../support/channels.js";
import { IS_FULL_SIZE, inTurn, startCrowdSale } from "../support/crowd-sale.js";
import { returnedOf, sum } from "../support/gateway.js";
import { until } from "../support/lifetime.js";

const TICKETS = IS_FULL_SIZE ? 5000 : 200;
const HALF_CAP = 0.4 * TICKETS;
const BUYERS = 1.2 * TICKETS;
/** Some buyers let a hold or an offer run out. A slow machine adds others, which changes no assertion. */
const SHORT_TIME = IS_FULL_SIZE ? "15s" : "3s";

const LOTS = [
  { name: "1º lote", size: 0.2 * TICKETS, prices: { inteira: 200, meia: 100 } },
  { name: "2º lote", size: 0.4 * TICKETS, until: `${new Date().getFullYear() + 1}-03-01 00:00`, prices: { inteira: 260, meia: 130 } },
  { name: "3º lote", prices: { inteira: 320, meia: 160 } },
];
const ITEMS = ["inteira", "meia"];
const SETTINGS = {
  items: [{ id: "inteira" }, { id: "meia", stock: HALF_CAP }],
  quotas: [{ id: "pista", size: TICKETS, items: ITEMS, lots: LOTS }],
  per_person: 4,
  line: { admit_rate: "500/s", max_active: TICKETS / 5, choose_time: "1h", away_after: "1h", on_lapse: "leave" },
  checkout: { hold_time: SHORT_TIME, payment_time: "30m" },
  waitlist: { offer_time: SHORT_TIME, offer_rate: "100/s", accept_rate: "100/s" },
};

/** More than half of these units are half price, so the cap is reached before the quota is full. */
const MIXES = [{ inteira: 1 }, { inteira: 2, meia: 2 }, { meia: 2 }, { inteira: 1, meia: 1 }, { inteira: 1 }, { inteira: 1, meia: 3 }, { meia: 1 }];
/** The buyers have these in turn. Their count shares no factor with that of the mixes. */
const HABITS = [
  ...["closes the tab", "gives up at the Pix code", "gives up after the sell-out", "is cancelled after the sell-out", "keeps an old page"],
  ...range(15).map(() => "pays"),
];

const unitsIn = (items) => sum(Object.values(items));

/** What the buyers do, and what they saw. */
class Crowd {
  buyers = range(BUYERS).map((number) => ({ number, email: email(number), habit: HABITS[number % HABITS.length], mix: MIXES[number % MIXES.length] }));
  /** What happens once the line is empty. */
  afterSellOut = [];
  counts = { askedAgain: 0, metTheCap: 0, entries: 0, offers: 0 };

  constructor(sale) {
    this.sale = sale;
    sale.onOffer((address, token) => this.#answerOffer(this.buyers.find(({ email }) => email === address), token));
  }

  async join(buyer) {
    const { token, number, choices } = await this.sale.visitor("POST", "/place");
    Object.assign(buyer, { token, place: number, firstPage: choices });
  }

  async shop(buyer) {
    for (let isDone = false; !isDone; ) {
      const place = await until("a turn comes, or the tickets are gone", async () => {
        const place = await this.sale.visitor("GET", "/place", buyer.token);
        return (place.state === "choosing" || place.availability !== "available") && place;
      });
      isDone = (place.state === "choosing" && (await this.#choose(buyer, place.choices))) || (await this.#waitOrLeave(buyer));
    }
  }

  /** These want one full ticket. Otherwise all who still wait might need a half ticket, and the last units would stay unsold. */
  async addLatecomer(number) {
    this.buyers.push({ number, email: email(number), habit: "pays", mix: { inteira: 1 } });
    await this.sale.visitor("POST", "/entries", "shop", { wants: ["inteira"], email: email(number) });
  }

  /** Gives false if the buyer got no hold. */
  async #choose(buyer, choices) {
    const page = buyer.habit === "keeps an old page" ? buyer.firstPage : choices;
    const shown = sum(page.map(({ id, price }) => price * (buyer.mix[id] ?? 0)));
    const hold = await this.#agree(buyer, "/place/hold", buyer.token, { items: buyer.mix }, shown, ["out_of_stock"]);
    if (!hold.refused) return this.#checkOut(buyer, hold).then(() => true);
    const [full, half] = choices.map(({ available }) => available);
    if (!full || half || !buyer.mix.meia) return false;
    this.counts.metTheCap++;
    if (buyer.number % 3 === 0) return false;
    buyer.mix = { inteira: unitsIn(buyer.mix) };
    return this.#choose(buyer, choices);
  }

  /** Asks for a hold at the total that was `shown`. The buyer agrees to a higher one when they are asked. */
  async #agree(buyer, path, token, request, shown, refusals) {
    const reply = await this.sale.visitor("POST", path, token, { ...request, max_amount: shown }, ["price_changed", ...refusals]);
    buyer.agreed = shown;
    if (reply.refused !== "price_changed") return reply;
    assert.ok(reply.amount > shown);
    this.counts.askedAgain++;
    return this.#agree(buyer, path, token, request, reply.amount, refusals);
  }

  async #checkOut(buyer, hold) {
    if (buyer.habit === "closes the tab") return;
    const charge = await this.sale.startPaying("place", buyer.token, buyer.email);
    if (!charge) return;
    const giveUp = () => this.sale.visitor("DELETE", "/place/hold", buyer.token);
    if (buyer.habit === "gives up at the Pix code") return giveUp();
    if (buyer.habit === "gives up after the sell-out") return this.afterSellOut.push(giveUp);
    this.sale.mp.pay(charge);
    if (buyer.habit !== "is cancelled after the sell-out") return Object.assign(buyer, { charge });
    this.afterSellOut.push(async () => {
      await until("an order is paid", async () => (await this.sale.visitor("GET", "/place", buyer.token)).state === "done");
      await this.sale.admin("POST", "/orders/mark", { orders: [hold.id], as: "cancelled" });
    });
  }

  /** Gives false if the tickets have come back meanwhile. */
  async #waitOrLeave(buyer) {
    if (buyer.number % 3 === 2) return this.sale.visitor("DELETE", "/place", buyer.token);
    const { refused } = await this.sale.visitor("POST", "/entry", buyer.token, { items: buyer.mix, email: buyer.email }, ["in_stock"]);
    if (!refused) this.counts.entries++;
    return !refused;
  }

  async #answerOffer(buyer, token) {
    const { offer } = await this.sale.visitor("GET", "/entry", token);
    if (!offer) return;
    assert.deepEqual(offer.items, buyer.mix, "a mix is offered whole");
    // The first offer is left to run out, and one in ten is declined.
    const count = ++this.counts.offers;
    if (count === 1) return;
    if (count % 10 === 2) return this.sale.visitor("POST", "/entry/decline", token, { offer: offer.id, stay: false }, ["offer_gone"]);
    if ((await this.#agree(buyer, "/entry/accept", token, { offer: offer.id }, offer.amount, ["offer_gone"])).refused) return;
    const charge = await this.sale.startPaying("entry", token, buyer.email);
    if (charge && this.sale.mp.pay(charge)) Object.assign(buyer, { charge, waited: true });
  }
}

/**
 * Prices each hold again, from only the order in which holds were made and ended. A lot ends for good
 * when its size is taken, so a unit that comes back from it is sold in a later one.
 *
 * Gives the units of each sold hold by its payment, and how many came back from each lot after its end.
 */
function priceByTheRules(events) {
  const [holds, sold, taken, cameBack] = [new Map(), new Map(), LOTS.map(() => 0), LOTS.map(() => 0)];
  let lot = 0;
  function take(item) {
    const unit = { item, lot, price: 100 * LOTS[lot].prices[item] };
    if (++taken[lot] === LOTS[lot].size) lot++;
    return unit;
  }
  for (const { type, hold, items, payment } of events) {
    if (type === "hold_made") holds.set(hold, ITEMS.flatMap((item, index) => range(items[index] ?? 0).map(() => take(item))));
    if (type === "hold_sold") sold.set(payment, holds.get(hold));
    if (!["hold_lapsed", "hold_released", "hold_cancelled"].includes(type)) continue;
    for (const unit of holds.get(hold)) {
      if (unit.lot === lot) taken[lot]--;
      else cameBack[unit.lot]++;
    }
  }
  return { sold, cameBack };
}

/** Reads an exported order's `prices`, such as "2 x meia (1º lote) 100.00 | 1 x meia (2º lote) 130.00". */
function unitsOf({ prices }) {
  return prices.split(" | ").flatMap((line) => {
    const [, quantity, item, lot, price] = line.match(/^(\d+) x (\w+) \((.+)\) ([\d.]+)$/);
    return range(Number(quantity)).map(() => ({ item, lot: LOTS.findIndex(({ name }) => name === lot), price: 100 * price }));
  });
}

test(`a festival sells exactly its ${TICKETS} tickets, in three lots and through two crashes`, async (t) => {
  const sale = await startCrowdSale(t, SETTINGS);
  const crowd = new Crowd(sale);

  await inTurn(crowd.buyers, (buyer) => crowd.join(buyer));
  const line = crowd.buyers.toSorted((a, b) => a.place - b.place);
  assert.equal(line.at(-1).place, BUYERS);
  const receipt = await sale.visitor("GET", "/place/receipt", line[0].token);

  await inTurn(line, async (buyer) => {
    if (buyer.place === TICKETS / 5) await sale.crashAndRestart();
    await crowd.shop(buyer);
  });
  await inTurn(range(TICKETS / 5), (index) => crowd.addLatecomer(BUYERS + index));
  await inTurn(crowd.afterSellOut, (act) => act());
  await sale.crashAndRestart();
  await sale.reaches("the tickets sold", ({ quotas }) => quotas.pista.units.sold, TICKETS);
  await sale.reaches("the refunds that are due", ({ money }) => money.refunds_due, 0);
  await sale.settled();

  const [orders, stats] = [await sale.exportedOrders(), await sale.stats()];
  const [full, half] = ITEMS.map((item) => sum(orders.map(({ items }) => items[item] ?? 0)));
  const paid = crowd.buyers.filter(({ charge }) => charge);
  const orderOf = new Map(orders.map((order) => [order.email, order]));
  await sale.exportJournal();

  await t.test("the export has every ticket, and no more half tickets than the cap", () => {
    assert.deepEqual([full + half, sum(orders.map(({ quantity }) => quantity))], [TICKETS, TICKETS]);
    assert.ok(half <= HALF_CAP, `${half} half tickets`);
    assert.ok(crowd.counts.metTheCap > 0, "nobody met the cap while full tickets were left");
    assert.deepEqual([stats.sale.availability, stats.oversold, stats.unsold], ["sold_out", 0, 0]);
    assert.ok(paid.some(({ waited, mix }) => waited && mix.inteira && mix.meia), "nobody got a mix from the waitlist");
  });

  await t.test("each buyer has what they paid for, at no more than they were shown", () => {
    assert.deepEqual(orders.map(({ email }) => email).sort(), paid.map(({ email }) => email).sort());
    for (const { email, mix, agreed, charge } of paid) {
      const { state, items, total } = orderOf.get(email);
      assert.deepEqual([state, items, total], ["paid", mix, charge.paid], email);
      assert.ok(total <= agreed, `${email} agreed to ${agreed}, and paid ${total}`);
      assert.ok(sale.inboxes.of(email, /is confirmed/).length === 1, `${email} has not had one confirmation`);
    }
    assert.ok(crowd.counts.askedAgain > 0, "nobody met a new price");
  });

  await t.test("each lot sold its size at its prices, and units that came back were sold at later ones", async () => {
    const { sold, cameBack } = priceByTheRules(await sale.events());
    for (const order of orders) {
      assert.deepEqual(unitsOf(order), sold.get(order.payment), order.email);
      assert.equal(order.total, sum(unitsOf(order).map(({ price }) => price)), order.email);
    }
    const units = orders.flatMap(unitsOf);
    const counts = LOTS.map((_, index) => units.filter(({ lot }) => lot === index).length);
    assert.deepEqual([counts[0] + cameBack[0], counts[1] + cameBack[1]], [LOTS[0].size, LOTS[1].size]);
    assert.ok(cameBack[0] > 0 && cameBack[1] > 0);
    const lots = stats.quotas.pista.lots.map(({ state, taken }) => [state, taken]);
    assert.deepEqual(lots, [["ended", counts[0]], ["ended", counts[1]], ["current", counts[2]]]);
    t.diagnostic(`Sold in each lot: ${counts.join(", ")}. Came back after their lot: ${cameBack[0]}, ${cameBack[1]}`);
  });

  await t.test("the audit is clean, and its money is that of the export and of the provider", async () => {
    const revenue = sum(orders.map(({ total }) => total));
    const [received, refunded] = [sum(sale.mp.charges.map(({ paid }) => paid)), sum(sale.mp.charges.map(returnedOf))];
    assert.deepEqual([received - refunded, stats.money.revenue], [revenue, revenue]);
    assert.ok(refunded > 0);
    const { status, findings, money, quotas, receipt_agrees, events } = await sale.audit(receipt);
    assert.deepEqual([status, findings.first, receipt_agrees, quotas[0].sold], [0, [], true, TICKETS]);
    assert.deepEqual(money, { currency: "BRL", received, orders: revenue, refunded, refunds_due: 0, sold_by_shop: 0 });
    t.diagnostic(`Centavos: ${received} taken = ${revenue} in orders + ${refunded} refunded. ${events} events`);
  });

  await t.test("each ticket is different, and two doors together admit it once", async () => {
    const tickets = (await sale.list("/orders")).flatMap(({ state, hold }) => (state === "paid" ? hold.tickets : []));
    assert.deepEqual([new Set(tickets.map(({ url }) => url)).size, tickets.filter(({ item }) => item === "meia").length], [TICKETS, half]);
    const sample = tickets.filter((_, index) => index % 10 === 0);
    await inTurn(sample, async ({ url }) => {
      const scans = await Promise.all(range(2).map(() => sale.admin("POST", "/tickets/admit", { ticket: url })));
      assert.deepEqual(scans.map(({ result }) => result).sort(), ["admitted", "already_admitted"]);
      for (const { order } of scans) assert.ok(order.tickets.some((ticket) => ticket.url === url));
    });
    assert.equal((await sale.stats()).admissions, sample.length);
  });

  t.diagnostic(`${BUYERS} buyers, ${orders.length} orders, ${paid.filter(({ waited }) => waited).length} of them from the waitlist. ${full} full and ${half} half tickets`);
  t.diagnostic(`${sale.inboxes.count} e-mails. ${JSON.stringify(crowd.counts)}`);
});
