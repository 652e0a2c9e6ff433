import assert from "node:assert/strict";
import { test } from "node:test";
import { visit, visitWithNotifications } from "../support/browser.js";
import { until } from "../support/lifetime.js";
import { prepareNginx, startShop } from "../support/neighbours.js";
import { startSmtp } from "../support/smtp.js";
import { sizes, soldOut, startVez } from "../support/vez.js";
import { startWebPush, vapidKeys } from "../support/web-push.js";

const [ANA, BRUNO, CARLA] = ["ana", "bruno", "carla"].map((name) => `${name}@example.com`);

/** Chromium logs the status of a refused form as an error. */
const REFUSED = /status of 400/;

/** A sold-out sale with a shop, unless `settings` say otherwise. */
async function startSale(t, settings = {}, config = {}) {
  const shop = await startShop(t);
  const sale = { items: soldOut({ 41: 1, 42: 1 }), brand: { url: shop }, checkout_url: `${shop}/checkout`, ...settings };
  return { shop, vez: await startVez(t, sale, { config }) };
}

/** As `startSale`, with a mail server. `mail` waits for the message to someone with this subject. */
async function startMailingSale(t, settings, config) {
  const smtp = await startSmtp(t);
  const channels = { mail: { email: { url: `smtp://${smtp.host}:${smtp.port}`, from: "Aurora <line@aurora.example>" } } };
  const mail = async (to, subject) => (await smtp.received(1, (message) => message.to === to && subject.test(message.subject)))[0];
  return { ...(await startSale(t, settings, { channels, ...config })), smtp, mail };
}

const linkIn = (message) => message.text.match(/http:\S+/)[0];

