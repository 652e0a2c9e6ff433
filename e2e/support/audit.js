// Checking a sale from outside: its export, its audit, a visitor's receipt and the published draw.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { tempFolder } from "./lifetime.js";
import { Program, REPOSITORY, vezPath } from "./programs.js";

/** Runs `vez audit` on the sale's export, with the text of a `receipt` if given. Gives its `status` and `output`. */
export async function audit(t, vez, receipt) {
  const exporter = new Program(t, vezPath(), ["journal", "export", "drop"], vez.env);
  assert.equal(await exporter.finished(), 0, exporter.stderr);
  const folder = await tempFolder(t, { "export.jsonl": exporter.stdout, "receipt.json": receipt ?? "" });
  const auditor = new Program(t, vezPath(), ["audit", join(folder, "export.jsonl"), ...(receipt ? ["--receipt", join(folder, "receipt.json")] : [])]);
  return { status: await auditor.finished(), output: auditor.stdout + auditor.stderr };
}

export async function assertCleanAudit(t, vez) {
  const { status, output } = await audit(t, vez);
  assert.equal(status, 0, output);
}

/** Taps the link to the receipt, and gives the file's `name` and `text`. */
export async function saveReceipt(tab) {
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.tap("#receipt")]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

/** Runs docs/internals/check-draw.py, which shares no code with Vez. Gives the numbers in its `order`, and any `complaint`. */
export function recompute(draw, hash) {
  const { stdout, stderr } = spawnSync("python3", [join(REPOSITORY, "docs/internals/check-draw.py"), hash], { input: JSON.stringify(draw), encoding: "utf8" });
  return { order: stdout.match(/\d+/g)?.map(Number), complaint: stderr };
}
