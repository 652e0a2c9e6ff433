// Chromium, and the visitors who use it.
import assert from "node:assert/strict";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PATIENCE_MS, atEnd, tempFolder } from "./lifetime.js";
import { chromiumPath, headlessChromiumPath } from "./programs.js";
import { Tab } from "./tab.js";

const PHONE = {
  viewport: { width: 360, height: 740 },
  locale: "en-US",
  // Colours are measured, and pictures taken, with nothing halfway through a fade.
  reducedMotion: "reduce",
};

const launchOptions = (program) => ({
  executablePath: fileURLToPath(new URL("chromium.sh", import.meta.url)),
  env: { ...process.env, CHROMIUM: program },
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu"],
});

/** The tests of one file share a Chromium. Each visitor has a context, which shares no cookie, cache or connection. */
let launched;
const sharedBrowser = () => (launched ??= chromium.launch(launchOptions(headlessChromiumPath())));
after(async () => (await launched)?.close());

/**
 * Someone with a phone and cookies of their own opens `url`. The test fails if any of their tabs logs
 * an error that `tolerate` does not match, or loads anything from another origin.
 * Further options are those of Playwright's `newContext`.
 */
export async function visit(t, url, { tolerate, ...options } = {}) {
  const context = await (await sharedBrowser()).newContext({ ...PHONE, ...options });
  return enter(t, context, url, tolerate);
}

/** As `visit`, in the whole of Chromium. The headless shell has no notifications. */
export async function visitWithNotifications(t, url) {
  const browser = await chromium.launch(launchOptions(chromiumPath()));
  atEnd(t, () => browser.close());
  return enter(t, await browser.newContext({ ...PHONE, permissions: ["notifications"] }), url);
}

/** As `visit`, with Chromium's own setting that blocks all cookies, which only a profile can carry. */
export async function visitWithoutCookies(t, url) {
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  const profile = await tempFolder(t, { "Default/Preferences": JSON.stringify(preferences) });
  return enter(t, await chromium.launchPersistentContext(profile, { ...launchOptions(chromiumPath()), ...PHONE }), url);
}

async function enter(t, context, url, tolerate) {
  const problems = [];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => problems.push(error.error().stack));
  // Chromium reports what the Content Security Policy blocks here too.
  context.on("console", (message) => {
    if (message.type() === "error" && !tolerate?.test(message.text())) problems.push(message.text());
  });
  context.on("request", (request) => {
    if (request.isNavigationRequest()) return;
    const [target, source] = [request.url(), (request.serviceWorker() ?? request.frame()).url()].map((url) => new URL(url).origin);
    if (target !== source) problems.push(`${source} loaded ${request.url()}`);
  });
  atEnd(t, async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return Tab.open(context, url);
}
