// Channels that lead to the stand-ins on loopback, and a sale whose notices go through them.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { until } from "./lifetime.js";
import { sizes, startVez } from "./vez.js";

/** Most of a test's time goes in waiting for a retry, so a file runs several at once. */
export const TOGETHER = { concurrency: 4 };

/** A developer's proxy must not be asked for the stand-ins. */
export const NO_PROXY = { NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" };

// Each takes a stand-in, and keys that replace its own. None leaves a provider's default URL in force.
export const webhookTo = (peer, keys) => ({ webhook: { url: `${peer.url}/hooks`, secret: peer.secret, ...keys } });

export const emailTo = (peer, keys) => ({ email: { url: `smtp://${peer.host}:${peer.port}`, from: "Aurora <fila@aurora.example>", ...keys } });

export const smsTo = (peer, keys) => ({
  sms: { base_url: peer.url, account_sid: peer.accountSid, auth_token: peer.authToken, from: peer.from, ...keys },
});

export const whatsAppTo = (peer, keys) => ({
  whatsapp: {
    base_url: peer.url,
    phone_number_id: peer.phoneNumberId,
    access_token: peer.accessToken,
    templates: { "entry.joined": { name: "joined" } },
    ...keys,
  },
});

export const fcmTo = (peer, keys) => ({ fcm: { base_url: peer.url, service_account: peer.serviceAccountFile, ...keys } });

export const webPushTo = (peer, { publicKey, privateKey }) => ({
  web_push: { public_key: publicKey, private_key: privateKey, subject: "mailto:ti@aurora.example", extra_origins: [peer.url] },
});

/** The nth person's contacts. */
export const email = (n) => `person${n}@mail.example`;
export const phone = (n) => `+55119876${String(n).padStart(5, "0")}`;

export const range = (count) => [...Array(count).keys()];

/** For a webhook receiver's `received`. */
export const ofType = (type) => (message) => message.json.type === type;

/** The credential in a person's link. */
export const tokenIn = (url) => url.split("/").at(-1);

/**
 * Serves "drop" in English, with no line and one item, "40", that is out of stock unless `stock`
 * says otherwise. `sale` and `config` have further keys; `files` and `env` are as for `startVez`.
 */
export async function startSale(t, channels, { stock = 0, sale, config, files, env } = {}) {
  const settings = { line: false, items: sizes({ 40: stock }), ...sale };
  return new Sale(await startVez(t, settings, { config: { locale: "en", channels, ...config }, files, env: { ...NO_PROXY, ...env } }));
}

class Sale {
  constructor(vez) {
    this.vez = vez;
  }

  async #call(method, path, as, body) {
    const reply = await this.vez.request(method, path, { as, body });
    assert.ok(reply.status < 300, `${method} ${path} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  shop = (path, body) => this.#call("POST", path, "shop", body);
  admin = (method, suffix, body) => this.#call(method, `/v1/admin/sales/drop${suffix}`, "admin", body);
  entrant = (token, method, suffix = "", body = undefined) => this.#call(method, `/v1/sales/drop/entry${suffix}`, token, body);

  /** The shop puts someone on the waitlist. */
  enter = (person) => this.shop("/v1/sales/drop/entries", { wants: ["40"], ...person });
  /** A visitor puts themselves on it, so nobody has proved their contact. */
  apply = (person) => this.#call("POST", "/v1/sales/drop/entry", undefined, { wants: ["40"], ...person });
  restock = (quantity = 1) => this.shop("/v1/sales/drop/items/40/restock", { quantity });
  hold = () => this.shop("/v1/sales/drop/holds", { items: { 40: 1 } });
  confirm = (hold, payment) => this.shop(`/v1/holds/${hold.id}/confirm`, { payment });

  /** Imports `count` people, which tells nobody. */
  import = (count) => this.admin("POST", "/entries/import?item=40", ["email", ...range(count).map(email)].join("\n"));

  /** How many are `owed`, and how many have `failed`. */
  notices = async () => (await this.vez.stats()).notices;

  /** Waits until nothing is owed, after which nothing more can be sent. Gives the failed notices. */
  async settled() {
    await until("no notice is owed", async () => (await this.notices()).owed === 0);
    return (await this.admin("GET", "/notices/failed")).data;
  }

  /** As `settled`, with only each one's channel, reason and code. */
  failures = async () => (await this.settled()).map(({ channel, reason, code }) => [channel, reason, code]);

  /** The codes of the alerts that are raised. */
  alerts = async () => (await this.vez.stats()).alerts.map(({ code }) => code);

  logged = (text) => until(`the log says "${text}"`, () => this.vez.log.includes(text));

  /** Lets `edit` change the file's channels, sends SIGHUP, and waits for the reload. */
  async reload(edit = () => {}) {
    const path = join(this.vez.folder, "vez.yaml");
    const file = JSON.parse(await readFile(path, "utf8"));
    edit(file.channels);
    await writeFile(path, JSON.stringify(file));
    const start = this.vez.log.length;
    this.vez.signal("SIGHUP");
    const line = await until("the file is read again", () => this.vez.log.slice(start).match(/.*reloaded.*\n/)?.[0]);
    assert.match(line, /reloaded the configuration/);
  }

  async crashAndRestart() {
    await this.vez.crash();
    await this.vez.start();
  }
}
