// Follows docs/develop/api.md, with the page's own commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { spareAddresses } from "../support/neighbours.js";
import { Terminal, blocksAt } from "../support/terminal.js";

test("curl makes a sale, buys a unit by Pix, and gets the error that the page shows", async (t) => {
  const vez = (await spareAddresses(t))();
  const { sh, text, json } = blocksAt("develop/api.md", { 8080: vez });
  const [start, ...steps] = sh;
  const terminal = await Terminal.open(t, {}, { VEZ_LISTEN: vez });
  await terminal.paste(start);
  await terminal.serves(vez);

  const printed = [];
  for (const step of steps) printed.push(await terminal.paste(step));
  assert.deepEqual(printed, text);

  const refused = await terminal.paste(`curl -s -H "Authorization: Bearer $VEZ_ADMIN_KEY" $API/sales/tenis/holds -d '{"items": {"50": 1}}'`);
  assert.deepEqual(JSON.parse(refused), JSON.parse(json[0]));
});
