// A Brazilian shop that has only a Pix key, its operator, and its buyers.
import assert from "node:assert/strict";
import { parsePix } from "pix-utils";
import { visit } from "./browser.js";
import { emailTo } from "./channels.js";
import { until } from "./lifetime.js";
import { startSmtp } from "./smtp.js";
import { startVez } from "./vez.js";

export const PIX_KEY = { key: "pix@aurora.example", name: "Loja Aurora Calçados", city: "São Paulo" };

export const ANA = { name: "Ana Conceição", email: "ana@example.com" };
export const BRUNO = { name: "Bruno Araújo", email: "bruno@example.com" };
export const CARLA = { name: "Carla Dias", email: "carla@example.com" };
export const ADDRESS = { postal_code: "01310-100", street: "Av. Paulista", number: "1578", complement: "ap. 12", district: "Bela Vista", city: "São Paulo", state: "SP" };

/** Items from a map of size to stock, all at one price. */
export const priced = (stock, price = "899.90") => Object.entries(stock).map(([id, stock]) => ({ id, stock, price }));

/** Matches an amount in reais, such as "899,90", whatever space follows the symbol. */
export const reais = (amount) => new RegExp(`R\\$\\s${amount.replaceAll(".", "\\.")}`);

/** The link in an e-mail. */
export const linkIn = (mail) => mail.text.match(/http:\S+/)[0];

/** With `mails`, the shop has a mail server. */
export async function startPixShop(t, settings, { mails = false } = {}) {
  const smtp = mails ? await startSmtp(t) : null;
  const sale = { currency: "BRL", items: priced({ 41: 5, 42: 5 }), line: { admit_rate: "100/s" }, ...settings };
  const config = { locale: "pt-BR", country: "BR", time_zone: "America/Sao_Paulo", payments: { pix: { pix_key: PIX_KEY } } };
  return new PixShop(t, await startVez(t, sale, { config: { ...config, ...(smtp && { channels: { mail: emailTo(smtp) } }) } }), smtp);
}

class PixShop {
  #test;

  constructor(t, vez, smtp) {
    this.#test = t;
    this.vez = vez;
    this.smtp = smtp;
  }

  /** Calls one of the operator's routes for the sale, and gives the body of its answer. */
  async admin(method, suffix, body) {
    const reply = await this.vez.request(method, `/v1/admin/sales/drop${suffix}`, { as: "admin", body });
    assert.equal(reply.status, 200, `${method} ${suffix}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  orders = async (query = "") => (await this.admin("GET", `/orders?${query}`)).data;
  refunds = async () => (await this.admin("GET", "/refunds")).data;
  money = async () => (await this.vez.stats()).money;
  mark = async (as, ...orders) => (await this.admin("POST", "/orders/mark", { as, orders: orders.map(({ id }) => id) })).data;
  transfer = ({ id }, reference, amount) => this.admin("POST", `/orders/${id}/payments`, { reference, amount });
  statement = (file) => this.admin("POST", "/orders/statement", file);
  stateOf = async ({ code }) => (await this.orders(`q=${code}`))[0].state;

  /** The hold of the newest order. */
  lastOrder = async () => (await this.orders()).at(-1).hold;

  /** Waits for the message to someone whose subject matches. */
  async mail({ email }, subject) {
    return (await this.smtp.received(1, (message) => message.to === email && subject.test(message.subject)))[0];
  }

  /** Opens a page on a phone that is set to Portuguese. Chromium logs a refused form as an error. */
  visit(url = this.vez.page, options) {
    return visit(this.#test, url, { locale: "pt-BR", tolerate: /status of 400/, ...options });
  }

  /** A visitor who has held `item`, and has the order's form on the screen. */
  async atForm(item = 42, options) {
    const tab = await this.visit(this.vez.page, options);
    await tab.join();
    await tab.reaches("choosing");
    await tab.choose(item);
    await tab.reaches("order_form");
    return tab;
  }

  /** Someone who holds `items` through the API. Gives the hold, with the place's `token` and what its buyer can do next. */
  async hold(items = { 42: 1 }) {
    const [vez, path] = [this.vez, "/v1/sales/drop/place"];
    const { token } = await vez.call("POST", path);
    await until("a buyer's turn comes", async () => (await vez.call("GET", path, token)).state === "choosing");
    return {
      ...(await vez.call("POST", `${path}/hold`, token, { items })),
      token,
      pay: (buyer) => vez.request("POST", `${path}/hold/pay`, { as: token, body: { method: "pix", buyer } }),
      claim: () => vez.call("POST", `${path}/hold/paid`, token),
      giveUp: () => vez.call("DELETE", `${path}/hold`, token),
    };
  }

  /** As `hold`, for someone who has gone on to get the Pix code. The hold then has its `txid`. */
  async order(buyer, items) {
    const hold = await this.hold(items);
    const { status, body } = await hold.pay(buyer);
    assert.equal(status, 201, JSON.stringify(body));
    return { ...hold, txid: parsePix(body.pix_code).txid };
  }
}

/** Types in the order's form, and sends it. `fields` maps the ids of text fields to what is typed. */
export async function sendForm(tab, fields, button = "#pay-pix") {
  for (const [id, text] of Object.entries(fields)) await tab.page.fill(`#${id}`, text);
  await tab.follow(button);
}

/** An address as `fields` for `sendForm`. */
export const addressFields = (address) => Object.fromEntries(Object.entries(address).map(([part, text]) => [`address-${part}`, text]));
