// Follows docs/run/backups.md, with the page's own commands.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { spareAddresses } from "../support/neighbours.js";
import { Terminal, blocksAt } from "../support/terminal.js";

const FILE = 'sales: { tenis: { items: [{ id: "42", stock: 10 }] } }';
const MAIL = { email: { url: "smtp://127.0.0.1", from: "fila@loja.example", username: "fila", password: "secret" } };

test("a restored sale is paused, keeps its secrets and takes a corrected stock", async (t) => {
  const [address, key] = [(await spareAddresses(t))(), randomUUID()];
  const [backUp, restore, recover, cutStock] = blocksAt("run/backups.md", { 8080: address }).sh;
  const terminal = await Terminal.open(t, { "vez.yaml": FILE }, { VEZ_LISTEN: address, VEZ_ADMIN_KEY: key });
  const admin = async (path, method, body) => {
    const reply = await fetch(`http://${address}/v1/admin${path}`, { method, headers: { Authorization: `Bearer ${key}`, Connection: "close" }, body: JSON.stringify(body) });
    assert.ok(reply.ok, path);
    return reply.json();
  };
  const standing = async () => {
    const { sale, items } = await admin("/sales/tenis/stats");
    return [sale.state, items[42].free];
  };
  const start = async () => {
    await terminal.paste("vez serve >>vez.log 2>&1 &");
    await terminal.serves(address);
  };

  await start();
  await admin("/channels/mail", "PUT", MAIL);
  assert.match(await terminal.paste(backUp), /Backed up 1 sale/);
  await terminal.paste("kill $!; wait");

  assert.match(await terminal.paste(restore), /Restored 1 sale/);
  await terminal.paste("cp vez-data/vez.db.key restored/vez.db.key");
  await start();
  assert.deepEqual(await standing(), ["paused", 10]);
  assert.equal((await admin("/channels")).data[0].problem, null);

  await terminal.paste(cutStock);
  await admin("/sales/tenis/resume", "POST");
  assert.deepEqual(await standing(), ["open", 2]);
  await terminal.paste(recover);
  assert.deepEqual(await standing(), ["paused", 2]);
});
