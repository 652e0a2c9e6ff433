// The generated pages of docs/reference say what the binary and the SDKs say.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Program, REPOSITORY, vezPath } from "../support/programs.js";

test("the reference is up to date, whatever the developer's environment", async (t) => {
  const env = { VEZ_BIN: vezPath(), VEZ_CONFIG: "elsewhere.yaml", VEZ_LOG: "error" };
  const check = new Program(t, join(REPOSITORY, "scripts/make-reference"), ["--check"], env);
  assert.equal(await check.finished(), 0, check.stderr);
});
