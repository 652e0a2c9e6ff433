// A visitor's receipt, and the public page that shows the draw and the audit.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { audit, recompute, saveReceipt } from "../support/audit.js";
import { visit } from "../support/browser.js";
import { fromNow } from "../support/lifetime.js";
import { sizes, startVez } from "../support/vez.js";

const PORTUGUESE = { locale: "pt-BR" };

/** Another server with the same sale and the same keys, from a copy of the store as it is now. */
async function startCopy(t, vez, settings) {
  await vez.crash();
  const store = readdirSync(vez.folder).filter((name) => name.startsWith("vez.db"));
  const files = Object.fromEntries(store.map((name) => [name, readFileSync(join(vez.folder, name))]));
  await vez.start();
  return startVez(t, settings, { files });
}

describe("receipts", { concurrency: 2 }, () => {
  test("a place's receipt agrees with the true history alone, and the public page tells what became of a number", async (t) => {
    const settings = { items: sizes({ 42: 1 }), lobby_opens_at: fromNow(-60), opens_at: fromNow(3600), line: { max_active: 1 } };
    const vez = await startVez(t, settings);
    const invented = await startCopy(t, vez, settings);
    await vez.rivals(2);
    const ana = await visit(t, vez.page, PORTUGUESE);
    await ana.seesNo("#receipt");
    await ana.join();
    const { name, text: receipt } = await saveReceipt(ana);
    assert.equal(name, "drop-place-3.json");
    await ana.follow("#to-fairness");
    await ana.sees("#verdict", "aparece aqui quando");
    await ana.sees("#receipt-key", JSON.parse(receipt).key);
    await ana.seesNo("#seed");
    await ana.inspect("fairness-before");
    const hash = await ana.text("#draw-hash");

    await Promise.all([vez.rivals(2), invented.rivals(5)]);
    for (const server of [vez, invented]) await server.change((sale) => (sale.opens_at = fromNow(-1)));
    await vez.close();
    const honest = await audit(t, vez, receipt);
    assert.equal(honest.status, 0, honest.output);
    assert.match(honest.output, /Number 3:[^]*The export agrees with the receipt/);

    assert.equal((await audit(t, invented)).status, 0, "the invented history is not whole");
    const forged = await audit(t, invented, receipt);
    assert.equal(forged.status, 1);
    assert.match(forged.output, /disagrees with the receipt: the server signed another history/);
    assert.doesNotMatch(forged.output, /export agrees/);
    const altered = await audit(t, vez, JSON.stringify({ ...JSON.parse(receipt), number: 1 }));
    assert.equal(altered.status, 1);
    assert.match(altered.output, /has been altered/);

    const { order } = recompute(await vez.call("GET", "/v1/sales/drop/draw"), hash);
    await ana.page.reload();
    await ana.sees('#verdict[data-findings="0"]');
    await ana.sees("#outcome", `posição ${order.indexOf(3) + 1} de 5`);
    assert.equal(await ana.text("#draw-hash"), hash);
    assert.equal(await ana.text("#head"), honest.output.match(/The chain ends at (\w+)/)[1]);
    await ana.inspect("fairness-after");

    const stranger = await visit(t, vez.page, { ...PORTUGUESE, javaScriptEnabled: false });
    await stranger.follow("#to-fairness");
    await stranger.seesNo("#receipt");
    for (const [typed, outcome] of [
      [order[0], /posição 1 de 5\.\s+A vez desta senha chegou/],
      [order[4], /posição 5 de 5\.\s+A vez desta senha não chegou/],
      ["1.000", /Ninguém tinha este número/],
      ["<b>", /Ninguém tinha este número/],
    ]) {
      await stranger.page.fill("#number", String(typed));
      await stranger.follow("#check-button");
      await stranger.sees("#outcome", outcome);
    }
  });

  test("an entry's receipt is saved without JavaScript, and is checked after the draw", async (t) => {
    const vez = await startVez(t, { items: sizes({ 42: 1 }), line: false, waitlist: { draw_at: fromNow(3600), confirm: false } });
    await vez.enlist({ wants: ["42"], email: "bruno@example.com" });
    const ana = await visit(t, vez.page, { ...PORTUGUESE, javaScriptEnabled: false });
    await ana.enter({ email: "ana@example.com" });
    const { name, text: receipt } = await saveReceipt(ana);
    assert.equal(name, "drop-entry-2.json");
    await ana.follow("#to-fairness");
    await ana.sees("#verdict", "depois do sorteio");
    const hash = await ana.text("#draw-hash");

    await vez.change((sale) => (sale.waitlist.draw_at = fromNow(-1)));
    const { order } = recompute(await vez.call("GET", "/v1/sales/drop/draw"), hash);
    await ana.page.reload();
    await ana.sees("#outcome", order[0] === 2 ? /posição 1 de 2\.\s+Esta inscrição recebeu/ : /posição 2 de 2\.\s+Esta inscrição não recebeu/);
    const { status, output } = await audit(t, vez, receipt);
    assert.equal(status, 0, output);
    assert.match(output, /Entry 2:[^]*The export agrees with the receipt/);
  });

  test("the public page says so if a raffle was closed before its draw", async (t) => {
    const vez = await startVez(t, { items: sizes({ 42: 1 }), line: false, waitlist: { draw_at: fromNow(3600), confirm: false } });
    await vez.enlist({ wants: ["42"], email: "bruno@example.com" });
    await vez.close();
    const stranger = await visit(t, `${vez.page}/fairness`, PORTUGUESE);
    await stranger.sees("#no-draw", "sem que o sorteio");
    await stranger.seesNo("#draw-hash");
  });
});
