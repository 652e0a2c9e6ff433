import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { emailTo } from "../support/channels.js";
import { startShop } from "../support/neighbours.js";
import { startSmtp } from "../support/smtp.js";
import { SCREENS } from "../support/tab.js";
import { sizes, soldOut, startVez } from "../support/vez.js";

/** Each language is checked for overflow on every screen. axe is slow, so it gets one screen for each. */
const LANGUAGES = { "pt-BR": SCREENS.narrow, es: SCREENS.desktop, en: SCREENS.phone };

const ANA = "ana@example.com";
const CPF = "529.982.247-25";
const STAFF_KEY = "the-key-of-the-staff";
const REFUSED = { tolerate: /status of 400/ };
const DROP = { description: "Limited edition. One pair per person.", items: sizes({ 38: 2, 39: 2, 40: 2, 41: 2, 42: 2, 43: 2 }) };

const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** `prepare` does what a change of language undoes. */
async function inspect(tab, scene, name = scene, prepare = () => {}) {
  const texts = new Set();
  for (const [language, screen] of Object.entries(LANGUAGES)) {
    await tab.page.setViewportSize(screen);
    await tab.follow(`footer a[lang="${language}"]`);
    await prepare();
    await tab.reaches(scene);
    assert.equal(await tab.page.getAttribute("html", "lang"), language);
    await tab.inspect(`${name}.${language}`);
    texts.add(await tab.text("#panel"));
  }
  assert.equal(texts.size, 3, `${name} is not translated`);
}

describe("each scene passes axe and fits every screen, in each language", { concurrency: 2 }, () => {
  test("from the lobby to a verified place", async (t) => {
    const smtp = await startSmtp(t);
    const drop = { ...DROP, identity: ["cpf", "email"], bots: { human_time: "0s" }, lobby_opens_at: fromNow(1800), opens_at: fromNow(3600) };
    const vez = await startVez(t, drop, { config: { channels: { mail: emailTo(smtp) } } });
    const ana = await visit(t, vez.page, REFUSED);
    const join = async (cpf) => {
      await ana.page.fill("#cpf", cpf);
      await ana.page.fill("#email", ANA);
      await ana.join();
    };

    await inspect(ana, "scheduled", "scheduled-lobby");
    await vez.change((sale) => (sale.lobby_opens_at = fromNow(-1)));
    await inspect(ana, "join", "join-lobby-refused", async () => {
      await join("529.982.247-00");
      await ana.sees("#problem");
    });
    await ana.follow('footer a[lang="pt-BR"]');
    await join(CPF);
    await inspect(ana, "lobby", "lobby-unverified", () => ana.sees("#news-unverified"));
    await vez.pause();
    await vez.change((sale) => (sale.opens_at = fromNow(-0.1)));
    await inspect(ana, "waiting", "waiting-unverified", () => ana.sees("#news-unverified"));
    await vez.resume();
    await inspect(ana, "standby", "standby-unverified");

    await ana.follow("#to-address");
    await inspect(ana, "address");

    const [letter] = await smtp.received();
    assert.deepEqual(letter.defects, []);
    assert.match(letter.subject, /^Confirme/);
    await ana.page.goto(letter.text.match(/http:\S+/)[0]);
    await inspect(ana, "verify");
    await ana.follow("#verify-button");
    await ana.sees("#notice");
    await ana.inspect("verified");

    const reader = await visit(t, "about:blank");
    await reader.page.setContent(letter.html);
    await reader.inspectLayout("email-verify");
  });

  test("a plain lobby, and moving a place", async (t) => {
    const vez = await startVez(t, { ...DROP, lobby_opens_at: fromNow(-60), opens_at: fromNow(1500) });
    await vez.rivals(3);
    const [ana, bruno] = [await visit(t, vez.page), await visit(t, vez.page)];
    await inspect(ana, "join", "join-lobby");
    await ana.join();
    await ana.want(42);
    await inspect(ana, "lobby", "lobby", () => ana.tap("#leave summary"));
    await ana.follow("#to-move");
    await inspect(ana, "move");

    const link = await ana.text("#move-url");
    await bruno.join();
    await bruno.page.goto(link);
    await inspect(bruno, "take", "take", () => bruno.sees("#news-own-place"));
    await bruno.follow("#take-button");
    await ana.wake();
    await ana.sees("#news-moved");
    await inspect(ana, "join", "join-moved", () => ana.sees("#news-moved"));
    await bruno.leave();
    await inspect(bruno, "left", "left-lobby");
    await ana.page.goto(`${vez.page}/take/used`);
    await ana.sees("#notice");
    await ana.inspect("join-link-gone");
  });

  test("signing in, invites and staff", async (t) => {
    const sales = {
      drop: { ...DROP, identity: ["account"], account_url: `${await startShop(t)}/login` },
      presale: { ...DROP, invite_only: true, bots: { challenge: "proof_of_work", work: 1, human_time: "0s" } },
      direct: { line: false, items: soldOut({ 41: 1, 42: 1 }), identity: ["cpf"], invite_only: true },
    };
    sales.members = { ...sales.drop, line: false, items: sales.direct.items };
    const vez = await startVez(t, sales.drop, { config: { sales, gate: { staff_key: STAFF_KEY } } });
    const ana = await visit(t, vez.page, { tolerate: /status of 400|ERR_FAILED/ });
    const open = (sale) => ana.page.goto(`${vez.url}/s/${sale}`);

    await inspect(ana, "join", "join-sign-in", () => ana.sees("#sign-in"));
    await open("members");
    await inspect(ana, "waitlist_form", "waitlist_form-sign-in", () => ana.sees("#sign-in"));
    await open("direct");
    await inspect(ana, "waitlist_form", "waitlist_form-invite-refused", async () => {
      await ana.enter({ first: 42, email: ANA, cpf: CPF });
      await ana.sees("#invite[aria-invalid]");
    });
    await open("presale?invite=K7QM-2XWD-9RTB");
    await ana.page.route("**/challenge", (route) => route.abort());
    await inspect(ana, "join", "join-challenge-failed", async () => {
      await ana.tap("#join-button");
      await ana.sees("#checking", await ana.page.getAttribute("#checking", "data-failed"));
    });

    await open("drop/staff");
    const give = async (key) => {
      await ana.page.fill("#key", key);
      await ana.follow("#staff-button");
      await ana.sees("#notice");
    };
    await inspect(ana, "staff", "staff-refused", () => give("a guess"));
    await give(STAFF_KEY);
    await ana.inspect("staff-accepted");
  });
});
