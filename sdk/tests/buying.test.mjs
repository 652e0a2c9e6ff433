import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { NO_PROXY } from "../../e2e/support/channels.js";
import { until } from "../../e2e/support/lifetime.js";
import { Program, REPOSITORY } from "../../e2e/support/programs.js";
import { sizes, startVez } from "../../e2e/support/vez.js";
import { Visitor, startBoth } from "./shops.mjs";

const items = sizes({ 42: 1 });
const directHold = async (vez) => (await vez.call("POST", "/v1/sales/drop/holds", vez.env.VEZ_SHOP_KEY, { items: { 42: 1 } })).id;

for (const name of ["wsgi", "node", "go"]) {
  test(`${name}: a customer signs in, waits, and buys`, async (t) => {
    const settings = (shop) => ({ items, checkout_url: `${shop}/checkout`, identity: ["account"], account_url: `${shop}/login` });
    const { vez, shop, publicUrl } = await startBoth(t, name, settings);
    const ana = new Visitor();
    await ana.go(`${publicUrl}/s/drop`);
    const login = ana.page.url.startsWith(shop.url) ? ana.page.url : ana.find("sign-in", "href");
    assert.equal(login, `${shop.url}/login?vez_sale=drop`, ana.page.text);
    await ana.go(login, { customer: "João 1042" });
    await ana.submit("join");
    await until("her turn comes", async () => (await ana.go(`${publicUrl}/s/drop`)) && ana.find("choose", "action"));
    await ana.submit("choose", { item: "42" });
    if (!ana.page.url.startsWith(shop.url)) await ana.go(ana.find("checkout", "href"));
    assert.match(ana.page.text, /1 of 42/);

    const checkout = ana.page.url;
    const hold = ana.page.text.match(/name=hold value="([^"]+)"/)[1];
    await ana.go(`${shop.url}/pay`, { hold });
    if (name === "node") await ana.go(ana.page.url, { do: "pay-and-notify" });
    assert.match(ana.page.text, /Result: sold/);
    const { state, buyer } = await vez.hold(hold);
    assert.deepEqual([state, buyer.account], ["sold", "João 1042"]);
    await shop.hears("hold.sold", hold);

    assert.equal((await ana.go(checkout.replace("vez_pass=e", "vez_pass=f"))).status, 403);
    assert.equal((await ana.go(`${shop.url}/hooks/vez`, { type: "hold.sold" })).status, 403);
    assert.equal((await ana.go(`${shop.url}/pay`, { hold })).status, 409);
  });
}

test("ruby: a hold is bought, once", async (t) => {
  const vez = await startVez(t, { items });
  const hold = await directHold(vez);
  const run = () => new Program(t, "ruby", [join(REPOSITORY, "sdk/ruby/checkout.rb"), hold], { ...NO_PROXY, ...vez.env, VEZ_SALE: "drop" });
  const first = run();
  assert.deepEqual([await first.finished(), first.stdout, (await vez.hold(hold)).state], [0, "Result: sold\n", "sold"]);
  const second = run();
  assert.equal(await second.finished(), 1);
  assert.match(second.stderr, /^already_sold/);
});

async function startCharge(t, checkout) {
  const { vez, shop } = await startBoth(t, "node", () => ({ items, checkout }));
  const [ana, hold] = [new Visitor(), await directHold(vez)];
  const { url, text } = await ana.go(`${shop.url}/pay`, { hold });
  assert.match(text, /Charge: open/);
  return { vez, shop, hold, payment: url.split("/").at(-1), bank: async (action) => (await ana.go(url, action && { do: action })).text };
}

test("pix: a lapsed hold's charge can no longer be paid", async (t) => {
  const { vez, shop, hold, bank } = await startCharge(t, { hold_time: "5s", payment_time: "1s", max_payment_time: "5s", payment_grace: "0s" });
  await shop.hears("hold.lapsed", hold);
  assert.match(await bank("pay-and-notify"), /Charge: cancelled/);
  assert.equal((await vez.hold(hold)).state, "lapsed");
});

for (const first of ["confirm", "the webhook"]) {
  test(`pix: a late payment is refunded once, when ${first} asks first`, async (t) => {
    const { vez, shop, hold, payment, bank } = await startCharge(t, { payment_time: "1m" });
    const shopCall = (action, body) => vez.call("POST", `/v1/holds/${hold}/${action}`, vez.env.VEZ_SHOP_KEY, body);
    // Without the charge's expiry, the hold would have under three minutes.
    assert.ok(Date.parse((await vez.hold(hold)).expires_at) > Date.now() + 5 * 60_000);
    await bank("pay");
    await shopCall("release");
    await vez.sell({ 42: 1 });

    if (first === "confirm") assert.match(await bank("notify"), /Refunds: 1\b/);
    else await shopCall("confirm", { payment });
    await shop.hears("payment.refund_required", hold);
    assert.match(await bank(), /Refunds: 1\b/);
    assert.match(await bank("notify"), /Result: refund_required<p>Refunds: 1\b/);
  });
}
