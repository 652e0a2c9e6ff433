import assert from "node:assert/strict";
import { test } from "node:test";
import { visit, visitWithoutCookies } from "../support/browser.js";
import { sizes, startVez } from "../support/vez.js";

const items = sizes({ 41: 5, 42: 5 });

test("whoever leaves and joins again starts at the back", async (t) => {
  const vez = await startVez(t, { items });
  await vez.pause();
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.seesPosition(1);
  await vez.rivals(2);

  await ana.leave();
  await ana.reaches("left");
  await ana.join();
  await ana.seesPosition(3);
  assert.equal(await ana.text("#number"), "4");
});

test("a turn that is not used expires, and the visitor may join again", async (t) => {
  const vez = await startVez(t, { items, line: { choose_time: "1s" } });
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.reaches("expired");
  await ana.sees("#heading", "Your turn has ended");
  assert.equal(await ana.page.title(), "Aurora One");
  assert.doesNotMatch(await ana.icon(), /icon-turn/);

  await vez.change((sale) => (sale.line.choose_time = "2m"));
  await ana.join();
  await ana.reaches("choosing");
});

test("a sale opens, pauses, resumes and closes under the visitor's eyes", async (t) => {
  const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
  const vez = await startVez(t, { items, opens_at: fromNow(3600), line: { max_active: 1 } });
  const ana = await visit(t, vez.page);
  await ana.reaches("scheduled");
  const shown = await ana.text("#countdown");
  await ana.sees(`#countdown:not(:text-is("${shown}"))`, /^5\d:\d\d$/);

  // The reload picks up the new time; the opening itself then needs none.
  await vez.change((sale) => (sale.opens_at = fromNow(3)));
  await ana.page.reload();
  await ana.reaches("join");
  const bruno = await vez.rival();
  await bruno.turn();
  await ana.join();
  await ana.seesPosition(1);

  await vez.pause();
  await ana.sees("#news-paused");
  await ana.sees("#polite", "The line is paused");
  await vez.resume();
  await ana.seesNo("#news-paused");

  await vez.close();
  await ana.reaches("closed");
});

test("an unknown sale gets a page that says so, with status 404", async (t) => {
  const vez = await startVez(t, { items });
  const ana = await visit(t, `${vez.url}/s/nothing`, { tolerate: /status of 404/ });
  await ana.sees("#notice", "We couldn’t find this page");
  assert.equal((await ana.page.reload()).status(), 404);
});

for (const [kind, settings] of Object.entries({ sale: { items }, "plain waiting room": {} })) {
  test(`with cookies blocked, a ${kind} explains what it needs and takes no place`, async (t) => {
    const vez = await startVez(t, settings);
    const ana = await visitWithoutCookies(t, vez.page);
    // A plain waiting room joins by itself.
    if (settings.items) await ana.join();
    await ana.sees("#notice", "We need a cookie");
    await ana.reaches("join");
    await ana.inspect("join-without-cookies");
    assert.deepEqual(await vez.places(), {});
  });
}
