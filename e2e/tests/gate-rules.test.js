// The gate's rules that are the same behind any proxy. Each test takes one, so that all have a share.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { atEnd, until } from "../support/lifetime.js";
import { listen } from "../support/neighbours.js";
import { STAFF_KEY, fromNow, startSite, unwatchedPage, vezHeaders } from "../support/proxies.js";
import { sizes } from "../support/vez.js";

test("staff give the key once, and a new key shuts them out", async (t) => {
  const site = await startSite(t, { proxy: "Caddy", layout: "subdomain" });
  await site.makeSale({ opens_at: fromNow(3600) });
  const ana = await site.visit(`${site.page}/staff?return_to=${encodeURIComponent(`${site.origin}/p`)}`);
  await ana.page.fill("#key", "not the key");
  await ana.follow("#staff-button");
  await ana.sees("#notice");
  assert.deepEqual(site.shop.seen, []);

  await ana.page.fill("#key", STAFF_KEY);
  await ana.follow("#staff-button");
  await ana.reachesShop();
  assert.equal(ana.page.url(), `${site.origin}/p`);
  assert.ok(!JSON.stringify(site.shop.seen).includes(STAFF_KEY));

  const file = join(site.vez.folder, "vez.yaml");
  await writeFile(file, (await readFile(file, "utf8")).replace("${VEZ_STAFF_KEY}", "a-new-key-for-the-staff"));
  site.vez.signal("SIGHUP");
  await until("the new key works", async () => (await site.ask("/", { headers: { "Vez-Staff-Key": "a-new-key-for-the-staff" } })).reached);
  await site.turnsAway("/", { headers: { "Vez-Staff-Key": STAFF_KEY } });
  await ana.page.reload();
  await ana.reaches("scheduled");
});

test("with renew, and only then, a request to the shop extends the turn", async (t) => {
  const site = await startSite(t, { proxy: "nginx", layout: "path" });
  for (const renew of [true, false]) {
    await site.makeSale({ line: { renew, choose_time: "10m" } });
    const ana = await site.enter();
    const minutesLeft = async () => Math.ceil((Date.parse((await ana.call("GET")).expires_at) - Date.now()) / 600_000) * 10;
    // A running turn keeps its deadline, so only a renewal can bring the new length.
    await site.vez.change((sale) => (sale.line.choose_time = "1h"));
    await site.ask(site.page, ana);
    assert.equal(await minutesLeft(), 10);
    await site.admits("/p", ana);
    assert.equal(await minutesLeft(), renew ? 60 : 10);
  }
});

test("a visitor who is put out joins again, and lands where they were going", async (t) => {
  const site = await startSite(t, { proxy: "Traefik", layout: "subdomain" });
  const ana = await site.visit("/first");
  await ana.reachesShop();
  await site.call("DELETE", "/v1/sales/drop/places/1", undefined, "shop");

  const again = await ana.newTab(`${site.origin}/second`);
  await again.join();
  await again.reachesShop();
  assert.equal(again.page.url(), `${site.origin}/second`);
  assert.deepEqual(vezHeaders(site.shop.seen.at(-1)), { "vez-sale": "drop", "vez-place": "2" });
});

test("with no checkout_url, a buyer goes back to the shop, which reads the hold from a header", async (t) => {
  const site = await startSite(t, { proxy: "nginx", layout: "subdomain" });
  await site.makeSale({ items: sizes({ 41: 1, 42: 1 }) });
  const ana = await site.visit("/p?a=1&b=x%26y");
  await ana.join();
  await ana.reaches("choosing");
  await ana.choose(42);
  await ana.reachesShop();
  assert.equal(ana.page.url(), `${site.origin}/p?a=1&b=x%26y`);
  const hold = site.shop.seen.at(-1).headers["vez-hold"];
  assert.deepEqual((await site.vez.hold(hold)).items, { 42: 1 });

  await site.call("POST", `/v1/holds/${hold}/release`, undefined, "shop");
  await ana.page.reload();
  await ana.reaches("left");
});

