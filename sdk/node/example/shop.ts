// An Express shop that takes Pix: a gated product page, a sign-in, a checkout and a webhook receiver.
// It keeps its records in memory, where a real shop would use its database.
import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import express, { type NextFunction, type Request, type Response } from "express";
import { Client, InvalidPassError, InvalidWebhookError, PassVerifier, VezError, admissionOf, gate, verifyWebhook } from "vez-sdk";

const { VEZ_URL: url = "http://127.0.0.1:8080", VEZ_PUBLIC_URL: publicUrl, VEZ_SALE: sale = "tenis" } = process.env;
const CHARGE_LIFE_MS = 10 * 60_000;

const client = new Client({ url, publicUrl, shopKey: process.env.VEZ_SHOP_KEY ?? "" });
const passes = new PassVerifier({ url, publicUrl });

interface Charge {
  id: string;
  reference: string;
  expiresAt: Date;
  state: "open" | "paid" | "cancelled";
  refunds: number;
}

/** Stands in for a Pix provider. It would refund twice if it were asked twice. */
class FakePix {
  readonly charges = new Map<string, Charge>();

  create(reference: string, expiresAt: Date): Charge {
    const charge: Charge = { id: `pix-${randomUUID()}`, reference, expiresAt, state: "open", refunds: 0 };
    this.charges.set(charge.id, charge);
    return charge;
  }

  pay(charge: Charge): void {
    if (charge.state === "open" && charge.expiresAt > new Date()) charge.state = "paid";
  }

  cancel(charge: Charge): void {
    if (charge.state === "open") charge.state = "cancelled";
  }

  async refund(payment: string): Promise<void> {
    const charge = this.charges.get(payment);
    if (charge) charge.refunds += 1;
  }
}

const pix = new FakePix();
const chargeByHold = new Map<string, Charge>();
const resultByPayment = new Map<string, string>();
const refunds = new Map<string, Promise<void>>();

async function startCharge(hold: string): Promise<Charge> {
  const expiresAt = new Date(Date.now() + CHARGE_LIFE_MS);
  // This throws if the hold has lapsed, and then there must be no charge.
  await client.startPayment(hold, { expiresAt });
  const charge = chargeByHold.get(hold) ?? pix.create(hold, expiresAt);
  chargeByHold.set(hold, charge);
  return charge;
}

/** The provider's notice. If this throws, the notice must fail, so that the provider repeats it. */
async function onPayment(charge: Charge): Promise<void> {
  const { result } = await client.confirm(charge.reference, charge.id);
  resultByPayment.set(charge.id, result);
  if (result === "refund_required") await refundOnce(charge.id);
}

/** Both `confirm` and a webhook ask for a refund, in either order, and either may be repeated. */
function refundOnce(payment: string): Promise<void> {
  const refund =
    refunds.get(payment) ??
    pix.refund(payment).catch((error: unknown) => {
      refunds.delete(payment);
      throw error;
    });
  refunds.set(payment, refund);
  return refund;
}

/** A page, in which every value is escaped. */
function page(parts: TemplateStringsArray, ...values: unknown[]): string {
  const escaped = values.map((value) => String(value ?? "").replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`));
  return `<!doctype html><title>Shop</title>${String.raw(parts, ...escaped)}`;
}

const text = (value: unknown): string => (typeof value === "string" ? value : "");
const form = express.urlencoded();
const app = express();

app.use("/p", gate({ url, sale, failOpen: process.env.FAIL_OPEN === "1" }), (request, response) => {
  const admission = admissionOf(request);
  console.log("product page");
  response.send(page`<p>Sale [${admission?.sale}], place [${admission?.place}], hold [${admission?.hold}], search [${request.query.b}]`);
});

app.get("/login", (_, response) => {
  response.send(page`<form method=post><label>Customer <input name=customer required></label></form>`);
});

app.post("/login", form, async (request, response) => {
  // A real shop takes the customer from its own session, never from a form.
  const accountToken = await client.signAccount(sale, text(request.body?.customer));
  const { return_to: returnTo, invite } = request.query;
  response.redirect(303, client.pageUrl(sale, { accountToken, returnTo: text(returnTo), invite: text(invite) }));
});

app.get("/checkout", async (request, response) => {
  const { hold, items } = await passes.verify(text(request.query.vez_pass), sale, { kind: "hold" });
  const cart = Object.entries(items ?? {}).map(([item, count]) => `${count} of ${item}`);
  response.send(page`<p>${cart.join(", ")}
    <form method=post action=/pay><input type=hidden name=hold value="${hold}"><button>Pay with Pix</button></form>`);
});

app.post("/pay", form, async (request, response) => {
  const hold = await client.getHold(text(request.body?.hold));
  if (hold.sale !== sale) return void response.sendStatus(404);
  response.redirect(303, `/pix/${(await startCharge(hold.id)).id}`);
});

// The signature covers the raw bytes, so this body must not be parsed first.
app.post("/hooks/vez", express.raw({ type: () => true }), async (request, response) => {
  const { type, data } = verifyWebhook(process.env.VEZ_WEBHOOK_SECRET ?? "", request.body, request.headers);
  const charge = data.hold && chargeByHold.get(data.hold.id);
  if (charge && (type === "hold.lapsed" || type === "hold.released")) pix.cancel(charge);
  if (data.refund && type === "payment.refund_required") await refundOnce(data.refund.payment);
  console.log("webhook", type, data.hold?.id ?? "");
  response.sendStatus(204);
});

// These two play the buyer's bank. Paying and notifying are apart, so that a payment can come late.
app.get("/pix/:id", (request, response) => {
  const charge = pix.charges.get(request.params.id);
  if (!charge) return void response.sendStatus(404);
  response.send(page`<p>Charge: ${charge.state}<p>Result: ${resultByPayment.get(charge.id)}<p>Refunds: ${charge.refunds}
    <form method=post>
      <button name=do value=pay-and-notify>Pay</button>
      <button name=do value=pay>Pay, and keep the notice back</button>
      <button name=do value=notify>Send the notice</button>
    </form>`);
});

app.post("/pix/:id", form, async (request, response) => {
  const charge = pix.charges.get(request.params.id);
  if (!charge) return void response.sendStatus(404);
  const action = text(request.body?.do);
  if (action.includes("pay")) pix.pay(charge);
  if (action.includes("notify") && charge.state === "paid") await onPayment(charge);
  response.redirect(303, `/pix/${charge.id}`);
});

app.use((error: unknown, _: Request, response: Response, next: NextFunction) => {
  if (error instanceof InvalidPassError || error instanceof InvalidWebhookError) {
    response.status(403).send(page`<p>That could not be verified.`);
  } else if (error instanceof VezError) {
    response.status([400, 404, 409].includes(error.status) ? error.status : 503).send(page`<p>${error.code}`);
  } else if (error instanceof RangeError) {
    response.status(400).send(page`<p>${error.message}`);
  } else {
    next(error);
  }
});

const server = app.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
