// What a visitor sees and does in one tab.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const SCREENS = {
  narrow: { width: 320, height: 568 },
  phone: { width: 390, height: 740 },
  desktop: { width: 1280, height: 800 },
};

export class Tab {
  static async open(context, url) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(url);
    return tab;
  }

  constructor(page) {
    this.page = page;
  }

  /** Another tab of the same browser. */
  newTab(url) {
    return Tab.open(this.page.context(), url);
  }

  /** Waits until `selector` shows, with `text` in it if that is given. */
  async sees(selector, text) {
    try {
      await this.page.locator(selector, { hasText: text }).waitFor();
    } catch (cause) {
      const shown = await this.page.locator("body").innerText();
      throw new Error(`Expected ${selector} ${text ?? ""} at ${this.page.url()}, which says:\n${shown}`, { cause });
    }
  }

  seesNo(selector) {
    return this.page.locator(selector).waitFor({ state: "hidden" });
  }

  /** Also waits for the page's script, which a tap could otherwise outrun. */
  async reaches(scene) {
    await this.sees(`main[data-scene="${scene}"]`);
    await this.page.waitForLoadState();
  }

  seesPosition(position) {
    return this.sees("#position", new RegExp(`^${position}$`));
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  icon() {
    return this.page.getAttribute("#icon", "href");
  }

  tap(selector) {
    return this.page.click(selector);
  }

  /** Taps something that loads a page, and waits for that page. */
  async follow(selector) {
    await Promise.all([this.page.waitForEvent("load"), this.tap(selector)]);
  }

  /** `fields` maps the ids of text fields to what is typed. */
  async join(fields = {}) {
    for (const [id, text] of Object.entries(fields)) await this.page.fill(`#${id}`, text);
    await this.follow("#join-button");
  }

  async want(item) {
    await this.tap(`#want-${item}`);
    await this.sees(`#want-${item}[aria-pressed="true"]`);
    await this.page.waitForLoadState();
  }

  async choose(item) {
    await this.page.check(`#item-${item}`);
    await this.follow("#hold");
  }

  async leave() {
    await this.tap("#leave summary");
    await this.follow("#leave-confirm");
  }

  /** Fills in the waitlist's form and sends it. `fields` maps the ids of text fields to what is typed. */
  async enter({ first, ...fields }) {
    if (first) await this.page.check(`#first-${first}`);
    for (const [id, text] of Object.entries(fields)) await this.page.fill(`#${id}`, text);
    await this.page.check("#consent");
    await this.follow("#enter-button");
  }

  /** Makes the page poll now, as it does when a phone is back online. */
  wake() {
    return this.page.evaluate(() => dispatchEvent(new Event("online")));
  }

  /** Playwright keeps every page visible, so this tells the script what a locked screen would. */
  setHidden(hidden) {
    return this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  /** Waits to arrive at the stand-in shop, and gives the query that it was sent. */
  async reachesShop() {
    await this.sees("#the-shop");
    return Object.fromEntries(new URL(this.page.url()).searchParams);
  }

  /** Checks the page as it stands for overflow and accessibility. */
  async inspect(name) {
    await this.inspectLayout(name);
    // For a script of this size, the protocol's own command is quicker than `page.evaluate`.
    const devtools = await this.page.context().newCDPSession(this.page);
    await devtools.send("Runtime.evaluate", { expression: AXE });
    await devtools.detach();
    const violations = await this.page.evaluate(async () => (await window.axe.run({ resultTypes: ["violations"] })).violations);
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    assert.deepEqual(found, [], `axe objects to ${name}:\n${found.join("\n")}`);
  }

  /** The part of `inspect` that works without JavaScript. With SCREENSHOTS set, it saves pictures there. */
  async inspectLayout(name) {
    const { page } = this;
    const original = page.viewportSize();
    for (const [device, size] of Object.entries(SCREENS)) {
      await page.setViewportSize(size);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.${device}.png`), fullPage: true });
      assert.deepEqual(await page.evaluate(overflowing), [], `${name} overflows at ${size.width} px`);
    }
    await page.setViewportSize(original);
  }
}

/** Runs in the page. Lists what sticks out of the screen, or out of the card that it is in. */
function overflowing() {
  const root = document.documentElement;
  const sticksOut = (element) => {
    const box = element.getBoundingClientRect();
    const frame = (element.parentElement.closest("#panel, .card") ?? root).getBoundingClientRect();
    return element.checkVisibility() && box.width > 1 && (box.left < frame.left - 1 || box.right > frame.right + 1);
  };
  const found = [...document.body.querySelectorAll("*")].filter(sticksOut).map((element) => element.cloneNode().outerHTML);
  return root.scrollWidth > root.clientWidth ? ["the page scrolls sideways", ...found] : found;
}
