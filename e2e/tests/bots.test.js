import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { solveChallenge } from "altcha-lib";
import { deriveKey } from "altcha-lib/algorithms/pbkdf2";
import { visit, visitWithoutCookies } from "../support/browser.js";
import { NO_PROXY } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startTurnstile } from "../support/turnstile.js";
import { sizes, soldOut, startVez } from "../support/vez.js";

const TWO_AT_ONCE = { concurrency: 2 };
const HUMAN_TIME_MS = 1000;
const WORK = { challenge: "proof_of_work", work: 50, human_time: "100ms" };
const NO_LINE = { line: false, items: soldOut({ 41: 1, 42: 1 }) };

const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** There is room for all, and a delay outlasts the test, so a turn shows that a join was not delayed. */
const startSale = (t, bots, settings, config) =>
  startVez(t, { items: sizes({ 42: 9 }), bots: { human_time: `${HUMAN_TIME_MS}ms`, max_delay: "1h", ...bots }, ...settings }, { config, env: NO_PROXY });

const challengeOf = (vez) => vez.call("GET", "/v1/sales/drop/challenge");
const joinWith = (vez, challenge) => vez.request("POST", "/v1/sales/drop/place", { body: { challenge } });

/** Gives a list that grows by the path of each challenge fetched and each form sent. */
function record({ page }) {
  const steps = [];
  page.on("request", (request) => {
    const step = new URL(request.url()).pathname.split("/").at(-1);
    if (step === "challenge" || request.method() === "POST") steps.push(step);
  });
  return steps;
}

describe("the form's challenge", TWO_AT_ONCE, () => {
  test("a person who taps at once is not delayed, and a script that joins at once is", async (t) => {
    const vez = await startSale(t, { human_time: "3s" });
    assert.equal((await joinWith(vez)).body.state, "standby");
    const ana = await visit(t, "about:blank");
    const steps = record(ana);
    await ana.page.goto(vez.page);
    await ana.page.evaluate(() => [1, 2].forEach(() => document.getElementById("join-button").click()));
    await ana.reaches("choosing");
    assert.deepEqual(steps, ["challenge", "join"]);
    assert.deepEqual(await vez.places(), { standby: 1, choosing: 1 });
  });

  test("a person who reads the page first needs one tap", async (t) => {
    const vez = await startSale(t, { human_time: "0s" });
    const ana = await visit(t, "about:blank");
    await Promise.all([ana.page.waitForResponse("**/challenge").then((reply) => reply.finished()), ana.page.goto(vez.page)]);
    // The page's timers fire in order, so the script's own wait is over after this one.
    await ana.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
    await ana.join();
    await ana.reaches("choosing");
  });

  test("a plain waiting room's automatic join is not delayed", async (t) => {
    const vez = await startSale(t, {}, { items: [] });
    await (await visit(t, vez.page)).reaches("admitted");
  });

  test("without JavaScript, a join after `human_time` is not delayed", async (t) => {
    const vez = await startSale(t);
    const ana = await visit(t, vez.page, { javaScriptEnabled: false });
    await ana.seesNo("#needs-script");
    await sleep(HUMAN_TIME_MS);
    await ana.join();
    await until("the turn comes", async () => (await vez.places()).choosing);
    await ana.follow("#refresh");
    await ana.reaches("choosing");
  });

  test("with cookies blocked, the page says so and takes no place", async (t) => {
    const vez = await startSale(t, WORK);
    const ana = await visitWithoutCookies(t, vez.page);
    await ana.join();
    await ana.sees("#notice", "Allow cookies");
    assert.deepEqual(await vez.places(), {});
  });
});

