import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { SignJWT } from "jose";
import { visit } from "../support/browser.js";
import { scan } from "../support/camera.js";
import { emailTo } from "../support/channels.js";
import { startShop } from "../support/neighbours.js";
import { startSmtp } from "../support/smtp.js";
import { sizes, soldOut, startVez } from "../support/vez.js";

const TWO_AT_ONCE = { concurrency: 2 };
const [ANA, BRUNO] = ["ana", "bruno"].map((name) => `${name}@example.com`);
const CPF = "529.982.247-25";
const NO_LINE = { line: false, items: soldOut({ 41: 1, 42: 1 }) };

/** Chromium logs the status of a refused form as an error. */
const REFUSED = { tolerate: /status of 400/ };

/** A line is paused, so that places keep their positions. */
async function startSale(t, settings, config) {
  const vez = await startVez(t, { items: sizes({ 41: 9, 42: 9 }), ...settings }, { config });
  if (settings?.line !== false) await vez.pause();
  return vez;
}

const joinWith = (vez, body) => vez.call("POST", "/v1/sales/drop/place", undefined, body);

async function hasPlace(tab, number, position) {
  await tab.seesPosition(position);
  assert.equal(await tab.text("#number"), String(number));
}

describe("CPF", TWO_AT_ONCE, () => {
  test("a wrong one comes back as typed and as text, and polls leave the field alone", async (t) => {
    const vez = await startSale(t, { identity: ["cpf"], bots: { human_time: "0s" } });
    const ana = await visit(t, vez.page, REFUSED);
    for (const typed of ['"><img src=x>', "529.982.247-26"]) {
      await ana.join({ cpf: typed });
      await ana.sees("#cpf[aria-invalid]");
      assert.equal(await ana.text("#problem"), await ana.text("#notice:focus"));
      assert.equal(await ana.page.inputValue("#cpf"), typed);
      assert.equal(await ana.page.locator("body img").count(), 0);
    }
    assert.equal(ana.page.url(), vez.page);
    assert.deepEqual(await vez.places(), {});

    const pollShows = async (crowd) => {
      await joinWith(vez, { cpf: "012.345.678-90" });
      await ana.wake();
      await ana.sees("#crowd", crowd);
    };
    await pollShows("1 person");
    assert.equal(await ana.page.inputValue("#cpf"), "529.982.247-26");
    await ana.sees("#problem");
    await ana.page.fill("#cpf", "5299822");
    await pollShows("2 people");
    await ana.page.keyboard.type("4725");
    assert.equal(await ana.page.inputValue("#cpf"), "52998224725");
    await ana.page.keyboard.press("Enter");
    await hasPlace(ana, 3, 3);
  });

  test("the waitlist's form of a sale with no line asks for it", async (t) => {
    const vez = await startSale(t, { ...NO_LINE, identity: ["cpf"] });
    const ana = await visit(t, vez.page, REFUSED);
    await ana.enter({ first: 42, email: ANA, cpf: "<b>1</b>" });
    await ana.sees("#cpf[aria-invalid]");
    assert.equal(await ana.page.inputValue("#cpf"), "<b>1</b>");
    await ana.enter({ cpf: CPF });
    await ana.seesPosition(1);
  });
});

