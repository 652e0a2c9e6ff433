// A stand-in for Stripe: Checkout Sessions, refunds and disputes.
//
// It follows stripe/openapi, and Stripe's page on idempotent requests. Stripe's own library signs the webhooks.
import { randomBytes } from "node:crypto";
import library from "stripe";
import { Gateway, refundedOf, returnedOf } from "./gateway.js";
import { Refusal } from "./provider.js";

const SESSION_FIELDS = [
  /^(mode|client_reference_id|customer_email|success_url|cancel_url|expires_at|locale)$/,
  /^(payment_method_types\[\d*\]|metadata\[\w+\]|payment_intent_data\[description\])$/,
  /^line_items\[0\]\[(quantity|price_data\]\[(currency|unit_amount|product_data\]\[name))\]$/,
];
const REFUND_FIELDS = [/^(payment_intent|amount|reason|metadata\[\w+\])$/];
/** Each also expands those before it. */
const EXPANSIONS = ["payment_intent", "payment_intent.latest_charge", "payment_intent.latest_charge.refunds"];
const SMALLEST_AMOUNT = 50;

const EVENTS = {
  opened: [],
  paid: ["charge.succeeded", "payment_intent.succeeded", "checkout.session.completed"],
  review: ["checkout.session.completed"],
  approved: ["checkout.session.async_payment_succeeded"],
  closed: ["checkout.session.expired"],
  refunded: ["charge.refunded"],
  "refund failed": ["charge.refund.updated"],
  disputed: ["charge.dispute.created"],
};

const refusal = (status, message, more) => new Refusal(status, { error: { type: "invalid_request_error", message, ...more } });
const ok = (body) => ({ status: 200, body });
const list = (url, data) => ok({ object: "list", url, has_more: false, data });
const seconds = (time) => Math.floor(time / 1000);
const token = () => randomBytes(16).toString("hex");

/** The objects of one payment share the end of their ids. */
const idOf = (prefix, charge) => charge.id.replace("cs_test", prefix);

function need(condition, param) {
  if (!condition) throw refusal(400, `${param} is missing or not valid`, { param });
}

function formOf(body, fields) {
  const form = new URLSearchParams(body);
  const param = [...form.keys()].find((name) => !fields.some((field) => field.test(name)));
  if (param) throw refusal(400, `${param} is not known`, { code: "parameter_unknown", param });
  return form;
}

export const startStripe = (t, { seed = "stripe" } = {}) => new Stripe().start(t, seed);

class Stripe extends Gateway {
  secretKey = `sk_test_${token()}`;
  secret = `whsec_${token()}`;
  replayHeaders = { "Idempotent-Replayed": "true" };
  errors = {
    busy: refusal(409, "A request with this key is still running", { code: "idempotency_key_in_use" }).reply,
    reused: refusal(400, "This key was used with other parameters", { type: "idempotency_error" }).reply,
    refused: refusal(400, "The account cannot take payments").reply,
    failed: refusal(500, "Something went wrong", { type: "api_error" }).reply,
    unavailable: refusal(503, "Try again later", { type: "api_error" }).reply,
  };

  /** This stand-in as a method under `payments`. `keys` replace its own. */
  method(keys) {
    return { stripe: { base_url: this.url, secret_key: this.secretKey, webhook_secret: this.secret, ...keys } };
  }

  newId() {
    return `cs_test_${token()}`;
  }

