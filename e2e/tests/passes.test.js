import assert from "node:assert/strict";
import { test } from "node:test";
import { createLocalJWKSet, decodeJwt, jwtVerify } from "jose";
import { visit } from "../support/browser.js";
import { startShop } from "../support/neighbours.js";
import { sizes, startVez } from "../support/vez.js";

const PRODUCT = "/p?a=1&b=x%26y";

const withReturn = (page, url) => `${page}?${new URLSearchParams({ return_to: url })}`;

/** Checks a pass as a shop would, with Vez gone once its keys are fetched. Gives the claims. */
async function verifyOffline(vez, pass, alteration) {
  const keys = createLocalJWKSet(await vez.call("GET", "/.well-known/jwks.json"));
  await vez.crash();
  const expected = { algorithms: ["EdDSA"], issuer: vez.url, audience: "drop", requiredClaims: ["sub", "jti", "exp"] };

  const [header, , signature] = pass.split(".");
  const altered = Buffer.from(JSON.stringify({ ...decodeJwt(pass), ...alteration })).toString("base64url");
  await assert.rejects(jwtVerify(`${header}.${altered}.${signature}`, keys, expected), {
    code: "ERR_JWS_SIGNATURE_VERIFICATION_FAILED",
  });
  await assert.rejects(jwtVerify(pass, keys, { ...expected, audience: "another-sale" }), { claim: "aud" });
  return (await jwtVerify(pass, keys, expected)).payload;
}

test("a plain waiting room joins by itself, and returns the visitor to exactly where they were", async (t) => {
  const shop = await startShop(t);
  const vez = await startVez(t, { line: { max_active: 1 } }, { config: { allowed_origins: [shop] } });
  const bruno = await vez.rival();
  await bruno.turn();

  const ana = await visit(t, withReturn(vez.page, shop + PRODUCT));
  await ana.reaches("waiting");
  await ana.inspect("waiting-room");
  await bruno.leave();
  await ana.reachesShop();
  assert.equal(ana.page.url(), shop + PRODUCT);
});

test("a waiting room sends nobody to an origin that is not allowed", async (t) => {
  const [stranger, vez] = [await startShop(t), await startVez(t, {})];
  const ana = await visit(t, withReturn(vez.page, stranger + PRODUCT));
  await ana.reaches("admitted");
  assert.equal(await ana.page.locator("#continue").count(), 0);
  assert.equal(new URL(ana.page.url()).origin, vez.url);
});

test("a waiting room with a checkout_url hands the shop a pass that it can check offline", async (t) => {
  const shop = await startShop(t);
  const vez = await startVez(t, { checkout_url: `${shop}/door?from=line` }, { config: { allowed_origins: [shop] } });
  const ana = await visit(t, withReturn(vez.page, shop + PRODUCT));

  const { vez_pass: pass, ...rest } = await ana.reachesShop();
  assert.equal(new URL(ana.page.url()).pathname, "/door");
  assert.deepEqual(rest, { from: "line", return_to: shop + PRODUCT });
  const claims = await verifyOffline(vez, pass, { exp: decodeJwt(pass).exp + 3600 });
  assert.equal(claims.kind, "turn");
});

test("a hold's pass names the hold and its items", async (t) => {
  const shop = await startShop(t);
  const vez = await startVez(t, { items: sizes({ 41: 1, 42: 1 }), checkout_url: `${shop}/checkout` });
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.choose(42);

  const { vez_hold: hold, vez_pass: pass } = await ana.reachesShop();
  const claims = await verifyOffline(vez, pass, { items: { 42: 2 } });
  assert.deepEqual([claims.kind, claims.hold, claims.items], ["hold", hold, { 42: 1 }]);
});
