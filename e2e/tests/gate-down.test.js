// What each file in deploy/ does when Vez does not answer.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { atEnd, until } from "../support/lifetime.js";
import { CLAIMS, SETUPS, startSite, vezHeaders } from "../support/proxies.js";

async function assertShut(site, what, target, options) {
  const { status, reached } = await site.ask(target, options);
  assert.equal(reached?.url, undefined, `${what} reached the shop`);
  assert.ok(status >= 500, `${what} got ${status}`);
}

// These mostly wait for timeouts, so they overlap.
describe("as the files come, the shop is shut while Vez is frozen or down", { concurrency: 3 }, () => {
  for (const setup of SETUPS) {
    test(setup.name, async (t) => {
      const site = await startSite(t, setup);
      const ana = await site.enter();
      await site.admits("/p", ana);

      await site.vez.freeze();
      atEnd(t, () => site.vez.crash());
      await assertShut(site, "with Vez frozen, a turn", "/p", ana);
      await site.vez.crash();
      await assertShut(site, "a turn", "/p", ana);
      await assertShut(site, "a stranger", "/p");
      await assertShut(site, "a bypass path", "/static/shop.css");

      await site.vez.start();
      await site.admits("/p", ana);
      await site.turnsAway("/p");
    });
  }
});

describe("set to fail open, the shop is open for as long as Vez is down", { concurrency: 4 }, () => {
  for (const setup of SETUPS) {
    test(setup.name, async (t) => {
      const site = await startSite(t, setup, { failOpen: true });
      await site.turnsAway("/p");

      await site.vez.crash();
      // Traefik learns of it from a health check.
      await until("the shop opens", async () => (await site.ask("/p")).reached);
      const seen = await site.admits("/cart?a=1&b=x%26y", { method: "POST", body: "size=42", headers: { ...CLAIMS, "Vez-Staff-Key": "secret" } });
      assert.deepEqual([seen.method, seen.url, seen.body, vezHeaders(seen)], ["POST", "/cart?a=1&b=x%26y", "size=42", {}]);
      assert.equal((await site.ask("/private")).status, 401);
      await assertShut(site, "Vez's page", site.page);

      await site.vez.start();
      await until("the gate is back", async () => (await site.ask("/p")).status === 303);
      await site.admits("/p", await site.enter());

      await site.vez.freeze();
      atEnd(t, () => site.vez.crash());
      await assertShut(site, "with Vez frozen, a stranger", "/p");
      if (setup.proxy === "Traefik") await until("the health check gives up", async () => (await site.ask("/p")).reached);
    });
  }
});

describe("set to fail open, the shop opens for nothing else", { concurrency: 3 }, () => {
  const filler = (bytes) => "a".repeat(bytes);
  const many = (count, bytes) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`X-Filler-${n}`, filler(bytes)]));
  const ODD = {
    "a long address": ["/p?".padEnd(8000, "&")],
    "a huge address": ["/p?".padEnd(200_000, "&")],
    "large cookies": ["/p", { headers: { Cookie: `a=${filler(8000)}`, Authorization: filler(8000), "Vez-Staff-Key": filler(8000) } }],
    "huge cookies": ["/p", { headers: { Cookie: `a=${filler(900_000)}` } }],
    "many headers": ["/p", { headers: many(300, 1) }],
    "many large headers": ["/p", { headers: many(90, 7000) }],
    "a cookie that is not ASCII": ["/p", { headers: { Cookie: "vez_drop=\xff\xfe" } }],
    "a wish to upgrade": ["/p", { headers: { Connection: "Upgrade", Upgrade: "websocket" } }],
    "a wish to drop the proxy's headers": ["/p", { headers: { Connection: "X-Forwarded-For, X-Forwarded-Uri, X-Forwarded-Host" } }],
    "a body": ["/p", { method: "POST", body: filler(200_000) }],
  };

  for (const setup of SETUPS) {
    test(setup.name, async (t) => {
      const site = await startSite(t, setup, { failOpen: true, wire: true });
      for (const [what, request] of Object.entries(ODD)) {
        // A proxy may hang up on a request that is too large for it.
        const { status } = await site.ask(...request).catch((error) => (assert.match(error.code, /^(ECONNRESET|EPIPE)$/), {}));
        assert.ok(!(status < 300), `${what} got ${status}`);
        await site.turnsAway("/p");
      }

      site.wire.hangsUp = true;
      await assertShut(site, "a request on which Vez hung up", "/p");
      site.wire.hangsUp = false;
      await site.turnsAway("/p");

      await site.call("DELETE", "/v1/admin/sales/drop");
      assert.equal((await site.ask("/p")).status, setup.proxy === "nginx" ? 500 : 404);
      assert.deepEqual(site.shop.seen.map(({ url }) => url.slice(0, 80)), []);
    });
  }
});