/** From the plain text, the HTML and the header. */
function linksIn({ text, html, headers }) {
  const decode = (href) => href.replace(/&#x(\w+);/g, (_, code) => String.fromCodePoint(parseInt(code, 16)));
  const hrefs = [...html.matchAll(/href="([^"]+)"/g)].map(([, href]) => decode(href));
  return [...hrefs, ...`${text} ${headers["list-unsubscribe"] ?? ""}`.match(/http:[^\s>]+/g)];
}

const entryOf = async (vez, email) => (await vez.entries()).find((entry) => entry.email === email);

/** Goes from a sold-out sale's page, through the line, to the form. */
async function openForm(tab) {
  await tab.join();
  await tab.follow("#to-waitlist");
  await tab.reaches("waitlist_form");
}

test("a cancelled pair goes by e-mail to someone who found the sale sold out", async (t) => {
  const { vez, mail } = await startMailingSale(t, { items: sizes({ 41: 1, 42: 1 }) });
  await vez.sell({ 41: 1 });
  const purchase = await vez.sell({ 42: 1 });

  const ana = await visit(t, vez.page);
  await ana.sees("#heading", "Sold out");
  await openForm(ana);
  await ana.enter({ first: 42, name: "Ana", email: ANA });
  await ana.seesPosition(1);
  await ana.sees("#media", "by email");
  assert.deepEqual(await vez.places(), { waitlisted: 1 });
  assert.equal(linkIn(await mail(ANA, /^You are on the waitlist/)), ana.page.url());

  await vez.cancel(purchase);
  const offer = await mail(ANA, /^It’s your turn: Aurora One$/);
  assert.deepEqual(offer.defects, []);
  await ana.reaches("entry_offer");
  assert.equal(await ana.page.title(), "It’s your turn · Aurora One");

  // The mail is read on another device, which has no cookie.
  const laptop = await visit(t, "about:blank");
  await laptop.page.setContent(offer.html);
  await laptop.follow("text=See my offer");
  await laptop.sees("#items", "42");
  await laptop.follow("#accept-button");
  const { vez_hold: hold } = await laptop.reachesShop();
  assert.deepEqual((await vez.hold(hold)).items, { 42: 1 });
  await vez.confirm(hold);

  await ana.wake();
  await ana.reaches("done");
  assert.deepEqual((await vez.stats()).items[42], { stock: 1, free: 0, reserved: 0, held: 0, sold: 1, deficit: 0 });
});

test("a scanner that opens every link in every message changes nothing", async (t) => {
  const { vez, smtp, mail } = await startMailingSale(t, { line: false, waitlist: { confirm: true } });
  const scanner = await visit(t, "about:blank");
  const state = async () => ({
    entries: (await vez.entries()).map(({ state, position, passed_over, misses, offer }) => [state, position, passed_over, misses, offer?.id]),
    items: (await vez.stats()).items,
    holds: await vez.holds(),
  });
  const scan = async (scene) => {
    const [before, links] = [await state(), new Set(smtp.accepted.flatMap(linksIn))];
    assert.ok([...links].some((link) => link.endsWith("/unsubscribe")));
    const scenes = new Set();
    for (const link of links) {
      for (const method of ["HEAD", "GET"]) assert.equal((await fetch(link, { method })).status, 200, `${method} ${link}`);
      await scanner.page.goto(link);
      scenes.add(await scanner.page.getAttribute("main", "data-scene"));
      // A form that the script sent as it started would be ahead of this request.
      await scanner.page.evaluate(() => fetch(document.querySelector("main").dataset.status).then((reply) => reply.text()));
    }
    assert.ok(scenes.has(scene), `saw only ${[...scenes]}`);
    assert.deepEqual(await state(), before);
  };
  const methods = new Set();
  scanner.page.on("request", (request) => methods.add(request.method()));

  const ana = await visit(t, vez.page);
  await ana.enter({ first: 42, email: ANA });
  const confirmation = await mail(ANA, /^Confirm/);
  await scan("entry_confirm");

  await ana.page.goto(linkIn(confirmation));
  await ana.follow("#confirm-button");
  await ana.tap("#link-again summary");
  await ana.follow("#resend-button");
  await mail(ANA, /^Your link/);
  await scan("entry_waiting");

  await vez.restock(42);
  await mail(ANA, /your turn/);
  await scan("entry_offer");

  await vez.close();
  await mail(ANA, /has closed/);
  await scan("entry_closed");
  assert.deepEqual([...methods], ["GET"]);
});

test("a mail program's one-click unsubscribe leaves the list, in either encoding and with no redirect", async (t) => {
  const { vez, mail } = await startMailingSale(t);
  for (const [email, body] of [
    [ANA, new URLSearchParams()],
    [BRUNO, new FormData()],
  ]) {
    await vez.enlist({ wants: ["42"], email });
    const { headers } = await mail(email, /./);
    const post = () => fetch(headers["list-unsubscribe"].match(/<(.+?)>/)[1], { method: "POST", body, redirect: "manual" });
    body.set("other", "field");
    assert.equal((await post()).status, 400);
    assert.equal((await entryOf(vez, email)).state, "waiting");

    body.delete("other");
    assert.equal(headers["list-unsubscribe-post"], "List-Unsubscribe=One-Click");
    body.set("List-Unsubscribe", "One-Click");
    for (const reply of [await post(), await post()]) assert.deepEqual([reply.status, reply.headers.get("Location")], [200, null]);
  }
  const { waiting, left } = (await vez.stats()).entries;
  assert.deepEqual({ waiting, left }, { waiting: 0, left: 2 });
});

test("without a line, stock that returns while the form is open leads to the shop", async (t) => {
  const { vez, shop } = await startSale(t, { line: false });
  const ana = await visit(t, vez.page, { tolerate: REFUSED });
  await ana.reaches("waitlist_form");
  await ana.seesNo("#buy-now");
  await vez.restock(42);
  await ana.enter({ first: 42, email: ANA });
  await ana.sees("#buy-now", "Buy now");
  assert.equal(await ana.page.getAttribute("#buy-now", "href"), `${shop}/`);
  assert.deepEqual(await vez.entries(), []);
  await ana.inspect("waitlist_form-in-stock");

  await ana.enter({ first: 41 });
  await ana.sees("#wanted", "41");
  assert.deepEqual((await entryOf(vez, ANA)).wants, ["41"]);
});

test("when the last of five pairs is sold, the next poll offers the waitlist to those in line", async (t) => {
  const { vez } = await startSale(t, { items: sizes({ 42: 5 }) });
  const holds = [];
  for (const rival of await vez.rivals(5)) holds.push(await rival.hold({ 42: 1 }));
  const last = holds.pop();
  for (const hold of holds) await vez.confirm(hold);
  const visitors = [await visit(t, vez.page), await visit(t, vez.page)];
  for (const visitor of visitors) {
    await visitor.join();
    await visitor.sees("#news-all-held");
  }

  await vez.confirm(last);
  await Promise.all(
    visitors.map(async (visitor) => {
      // Only a poll that began after the sale gets through, so no later one can bring the news.
      let polls = 0;
      await visitor.page.route("**/status", (route) => (polls++ ? undefined : route.continue()));
      await visitor.reaches("sold_out");
      await visitor.sees("#to-waitlist.button", "Join the waitlist");
      await visitor.page.unroute("**/status");
    }),
  );

  // The order is that of the line, not of the forms.
  for (const [visitor, email] of [
    [visitors[1], BRUNO],
    [visitors[0], ANA],
  ]) {
    await visitor.follow("#to-waitlist");
    await visitor.enter({ email });
  }
  assert.deepEqual((await vez.entries()).map(({ email }) => email), [ANA, BRUNO]);
});

test("a turn that comes while the form is open shows, and takes nothing typed away", async (t) => {
  const { vez } = await startSale(t);
  const ana = await visit(t, vez.page);
  await openForm(ana);
  await ana.page.fill("#email", "ana@exa");
  await vez.restock(42);
  await ana.sees("#turn-came");
  assert.equal(await ana.page.inputValue("#email"), "ana@exa");
  await ana.page.evaluate(() => scrollTo(0, 0));
  const { y, height } = await ana.page.locator("#turn-came").boundingBox();
  assert.ok(y + height <= ana.page.viewportSize().height, "it is below the screen");
  await ana.inspect("waitlist_form-turn-came");
  await ana.follow("#turn-came");
  await ana.reaches("choosing");
});

test("confirming by the link keeps the rank, and the form's own tab cannot confirm", async (t) => {
  const { vez, mail } = await startMailingSale(t, { waitlist: { confirm: true } });
  const ana = await visit(t, vez.page);
  await openForm(ana);
  await ana.enter({ first: 42, email: ANA });
  await ana.reaches("entry_unconfirmed");
  await fetch(`${ana.page.url()}/confirm`, { method: "POST" });
  await ana.page.reload();
  await ana.reaches("entry_unconfirmed");
  assert.equal((await vez.enlist({ wants: ["42"], email: BRUNO })).position, 1);

  const link = await ana.newTab(linkIn(await mail(ANA, /^Confirm/)));
  await link.follow("#confirm-button");
  await link.sees("#notice", "Your place is confirmed");
  await link.seesPosition(1);
  assert.equal((await entryOf(vez, BRUNO)).position, 2);
  await ana.wake();
  await ana.seesPosition(1);
});

test("someone whose address a stranger gave can leave from the confirmation's own link", async (t) => {
  const { vez, mail } = await startMailingSale(t, { line: false, waitlist: { confirm: true } });
  await vez.call("POST", "/v1/sales/drop/entry", undefined, { wants: ["42"], email: ANA });
  const ana = await visit(t, linksIn(await mail(ANA, /^Confirm/)).find((link) => link.endsWith("/unsubscribe")));
  await ana.reaches("entry_confirm");
  await ana.leave();
  await ana.reaches("entry_left");
  assert.equal((await vez.stats()).entries.left, 1);
});

test("a refused form keeps what was typed, and markup in it stays text", async (t) => {
  const name = `"><script>console.error("ran")</script><img src=x>&amp;`;
  const { vez } = await startSale(t, { per_person: 3, items: soldOut({ 41: 3, 42: 3, 43: 3 }) });
  const ana = await visit(t, vez.page, { tolerate: REFUSED });
  await openForm(ana);
  await ana.tap("#others summary");
  await ana.page.check("#also-43");
  await ana.page.check("#first-42");
  await ana.page.check("#consent");
  const typed = () => ana.page.evaluate(() => [...new FormData(document.getElementById("enter"))]);

  for (const [field, fields] of [
    ["email", { name, quantity: "2" }],
    ["email", { email: "ana@example" }],
    ["phone", { email: ANA, phone: "12" }],
    ["quantity", { phone: "", "min-quantity": "3" }],
  ]) {
    for (const [id, text] of Object.entries(fields)) await ana.page.fill(`#${id}`, text);
    const before = await typed();
    await ana.follow("#enter-button");
    await ana.sees(`#${field}[aria-invalid]`);
    assert.equal(await ana.text("#problem"), await ana.text("#notice:focus"));
    assert.deepEqual(await typed(), before);
    assert.equal(await ana.page.locator("body script, body img").count(), 0);
  }
  assert.deepEqual(await vez.entries(), []);

  await ana.enter({ "min-quantity": "1" });
  await ana.sees("#wanted", "1 to 2 units");
  const entry = await entryOf(vez, ANA);
  assert.deepEqual([entry.name, entry.wants, entry.quantity, entry.min_quantity], [name, ["42", "43"], 2, 1]);
});

test("a declined offer goes to the next person, whether the first stays or leaves", async (t) => {
  const { vez } = await startSale(t);
  const links = [];
  for (const email of [ANA, BRUNO, CARLA]) links.push((await vez.enlist({ wants: ["42"], email })).url);
  const ana = await visit(t, links[0]);
  await vez.restock(42);
  await ana.wake();
  await ana.reaches("entry_offer");
  const stale = await ana.newTab(links[0]);
  await stale.page.route("**/status", () => {});
  await ana.follow("#decline-stay");
  await ana.sees("#news-missed");

  await stale.follow("#accept-button");
  await stale.sees("#notice", "no longer available");
  assert.deepEqual(await vez.holds(), []);

  const bruno = await ana.newTab(links[1]);
  await bruno.follow("#decline-leave");
  await bruno.reaches("entry_left");
  await until("the third is offered it", async () => (await entryOf(vez, CARLA)).state === "offered");
  await ana.wake();
  await ana.seesPosition(1);
});

test("the sale's page leads back to one's entry, and after leaving one starts at the back", async (t) => {
  const { vez } = await startSale(t);
  const ana = await visit(t, vez.page);
  await openForm(ana);
  await ana.enter({ first: 42, email: ANA });
  const entryPage = ana.page.url();
  await vez.enlist({ wants: ["42"], email: BRUNO });
  await ana.page.goto(vez.page);
  await ana.follow("#to-entry");
  assert.equal(ana.page.url(), entryPage);

  await ana.leave();
  await ana.reaches("entry_left");
  assert.equal((await entryOf(vez, BRUNO)).position, 1);
  await ana.follow("#to-line");
  await openForm(ana);
  await ana.enter({ first: 42, email: ANA });
  await ana.seesPosition(2);
});

test("an accept that is told to wait goes through by itself, with the quantity that was chosen", async (t) => {
  const { vez } = await startSale(t, { per_person: 2, waitlist: { accept_rate: "15/m" } });
  const entries = [];
  for (const email of [ANA, BRUNO]) entries.push(await vez.enlist({ wants: ["42"], quantity: 2, min_quantity: 1, email }));
  await vez.restock(42, 4);
  const ana = await visit(t, entries[0].url);
  await ana.reaches("entry_offer");
  await ana.page.fill("#quantity", "1");

  // Bruno takes the one free slot while Ana's press is on its way.
  const { offer } = await until("both have offers", async () => {
    const entry = await entryOf(vez, BRUNO);
    return entry.offer && entry;
  });
  const overtake = async (route) => {
    await vez.call("POST", "/v1/sales/drop/entry/accept", entries[1].token, { offer: offer.id });
    await route.continue();
  };
  await ana.page.route("**/accept", overtake, { times: 1 });
  await ana.follow("#accept-button");
  await ana.sees("#accept-wait", "we will try again for you");

  const { vez_hold: hold } = await ana.reachesShop();
  assert.deepEqual((await vez.hold(hold)).items, { 42: 1 });
});

test("without JavaScript, a visitor joins, confirms, declines, accepts and gives up", async (t) => {
  const { vez, mail } = await startMailingSale(t, { waitlist: { confirm: true, max_misses: 3 } });
  const ana = await visit(t, vez.page, { javaScriptEnabled: false, tolerate: REFUSED });
  await openForm(ana);
  await ana.enter({ first: 42, email: "ana@example" });
  await ana.sees("#problem", "Check your email");
  await ana.enter({ email: ANA });
  await ana.page.goto(linkIn(await mail(ANA, /^Confirm/)));
  await ana.follow("#confirm-button");
  await ana.seesPosition(1);
  assert.match(await ana.page.getAttribute('meta[http-equiv="refresh"]', "content"), /^\d+/);

  const bruno = await vez.enlist({ wants: ["42"], email: BRUNO });
  await vez.restock(42);
  await ana.page.goto(linkIn(await mail(ANA, /your turn/)));
  assert.match(await ana.text(".clock"), /until \d/i);
  await ana.inspectLayout("entry_offer-no-script");
  await ana.follow("#decline-stay");
  await ana.sees("#news-missed");

  await vez.remove(bruno.id);
  await ana.follow("#refresh");
  await ana.follow("#again-button");
  await until("the offer is back", async () => (await entryOf(vez, ANA)).state === "offered");
  await ana.follow("#refresh");
  const entryPage = ana.page.url();
  await ana.follow("#accept-button");
  const { vez_hold: hold } = await ana.reachesShop();
  assert.equal((await vez.hold(hold)).state, "held");
  await ana.page.goto(entryPage);
  await ana.leave();
  await ana.reaches("entry_left");
  assert.equal((await vez.hold(hold)).state, "released");
});

test("the shop never gets an entry's address as the referrer", async (t) => {
  const { vez, shop } = await startSale(t);
  const { url, token } = await vez.enlist({ wants: ["42"], email: ANA });
  await vez.restock(42);
  // Across origins a browser cuts the path by itself, so this checkout shares Vez's.
  const nginx = await prepareNginx(t);
  await nginx.start(`location /shop/ { proxy_pass ${shop}; } location / { proxy_pass ${vez.url}; proxy_set_header Host $http_host; }`);
  await vez.change((settings) => {
    settings.checkout_url = `${nginx.origin}/shop/checkout`;
    settings.brand.url = `${nginx.origin}/shop/`;
  });
  const entryPage = nginx.origin + new URL(url).pathname;
  const ana = await visit(t, entryPage);
  const leadsToShop = async (selector) => {
    await ana.follow(selector);
    const query = await ana.reachesShop();
    assert.equal(await ana.page.evaluate(() => document.referrer), `${nginx.origin}/`);
    assert.ok(!ana.page.url().includes(token));
    return query;
  };

  const { vez_hold: hold } = await leadsToShop("#accept-button");
  await ana.page.goto(entryPage);
  await leadsToShop("#checkout");
  await vez.confirm(hold);
  await ana.page.goto(entryPage);
  await leadsToShop("#shop");
});

for (const [treats, path] of Object.entries({ strips: "/", keeps: "" })) {
  test(`the waitlist works under a path prefix that nginx ${treats}`, async (t) => {
    const nginx = await prepareNginx(t);
    const publicUrl = `${nginx.origin}/vez`;
    const { vez, mail } = await startMailingSale(t, {}, { public_url: publicUrl });
    await nginx.start(`location /vez/ { proxy_pass ${vez.url}${path}; } location / { return 404; }`);

    const ana = await visit(t, `${publicUrl}/s/drop`);
    await openForm(ana);
    await ana.follow('footer a[lang="es"]');
    await ana.enter({ first: 42, email: ANA });
    await ana.seesPosition(1);
    await vez.restock(42);
    await ana.wake();
    await ana.reaches("entry_offer");

    const offer = await mail(ANA, /turno/);
    for (const link of linksIn(offer)) {
      assert.ok(link.startsWith(`${publicUrl}/w/`), link);
      await ana.page.goto(link);
      await ana.reaches("entry_offer");
    }
    await ana.follow("#accept-button");
    await vez.confirm((await ana.reachesShop()).vez_hold);
    await ana.page.goto(linkIn(offer));
    await ana.reaches("done");
  });
}

test("the service worker shows the offer that Vez pushed", async (t) => {
  const [service, { publicKey, privateKey }] = [await startWebPush(t), vapidKeys()];
  const web_push = { public_key: publicKey, private_key: privateKey, subject: "mailto:shop@aurora.example", extra_origins: [service.url] };
  const { vez } = await startSale(t, {}, { channels: { push: { web_push } } });
  const { url } = await vez.enlist({ wants: ["42"], email: ANA, locale: "en" });
  const { page } = await visitWithNotifications(t, "about:blank");

  // Chromium has no push service here, so the stand-in subscribes in its place.
  await page.exposeFunction("subscribeAtStandIn", (key) => service.subscribe(Buffer.from(key).toString("base64url")));
  await page.addInitScript(() => {
    PushManager.prototype.subscribe = ({ applicationServerKey }) => window.subscribeAtStandIn([...applicationServerKey]);
  });
  const devtools = await page.context().newCDPSession(page);
  let registration;
  devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => (registration = registrations[0] ?? registration));
  await devtools.send("ServiceWorker.enable");

  await page.goto(url);
  assert.equal(await page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length), 0);
  await page.click("#push-button");
  await page.locator("#push-on:focus").waitFor();

  await vez.restock(42);
  const [{ text, json }] = await service.received(1, ({ json }) => /your turn/.test(json.title));
  const { registrationId } = await until("the worker is registered", () => registration);
  await devtools.send("ServiceWorker.deliverPushMessage", { origin: vez.url, registrationId, data: text });
  const shown = await until("a notification shows", () =>
    page.evaluate(async () => {
      const [worker] = await navigator.serviceWorker.getRegistrations();
      return (await worker.getNotifications()).map(({ title, body, data }) => ({ title, body, data }))[0];
    }),
  );
  assert.deepEqual(shown, { title: "It’s your turn: Aurora One", body: json.body, data: url });
});
