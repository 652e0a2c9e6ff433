// A sale that is paid for through the stand-ins for Mercado Pago and Stripe.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { NO_PROXY, email, emailTo } from "./channels.js";
import { returnedOf, sum } from "./gateway.js";
import { until } from "./lifetime.js";
import { startMercadoPago } from "./mercado-pago.js";
import { Program, vezPath } from "./programs.js";
import { startSmtp } from "./smtp.js";
import { startStripe } from "./stripe.js";
import { startVez } from "./vez.js";

/** One unit at 899.90, its fee of 10.05, and shipping of 19.99. */
export const TOTAL = 92994;
export const UNIT = 90995;

/** Each way to pay, as the fields of a request for it. A method has the name of its stand-in in a `CardSale`. */
export const WAYS = {
  "Pix by Mercado Pago": { method: "mp" },
  "a card by Mercado Pago": { method: "mp", card: true },
  "a card by Stripe": { method: "stripe" },
};
export const [PIX, MP_CARD, STRIPE] = Object.values(WAYS);

/** One way for each provider. */
export const PROVIDERS = { "Mercado Pago": PIX, Stripe: STRIPE };

/** Settings with which a hold ends after this long, whether or not payment has started. */
export const endsAfter = (time) => ({ checkout: { hold_time: time, payment_time: "0s", payment_grace: "0s" } });

/** The sale has one unit of "42" unless `stock` or `settings` say otherwise. With `mail`, it has a mail server. */
export async function startCardSale(t, { stock = 1, mail = false, seed = "", ...settings } = {}) {
  const [mp, stripe, smtp] = await Promise.all([startMercadoPago(t, { seed: `${seed} mp` }), startStripe(t, { seed: `${seed} stripe` }), mail && startSmtp(t)]);
  const config = { locale: "en", payments: { mp: mp.method(), stripe: stripe.method() }, ...(smtp && { channels: { mail: emailTo(smtp) } }) };
  const sale = { currency: "BRL", fee: 10.05, shipping: 19.99, items: [{ id: "42", stock, price: 899.9 }], ...settings };
  const vez = await startVez(t, sale, { config, env: NO_PROXY });
  for (const [name, gateway] of Object.entries({ mp, stripe })) gateway.webhookUrl = `${vez.url}/v1/payments/${name}/webhook`;
  return Object.assign(new CardSale(t), { vez, mp, stripe, smtp });
}

class CardSale {
  #test;
  #buyers = 0;

  constructor(t) {
    this.#test = t;
  }

  get charges() {
    return [...this.mp.charges, ...this.stripe.charges];
  }

  admin(method, suffix, body) {
    return this.vez.call(method, `/v1/admin/sales/drop${suffix}`, this.vez.env.VEZ_ADMIN_KEY, body);
  }

  async #all(suffix) {
    const found = [];
    for (let after = ""; after !== null; ) {
      const { data, next } = await this.admin("GET", `${suffix}?limit=500${after && `&after=${after}`}`);
      found.push(...data);
      after = next ?? null;
    }
    return found;
  }

  orders = () => this.#all("/orders");
  /** The refunds that are still to be made. */
  refunds = () => this.#all("/refunds");

  /** Someone who has joined the line and holds these items. */
  async buyer(items = { 42: 1 }) {
    const { token } = await this.vez.call("POST", "/v1/sales/drop/place");
    await until("a buyer's turn comes", async () => (await this.vez.call("GET", "/v1/sales/drop/place", token)).state === "choosing");
    return this.buyerWith("place", token, await this.vez.call("POST", "/v1/sales/drop/place/hold", token, { items }));
  }

  /** `kind` is "place" or "entry". */
  buyerWith(kind, token, hold) {
    return new Buyer(this, `/v1/sales/drop/${kind}`, token, hold, this.#buyers++);
  }

  /** The charge that an answer to /pay leads to. */
  chargeFor({ pix_code, url }) {
    return this.charges.find((charge) => (pix_code ? charge.pixCode === pix_code : charge.url === url));
  }

  /** Runs `vez` with this sale's configuration, and gives its `status` and all that it printed. */
  async command(...args) {
    const program = new Program(this.#test, vezPath(), args, this.vez.env);
    return { status: await program.finished(), stdout: program.stdout, stderr: program.stderr };
  }

  /** Runs `vez audit` on the sale's journal, which must pass. */
  async audit(...options) {
    const file = join(this.vez.folder, "journal.jsonl");
    await writeFile(file, (await this.command("journal", "export", "drop")).stdout);
    const { status, stdout, stderr } = await this.command("audit", file, ...options);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  /** Checks that the audit has these sums, and that the providers' own books agree with it. */
  async addsUp({ orders = 0, refunded = 0, due = 0 }) {
    const { money } = JSON.parse(await this.audit("--json"));
    const received = orders + refunded + due;
    assert.deepEqual(money, { currency: "BRL", received, orders, refunded, refunds_due: due, sold_by_shop: 0 });
    const charges = this.charges.filter((charge) => charge.currency === "BRL" && charge.email);
    assert.deepEqual([sum(charges.map(({ paid }) => paid)), sum(charges.map(returnedOf))], [received, refunded]);
  }
}

class Buyer {
  #sale;
  #path;
  #token;

  constructor(sale, path, token, hold, number) {
    [this.#sale, this.#path, this.#token] = [sale, path, token];
    this.hold = hold;
    this.details = { name: `Buyer ${number}`, email: email(number) };
  }

  /** Gives the answer to /pay, whatever its status. */
  ask(way) {
    return this.#sale.vez.request("POST", `${this.#path}/hold/pay`, { as: this.#token, body: { ...way, buyer: this.details } });
  }

  /** Starts to pay, and gives the provider's charge. */
  async start(way) {
    const { status, body } = await this.ask(way);
    assert.equal(status, 201, JSON.stringify(body));
    return this.#sale.chargeFor(body);
  }

  /** Pays, waits for the order, and gives the provider's charge. */
  async buy(way) {
    const charge = await this.start(way);
    this.#sale[way.method].pay(charge);
    await this.reaches("paid");
    return charge;
  }

  /** The order, as the operator sees it. */
  async order() {
    return (await this.#sale.orders()).find(({ hold }) => hold.id === this.hold.id);
  }

  async #until(what, check) {
    let order;
    await until(what, async () => check((order = await this.order()))).catch((cause) => {
      throw new Error(`${cause.message}. It is ${JSON.stringify(order)}`, { cause });
    });
    return order;
  }

  reaches(state) {
    return this.#until(`the order is ${state}`, (order) => order?.state === state);
  }

  /** Waits until the order has `count` refunds, all made, and gives the reason and the amount of each. */
  async refunded(count = 1) {
    const { refunds } = await this.#until("the order is refunded", ({ refunds }) => refunds.length >= count && refunds.every(({ resolved }) => resolved));
    return refunds.map(({ reason, amount }) => [reason, amount]);
  }

  /** The operator cancels the order. */
  cancel() {
    return this.#sale.admin("POST", "/orders/mark", { orders: [this.hold.id], as: "cancelled" });
  }

  /** Waits for an e-mail with this subject, and gives its text on one line. */
  async mail(subject) {
    const [message] = await this.#sale.smtp.received(1, (message) => message.to === this.details.email && subject.test(message.subject));
    return message.text.replace(/\s+/g, " ");
  }
}
