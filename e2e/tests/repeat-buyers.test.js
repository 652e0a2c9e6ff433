// Someone who has bought is told at once how much more they may buy.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { ANA, startMailingSale } from "../support/mailing.js";
import { sizes } from "../support/vez.js";

const items = sizes({ 42: 9 });

/** Pays for what the turn has chosen, goes back to the sale's page, and gives the hold's id. */
async function buy(vez, tab) {
  await tab.follow("#hold");
  const { vez_hold: hold } = await tab.reachesShop();
  await vez.confirm(hold);
  await tab.page.goto(vez.page);
  await tab.reaches("done");
  return hold;
}

describe("a repeat buyer", { concurrency: 2 }, () => {
  test("can buy the second of two and no third, and can join again after a cancellation", async (t) => {
    const { vez } = await startMailingSale(t, { items, per_person: 2 });
    const ana = await visit(t, vez.page);
    await ana.join();
    await buy(vez, ana);
    await ana.sees("#again summary", "You can buy one more unit");
    await ana.tap("#again summary");
    await ana.join();
    await ana.reaches("choosing");
    const second = await buy(vez, ana);
    await ana.sees("#at-limit");
    await ana.seesNo("#join-button");

    await vez.cancel(second);
    await ana.wake();
    await ana.sees("#heading", "Purchase canceled");
    await ana.join();
    await ana.reaches("choosing");
  });

  test("on another device is told by the link that they already bought", async (t) => {
    const { vez, link } = await startMailingSale(t, { items, identity: ["email"] });
    const [phone, laptop] = [await visit(t, vez.page), await visit(t, vez.page)];
    await phone.join({ email: ANA });
    await phone.page.goto(await link(ANA));
    await phone.follow("#verify-button");
    await buy(vez, phone);
    await phone.sees("#next-person");

    await laptop.join({ email: ANA });
    await laptop.page.goto(await link(ANA, 2));
    await laptop.follow("#verify-button");
    await laptop.sees("#heading", "You already bought");
    assert.equal((await vez.holds()).length, 1);
  });
});
