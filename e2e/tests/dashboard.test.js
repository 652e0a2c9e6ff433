// The dashboard: signing in, watching a sale and steering it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { LAPTOP, addMember, confirm, download, fill, operate, press, refreshes, refusals, signIn, startDemoWithKey, suitsPhone } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { prepareNginx } from "../support/neighbours.js";
import { startBucket } from "../support/receivers.js";
import { sizes, startVez } from "../support/vez.js";

const settingsOf = async (vez, id = "drop") => (await vez.request("GET", `/v1/admin/sales/${id}`, { as: "admin" })).body;

test("in the demo, the operator signs in, watches the figures move, pauses, restocks and resolves a refund", async (t) => {
  const demo = await startDemoWithKey(t);
  const operator = await visit(t, `${demo.url}/admin`, { viewport: LAPTOP });
  await press(operator, "Use the admin key");
  await fill(operator, { "Admin key": demo.adminKey });
  await press(operator, "Sign in");
  await operator.sees("#sales", "Eclipse");
  await operator.inspect("dashboard-sales");
  await operator.page.getByRole("link", { name: "Aurora One" }).click();

  await operator.sees('[data-key="brake"]', "The rate is holding the line back");
  const figures = () => Promise.all([operator.text("#funnel"), operator.page.locator("#chart-pace polyline").first().getAttribute("points")]);
  const before = await figures();
  await until("the funnel and the chart move", async () => (await figures()).every((now, index) => now !== before[index]));
  await operator.inspect("dashboard-live");

  // A hold that is paid twice leaves a payment to give back.
  const hold = await until("someone has bought", async () => (await demo.call("GET", "/v1/admin/sales/aurora/holds")).data.find(({ state }) => state === "sold"));
  await demo.call("POST", `/v1/holds/${hold.id}/confirm`, { payment: "pix-again" });

  await press(operator, "Pause");
  await operator.sees('[data-key="brake"]', "The pause is holding the line back");
  assert.equal((await demo.call("GET", "/v1/sales/aurora")).state, "paused");

  await operator.sees('#stock [data-key="38"]', "Sold out");
  await press(operator, "Add: 38");
  await fill(operator, { "Units to add": 7 });
  await confirm(operator, "Add units");
  await operator.sees('#stock [data-key="38"]', /Sold 3\d\/37/);

  await operator.sees("#tab-refunds .count", "1");
  await operator.page.click("#tab-refunds");
  await operator.sees("#refunds", "pix-again");
  await press(operator, `Mark as refunded: ${hold.code}`);
  await confirm(operator, "Mark as refunded");
  await operator.sees("#refunds", "Given back");
  await operator.seesNo("#tab-refunds .count");
});

test("without signing in nothing is visible, and guessing the key is slowed", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 1 }) });
  const stranger = await visit(t, `${vez.url}/admin#/sales/drop`, { tolerate: refusals(401, 429) });
  await stranger.sees("#sign-in");
  await stranger.inspect("dashboard-sign-in");
  assert.doesNotMatch(await stranger.page.content(), /Aurora/);
  assert.equal((await vez.request("GET", "/v1/admin/sales/drop/stats")).status, 401);

  const answers = [];
  await press(stranger, "Use the admin key");
  await until("a guess has to wait", async () => {
    await fill(stranger, { "Admin key": `guess-${answers.length}` });
    await press(stranger, "Sign in");
    answers.push(await stranger.text("#sign-in .note"));
    return answers.at(-1) !== "That is not the admin key.";
  });
  assert.ok(answers.length > 1);
  assert.match(answers.at(-1), /^Too many wrong keys\. Try again in \d+ s\.$/);
});

