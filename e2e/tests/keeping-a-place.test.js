import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { sizes, startVez } from "../support/vez.js";

const items = sizes({ 41: 10, 42: 10 });
const NETWORK_ERRORS = /net::ERR_/;

/** Ana waits, fourth of six in a paused line. Every position that her tab ever shows is recorded. */
async function anaInLine(t, options) {
  const vez = await startVez(t, { items });
  await vez.pause();
  const ahead = await vez.rivals(3);
  const ana = await visit(t, vez.page, options);
  const positions = [];
  await ana.page.exposeFunction("notePosition", (position) => positions.at(-1) === position || positions.push(position));
  await ana.page.addInitScript(() => {
    const note = () => {
      const text = document.getElementById("position")?.textContent;
      if (text) window.notePosition(Number(text));
    };
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
  });
  await ana.join();
  await ana.seesPosition(4);
  await vez.rivals(2);
  return { vez, ahead, ana, positions };
}

test("reloading and opening more tabs keep the one place", async (t) => {
  const { vez, ahead, ana, positions } = await anaInLine(t);
  await ana.page.reload();
  await ahead[0].leave();
  await ana.seesPosition(3);
  await ana.page.reload();

  const tabs = [ana, await ana.newTab(vez.page), await ana.newTab(vez.page)];
  await tabs[2].want(42);
  for (const tab of tabs) {
    await tab.sees('#want-42[aria-pressed="true"]');
    assert.deepEqual([await tab.text("#number"), await tab.text("#position")], ["4", "3"]);
  }
  assert.deepEqual(await vez.places(), { waiting: 5, left: 1 });

  await vez.resume();
  for (const tab of tabs) await tab.reaches("choosing");
  await tabs[1].follow("#hold");
  for (const tab of tabs) await tab.reaches("checkout");
  assert.equal((await vez.holds()).length, 1);
  assert.deepEqual(positions, positions.toSorted((a, b) => b - a));
});

test("three tabs that join at once get one place", async (t) => {
  const vez = await startVez(t, { items });
  await vez.pause();
  const ana = await visit(t, vez.page);
  const tabs = [ana, await ana.newTab(vez.page), await ana.newTab(vez.page)];

  // No join goes out until all three are ready, so none of them can carry a place's cookie.
  const joins = [];
  await ana.page.context().route("**/join", (route) => {
    if (joins.push(route) === tabs.length) joins.forEach((join) => join.continue());
  });
  await Promise.all(tabs.map((tab) => tab.join()));

  for (const tab of tabs) assert.equal(await tab.text("#number"), "1");
  assert.deepEqual(await vez.places(), { waiting: 1 });
});

/** Each silences a tab, and gives the function that brings it back. */
const SILENCES = {
  async freezes(tab) {
    const session = await tab.page.context().newCDPSession(tab.page);
    // Playwright keeps every page visible, so Page.setWebLifecycleState leaves its timers running.
    await session.send("Debugger.enable");
    await session.send("Debugger.pause");
    return () => session.send("Debugger.disable");
  },
  async "goes offline"(tab) {
    await tab.page.context().setOffline(true);
    await tab.sees("#connection", "Reconnecting… Your place is safe.");
    return () => tab.page.context().setOffline(false);
  },
};

for (const [falls, silence] of Object.entries(SILENCES)) {
  test(`a page that ${falls} is passed over, and is served first when it returns`, async (t) => {
    const vez = await startVez(t, { items, line: { max_active: 1, on_lapse: "leave" }, checkout: { hold_time: "4s" } });
    const bruno = await vez.rival();
    await bruno.turn();
    const ana = await visit(t, vez.page, { tolerate: NETWORK_ERRORS });
    await ana.join();
    await ana.seesPosition(1);
    const carla = await vez.rival();

    // The line moves when Bruno's hold lapses, and by then Ana has been silent for too long.
    const comeBack = await silence(ana);
    await vez.change((sale) => (sale.line.away_after = "1s"));
    await bruno.hold({ 41: 1 });
    await carla.turn();
    await vez.change((sale) => (sale.line.away_after = "3m"));
    const dora = await vez.rival();

    await comeBack();
    await ana.reaches("standby");
    await ana.seesNo("#connection:not(:empty)");
    assert.equal(await ana.text("#number"), "2");
    await carla.leave();
    await ana.reaches("choosing");
    assert.equal(await dora.state(), "waiting");
  });
}

test("a place, its wants and its hold outlive kill -9", async (t) => {
  const { vez, ahead, ana, positions } = await anaInLine(t, { tolerate: NETWORK_ERRORS });
  await ana.want(42);
  await ahead[0].leave();
  await ana.seesPosition(3);

  await vez.crash();
  await ana.sees("#connection", "Reconnecting… Your place is safe.");
  await ana.inspect("waiting-reconnecting");
  await vez.start();
  await ana.seesNo("#connection:not(:empty)");
  assert.equal(await ana.text("#number"), "4");
  assert.deepEqual(await vez.places(), { waiting: 5, left: 1 });
  await ahead[1].leave();
  await ana.seesPosition(2);

  await vez.resume();
  await ana.sees("label:has(#item-42:checked)", "Set aside");
  await ana.follow("#hold");
  const hold = await ana.text("#code");
  await vez.crash();
  await vez.start();
  assert.equal((await vez.confirm(hold)).result, "sold");
  await ana.reaches("done");
  assert.deepEqual(positions, positions.toSorted((a, b) => b - a));
});
