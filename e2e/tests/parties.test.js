// What someone is told who wants more units than are left.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { sizes, startVez } from "../support/vez.js";

const LAST_THREE = { per_person: 4, items: sizes({ floor: 3 }) };

describe("a party of four, with three tickets left", { concurrency: 2 }, () => {
  test("with no line, it is told how many there are, and can join the waitlist", async (t) => {
    const vez = await startVez(t, { ...LAST_THREE, line: false });
    const ana = await visit(t, vez.page);
    await ana.sees("#panel", "Only 3 can be bought now");
    await ana.enter({ email: "ana@example.com", quantity: "4" });
    await ana.sees("#wanted", "4 units");
  });

  test("in a line, it gets no estimate, and is told to lower the quantity", async (t) => {
    const vez = await startVez(t, { ...LAST_THREE, line: { max_active: 1 } });
    const bruno = await vez.rival();
    await bruno.turn();
    const ana = await visit(t, vez.page);
    await ana.join();
    await ana.page.fill("#quantity", "4");
    await ana.want("floor");
    await ana.sees("#eta", "No estimate yet");

    await bruno.leave();
    await ana.reaches("standby");
    await ana.sees("#news-too-few", "You asked for 4, and only 3 can be had now");
    await ana.page.fill("#quantity", "3");
    await ana.tap("#save");
    await ana.reaches("choosing");
  });

  test("a refused choice says that the quantity is the trouble, and keeps what was typed", async (t) => {
    const vez = await startVez(t, { per_person: 5, items: sizes({ floor: 3, seat: 9 }) });
    const ana = await visit(t, vez.page);
    await ana.join();
    await ana.page.fill("#item-floor", "4");
    await ana.page.fill("#item-seat", "1");
    await ana.follow("#hold");
    await ana.sees("#notice", "Fewer are left than you asked for");
    assert.deepEqual([await ana.page.inputValue("#item-floor"), await ana.page.inputValue("#item-seat")], ["4", "1"]);

    await ana.page.fill("#item-floor", "3");
    await ana.follow("#hold");
    assert.deepEqual((await vez.holds())[0].items, { floor: 3, seat: 1 });
  });
});
