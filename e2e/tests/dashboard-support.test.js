// The dashboard: finding and helping people, failed notices and the journal.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { phone, smsTo, startSale, webhookTo } from "../support/channels.js";
import { LAPTOP, addMember, confirm, download, fill, operate, press, signIn, suitsPhone } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { vezPath } from "../support/programs.js";
import { startTwilio } from "../support/twilio.js";
import { sizes, soldOut, startVez } from "../support/vez.js";
import { startWebhook } from "../support/webhook.js";

const MARKUP = "<script>alert(1)</script><img src=x>";
const PAYMENTS = { pix: { pix_key: { key: "loja@loja.example", name: "Loja Aurora", city: "Sao Paulo" } } };
const FAMILY_PHONE = "+5511987650001";

async function search(operator, text) {
  await operator.page.getByRole("link", { name: /^People$/ }).click();
  await fill(operator, { "Find a person, an order or a payment": text });
  await press(operator, "Search");
}

test("one person in six sales is one page, and a shared phone exports and erases nobody else", async (t) => {
  const hooks = await startWebhook(t);
  const others = ["b", "c", "d", "e", "f"];
  const saleOf = (title) => ({ title, line: false, items: soldOut({ 42: 1 }) });
  const sales = { drop: saleOf(MARKUP), ...Object.fromEntries(others.map((id) => [id, saleOf(`Show ${id}`)])) };
  const vez = await startVez(t, null, { config: { sales, channels: { shop: webhookTo(hooks) } } });
  const ana = { wants: ["42"], name: MARKUP, email: "ana@example.com", phone: FAMILY_PHONE, cpf: "529.982.247-25" };
  await vez.enlist({ wants: ["42"], email: "caio@example.com" });
  await vez.enlist(ana);
  for (const id of others) await vez.call("POST", `/v1/sales/${id}/entries`, vez.env.VEZ_SHOP_KEY, ana);
  // These two have only a phone to compare, so they count as one person.
  await vez.call("POST", "/v1/sales/b/entries", vez.env.VEZ_SHOP_KEY, { wants: ["42"], name: "Duda Reis", phone: "+5511987650002" });
  await vez.call("POST", "/v1/sales/c/entries", vez.env.VEZ_SHOP_KEY, { wants: ["42"], cpf: "390.533.447-05", phone: "+5511987650002" });
  const bia = { items: { 42: 1 }, buyer: { name: "Bia Rocha", email: "bia@example.com", phone: FAMILY_PHONE, cpf: "111.444.777-35" } };
  await vez.call("PUT", "/v1/admin/sales/shirts", vez.env.VEZ_ADMIN_KEY, { title: "Shirts", items: sizes({ 42: 1 }) });
  const hold = await vez.call("POST", "/v1/sales/shirts/holds", vez.env.VEZ_SHOP_KEY, bia);

  const operator = await operate(t, vez, "sales/drop/waitlist");
  const { page } = operator;
  const staysText = async (selector) => {
    await operator.sees(selector, MARKUP);
    assert.equal(await page.locator("body script, body img[src=x]").count(), 0);
  };
  await staysText("h1");
  await staysText("#entries");

  await search(operator, FAMILY_PHONE);
  await operator.sees("#matches h2", "2 results");
  await operator.sees("#matches li", /Bia Rocha.*Shirts$/);
  await operator.sees("#matches li", /ana@example.*Show b · Show c · Show d · .* · Show e · Show f$/);
  await operator.inspect("dashboard-people");
  await page.getByRole("link", { name: "ana@example.com" }).click();
  await staysText("#person");
  assert.deepEqual((await page.locator("#story h2 a").allTextContents()).sort(), Object.values(sales).map(({ title }) => title).sort());
  await operator.inspect("dashboard-person");

  const pressInDrop = (name) => page.locator('[data-key="drop"]').getByRole("button", { name }).click();
  await pressInDrop("Priority");
  await fill(operator, { Priority: 5 });
  await confirm(operator, "Save");
  await operator.sees('[data-key="drop"]', /Position1Priority5/);

  await pressInDrop("Resend link");
  await staysText("#toasts");
  await until("the link is sent", () => hooks.accepted.some(({ json }) => json.type === "entry.link"));

  await pressInDrop("Timeline");
  await operator.sees("dialog .timeline li", /priority.*By the admin key/i);
  await staysText("dialog h2");
  await confirm(operator, "Close");

  const { text } = await download(operator, "Export data");
  const { records, entries, holds } = JSON.parse(text);
  assert.deepEqual([[...new Set(records.map(({ cpf }) => cpf))], entries.length, holds], [["52998224725"], 6, []]);
  assert.doesNotMatch(text, /11144477735|bia@/);

  await page.getByRole("link", { name: "Back to the search" }).click();
  await page.getByRole("link", { name: "ana@example.com" }).click();
  await press(operator, "Erase");
  await staysText("dialog");
  await confirm(operator, "Erase for good");
  await search(operator, "ana@example.com");
  await operator.sees("#found", "Nothing matches.");
  assert.deepEqual((await vez.entries()).map(({ email }) => email), [null, "caio@example.com"]);
  assert.equal((await vez.hold(hold.id)).buyer.cpf, "11144477735");

  await search(operator, "+5511987650002");
  await press(operator, "Export data");
  await page.getByLabel("390.533.447-05").uncheck();
  const duda = await download(operator, "Download");
  assert.deepEqual([duda.text.includes("Duda Reis"), duda.text.includes("39053344705")], [true, false]);
});

