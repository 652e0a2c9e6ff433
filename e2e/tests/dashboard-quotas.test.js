// The dashboard: quotas, price lots and raffles.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { confirm, fill, operate, press } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { startMailingSale } from "../support/mailing.js";
import { sizes, startVez } from "../support/vez.js";

const SHOP = { currency: "BRL", checkout_url: "https://shop.example/pay", per_person: 6 };
const ITEMS = [{ id: "full", name: "Full" }, { id: "half", name: "Half", stock: 2 }];
const LOTS = [
  { name: "First", size: 2, prices: { full: "200", half: "100" } },
  { name: "Second", size: 3, until: "2099-03-01T03:00:30Z", prices: { full: "260", half: "130" } },
  { name: "Third", size: 1, prices: { full: "320.50", half: "160" } },
];
const FESTIVAL = { ...SHOP, items: ITEMS, quotas: [{ id: "floor", size: 6, items: ["full", "half"], lots: LOTS }] };

const settingsOf = async (vez, id = "drop") => (await vez.request("GET", `/v1/admin/sales/${id}`, { as: "admin" })).body;
const type = (operator, name, text) => operator.page.fill(`[name="${name}"]`, text);

async function save(operator) {
  const before = await operator.page.$("form");
  await press(operator, "Save changes");
  await before.waitForElementState("hidden");
}

