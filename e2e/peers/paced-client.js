// The Node clients of `bench/run paced`. Each POSTs COUNT items, and prints the seconds that it took.
// Usage: node paced-client.js CLIENT URL COUNT RATE VEZ. paced_client.py has the same set-up for Python.
import Bottleneck from "bottleneck";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { paced } from "../../sdk/node/dist/index.js";

const CONCURRENCY = 50;

/** @typedef {(row: number) => Promise<Response>} Post */

const [name, url, count, rate, binary] = process.argv.slice(2);
const rows = [...Array(Number(count)).keys()];

class Refused extends Error {}

/** @type {Post} */
async function post(row) {
  const reply = await fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ n: row }) });
  await reply.arrayBuffer();
  return reply;
}

/** @param {Post} post */
async function withVez(post) {
  for await (const result of paced(rows, post, { binary })) void result;
}

/** @param {Post} post */
async function withPRetry(post) {
  const options = { retries: 10, minTimeout: 500, maxTimeout: 10_000, randomize: true, shouldRetry: ({ error }) => error instanceof Refused };
  const attempt = async (row) => {
    if (!(await post(row)).ok) throw new Refused();
  };
  await pLimit(CONCURRENCY).map(rows, (row) =>
    pRetry(() => attempt(row), options).catch((error) => {
      // The receiver's count shows an item that was given up.
      if (!(error instanceof Refused)) throw error;
    }),
  );
}

/** @param {Post} post */
const withBottleneck = (post) => withPRetry(new Bottleneck({ minTime: 1000 / Number(rate) }).wrap(post));

const CLIENTS = { vez: withVez, "p-retry": withPRetry, bottleneck: withBottleneck };

const started = performance.now();
await CLIENTS[name](post);
console.log((performance.now() - started) / 1000);