test("a support account settles payments on a person's page, is named for it, and sees nothing that it may not do", async (t) => {
  const settings = { line: false, currency: "BRL", time_zone: "America/Sao_Paulo", items: [{ id: "42", name: "Tênis", stock: 1, price: "899.90" }] };
  const vez = await startVez(t, settings, { config: { payments: PAYMENTS } });
  const holdFor = (buyer) => vez.call("POST", "/v1/sales/drop/holds", vez.env.VEZ_SHOP_KEY, { items: { 42: 1 }, buyer });
  const late = await holdFor({ name: "Ana Conceição", email: "ana@example.com" });
  await vez.call("POST", `/v1/holds/${late.id}/release`, vez.env.VEZ_SHOP_KEY);
  const next = await holdFor();
  await vez.enlist({ wants: ["42"], name: "Ana Conceição", email: "ana@example.com" });
  const { email } = await addMember(vez, "Sara", "support", ["drop"]);
  const support = await visit(t, `${vez.url}/admin`, { viewport: LAPTOP, timezoneId: "Asia/Tokyo" });
  await signIn(support, email);
  const { page } = support;
  const buttons = (selector) => page.locator(`${selector} button`).allTextContents();

  await search(support, next.code.toLowerCase());
  await support.sees("h1", `Order ${next.code}`);
  await press(support, `Mark as paid: ${next.code}`);
  await confirm(support, "Mark as paid");
  await support.sees("#story .badge", "Paid");

  await search(support, "conceicao");
  await press(support, `Record a payment: ${late.code}`);
  await fill(support, { "Payment reference": "E2E-7731", "Amount received": "899,90" });
  await press(support, "Record");
  await support.sees("dialog .note", "Paid too late. The money to give back is on the list of refunds.");
  await confirm(support, "Close");

  await search(support, "e2e-7731");
  const [{ required_at }] = (await vez.hold(late.id)).refunds;
  const clock = new Date(required_at).toLocaleTimeString("en-US", { timeZone: settings.time_zone, timeStyle: "short" }).replace(/\s/, ".");
  await support.sees(`[data-key="${late.id}"]`, new RegExp(`Paid too late.*1 × Tênis.*Refund: Paid too late · R\\$899\\.90Payment: E2E-7731 · .*, ${clock}For you to make`));
  assert.deepEqual(await buttons("#story"), ["Mark as refunded", "Record a payment", "Details", "Timeline", "Timeline"]);
  await support.inspect("dashboard-late-payment");
  await suitsPhone(support, "a person's page");
  await press(support, `Mark as refunded: ${late.code}`);
  await confirm(support, "Mark as refunded");
  await support.sees(".order-refunds", "Given back");
  await press(support, `Timeline: ${late.code}`);
  await support.sees("dialog .timeline li:last-child", /UTC-03:00.*By Sara/);
  await support.inspectLayout("dashboard-timeline");
  await confirm(support, "Close");

  await page.goto(`${vez.url}/admin#/sales/drop/refunds`);
  await support.sees("#refunds tbody tr", new RegExp(`Ana Conceição.*1 × Tênis.*E2E-7731.*, ${clock}Given back`));
  await support.inspect("dashboard-refunds");
  await suitsPhone(support, "the refunds");
  await fill(support, { Search: "bia" });
  await support.sees("#refunds", "No refund matches.");
  await fill(support, { Search: "7731" });
  await support.sees("#refunds tbody tr");
  await fill(support, { Search: "" });
  await page.getByLabel("State").selectOption("Still to make");
  await support.sees("#refunds", "No refunds to make.");

  await page.click("#tab-waitlist");
  await support.sees("#entries", "Ana Conceição");
  assert.deepEqual(await buttons("#entries"), ["Timeline"]);
  await page.click("#tab-orders");
  await support.sees(`.orders [data-key="${late.id}"] .badge`, "Paid too late");
  await support.seesNo("#export");
  await page.click("#tab-audit");
  await press(support, "Check now");
  await support.sees("#verdict .timeline", "By Sara");
  await support.seesNo("#journal");
});

