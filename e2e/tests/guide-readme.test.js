// The README's pictures of `vez demo`. Only a retake waits for the crowd: demo.test.js follows a visitor through it.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { startDemoWithKey } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { DOCS, IS_RETAKING, PHONE_FONT, picture } from "../support/manual.js";
import { REPOSITORY } from "../support/programs.js";

const SCREEN = { width: 360, height: 700 };
const GAP = 30;
const SCALE = 1.2;
const MAX_BYTES = 220_000;

/** Enough for the dashboard's charts to have a shape. */
const ORDERS = 25;

const sideBySide = (screens) => `
  <style>
    body { display: flex; gap: ${GAP}px; margin: ${GAP}px; background: #e9e3d9 }
    img { width: ${SCREEN.width}px; border-radius: 26px; box-shadow: 0 0 0 6px #171615 }
  </style>
  ${screens.map((png) => `<img src="data:image/png;base64,${png.toString("base64")}">`).join("")}`;

async function retakeDrop(t, { url }) {
  const ana = await visit(t, `${url}/s/aurora`, { viewport: SCREEN, deviceScaleFactor: SCALE, bypassCSP: true });
  const screens = [];
  const capture = async () => {
    await ana.page.mouse.move(0, 0);
    await ana.page.evaluate(() => scrollTo(0, 0));
    screens.push(await ana.page.screenshot({ style: PHONE_FONT }));
  };

  await ana.join();
  await ana.want(42);
  await until("the line has moved", async () => (await ana.page.getAttribute("#progress", "value")) >= 35);
  await capture();
  await ana.reaches("choosing");
  await capture();
  await ana.follow("#hold");
  await capture();

  const viewport = { width: screens.length * (SCREEN.width + GAP) + GAP, height: SCREEN.height + 2 * GAP };
  const { page } = await visit(t, "about:blank", { viewport, deviceScaleFactor: SCALE });
  await page.setContent(sideBySide(screens));
  await picture(page, "drop");
}

async function retakeDashboard(t, { url, adminKey, call }) {
  await until("the crowd has bought", async () => (await call("GET", "/v1/admin/sales/aurora/stats")).money.orders >= ORDERS);
  const operator = await visit(t, `${url}/admin#key=${adminKey}`, { viewport: { width: 1366, height: 1020 }, bypassCSP: true });
  await operator.sees("#sign-out");
  await operator.page.goto(`${url}/admin#/sales/aurora`);
  await operator.sees("#stock");
  await operator.page.locator("svg[role=img]").first().waitFor();
  await picture(operator.page, "dashboard");
}

describe("the README's pictures", () => {
  if (IS_RETAKING) {
    test("are retaken", async (t) => {
      const demo = await startDemoWithKey(t);
      await retakeDrop(t, demo);
      await retakeDashboard(t, demo);
    });
  }

  test("are shown, and are small", () => {
    for (const name of ["drop", "dashboard"]) {
      const { size } = statSync(join(DOCS, "images", `${name}.png`));
      assert.ok(size < MAX_BYTES, `${name}.png has ${size} bytes`);
    }
    assert.match(readFileSync(join(REPOSITORY, "README.md"), "utf8"), /\(docs\/images\/drop\.png\)/);
  });
});