describe("the dashboard's quotas and raffles", { concurrency: 2 }, () => {
  test("it shows lots, prices and why nothing is available, and a restock enlarges the quota once", async (t) => {
    const vez = await startVez(t, FESTIVAL);
    await vez.sell({ full: 2, half: 1 });
    const operator = await operate(t, vez, "sales/drop", { tolerate: /net::ERR_/ });
    await operator.sees(".lot-ended", /First\s*Ended\s*Taken 2\/2/);
    await operator.sees(".lot-current", /Second\s*Current\s*Taken 1\/3\s*Full R\$260\.00 · Half R\$130\.00/);
    await operator.sees(".lot-to_come", "Full R$320.50");
    await operator.sees('#stock [data-key="full"]', /3 free\s*R\$260\.00/);
    await operator.sees('#stock [data-key="half"]', /1 free\s*R\$130\.00/);
    await operator.sees("#funnel", "50% of a stock of 6");
    await operator.sees("#admissions dd", "0");
    const fairness = await operator.page.getByRole("link", { name: "Public fairness page" }).evaluate((link) => link.href);
    assert.equal((await fetch(fairness)).status, 200);

    await vez.sell({ full: 3 });
    await vez.enlist({ name: "Ana", email: "ana@example.com", items: { full: 2, half: 1 } });
    await operator.sees('#stock [data-key="half"]', /0 free.*The quota “floor” is full/s);
    await operator.inspect("dashboard-quotas");
    await operator.tap("#tab-waitlist");
    await operator.sees("#entries", /2 × Full \+ 1 × Half.*The quota “floor” is full/s);

    await operator.page.route("**/sales/drop", (route) => (route.request().method() === "PATCH" ? route.fetch().then(() => route.abort()) : route.continue()));
    await press(operator, "Restock");
    await operator.sees("#restock-effect", "The new units are in its last lot, Third.");
    await fill(operator, { "Units to add": 2 });
    await press(operator, "Add units");
    await operator.sees("dialog", "Vez cannot be reached.");
    await operator.page.unrouteAll({ behavior: "wait" });
    await confirm(operator, "Add units");
    await operator.sees("#entries", "Too few units are free");
    const { items, quotas: [{ size, lots }] } = await settingsOf(vez);
    assert.deepEqual([items.map(({ stock }) => stock), size, lots.map(({ size }) => size)], [[undefined, 2], 8, [2, 3, 3]]);
  });

  test("saving changes only what was touched, also in a quota that someone else has changed meanwhile", async (t) => {
    const vez = await startVez(t, FESTIVAL);
    await vez.sell({ full: 1 });
    const operator = await operate(t, vez, "sales/drop/settings");
    await operator.sees("#quota-fields", "Quotas and lots");
    await operator.seesNo('[aria-label="Remove the lot: First"]');
    await operator.inspect("dashboard-settings-quotas");
    const expected = await settingsOf(vez);
    await type(operator, "items[0].name", "Whole");
    await operator.page.getByLabel("Time zone").selectOption("Europe/Lisbon");
    await save(operator);
    [expected.items[0].name, expected.time_zone] = ["Whole", "Europe/Lisbon"];
    assert.deepEqual(await settingsOf(vez), expected);

    const elsewhere = ({ quotas }) => {
      quotas[0].size = 9;
      quotas[0].lots[1].prices.half = "135.00";
      quotas.push({ id: "bar", size: 4, items: ["half"], lots: [] });
    };
    await vez.change(elsewhere);
    await type(operator, "quotas[0].lots[1].prices.full", "270,5");
    await type(operator, "items[1].stock", "");
    await press(operator, "Remove the lot: Third");
    await save(operator);
    elsewhere(expected);
    expected.quotas[0].lots[1].prices.full = "270.50";
    expected.quotas[0].lots.pop();
    delete expected.items[1].stock;
    assert.deepEqual(await settingsOf(vez), expected);

    await vez.change(({ quotas }) => quotas.pop());
    await type(operator, "quotas[1].size", "5");
    await press(operator, "Save changes");
    await operator.sees("form", "Someone has removed or renamed what you edited.");
  });

  test("a festival is made from nothing, and each mistake is pointed at", async (t) => {
    const vez = await startVez(t, {});
    const operator = await operate(t, vez, "new");
    const isMissing = async (name, words) => {
      await operator.sees(`#missing [data-field="${name}"]`, words);
      await operator.tap(`#missing [data-field="${name}"] button`);
      await operator.sees(`[name="${name}"]:focus`);
    };
    await operator.page.getByRole("radio", { name: "Tickets" }).check();
    await fill(operator, { Title: "Show" });
    await press(operator, "Start the draft");
    await fill(operator, { Name: "inteira" });
    await isMissing("items[0].stock", "or put it in a quota");
    await press(operator, "Add an item");
    await fill(operator, { Name: "mei", "Total stock": 40 });
    await press(operator, "Add a quota");
    await fill(operator, { "Quota’s id": "pista", Capacity: 100 });
    for (const name of ["inteira", "mei"]) await operator.page.getByRole("checkbox", { name }).check();
    await press(operator, "Add a lot");
    await fill(operator, { "Lot’s name": "1º lote", "Price: inteira": 200, "Price: mei": 100 });
    await press(operator, "Add a lot");
    await fill(operator, { "Lot’s name": "2º lote", "Price: inteira": "1.260,00" });
    await isMissing("quotas[0].lots[0].size", "Every lot but the last");
    await type(operator, "quotas[0].lots[0].until", "2099-03-01T00:00");
    await isMissing("quotas[0].lots[1].prices.mei", "This lot needs a price here.");

    // An item that is renamed after a reload keeps its quota and its prices.
    await operator.page.reload();
    await fill(operator, { Name: "meia", "Price: meia": 130 });
    await operator.tap("#more summary");
    await fill(operator, { "Checkout address": SHOP.checkout_url });
    await operator.page.getByLabel("Issue tickets").selectOption("No");
    await operator.sees("#missing", "Nothing is missing.");
    await operator.inspectLayout("dashboard-draft-tickets");
    await press(operator, "Publish");
    await confirm(operator, "Publish");
    await operator.sees(".lot-current", "1º lote");
    await operator.seesNo("#tab-door");
    const { items, quotas, tickets } = await settingsOf(vez, "show");
    const lots = [{ name: "1º lote", until: "2099-03-01T03:00:00Z", prices: { inteira: "200.00", meia: "100.00" } }, { name: "2º lote", prices: { inteira: "1260.00", meia: "130.00" } }];
    assert.deepEqual([items.map(({ stock }) => stock), quotas, tickets], [[undefined, 40], [{ id: "pista", size: 100, items: ["inteira", "meia"], lots }], false]);
  });

  test("a raffle is set up, and shows its entries for each size and those that are not confirmed", async (t) => {
    const { vez } = await startMailingSale(t, { items: sizes({ 41: 1, 42: 2 }), time_zone: "UTC", bots: false });
    const operator = await operate(t, vez, "sales/drop/settings", { timezoneId: "UTC" });
    await fill(operator, { "Time of the draw": "2099-03-01T10:00" });
    await press(operator, "Save changes");
    await operator.sees("form", "A raffle has no line.");
    await operator.page.getByLabel("Use a line").selectOption("No");
    await save(operator);
    for (const [name, size] of Object.entries({ ana: "42", bia: "42", caio: "42", davi: "41" })) await vez.enlist({ name, email: `${name}@example.com`, wants: [size] });
    await vez.call("POST", "/v1/sales/drop/entry", undefined, { name: "eva", email: "eva@example.com", wants: ["41"] });

    await operator.tap("#tab-live");
    await operator.sees('[data-key="brake"]', /Draw: Mar 1, 2099, 10:00/);
    await operator.sees('#raffle [data-key="42"]', /^42\s*3\s*for 2 units$/);
    await operator.sees('#raffle [data-key="41"]', /^41\s*1\s*for 1 unit$/);
    await operator.sees("#raffle", "1 more entry is not confirmed.");
    await operator.inspect("dashboard-raffle");
    await operator.tap("#tab-waitlist");
    await operator.sees('tr:has-text("ana@")', "Waits for the draw");
    await operator.sees('tr:has-text("eva@")', "No offers: not confirmed");
    await operator.inspect("dashboard-raffle-entries");

    await operator.tap("#tab-settings");
    await fill(operator, { "Time of the draw": "2020-03-01T10:00" });
    await press(operator, "Save changes");
    await operator.sees("dialog", "This change makes the draw now");
    assert.equal((await vez.stats()).sale.draw_at, "2099-03-01T10:00:00Z");
    await confirm(operator, "Save and draw now");
    await until("the draw is made", async () => !(await vez.stats()).sale.draw_at);
  });
});
