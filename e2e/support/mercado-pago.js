// A stand-in for Mercado Pago's Orders API, with Pix and the hosted page for cards.
//
// It follows by-site/MLB/spec3.yaml in mercadopago/openapi. That document has no hosted page, refund
// states or webhooks, so those follow mercadopago/sdk-nodejs and the developer site's tables of states and errors.
import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { createDynamicPix } from "pix-utils";
import { Gateway, refundedOf, returnedOf } from "./gateway.js";
import { Refusal, isObject, parseJson } from "./provider.js";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const ORDER_FIELDS =
  "type processing_mode capture_mode total_amount external_reference description payer transactions config items shipment expiration_time".split(" ");
const COUNTRIES = { BRL: "BRA", MXN: "MEX" };

const refusal = (status, code, message = code) => new Refusal(status, { status, error: code, message });
const decimal = (amount) => `${Math.floor(amount / 100)}.${String(amount % 100).padStart(2, "0")}`;

function need(condition, field) {
  if (!condition) throw refusal(400, "property_value", `${field} is missing or not valid`);
}

function centavos(text, field) {
  need(typeof text === "string" && /^\d+(\.\d\d)?$/.test(text), field);
  return Number(text.includes(".") ? text.replace(".", "") : `${text}00`);
}

export const startMercadoPago = (t, { seed = "mercado pago" } = {}) => new MercadoPago().start(t, seed);

class MercadoPago extends Gateway {
  accessToken = `TEST-${randomUUID()}`;
  secret = randomBytes(32).toString("hex");
  /** The sources disagree. Replaces an order's `country_code`, and then its `currency` is left out. */
  siteId;
  /** They also disagree on whether a webhook's id is signed in lower case, and its time in milliseconds. */
  signsAsInOldDocs = false;
  errors = {
    busy: refusal(423, "resource_locked").reply,
    reused: refusal(409, "idempotency_key_already_used").reply,
    refused: refusal(400, "invalid_properties").reply,
    failed: refusal(500, "internal_error").reply,
    unavailable: refusal(503, "service_unavailable").reply,
  };

  /** This stand-in as a method under `payments`. `keys` replace its own. */
  method(keys) {
    return { mercado_pago: { base_url: this.url, access_token: this.accessToken, webhook_secret: this.secret, ...keys } };
  }

  newId() {
    return `ORD${randomBytes(13).toString("hex").toUpperCase()}`;
  }

