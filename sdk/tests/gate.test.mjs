import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { atEnd, until } from "../../e2e/support/lifetime.js";
import { listen } from "../../e2e/support/neighbours.js";
import { sizes } from "../../e2e/support/vez.js";
import { SHOPS, Visitor, startBoth, startShop } from "./shops.mjs";

const PRODUCT = "/p?a=1&b=x%26y";

/** Unlike fetch, this sends the path as it is written. */
async function get(shop, path, headers, method = "GET") {
  const [reply] = await once(request(shop.url, { path, headers, method, agent: false, maxHeaderSize: 2 ** 20 }).end(), "response");
  return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
}

/** How many requests reached the handler. The shop is stopped, so that all its output is in. */
async function served(shop) {
  await shop.program.stop();
  return shop.program.stdout.split("product page").length - 1;
}

/** A gate that answers as its `answer` says, and keeps what it was last `asked`. */
async function startFakeGate(t) {
  const gate = {};
  const server = createServer({ maxHeaderSize: 2 ** 20 }, (asked, response) => Object.assign(gate, { asked }).answer(response));
  atEnd(t, async () => server.close().closeAllConnections());
  return Object.assign(gate, { url: `http://127.0.0.1:${await listen(server)}` });
}

const answer = (status, headers) => (response) => response.writeHead(status, headers).end();

for (const name of Object.keys(SHOPS)) {
  describe(name, () => {
    test("a visitor waits, and lands where they were going", async (t) => {
      const { vez, shop, publicUrl } = await startBoth(t, name, () => ({ line: { max_active: 1 } }));
      const bruno = await vez.rival();
      await bruno.turn();
      const refused = await get(shop, PRODUCT, { "Vez-Place": "1" });
      assert.deepEqual([refused.status, refused.headers["cache-control"]], [303, "no-store"]);

      const ana = new Visitor();
      await ana.go(shop.url + PRODUCT);
      const { url: line } = await ana.submit("join");
      assert.ok((await ana.go(shop.url + PRODUCT)).url.startsWith(`${publicUrl}/s/drop`));
      await bruno.leave();
      await until("her turn comes", async () => (await ana.go(line)).url.startsWith(shop.url) || ana.find("continue", "href"));
      if (!ana.page.url.startsWith(shop.url)) await ana.go(ana.find("continue", "href"));
      assert.equal(ana.page.url, shop.url + PRODUCT);
      assert.match(ana.page.text, /Sale \[drop\], place \[2\], hold \[\], search \[x&(amp|#38);y\]/);

      await vez.call("DELETE", "/v1/sales/drop/places/2", vez.env.VEZ_SHOP_KEY);
      assert.ok((await ana.go(shop.url + PRODUCT)).url.startsWith(`${publicUrl}/s/drop`));
      await vez.crash();
      assert.equal((await get(shop, PRODUCT)).status, 503);
      assert.equal(await served(shop), 1);
    });

    test("failing open admits a hold, the staff, and others only once Vez is down", async (t) => {
      const staffKey = "a-key-that-only-the-staff-knows-of";
      const options = { config: { gate: { staff_key: staffKey } }, env: { FAIL_OPEN: "1" } };
      const { vez, shop } = await startBoth(t, name, () => ({ items: sizes({ 42: 1 }) }), options);
      const { token } = await vez.call("POST", "/v1/sales/drop/place");
      await until("the turn comes", async () => (await vez.call("GET", "/v1/sales/drop/place", token)).state === "choosing");
      const { id } = await vez.call("POST", "/v1/sales/drop/place/hold", token, { items: { 42: 1 } });
      assert.ok((await get(shop, "/p", { Authorization: `Bearer ${token}` })).text.includes(`place [1], hold [${id}]`));
      assert.match((await get(shop, "/p?b=%3Cb%3E", { "Vez-Staff-Key": staffKey })).text, /Sale \[\], place \[\], hold \[\], search \[&/);

      assert.equal((await get(shop, `/p?${"&".repeat(12_000)}`)).status, 303);
      assert.equal((await get(shop, "/p", { Cookie: "vez_drop=\xff\xfe" })).status, 303);
      // The shop's own server may refuse these first, and may hang up.
      for (const size of [20_000, 60_000, 500_000]) {
        const { status } = await get(shop, "/p", { Cookie: `vez=${"a".repeat(size)}` }).catch(() => ({ status: 431 }));
        assert.ok([400, 431].includes(status), `${size} bytes: ${status}`);
      }
      await vez.crash();
      assert.equal((await get(shop, PRODUCT)).status, 200);
      assert.equal(await served(shop), 3);
    });

    test("what the gate is asked, and what each answer leads to", async (t) => {
      const gate = await startFakeGate(t);
      const [closed, open] = await Promise.all(["0", "1"].map((FAIL_OPEN) => startShop(t, name, { VEZ_URL: `${gate.url}/vez/`, FAIL_OPEN })));
      gate.answer = answer(401, { Location: "/s/drop", "Set-Cookie": "vez_leak=1" });
      const sent = { authorization: "Bearer a", "vez-staff-key": "b", host: "loja.example" };
      const others = { cookie: "session=s; vez_drop=1; avez=2;vez_lang=en", "x-forwarded-for": "192.0.2.1", "x-forwarded-host": "x", "x-forwarded-uri": "/x" };
      assert.equal((await get(closed, "/p?a=%7e&b=x%26y+", { ...sent, ...others }, "POST")).headers.location, "/s/drop");
      assert.deepEqual([gate.asked.method, gate.asked.url], ["GET", "/vez/v1/gate/drop"]);
      assert.deepEqual(Object.fromEntries(Object.entries(gate.asked.headers).filter(([key]) => /^(x-|vez|cookie|auth)/.test(key))), {
        authorization: "Bearer a",
        "vez-staff-key": "b",
        cookie: "vez_drop=1; vez_lang=en",
        "x-forwarded-proto": "http",
        "x-forwarded-host": "loja.example",
        "x-forwarded-uri": "/p?a=%7e&b=x%26y+",
        "x-forwarded-method": "POST",
        "x-forwarded-for": "192.0.2.1, 127.0.0.1",
      });
      await get(closed, "/p");
      assert.equal(gate.asked.headers.cookie, undefined);

      const statuses = (reply) => Object.assign(gate, { answer: reply }) && Promise.all([closed, open].map(async (shop) => (await get(shop, "/p")).status));
      for (const status of [200, 400, 401, 404, 429, 431]) assert.deepEqual(await statuses(answer(status)), [502, 502], `after ${status}`);
      assert.deepEqual(await statuses(answer(303, { Location: "/moved" })), [502, 502]);
      assert.equal(gate.asked.url, "/vez/v1/gate/drop");
      for (const outage of [answer(500), answer(503), (response) => response.destroy(), () => undefined]) {
        assert.deepEqual(await statuses(outage), [503, 200]);
      }
      assert.deepEqual([await served(closed), await served(open)], [0, 4]);
    });
  });
}
