// The measurements of `bench/run send`. Usage: node send-bench.js ROUNDS [paced]
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { figure } from "./support/figures.js";
import { tempFolder } from "./support/lifetime.js";
import * as receivers from "./support/receivers.js";
import { items, send } from "./support/send.js";

const RATE = 100;
const PACED_ITEMS = 3_000;
const UNLIMITED_ITEMS = 1_000_000;

const refusingNginx = (t) => receivers.startLimitReq(t, RATE, { burst: 5, nodelay: true });

const PACED = {
  "Token bucket, burst 20": { start: (t) => receivers.startBucket(t, RATE, 20) },
  "Sliding window of 1 s": { start: (t) => receivers.startSlidingWindow(t, RATE) },
  "Fixed window of 1 s": { start: (t) => receivers.startFixedWindow(t, RATE) },
  [`nginx \`burst=5 nodelay\`, with \`--rate ${RATE}/s\``]: { start: refusingNginx, args: ["--rate", `${RATE}/s`] },
  "nginx `burst=5 nodelay`": { start: refusingNginx },
  "nginx `burst=1000`, delaying": { start: (t) => receivers.startLimitReq(t, RATE, { burst: 1000 }) },
  ...Object.fromEntries(
    receivers.DIALECTS.map((dialect) => [`express-rate-limit, ${dialect}`, { start: (t) => receivers.startExpress(t, RATE, dialect) }]),
  ),
};

const UNLIMITED = {
  "No limit": { start: receivers.startUnlimited },
  "No limit, with `--state`": { start: receivers.startUnlimited, keepsState: true },
};

/** Runs one case. A figure counts only if every item arrived exactly once. */
async function measure(name) {
  const { start, args = [], keepsState } = PACED[name] ?? UNLIMITED[name];
  const count = name in PACED ? PACED_ITEMS : UNLIMITED_ITEMS;
  // The support code needs no more of a test than this.
  const chores = [];
  const t = { after: (chore) => chores.push(chore) };
  try {
    const receiver = await start(t);
    const state = keepsState ? ["--state", join(await tempFolder(t), "state")] : [];
    const under = ["/usr/bin/time", "--format", "peak: %M"];
    const { status, stderr, limiter, seconds } = await send(t, receiver.url, items(count), { args: [...args, ...state], under });
    assert.equal(status, 0, stderr);
    const { accepted, distinct, refused } = await receiver.counts();
    assert.deepEqual({ accepted, distinct }, { accepted: count, distinct: count });
    return {
      limiter,
      multiple: seconds / (count / RATE),
      refused: (100 * refused) / (accepted + refused),
      pace: count / seconds,
      mebibytes: Number(stderr.match(/^peak: (\d+)/m)[1]) / 1024,
    };
  } finally {
    for (const chore of chores) await chore();
  }
}

/** Each case has a process of its own, so that no receiver waits for another's event loop. */
async function measureApart(name) {
  const { stdout } = await promisify(execFile)(process.execPath, [fileURLToPath(import.meta.url), "--case", name]);
  return JSON.parse(stdout);
}

/** The kinds of limiter named, each in the words of its first round, and how often if they differ. */
function limiters(runs) {
  const kinds = new Map();
  for (const { limiter } of runs) {
    const kind = limiter.match(/^[a-z ]*/)[0];
    kinds.set(kind, [...(kinds.get(kind) ?? []), limiter]);
  }
  return [...kinds.values()].map((named) => named[0] + (kinds.size > 1 ? ` (${named.length} of ${runs.length})` : "")).join("; ");
}

async function main(rounds, pacedOnly) {
  const unlimited = pacedOnly ? [] : Object.keys(UNLIMITED);
  const results = Object.fromEntries([...Object.keys(PACED), ...unlimited].map((name) => [name, []]));
  const record = async (name) => results[name].push(await measureApart(name));
  for (let round = 1; round <= rounds; round++) {
    console.error(`round ${round} of ${rounds}`);
    // The paced cases use little CPU, and can run side by side.
    await pLimit(Number(process.env.LANES || Infinity)).map(Object.keys(PACED), record);
    for (const name of unlimited) await record(name);
  }

  const whole = (value) => Math.round(value).toLocaleString("en-US");
  console.log(`Each figure is the median of ${rounds} ${rounds > 1 ? "rounds" : "round"}, with the worst in brackets.\n`);
  console.log(`| Receiver | Items | Time ÷ ${PACED_ITEMS / RATE} s | Refused | Limiter named | Items a second | Peak memory, MiB |`);
  console.log("|---|---|---|---|---|---|---|");
  for (const [name, runs] of Object.entries(results)) {
    const cells = [
      name,
      whole(name in PACED ? PACED_ITEMS : UNLIMITED_ITEMS),
      name in PACED ? figure(runs, "multiple", (value) => value.toFixed(2)) : "",
      figure(runs, "refused", (value) => `${value.toFixed(1)}%`),
      limiters(runs),
      figure(runs, "pace", whole, { higherIsBetter: true }),
      figure(runs, "mebibytes", whole),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

const [first, second] = process.argv.slice(2);
if (first === "--case") console.log(JSON.stringify(await measure(second)));
else await main(Number(first ?? 1), second === "paced");
