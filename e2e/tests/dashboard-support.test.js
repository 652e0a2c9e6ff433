// The dashboard: helping people, spreadsheets, failed notices and the journal.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { phone, smsTo, startSale, webhookTo } from "../support/channels.js";
import { confirm, download, fill, operate, press, refreshes, refusals } from "../support/dashboard.js";
import { vezPath } from "../support/programs.js";
import { startTwilio } from "../support/twilio.js";
import { sizes, soldOut, startVez } from "../support/vez.js";
import { startWebhook } from "../support/webhook.js";

const MARKUP = "<script>alert(1)</script><img src=x>";

test("support finds a person, whose name stays text, and helps, exports and erases them", async (t) => {
  const hooks = await startWebhook(t);
  const vez = await startVez(t, { title: MARKUP, line: false, items: soldOut({ 42: 1 }) }, { config: { channels: { shop: webhookTo(hooks) } } });
  await vez.enlist({ wants: ["42"], email: "bia@example.com" });
  await vez.enlist({ wants: ["42"], email: "ana@example.com", name: MARKUP });
  const operator = await operate(t, vez, "sales/drop/waitlist");
  const staysText = async (selector) => {
    await operator.sees(selector, MARKUP);
    assert.equal(await operator.page.locator("body script, body img[src=x]").count(), 0);
  };
  await staysText("h1");
  await staysText("#entries");

  await operator.page.getByRole("link", { name: "People" }).click();
  await fill(operator, { "E-mail": "ana@example.com" });
  await press(operator, "Search");
  await staysText("#records");
  await operator.inspect("dashboard-people");

  await press(operator, `Priority: ${MARKUP}`);
  await fill(operator, { Priority: 5 });
  await confirm(operator, "Save");
  await operator.sees('#entries [data-label="Position"]', /^1$/);

  await hooks.received(2);
  await press(operator, `Resend link: ${MARKUP}`);
  await staysText("#toasts");
  await hooks.received(3);

  await press(operator, `Timeline: ${MARKUP}`);
  await operator.sees("dialog .timeline", /priority/i);
  await staysText("dialog h2");
  await confirm(operator, "Close");

  assert.equal(JSON.parse((await download(operator, "Export data")).text).records[0].name, MARKUP);
  await press(operator, "Erase");
  await staysText("dialog");
  await confirm(operator, "Erase for good");
  await operator.sees("#found", "Nobody has those details.");
  assert.deepEqual((await vez.entries()).map(({ email }) => email), [null, "bia@example.com"]);
});

test("a spreadsheet is previewed before it is imported, and the list is paged and exported", async (t) => {
  const vez = await startVez(t, { line: false, items: sizes({ 42: 1 }) });
  const operator = await operate(t, vez, "sales/drop/waitlist", { tolerate: refusals(400) });
  const preview = async (...lines) => {
    await operator.page.getByLabel("File").setInputFiles({ name: "lista.csv", mimeType: "text/csv", buffer: Buffer.from(["Nome;E-mail", ...lines].join("\n")) });
    await press(operator, "Preview");
  };
  await press(operator, "Import");
  await preview("João;not-an-address");
  await operator.sees("#preview", /Nothing was imported.*Line 2/);

  await preview(...Array.from({ length: 30 }, (_, index) => `Pessoa ${index + 1};p${index + 1}@example.com`));
  await operator.sees("#preview", "offers will go out at once: 1");
  await operator.inspect("dashboard-import");
  assert.deepEqual(await vez.entries(), []);
  await confirm(operator, "Add 30 people");
  await operator.sees("#entries tbody tr:first-child", /Pessoa 1.*Has an offer/);

  await press(operator, "Next");
  await operator.sees("#entries", "Pessoa 30");
  await operator.page.getByRole("button", { name: "Remove: Pessoa 30" }).focus();
  await refreshes(operator);
  await operator.page.keyboard.press("Enter");
  await confirm(operator, "Remove");
  await operator.sees("#entries tbody tr:last-child", "Left");
  await operator.inspect("dashboard-waitlist");

  const { name, text } = await download(operator, "Export");
  assert.equal(name, "drop-waitlist.csv");
  assert.equal(text.match(/@example\.com/g).length, 29);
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

test("a payment whose sale is gone is listed until the operator settles it", async (t) => {
  const { vez, hold } = await startSale(t, {}, { stock: 1 });
  const { id } = await hold();
  await vez.startPayment(id);
  assert.equal((await vez.request("DELETE", "/v1/admin/sales/drop?force=true", { as: "admin" })).status, 200);
  assert.equal((await vez.request("POST", `/v1/holds/${id}/confirm`, { as: "shop", body: { payment: "pix-42" } })).status, 404);

  const operator = await operate(t, vez, "");
  await operator.sees("#unmatched tbody tr", /pix-42.*Look it up/);
  await operator.inspect("dashboard-unmatched");
  await press(operator, "Mark as settled: pix-42");
  await confirm(operator, "Mark as settled");
  await operator.seesNo("#unmatched");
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