describe("proof of work", TWO_AT_ONCE, () => {
  test("it is solved unseen, and again for a join after leaving", async (t) => {
    const vez = await startSale(t, { ...WORK, work: 500 });
    const ana = await visit(t, vez.page);
    assert.equal(await ana.text("#papers"), "");
    await ana.join();
    await ana.reaches("choosing");
    await ana.leave();
    await ana.reaches("left");
    await ana.join();
    await ana.reaches("choosing");
    assert.deepEqual(await vez.places(), { left: 1, choosing: 1 });
  });

  test("a page that is open before the opening works ahead", async (t) => {
    const vez = await startSale(t, WORK, { opens_at: fromNow(110) });
    const ana = await visit(t, "about:blank");
    const steps = record(ana);
    await ana.page.goto(vez.page);
    await until("the challenge is fetched", () => steps.length);
    await ana.reaches("scheduled");
    await vez.change((sale) => (sale.opens_at = fromNow(0.2)));
    await ana.wake();
    await ana.reaches("join");
    await ana.join();
    await ana.reaches("choosing");
    assert.deepEqual(steps, ["challenge", "join"]);
  });

  test("the waitlist's form of a sale with no line solves it, also after a refusal", async (t) => {
    const vez = await startSale(t, WORK, NO_LINE);
    const ana = await visit(t, vez.page, { tolerate: /status of 400/ });
    await ana.enter({ first: 42, email: "ana@example" });
    await ana.sees("#email[aria-invalid]");
    await ana.enter({ email: "ana@example.com" });
    await ana.seesPosition(1);
    const unsolved = await vez.request("POST", "/v1/sales/drop/entry", { body: { wants: ["42"], email: "bot@example.com" } });
    assert.deepEqual([unsolved.status, unsolved.body.field], [403, "challenge"]);
  });

  test("a challenge that cannot be fetched is explained, and the next tap tries again", async (t) => {
    const vez = await startSale(t, WORK);
    const ana = await visit(t, "about:blank", { tolerate: /ERR_FAILED/ });
    await ana.page.route("**/challenge", (route) => route.abort());
    await ana.page.goto(vez.page);
    await ana.tap("#join-button");
    await ana.sees("#checking", "Check your connection");
    await ana.page.unroute("**/challenge");
    await ana.join();
    await ana.reaches("choosing");
  });

  test("without JavaScript, the page says what it needs", async (t) => {
    const vez = await startSale(t, WORK);
    const ana = await visit(t, vez.page, { javaScriptEnabled: false, tolerate: /status of 400/ });
    assert.ok(await ana.page.isVisible("#needs-script"));
    assert.match(await ana.text("#needs-script"), /needs JavaScript/);
    await ana.inspectLayout("join-needs-script");
    await ana.join();
    await ana.sees("#notice", "couldn’t check your browser");
    assert.ok(await ana.page.isVisible("#needs-script"));
    assert.deepEqual(await vez.places(), {});
  });

  test("a solution by ALTCHA's own library buys one place", async (t) => {
    const vez = await startSale(t, { ...WORK, human_time: "0s" });
    const { parameters, signature } = await challengeOf(vez);
    const challenge = { parameters, signature };
    const answer = btoa(JSON.stringify({ challenge, solution: await solveChallenge({ challenge, deriveKey }) }));
    assert.equal((await joinWith(vez, answer)).status, 201);
    assert.equal((await joinWith(vez, answer)).status, 403);
  });
});

