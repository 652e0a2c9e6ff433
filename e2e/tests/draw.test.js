// The draw, as an outsider checks it: with the script in the docs, which shares no code with Vez.
import assert from "node:assert/strict";
import { test } from "node:test";
import { recompute } from "../support/audit.js";
import { sizes, startVez } from "../support/vez.js";

test("anyone can recompute the draw from what is published, across crashes", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 0 }), lobby_opens_at: "2020-01-01 09:30", opens_at: "2090-01-01 10:00" });
  const call = (method, path, token) => vez.call(method, `/v1/sales/drop/${path}`, token);
  const promise = await call("GET", "draw");
  assert.equal(promise.seed, null);
  const places = [];
  while (places.length < 40) places.push(await call("POST", "place"));
  assert.ok(places.every(({ state, position }) => state === "lobby" && position === null));

  await vez.crash().then(() => vez.start());
  await vez.change((sale) => (sale.opens_at = "2020-01-01 10:00"));
  await vez.crash().then(() => vez.start());
  const draw = await call("GET", "draw");
  const { order } = recompute(draw, promise.hash);
  const served = [];
  for (const { token, number } of places) served[(await call("GET", "place", token)).position - 1] = number;
  assert.deepEqual(served, order);
  assert.notDeepEqual(order, places.map(({ number }) => number));
  assert.match(recompute(draw, "0".repeat(64)).complaint, /not the one that was promised/);
});
