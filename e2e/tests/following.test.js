// Far from its turn, a page polls one public document instead of its own place.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { startCluster } from "../support/cluster.js";
import { until } from "../support/lifetime.js";
import { sizes, startVez } from "../support/vez.js";

const AHEAD = 79;

/** Ana is eightieth in a paused line. `polls` has the path of each request that her page makes. */
async function anaFarBack(t, options) {
  const vez = await startVez(t, { items: sizes({ 41: 100, 42: 100 }), line: { admit_rate: "30/min", max_active: 500 } });
  await vez.pause();
  const ahead = await vez.rivals(AHEAD);
  const ana = await visit(t, vez.page, options);
  await ana.join();
  await ana.seesPosition(AHEAD + 1);
  const polls = [];
  ana.page.on("request", (request) => polls.push(new URL(request.url()).pathname));
  return { vez, ahead, ana, polls };
}

test("a far page shows its position, the message and the stock from the public document alone", async (t) => {
  const { vez, ahead, ana, polls } = await anaFarBack(t);
  await until("the page follows the line", () => polls.includes("/line/drop/en"));
  polls.length = 0;

  await Promise.all(ahead.slice(0, 9).map((rival) => rival.leave()));
  await vez.request("PUT", "/v1/admin/sales/drop/message", { as: "admin", body: { text: "<b>Back at noon</b>" } });
  await vez.change((sale) => (sale.items[0].stock = 0));
  await ana.seesPosition(71);
  await ana.sees("#message", "<b>Back at noon</b>");
  await ana.sees("#want-41 .gone", "Sold out");
  await ana.sees("#news-paused");
  await ana.inspect("following");
  assert.deepEqual([...new Set(polls)], ["/line/drop/en"]);

  await vez.change((sale) => (sale.line.admit_rate = "1000/s"));
  await vez.resume();
  await ana.reaches("choosing");
});

test("an old copy of the document cannot move a position back", async (t) => {
  const { vez, ahead, ana, polls } = await anaFarBack(t);
  const old = await (await vez.fetch("/line/drop/en")).text();
  await Promise.all(ahead.slice(0, 9).map((rival) => rival.leave()));
  await ana.seesPosition(71);
  await ana.page.route("**/line/drop/en", (route) => route.fulfill({ contentType: "application/json", body: old }));
  polls.length = 0;
  await until("the page has read the old copy", () => polls.length > 1);
  assert.equal(await ana.text("#position"), "71");
});

test("a far page learns that the sale has closed, and does without the document if that is blocked", async (t) => {
  const { vez, ahead, ana } = await anaFarBack(t, { tolerate: /404|503/ });
  for (const [index, status] of [404, 503].entries()) {
    await ana.page.route("**/line/drop/en", (route) => route.fulfill({ status }));
    await ahead[index].leave();
    await ana.seesPosition(AHEAD - index);
    await ana.page.unroute("**/line/drop/en");
  }
  await vez.close();
  await ana.reaches("closed");
});

test("the shipped nginx keeps the document, and never a visitor's own status", async (t) => {
  const { proxy, nodes } = await startCluster(t);
  const read = (path) => fetch(`http://${proxy.address}${path}`, { signal: AbortSignal.timeout(500) }).then((reply) => reply.status, () => "no answer");
  await until("nginx answers while both nodes are frozen", async () => {
    await Promise.all([read("/s/drop/status"), read("/line/drop/en")]);
    nodes.forEach((node) => node.signal("SIGSTOP"));
    const [shared, own] = await Promise.all([read("/line/drop/en"), read("/s/drop/status")]);
    nodes.forEach((node) => node.signal("SIGCONT"));
    return shared === 200 && own === "no answer";
  });
});