describe("Turnstile", TWO_AT_ONCE, () => {
  async function start(t, settings) {
    const turnstile = await startTurnstile(t);
    const vez = await startSale(t, { challenge: "turnstile", human_time: "0s" }, settings, turnstile.config);
    const answer = async (hostname) => `${(await challengeOf(vez)).token}:${turnstile.issue(hostname)}`;
    return { turnstile, vez, answer };
  }

  test("it passes unseen, on a page that was open before the opening", async (t) => {
    const { turnstile, vez } = await start(t, { opens_at: fromNow(100) });
    const ana = await turnstile.visit(`${vez.page}?lang=pt-BR`);
    await ana.reaches("scheduled");
    await vez.change((sale) => (sale.opens_at = fromNow(0.2)));
    await ana.wake();
    await until("the widget has run", () => turnstile.languages.length);
    await ana.seesNo("#widget iframe");
    await ana.join();
    await ana.reaches("choosing");
    assert.deepEqual([turnstile.checks.length, turnstile.languages], [1, ["pt-br"]]);
  });

  test("a box that must be ticked fits a narrow screen, outlives a poll, and lets the form go", async (t) => {
    const { turnstile, vez, answer } = await start(t);
    await vez.pause();
    turnstile.mode = "interactive";
    const ana = await turnstile.visit(vez.page, { viewport: { width: 320, height: 568 } });
    await ana.sees("#widget iframe");
    await ana.tap("#join-button");
    await ana.sees("#checking", "Check the box");
    await ana.inspectLayout("join-turnstile");
    await joinWith(vez, await answer());
    await ana.wake();
    await ana.sees("#crowd", "1 person");
    await ana.page.frameLocator("#widget iframe").locator("input").click();
    await ana.seesPosition(2);
    assert.equal(turnstile.languages.length, 1);
  });

  test("a widget that fails, a refused token and an outage take no place, and the next try works", async (t) => {
    const { turnstile, vez } = await start(t);
    turnstile.mode = "error";
    const ana = await turnstile.visit(vez.page, { tolerate: /status of (400|503)/ });
    await ana.tap("#join-button");
    await ana.sees("#checking", "couldn’t check your browser");

    turnstile.mode = "unknown";
    await ana.join();
    await ana.sees("#notice", "couldn’t check your browser");

    Object.assign(turnstile, { mode: "pass", fault: "gateway" });
    await ana.follow("#refresh");
    const [reply] = await Promise.all([ana.page.waitForResponse("**/join"), ana.join()]);
    assert.equal(reply.status(), 503);
    assert.deepEqual(await vez.places(), {});

    turnstile.fault = undefined;
    await ana.reaches("join");
    await ana.join();
    await ana.reaches("choosing");
  });

  test("the waitlist's form of a sale with no line passes it", async (t) => {
    const { turnstile, vez } = await start(t, NO_LINE);
    const ana = await turnstile.visit(vez.page);
    await ana.enter({ first: 42, email: "ana@example.com" });
    await ana.seesPosition(1);
    assert.equal(turnstile.checks.length, 1);
  });

  test("a token from another site is refused, and one token sent twice is one place", async (t) => {
    const { vez, answer } = await start(t);
    const foreign = await joinWith(vez, await answer("elsewhere.example"));
    assert.deepEqual([foreign.status, foreign.body.field], [403, "challenge"]);
    assert.match(foreign.body.detail, /allowed_origins/);

    const once = await answer();
    const replies = [...(await Promise.all([joinWith(vez, once), joinWith(vez, once)])), await joinWith(vez, once)];
    assert.deepEqual(replies.map(({ status }) => status).sort(), [201, 403, 403]);
  });

  test("while siteverify fails a join gets 503, and its retry carries the same idempotency key", async (t) => {
    const { turnstile, vez, answer } = await start(t);
    const first = await answer();
    for (const fault of ["gateway", "internal-error", "drop"]) {
      turnstile.fault = fault;
      const { status, headers } = await joinWith(vez, first);
      assert.deepEqual([status, headers.has("Retry-After")], [503, true], fault);
    }
    turnstile.fault = undefined;
    assert.equal((await joinWith(vez, first)).status, 201);
    const keys = () => new Set(turnstile.checks.map((check) => check.idempotency_key));
    assert.deepEqual([turnstile.checks.length, keys().size], [4, 1]);
    assert.equal((await joinWith(vez, await answer())).status, 201);
    assert.equal(keys().size, 2);

    await turnstile.stop();
    assert.equal((await joinWith(vez, await answer())).status, 503);
    assert.ok(!vez.log.includes(turnstile.config.turnstile.secret));
  });
});
