// What the stand-ins for Mercado Pago and Stripe share: charges and their money, idempotency keys, a
// page to pay on, webhooks, and the ways in which all of these go wrong.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { atEnd } from "./lifetime.js";
import { listen } from "./neighbours.js";
import { Refusal } from "./provider.js";

const WEBHOOK_RETRY_MS = 1000;

/** Gives a function like `Math.random`, whose numbers depend only on `seed`. */
export function seeded(seed) {
  let count = 0;
  return () => createHash("sha256").update(`${seed}/${count++}`).digest().readUInt32BE() / 2 ** 32;
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** What has gone back to the buyer by refunds. */
export const refundedOf = (charge) => sum(charge.refunds.filter(({ failed }) => !failed).map(({ amount }) => amount));

/** The same, with what a chargeback took. */
export const returnedOf = (charge) => refundedOf(charge) + (charge.dispute?.takesMoney ? charge.dispute.amount : 0);

/**
 * A provider's stand-in extends this with its own API:
 *
 * - `route(request)` checks the credentials, and gives the call's `kind` ("create", "read", "cancel",
 *   "refund" or "list"), its idempotency `key` if it has one, and `act`, which gives the reply or throws a `Refusal`.
 * - `errors` has the replies `busy`, `reused`, `refused`, `failed` and `unavailable`.
 * - `webhooksFor(charge, change)` gives a function for each webhook, which signs it as it is sent.
 *
 * A charge's `state` is "open", "review", "paid" or "closed". Amounts are in minor units.
 */
export class Gateway {
  charges = [];
  /** Each call to the API, with its `kind` and the `reply` that it got, if any. */
  calls = [];
  /** Where webhooks go. */
  webhookUrl;
  /** The status of each answer to a webhook. */
  answers = [];
  /** Webhooks that were not sent, each with its `charge`, its `change` and a way to `send` it after all. */
  lost = [];
  losesWebhooks = false;
  /** Answers every call with 503. */
  isDown = false;
  /** Says whether the account has no money for a charge's refund. */
  refusesRefund = () => false;
  /** Runs with the charge when a call to cancel it has come, and before that call has any effect. */
  beforeCancel = () => {};
  /**
   * The share of calls that fail `before` or `after` they act or are `slow`, and of webhooks that are
   * `lost`, `repeated` or `delayed`. Delays reorder the webhooks.
   */
  chaos = {};
  /** How often each of those has happened. */
  mishaps = { before: 0, after: 0, slow: 0, lost: 0, repeated: 0, delayed: 0 };
  #byId = new Map();
  #keys = new Map();
  #faults = [];
  #stall;
  #random;
  #server;

  async start(t, seed) {
    const failures = [];
    this.#random = seeded(seed);
    this.#server = createServer(async (request, response) => {
      // Vez may be killed halfway through a request.
      const body = await buffer(request).catch(() => null);
      if (!body) return;
      const { method, headers } = request;
      const { pathname: path, searchParams: query } = new URL(request.url, this.url);
      const call = { at: new Date(), method, path, query, headers, body: body.toString() };
      try {
        if (path.startsWith("/pay/")) return this.#page(call, response);
        const reply = await this.#serve(call);
        if (!reply) return response.destroy();
        call.reply = reply;
        response.writeHead(reply.status, { "Content-Type": "application/json", ...reply.headers }).end(JSON.stringify(reply.body));
      } catch (error) {
        failures.push(error);
        response.destroy();
      }
    });
    // Closing an idle connection just as it is reused would look like a fault.
    this.#server.keepAliveTimeout = 0;
    atEnd(t, async () => {
      this.#server.close().closeAllConnections();
      if (failures.length) throw failures[0];
    });
    this.url = `http://127.0.0.1:${await listen(this.#server)}`;
    return this;
  }

  charge(id) {
    return this.#byId.get(id);
  }

  callsOf(kind) {
    return this.calls.filter((call) => call.kind === kind);
  }

  /** Makes a charge. A test calls this for one that another program made in the same account. */
  open(details) {
    const id = this.newId();
    const charge = { id, url: `${this.url}/pay/${id}`, currency: "BRL", state: "open", paid: 0, refunds: [], madeAt: new Date(), ...details };
    this.charges.push(charge);
    this.#byId.set(id, charge);
    this.notify(charge, "opened");
    return charge;
  }

  /** The buyer pays, or their review ends well. Gives false if it is too late for that. */
  pay(charge, { amount = charge.amount, currency = charge.currency } = {}) {
    if (charge.state !== "open" && charge.state !== "review") return false;
    const change = charge.state === "review" ? "approved" : "paid";
    Object.assign(charge, { state: "paid", paid: amount, currency });
    this.notify(charge, change);
    return true;
  }

  /** The buyer pays, and the provider takes its time to decide. Meanwhile nobody can cancel the charge. */
  review(charge) {
    if (charge.state !== "open") return false;
    charge.state = "review";
    this.notify(charge, "review");
    return true;
  }

  /** Gives false if the charge is no longer open. */
  close(charge) {
    this.beforeCancel(charge);
    if (charge.state !== "open") return false;
    charge.state = "closed";
    this.notify(charge, "closed");
    return true;
  }

  /** A test calls this for a refund that is made in the provider's own dashboard. */
  refund(charge, amount = charge.paid - returnedOf(charge)) {
    const refund = { number: charge.refunds.length + 1, amount, failed: false };
    charge.refunds.push(refund);
    this.notify(charge, "refunded");
    return refund;
  }

  /** The buyer's bank sends the last refund back. */
  failRefund(charge) {
    charge.refunds.at(-1).failed = true;
    this.notify(charge, "refund failed");
  }

  /** Without `takesMoney`, the buyer's bank only asks about the payment. */
  chargeBack(charge, { takesMoney = true } = {}) {
    charge.dispute = { amount: charge.paid - refundedOf(charge), takesMoney };
    this.notify(charge, "disputed");
  }

  /**
   * Spoils the next call of this kind. It fails "before" it acts, or "after", when its answer is lost.
   * It can also be "refused", or end in an error that is "saved" as the answer to its idempotency key.
   */
  failNext(kind, how) {
    this.#faults.push({ kind, how });
  }

  /** Calls get no answer until the function that this gives is called. */
  stall() {
    let resume;
    this.#stall = new Promise((resolve) => (resume = resolve));
    return resume;
  }

  notify(charge, change) {
    for (const webhook of this.webhooksFor(charge, change)) {
      const send = () => this.#deliver(webhook);
      if (this.losesWebhooks || this.#befalls("lost")) this.lost.push({ charge, change, send });
      else for (let copies = this.#befalls("repeated") ? 2 : 1; copies > 0; copies--) void this.#pause("delayed", 3000).then(send);
    }
  }

  /** Sends one webhook once, and gives the status of its answer. */
  async post({ query = "", headers, body }) {
    const reply = await fetch(this.webhookUrl + query, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body });
    await reply.arrayBuffer();
    this.answers.push(reply.status);
    return reply.status;
  }

  async #deliver(webhook) {
    while (this.#server.listening && this.webhookUrl) {
      if ((await this.post(webhook()).catch(() => 500)) < 300) return;
      await sleep(WEBHOOK_RETRY_MS);
    }
  }

  #befalls(mishap) {
    const does = this.#random() < (this.chaos[mishap] ?? 0);
    if (does) this.mishaps[mishap]++;
    return does;
  }

  async #pause(mishap, longestMs) {
    if (this.#befalls(mishap)) await sleep(this.#random() * longestMs);
  }

  #nextFault(kind) {
    const index = this.#faults.findIndex((fault) => fault.kind === kind);
    return index < 0 ? ["before", "after"].find((how) => this.#befalls(how)) : this.#faults.splice(index, 1)[0].how;
  }

  /** Gives nothing where the connection is to be dropped. */
  async #serve(call) {
    this.calls.push(call);
    const route = orRefusal(() => this.route(call));
    if (!route.act) return route;
    const { kind, key, act } = route;
    call.kind = kind;
    if (this.isDown) return this.errors.unavailable;
    const fault = this.#nextFault(kind);
    if (fault === "before") return this.errors.failed;
    if (fault === "refused") return this.errors.refused;

    const [request, earlier] = [`${call.path} ${call.body}`, this.#keys.get(key)];
    if (earlier) {
      if (earlier.request !== request) return this.errors.reused;
      return earlier.reply ? { ...earlier.reply, headers: this.replayHeaders } : this.errors.busy;
    }
    const record = { request };
    if (key) this.#keys.set(key, record);
    await this.#stall;
    await this.#pause("slow", 1500);
    record.reply = fault === "saved" ? this.errors.failed : orRefusal(act);
    // An answer that is slow on its way back tells of the past.
    await this.#pause("slow", 1500);
    return fault === "after" ? undefined : record.reply;
  }

  #page({ method, path }, response) {
    const charge = this.charge(path.split("/")[2]);
    if (method === "POST" && charge && this.pay(charge)) return response.writeHead(303, { Location: charge.successUrl }).end();
    const content =
      charge?.state === "open"
        ? `<h1 id="amount">${charge.currency} ${charge.amount}</h1><form method="post"><button id="pay">Pay</button></form><a id="back" href="${charge.backUrl}">Back</a>`
        : '<h1 id="gone">This cannot be paid</h1>';
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html><title>Pay</title><link rel="icon" href="data:,">${content}`);
  }
}

function orRefusal(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}
