// No turn is spent while its visitor is not looking.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { visit } from "../support/browser.js";
import { until } from "../support/lifetime.js";
import { startShop } from "../support/neighbours.js";
import { sizes, startVez } from "../support/vez.js";

const items = sizes({ 41: 1, 42: 1 });

const hasOneOnStandby = (vez) => until("the place is on standby", async () => (await vez.places()).standby === 1);

describe("a turn waits for its visitor", { concurrency: 3 }, () => {
  test("one that runs out in a hidden tab is given back", async (t) => {
    const vez = await startVez(t, { items, line: { choose_time: "3s" } });
    await vez.pause();
    const ana = await visit(t, vez.page);
    await ana.join();
    // A poll is written within a second, and the last one that was not hidden must come before the turn.
    await ana.setHidden(true);
    await ana.page.waitForRequest((request) => request.headers()["vez-hidden"] === "1");
    await sleep(1200);
    await vez.resume();
    await hasOneOnStandby(vez);

    await vez.change((sale) => (sale.line.choose_time = "2m"));
    await ana.setHidden(false);
    await ana.reaches("choosing");
    assert.deepEqual(await vez.places(), { choosing: 1 });
  });

  test("the second chance waits for a buyer who is still on the shop's checkout", async (t) => {
    const vez = await startVez(t, { items, checkout: { hold_time: "5s" }, checkout_url: `${await startShop(t)}/checkout` });
    const ana = await visit(t, vez.page);
    await ana.join();
    await ana.choose(42);
    await ana.reachesShop();
    // The silence that counts as away is ten seconds, or `hold_time` if that is less.
    await vez.change((sale) => (sale.checkout.hold_time = "1s"));
    await hasOneOnStandby(vez);

    await ana.page.goto(vez.page);
    await ana.reaches("choosing");
    await ana.sees("#news-lapsed", "one more chance");
  });

  test("the page for moving a place shows a turn that comes", async (t) => {
    const vez = await startVez(t, { items });
    await vez.pause();
    const ana = await visit(t, vez.page);
    await ana.join();
    await ana.follow("#to-move");
    await ana.seesNo("#turn-came");
    await vez.resume();
    await ana.sees("#turn-came", "It’s your turn");
    const { y, height } = await ana.page.locator("#turn-came").boundingBox();
    assert.ok(y + height <= ana.page.viewportSize().height, "it is below the screen");
    await ana.follow("#turn-came");
    await ana.reaches("choosing");
  });
});