test("under a path prefix, a link signs in, the key is kept nowhere, and a session can end", async (t) => {
  const nginx = await prepareNginx(t);
  const vez = await startVez(t, { items: sizes({ 42: 1 }) }, { config: { public_url: `${nginx.origin}/vez` } });
  await nginx.start(`location /vez/ { proxy_pass ${vez.url}/; } location / { return 404; }`);
  const [home, key] = [`${nginx.origin}/vez/admin`, vez.env.VEZ_ADMIN_KEY];
  const operator = await visit(t, `${home}#key=${key}`, { tolerate: refusals(401) });
  const { page } = operator;
  const stored = () => page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }, document.cookie]));
  await operator.sees("#sales", "Aurora One");
  assert.equal(page.url(), home);
  assert.ok(!(await stored()).includes(key));

  await page.reload();
  await operator.sees("#sales", "Aurora One");
  await press(operator, "Sign out");
  await operator.sees("#sign-in");
  assert.doesNotMatch(await page.content(), /Aurora/);
  assert.equal(await stored(), '[{},{},""]');

  await page.evaluate(() => sessionStorage.setItem("vez.session", "of-an-old-key"));
  await page.reload();
  await operator.sees("#sign-in", "Your session has ended");
});

test("it says what holds the line back, and the operator changes the rate, posts a message and closes", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 2 }), line: { max_active: 1 } });
  await vez.rivals(4);
  const operator = await operate(t, vez, "sales/drop", { colorScheme: "dark" });
  await operator.sees('[data-key="brake"]', "The limit on buyers is holding the line back");
  await operator.sees("#count-in_line", "3");

  await press(operator, "Change the rate");
  await fill(operator, { "Most buyers at once": 10 });
  await press(operator, "Halve");
  await refreshes(operator);
  await confirm(operator, "Save");
  await operator.sees('[data-key="brake"]', "Stock is holding the line back");
  const { admit_rate, max_active } = (await settingsOf(vez)).line;
  assert.match(admit_rate, /^(10\/s|600\/m)$/);
  assert.equal(max_active, 10);

  await press(operator, "Message");
  await fill(operator, { Text: "More at <b>noon</b>" });
  await confirm(operator, "Post");
  await operator.sees('[data-key="message"]', "More at <b>noon</b>");
  await operator.inspect("dashboard-live-dark");
  await press(operator, "Take down");
  await operator.seesNo('[data-key="message"]');

  await press(operator, "Close");
  await operator.sees("#losses", /4 people lose their place for good\s*Waiting in line\s*2\s*In their turn now\s*2/);
  await operator.page.keyboard.press("Enter");
  await operator.seesNo("dialog");
  assert.equal((await vez.stats()).sale.state, "open", "Enter alone cancels");
  await press(operator, "Close");
  await confirm(operator, "Close the sale");
  await operator.sees("#title", "Closed");
});

test("it says when the shop's health is what holds the line back, and leads to that setting", async (t) => {
  const refusingShop = await startBucket(t, 0, 0);
  const vez = await startVez(t, { items: sizes({ 42: 9 }), line: { admit_rate: "1/m", health: { url: refusingShop.url, every: "1s" } } });
  await vez.rivals(3);
  const operator = await operate(t, vez, "sales/drop");
  await operator.sees('[data-key="brake"]', "The shop’s health is holding the line back");
  await operator.page.getByRole("link", { name: "Change the setting" }).click();
  await operator.sees('[name="line.health.url"]:focus');
  assert.equal(await operator.page.inputValue(":focus"), refusingShop.url);
});

test("an alert names its setting, in the browser's language or the one chosen", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 2000 }) });
  await vez.sell({ 42: 1 });
  await vez.request("PATCH", "/v1/admin/sales/drop/items/42", { as: "admin", body: { stock: 0, force: true } });
  const operator = await operate(t, vez, "sales/drop", { locale: "pt-BR" });
  await operator.sees('[data-key^="alert-oversold"]', /Há mais vendas do que estoque\s*items\.stock/);
  await vez.restock(42, 12_000);
  await operator.seesNo('[data-key^="alert-oversold"]');
  await operator.sees("#stock", "11.999 livres");

  await operator.page.selectOption("#language", "es");
  await operator.sees("#stock", "Unidades por artículo");
  await operator.page.reload();
  await operator.sees("#pause", "Pausar");
  assert.equal(await operator.page.getAttribute("html", "lang"), "es");
});

