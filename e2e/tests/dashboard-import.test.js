// The dashboard: importing a waitlist from a spreadsheet.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { webhookTo } from "../support/channels.js";
import { confirm, download, operate, press, refreshes, refusals, suitsPhone } from "../support/dashboard.js";
import { sizes, soldOut, startVez } from "../support/vez.js";
import { startWebhook } from "../support/webhook.js";

const choose = (operator, lines) => operator.page.getByLabel("File", { exact: true }).setInputFiles({ name: "lista.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });
const rowsOf = ({ page }) => page.locator("#import-rows tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s/g, " "))));
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1));

test("an import shows every problem and every row, adds what it showed, and the list is paged and exported", async (t) => {
  const vez = await startVez(t, { line: false, time_zone: "America/Sao_Paulo", items: sizes({ 42: 1 }) });
  const operator = await operate(t, vez, "sales/drop/waitlist", { timezoneId: "Asia/Tokyo", tolerate: refusals(400) });
  const { page } = operator;
  await press(operator, "Import");
  await choose(operator, ["Nome;E-mail", ...numbered(60, (n) => `Pessoa ${n};not-an-address`)]);
  await operator.sees("#preview", "There are 60 problems");
  assert.deepEqual(await page.locator("#import-problems strong").allTextContents(), numbered(60, (n) => `Line ${n + 1}: `));
  assert.ok(await page.locator("dialog [type=submit]").isDisabled());

  const path = join(vez.folder, "lista.csv");
  await writeFile(path, ["Nome;E-mail;Data", ...numbered(30, (n) => `Pessoa ${n};p${n}@example.com;2025-11-${String(n).padStart(2, "0")} 21:15`)].join("\n"));
  await page.getByLabel("File", { exact: true }).setInputFiles(path);
  await operator.sees("#preview", /set aside at once.*Offers: 1\.No channel reaches 30 of these people/);
  assert.doesNotMatch(await operator.text("dialog"), /go out/);
  const rows = await rowsOf(operator);
  assert.deepEqual([rows.length, rows[0]], [30, ["2", "Pessoa 1", "p1@example.com", "1 × 42", "Nov 1, 2025, 9:15 PM"]]);
  await operator.inspect("dashboard-import");
  await suitsPhone(operator, "an import");
  assert.deepEqual(await vez.entries(), []);

  await writeFile(path, "Nome;E-mail\nIntruso;intruso@example.com");
  await confirm(operator, "Add 30 people");
  assert.deepEqual((await vez.entries()).map(({ name }) => name), numbered(30, (n) => `Pessoa ${n}`));
  await operator.sees("#entries tbody tr:first-child", /Pessoa 1.*Nov 1, 2025, 9:15.PM.*Has an offer.*Gets no messages/);
  assert.equal(await page.getByRole("button", { name: "Resend link" }).count(), 0);

  await press(operator, "Next");
  await operator.sees("#entries", "Pessoa 30");
  await page.getByRole("button", { name: "Remove: Pessoa 30" }).focus();
  await refreshes(operator);
  await page.keyboard.press("Enter");
  await confirm(operator, "Remove");
  await operator.sees("#entries tbody tr:last-child", "Left");
  await operator.inspect("dashboard-waitlist");

  const { name, text } = await download(operator, "Export");
  assert.equal(name, "drop-waitlist.csv");
  assert.equal(text.match(/@example\.com/g).length, 29);
});

test("the operator says which column is which, and sees a new preview if the sale changes meanwhile", async (t) => {
  const vez = await startVez(t, { line: false, items: soldOut({ 41: 1, 42: 1 }) }, { config: { channels: { shop: webhookTo(await startWebhook(t)) } } });
  const operator = await operate(t, vez, "sales/drop/waitlist", { tolerate: refusals(400, 409) });
  const say = (column, field) => operator.page.getByLabel(column, { exact: true }).selectOption({ label: field });
  await press(operator, "Import");
  await choose(operator, ["Fulano;Onde;Par", "Caio;caio@example.com;41"]);
  await say("Onde", "E-mail");
  await say("Par", "Item");
  await operator.sees("#import-rows", "caio@example.com");
  await say("Fulano", "Item");
  await operator.sees("#import-problems", "Caio");
  assert.equal(await operator.page.getByLabel("Par", { exact: true }).inputValue(), "none");

  // With no headings, the first line is a person too.
  await choose(operator, ["Ana;ana@example.com;42", "<b>Bia</b>;bia@example.com;41"]);
  await say("Column 2", "E-mail");
  await say("Column 3", "Item");
  await say("Column 1", "Name");
  await operator.sees("#import-rows", "<b>Bia</b>");
  assert.deepEqual(await rowsOf(operator), [["1", "Ana", "ana@example.com", "1 × 42"], ["2", "<b>Bia</b>", "bia@example.com", "1 × 41"]]);

  await vez.enlist({ wants: ["42"], email: "ana@example.com" });
  await press(operator, "Add 2 people");
  await operator.sees("#preview", /The sale changed after the preview.*People to add1Rows to skip1$/);
  await vez.restock("41");
  await press(operator, "Add 1 person");
  await operator.sees("#preview", /The sale changed after the preview.*offers will go out at once: 1/);
  assert.equal((await vez.entries()).length, 1);
  await confirm(operator, "Add 1 person");
  assert.deepEqual((await vez.entries()).map(({ name, state }) => [name, state]), [[null, "waiting"], ["<b>Bia</b>", "offered"]]);
});
