// The door: scanning tickets, opening their links, and finding them by name.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { addMember, fill, operate, press, refusals, signIn, startCamera, suitsPhone } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { startVez } from "../support/vez.js";

const PHONE = { width: 360, height: 640 };
const PAYMENTS = { pix: { pix_key: { key: "loja@loja.example", name: "Loja Aurora", city: "Sao Paulo" } } };
const FESTIVAL = {
  currency: "BRL",
  per_person: 4,
  items: [{ id: "sat", name: "Saturday", price: "100" }, { id: "pass", name: "Two-day pass", price: "180" }],
  quotas: [{ id: "saturday", size: 50, items: ["sat", "pass"] }, { id: "sunday", size: 50, items: ["pass"] }],
};

const startFestival = (t) => startVez(t, FESTIVAL, { config: { payments: PAYMENTS } });
const admissions = async (vez) => (await vez.stats()).admissions;
const says = (phone, result, text) => phone.sees(`[data-result="${result}"]`, text);

/** Someone buys on Vez's own page. Gives the hold, with its tickets. */
async function buy(vez, name, items) {
  const path = "/v1/sales/drop/place";
  const { token } = await vez.call("POST", path);
  await until("the turn comes", async () => (await vez.call("GET", path, token)).state === "choosing");
  await vez.call("POST", `${path}/hold`, token, { items });
  const { hold } = await vez.call("POST", `${path}/hold/pay`, token, { method: "pix", buyer: { name, email: `${name.slice(0, 3)}@example.com` } });
  await vez.call("POST", "/v1/admin/sales/drop/orders/mark", vez.env.VEZ_ADMIN_KEY, { orders: [hold.id], as: "paid" });
  return vez.hold(hold.id);
}

/** The order's page on its buyer's phone, as a camera sees it: tilted, grey and out of focus. */
async function photograph(t, vez, { order_url }) {
  const { page } = await visit(t, vez.url + new URL(order_url).pathname, { viewport: { width: 640, height: 480 }, bypassCSP: true });
  await page.locator("#ticket-1 svg").evaluate((code) => code.scrollIntoView({ block: "center" }));
  return page.screenshot({ type: "jpeg", style: "#ticket-1 svg { rotate: 12deg; filter: blur(0.7px) contrast(0.6) }" });
}

