// Runs all test files, several at once, and ends with the time that each one took: `npm test`.
//
// `node --test` would start them in alphabetical order, and a long file would be left to run alone at the end.
// To run one file by itself, use `node --test tests/NAME.test.js`.
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { run } from "node:test";
import { spec } from "node:test/reporters";
import { fileURLToPath } from "node:url";

/** These start first, in this order. The table at the end of a run shows which ones belong here. */
const LONGEST = [
  "schemathesis", "https", "waitlist", "guests", "host", "gate", "waitlist-scenes", "joining-scenes", "keeping-a-place", "demo", "gate-rules", "dashboard",
  "guide-drop", "guide-restaurant", "guide-tickets", "guide-raffle", "team", "setup", "drafts", "festival", "raffle-crowd", "door", "dashboard-orders", "raffle", "lots", "payments-crowd", "payments-refunds", "payments-outages",
  "buying", "gate-down", "brokers", "identity", "line", "bots", "scenes", "corrections", "unseen-turns",
];

/** The tests spend much of their time waiting for timers, so there are more files at once than cores. */
const AT_ONCE = Number(process.env.E2E_FILES_AT_ONCE) || Math.min(2 * availableParallelism(), 12);

const FOLDER = fileURLToPath(new URL("tests", import.meta.url));
const ENDING = ".test.js";

const rank = (file) => (LONGEST.includes(basename(file, ENDING)) ? LONGEST.indexOf(basename(file, ENDING)) : LONGEST.length);
const files = readdirSync(FOLDER)
  .filter((name) => name.endsWith(ENDING))
  .map((name) => join(FOLDER, name))
  .sort((a, b) => rank(a) - rank(b));

const times = [];
const events = run({ files, concurrency: AT_ONCE })
  .on("test:fail", () => (process.exitCode = 1))
  .on("test:complete", ({ name, details }) => name.endsWith(ENDING) && times.push([basename(name), details.duration_ms / 1000]));
await pipeline(events, new spec(), process.stdout, { end: false });

console.log("\nSeconds for each file:");
for (const [name, seconds] of times.sort((a, b) => b[1] - a[1])) console.log(`${seconds.toFixed(0).padStart(5)}  ${name}`);