test("an alias moves on to the next drop, and lets a checkout of the last one finish", async (t) => {
  const site = await startSite(t, { proxy: "Traefik", layout: "path" });
  await site.call("DELETE", "/v1/admin/sales/drop");
  const drop = { alias: "drop", items: sizes({ 42: 5 }) };
  const setOpening = (id, seconds) => site.call("PUT", `/v1/admin/sales/${id}`, { ...drop, line: { reveal_delay: "0s" }, opens_at: fromNow(seconds) });
  await setOpening("april", 7200);
  await setOpening("march", 3600);
  await site.turnsAway("/p", { sale: "march" });

  await setOpening("march", -60);
  const [buyer, chooser] = [await site.enter("march"), await site.enter("march")];
  const hold = await buyer.call("POST", "/hold", { items: { 42: 1 } });
  assert.equal((await site.admits("/p", chooser)).headers["vez-sale"], "march");

  // Nobody touches anything at the change.
  await setOpening("april", 1);
  await until("the gate leads to the next drop", async () => (await site.ask("/p")).headers.location.includes("/s/april"));
  await site.turnsAway("/p", { ...chooser, sale: "april" });
  assert.deepEqual(vezHeaders(await site.admits("/checkout", buyer)), { "vez-sale": "march", "vez-place": "1", "vez-hold": hold.id });

  const ana = await site.visit(site.page);
  await ana.join();
  await ana.reaches("choosing");
  await ana.page.goto(`${site.origin}/p`);
  assert.deepEqual(vezHeaders(site.shop.seen.at(-1)), { "vez-sale": "april", "vez-place": "1" });

  for (const id of ["march", "april"]) await site.call("POST", `/v1/admin/sales/${id}/close`);
  await site.turnsAway("/p", { sale: "april" });
});

test("other sites' pages", async (t) => {
  const site = await startSite(t, { proxy: "Caddy", layout: "subdomain" });
  await site.makeSale({ items: sizes({ 41: 5, 42: 5 }) });
  const ana = await site.visit(site.page);
  const strangers = { "another site": await site.startNeighbour("outra.localhost"), "a sibling subdomain": await site.startNeighbour("blog.loja.localhost") };
  const api = `${site.publicUrl}/v1/sales/drop`;

  /** Gives the reply's JSON, or "blocked" if the browser keeps it from the page. */
  const call = (page, url, options) =>
    page.evaluate(([url, options]) => fetch(url, options).then((reply) => reply.json(), () => "blocked"), [url, options]);
  const joining = { method: "POST", headers: { "Content-Type": "application/json", "Idempotency-Key": "a-key-of-some-length" }, body: "{}" };

  /** Sends a form as a page of that origin would, and waits for where it leads. */
  const post = async (page, origin, action, fields) => {
    await page.goto(origin);
    const inputs = Object.entries(fields).map(([name, value]) => `<input name="${name}" value="${value}">`);
    await page.setContent(`<form method="post" action="${site.page}/${action}">${inputs.join("")}<button>Win a prize</button></form>`);
    await Promise.all([page.waitForURL(`${site.page}**`), page.click("button")]);
  };

  for (const [who, origin] of Object.entries(strangers)) {
    await t.test(`on ${who} cannot call the API, join, or sign in as staff`, async (t) => {
      const page = await unwatchedPage(t, ana, origin);
      assert.equal(await call(page, api), "blocked");
      assert.equal(await call(page, `${api}/place`, joining), "blocked");
      await post(page, origin, "join", {});
      await post(page, origin, "staff", { key: STAFF_KEY });
      assert.deepEqual(await site.vez.places(), {});
      assert.deepEqual((await page.context().cookies()).filter(({ name }) => name === "vez.staff"), []);
    });
  }

  await ana.join();
  await ana.reaches("choosing");
  for (const [who, origin] of Object.entries(strangers)) {
    await t.test(`on ${who} cannot hold or leave for a visitor`, async (t) => {
      const page = await unwatchedPage(t, ana, origin);
      await post(page, origin, "hold", { item: "42" });
      await post(page, origin, "leave", {});
      assert.deepEqual(await site.vez.places(), { choosing: 1 });
    });
  }

  await t.test("on an allowed origin can use the visitors' API, with a token and never a cookie", async (t) => {
    const page = await unwatchedPage(t, ana, `${site.origin}/static/page`);
    const { token, number } = await call(page, `${api}/place`, joining);
    assert.equal(number, 2);
    const left = await call(page, `${api}/place`, { method: "DELETE", headers: { Authorization: `Bearer ${token}` } });
    assert.equal(left.state, "left");
    assert.equal((await call(page, `${api}/place`)).code, "unauthorized");
    assert.equal(await call(page, `${api}/place`, { credentials: "include" }), "blocked");
    assert.equal(await call(page, `${api}/holds`, { ...joining, headers: { Authorization: `Bearer ${site.vez.env.VEZ_SHOP_KEY}` } }), "blocked");
  });

  await t.test("on an allowed origin can send the same form", async (t) => {
    const origin = `${site.origin}/static/page`;
    await post(await unwatchedPage(t, ana, origin), origin, "leave", {});
    assert.deepEqual(await site.vez.places(), { left: 2 });
  });
});

