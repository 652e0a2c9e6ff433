import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { until } from "../support/lifetime.js";
import { ADDRESS, ANA, addressFields, sendForm } from "../support/pix-key.js";
import { startDemo } from "../support/vez.js";

test("in the demo, a visitor waits behind the crowd and buys a pair with Pix", async (t) => {
  const shop = await startDemo(t);
  await until("the crowd has come", async () => (await (await fetch(`${shop}v1/sales/aurora`)).json()).waiting >= 30);
  const ana = await visit(t, shop);
  await ana.inspect("demo-shop");
  await ana.follow("#product-aurora a");
  await ana.reaches("join");
  await ana.inspect("demo-join");

  await ana.join();
  const first = Number(await ana.text("#position"));
  assert.match(await ana.page.title(), /^No\. \d+ in line · Aurora One$/);
  const waitingIcon = await ana.icon();
  await ana.want(42);
  await ana.sees("#want-38", "Sold out");
  await until("the position falls", async () => Number(await ana.text("#position")) < first);
  await ana.inspect("demo-waiting");

  await ana.reaches("choosing");
  assert.equal(await ana.page.title(), "It’s your turn · Aurora One");
  assert.notEqual(await ana.icon(), waitingIcon);
  assert.match(await ana.icon(), /icon-turn\.svg/);
  await ana.sees("label:has(#item-42:checked)", "Set aside");
  await ana.inspect("demo-choosing");

  await ana.follow("#hold");
  await ana.sees('[data-page="checkout"] #items', "Size 42");
  await ana.inspect("demo-checkout");
  await ana.follow("#pay");
  await ana.sees('[data-page="pix"]');
  await ana.inspect("demo-pix");
  await ana.follow("#paid");
  await ana.sees('[data-result="sold"]', "The pair is yours");
  await ana.inspect("demo-paid");
  await ana.page.goBack();
  await ana.sees('[data-result="sold"]', "The pair is yours");

  await ana.follow("#line");
  await ana.reaches("done");
  await ana.sees("#items", "42");
  await ana.inspect("demo-done");
});

test("in the demo, a visitor joins the sold-out product's waitlist, finds an offer in the inbox, and pays", async (t) => {
  const ana = await visit(t, await startDemo(t));
  await ana.sees("#product-eclipse .status", "Sold out");
  const inbox = await ana.newTab(ana.page.url());
  await inbox.follow("#inbox");
  await inbox.sees("#empty");
  await inbox.inspect("demo-inbox-empty");

  await ana.follow("#product-eclipse a");
  await ana.sees("#news-sold-out");
  await ana.inspect("demo-join-sold-out");
  await ana.join();
  await ana.reaches("sold_out");
  await ana.inspect("demo-sold-out");
  await ana.follow("#to-waitlist");
  await ana.inspect("demo-form");
  await ana.enter({ first: 42, email: "ana@example.com" });
  await ana.seesPosition(1);
  await ana.inspect("demo-entry");

  await inbox.sees('[data-type="entry.joined"]', "To ana@example.com");
  await inbox.sees('[data-type="hold.cancelled"]', "A customer canceled a purchase (size 42).");
  await inbox.sees('[data-type="offer.made"]', "It’s your turn: Eclipse");
  await inbox.seesNo("#empty");
  await inbox.inspect("demo-inbox");
  await inbox.follow('[data-type="offer.made"] a');
  await inbox.reaches("entry_offer");
  await inbox.inspect("demo-offer");

  await inbox.follow("#accept-button");
  await inbox.sees('[data-page="checkout"] #items', "Size 42");
  await inbox.tap("#give-up");
  await inbox.sees("details[open]", "you lose your place");
  await inbox.inspect("demo-give-up");
  await inbox.follow("#pay");
  await inbox.follow("#paid");
  await inbox.sees('[data-result="sold"]', "The pair is yours");

  await ana.wake();
  await ana.reaches("done");
  await ana.follow("#shop");
  await ana.sees('[data-page="home"]');
});

test("in the demo, a visitor orders the pair that is paid by Pix key, and confirms it as the operator", async (t) => {
  const shop = await startDemo(t);
  const ana = await visit(t, shop);
  const adminKey = (await ana.page.getAttribute('a[href^="/admin#key="]', "href")).split("=")[1];
  await ana.follow("#product-brisa a");
  await ana.sees("#price", /924\.90[^]*899\.90[^]*25\.00/);
  await ana.inspect("demo-brisa-join");
  await ana.join();
  await ana.reaches("choosing");
  await ana.inspectLayout("demo-brisa-choosing");
  await ana.choose(42);
  await ana.inspectLayout("demo-brisa-form");
  await sendForm(ana, { ...ANA, ...addressFields(ADDRESS) });
  await ana.inspectLayout("demo-brisa-pay");
  await ana.follow("#claim-button");
  await ana.reaches("order_review");

  const orders = `${shop}v1/admin/sales/brisa/orders`;
  const headers = { Authorization: `Bearer ${adminKey}`, "Content-Type": "application/json" };
  const { data } = await (await fetch(`${orders}?state=to_check`, { headers })).json();
  assert.deepEqual(data.map(({ hold }) => hold.code), [await ana.text("#code")]);
  await fetch(`${orders}/mark`, { method: "POST", headers, body: JSON.stringify({ as: "paid", orders: [data[0].hold.id] }) });
  await ana.wake();
  await ana.reaches("order_paid");
  await ana.follow("#shop");
  await ana.follow("#inbox");
  await ana.sees('[data-type="order.confirmed"]', data[0].hold.code);
  await ana.inspectLayout("demo-brisa-inbox");
  await ana.follow('[data-type="order.confirmed"] a');
  await ana.reaches("order_paid");
});