describe("e-mail", TWO_AT_ONCE, () => {
  /** `link` waits for the nth message to someone. */
  async function start(t, settings) {
    const smtp = await startSmtp(t);
    const vez = await startSale(t, { identity: ["email"], ...settings }, { channels: { mail: emailTo(smtp) } });
    const link = async (to, nth = 1) => (await smtp.received(nth, (message) => message.to === to))[nth - 1].text.match(/http:\S+/)[0];
    return { vez, link };
  }

  test("opening the link changes nothing, and confirming in another browser keeps both working", async (t) => {
    const { vez, link } = await start(t);
    const ana = await visit(t, vez.page, REFUSED);
    await ana.join({ email: "ana@example" });
    await ana.sees("#email[aria-invalid]");
    await ana.join({ email: ANA });
    await ana.sees("#news-unverified");
    await vez.resume();
    await ana.wake();
    await ana.sees('#reason[data-reason="unverified"]');

    const url = await link(ANA);
    for (const method of ["HEAD", "GET"]) assert.equal((await fetch(url, { method })).status, 200);
    const mailApp = await visit(t, url);
    await mailApp.reaches("verify");
    await mailApp.page.goto(vez.page);
    await mailApp.reaches("join");
    await ana.page.reload();
    await ana.sees('#reason[data-reason="unverified"]');
    assert.deepEqual(await vez.places(), { standby: 1 });

    await mailApp.page.goto(url);
    await mailApp.follow("#verify-button");
    await mailApp.sees("#notice", "Your email is confirmed");
    await mailApp.reaches("choosing");
    await ana.wake();
    await ana.reaches("choosing");
    await ana.choose(42);
    await mailApp.wake();
    await mailApp.reaches("checkout");
  });

  test("joining again on a second device and confirming gets the first place back", async (t) => {
    const { vez, link } = await start(t);
    const phone = await visit(t, vez.page);
    await phone.join({ email: ANA });
    await phone.page.goto(await link(ANA));
    await phone.follow("#verify-button");
    await hasPlace(phone, 1, 1);
    await joinWith(vez, { email: BRUNO });

    const laptop = await visit(t, vez.page);
    await laptop.join({ email: ANA.toUpperCase() });
    await hasPlace(laptop, 3, 3);
    await laptop.page.goto(await link(ANA, 2));
    await laptop.follow("#verify-button");
    await hasPlace(laptop, 1, 1);
    await laptop.seesNo("#news-unverified");
    assert.equal((await vez.places()).waiting, 2);
  });

  test("another person's link warns before it replaces this browser's place", async (t) => {
    const { vez, link } = await start(t);
    const ana = await visit(t, vez.page);
    await ana.join({ email: ANA });
    await joinWith(vez, { email: BRUNO });
    await ana.page.goto(await link(ANA));
    await ana.reaches("verify");
    await ana.seesNo("#news-own-place");
    await ana.page.goto(await link(BRUNO));
    await ana.sees("#news-own-place", "another address (number 1)");
    await ana.page.goto(vez.page);
    await hasPlace(ana, 1, 1);
  });

  test("an entry in a sale with no line counts once its link is confirmed", async (t) => {
    const { vez, link } = await start(t, NO_LINE);
    const ana = await visit(t, vez.page);
    await ana.enter({ first: 42, email: ANA });
    await ana.reaches("entry_unconfirmed");
    const mailApp = await visit(t, await link(ANA));
    await mailApp.follow("#confirm-button");
    await mailApp.seesPosition(1);
    await ana.wake();
    await ana.seesPosition(1);
  });
});

describe("account", TWO_AT_ONCE, () => {
  async function start(t, settings) {
    const shop = await startShop(t);
    const vez = await startSale(t, { identity: ["account"], account_url: `${shop}/login`, ...settings });
    const key = createHash("sha256").update(vez.env.VEZ_SHOP_KEY).digest();
    const sign = (sub, lasts = "10m") => new SignJWT({ sub, aud: "drop" }).setProtectedHeader({ alg: "HS256" }).setExpirationTime(lasts).sign(key);
    /** Goes to the shop, which sends the visitor back with `token`. */
    const signIn = async (tab, token) => {
      await tab.follow("#sign-in");
      const { vez_sale: sale, ...carried } = await tab.reachesShop();
      assert.equal(new URL(tab.page.url()).pathname, "/login");
      await tab.page.goto(`${vez.url}/s/${sale}?${new URLSearchParams({ ...carried, account: token })}`);
      assert.ok(!tab.page.url().includes(token), "the token stays in the address bar");
    };
    return { vez, sign, signIn };
  }

  test("the shop signs a visitor in, and a second device gets the same place", async (t) => {
    const { vez, sign, signIn } = await start(t);
    const phone = await visit(t, vez.page);
    await phone.seesNo("#join-button");
    await signIn(phone, await sign("ana"));
    await phone.join();
    await hasPlace(phone, 1, 1);
    await joinWith(vez, { account: await sign("bruno") });

    const laptop = await visit(t, vez.page);
    await signIn(laptop, await sign("ana", "20m"));
    await laptop.join();
    await hasPlace(laptop, 1, 1);
    assert.deepEqual(await vez.places(), { waiting: 2 });
  });

  test("a second account does not get the first one's place, which is back at its next sign-in", async (t) => {
    const { vez, sign, signIn } = await start(t);
    const phone = await visit(t, vez.page);
    await signIn(phone, await sign("ana"));
    await phone.join();

    for (const [account, number] of [["bruno", 2], ["ana", 1]]) {
      await phone.page.goto(`${vez.page}?account=${await sign(account)}`);
      await phone.sees("#notice", "another account");
      await phone.join();
      await hasPlace(phone, number, number);
    }
  });

  test("an expired token is explained, whether it comes in the link or is found at the join", async (t) => {
    const { vez, sign, signIn } = await start(t);
    const [ana, expired] = [await visit(t, vez.page, REFUSED), await sign("ana", "1s ago")];
    await signIn(ana, expired);
    await ana.sees("#notice", "sign in again");

    await signIn(ana, await sign("ana"));
    await ana.page.route("**/status", () => {});
    await ana.page.context().addCookies([{ name: "vez.account.drop", value: expired, url: vez.url }]);
    await ana.join();
    await ana.sees("#notice", "sign in again");
    await ana.sees("#sign-in");
    assert.deepEqual(await vez.places(), {});
  });

  test("a sale with no line signs a visitor in before its form, and an invite's link survives that", async (t) => {
    const { vez, sign, signIn } = await start(t, { ...NO_LINE, invite_only: true });
    const [code] = await invites(vez);
    const ana = await visit(t, `${vez.page}?invite=${code}`);
    await ana.seesNo("#enter");
    await signIn(ana, await sign("ana"));
    assert.equal(await ana.page.inputValue("#invite"), code);
    await ana.enter({ first: 42, email: ANA });
    await ana.seesPosition(1);
  });
});

