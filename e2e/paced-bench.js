// The measurements of `bench/run paced`. Usage: node paced-bench.js ROUNDS LANES [FILTER]
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { figure } from "./support/figures.js";
import { Program, REPOSITORY, vezPath } from "./support/programs.js";
import { PYTHON } from "./support/python.js";
import { startExpress, startFlask, startLimitReq } from "./support/receivers.js";

const RATE = 50;
const ITEMS = 1_500;

const RECEIVERS = {
  "Flask-Limiter, headers on": (t) => startFlask(t, `${RATE}/second`, { headers: true }),
  "Flask-Limiter, no headers": (t) => startFlask(t, `${RATE}/second`, { headers: false }),
  "express-rate-limit": (t) => startExpress(t, RATE, "legacy"),
  "nginx `burst=5 nodelay`": (t) => startLimitReq(t, RATE, { burst: 5, nodelay: true }),
};

const IN_PYTHON = [PYTHON, join(REPOSITORY, "e2e/peers/paced_client.py")];
const IN_NODE = [process.execPath, join(REPOSITORY, "e2e/peers/paced-client.js")];

const CLIENTS = {
  "Vez, Python": [...IN_PYTHON, "vez"],
  "Vez, Node": [...IN_NODE, "vez"],
  tenacity: [...IN_PYTHON, "tenacity"],
  "p-retry": [...IN_NODE, "p-retry"],
  "aiolimiter, told the rate": [...IN_PYTHON, "aiolimiter"],
  "Bottleneck, told the rate": [...IN_NODE, "bottleneck"],
};

/** @typedef {{ multiple: number, refused: number, lost: number }} Run */

/**
 * Runs one case. A figure counts only if no item arrived twice.
 * @param {string} receiverName
 * @param {string} clientName
 * @returns {Promise<Run>}
 */
async function measure(receiverName, clientName) {
  // The support code needs no more of a test than this.
  const chores = [];
  const t = { after: (chore) => chores.push(chore) };
  try {
    const receiver = await RECEIVERS[receiverName](t);
    const [path, ...args] = [...CLIENTS[clientName], receiver.url, String(ITEMS), String(RATE), vezPath()];
    const client = new Program(t, path, args, { PYTHONPATH: join(REPOSITORY, "sdk/python/src") });
    assert.equal(await client.finished(), 0, client.stderr);
    const { accepted, distinct, refused } = await receiver.counts();
    assert.equal(accepted, distinct, "An item arrived twice");
    return { multiple: Number(client.stdout) / (ITEMS / RATE), refused: (100 * refused) / (accepted + refused), lost: ITEMS - distinct };
  } finally {
    for (const chore of chores) await chore();
  }
}

/**
 * @param {number} rounds
 * @param {number} lanes How many cases run at once.
 * @param {string} filter Only the rows that contain this text are measured.
 */
async function main(rounds, lanes, filter) {
  const cases = Object.keys(RECEIVERS)
    .flatMap((receiver) => Object.keys(CLIENTS).map((client) => ({ receiver, client, name: `${receiver} | ${client}`, runs: [] })))
    .filter(({ name }) => name.includes(filter));
  assert.ok(cases.length, `No row contains "${filter}"`);

  // Each case has a process of its own, so that no receiver waits for another's event loop.
  await pLimit(lanes).map(Array(rounds).fill(cases).flat(), async ({ receiver, client, name, runs }) => {
    const { stdout } = await promisify(execFile)(process.execPath, [fileURLToPath(import.meta.url), "--case", receiver, client]);
    runs.push(JSON.parse(stdout));
    console.error(name, stdout.trim());
  });

  console.log(`Each figure is the median of ${rounds} ${rounds > 1 ? "rounds" : "round"}, with the worst in brackets.\n`);
  console.log(`| Receiver | Client | Time ÷ ${ITEMS / RATE} s | Refused | Items lost |`);
  console.log("|---|---|---|---|---|");
  for (const { name, runs } of cases) {
    const time = figure(runs, "multiple", (value) => value.toFixed(2));
    const refused = figure(runs, "refused", (value) => `${value.toFixed(1)}%`);
    console.log(`| ${name} | ${time} | ${refused} | ${figure(runs, "lost", String)} |`);
  }
}

const [first, second, third = ""] = process.argv.slice(2);
if (first === "--case") console.log(JSON.stringify(await measure(second, third)));
else await main(Number(first), Number(second), third);
