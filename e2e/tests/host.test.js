// The dashboard on a phone: from the kinds "Restaurant" and "Rentals" to the host's screen and the day's summary.
import assert from "node:assert/strict";
import { test } from "node:test";
import { adminApi } from "../support/accounts.js";
import { visit } from "../support/browser.js";
import { addMember, confirm, fill, operate, press, signIn, suitsPhone } from "../support/dashboard.js";
import { startEmptyVez } from "../support/vez.js";

const PHONE = { width: 390, height: 740 };
const TABLET = { width: 820, height: 1100 };
const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** The time of day in UTC, this many hours from now. */
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);

/** The selector of a party's row, while it is in `state`. */
const row = (name, state) => `.party${state ? `.is-${state}` : ""}:has(strong:text-is("${name}"))`;

async function startDraft(t, vez, kind, title) {
  const owner = await operate(t, vez, "new", { viewport: PHONE });
  await owner.page.getByRole("radio", { name: kind }).check();
  await fill(owner, { Title: title });
  await press(owner, "Start the draft");
  await owner.sees("#missing");
  return owner;
}

async function publish(owner) {
  await press(owner, "Publish");
  await confirm(owner, "Publish");
  await owner.sees("#add-party");
}

async function addParty(tab, name, size, more = {}) {
  await press(tab, "Add a party");
  await fill(tab, { Name: name, ...more });
  await tab.page.getByRole("radio", { name: String(size), exact: true }).check();
  await confirm(tab, "Add to the list");
}

/** Opens a party's sheet, and presses the button whose name starts with `label`. */
async function choose(tab, name, label) {
  await tab.tap(`${row(name)} .party-head`);
  await tab.page.locator(".sheet").getByRole("button", { name: new RegExp(`^${label}`) }).click();
}

/** What another screen has done shows at the next poll. This makes that come now, as unlocking the phone does. */
async function learns(tab, selector, text) {
  await tab.setHidden(false);
  await tab.sees(selector, text);
}

async function check(tab, name) {
  await tab.inspect(`host-${name}`);
  await suitsPhone(tab, name);
}

