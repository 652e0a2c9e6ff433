// Makes docs/images/drop.png from the running demo: `npm run readme-image`.
import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "./support/browser.js";
import { until } from "./support/lifetime.js";
import { REPOSITORY } from "./support/programs.js";
import { startDemo } from "./support/vez.js";

const SCREEN = { width: 360, height: 700 };
const GAP = 30;
const SCALE = 1.2;
const MAX_BYTES = 200_000;

// A Linux machine's system font looks nothing like a phone's. Inter does, where it is installed.
const PHONE_FONT = "body { font-family: Inter, system-ui, sans-serif !important }";

const sideBySide = (screens) => `
  <style>
    body { display: flex; gap: ${GAP}px; margin: ${GAP}px; background: #e9e3d9 }
    img { width: ${SCREEN.width}px; border-radius: 26px; box-shadow: 0 0 0 6px #171615 }
  </style>
  ${screens.map((png) => `<img src="data:image/png;base64,${png.toString("base64")}">`).join("")}`;

// It runs as a test because the helpers stop what they start when a test ends.
test("make the README's picture", async (t) => {
  const shop = await startDemo(t);
  const ana = await visit(t, `${shop}s/aurora`, { viewport: SCREEN, deviceScaleFactor: SCALE });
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
  const picture = await page.screenshot();
  assert.ok(picture.length < MAX_BYTES, `the picture has ${picture.length} bytes`);
  await mkdir(join(REPOSITORY, "docs/images"), { recursive: true });
  await writeFile(join(REPOSITORY, "docs/images/drop.png"), picture);
});
