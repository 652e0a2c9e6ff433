// The measurements behind bench/waitlist. Usage: node waitlist-bench.js ENTRIES CANCELLATIONS
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const [entries, cancellations] = process.argv.slice(2).map(Number);
const ROWS = 100_000;
const SIZES = ["38", "39", "40", "41", "42", "43"];
// A little slower than the default offer_rate, so that no offer waits for it.
const GAP_MS = 110;

const env = { VEZ_ADMIN_KEY: randomBytes(16).toString("hex"), VEZ_SHOP_KEY: randomBytes(16).toString("hex") };
const path = (name) => join(tmpdir(), name);

/** When each offer's webhook arrived, by the number in its person's address. */
const arrivals = new Map();
const shop = createServer(async (request, reply) => {
  const { type, data } = await json(request);
  if (type === "offer.made") arrivals.set(Number(data.entry.email.match(/\d+/)[0]), performance.now());
  reply.writeHead(204).end();
}).listen(0, "127.0.0.1");
await once(shop, "listening");

async function start() {
  const webhook = { url: `http://127.0.0.1:${shop.address().port}/`, secret: randomBytes(32).toString("base64") };
  const items = SIZES.map((id) => ({ id, stock: Math.ceil(cancellations / SIZES.length) }));
  writeFileSync(path("vez.yaml"), JSON.stringify({ channels: { shop: { webhook } }, sales: { drop: { line: false, items } } }));
  const args = ["serve", "--listen", "127.0.0.1:0", "--config", path("vez.yaml"), "--store", `sqlite:${path("vez.db")}`];
  const server = spawn(process.env.VEZ_BIN, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => server.kill("SIGKILL"));
  for await (const line of createInterface(server.stderr)) {
    const { message, url } = JSON.parse(line);
    if (message !== "listening") continue;
    server.stderr.resume();
    env.VEZ_URL = url;
    return server;
  }
  throw new Error("the server did not start");
}

async function post(route, body) {
  const headers = { Authorization: `Bearer ${env.VEZ_SHOP_KEY}` };
  const reply = await fetch(env.VEZ_URL + route, { method: "POST", headers, body: JSON.stringify(body) });
  assert.ok(reply.ok, `${route} answered ${reply.status}`);
  return reply.json();
}

async function sellOut() {
  const holds = [];
  for (let index = 0; index < Math.ceil(cancellations / SIZES.length) * SIZES.length; index++) {
    holds.push((await post("/v1/sales/drop/holds", { items: { [SIZES[index % SIZES.length]]: 1 } })).id);
    await post(`/v1/holds/${holds.at(-1)}/confirm`, { payment: "pix" });
  }
  return holds;
}

/** Imports rows as Excel saves them in Brazil, and gives the seconds that the command took. */
async function importFrom(first) {
  const row = (n) => `Pessoa Número ${n};p${n}@example.com;(11) 9${String(n).padStart(8, "0")};${SIZES[n % SIZES.length]};1;02/11/2026 09:15\r\n`;
  const rows = Array.from({ length: ROWS }, (_, index) => row(first + index));
  writeFileSync(path("list.csv"), `Nome;E-mail;Celular;Tamanho;Qtd;Data de entrada\r\n${rows.join("")}`, "latin1");
  const began = performance.now();
  const { stdout } = await promisify(execFile)(process.env.VEZ_BIN, ["waitlist", "import", "drop", path("list.csv")], { env });
  assert.equal(stdout, `Added ${ROWS} entries, skipped 0 rows, made 0 offers.\n`);
  return (performance.now() - began) / 1000;
}

/** On a fixed schedule, so that a stall is charged to every cancellation that falls due in it. */
async function cancelAll(holds) {
  const [began, calls] = [performance.now(), []];
  for (let index = 0; index < cancellations; index++) {
    await sleep(began + index * GAP_MS - performance.now());
    calls.push({ at: performance.now(), reply: post(`/v1/holds/${holds[index]}/cancel`, {}) });
  }
  await Promise.all(calls.map(({ reply }) => reply));
  while (arrivals.size < cancellations && performance.now() - calls.at(-1).at < 60_000) await sleep(50);
  assert.equal(arrivals.size, cancellations, "every cancellation makes one offer");
  // Both sizes and people go round in order, so cancellation n is offered to person n.
  return calls.map(({ at }, index) => arrivals.get(index) - at).sort((a, b) => a - b);
}

const server = await start();
const holds = await sellOut();
const imports = [];
for (let first = 0; first < entries; first += ROWS) imports.push(await importFrom(first));
const times = await cancelAll(holds);
const at = (share) => times[Math.ceil(share * times.length) - 1].toFixed(1);
const memory = Number(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1]) / 1024;
const count = (number) => number.toLocaleString("en");

console.log(`| Measure | Result |
|---|---|
| Import of ${count(ROWS)} rows into an empty list | ${imports[0].toFixed(1)} s |
| The slowest of ${imports.length} such imports, as the list grows to ${count(imports.length * ROWS)} | ${Math.max(...imports).toFixed(1)} s |
| Cancellation to the offer's webhook, median of ${count(cancellations)} | ${at(0.5)} ms |
| The same, 99th percentile | ${at(0.99)} ms |
| The same, slowest | ${at(1)} ms |
| Resident memory at the end | ${memory.toFixed(0)} MiB |`);
process.exit();
