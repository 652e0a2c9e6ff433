import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { until } from "../support/lifetime.js";
import { startShop } from "../support/neighbours.js";
import { REPOSITORY } from "../support/programs.js";
import { startSmtp } from "../support/smtp.js";
import { SCREENS } from "../support/tab.js";
import { soldOut, startVez } from "../support/vez.js";
import { vapidKeys } from "../support/web-push.js";

/** Each language is checked for overflow on every screen. axe is slow, so it gets one screen for each. */
const LANGUAGES = { "pt-BR": SCREENS.narrow, es: SCREENS.desktop, en: SCREENS.phone };

const [ANA, BRUNO, NOBODY] = ["ana", "bruno", "nobody"].map((name) => `${name}@example.com`);

test("every scene of the waitlist passes axe and fits every screen, in each language", async (t) => {
  const [shop, smtp, keys] = [await startShop(t), await startSmtp(t, { replies: { [NOBODY]: [550] } }), vapidKeys()];
  const drop = {
    description: "Limited edition. Two pairs per person.",
    brand: { url: shop },
    checkout_url: `${shop}/checkout`,
    per_person: 2,
    items: soldOut({ 38: 2, 39: 2, 40: 2, 41: 2, 42: 2, 43: 2 }),
    waitlist: { confirm: true, accept_rate: "1/h" },
  };
  const direct = {
    ...drop,
    line: false,
    per_person: 1,
    items: [
      { id: "floor", name: "Pista premium, meia-entrada", stock: 1, sold: 1 },
      { id: "seat", name: "Cadeira superior", stock: 1 },
    ],
  };
  const channels = {
    mail: { email: { url: `smtp://${smtp.host}:${smtp.port}`, from: "Aurora <line@aurora.example>" } },
    push: { web_push: { public_key: keys.publicKey, private_key: keys.privateKey, subject: "mailto:shop@aurora.example" } },
  };
  const vez = await startVez(t, drop, { config: { sales: { drop, direct }, channels } });
  const ana = await visit(t, vez.page, { tolerate: /status of 400/ });

  const seen = new Set();
  const entryOf = async (email) => (await vez.entries()).find((entry) => entry.email === email);
  const mail = async (to, matches = () => true) => (await smtp.received(1, (message) => message.to === to && matches(message)))[0];
  /** `prepare` does what a change of language undoes. */
  const inspect = async (scene, name = scene, prepare = () => {}) => {
    const texts = new Set();
    for (const [language, screen] of Object.entries(LANGUAGES)) {
      await ana.page.setViewportSize(screen);
      await ana.follow(`footer a[lang="${language}"]`);
      await prepare();
      await ana.reaches(scene);
      assert.equal(await ana.page.getAttribute("html", "lang"), language);
      await ana.inspect(`${name}.${language}`);
      texts.add(await ana.text("#panel"));
    }
    assert.equal(texts.size, 3, `${name} is not translated`);
    seen.add(scene);
  };
  const open = async (url, selector) => {
    await ana.page.goto(url);
    await ana.sees(selector);
  };

  await ana.join();
  await inspect("sold_out", "sold_out-waitlist");
  await ana.follow("#to-waitlist");
  await inspect("waitlist_form");
  await inspect("waitlist_form", "waitlist_form-refused", async () => {
    await ana.tap("#others summary");
    await ana.page.check("#also-41");
    await ana.enter({ first: 42, email: "ana@example", quantity: "2", "min-quantity": "1" });
    await ana.sees("#problem");
  });
  await ana.enter({ email: ANA });
  const entryPage = ana.page.url();
  await inspect("entry_unconfirmed");
  await ana.page.goto((await mail(ANA)).text.match(/http:\S+/)[0]);
  await inspect("entry_confirm");
  await ana.follow("#confirm-button");
  await inspect("entry_waiting", "entry_waiting", () => ana.sees("#push-button"));
  await ana.follow("#to-change");
  await inspect("entry_change");
  await ana.page.goto(vez.page);
  await inspect("waitlisted");

  // Bruno uses up the hour's one accept.
  const bruno = await vez.enlist({ wants: ["38"], email: BRUNO, locale: "pt-BR" });
  await vez.restock(38);
  const letter = await mail(BRUNO, ({ subject }) => /sua vez/.test(subject));
  await open(bruno.url, "#accept-button");
  await ana.follow("#accept-button");
  await open(bruno.url, "#checkout");
  await inspect("checkout", "entry-checkout");

  await vez.restock(42, 2);
  await open(entryPage, "#accept-button");
  await inspect("entry_offer");
  await vez.pause();
  await ana.follow("#decline-stay");
  await inspect("entry_waiting", "entry_waiting-missed-paused", () => ana.sees("#news-missed"));
  await vez.resume();
  await open(entryPage, "#again-button");
  await inspect("entry_waiting", "entry_waiting-still-free");
  await ana.follow("#again-button");
  await ana.follow("#accept-button");
  await inspect("entry_offer", "entry_offer-last-wait", () => ana.sees("#accept-wait"));
  await ana.follow("#decline-leave");
  await inspect("entry_left");

  const nobody = await vez.enlist({ wants: ["39"], email: NOBODY });
  await vez.change((settings) => Object.assign(settings.waitlist, { offer_time: "1s", short_offer_time: "1s", max_misses: 1 }));
  const late = await vez.enlist({ wants: ["40"], email: "late@example.com" });
  await vez.restock(39);
  await vez.restock(40);
  await until("the address is flagged", async () => (await entryOf(NOBODY)).passed_over);
  await open(nobody.url, "#here-button");
  await inspect("entry_waiting", "entry_waiting-flagged");
  await ana.page.goto(late.url);
  await ana.reaches("entry_expired");
  await inspect("entry_expired");

  const [removed, last] = [await vez.enlist({ wants: ["43"], email: "removed@example.com" }), await vez.enlist({ wants: ["43"], email: ANA })];
  await vez.remove(removed.id);
  await open(removed.url, '[data-reason="removed"]');
  await inspect("entry_left", "entry_left-removed");
  await vez.close();
  await ana.page.goto(last.url);
  await inspect("entry_closed");

  await open(`${vez.url}/s/direct`, "#buy-now");
  await inspect("waitlist_form", "waitlist_form-buy-now", () => ana.tap("#change > summary"));

  const reader = await visit(t, "about:blank");
  await reader.page.setContent(letter.html);
  await reader.inspectLayout("email-offer");

  const templates = readdirSync(join(REPOSITORY, "web/pages/templates"));
  const scenes = templates.flatMap((name) => name.match(/^scene-((entry_|waitlist).+)\.html$/)?.[1] ?? []);
  assert.deepEqual(scenes.filter((scene) => !seen.has(scene)), [], "a scene is missing from this test");
});
