// The dashboard: signing in, watching a sale and steering it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { LAPTOP, confirm, fill, operate, press, refreshes, refusals, startDemoWithKey } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { prepareNginx } from "../support/neighbours.js";
import { startBucket } from "../support/receivers.js";
import { sizes, startVez } from "../support/vez.js";

const settingsOf = async (vez, id = "drop") => (await vez.request("GET", `/v1/admin/sales/${id}`, { as: "admin" })).body;

test("in the demo, the operator signs in, watches the figures move, pauses, restocks and resolves a refund", async (t) => {
  const demo = await startDemoWithKey(t);
  const operator = await visit(t, `${demo.url}/admin`, { viewport: LAPTOP });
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
  await operator.sees("#refunds", "No refunds to make.");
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
  await operator.sees("dialog", "2 in line");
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

test("a sale is made and edited, and an edit undoes no restock made meanwhile", async (t) => {
  const vez = await startVez(t, {});
  const operator = await operate(t, vez, "new", { tolerate: refusals(400) });
  await fill(operator, { Id: "drop", Title: "Show", SKU: "pista", "Total stock": 50, "Sale opens": "2099-03-01T10:00", "Rate of turns": "fast" });
  await press(operator, "Create sale");
  await operator.sees("form", "There is already a sale with that id.");
  await fill(operator, { Id: "show" });
  await press(operator, "Create sale");
  await operator.sees('[name="line.admit_rate"][aria-invalid]:focus');
  await operator.inspect("dashboard-new");
  await fill(operator, { "Rate of turns": "5/s" });
  await press(operator, "Create sale");
  await operator.sees("#title", "Scheduled");

  await operator.page.click("#tab-settings");
  assert.equal(await operator.page.inputValue('[name="opens_at"]'), "2099-03-01T10:00");
  await fill(operator, { Name: "Pista", "Time to start paying": "3m" });
  await operator.page.getByLabel("Use a waitlist").selectOption("No");
  await vez.request("POST", "/v1/sales/show/items/pista/restock", { as: "shop", body: { quantity: 5 } });
  await refreshes(operator);
  await press(operator, "Save changes");
  await operator.sees("#toasts", "The settings were saved.");
  const { items, checkout, opens_at, line, waitlist } = await settingsOf(vez, "show");
  assert.deepEqual(
    [items, checkout.hold_time, opens_at, line.admit_rate, waitlist],
    [[{ id: "pista", name: "Pista", stock: 55, sold: 0 }], "3m", "2099-03-01T13:00:00Z", "5/s", false],
  );

  await operator.page.getByLabel("Use a waitlist").selectOption("Yes");
  await press(operator, "Save changes");
  await until("the waitlist is on again", async () => (await settingsOf(vez, "show")).waitlist);
});

test("it says when the server is gone, shows why a sale is halted, and recovers it", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 5 }) });
  for (let sold = 0; sold < 2; sold++) await vez.sell({ 42: 1 });
  const operator = await operate(t, vez, "sales/drop", { tolerate: /status of 503 |net::ERR_/ });
  await operator.sees("#count-sold", "2");
  await vez.crash();
  await operator.sees("#trouble", "Vez cannot be reached.");

  const alter = "UPDATE journal SET hash = zeroblob(32) WHERE position = (SELECT max(position) FROM journal)";
  execFileSync("python3", ["-c", "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])", join(vez.folder, "vez.db"), alter]);
  await vez.start();
  const [{ halted }] = (await vez.request("GET", "/v1/admin/sales", { as: "admin" })).body.data;
  await operator.sees("#halted .note", halted);
  await operator.inspect("dashboard-halted");
  await press(operator, "Recover");
  await confirm(operator, "Recover the sale");
  await operator.sees('[data-key="unreconciled"]');
  await operator.inspect("dashboard-recovered");
  await press(operator, "Resume");
  await confirm(operator, "Resume");
  await operator.sees("#title", "Open");
});
