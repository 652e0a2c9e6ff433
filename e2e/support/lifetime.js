// Waiting for conditions, and cleaning up after a test.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** How long anything may take. Only a failing test waits this long, so it can suit a busy machine. */
export const PATIENCE_MS = 60_000;

/** A time for a sale's settings. */
export const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** Gives the first truthy result of `check`. */
export async function until(what, check) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}`);
    await sleep(50);
  }
}

const chores = new WeakMap();

/** Unlike `t.after`, this runs the last one first, so a page closes before its server stops. */
export function atEnd(t, chore) {
  if (!chores.has(t)) {
    chores.set(t, []);
    t.after(async () => {
      const errors = [];
      for (const next of chores.get(t)) await next().catch((error) => errors.push(error));
      if (errors.length) throw errors[0];
    });
  }
  chores.get(t).unshift(chore);
}

/** A folder that lasts as long as the test. `files` maps relative paths to contents. */
export async function tempFolder(t, files = {}) {
  const folder = await mkdtemp(join(tmpdir(), "vez-e2e-"));
  atEnd(t, () => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}
