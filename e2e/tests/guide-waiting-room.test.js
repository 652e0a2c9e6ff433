// Follows docs/develop/waiting-room.md, with the page's own files and commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { picture } from "../support/manual.js";
import { spareAddresses } from "../support/neighbours.js";
import { Terminal, blocksAt } from "../support/terminal.js";

test("nginx lets one visitor into the site, and the next when that visit is ended", async (t) => {
  const spare = await spareAddresses(t);
  const [proxy, vez] = [spare(), spare()];
  const { yaml, nginx, sh, text } = blocksAt("develop/waiting-room.md", { 8000: proxy, 8080: vez, 3000: spare() });
  const [start, askAsStranger, endVisit] = sh;
  const terminal = await Terminal.open(t, { "vez.yaml": yaml[0], "nginx.conf": nginx[0] }, { VEZ_LISTEN: vez });
  await terminal.paste(start);
  await terminal.serves(vez);
  await terminal.serves(proxy);
  assert.equal(await terminal.paste(askAsStranger), text[0]);

  const product = `http://${proxy}/p`;
  const entersShop = async (tab) => {
    await tab.page.waitForURL(product);
    await tab.sees("body", "The shop");
  };
  const ana = await visit(t, product);
  await entersShop(ana);

  const bia = await visit(t, product, { viewport: { width: 360, height: 560 } });
  await bia.reaches("waiting");
  await bia.seesPosition(1);
  await picture(bia.page, "en/waiting-room");

  assert.equal(await terminal.paste(endVisit), "");
  await entersShop(bia);
  await ana.page.goto(product);
  assert.equal(new URL(ana.page.url()).pathname, "/vez/s/drop");

  await terminal.paste("kill %1 %2; wait");
  await assert.rejects(fetch(product));
});
