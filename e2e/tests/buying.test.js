import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { until } from "../support/lifetime.js";
import { startShop } from "../support/neighbours.js";
import { sizes, startVez } from "../support/vez.js";

test("a visitor learns that the last pairs are held, then sold, and gets one that is cancelled", async (t) => {
  const vez = await startVez(t, { items: sizes({ 41: 1, 42: 1 }) });
  const [bruno, carla] = await vez.rivals(2);
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.seesPosition(1);

  const holds = [await bruno.hold({ 41: 1 }), await carla.hold({ 42: 1 })];
  await ana.sees("#news-all-held");
  await ana.sees("#want-42", "May return");
  await ana.inspect("waiting-all-held");

  for (const hold of holds) await vez.confirm(hold);
  await ana.reaches("sold_out");

  await vez.cancel(holds[1]);
  await ana.reaches("choosing");
  await ana.sees("label:has(#item-41:disabled)", "Sold out");
  await ana.choose(42);
  assert.equal((await vez.confirm(await ana.text("#code"))).result, "sold");
  await ana.reaches("done");
  const { items } = await vez.stats();
  assert.deepEqual([items[41].sold, items[42].sold], [1, 1]);
});

test("the whole purchase works with JavaScript off", async (t) => {
  const shop = await startShop(t);
  const vez = await startVez(t, { items: sizes({ 41: 2, 42: 2 }), checkout_url: `${shop}/checkout` });
  await vez.pause();
  const ana = await visit(t, vez.page, { javaScriptEnabled: false });
  await ana.join();
  await ana.seesPosition(1);
  await ana.want(42);

  // She touches nothing: the page reloads by itself.
  await vez.resume();
  await ana.reaches("choosing");
  assert.match(await ana.text(".clock"), /until \d\d:\d\d:\d\d/i);
  await ana.inspectLayout("choosing-without-script");
  await ana.follow("#hold");

  const { vez_hold: hold } = await ana.reachesShop();
  assert.deepEqual((await vez.hold(hold)).items, { 42: 1 });
  await vez.confirm(hold);
  await ana.page.goto(vez.page);
  await ana.reaches("done");
});

test("a visitor takes several units, up to the limit per person", async (t) => {
  const items = [
    { id: "floor", name: "Floor, standing", stock: 10 },
    { id: "balcony", name: "Balcony, seated", stock: 10 },
  ];
  const vez = await startVez(t, { title: "Aurora Live", items, per_person: 4 });
  await vez.pause();
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.page.fill("#quantity", "3");
  await ana.want("floor");
  await ana.inspect("waiting-several");

  await vez.resume();
  await ana.reaches("choosing");
  assert.equal(await ana.page.inputValue("#item-floor"), "3");
  await ana.page.fill("#item-balcony", "2");
  await ana.follow("#hold");
  await ana.sees("#notice", "over the limit");
  await ana.inspect("choosing-several");

  await ana.page.fill("#item-balcony", "1");
  await ana.follow("#hold");
  await ana.sees("#items li:has-text('Floor')", "3 units");
  await ana.sees("#items li:has-text('Balcony')", "1 unit");
  assert.deepEqual((await vez.hold(await ana.text("#code"))).items, { floor: 3, balcony: 1 });
});

test("a swap changes the size and keeps the deadline, until payment starts", async (t) => {
  const vez = await startVez(t, { items: sizes({ 41: 1, 42: 1 }) });
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.choose(41);
  const before = await vez.hold(await ana.text("#code"));

  await ana.tap("#change summary");
  await ana.inspect("checkout-swap");
  await ana.choose(42);
  await ana.sees("#items", "42");
  const after = await vez.hold(await ana.text("#code"));
  assert.deepEqual([after.items, after.expires_at], [{ 42: 1 }, before.expires_at]);
  assert.equal((await vez.stats()).items[41].free, 1);

  await vez.startPayment(after.id);
  await ana.sees("#heading", "Awaiting payment");
  await ana.seesNo("#change");
});

test("a lapsed hold goes to the next person, and its buyer gets one more chance", async (t) => {
  const shop = await startShop(t);
  const vez = await startVez(t, { items: sizes({ 42: 1 }), checkout_url: shop, checkout: { hold_time: "1s" } });
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.reaches("choosing");
  const bruno = await vez.rival();
  await ana.choose(42);
  await ana.reachesShop();

  await bruno.turn();
  await ana.page.goto(vez.page);
  await ana.reaches("standby");
  await ana.sees("#heading", "Your reservation ran out");
  await ana.inspect("standby-lapsed");

  await bruno.leave();
  await ana.reaches("choosing");
  await ana.sees("#news-lapsed", "one more chance");
  await ana.choose(42);
  const { vez_hold: hold } = await ana.reachesShop();
  await until("the second hold lapses", async () => (await vez.hold(hold)).state === "lapsed");
  await ana.page.goto(vez.page);
  await ana.sees('#reason[data-reason="hold"]');
  await ana.inspect("expired-hold");
});

for (const javaScriptEnabled of [true, false]) {
  test(`a refusal is not repeated on a later page, with JavaScript ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const vez = await startVez(t, { items: sizes({ 41: 5, 42: 5 }), per_person: 2 });
    const ana = await visit(t, vez.page, { javaScriptEnabled });
    await ana.join();
    await ana.reaches("choosing");
    for (const size of [41, 42]) await ana.page.fill(`#item-${size}`, "2");
    await ana.follow("#hold");
    await ana.sees("#notice", "over the limit");

    if (javaScriptEnabled) {
      await ana.page.reload();
    } else {
      // This scene reloads only when the turn ends, so go now where it would go then.
      const refresh = await ana.page.getAttribute('meta[http-equiv="refresh"]', "content");
      await ana.page.goto(new URL(refresh.split("url=")[1] ?? "", ana.page.url()).href);
    }
    await ana.reaches("choosing");
    assert.equal(await ana.page.locator("#notice").count(), 0);
  });
}