  route({ method, path, headers, body }) {
    if (headers.authorization !== `Bearer ${this.accessToken}`) throw refusal(401, "unauthorized", "The access token is not valid");
    const [, id, action] = path.match(/^\/v1\/orders\/([^/]+)(?:\/(cancel|refund))?$/) ?? [];
    if (method === "GET" && path === "/v1/payment_methods") {
      const methods = Object.entries({ pix: "bank_transfer", visa: "credit_card" });
      return { kind: "list", act: () => ({ status: 200, body: methods.map(([id, type]) => ({ id, payment_type_id: type, status: "active" })) }) };
    }
    if (method === "GET" && id && !action) return { kind: "read", act: () => this.#reply(200, this.#find(id)) };
    if (method !== "POST" || (path !== "/v1/orders" && !action)) throw refusal(404, "not_found");

    const [key, json] = [headers["x-idempotency-key"], body ? parseJson(body) : {}];
    if (!key) throw refusal(400, "empty_required_header");
    need(UUID.test(key), "X-Idempotency-Key");
    if (!isObject(json) || (body && !headers["content-type"]?.startsWith("application/json"))) throw refusal(400, "json_syntax_error");
    if (action === "cancel") return { kind: "cancel", key, act: () => this.#cancel(this.#find(id)) };
    if (action === "refund") return { kind: "refund", key, act: () => this.#refund(this.#find(id), json) };
    const details = detailsOf(json);
    return { kind: "create", key, act: () => this.#reply(201, this.open(details)) };
  }

  open(details) {
    const charge = super.open(details);
    const code = { merchantName: "Aurora", merchantCity: "Sao Paulo", url: `pix.example/${charge.id}` };
    return Object.assign(charge, charge.isPix && { pixCode: createDynamicPix(code).toBRCode() });
  }

  /** A webhook about a charge. `secret` signs it, and `data` is added to its body, which is not signed. */
  webhook(charge, { secret = this.secret, data } = {}) {
    const [id, time] = this.signsAsInOldDocs ? [charge.id.toLowerCase(), Date.now()] : [charge.id, Math.floor(Date.now() / 1000)];
    const requestId = randomUUID();
    const signature = createHmac("sha256", secret).update(`id:${id};request-id:${requestId};ts:${time};`).digest("hex");
    const body = { action: `order.${statusOf(charge)[0]}`, api_version: "v1", live_mode: false, type: "order", data: { id: charge.id, ...data } };
    return {
      query: `?data.id=${charge.id}&type=order`,
      headers: { "x-request-id": requestId, "x-signature": `ts=${time},v1=${signature}` },
      body: JSON.stringify(body),
    };
  }

  /** A webhook that says that the charge is paid, whatever the truth. */
  claimPaid(charge, { secret } = {}) {
    const data = { status: "processed", status_detail: "accredited", external_reference: charge.reference, total_paid_amount: decimal(charge.amount) };
    return this.webhook(charge, { secret, data });
  }

  webhooksFor(charge, change) {
    const then = { ...charge };
    return change === "opened" && !charge.isPix ? [] : [() => this.webhook(then)];
  }

  #find(id) {
    if (!this.charge(id)) throw refusal(404, "order_not_found");
    return this.charge(id);
  }

  #cancel(charge) {
    if (!this.close(charge)) throw refusal(409, "cannot_cancel_order");
    return this.#reply(200, charge);
  }

  #refund(charge, { transactions }) {
    const left = charge.paid - returnedOf(charge);
    if (charge.state !== "paid" || charge.dispute) throw refusal(409, "cannot_refund_order");
    if (left === 0) throw refusal(409, "order_already_refunded");
    if (transactions && transactions[0]?.id !== paymentId(charge)) throw refusal(404, "transaction_not_found");
    const amount = transactions?.[0].amount === undefined ? left : centavos(transactions[0].amount, "transactions[0].amount");
    if (amount > left) throw refusal(400, "refund_amount_exceeds");
    if (this.refusesRefund(charge)) throw refusal(409, "cannot_refund_order", "The account has too little money");
    this.refund(charge, amount);
    return this.#reply(201, charge);
  }

  #reply(httpStatus, charge) {
    const [status, status_detail] = statusOf(charge);
    const transaction_id = paymentId(charge);
    const payment_method = charge.isPix
      ? { id: "pix", type: "bank_transfer", qr_code: charge.pixCode, qr_code_base64: "", ticket_url: charge.url }
      : { id: "visa", type: "credit_card", installments: 1 };
    const payment = {
      id: transaction_id,
      amount: decimal(charge.amount),
      ...(charge.paid && { paid_amount: decimal(charge.paid) }),
      status,
      status_detail,
      payment_method,
    };
    const refunds = charge.refunds.map(({ number, amount, failed }) => ({
      id: `REF${number}${charge.id.slice(4)}`,
      transaction_id,
      amount: decimal(amount),
      status: failed ? "failed" : "processed",
    }));
    const transactions = {
      ...((charge.isPix || charge.paid || charge.state === "review") && { payments: [payment] }),
      ...(refunds.length && { refunds }),
      ...(charge.dispute && { chargebacks: [{ id: `CBK${charge.id.slice(3)}`, transaction_id, status: "in_process" }] }),
    };
    const body = {
      id: charge.id,
      type: "online",
      processing_mode: charge.isPix ? "automatic" : "manual",
      external_reference: charge.reference,
      total_amount: decimal(charge.amount),
      total_paid_amount: decimal(charge.paid),
      ...(this.siteId ? { country_code: this.siteId } : { country_code: COUNTRIES[charge.currency], currency: charge.currency }),
      status,
      status_detail,
      created_date: charge.madeAt.toISOString(),
      ...(!charge.isPix && { checkout_url: charge.url }),
      transactions,
    };
    return { status: httpStatus, body };
  }
}

const paymentId = (charge) => `PAY${charge.id.slice(3)}`;

/** Gives `status` and `status_detail`. */
function statusOf(charge) {
  if (charge.state === "open") return charge.isPix ? ["action_required", "waiting_transfer"] : ["created", "created"];
  if (charge.state === "review") return ["processing", "in_process"];
  if (charge.state === "closed") return ["canceled", "canceled"];
  if (charge.dispute) return ["charged_back", "in_process"];
  if (refundedOf(charge) === charge.paid) return [charge.isPix ? "processed" : "refunded", "refunded"];
  return ["processed", refundedOf(charge) ? "partially_refunded" : "accredited"];
}

/** Checks a request to create an order. */
function detailsOf(order) {
  const unknown = Object.keys(order).find((field) => !ORDER_FIELDS.includes(field));
  if (unknown) throw refusal(400, "unsupported_properties", unknown);
  need(order.type === "online", "type");
  need(/^[\w-]{1,64}$/.test(order.external_reference ?? ""), "external_reference");
  need(/^[^@\s]+@[^@\s]+$/.test(order.payer?.email ?? ""), "payer.email");
  const details = { reference: order.external_reference, email: order.payer.email, amount: centavos(order.total_amount, "total_amount") };
  const payments = order.transactions?.payments;
  if (order.processing_mode === "manual") {
    const { success_url: successUrl, failure_url: backUrl } = order.config?.online ?? {};
    need(!payments, "transactions.payments");
    need(URL.canParse(successUrl), "config.online.success_url");
    const ofItems = order.items?.reduce((total, item) => total + item.quantity * centavos(item.unit_price, "items.unit_price"), 0);
    if (order.items && ofItems !== details.amount) throw refusal(400, "invalid_total_amount");
    return { ...details, successUrl, backUrl, takesBoleto: !order.config.payment_method?.not_allowed_types?.includes("ticket") };
  }
  need(order.processing_mode === "automatic", "processing_mode");
  need(payments?.length === 1, "transactions.payments");
  need(payments[0].payment_method?.id === "pix" && payments[0].payment_method.type === "bank_transfer", "payment_method");
  if (centavos(payments[0].amount, "transactions.payments.amount") !== details.amount) throw refusal(400, "invalid_total_amount");
  return { ...details, isPix: true };
}
