// An operator at the dashboard.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { visit } from "./browser.js";
import { PATIENCE_MS, atEnd, tempFolder } from "./lifetime.js";
import { Program, chromiumPath, vezPath } from "./programs.js";
import { Tab } from "./tab.js";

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

export const PASSWORD = "a long enough password";

/** Adds someone to the team through the API, with `PASSWORD`. Gives their `id`, `email` and a session's `token`. */
export async function addMember(vez, name, role, sales) {
  const email = `${name.toLowerCase()}@loja.example`;
  const { id, link } = await vez.call("POST", "/v1/admin/users", vez.env.VEZ_ADMIN_KEY, { name, email, role, sales });
  const { token } = await vez.call("POST", "/v1/admin/links/use", undefined, { token: link.split("#link=")[1], password: PASSWORD });
  return { id, email, token };
}

/** Sends the sign-in form, in English. */
export async function signIn(tab, email, password = PASSWORD) {
  await fill(tab, { "E-mail": email, Password: password });
  await press(tab, "Sign in");
}

/** Gives what a dialog shows only once, and closes it. */
export async function takeSecret(tab) {
  const dialog = tab.page.locator("dialog:has(.copy):not(:has(form))");
  const secret = await dialog.locator("input").inputValue();
  await dialog.locator("button.primary").click();
  await dialog.waitFor({ state: "detached" });
  return secret;
}

/** Checks that on a phone no text is under 12 px, and nothing to tap is under 44 px. */
export async function suitsPhone({ page }, name) {
  const original = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  assert.deepEqual(await page.evaluate(tooSmall), [], `${name} has parts that are too small`);
  await page.setViewportSize(original);
}

/** Runs in the page. A box to tick is as large as its label. */
function tooSmall() {
  const shown = [...document.body.querySelectorAll("*")].filter((element) => element.checkVisibility() && !element.closest(".unseen"));
  const hasText = (element) => element.matches("input, select, textarea") || [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const texts = shown.flatMap((element) => [hasText(element) && [element], element.dataset.label && [element, "::before"]]).filter(Boolean);
  const sizes = texts.map(([element, part]) => [element, parseFloat(getComputedStyle(element, part).fontSize)]).filter(([, size]) => size < 12);
  const boxes = shown.filter((element) => element.matches("a[href], button, input, select, textarea, summary")).map((element) => [element, (element.closest("label") ?? element).getBoundingClientRect()]);
  const targets = boxes.map(([element, { width, height }]) => [element, Math.round(Math.min(width, height))]).filter(([, size]) => size < 44);
  return [...sizes, ...targets].map(([element, size]) => `${size} px: ${element.outerHTML.slice(0, 120)}`);
}

/**
 * A Chromium of its own, with a fake camera that shows the JPEG last given to `show`. The camera reads it as it starts.
 * `phone` signs in on a new phone, at the door.
 */
export async function startCamera(t, vez) {
  const file = join(await tempFolder(t), "camera.mjpeg");
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${file}`];
  const browser = await chromium.launch({ executablePath: fileURLToPath(new URL("chromium.sh", import.meta.url)), env: { ...process.env, CHROMIUM: chromiumPath() }, args });
  const problems = [];
  atEnd(t, async () => {
    await browser.close();
    assert.deepEqual(problems, []);
  });
  async function phone() {
    const context = await browser.newContext({ viewport: { width: 360, height: 640 }, locale: "en-US", reducedMotion: "reduce" });
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    const tab = await Tab.open(context, `${vez.url}/admin#key=${vez.env.VEZ_ADMIN_KEY}`);
    await tab.sees("#sign-out");
    await tab.page.goto(`${vez.url}/admin#/sales/drop/door`);
    await tab.sees("#camera", "Tap Scan");
    return tab;
  }
  return { phone, show: (jpeg) => writeFile(file, jpeg) };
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
