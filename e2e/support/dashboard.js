// An operator at the dashboard.
import { readFile } from "node:fs/promises";
import { visit } from "./browser.js";
import { Program, vezPath } from "./programs.js";

export const LAPTOP = { width: 1366, height: 850 };

/** What Chromium logs when the server answers with one of these statuses. */
export const refusals = (...statuses) => new RegExp(`status of (${statuses.join("|")}) `);

/** Runs `vez demo`, and gives its address, its admin key and a way to call its API. */
export async function startDemoWithKey(t) {
  const demo = new Program(t, vezPath(), ["demo", "--listen", "127.0.0.1:0"]);
  const [, url, adminKey] = await demo.ready(() => demo.stdout.match(/(http:\S+)\/\n.*VEZ_ADMIN_KEY=(\S+)\n/s));
  const call = async (method, path, body) => (await fetch(url + path, { method, headers: { Authorization: `Bearer ${adminKey}` }, body: JSON.stringify(body) })).json();
  return { url, adminKey, call };
}

/** Signs in through the link with the key, and opens `route`, such as `sales/drop/refunds`. Options are those of `visit`. */
export async function operate(t, vez, route, options) {
  const operator = await visit(t, `${vez.url}/admin#key=${vez.env.VEZ_ADMIN_KEY}`, { viewport: LAPTOP, ...options });
  await operator.sees("#sign-out");
  await operator.page.goto(`${vez.url}/admin#/${route}`);
  return operator;
}

/** The open dialog, or else the page. */
async function front({ page }) {
  const dialog = page.locator("dialog[open]");
  return (await dialog.count()) ? dialog : page;
}

/** Presses the button whose accessible name is `name`. */
export async function press(tab, name) {
  await (await front(tab)).getByRole("button", { name, exact: true }).first().click();
}

/** Fills in fields by their labels. */
export async function fill(tab, values) {
  for (const [label, value] of Object.entries(values)) await tab.page.getByLabel(label, { exact: true }).last().fill(String(value));
}

/** Presses a dialog's button, and waits for the dialog to accept. */
export async function confirm(tab, name) {
  await tab.page.locator("dialog").getByRole("button", { name, exact: true }).click();
  await tab.seesNo("dialog");
}

/** Presses a button, and gives the name and text of the file that it saves. */
export async function download(tab, name) {
  const [file] = await Promise.all([tab.page.waitForEvent("download"), press(tab, name)]);
  const path = await file.path();
  return { name: file.suggestedFilename(), path, text: await readFile(path, "utf8") };
}

/** Waits until the figures have been read and drawn once more. */
export async function refreshes({ page }) {
  const before = await page.locator(".pulse").textContent();
  await page.locator(".pulse", { hasNotText: before }).waitFor();
}
