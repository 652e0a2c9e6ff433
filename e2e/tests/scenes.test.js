import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { startShop } from "../support/neighbours.js";
import { REPOSITORY } from "../support/programs.js";
import { sizes, startVez } from "../support/vez.js";

test("every scene passes axe and fits a 320 px screen", async (t) => {
  const shop = await startShop(t);
  const drop = {
    description: "Limited edition. One pair per person.",
    brand: { url: shop },
    checkout_url: `${shop}/checkout`,
    items: sizes({ 41: 1, 42: 1 }),
  };
  const sales = {
    drop,
    later: { ...drop, opens_at: new Date(Date.now() + 3 * 86_400_000).toISOString() },
    direct: { ...drop, line: false, waitlist: false },
    hasty: { ...drop, line: { choose_time: "1s" } },
    room: {},
  };
  const vez = await startVez(t, drop, { config: { sales } });
  const ana = await visit(t, vez.page, { tolerate: /status of 404/ });

  const seen = new Set();
  const open = (sale) => ana.page.goto(`${vez.url}/s/${sale}`);
  const inspect = async (scene, name = scene) => {
    await ana.reaches(scene);
    await ana.inspect(name);
    seen.add(scene);
  };

  await inspect("join");
  const [bruno, carla, ...others] = await vez.rivals(9);
  await ana.join();
  await ana.sees("#news-unlikely");
  await inspect("waiting", "waiting-unlikely");
  await ana.leave();
  await inspect("left");

  for (const rival of others) await rival.leave();
  await ana.join();
  await ana.want(42);
  await inspect("waiting");

  const first = await bruno.hold({ 42: 1 });
  await carla.leave();
  await open("drop");
  await inspect("standby");

  await vez.confirm(first);
  await vez.confirm(await (await vez.rival()).hold({ 41: 1 }));
  await open("drop");
  await inspect("sold_out");
  const latecomer = await visit(t, vez.page);
  await latecomer.sees("#heading", "Sold out");
  await latecomer.inspect("join-sold-out");

  await vez.cancel(first);
  await open("drop");
  await inspect("choosing");

  await ana.follow("#hold");
  const { vez_hold: hold } = await ana.reachesShop();
  await open("drop");
  await inspect("checkout");
  await vez.startPayment(hold);
  await open("drop");
  await ana.tap("#leave summary");
  await inspect("checkout", "paying");
  await vez.confirm(hold);
  await open("drop");
  await inspect("done");
  await vez.cancel(hold);
  await open("drop");
  await inspect("done", "cancelled");

  await vez.close();
  await ana.follow("#to-fairness");
  await ana.sees("#outcome");
  await inspect("fairness");
  await ana.page.context().clearCookies();
  for (const [sale, scene] of Object.entries({ drop: "closed", later: "scheduled", direct: "no_line", room: "admitted", nothing: "error" })) {
    await open(sale);
    await inspect(scene);
  }
  await open("hasty");
  await ana.join();
  await inspect("expired");

  const templates = readdirSync(join(REPOSITORY, "web/pages/templates"));
  const scenes = templates.flatMap((name) => name.match(/^scene-(.+)\.html$/)?.[1] ?? []);
  // waitlist-scenes.test.js, joining-scenes.test.js, orders-pages.test.js and guests.test.js have the rest.
  const ofTheLine = scenes.filter((scene) => !/^(entry_|order_|party_|waitlist|(lobby|move|poster|take|verify|address|staff)$)/.test(scene));
  assert.deepEqual([...seen].sort(), ofTheLine.sort(), "a scene is missing from this test");
});
