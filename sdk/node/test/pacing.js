import { readFile, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { paced } from "vez-sdk";
import { tempFolder } from "./servers.js";

export const range = (count) => [...Array(count).keys()];

/** `paced` with the real binary, which starts at a high rate so that the tests are quick. */
export function start(items, call, options) {
  return paced(items, call, { binary: process.env.VEZ_BIN, rate: "1000/s", ...options });
}

/** Gives the results in the items' order. If it throws, `results` has those that came before. */
export async function runAll(items, call, options, results = []) {
  for await (const result of start(items, call, options)) results.push(result);
  return results.sort((a, b) => a.index - b.index);
}

export async function runOne(call, options) {
  const [result] = await runAll(["row"], call, options);
  return result;
}

export async function until(condition) {
  while (!condition()) await sleep(5);
}

/** Gives a `binary` that runs the real one, and a function that reads its process id. */
export async function watchedBinary(t) {
  const binary = `${await tempFolder(t)}/vez`;
  await writeFile(binary, '#!/bin/sh\necho $$ > "$0.pid"\nexec "$VEZ_BIN" "$@"\n', { mode: 0o755 });
  return { binary, pid: async () => Number(await readFile(`${binary}.pid`, "utf8")) };
}
