// The files in deploy/cluster, run by the real nginx and Redis, with two nodes between them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, SHOP, readDeployed, startCluster } from "../support/cluster.js";
import { atEnd, until } from "../support/lifetime.js";

const [PLACE, STATS] = ["/v1/sales/drop/place", "/v1/admin/sales/drop/stats"];
const VISITORS = 6;

/** Visitors who keep joining, and polling their own and earlier places. None tries anything twice. */
function startCrowd(t, proxy) {
  const [places, failures] = [[], { joins: [], polls: [] }];
  let isOver = false;
  const join = async () => places.push(await proxy.call("POST", PLACE));
  const poll = async ({ token, number }) => assert.equal((await proxy.call("GET", PLACE, token)).number, number);
  const visit = async () => {
    while (!isOver) {
      await join().catch((error) => failures.joins.push(error.message));
      for (const place of places.length ? [places.at(-1), places[Math.floor(Math.random() * places.length)]] : []) {
        await poll(place).catch((error) => failures.polls.push(error.message));
      }
      await sleep(5);
    }
  };
  const visitors = Array.from({ length: VISITORS }, visit);
  const stop = async () => {
    isOver = true;
    await Promise.all(visitors);
  };
  atEnd(t, stop);
  const grows = () => {
    const goal = places.length + 50;
    return until("more visitors have joined", () => places.length >= goal);
  };
  return { places, failures, grows, stop };
}

const numbersOf = (places) => places.map(({ number }) => number).sort((one, other) => one - other);

async function countPlaces(node) {
  return Object.values((await node.call("GET", STATS, ADMIN)).places).reduce((sum, count) => sum + count);
}

/** Takes a place from the line to a sale. */
async function buy(proxy, { token }) {
  await until("the turn comes", async () => (await proxy.call("GET", PLACE, token)).state === "choosing");
  const { id } = await proxy.call("POST", `${PLACE}/hold`, token, { items: { 42: 1 } });
  await proxy.call("POST", `/v1/holds/${id}/start-payment`, SHOP);
  assert.equal((await proxy.call("POST", `/v1/holds/${id}/confirm`, SHOP, { payment: `pix-${id}` })).result, "sold");
  assert.equal((await proxy.call("GET", PLACE, token)).state, "done");
}

test("a visitor buys through nginx, and no node finds fault with Redis", async (t) => {
  const { proxy, nodes, redis } = await startCluster(t);
  assert.match((await proxy.request("GET", "/s/drop")).text, /Minha Loja/);
  await buy(proxy, await proxy.call("POST", PLACE));

  for (const node of nodes) {
    assert.equal((await node.call("GET", STATS, ADMIN)).items[42].sold, 1);
    // Those with a field are about what the sample sale leaves to its owner, such as a checkout.
    assert.deepEqual(node.complaints.filter(({ field, message }) => !field || /Redis/.test(message)), []);
  }
  assert.equal((await proxy.request("GET", STATS, ADMIN)).status, 200);
  assert.equal((await proxy.request("GET", "/metrics", ADMIN)).status, 404);
  const stranger = connect(redis).end("PING\r\n");
  assert.match(String(await once(stranger, "data")), /NOAUTH/);
});

test("a rolling restart fails no request, and gives no number twice", async (t) => {
  const { proxy, nodes } = await startCluster(t);
  const crowd = startCrowd(t, proxy);
  for (const node of nodes) {
    await crowd.grows();
    assert.equal(await node.stop("SIGTERM"), 0);
    await crowd.grows();
    await node.start();
  }
  await crowd.grows();
  await crowd.stop();

  assert.deepEqual(crowd.failures, { joins: [], polls: [] });
  assert.deepEqual(numbersOf(crowd.places), crowd.places.map((_, index) => index + 1));
  for (const node of nodes) assert.equal(await countPlaces(node), crowd.places.length);
});

test("when a node is killed, the other carries on with every place", async (t) => {
  const { proxy, nodes } = await startCluster(t);
  const first = await nodes[0].call("POST", PLACE);
  const crowd = startCrowd(t, proxy);
  await crowd.grows();
  await nodes[0].stop("SIGKILL");
  await crowd.grows();
  await crowd.stop();

  // nginx sends a poll again, but not a join that the dead node may have made.
  assert.deepEqual(crowd.failures.polls, []);
  assert.ok(crowd.failures.joins.length <= VISITORS, crowd.failures.joins.join("\n"));
  const numbers = numbersOf([first, ...crowd.places]);
  assert.deepEqual(numbers, [...new Set(numbers)]);
  for (const { token, number } of crowd.places) assert.equal((await nodes[1].call("GET", PLACE, token)).number, number);
  await buy(proxy, first);

  await nodes[0].start();
  assert.equal(await countPlaces(nodes[0]), await countPlaces(nodes[1]));
  assert.equal((await nodes[0].call("GET", STATS, ADMIN)).items[42].sold, 1);
});

test("Compose gives out the addresses that the other files name", async () => {
  const [compose, nginx, vez] = await Promise.all(["compose.yaml", "nginx.conf", "vez.yaml"].map(readDeployed));
  const addressOf = (service) => compose.match(new RegExp(`^  ${service}:$.*?ipv4_address: ([\\d.]+)`, "ms"))[1];
  assert.ok(vez.includes(`trusted_proxies: [${addressOf("nginx")}]`));
  const upstreams = new Set(Array.from(nginx.matchAll(/^ +server ([\d.]+):/gm), ([, host]) => host));
  assert.deepEqual([...upstreams], ["vez1", "vez2"].map(addressOf));
});