describe("the door", { concurrency: 3 }, () => {
  test("two phones scan one ticket at once and admit it once, and a cancelled ticket is void", async (t) => {
    const vez = await startFestival(t);
    const [ana, bia] = [await buy(vez, "Ana Conceição", { sat: 1 }), await buy(vez, "Bia Souza", { sat: 1 })];
    const camera = await startCamera(t, vez);
    await camera.show(await photograph(t, vez, ana));
    const phones = [await camera.phone(), await camera.phone()];
    const hasDecoder = ({ page }) => page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("/vendor/")));
    assert.equal(await hasDecoder(phones[0]), false);

    // Neither request reaches the server until both phones have read the code.
    const requests = [];
    for (const phone of phones) {
      await phone.page.route("**/tickets/admit", (route) => (requests.push(route) === 2 ? requests.forEach((held) => held.continue()) : requests.length > 2 && route.continue()));
      await phone.page.context().grantPermissions(["camera"]);
      await press(phone, "Scan");
    }
    for (const phone of phones) await phone.sees("#result", /Saturday\s*Ana Conceição/);
    const results = await Promise.all(phones.map(({ page }) => page.getAttribute(".result", "data-result")));
    assert.deepEqual(results.toSorted(), ["admitted", "already_admitted"]);
    const [winner, loser] = results[0] === "admitted" ? phones : phones.toReversed();
    await says(loser, "already_admitted", /Came in: \d+:\d\d:\d\d/);
    await winner.sees("#admissions", "1 in");
    await loser.page.close();

    // The code is still in sight when the green fades, and has not been sent again.
    await winner.sees(".result.past", "Admitted");
    assert.equal(requests.length, 2);
    await press(winner, "Undo");
    await says(winner, "undone");
    assert.equal(await admissions(vez), 0);

    await press(winner, "Search");
    await until("the camera is off", () => winner.page.evaluate(() => !document.querySelector("video").srcObject.active));
    await camera.show(await photograph(t, vez, bia));
    await vez.cancel(bia.id);
    await press(winner, "Scan");
    await says(winner, "void", /Saturday\s*Bia Souza/);
    await winner.inspect("door-void");
  });

  test("a ticket's link survives signing in, admits only on a tap, and needs no password in the next tab", async (t) => {
    const vez = await startFestival(t);
    const { tickets } = await buy(vez, "Ana <b>Lima</b>", { sat: 2 });
    const [first, second] = tickets.map(({ url }) => vez.url + new URL(url).pathname);
    const phone = await visit(t, first, { viewport: PHONE, tolerate: refusals(404) });
    await phone.sees("#sign-in", "show the code at the door");
    await signIn(phone, (await addMember(vez, "Davi", "door")).email);
    await says(phone, "valid", /Saturday\s*Ana <b>Lima<\/b>/);
    await phone.page.reload();
    await says(phone, "valid");
    await phone.inspect("door-valid");
    await suitsPhone(phone, "the door");
    assert.equal(await admissions(vez), 0);
    await press(phone, "Let in");
    await says(phone, "admitted", "Came in: 1 of 2");
    await phone.page.reload();
    await says(phone, "already_admitted");

    await phone.page.selectOption("#door-choice", "sunday");
    const next = await phone.newTab(second);
    await says(next, "wrong_door", "Go to: saturday");
    await next.page.selectOption("#door-choice", "saturday");
    await says(next, "valid");
    await next.page.goto(`${vez.url}/admin#/sales/drop/door/t_madeUp`);
    await says(next, "unknown");
    assert.equal(await admissions(vez), 1);

    // The role has only the door, so its first page is the only door that there is.
    await next.tap("#bar .brand");
    await next.page.waitForURL(/drop\/door$/);
    await next.seesNo("#result .result");
    await press(next, "Search");
    await next.page.keyboard.type("lima");
    await next.sees("#found", /Ana <b>Lima<\/b>.*Undo.*Let in/);
    await suitsPhone(next, "the door's search");

    await press(next, "Sign out");
    await phone.sees("#sign-in");
    assert.doesNotMatch(await phone.page.evaluate(() => JSON.stringify({ ...localStorage })), /session/);
  });

  test("a search admits a pass once at each door, undoes only one, and a lost answer refuses nobody", async (t) => {
    const vez = await startFestival(t);
    const [ana, bia] = [await buy(vez, "Ana Conceição", { pass: 2 }), await buy(vez, "Bia Souza", { sat: 1 })];
    const doorsOf = async ({ id }) => (await vez.hold(id)).tickets.map(({ admissions }) => admissions.map(({ door }) => door));
    const phone = await operate(t, vez, "sales/drop", { viewport: PHONE, tolerate: /net::ERR_/ });
    await phone.tap("#tab-door");
    await press(phone, "Scan");
    await phone.sees("#camera", /Search\.$/);
    await press(phone, "Search");
    await phone.page.keyboard.type("conceicao");
    for (const door of ["saturday", "sunday"]) {
      await phone.page.selectOption("#door-choice", door);
      await press(phone, `Let in: ${ana.code}, 1`);
      await phone.sees("#found", `at ${door}`);
    }
    await says(phone, "admitted", "Two-day pass");
    await phone.inspect("door-search");
    await phone.seesNo("#door-warning");
    await phone.page.selectOption("#door-choice", "");
    await phone.sees("#door-warning");
    await press(phone, `Undo: ${ana.code}, 1`);
    await says(phone, "undone");
    assert.deepEqual(await doorsOf(ana), [["saturday"], []]);

    // The server acts on each request, and the first four answers are lost.
    const keys = [];
    await phone.page.route("**/tickets/admit", async (route) => {
      const response = await route.fetch();
      await (keys.push(route.request().headers()["idempotency-key"]) > 4 ? route.fulfill({ response }) : route.abort());
    });
    await fill(phone, { "Buyer’s name or order code": bia.code.toLowerCase() });
    await press(phone, `Let in: ${bia.code}, 1`);
    await says(phone, "failed", "Vez cannot be reached.");
    await press(phone, "Try again");
    await says(phone, "admitted", "Bia Souza");
    assert.deepEqual([keys.length, new Set(keys).size, await doorsOf(bia)], [5, 1, [[null]]]);

    // A handheld scanner types the code and Enter.
    await fill(phone, { "Buyer’s name or order code": bia.tickets[0].url });
    await phone.page.keyboard.press("Enter");
    await says(phone, "already_admitted", "Bia Souza");

    await phone.page.goto(`${vez.url}/admin#/sales/drop/orders`);
    await phone.sees(`[data-key="${ana.id}"]`, "Came in: 1 of 2");
    await press(phone, `Details: Ana Conceição, ${ana.code}`);
    await phone.sees("dialog", /Two-day pass\s*Came in: .*, at saturday\s*Two-day pass\s*Has not come in/);
    await phone.inspect("dashboard-order-tickets");
  });
});