test("a failing channel shows its error rate and an alert, and failed notices are sent again", async (t) => {
  const [hooks, twilio] = await Promise.all([startWebhook(t), startTwilio(t)]);
  const sale = await startSale(t, { shop: webhookTo(hooks), sms: smsTo(twilio) }, { config: { paid_messages: { per_client: 1 } } });
  hooks.failNext(400, { times: Infinity });
  for (let n = 0; n < 6; n++) await sale.apply({ phone: phone(n) });
  const operator = await operate(t, sale.vez, "sales/drop");
  await operator.sees('[data-key="alert-channel_errors-shop"] code', "channels.shop");
  await operator.sees('[data-key="alert-paid_messages-sms"] code', "paid_messages");
  await operator.page.getByRole("link", { name: "See the channels" }).first().click();
  await operator.sees("#failed", "Over the cap on paid messages");
  await operator.sees("#channels .alarming", /Error rate\d+%/);
  await operator.inspect("dashboard-notices");

  await press(operator, "Send again: entry.joined, sms");
  await operator.sees("#tab-notices .count", "4");
  await press(operator, "Send all again");
  await operator.sees("#failed", "No notice has failed.");
  await twilio.received(6);
});

test("a payment whose sale is gone is listed, and found by its reference, until the operator settles it", async (t) => {
  const { vez, hold } = await startSale(t, {}, { stock: 1 });
  const { id } = await hold();
  await vez.startPayment(id);
  assert.equal((await vez.request("DELETE", "/v1/admin/sales/drop?force=true", { as: "admin" })).status, 200);
  assert.equal((await vez.request("POST", `/v1/holds/${id}/confirm`, { as: "shop", body: { payment: "pix-42" } })).status, 404);

  const operator = await operate(t, vez, "");
  await operator.sees("#unmatched tbody tr", /pix-42.*Look it up/);
  await operator.inspect("dashboard-unmatched");
  await search(operator, "PIX-42");
  await operator.sees("#found #unmatched");
  await press(operator, "Mark as settled: pix-42");
  await confirm(operator, "Mark as settled");
  await operator.sees("#found", "Nothing matches.");
  assert.deepEqual((await vez.request("GET", "/v1/admin/payments/unmatched", { as: "admin" })).body.data, []);
});

test("the journal tells a place's timeline, is checked, and downloads as a file that `vez audit` accepts", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 1 }) });
  await vez.confirm(await (await vez.rival()).hold({ 42: 1 }));
  const operator = await operate(t, vez, "sales/drop/audit");
  await fill(operator, { "Number in line": 1 });
  await press(operator, "Show the timeline");
  await operator.sees("dialog .timeline", "1 × 42");
  await confirm(operator, "Close");

  await press(operator, "Check now");
  await operator.sees("#verdict", "The audit found nothing wrong.");
  await operator.inspect("dashboard-audit");
  const { path } = await download(operator, "Download the journal");
  const { turns, findings } = JSON.parse(execFileSync(vezPath(), ["audit", "--json", path]));
  assert.deepEqual([turns, findings.count], [1, 0]);
});
