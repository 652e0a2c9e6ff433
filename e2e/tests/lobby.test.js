import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { range } from "../support/channels.js";
import { fromNow, until } from "../support/lifetime.js";
import { sizes, startVez } from "../support/vez.js";

/** The lobby is open, and the line opens in an hour. It then gives one turn at a time. */
const startLobby = (t, { line, ...settings } = {}) =>
  startVez(t, { items: sizes({ 41: 9, 42: 9 }), lobby_opens_at: fromNow(-60), opens_at: fromNow(3600), line: { max_active: 1, ...line }, ...settings });

/** With the line paused, everyone stays at the position that they drew. */
async function openIn(vez, seconds) {
  await vez.pause();
  await vez.change((sale) => (sale.opens_at = fromNow(seconds)));
}

/** Waits for the draw, and gives the position that the published record has for this place. */
async function drawnPosition(vez, number) {
  const { seed, first, last } = await until("the draw is made", async () => {
    const record = await vez.call("GET", "/v1/sales/drop/draw");
    return record.seed && record;
  });
  const lot = (n) => createHash("sha256").update(`${seed}:${last}:${n}`).digest("hex");
  return range(last - first + 1).filter((i) => lot(first + i) <= lot(number)).length;
}

describe("the lobby", { concurrency: 2 }, () => {
  test("a visitor goes from the countdown, through the lobby, to the position drawn, with no reload", async (t) => {
    const vez = await startLobby(t, { lobby_opens_at: fromNow(1800) });
    const ana = await visit(t, vez.page);
    await ana.reaches("scheduled");
    await ana.sees("#countdown-label", "The lobby opens in");
    await ana.sees(`#countdown:not(:text-is("${await ana.text("#countdown")}"))`, /^2\d:\d\d$/);
    await ana.seesNo("#join-button");

    // The poll picks up the new time; the opening itself then needs none.
    await vez.change((sale) => (sale.lobby_opens_at = fromNow(1.5)));
    await ana.wake();
    await ana.sees("#join-button", "Enter the lobby");
    await ana.sees("#draw", "same chance");
    await vez.rivals(11);
    await ana.wake();
    await ana.sees("#crowd", "11 people");
    await ana.join();
    await ana.reaches("lobby");
    await ana.sees("#number", "12");
    await ana.seesNo("#position");
    await ana.sees("#draw", "same chance");
    await ana.sees(`#countdown:not(:text-is("${await ana.text("#countdown")}"))`, /^5\d:\d\d$/);
    await ana.want(42);
    const record = await ana.newTab(vez.url + (await ana.page.getAttribute("#draw a", "href")));
    await record.sees("#draw-hash", (await vez.call("GET", "/v1/sales/drop/draw")).hash);
    await record.seesNo("#seed");
    await record.page.close();

    let loads = 0;
    ana.page.on("load", () => loads++);
    await openIn(vez, 1.5);
    await ana.wake();
    await ana.seesPosition(await drawnPosition(vez, 12));
    await ana.sees('#want-42[aria-pressed="true"]');
    assert.equal(loads, 0);
  });

  test("a phone that is pocketed until after the opening finds its place, and what it asked for", async (t) => {
    const vez = await startLobby(t);
    const rivals = await vez.rivals(5);
    const pocketed = await visit(t, vez.page);
    await pocketed.join();
    await pocketed.want(41);
    const ana = await pocketed.newTab("about:blank");
    await pocketed.page.close();

    await openIn(vez, 0.2);
    const position = await drawnPosition(vez, 6);
    await ana.page.goto(vez.page);
    await ana.seesPosition(position);
    await ana.sees("#number", "6");

    for (const rival of rivals) await rival.leave();
    await vez.resume();
    await ana.wake();
    await ana.reaches("choosing");
    assert.ok(await ana.page.isChecked("#item-41"));
  });

  test("with `order: arrival` the page promises no draw, and the order is kept", async (t) => {
    const vez = await startLobby(t, { line: { order: "arrival" } });
    await vez.rivals(7);
    const ana = await visit(t, vez.page);
    await ana.join();
    await ana.sees("#draw", "order of arrival");
    assert.doesNotMatch(await ana.text("#panel"), /draw/i);
    await openIn(vez, 0.2);
    await ana.wake();
    await ana.seesPosition(8);
  });

  test("nothing leads to the waitlist before the opening, even with all sold", async (t) => {
    const vez = await startLobby(t, { items: [{ id: "42", stock: 1, sold: 1 }] });
    const ana = await visit(t, vez.page);
    await ana.sees("#join-button", "Enter the lobby");
    for (const scene of ["join", "lobby"]) {
      await ana.page.goto(`${vez.page}/waitlist`);
      await ana.reaches(scene);
      await ana.seesNo("#to-waitlist");
      await ana.page.request.post(`${vez.page}/waitlist`, { form: { first: "42", email: "ana@example.com", consent: "yes" } });
      assert.deepEqual(await vez.entries(), []);
      if (scene === "join") await ana.join();
    }

    await vez.change((sale) => (sale.opens_at = fromNow(0.2)));
    await ana.wake();
    await ana.sees("#to-waitlist");
  });

  test("the lobby works without JavaScript, and its page reloads at the opening", async (t) => {
    const vez = await startLobby(t);
    await vez.rivals(5);
    const ana = await visit(t, vez.page, { javaScriptEnabled: false });
    await ana.join();
    await ana.reaches("lobby");
    await ana.want(42);
    await ana.sees("#opens-at", /\d:\d\d/);
    await ana.inspectLayout("lobby-no-script");

    await openIn(vez, 1.5);
    await ana.follow("#refresh");
    await ana.seesPosition(await drawnPosition(vez, 6));
    await ana.sees('#want-42[aria-pressed="true"]');
  });
});