test("an edit undoes no restock made meanwhile, and is not dropped by a change of tab or language", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 50 }), opens_at: "2099-03-01T10:00", line: { admit_rate: "3/10s", choose_time: "1m" } });
  const operator = await operate(t, vez, "sales/drop", { timezoneId: "Asia/Tokyo" });
  await operator.sees('[data-key="brake"]', /Mar 1, 2099, 10:00/);
  await operator.sees("#zone", "Sao Paulo");
  await operator.tap("#tab-settings");
  await operator.sees('.field:has([name="opens_at"]) .from-file');
  await operator.seesNo('.field:has([name="closes_at"]) .from-file');
  await operator.sees('#warnings [data-field="line.choose_time"]', "Time to choose");
  assert.equal(await operator.page.inputValue('[name="opens_at"]'), "2099-03-01T10:00");
  const { admit_rate } = (await settingsOf(vez)).line;

  await fill(operator, { Name: "Pista", "Time to start paying": "1.5" });
  await operator.page.getByLabel("Unit: Time to start paying").selectOption("hours");
  await operator.page.getByLabel("Use a waitlist").selectOption("No");
  await operator.tap("#tab-live");
  await confirm(operator, "Stay here");
  await operator.page.selectOption("#language", "es");
  await confirm(operator, "Stay here");
  await vez.restock(42, 5);
  await press(operator, "Save changes");
  await operator.sees("#toasts", "The settings were saved.");
  const { items, checkout, opens_at, line, waitlist } = await settingsOf(vez);
  assert.deepEqual([items, opens_at, line.admit_rate, waitlist], [[{ id: "42", name: "Pista", stock: 55, sold: 0, reusable: false }], "2099-03-01T13:00:00Z", admit_rate, false]);
  assert.match(checkout.hold_time, /^(90m|1h30m)$/);

  await operator.page.getByLabel("Use a waitlist").selectOption("Yes");
  await press(operator, "Save changes");
  await until("the waitlist is on again", async () => (await settingsOf(vez)).waitlist);
});

test("a change that ends places asks first, with everyone counted", async (t) => {
  const closes_at = new Date(Date.now() + 3_600_000).toISOString();
  const vez = await startVez(t, { items: sizes({ 42: 2 }), time_zone: "UTC", closes_at });
  await vez.rivals(5);
  const places = { choosing: 2, waiting: 3 };
  const operator = await operate(t, vez, "sales/drop/settings");
  await until("two have their turn", async () => (await vez.places()).choosing === 2);
  const everyone = /5 people lose their place for good\s*Waiting in line\s*3\s*In their turn now\s*2/;

  await operator.page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await press(operator, "Save changes");
  await operator.sees("dialog", "This change closes the sale now");
  await operator.sees("#losses", everyone);
  await operator.inspectLayout("dashboard-losses");
  await operator.page.keyboard.press("Enter");
  await operator.seesNo("dialog");
  assert.deepEqual([await vez.places(), (await settingsOf(vez)).time_zone], [places, "UTC"]);

  await operator.page.getByLabel("Time zone").selectOption("UTC");
  await operator.page.getByLabel("Use a line").selectOption("No");
  await press(operator, "Save changes");
  await operator.sees("#losses", everyone);
  await confirm(operator, "Save and end their places");
  await operator.sees("#toasts", "The settings were saved.");
  assert.equal((await settingsOf(vez)).line, false);
});

