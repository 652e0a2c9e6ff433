// What each file in deploy/ must do while Vez is up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/lifetime.js";
import { CLAIMS, HOME, OFFICE, SETUPS, STAFF_KEY, fromNow, startSite, vezHeaders } from "../support/proxies.js";
import { sizes, soldOut } from "../support/vez.js";

const DEEP = "/p?a=1&b=x%26y";

/** Each leaves a visitor in a state with no right to the shop, and gives their headers. */
const OUTSIDERS = {
  async "no place"(site) {
    await site.makeSale();
    return {};
  },
  async scheduled(site) {
    await site.makeSale({ opens_at: fromNow(3600) });
    return {};
  },
  async lobby(site) {
    await site.makeSale({ lobby_opens_at: fromNow(-60), opens_at: fromNow(3600) });
    const ana = await site.join();
    await ana.reaches("lobby");
    return ana.headers;
  },
  async waiting(site) {
    await site.makeSale({ line: { max_active: 1 } });
    await site.enter();
    const ana = await site.join();
    await ana.reaches("waiting");
    return ana.headers;
  },
  async standby(site) {
    await site.makeSale({ items: [...soldOut({ 41: 1 }), ...sizes({ 42: 1 })] });
    await site.vez.pause();
    const ana = await site.join();
    await ana.call("PUT", "/wants", { wants: ["41"] });
    await site.vez.resume();
    await ana.reaches("standby");
    return ana.headers;
  },
  async left(site) {
    const ana = await insider(site);
    await ana.call("DELETE");
    return ana.headers;
  },
  async expired(site) {
    await site.makeSale({ line: { choose_time: "50ms" } });
    const ana = await site.join();
    await ana.reaches("expired");
    return ana.headers;
  },
  async revoked(site) {
    const ana = await insider(site);
    await site.call("DELETE", `/v1/sales/drop/places/${ana.number}`, undefined, "shop");
    return ana.headers;
  },
  async closed(site) {
    await site.makeSale();
    await site.vez.pause();
    const ana = await site.join();
    await site.vez.close();
    await ana.reaches("closed");
    return ana.headers;
  },
  async "a forged cookie"(site) {
    const { token } = await insider(site);
    const at = token.length - 5;
    return { Cookie: `vez_drop=${token.slice(0, at)}${token[at] === "A" ? "B" : "A"}${token.slice(at + 1)}` };
  },
  async "a turn in another sale"(site) {
    await insider(site);
    await site.makeSale({}, "other");
    const { token } = await site.enter("other");
    return { Cookie: `vez_other=${token}; vez_drop=${token}`, Authorization: `Bearer ${token}` };
  },
  async "a turn in a sale that was deleted and made again"(site) {
    const ana = await insider(site);
    const bruno = await insider(site);
    assert.equal(bruno.number, ana.number);
    return ana.headers;
  },
  async "a wrong staff key"(site) {
    await site.makeSale();
    return { "Vez-Staff-Key": STAFF_KEY.slice(0, -1) };
  },
  async "headers that only the proxy and Vez may set"(site) {
    await site.makeSale();
    return CLAIMS;
  },
};

/** The first visitor of a new waiting room, whom the gate lets in. */
async function insider(site) {
  await site.makeSale();
  const ana = await site.enter();
  await site.admits("/", ana);
  return ana;
}

