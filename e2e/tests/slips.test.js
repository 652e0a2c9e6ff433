// A bad connection or a slip of the finger loses nothing that a visitor gave.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { sizes, startVez } from "../support/vez.js";

test("a CPF with a space, a double tap and a tap while offline all count as they were meant", async (t) => {
  const vez = await startVez(t, { items: sizes({ 41: 9, 42: 9 }), identity: ["cpf"] });
  await vez.pause();
  const ana = await visit(t, vez.page, { tolerate: /net::ERR_/ });
  await ana.page.focus("#cpf");
  await ana.page.keyboard.insertText(" 529.982.247-25");
  await ana.join();
  await ana.reaches("waiting");

  // The second tap lands after the first one's answer, when the button would unmark.
  await ana.page.evaluate(async () => {
    const [button, value, taps] = [document.getElementById("want-41"), performance.now(), new AbortController()];
    // Both taps get the same time, however slow the machine is.
    addEventListener("submit", (event) => Object.defineProperty(event, "timeStamp", { value }), { capture: true, signal: taps.signal });
    button.click();
    while (button.hasAttribute("aria-busy")) await new Promise((resolve) => setTimeout(resolve, 10));
    button.click();
    taps.abort();
  });

  await ana.page.context().setOffline(true);
  await ana.tap("#want-42");
  await ana.sees("#connection", "Reconnecting");
  await ana.page.context().setOffline(false);
  await ana.sees('#want-42[aria-pressed="true"]');
  await ana.page.reload();
  assert.deepEqual(await ana.page.locator('#wants [aria-pressed="true"] i').allInnerTexts(), ["1", "2"]);
});