test("no return_to leads out of the allowed origins", async (t) => {
  const site = await startSite(t, { proxy: "nginx", layout: "subdomain" });
  const allowed = [site.origin, site.publicUrl];
  const form = { "Content-Type": "application/x-www-form-urlencoded" };

  /** Goes through every step that can redirect or link to `return_to`, and gives all that they lead to. */
  async function leadsFrom(returnTo) {
    const [cookies, leads] = [new Map(), []];
    const step = async (path, body) => {
      const Cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
      const reply = await site.ask(`${site.page}${path}?return_to=${encodeURIComponent(returnTo)}`, {
        method: body === undefined ? "GET" : "POST",
        headers: { Cookie, ...form },
        body,
      });
      assert.ok(reply.status < 400, `${path} got ${reply.status}`);
      assert.equal(reply.headers["x-added"], undefined);
      for (const cookie of reply.headers["set-cookie"] ?? []) cookies.set(...cookie.match(/^([^=]+)=([^;]*)/).slice(1));
      const links = [...reply.body.matchAll(/ (?:href|action)="([^"]*)"/g)].map(([, link]) => link);
      const decoded = links.map((link) => link.replace(/&#x(\w+);/g, (_, code) => String.fromCodePoint(parseInt(code, 16))));
      leads.push(...[reply.headers.location ?? "", ...decoded].map((lead) => new URL(lead, site.page)));
      return reply.body;
    };
    await step("/");
    await step("/staff", `key=${STAFF_KEY}`);
    for (const [items, scene] of [[undefined, "admitted"], [sizes({ 42: 1 }), "choosing"]]) {
      await site.makeSale({ items });
      await step("");
      await step("/join", "");
      await until(`the page shows ${scene}`, async () => (await step("")).includes(`data-scene="${scene}"`));
    }
    await step("/hold", "item=42");
    assert.equal((await site.vez.holds()).length, 1);
    await step("");
    return leads;
  }

  assert.ok((await leadsFrom(`${site.origin}/p`)).some(({ href }) => href === `${site.origin}/p`));
  const host = new URL(site.origin).host;
  for (const bad of [
    "//x.invalid",
    "/\\x.invalid",
    "/\t/x.invalid",
    "https://shop@x.invalid",
    `https://${host}@x.invalid`,
    "https://loja.localhost.x.invalid",
    `http://${host}/p`,
    "javascript:alert(1)",
    "/p\r\nX-Added: 1\r\nLocation: https://x.invalid",
  ]) {
    assert.deepEqual((await leadsFrom(bad)).filter(({ origin }) => !allowed.includes(origin)).map(String), [], bad);
  }

  // The gate makes its own return_to, from the request.
  for (const path of ["//x.invalid", "/\\x.invalid", "/@x.invalid", "/p%0d%0aX-Added:%201"]) {
    assert.equal(new URL((await site.turnsAway(path)) ?? site.origin).origin, site.origin, path);
  }
  assert.equal(await site.turnsAway("/p", { headers: { Host: "loja.localhost:1" } }), null);
});

test("turns slow down while the shop is unwell, and pick up as it recovers", async (t) => {
  const site = await startSite(t, { proxy: "Caddy", layout: "path" });
  const answers = {
    well: (response) => response.end(),
    failing: (response) => response.writeHead(500).end(),
    slow: () => {},
    redirecting: (response) => response.writeHead(302, { Location: "/well" }).end(),
  };
  let health = "well";
  const probed = createServer((request, response) => answers[request.url === "/well" ? "well" : health](response));
  atEnd(t, async () => probed.close().closeAllConnections());
  const url = `http://127.0.0.1:${await listen(probed)}/health`;
  const falls = (most) => until(`a ${health} shop is down to ${most}%`, async () => (await site.vez.stats()).health_percent <= most);
  const recovers = () => {
    health = "well";
    return until("the pace is whole again", async () => (await site.vez.stats()).health_percent === 100);
  };

  // At 5%, a turn comes once in 40 s.
  await site.makeSale({ line: { admit_rate: "30/m", health: { url, every: "100ms", slow_after: "500ms" } } });
  for (health of ["slow", "redirecting"]) {
    await falls(50);
    await recovers();
  }
  health = "failing";
  await falls(5);
  assert.equal((await site.vez.stats()).health_percent, 5);

  await site.enter();
  const ana = await site.join();
  // Probes mark the time: at the full pace, her turn would come within these.
  let probes = 0;
  probed.on("request", () => probes++);
  await until("25 more probes have failed", () => probes >= 25);
  await site.turnsAway("/p", ana);

  await recovers();
  await ana.reaches("choosing");
  await site.admits("/p", ana);
});