/** Makes a code for one use. */
async function invites(vez) {
  return (await vez.call("POST", "/v1/admin/sales/drop/invites", vez.env.VEZ_ADMIN_KEY, { count: 1 })).codes;
}

describe("invites", TWO_AT_ONCE, () => {
  test("a link's code survives the opening and a change of language, and works once", async (t) => {
    const vez = await startSale(t, { invite_only: true, opens_at: new Date(Date.now() + 3_600_000).toISOString() });
    const [code] = await invites(vez);
    const ana = await visit(t, `${vez.page}?invite=${code}`);
    await ana.reaches("scheduled");
    await vez.change((sale) => (sale.opens_at = new Date(Date.now() - 1000).toISOString()));
    await ana.wake();
    assert.equal(await ana.page.inputValue("#invite"), code);
    await ana.follow('footer a[lang="es"]');
    assert.equal(await ana.page.inputValue("#invite"), code);
    await ana.join();
    await ana.seesPosition(1);

    const markup = '"><img src=x>';
    const bruno = await visit(t, `${vez.page}?invite=${encodeURIComponent(markup)}`, REFUSED);
    assert.equal(await bruno.page.inputValue("#invite"), markup);
    for (const typed of ["NOT-A-CODE", code]) {
      await bruno.join({ invite: typed });
      await bruno.sees("#invite[aria-invalid]");
      await bruno.sees("#problem", "already in use");
      assert.equal(await bruno.page.inputValue("#invite"), typed);
    }
    assert.deepEqual(await vez.places(), { waiting: 1 });
  });

  test("the waitlist's form of a sale with no line takes a code once", async (t) => {
    const vez = await startSale(t, { ...NO_LINE, invite_only: true });
    const [code] = await invites(vez);
    const ana = await visit(t, vez.page, REFUSED);
    await ana.enter({ first: 42, email: ANA, invite: "NOT-A-CODE" });
    await ana.sees("#invite[aria-invalid]");
    await ana.enter({ invite: code.toLowerCase() });
    await ana.seesPosition(1);

    const bruno = await visit(t, `${vez.page}?invite=${code}`, REFUSED);
    await bruno.enter({ first: 42, email: BRUNO });
    await bruno.sees("#problem", "already in use");
    assert.equal((await vez.entries()).length, 1);
  });
});

test("the QR code moves a place to another browser, once, the old one is told, and a new link moves it back", async (t) => {
  const vez = await startSale(t, { brand: { background: "#101014" } });
  await vez.rivals(2);
  const laptop = await visit(t, vez.page);
  await laptop.join();
  await laptop.want(42);
  await vez.rivals(2);
  const otherTab = await laptop.newTab(vez.page);
  await laptop.follow("#to-move");
  const link = await scan(laptop);
  assert.equal(link, await laptop.text("#move-url"));

  const [phone, latecomer] = [await visit(t, link), await visit(t, link)];
  await phone.reaches("take");
  await otherTab.page.reload();
  await hasPlace(otherTab, 3, 3);
  await phone.follow("#take-button");
  await phone.sees("#notice", "on this device now");
  await hasPlace(phone, 3, 3);
  await phone.sees('#want-42[aria-pressed="true"]');

  await otherTab.wake();
  await otherTab.sees("#news-moved");
  await laptop.wake();
  await laptop.sees("#news-moved");

  await latecomer.follow("#take-button");
  await latecomer.sees("#notice", "That link has been used");
  await latecomer.reaches("join");
  await phone.page.reload();
  await hasPlace(phone, 3, 3);

  await phone.follow("#to-move");
  await laptop.page.goto(await phone.text("#move-url"));
  await laptop.follow("#take-button");
  await hasPlace(laptop, 3, 3);
  assert.deepEqual(await vez.places(), { waiting: 5 });
});
