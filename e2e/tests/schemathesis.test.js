// Requests that Schemathesis makes from /openapi.json. For a longer search:
//
//   FUZZ_EXAMPLES=100 FUZZ_SEED=2 node --test tests/schemathesis.test.js
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { NO_PROXY, emailTo, startSale } from "../support/channels.js";
import { PIX_KEY } from "../support/pix-key.js";
import { Program, REPOSITORY } from "../support/programs.js";
import { startSmtp } from "../support/smtp.js";

const { FUZZ_EXAMPLES = "9", FUZZ_SEED = "1" } = process.env;

/** These need a halted sale, a token or a code from elsewhere, a provider's signature, or something saved by a route that is left out. */
const NEVER_SUCCEED = [
  "POST /v1/admin/sales/{sale}/recover",
  "POST /v1/sales/{sale}/entry/confirm",
  "POST /v1/admin/account/second-factor/confirm",
  "POST /v1/payments/{name}/webhook",
  "DELETE /v1/admin/channels/{name}",
  "DELETE /v1/admin/channels/{name}/rotation",
  "DELETE /v1/admin/payment-methods/{name}",
];

test("generated requests get no 5xx, and no reply that the document does not describe", async (t) => {
  // The fuzzer's entries have this address, whose refusal gives failed notices to list.
  const smtp = await startSmtp(t, { replies: { "ana@mail.example": [550] } });
  const mail = { ...emailTo(smtp), only: ["entry.joined", "place.unverified"] };
  const { vez } = await startSale(t, { mail }, { config: { payments: { pix: { pix_key: PIX_KEY } } } });

  const args = [join(REPOSITORY, "e2e/peers/fuzz_api.py"), FUZZ_EXAMPLES, FUZZ_SEED];
  const env = { ...vez.env, ...NO_PROXY, PYTHONHASHSEED: "0", HYPOTHESIS_STORAGE_DIRECTORY: vez.folder };
  const fuzzer = new Program(t, join(REPOSITORY, "e2e/.venv/bin/python"), args, env);
  assert.equal(await fuzzer.finished(), 0, fuzzer.stderr);

  const { statuses, faults } = JSON.parse(fuzzer.stdout);
  const replies = Object.values(statuses).flatMap(Object.entries);
  const count = (pattern) => replies.reduce((sum, [status, times]) => sum + (pattern.test(status) ? times : 0), 0);
  t.diagnostic(`${Object.keys(statuses).length} operations, ${count(/./)} requests, ${count(/^2/)} answered 2xx`);
  faults.push(...new Set(vez.log.match(/(panicked|"level":"ERROR").{0,300}/g)));
  const unreached = Object.keys(statuses).filter((label) => !Object.keys(statuses[label]).some((status) => status.startsWith("2")));
  faults.push(...unreached.filter((label) => !NEVER_SUCCEED.includes(label)).map((label) => `${label} never answered 2xx`));
  assert.equal(faults.length, 0, faults.join("\n\n"));
  assert.equal((await vez.request("GET", "/readyz")).status, 200);
});
