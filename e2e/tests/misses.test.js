// One unit costs an entry one miss, and its person is told what each miss means.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { ANA, startMailingSale } from "../support/mailing.js";

describe("a sole waiter", { concurrency: 2 }, () => {
  test("is offered a declined unit again only on asking, and that offer says that it is the last", async (t) => {
    const { vez, mail, link } = await startMailingSale(t);
    await vez.enlist({ wants: ["42"], email: ANA, locale: "en" });
    await mail(ANA);
    await vez.restock(42);
    assert.doesNotMatch((await mail(ANA, 2)).text, /last offer/);
    const ana = await visit(t, await link(ANA, 2));
    await ana.reaches("entry_offer");
    const spot = await ana.page.locator("#decline-stay").boundingBox();
    await ana.follow("#decline-stay");
    await ana.sees("#news-still-free");
    assert.deepEqual((await vez.entries()).map(({ state, misses }) => [state, misses]), [["waiting", 1]]);

    await ana.follow("#again-button");
    assert.match((await mail(ANA, 3)).text, /This is your last offer/);
    await ana.page.reload();
    await ana.sees("#no-stay");
    const leave = await ana.page.locator("#decline-leave").boundingBox();
    assert.ok(leave.y > spot.y + spot.height / 2, "the button that leaves is where the one that stays was");
  });

  test("is told when their hold lapses, and stays on the list", async (t) => {
    const { vez, mail } = await startMailingSale(t, { checkout: { hold_time: "1s", payment_grace: "0s" } });
    const { token } = await vez.enlist({ wants: ["42"], email: ANA, locale: "en" });
    await mail(ANA);
    await vez.restock(42);
    await mail(ANA, 2);
    const [{ offer }] = await vez.entries();
    await vez.call("POST", "/v1/sales/drop/entry/accept", token, { offer: offer.id });

    assert.match((await mail(ANA, 3)).text, /ended without a payment[^]*still on the waitlist/);
    assert.deepEqual((await vez.entries()).map(({ state, misses }) => [state, misses]), [["waiting", 1]]);
  });
});