test("a restaurant is set up, and runs an evening on two screens", async (t) => {
  const vez = await startEmptyVez(t);
  const admin = adminApi(vez);
  const owner = await startDraft(t, vez, "Restaurant", "Cantina");
  const [opens, closes] = [inHours(-1), inHours(2)];

  await t.test("the draft asks for tables and hours, and nothing about selling", async () => {
    const { page } = owner;
    await page.locator(".item-row").last().getByRole("button").click();
    for (const index of [0, 1]) {
      await page.fill(`[name="items[${index}].name"]`, `Table for ${2 * (index + 1)}`);
      await page.fill(`[name="items[${index}].stock"]`, "1");
    }
    await page.fill('[name="items[0].use_time"]', "50");
    await page.getByLabel("Time zone").selectOption("UTC");
    await page.getByLabel("Friday", { exact: true }).check();
    await fill(owner, { "Friday: opens": opens, "Friday: closes": "" });
    await owner.sees("#missing", "Give this day both an opening and a closing time.");
    await fill(owner, { "Friday: closes": closes, "Time to show up": 7 });
    await press(owner, "Use every day: Friday");
    await owner.tap("#more summary");
    await fill(owner, { "Wait before the call": 0 });
    assert.doesNotMatch(await owner.text(".draft"), /\b(price|pay|buy|checkout|stock\b|sold)/i);
    await owner.tap("#more summary");
    await owner.sees("#saved", /^Saved$/);
    await owner.sees("#missing", "Nothing is missing.");

    const preview = page.frameLocator("#preview iframe");
    for (const [label, scene] of Object.entries({ "The form": "party_form", "While waiting": "party_waiting", "When called": "party_called" })) {
      await page.selectOption("#preview-step", { label });
      await preview.locator(`main[data-scene="${scene}"]`).waitFor();
    }
    await press(owner, "Rehearse");
    await owner.sees("#outcome", /If 50 parties come:\s*Parties seated: \d+/);
    await check(owner, "draft");
    await publish(owner);

    const { items, hours, waitlist } = await admin("GET", "/sales/cantina");
    assert.deepEqual(items.map(({ seats, stock }) => [seats, stock]), [[2, 1], [4, 1]]);
    assert.deepEqual([items[0].use_time, waitlist.offer_time], ["50m", "7m"]);
    assert.deepEqual(hours, Object.fromEntries(DAYS.map((day) => [day, `${opens}-${closes}`])));
  });

  const { email } = await addMember(vez, "Rita", "door");
  async function host(viewport, route) {
    const tab = await visit(t, `${vez.url}/admin#/${route}`, { viewport, tolerate: /status of 409 |net::ERR_/ });
    await signIn(tab, email);
    await tab.sees("#add-party");
    return tab;
  }
  const [phone, tablet] = [await host(PHONE, ""), await host(TABLET, "sales/cantina")];

  await t.test("walk-ins take the free tables, and the next parties get a quote", async () => {
    assert.equal(await phone.page.locator("#manage").count(), 0);
    for (const [table, size] of [["Table for 2", "2"], ["Table for 4", "3"]]) {
      await phone.tap(`#tables button:has-text("${table}")`);
      await press(phone, size);
      await phone.sees("#last-step", `seated at ${table}`);
    }
    await press(phone, "Add a party");
    await phone.sees("#quote", /A wait of about \d+\smin/);
    await check(phone, "add");
    await fill(phone, { Name: "Ana <b>", "Phone (optional)": "+55 11 98765-0001", Note: "High chair" });
    // What the other screen does meanwhile disturbs nothing that is typed here.
    await addParty(tablet, "Bia", 4, { "Quote (min)": 25 });
    await learns(phone, row("Bia", "waiting"), /quoted 25\smin/);
    await confirm(phone, "Add to the list");
    await tablet.sees(row("Ana <b>", "waiting"), "High chair");

    await vez.call("POST", "/v1/sales/cantina/entries", vez.env.VEZ_SHOP_KEY, { name: "Caio", phone: "+5511987650002", size: 3 });
    await learns(phone, row("Caio"));
    await choose(phone, "Caio", "Edit");
    await phone.page.getByRole("radio", { name: "2", exact: true }).check();
    await confirm(phone, "Save");
    await learns(tablet, `${row("Caio")} .size`, "2");
  });

  await t.test("a waiting party's phone is added, corrected and removed, and is sent only if it changed", async () => {
    async function edit(values) {
      await choose(phone, "Bia", "Edit");
      await fill(phone, values);
      const [request] = await Promise.all([phone.page.waitForRequest((sent) => sent.method() === "PATCH"), confirm(phone, "Save")]);
      return [Object.keys(request.postDataJSON()), (await admin("GET", "/sales/cantina/parties")).parties.find(({ name }) => name === "Bia").phone];
    }
    assert.deepEqual(await edit({ "Phone (optional)": "+55 11 98765-0003" }), [["phone"], "+5511987650003"]);
    assert.deepEqual(await edit({ Note: "Window" }), [["note"], "+5511987650003"]);
    assert.deepEqual(await edit({ "Phone (optional)": "+55 11 98765-0004" }), [["phone"], "+5511987650004"]);
    assert.deepEqual(await edit({ "Phone (optional)": "" }), [["phone"], null]);
  });

  await t.test("a freed table goes to the party that the host must call", async () => {
    await phone.tap("#show-seated");
    await press(phone, "Table free: No. 1");
    await phone.sees("#last-step", "Table for 2 is free. Next: Ana <b>.");
    await phone.tap("#show-waiting");
    await phone.sees(row("Ana <b>", "to_call"), "Call this party");
    const links = await phone.page.locator(`${row("Ana <b>")} a`).evaluateAll((all) => all.map(({ href }) => href.split("?")[0]));
    assert.deepEqual(links, ["tel:+5511987650001", "https://wa.me/5511987650001"]);
    await check(phone, "list");
    await press(phone, "I called them: Ana <b>");
    await learns(tablet, row("Ana <b>", "called"), /7\smin left/);
  });

  await t.test("a called party's phone is corrected, and a seated party has no such field", async () => {
    await choose(phone, "Ana <b>", "Edit");
    await fill(phone, { "Phone (optional)": "+55 11 98765-0005" });
    await confirm(phone, "Save");
    assert.equal((await admin("GET", "/sales/cantina/parties")).parties.find(({ name }) => name === "Ana <b>").phone, "+5511987650005");
    await choose(tablet, "No. 2", "Edit");
    await tablet.sees('.party-form [name="note"]');
    await tablet.seesNo('.party-form [name="phone"]');
    await confirm(tablet, "Save");
  });

  await t.test("the screen says when the list is cleared, and warns in the last half hour if a party is on it", async () => {
    const list = await admin("GET", "/sales/cantina/parties");
    await phone.sees("#clearing", /all tables freed: \w+day,? \d+:\d\d/);
    // The screen goes by the server's clock, which a test cannot move.
    async function before(minutes, changes) {
      const now = new Date(Date.parse(list.clears_at) - minutes * 60_000).toISOString();
      const title = `${minutes} minutes before`;
      await phone.page.route("**/parties", (route) => route.fulfill({ json: { ...list, now, title, ...changes } }));
      await learns(phone, "h1", title);
    }
    await before(31);
    await phone.seesNo("#clearing-soon");
    await before(30);
    await phone.sees("#clearing-soon", /cleared in 30\smin/);
    await check(phone, "clearing");
    await before(29, { parties: [] });
    await phone.seesNo("#clearing-soon");
    await before(28, { quotes: list.quotes.map((quote) => ({ ...quote, wait_seconds: 20 })) });
    await phone.sees('#tables div:has-text("Table for 4")', /None free\s*Under 1 min/);
    await phone.page.unrouteAll({ behavior: "wait" });
    await learns(phone, "h1", "Cantina");
  });

  await t.test("seating out of turn warns that a called party loses its table, and can be undone", async () => {
    await tablet.tap(`${row("Caio")} .party-head`);
    await tablet.sees(".sheet button:disabled", "Table for 4");
    await check(tablet, "sheet");
    await tablet.page.getByRole("button", { name: "Table for 2 Held for Ana <b>" }).click();
    await tablet.sees("dialog", "Ana <b> was already called");
    await confirm(tablet, "Take the table");
    await learns(phone, row("Ana <b>", "waiting"));
    await tablet.tap("#undo");
    await learns(phone, row("Ana <b>", "to_call"));
    await phone.sees(row("Caio", "waiting"));
  });

  await t.test("a no-show passes the table on, and is undone from the recent list", async () => {
    await choose(phone, "Ana <b>", "No-show");
    await learns(tablet, row("Caio", "to_call"));
    await press(tablet, "Undo: Ana <b>");
    await learns(phone, row("Ana <b>", "waiting"));
    await choose(phone, "Ana <b>", "No-show");
    await press(phone, "Seat: Caio");
    await learns(tablet, row("Caio", "seated"), "Table for 2");
  });

  await t.test("a screen that is behind says so, and catches up", async () => {
    await phone.tap(`${row("Bia")} .party-head`);
    await phone.page.route("**/parties", (route) => route.abort());
    await learns(phone, "#trouble", "Vez cannot be reached.");
    await choose(tablet, "Bia", "Left");
    await tablet.sees(row("Bia", "left"));
    await press(phone, "No-show");
    await phone.sees("#toasts", "This party has changed meanwhile.");
    await phone.page.unrouteAll({ behavior: "wait" });
    await learns(phone, "#waiting", "Nobody is waiting.");
  });

  await t.test("the summary counts the evening", async () => {
    await phone.page.getByRole("link", { name: "Summary" }).click();
    await phone.sees("#counts", /5 parties\s*Parties seated\s*3\s*Guests seated\s*7\s*Walk-aways\s*1\s*No-shows\s*1/);
    await phone.sees("#waits", "Quoted");
    assert.equal(await phone.page.locator("#day option").count(), 1);
    await check(phone, "summary");
    const poster = await tablet.page.getByRole("link", { name: "Poster" }).evaluate(({ href }) => href);
    await (await tablet.newTab(poster)).reaches("poster");
  });

  await t.test("the owner has only the tabs that suit tables, and changes the hours", async () => {
    await owner.tap("#manage");
    await owner.sees("#now", /Seated\s*2/);
    assert.deepEqual(await owner.page.locator(".tabs a").allInnerTexts(), ["Host", "Overview", "Notices", "Audit", "Settings"]);
    assert.deepEqual(await owner.page.locator("#controls button").allInnerTexts(), ["Pause", "Message", "Close for good"]);
    await check(owner, "overview");
    await owner.tap("#tab-settings");
    await owner.page.getByLabel("Monday", { exact: true }).uncheck();
    await press(owner, "Add a size of table");
    await fill(owner, { Seats: 6, "How many": 2 });
    await press(owner, "Save changes");
    await owner.sees("#toasts", "The settings were saved.");
    const { items, hours } = await admin("GET", "/sales/cantina");
    assert.deepEqual([items[2].name, items[2].seats, Object.keys(hours).sort()], ["Table for 6", 6, DAYS.slice(1).sort()]);
    await learns(tablet, '#tables button:has-text("Table for 6")', "2 free");
  });
});

