import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freePorts } from "../support/brokers.js";
import { tempFolder, until } from "../support/lifetime.js";
import { Program, prometheusPath, REPOSITORY } from "../support/programs.js";
import { startVez } from "../support/vez.js";

const RULES = join(REPOSITORY, "deploy/vez-alerts.yaml");

test("a real Prometheus scrapes Vez, and the shipped rules fire and clear", async (t) => {
  const vez = await startVez(t, { line: false, currency: "BRL", items: [{ id: "42", stock: 2, price: 10 }] });
  const scrape = { job_name: "vez", authorization: { credentials: vez.env.VEZ_ADMIN_KEY }, static_configs: [{ targets: [vez.address] }] };
  const config = { global: { scrape_interval: "200ms", evaluation_interval: "200ms" }, rule_files: [RULES], scrape_configs: [scrape] };
  const folder = await tempFolder(t, { "prometheus.yaml": JSON.stringify(config) });
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const args = [`--config.file=${folder}/prometheus.yaml`, `--storage.tsdb.path=${folder}/data`, `--web.listen-address=${address}`];
  const prometheus = new Program(t, prometheusPath(), args);
  const ask = (path) => fetch(`http://${address}/api/v1/${path}`).then((reply) => reply.json()).then(({ data }) => data, () => undefined);
  await prometheus.ready(() => ask("alerts"));
  const summaries = async () => (await ask("alerts")).alerts.map((alert) => alert.annotations.summary);
  const setStock = (stock) => vez.request("PATCH", "/v1/admin/sales/drop/items/42", { as: "admin", body: { stock, force: true } });

  for (let count = 0; count < 2; count++) await vez.request("POST", "/v1/sales/drop/holds", { as: "shop", body: { items: { 42: 1 } } });
  await setStock(1);
  await until("an alert fires", async () => (await summaries()).length > 0);
  assert.deepEqual(await summaries(), ["drop has 1 more units held or sold than in stock; raise items.stock, or cancel that many"]);

  const scraped = await ask("label/__name__/values");
  for (const name of readFileSync(RULES, "utf8").match(/vez_\w+/g)) assert.ok(scraped.includes(name), name);

  await setStock(2);
  await until("it clears", async () => (await summaries()).length === 0);
});