const CHECKS = {
  // This one comes first, to use the sale of the example vez.yaml.
  async "a visitor waits in line, and lands on the very address that they asked for"(site) {
    await site.vez.pause();
    const ana = await site.visit(DEEP);
    await ana.reaches("waiting");
    assert.ok(ana.page.url().startsWith(site.page));
    assert.deepEqual(site.shop.seen, []);

    await site.vez.resume();
    await ana.wake();
    await ana.reachesShop();
    assert.equal(ana.page.url(), site.origin + DEEP);
    assert.equal(site.shop.seen[0].url, DEEP);
    assert.deepEqual(vezHeaders(site.shop.seen[0]), { "vez-sale": "drop", "vez-place": "1" });

    // Over HTTP/2, with a body, and among the shop's own cookies.
    await ana.page.evaluate(() => {
      document.cookie = "cart=7";
      return fetch("/cart", { method: "POST", body: "size=42" }).then((reply) => reply.text());
    });
    const { method, url, body, headers } = site.shop.seen.at(-1);
    assert.deepEqual([method, url, body], ["POST", "/cart", "size=42"]);
    assert.match(headers.cookie, /cart=7/);
    await ana.page.close();
  },

  async "the longest address survives the line"(site) {
    await site.makeSale();
    // Each of these takes three bytes in the redirect.
    const longest = `${site.origin}/p?`.padEnd(2000, "&=");
    const ana = await site.visit(longest);
    await ana.reachesShop();
    assert.equal(ana.page.url(), longest);
    await ana.page.close();

    const longer = "/p?".padEnd(7000, "&=");
    assert.equal(await site.turnsAway(longer), null);
    assert.equal((await site.admits(longer, await site.enter())).url, longer);
  },

  async "the shop sees nothing of a visitor with no turn"(site, t) {
    for (const [state, prepare] of Object.entries(OUTSIDERS)) {
      await t.test(state, async () => {
        const headers = await prepare(site);
        assert.equal(await site.turnsAway(DEEP, { headers }), site.origin + DEEP);
        assert.equal(await site.turnsAway("/cart", { headers, method: "POST", body: "size=42" }), null);
      });
    }
  },

  async "the shop hears who a visitor is from Vez alone"(site) {
    const ana = await insider(site);
    const seen = await site.admits(DEEP, { headers: { ...CLAIMS, ...ana.headers } });
    assert.deepEqual(vezHeaders(seen), { "vez-sale": "drop", "vez-place": "1" });
    assert.equal(seen.headers["x-forwarded-for"], HOME);
    assert.equal(seen.headers["x-forwarded-proto"], "https");
    assert.match(seen.headers["x-forwarded-host"], /^loja\.localhost/);

    const bypassed = await site.admits("/static/shop.css", { headers: CLAIMS });
    assert.doesNotMatch(JSON.stringify(vezHeaders(bypassed)), /claimed|999/);
  },

  async "an app passes with its token, and the shop's own logins still work"(site) {
    const ana = await insider(site);
    await site.admits("/api", { headers: { Authorization: `Bearer ${ana.token}` } });
    for (const Authorization of ["Bearer the-shops-own", "Basic YW5hOmFuYQ=="]) {
      assert.equal((await site.admits("/api", { headers: { ...ana.headers, Authorization } })).headers.authorization, Authorization);
    }
    assert.equal((await site.ask("/private", ana)).status, 401);
  },

  async "a large body reaches the shop whole"(site) {
    const { headers } = await insider(site);
    const body = "0123456789".repeat(200_000);
    for (const framing of [{}, { "Transfer-Encoding": "chunked" }]) {
      const seen = await site.admits("/upload", { method: "PUT", headers: { ...headers, ...framing }, body });
      assert.ok(seen.method === "PUT" && seen.body === body);
    }
  },

  async "connections to Vez are used again"(site) {
    const ana = await insider(site);
    const before = site.wire.connections;
    for (let round = 0; round < 5; round++) {
      await site.admits("/", ana);
      await site.turnsAway("/");
      await site.ask(`${site.page}/status`, ana);
    }
    assert.ok(site.wire.connections - before <= 2, `15 requests took ${site.wire.connections - before} new connections`);
  },

  async "bypass paths are open, and lead nowhere else"(site) {
    await site.makeSale();
    await site.admits("/static/css/shop.css?v=1");
    assert.equal((await site.admits("/hooks/pix", { method: "POST", body: '{"paid":true}' })).body, '{"paid":true}');

    for (const near of ["/hooks/pix/more", "/hooks/pixel", "/staticky", "/p?/static/a", "/p/static/a"]) await site.turnsAway(near);
    const climbs = ["../p", "%2e%2e/p", ".%2E/p", "..%2fp", "%2e%2e%2fp", "%252e%252e/p", "..;/p", "..\\p", "..%5cp", "/../p", "a/../../p"];
    for (const path of [...climbs.map((climb) => `/static/${climb}`), "/vez/../p", "/vez/%2e%2e/p", "/_vez_gate"]) {
      // A proxy may refuse the path itself, tidy it, or leave it to Vez.
      const { status, reached } = await site.ask(path);
      assert.equal(reached, undefined, path);
      assert.ok([303, 400, 404].includes(status), `${path} got ${status}`);
    }
  },

  async "the office and the staff pass with no place"(site) {
    await site.makeSale({ opens_at: fromNow(3600) });
    await site.admits(DEEP, { from: OFFICE });
    const seen = await site.admits(DEEP, { headers: { "Vez-Staff-Key": STAFF_KEY } });
    assert.equal(seen.headers["vez-staff-key"], undefined);
  },

  async "the dashboard and its uploads are on the public side, and the metrics are not"(site) {
    const headers = { Authorization: `Bearer ${site.vez.env.VEZ_ADMIN_KEY}` };
    assert.equal((await site.ask(`${site.publicUrl}/admin`)).status, 200);
    assert.equal((await site.ask(`${site.publicUrl}/v1/admin/sales`)).status, 401);
    const picture = Buffer.alloc(2 ** 21, "GIF89a");
    const uploaded = await site.ask(`${site.publicUrl}/v1/admin/pictures`, { method: "POST", headers, body: picture });
    assert.equal(uploaded.status, 201);
    assert.equal((await site.ask(new URL(JSON.parse(uploaded.body).url, site.publicUrl).href)).body, picture.toString());
    for (const path of ["/metrics", "/metrics?a", "/%6detrics", "//metrics", "/vez/metrics"]) {
      assert.notEqual((await site.ask(site.publicUrl + path, { headers })).status, 200, path);
    }
  },

  async "a buyer chooses on Vez's page, pays in the shop, and may stay for the receipt"(site) {
    await site.makeSale({ items: sizes({ 41: 1, 42: 1 }), checkout_url: `${site.origin}/checkout` });
    const ana = await site.visit(DEEP);
    await ana.join();
    await ana.reaches("choosing");
    await ana.choose(42);
    const { vez_hold: hold } = await ana.reachesShop();
    assert.deepEqual(vezHeaders(site.shop.seen.at(-1)), { "vez-sale": "drop", "vez-place": "1", "vez-hold": hold });

    await site.vez.startPayment(hold);
    await site.vez.confirm(hold);
    await ana.page.goto(`${site.origin}/receipt`);
    assert.equal(ana.page.url(), `${site.origin}/receipt`);
    assert.equal(site.shop.seen.at(-1).headers["vez-hold"], hold);
    await ana.page.close();
  },

  async "someone on the waitlist passes once they accept an offer"(site) {
    await site.makeSale({ items: soldOut({ 42: 1 }), checkout_url: `${site.origin}/checkout` });
    const { url, token } = await site.vez.enlist({ wants: ["42"], email: "ana@example.com" });
    const headers = { Authorization: `Bearer ${token}` };
    await site.turnsAway("/checkout", { headers });
    await site.vez.restock("42");
    await until("the offer is made", async () => (await site.vez.entries())[0].state === "offered");
    await site.turnsAway("/checkout", { headers });

    const ana = await site.visit(url);
    await ana.follow("#accept-button");
    const { vez_hold: hold } = await ana.reachesShop();
    assert.deepEqual(vezHeaders(site.shop.seen.at(-1)), { "vez-sale": "drop", "vez-hold": hold });
    await ana.page.close();
  },
};

for (const setup of SETUPS) {
  test(setup.name, async (t) => {
    const site = await startSite(t, setup, { wire: true });
    for (const [name, check] of Object.entries(CHECKS)) await t.test(name, (t) => check(site, t));
  });
}
