// Follows docs/develop/checkout.md, with the page's own file and commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { picture } from "../support/manual.js";
import { spareAddresses, startShop } from "../support/neighbours.js";
import { Terminal, blocksAt } from "../support/terminal.js";

test("a buyer reaches the shop's checkout, which sells once and is told to refund a second payment", async (t) => {
  const vez = (await spareAddresses(t))();
  const shop = new URL(await startShop(t)).host;
  const { yaml, sh, text } = blocksAt("develop/checkout.md", { 8080: vez, 3000: shop });
  const [start, readHold, startPayment, confirm] = sh;
  const terminal = await Terminal.open(t, { "vez.yaml": yaml[0] }, { VEZ_LISTEN: vez });
  await terminal.paste(start);
  await terminal.serves(vez);

  const page = `http://${vez}/s/tenis`;
  const ana = await visit(t, page, { viewport: { width: 360, height: 560 } });
  await ana.join();
  await ana.reaches("choosing");
  await ana.page.check("#item-42");
  await picture(ana.page, "en/checkout");
  await ana.tap("#hold");
  const query = await ana.reachesShop();

  assert.equal(await terminal.paste(readHold.replace("h_…", query.vez_hold)), text[0]);
  const verified = await terminal.paste(`shop /passes/verify -d '${JSON.stringify({ pass: query.vez_pass })}'`);
  const { valid, claims } = JSON.parse(verified);
  assert.deepEqual([valid, claims.aud, claims.kind, claims.hold], [true, "tenis", "hold", query.vez_hold]);
  assert.equal(await terminal.paste(startPayment), text[1]);
  assert.equal(await terminal.paste(confirm), text[2]);

  await ana.page.goto(page);
  await ana.reaches("done");
  await ana.sees("#news-refund");
});