test("ten bicycles are handed over and come back", async (t) => {
  const vez = await startEmptyVez(t);
  const owner = await startDraft(t, vez, "Rentals", "Bikes");
  await fill(owner, { Name: "Bicycle", "Most units for one party": 6 });
  assert.equal(await owner.page.getByLabel("Seats").count(), 0);
  await publish(owner);

  for (const [free, taken] of [["10 free", "6"], ["4 free", "4"]]) {
    await owner.tap(`#tables button:has-text("${free}")`);
    await press(owner, taken);
  }
  await owner.sees("#tables", "None free");
  await addParty(owner, "Dani", 3);
  await owner.sees(row("Dani", "waiting"));
  await owner.tap("#show-seated");
  assert.doesNotMatch(await owner.page.locator("#host").textContent(), /table|seat/i);
  await check(owner, "rentals");
  await press(owner, "Returned: No. 2");
  await owner.tap("#show-waiting");
  await press(owner, "Hand over: Dani");
  await owner.sees("#last-step", "Bicycle: handed over to Dani.");
  await owner.sees("#tables", "1 free");

  await owner.page.selectOption("#language", "pt-BR");
  await owner.sees("#show-seated", /Em uso\s*2/);
  await owner.page.getByRole("link", { name: "Resumo" }).click();
  await owner.sees("#counts", /Unidades entregues\s*13/);
});
