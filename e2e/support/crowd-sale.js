// A sale for a whole crowd, which gets e-mail and pays through the stand-in for Mercado Pago.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NO_PROXY, emailTo, range } from "./channels.js";
import { startInboxes } from "./inboxes.js";
import { PATIENCE_MS, until } from "./lifetime.js";
import { startMercadoPago } from "./mercado-pago.js";
import { Program, vezPath } from "./programs.js";
import { startVez } from "./vez.js";

/** With FULL_SIZE=1 the crowds have their real sizes, and take minutes. */
export const IS_FULL_SIZE = process.env.FULL_SIZE === "1";

/** Matches the text of an offer. */
export const OFFER = /Accept by/;

/** How many people act at once, so that a slow machine takes longer and loses nobody. */
const AT_ONCE = 24;

/** Runs `act` for each of `people`, starting them in order. Stops at the first failure. */
export async function inTurn(people, act) {
  let next = 0;
  const work = async () => {
    while (next < people.length) await act(people[next++]);
  };
  await Promise.all(range(AT_ONCE).map(work)).finally(() => (next = people.length));
}

export async function startCrowdSale(t, settings) {
  const [mp, inboxes] = await Promise.all([startMercadoPago(t), startInboxes(t)]);
  const config = { locale: "en", payments: { mp: mp.method() }, channels: { mail: emailTo(inboxes) } };
  const vez = await startVez(t, { currency: "BRL", ...settings }, { config, env: NO_PROXY });
  mp.webhookUrl = `${vez.url}/v1/payments/mp/webhook`;
  return Object.assign(new CrowdSale(t), { vez, mp, inboxes });
}

class CrowdSale {
  #test;
  #answers = [];
  #failure;

  constructor(t) {
    this.#test = t;
  }

  /** Repeats a request, with one idempotency key, until the server is there to answer it. */
  async #insist(method, path, as, body, refusals) {
    const headers = method === "POST" ? { "Idempotency-Key": randomUUID() } : {};
    let reply;
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && !this.#test.signal.aborted; await sleep(200)) {
      reply = await this.vez.request(method, path, { as, body, headers }).catch((error) => ({ status: 503, body: String(error.cause) }));
      if (reply.status < 300) return reply.body;
      if (refusals.includes(reply.body.code)) return { ...reply.body, refused: reply.body.code };
      if (reply.status !== 503 && reply.status !== 429) break;
    }
    throw new Error(`${method} ${path} with ${JSON.stringify(body)} answered ${reply?.status}: ${JSON.stringify(reply?.body)}`);
  }

  /** Gives the body of the answer. An error fails the test, unless its code is among `refusals`. Then the result has it as `refused`. */
  visitor = (method, suffix, token, body, refusals = []) => this.#insist(method, `/v1/sales/drop${suffix}`, token, body, refusals);
  admin = (method, suffix, body) => this.#insist(method, `/v1/admin/sales/drop${suffix}`, "admin", body, []);
  stats = () => this.admin("GET", "/stats");

  /** Every page of one of the operator's lists. */
  async list(suffix) {
    const found = [];
    for (let after = ""; after !== null; ) {
      const { data, next } = await this.admin("GET", `${suffix}?limit=1000${after && `&after=${after}`}`);
      found.push(...data);
      after = next ?? null;
    }
    return found;
  }

  /** Sends the order's form for the hold of a "place" or an "entry". Gives the provider's charge, or nothing if the hold has lapsed. */
  async startPaying(kind, token, email) {
    const form = { method: "mp", buyer: { name: "Ana Souza", email } };
    const { refused, pix_code } = await this.visitor("POST", `/${kind}/hold/pay`, token, form, ["hold_lapsed", "not_your_turn"]);
    if (refused) return undefined;
    return this.mp.charges.findLast(({ pixCode }) => pixCode === pix_code) ?? assert.fail(`${email} got a Pix code that the provider did not make`);
  }

  /** Calls `answer` with the address and the token of each offer that comes by e-mail. */
  onOffer(answer) {
    this.inboxes.onMessage = (address, { text, token }) => {
      if (OFFER.test(text)) this.#answers.push(answer(address, token).catch((error) => (this.#failure ??= error)));
    };
  }

  /** Waits until `count`, which reads the figures, gives `goal`. It may take any time, as long as the count keeps changing. */
  async reaches(what, count, goal) {
    for (let last; last !== goal; ) {
      let stats;
      await until(`${what} go from ${last} to ${goal}`, async () => {
        if (this.#failure) throw this.#failure;
        await sleep(100);
        return count((stats = await this.stats())) !== last;
      }).catch((cause) => {
        throw new Error(`${cause.message}\nThe figures: ${JSON.stringify(stats)}`, { cause });
      });
      last = count(stats);
    }
  }

  /** Waits until every message is sent, and every offer in them is answered. */
  async settled() {
    await this.reaches("the owed notices", ({ notices }) => notices.owed, 0);
    await Promise.all(this.#answers);
    if (this.#failure) throw this.#failure;
    assert.deepEqual(await this.list("/notices/failed"), []);
  }

  async crashAndRestart() {
    await this.vez.crash();
    await this.vez.start();
  }

  /** The rows of the export of orders, with `items` as quantities by name and `total` in centavos. Other cells stay text. */
  async exportedOrders() {
    const cells = (line) => [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'));
    const [header, ...lines] = (await this.admin("GET", "/orders/export")).trim().split(/\r?\n/).map(cells);
    return lines.map((line) => {
      const row = Object.fromEntries(header.map((name, index) => [name, line[index]]));
      const items = [...row.items.matchAll(/(\d+) x '?(\w+)/g)].map(([, quantity, name]) => [name, Number(quantity)]);
      return { ...row, items: Object.fromEntries(items), quantity: Number(row.quantity), total: Math.round(100 * row.total) };
    });
  }

  get #journal() {
    return join(this.vez.folder, "journal.jsonl");
  }

  /** Runs `vez journal export`, for `audit` and `events` to read. */
  async exportJournal() {
    const program = new Program(this.#test, vezPath(), ["journal", "export", "drop"], this.vez.env);
    assert.equal(await program.finished(), 0, program.stderr);
    await writeFile(this.#journal, program.stdout);
  }

  async events() {
    return (await readFile(this.#journal, "utf8")).trim().split("\n").flatMap((line) => JSON.parse(line).events ?? []);
  }

  /** Runs `vez audit`, with a visitor's `receipt` if there is one. Gives its report, with the exit `status`. */
  async audit(receipt) {
    const file = join(this.vez.folder, "receipt.json");
    if (receipt) await writeFile(file, JSON.stringify(receipt));
    const program = new Program(this.#test, vezPath(), ["audit", this.#journal, "--json", ...(receipt ? ["--receipt", file] : [])]);
    const status = await program.finished();
    assert.ok(program.stdout, program.stderr);
    return { status, ...JSON.parse(program.stdout) };
  }
}
