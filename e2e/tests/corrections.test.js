// People see what they gave, correct it and get their link again, without losing their rank.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { ANA, BRUNO, startMailingSale } from "../support/mailing.js";

const TYPO = "ana@exmaple.com";
const BOUNCES = { replies: { [TYPO]: [550] } };

/** Chromium logs the status of a refused form as an error. */
const REFUSED = { tolerate: /status of 400/ };

describe("corrections", { concurrency: 2 }, () => {
  test("an entry's address is mended, its link sent again and its size changed", async (t) => {
    const { vez, link } = await startMailingSale(t, { line: false, waitlist: { confirm: true } }, BOUNCES);
    const ana = await visit(t, vez.page, REFUSED);
    await ana.enter({ first: 42, email: TYPO });
    await ana.sees("#link", `We couldn’t send a link to ${TYPO}`);
    const firstPage = ana.page.url();
    await vez.enlist({ wants: ["41", "42"], email: BRUNO });

    await ana.follow("#to-change");
    assert.equal(await ana.page.inputValue("#email"), TYPO);
    await ana.page.fill("#email", "ana@example");
    await ana.follow("#change-button");
    await ana.sees("#email[aria-invalid]");
    await ana.page.fill("#email", ANA);
    await ana.follow("#change-button");
    await ana.sees("#link", `We sent a link to ${ANA}`);
    assert.match(await (await fetch(`${firstPage}?lang=en`)).text(), /This link stopped working/);

    await ana.follow("#resend-button");
    await ana.sees("#notice", "on its way");
    await ana.page.goto(await link(ANA, 2));
    await ana.follow("#confirm-button");
    await ana.sees("#contact", ANA);

    await ana.follow("#to-change");
    await ana.page.check("#first-41");
    await ana.follow("#change-button");
    await ana.sees("#notice", "You keep your priority");
    await ana.sees("#wanted", "41");
    await ana.seesPosition(1);
  });

  test("a link that is sent again and bounces is no longer said to be on its way", async (t) => {
    // The second link is put off once, so the page loads while it is still being sent.
    const { vez } = await startMailingSale(t, { line: false, waitlist: { confirm: true } }, { replies: { [TYPO]: [550, 451, 550] } });
    const ana = await visit(t, vez.page);
    await ana.enter({ first: 42, email: TYPO });
    await ana.sees('#link[data-link="failed"]');
    await ana.follow("#resend-button");
    await ana.sees('#link[data-link="failed"]');
    assert.doesNotMatch(await ana.text("#panel"), /on its way/);
  });

  test("an entry whose messages bounce promises none", async (t) => {
    const { vez } = await startMailingSale(t, { line: false }, BOUNCES);
    const ana = await visit(t, vez.page);
    await ana.enter({ first: 42, email: TYPO });
    await ana.sees("#news-bounced");
    await ana.sees("#contact", TYPO);
    assert.doesNotMatch(await ana.text("#panel"), /we will tell you/);
  });

  test("in a sold-out sale, a place's address is mended and its link sent again, which leads to the waitlist", async (t) => {
    const { vez, link } = await startMailingSale(t, { identity: ["email"] }, BOUNCES);
    const ana = await visit(t, vez.page, REFUSED);
    await ana.join({ email: TYPO });
    await ana.reaches("sold_out");
    await ana.sees("#news-unverified", `We couldn’t send a link to ${TYPO}`);
    await ana.sees("#waitlist-soon", "Once you have opened the link");

    await ana.follow("#to-address");
    await ana.reaches("address");
    assert.equal(await ana.page.inputValue("#email"), TYPO);
    await ana.page.fill("#email", "ana@example");
    await ana.follow("#address-button");
    await ana.sees("#email[aria-invalid]");
    await ana.page.fill("#email", ANA);
    await ana.follow("#address-button");
    await ana.sees("#news-unverified", `We sent a link to ${ANA}`);

    await ana.follow("#to-address");
    await ana.follow("#address-button");
    await ana.sees("#notice", "on its way");
    await ana.page.goto(await link(ANA, 2));
    await ana.follow("#verify-button");
    await ana.sees("#to-waitlist");
    assert.equal(await ana.text("#number"), "1");
  });
});
