// Follows docs/develop/send.md, with the page's own receiver and commands.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { visit } from "../support/browser.js";
import { picture } from "../support/manual.js";
import { spareAddresses } from "../support/neighbours.js";
import { Terminal, blocksAt } from "../support/terminal.js";

test("a batch stops, resumes, and reaches a limited receiver once for each row", async (t) => {
  const receiver = (await spareAddresses(t))();
  const { python, sh, text, json } = blocksAt("develop/send.md", { 9000: receiver });
  const [prepare, dryRun, sendSome, resume, check] = sh;
  const terminal = await Terminal.open(t, { "receiver.py": python[0] });
  const read = (name) => readFile(join(terminal.folder, name), "utf8");
  await terminal.paste(prepare);
  await terminal.serves(receiver);

  const shown = (await terminal.paste(dryRun)).match(/^\{.*/gm).map((line) => JSON.parse(line));
  assert.equal(shown.length, 5);
  assert.deepEqual(JSON.parse(shown[0].body), { to: "11987654001", text: "Hello, Ana" });
  assert.equal(await read("received.txt"), "");

  assert.match(await terminal.paste(sendSome), /\n75\n$/);
  assert.match(await terminal.paste(resume), /^300 sent, 0 failed, 0 unknown/m);
  assert.equal(await terminal.paste(check), text[0]);

  const results = (await read("results.jsonl")).trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(results.length, 300);
  assert.deepEqual({ ...results.find(({ line }) => line === 2), attempts: 1 }, JSON.parse(json[1]));

  const report = await visit(t, pathToFileURL(join(terminal.folder, "report.html")).href, { viewport: { width: 760, height: 620 } });
  await report.sees("body", "300 sent, 0 failed, 0 unknown");
  await picture(report.page, "en/send", { fullPage: true });
});
