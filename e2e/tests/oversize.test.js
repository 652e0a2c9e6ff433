// Small files that stand for huge ones. scripts/check-limits makes them, and judges the refusals.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Program, REPOSITORY, vezPath } from "../support/programs.js";

const INPUTS = [
  "YAML aliases for 9^11 maps",
  "YAML aliases for 20 GiB of text",
  "YAML 400,000 deep",
  "JSON 400,000 deep in a patch",
  "Workbook that unpacks to 257 MiB",
  "Workbook with a cell at XFD1048576",
  "Workbook that claims 10^11 shared strings",
  "Workbook that shares 1 MiB among 10,000 cells",
  "Backup that claims 2^64 batches",
];

for (const input of INPUTS) {
  test(`refused: ${input}`, { skip: process.platform !== "linux" && "needs prlimit" }, async (t) => {
    const bench = new Program(t, join(REPOSITORY, "scripts/check-limits"), [input], { VEZ_BIN: vezPath() });
    assert.equal(await bench.finished(), 0, bench.stdout + bench.stderr);
    assert.ok(bench.stdout.includes(`| ${input}`), "scripts/check-limits has no such input");
  });
}