  route({ method, path, query, headers, body }) {
    if (headers.authorization !== `Bearer ${this.secretKey}`) throw refusal(401, "The API key is not valid");
    need(!body || headers["content-type"] === "application/x-www-form-urlencoded", "Content-Type");
    const [key, id] = [headers["idempotency-key"], path.match(/^\/v1\/checkout\/sessions\/([^/]+)/)?.[1]];
    const expand = [...query].filter(([name]) => /^expand\[\d*\]$/.test(name)).map(([, value]) => value);
    need(expand.every((path) => EXPANSIONS.includes(path)), "expand");
    switch (`${method} ${id ? path.replace(id, "ID") : path}`) {
      case "POST /v1/checkout/sessions": {
        const details = detailsOf(formOf(body, SESSION_FIELDS));
        return { kind: "create", key, act: () => ok(session(this.open(details))) };
      }
      case "GET /v1/checkout/sessions/ID":
        return { kind: "read", act: () => ok(session(this.#find(id), expand)) };
      case "POST /v1/checkout/sessions/ID/expire":
        return { kind: "cancel", key, act: () => this.#expire(this.#find(id)) };
      case "POST /v1/refunds": {
        const form = formOf(body, REFUND_FIELDS);
        return { kind: "refund", key, act: () => this.#refund(form) };
      }
      case "GET /v1/checkout/sessions":
        return { kind: "list", act: () => list(path, this.#matching(query).map((charge) => session(charge))) };
      case "GET /v1/disputes":
        return { kind: "list", act: () => list(path, this.#matching(query).filter((charge) => charge.dispute).map(dispute)) };
      default:
        throw refusal(404, "There is no such address");
    }
  }

  /** Signs an event as Stripe would at `time`. */
  sign(event, { secret = this.secret, time = Date.now() } = {}) {
    const body = JSON.stringify(event, null, 2);
    return { body, headers: { "Stripe-Signature": library.webhooks.generateTestHeaderString({ payload: body, secret, timestamp: seconds(time) }) } };
  }

  /** A webhook that says that the charge is paid, whatever the truth. */
  claimPaid(charge, options) {
    return this.sign(event("checkout.session.completed", { ...charge, state: "paid", paid: charge.amount }), options);
  }

  webhooksFor(charge, change) {
    return EVENTS[change].map((type) => event(type, charge)).map((made) => () => this.sign(made));
  }

  #find(id) {
    if (!this.charge(id)) throw refusal(404, `There is no ${id}`, { code: "resource_missing" });
    return this.charge(id);
  }

  #matching(query) {
    const id = query.get("payment_intent") ?? query.get("charge");
    if (id) return [this.charge(id.replace(/^(pi|ch)/, "cs_test"))].filter(Boolean);
    return this.charges.slice(-Number(query.get("limit") ?? 10)).reverse();
  }

  #expire(charge) {
    if (!this.close(charge)) throw refusal(400, "Only an open session can be expired");
    return ok(session(charge));
  }

  #refund(form) {
    need(form.get("payment_intent")?.startsWith("pi_"), "payment_intent");
    const charge = this.#find(form.get("payment_intent").replace("pi", "cs_test"));
    const left = charge.paid - returnedOf(charge);
    const amount = Number(form.get("amount") ?? left);
    need(charge.state === "paid", "payment_intent");
    if (charge.dispute?.takesMoney) throw refusal(400, "The charge is disputed", { code: "charge_disputed" });
    if (left === 0) throw refusal(400, "The charge has been refunded", { code: "charge_already_refunded" });
    need(Number.isInteger(amount) && amount > 0 && amount <= left, "amount");
    if (this.refusesRefund(charge)) throw refusal(400, "The account has too little money", { code: "balance_insufficient" });
    return ok(refund(charge, this.refund(charge, amount)));
  }
}

/** Checks a request to create a session. */
function detailsOf(form) {
  const price = (field) => form.get(`line_items[0][price_data]${field}`) ?? "";
  need(form.get("mode") === "payment", "mode");
  need(URL.canParse(form.get("success_url")), "success_url");
  need((form.get("client_reference_id") ?? "").length <= 200, "client_reference_id");
  need(/^[a-z]{3}$/.test(price("[currency]")), "currency");
  need(/^\d+$/.test(price("[unit_amount]")), "unit_amount");
  need(price("[product_data][name]"), "name");
  const amount = Number(price("[unit_amount]")) * Number(form.get("line_items[0][quantity]"));
  if (!(amount >= SMALLEST_AMOUNT)) throw refusal(400, "The amount is too small", { code: "amount_too_small" });
  const methods = [...form].filter(([name]) => name.startsWith("payment_method_types")).map(([, value]) => value);
  return {
    amount,
    currency: price("[currency]").toUpperCase(),
    reference: form.get("client_reference_id"),
    email: form.get("customer_email"),
    successUrl: form.get("success_url"),
    backUrl: form.get("cancel_url"),
    takesBoleto: methods.length === 0 || methods.includes("boleto"),
  };
}

const moneyOf = (charge) => ({ amount: charge.paid || charge.amount, currency: charge.currency.toLowerCase() });

/** A session has no payment until the buyer has tried to pay, and names it only by its id unless `expand` asks for more. */
function session(charge, expand = []) {
  const status = { open: "open", closed: "expired" }[charge.state] ?? "complete";
  const depth = Math.max(0, ...expand.map((path) => EXPANSIONS.indexOf(path) + 1));
  const payment = depth > 0 ? intent(charge, depth - 1) : idOf("pi", charge);
  return {
    id: charge.id,
    object: "checkout.session",
    mode: "payment",
    livemode: false,
    created: seconds(charge.madeAt),
    expires_at: seconds(charge.madeAt) + 24 * 3600,
    client_reference_id: charge.reference ?? null,
    customer_email: charge.email ?? null,
    amount_total: moneyOf(charge).amount,
    currency: moneyOf(charge).currency,
    status,
    payment_status: charge.state === "paid" ? "paid" : "unpaid",
    payment_intent: status === "complete" ? payment : null,
    url: status === "open" ? charge.url : null,
  };
}

const intent = (charge, depth = 0) => ({
  id: idOf("pi", charge),
  object: "payment_intent",
  ...moneyOf(charge),
  amount_received: charge.paid,
  status: charge.paid ? "succeeded" : "processing",
  latest_charge: depth > 0 ? cardCharge(charge, depth - 1) : idOf("ch", charge),
});

const cardCharge = (charge, depth = 0) => ({
  id: idOf("ch", charge),
  object: "charge",
  ...moneyOf(charge),
  payment_intent: idOf("pi", charge),
  status: charge.paid ? "succeeded" : "pending",
  paid: charge.paid > 0,
  amount_refunded: refundedOf(charge),
  refunded: charge.paid > 0 && refundedOf(charge) === charge.paid,
  disputed: Boolean(charge.dispute),
  ...(depth > 0 && { refunds: { object: "list", has_more: false, data: charge.refunds.map((one) => refund(charge, one)).reverse() } }),
});

const partOf = (charge, amount) => ({ ...moneyOf(charge), amount, charge: idOf("ch", charge), payment_intent: idOf("pi", charge) });

const refund = (charge, { number, amount, failed }) => ({
  id: `${idOf("re", charge)}${number}`,
  object: "refund",
  ...partOf(charge, amount),
  status: failed ? "failed" : "succeeded",
});

const dispute = (charge) => ({
  id: idOf("dp", charge),
  object: "dispute",
  ...partOf(charge, charge.dispute.amount),
  status: charge.dispute.takesMoney ? "needs_response" : "warning_needs_response",
  is_charge_refundable: !charge.dispute.takesMoney,
});

function event(type, charge) {
  const objects = {
    "checkout.session": session,
    payment_intent: intent,
    charge: cardCharge,
    "charge.dispute": dispute,
    "charge.refund": () => refund(charge, charge.refunds.at(-1)),
  };
  const object = objects[type.replace(/\.\w+$/, "")](charge);
  return { id: `evt_${token()}`, object: "event", type, created: seconds(Date.now()), livemode: false, data: { object } };
}