test("invites are made, shown once, imported, found and withdrawn", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 5 }), invite_only: true });
  const operator = await operate(t, vez, "sales/drop", { tolerate: refusals(400, 422) });
  const join = async (invite) => (await vez.request("POST", "/v1/sales/drop/place", { body: { invite } })).status;
  await operator.sees('[data-key="brake"]', "Nobody can join: there are no invites");
  await operator.page.getByRole("link", { name: "Make invites" }).click();
  await press(operator, "Make invites");
  await fill(operator, { "How many codes": 3 });
  await confirm(operator, "Make the codes");
  await operator.tap("#tab-live");
  await operator.sees("dialog", "You have not downloaded the new codes.");
  await confirm(operator, "Stay here");
  const rows = (await download(operator, "Download the codes")).text.trim().split("\r\n").slice(1).map((line) => line.split(","));
  assert.deepEqual(rows, rows.map(([, code], index) => [String(index + 1), code, `${vez.page}?invite=${code}`]));
  assert.equal(await join(rows[0][1]), 201);
  await operator.sees('#invites [data-key="1"]', /1 of 1\s*Used/);
  await operator.inspect("dashboard-invites");
  await suitsPhone(operator, "the invites");

  const choose = (text) => operator.page.getByLabel("File").setInputFiles({ name: "invites.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await press(operator, "Import invites");
  await choose("code,uses\nFRIENDS-2099,many\n");
  await press(operator, "Import");
  await operator.sees("dialog .remarks", "Line 2");
  await choose("code,uses\nFRIENDS-2099,50\n");
  await confirm(operator, "Import");
  await operator.sees('#invites [data-key="4"]', "0 of 50");

  await fill(operator, { "Find by code or link": rows[1][2] });
  await press(operator, "Find");
  await operator.seesNo('#invites [data-key="1"]');
  await press(operator, "Withdraw: No. 2");
  await confirm(operator, "Withdraw");
  await operator.sees("#invites tbody", "Withdrawn");
  assert.deepEqual([await join(rows[1][1]), await join(rows[2][1])], [403, 201]);

  // A person's invite is never used up.
  const cpf = "529.982.247-25";
  await vez.call("PATCH", "/v1/admin/sales/drop", vez.env.VEZ_ADMIN_KEY, { identity: ["cpf"] });
  await vez.request("POST", "/v1/admin/sales/drop/invites/import", { as: "admin", body: `cpf\n${cpf}` });
  await vez.call("POST", "/v1/sales/drop/place", undefined, { cpf });
  await fill(operator, { "Find by code or link": "" });
  await operator.sees('#invites [data-key="5"]', /1\s*Valid/);
});

test("every card of a long list has its figures and alerts, and support sees only what it may use", async (t) => {
  const sales = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`a${index}`, { items: sizes({ 42: 7 }) }]));
  const vez = await startVez(t, {}, { config: { sales: { ...sales, drop: { items: sizes({ 42: 2 }) } } } });
  await vez.sell({ 42: 1 });
  await vez.request("PATCH", "/v1/admin/sales/drop/items/42", { as: "admin", body: { stock: 0, force: true } });
  const { email } = await addMember(vez, "Bia", "support");
  const support = await visit(t, `${vez.url}/admin`, { viewport: LAPTOP });
  await signIn(support, email);
  await support.sees('#sales [data-key="drop"]', /1 \/ 0[^]*More is sold than there is stock/);
  assert.equal(await support.page.locator(".sale-card .meter").count(), 102);
  await support.seesNo('a[href="#/new"]');

  await support.page.goto(`${vez.url}/admin#/sales/drop/settings`);
  await support.sees('[data-key^="alert-oversold"]');
  assert.deepEqual(await support.page.locator(".tabs a").allInnerTexts(), ["Live", "Orders", "Waitlist", "Refunds", "Notices", "Audit"]);
  assert.deepEqual(await support.page.locator("main button").allInnerTexts(), []);
  await support.sees("#chart-people .x-axis");
  await suitsPhone(support, "the live view");
});

test("it says when the server is gone, shows why a sale is halted, and recovers it", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 5 }) });
  for (let sold = 0; sold < 2; sold++) await vez.sell({ 42: 1 });
  const operator = await operate(t, vez, "sales/drop", { tolerate: /status of (409|503) |net::ERR_/ });
  await operator.sees("#count-sold", "2");
  await vez.crash();
  await operator.sees("#trouble", "Vez cannot be reached.");

  const alter = "UPDATE journal SET hash = zeroblob(32) WHERE position = (SELECT max(position) FROM journal)";
  execFileSync("python3", ["-c", "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])", join(vez.folder, "vez.db"), alter]);
  await vez.start();
  const [{ halted }] = (await vez.request("GET", "/v1/admin/sales", { as: "admin" })).body.data;
  await operator.sees("#halted .note", halted);
  await operator.inspect("dashboard-halted");
  await press(operator, "Delete this sale");
  await press(operator, "Delete the sale");
  await operator.sees("dialog", "Refunds that you owe will not be listed anywhere.");
  await confirm(operator, "Cancel");
  await press(operator, "Recover");
  await confirm(operator, "Recover the sale");
  await operator.sees('[data-key="unreconciled"]');
  await operator.inspect("dashboard-recovered");
  await press(operator, "Resume");
  await confirm(operator, "Resume");
  await operator.sees("#title", "Open");
});
