// What a guest sees and is sent while waiting for a table or a bicycle. The host acts through the API.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visit, visitWithNotifications } from "../support/browser.js";
import { scan } from "../support/camera.js";
import { NO_PROXY, email, emailTo, phone, range, smsTo, webPushTo, whatsAppTo } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startSmtp } from "../support/smtp.js";
import { startTwilio } from "../support/twilio.js";
import { startVez } from "../support/vez.js";
import { startWebPush, vapidKeys } from "../support/web-push.js";
import { startWhatsApp } from "../support/whatsapp.js";

/** @typedef {import("../support/tab.js").Tab} Tab */
/** @typedef {import("node:test").TestContext} TestContext */

const LANGUAGES = ["en", "pt-BR", "es"];
const REFUSED = /status of 4\d\d/;
const TWO_SMS_SEGMENTS = 2 * 153;

const TABLES = {
  title: "Cantina da Nona",
  items: [
    { id: "2", name: "Mesa 2", stock: 1, reusable: true, seats: 2 },
    { id: "6", name: "Mesa 6", stock: 1, reusable: true, seats: 6 },
  ],
};
const RENTALS = {
  title: "Pedal do Parque",
  per_person: 3,
  items: [
    { id: "bike", name: "Bike", stock: 3, reusable: true, use_time: "45m" },
    { id: "tandem", name: "Tandem", stock: 1, reusable: true },
  ],
};

/** @param {string} words */
const anyOf = (words) => new RegExp(`(?<!\\p{L})(${words.split(" ").join("|")})(?!\\p{L})`, "iu");
const BUYING = anyOf(
  "buy\\w* bought purchas\\w* pay\\w* paid sell\\w* sold sales? shop\\w* stores? stock offer\\w* checkout prices? refund\\w* receipt " +
    "compr[aeo]\\p{L}* compró pag[aouó]\\p{L}* vend[aei]\\p{L}* ventas? lojas? tiendas? estoque existencias oferta\\w* ofere\\p{L}* ofrec\\p{L}* " +
    "preços? precios? pedidos? reembols\\w* esgot\\w* agot\\w*",
);
const TABLE = anyOf("tables? mesas?");

/**
 * Serves a sale that calls a party as soon as a table is free. `host` sends a request of the host's screen.
 * @param {TestContext} t @param {Record<string, any>} settings @param {object} [channels] @param {object} [caps] On paid messages.
 */
async function startPlace(t, settings, channels = {}, caps = { per_client: 100 }) {
  const brand = { name: "Nona", color: "#cc420c", url: "https://nona.example" };
  const sale = { time_zone: "UTC", brand, ...settings, waitlist: { call_delay: "0s", ...settings.waitlist } };
  const config = { locale: "en", country: "BR", channels, paid_messages: caps };
  const vez = await startVez(t, sale, { config, env: NO_PROXY });
  const host = async (method, suffix, body) => {
    const reply = await vez.request(method, `/v1/admin/sales/drop/parties${suffix}`, { as: "admin", body });
    assert.ok(reply.status < 300, `${method} ${suffix} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const add = async (party) => (await host("POST", "", party)).changed;
  const step = (id, step) => host("POST", `/${id}/step`, { step });
  const named = async (name) => (await host("GET", "")).parties.find((party) => party.name === name);
  /** Seats a party that walked in, and gives its id. */
  const occupy = async (size, item) => {
    const id = await add({ size, item });
    await step(id, "seat");
    return id;
  };
  const reaches = (name, state) => until(`${name} is ${state}`, async () => (await named(name))?.state === state);
  return { vez, host, add, step, named, occupy, reaches };
}

/** @param {Tab} tab @param {{name: string, phone: string, size?: number, item?: string}} party */
async function join(tab, { name, phone, size, item }) {
  if (item) await tab.page.check(`#item-${item}`);
  if (size) await tab.page.check(`#size-${size}`);
  await tab.page.fill("#name", name);
  await tab.page.fill("#phone", phone);
  await tab.follow("#enter-button");
}

/** Opens a folded part of the page, and presses a button in it. @param {Tab} tab @param {string} part @param {string} button */
async function press(tab, part, button) {
  await tab.tap(`${part} summary`);
  await tab.follow(button);
}

/** Makes the page poll until it shows `selector`. @param {Tab} tab @param {string} selector @param {string} [text] */
function comesTo(tab, selector, text) {
  return until(`the page shows ${selector} ${text ?? ""}`, async () => {
    await tab.wake();
    return tab.page.locator(selector, { hasText: text }).isVisible();
  });
}

/** @param {string} scene */
const inScene = (scene) => `main[data-scene="${scene}"]`;

test("a guest scans the poster, joins, changes the size, is late, and is called by SMS, WhatsApp and push", async (t) => {
  const [twilio, whatsApp, push, keys] = [await startTwilio(t), await startWhatsApp(t), await startWebPush(t), vapidKeys()];
  const templates = { "offer.made": { name: "mesa_pronta", parameters: ["sale", "minutes", "quantity"], button: true } };
  const channels = { sms: smsTo(twilio), zap: whatsAppTo(whatsApp, { templates }), push: webPushTo(push, keys) };
  const { vez, add, step, named, occupy, reaches } = await startPlace(t, TABLES, channels);
  await occupy(2);
  const large = await occupy(6);
  const ahead = await add({ name: "Bruno", size: 5 });

  const ana = await visitWithNotifications(t, `${vez.page}/poster`);
  await ana.inspect("poster");
  for (const format of ["A4", "Letter"]) {
    const pdf = await ana.page.pdf({ format });
    assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 1, `pages on ${format}`);
  }
  // Chromium has no push service here, so the stand-in subscribes in its place.
  await ana.page.exposeFunction("subscribeAtStandIn", (key) => push.subscribe(Buffer.from(key).toString("base64url")));
  await ana.page.addInitScript(() => {
    PushManager.prototype.subscribe = ({ applicationServerKey }) => window.subscribeAtStandIn([...applicationServerKey]);
    navigator.vibrate = () => (window.hasVibrated = true);
  });
  await ana.page.goto(await scan(ana, "#qr"));
  await ana.sees("#wait", /About/);
  await ana.inspect("party_form");
  await join(ana, { name: "Ana", phone: phone(1) });
  await ana.reaches("party_waiting");
  await ana.sees("#party-size", "2 people");
  await ana.sees("#eta", /About/);
  const url = ana.page.url().split("?")[0];
  const [joined] = await twilio.received(1);
  assert.equal(joined.body, `Nona: you are on the waitlist. See your place: ${url}`);
  await ana.inspect("party_waiting");

  await press(ana, "#resize", "#size-4");
  await ana.sees("#party-size", "4 people");
  await ana.seesPosition(2);
  assert.equal((await named("Ana")).size, 4);
  await step(ahead, "leave");
  await comesTo(ana, "#position", "1");
  assert.match(await ana.page.title(), /^No\. 1 /);

  await ana.tap("#push-button");
  await ana.sees("#push-on");
  await press(ana, "#late", "#late-button");
  await ana.sees("#news-late", /before \d/);
  await ana.inspect("party_waiting-late");
  await reaches("Ana", "late");
  await ana.follow("#here-button");
  await ana.seesNo("#news-late");
  await reaches("Ana", "waiting");

  await ana.tap("#resize summary");
  await ana.inspect("party_waiting-resize");
  await step(large, "free");
  await comesTo(ana, "#countdown");
  await ana.sees("#table", "Mesa 6");
  assert.equal(await ana.page.title(), "Your table is ready · Cantina da Nona");
  assert.equal(await ana.page.textContent("#urgent"), await ana.page.title());
  assert.match(await ana.icon(), /icon-turn/);
  assert.ok(await ana.page.evaluate(() => window.hasVibrated));
  await ana.inspect("party_called");

  const [, sms] = await twilio.received(2);
  assert.equal(sms.body, `Nona: your table is ready! Please come within 5 min. ${url}`);
  const [{ template, parameters, button }] = await whatsApp.received(1);
  assert.deepEqual([template, parameters, button], ["mesa_pronta", ["Cantina da Nona", "5", "4"], url.split("/").at(-1)]);
  const [{ json }] = await push.received(1);
  assert.deepEqual([json.title, json.url], ["Your table is ready: Cantina da Nona", url]);

  const { id } = await named("Ana");
  await step(id, "seat");
  await comesTo(ana, inScene("party_seated"));
  await ana.inspect("party_seated");
  await step(id, "free");
  await ana.page.reload();
  await ana.sees('#reason[data-reason="done"]');
});

test("a table passes on when the time runs out, and the host can give the place back", async (t) => {
  const twilio = await startTwilio(t);
  const { vez, host, add, step, named, occupy, reaches } = await startPlace(t, { ...TABLES, waitlist: { offer_time: "1s" } }, { sms: smsTo(twilio) });
  const [table] = [await occupy(2), await occupy(6)];
  const ana = await visit(t, vez.page);
  await join(ana, { name: "Ana", phone: phone(1) });
  const { id } = await named("Ana");
  await add({ name: "Bruno", size: 2 });

  await step(table, "free");
  await comesTo(ana, '#reason[data-reason="no_show"]');
  await ana.inspect("party_ended-no-show");
  await twilio.received(1, ({ body }) => body.includes("we missed you"));

  // Bruno gave no phone, so his clock waits for the host.
  await reaches("Bruno", "to_call");
  assert.equal((await named("Bruno")).called_until, null);
  await host("POST", `/${id}/undo`, { step: "no_show" });
  await comesTo(ana, inScene("party_waiting"));
  await ana.seesPosition(1);
});

test("a guest whom no message can reach is told on the page, and the clock waits for the host", async (t) => {
  const { vez, step, named, occupy, reaches } = await startPlace(t, TABLES);
  const [table] = [await occupy(2), await occupy(6)];
  const ana = await visit(t, vez.page);
  await join(ana, { name: "Ana", phone: phone(1) });
  await ana.sees("#media", "Keep this page open");
  // She closed the page, and scans the poster again.
  await ana.page.goto(vez.page);
  await ana.reaches("party_waiting");

  await step(table, "free");
  await comesTo(ana, inScene("party_called"));
  await reaches("Ana", "to_call");
  await ana.seesNo("#countdown");
  await step((await named("Ana")).id, "call");
  await comesTo(ana, "#countdown");

  await press(ana, "#late", "#late-button");
  await ana.sees("#news-late");
  await ana.leave();
  await ana.sees('#reason[data-reason="left"]');
  assert.equal(await named("Ana"), undefined);
  await ana.follow("#to-line");
  await ana.reaches("party_form");
});

// With a table free, joining is enough to be called. So a stranger could cause any number of calls.
for (const caps of [{ per_day: 3, per_client: 2 }, { per_day: 3, per_client: 100 }]) {
  const most = Math.min(caps.per_day, caps.per_client);
  test(`a dozen joins from one client cause no more SMS than \`${most === caps.per_day ? "per_day" : "per_client"}\`, and the host calls the rest`, async (t) => {
    const twilio = await startTwilio(t);
    const { vez, host } = await startPlace(t, { ...TABLES, items: [{ ...TABLES.items[0], stock: 20 }] }, { sms: smsTo(twilio) }, caps);
    for (const n of range(12)) await vez.call("POST", "/v1/sales/drop/entry", undefined, { name: `Guest ${n}`, size: 2, phone: phone(n) });
    const parties = async () => (await host("GET", "")).parties;
    await until("each party is called, or left to the host", async () => (await parties()).every(({ state }) => ["called", "to_call"].includes(state)));
    await until("no notice is owed", async () => (await vez.stats()).notices.owed === 0);

    const sent = twilio.accepted.length;
    assert.ok(sent > 0 && sent <= most, `${sent} were sent`);
    const told = twilio.accepted.filter(({ body }) => body.includes("your table is ready")).map(({ to }) => to);
    const states = Object.fromEntries((await parties()).map((party) => [party.phone, party.state]));
    assert.deepEqual(states, Object.fromEntries(range(12).map(phone).map((number) => [number, told.includes(number) ? "called" : "to_call"])));
  });
}

test("an update disturbs neither the form nor a size that is being typed", async (t) => {
  const hall = { ...TABLES, items: [{ id: "hall", name: "Hall", stock: 1, reusable: true, seats: 20 }] };
  const { vez, occupy } = await startPlace(t, hall);
  await occupy(20);
  const ana = await visit(t, vez.page);
  const typed = () => ana.page.evaluate(() => [document.activeElement.id, ...[...document.querySelectorAll("input")].map((input) => input.value)]);
  await ana.page.fill("#size", "14");
  await ana.page.fill("#name", "An");
  await vez.request("PUT", "/v1/admin/sales/drop/message", { as: "admin", body: { text: "Live music" } });
  await comesTo(ana, "#message", "Live music");
  assert.deepEqual(await typed(), ["name", "14", "An", ""]);

  await join(ana, { name: "Ana", phone: phone(1) });
  await ana.tap("#resize summary");
  await ana.page.fill("#size", "17");
  await vez.pause();
  await comesTo(ana, "#news-paused");
  assert.deepEqual(await typed(), ["size", "17"]);
  await ana.follow("#size-button");
  await ana.sees("#party-size", "17 people");
});

test("outside the hours, the page gives them and has no form", async (t) => {
  const day = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
  const { vez } = await startPlace(t, { ...TABLES, hours: { [day.slice(0, 3).toLowerCase()]: "12:00-15:00, 18:00-23:00" } });
  const ana = await visit(t, vez.page);
  await ana.reaches("party_closed");
  await ana.sees("#opens-at", "12:00");
  await ana.sees("#hours", new RegExp(`${day}\\s+12:00–15:00\\s+18:00–23:00`));
  await ana.seesNo("#enter");
  await ana.inspect("party_closed");
  for (const lang of LANGUAGES) assert.doesNotMatch(await wordsAt(ana, `${vez.page}?lang=${lang}`), BUYING);
});

test("everything works without JavaScript, and only the guest's own page reloads itself", async (t) => {
  const { vez, step, occupy, reaches } = await startPlace(t, TABLES, { sms: smsTo(await startTwilio(t)) });
  const [, table] = [await occupy(2), await occupy(6)];
  const ana = await visit(t, vez.page, { javaScriptEnabled: false, tolerate: REFUSED });
  const reloads = () => ana.page.locator('meta[http-equiv="refresh"]').count();
  assert.equal(await reloads(), 0);
  await join(ana, { name: "Ana", phone: "123", size: 3 });
  await ana.sees("#problem", "Enter a mobile number");
  assert.equal(await ana.page.inputValue("#name"), "Ana");
  await ana.inspectLayout("party_form-error");
  await join(ana, { name: "Ana", phone: phone(1) });
  await ana.sees("#party-size", "3 people");
  assert.equal(await reloads(), 1);

  await press(ana, "#resize", "#size-5");
  await ana.sees("#party-size", "5 people");
  await press(ana, "#late", "#late-button");
  await ana.follow("#here-button");
  await step(table, "free");
  await reaches("Ana", "called");
  await ana.follow("#refresh");
  await ana.sees("#heading", "Your table is ready");
  assert.match(await ana.text(".clock"), /until \d/i);
  await ana.leave();
  await ana.reaches("party_ended");
});

test("a guest passes the check against bots, and rents two bicycles", async (t) => {
  const twilio = await startTwilio(t);
  const { vez, step, occupy } = await startPlace(t, { ...RENTALS, bots: { challenge: "proof_of_work", human_time: "1ms" } }, { sms: smsTo(twilio) });
  const riders = await occupy(2, "bike");
  const ana = await visit(t, vez.page);
  await ana.inspect("party_form-rental");
  await join(ana, { name: "Ana", phone: phone(1), item: "bike", size: 2 });
  await ana.reaches("party_waiting");
  await ana.sees("#party-size", "2 × Bike");
  await step(riders, "free");
  await comesTo(ana, "#heading", "It’s your turn");
  await ana.inspect("party_called-rental");
  await twilio.received(1, ({ body }) => body.startsWith("Nona: it's your turn (Bike)!"));
});

/** All that a person or a screen reader could get from some HTML, folded parts included. @param {string} html */
function wordsIn(html) {
  const labels = [...html.matchAll(/(?:aria-label|alt|data-(?:text|none|warning)[\w-]*)="([^"]*)"/g)].map(([, label]) => label);
  return [html.replace(/<style>.*?<\/style>|<[^>]*>/gs, " "), ...labels].join(" ").replace(/http\S+/g, "");
}

/** @param {Tab} tab @param {string} url */
const wordsAt = async (tab, url) => wordsIn(await (await tab.page.request.get(url)).text());

test("the check for buying words finds them on a shop's page", async (t) => {
  const vez = await startVez(t, { items: [{ id: "40", stock: 1 }] });
  await vez.close();
  for (const lang of LANGUAGES) assert.match(wordsIn((await vez.request("GET", `/s/drop?lang=${lang}`)).body), BUYING);
});

for (const [kind, settings, item, units] of [["tables", TABLES, undefined, [2, 6]], ["rentals", RENTALS, "bike", [3]]]) {
  test(`no page or message of ${kind} speaks of buying, in any language`, async (t) => {
    const [twilio, smtp, push, keys] = [await startTwilio(t), await startSmtp(t), await startWebPush(t), vapidKeys()];
    const channels = { sms: smsTo(twilio), mail: emailTo(smtp), push: webPushTo(push, keys) };
    const { vez, step, named, occupy, reaches } = await startPlace(t, settings, channels);
    const check = (words) => {
      assert.doesNotMatch(words, BUYING);
      assert.doesNotMatch(words, /[{}]/, "a text lacks an argument");
      if (kind === "rentals") assert.doesNotMatch(words, TABLE);
    };
    /** Checks a page in each language, after posting the `form` if there is one. */
    const read = async (url, expected, form) => {
      for (const lang of LANGUAGES) {
        const headers = { Cookie: `vez.lang=${lang}; vez.browser=${"a".repeat(32)}` };
        const reply = await fetch(url, { method: form ? "POST" : "GET", body: form && new URLSearchParams(form), headers });
        const html = await reply.text();
        assert.ok(html.includes(`<html lang="${lang}"`) && html.includes(expected), `${url} lacks ${expected} in ${lang}:\n${wordsIn(html)}`);
        check(wordsIn(html));
      }
    };
    const scene = (name) => `data-scene="${name}"`;
    let count = 0;
    const enlist = async (locale) => {
      const name = `Guest ${++count}`;
      const entry = await vez.enlist({ name, size: units.at(-1), wants: item && [item], phone: phone(count), email: email(count), locale });
      await vez.call("PUT", "/v1/sales/drop/entry/push", entry.token, { web_push: push.subscribe(keys.publicKey) });
      return { ...entry, name, id: (await named(name)).id };
    };
    const setTimeToCome = (time) => vez.change((settings) => (settings.waitlist.offer_time = time));
    const settled = () => until("no notice is owed", async () => (await vez.stats()).notices.owed === 0);

    let sitting;
    for (const size of units) sitting = await occupy(size, item);
    await read(`${vez.page}/poster`, scene("poster"));
    await read(vez.page, scene("party_form"));
    const enter = `${vez.url}${(await vez.request("GET", "/s/drop")).body.match(/id="enter"[^>]*action="([^"]+)"/)[1].replaceAll("&#x2f;", "/")}`;
    const valid = { name: "Ana", size: "2", phone: phone(99), ...(item && { item }) };
    for (const [field, value] of [["name", ""], ["size", "99"], ["phone", "1"], ...(item ? [["item", "boat"]] : [])]) {
      await read(enter, `data-error="form-error-${field}"`, { ...valid, [field]: value });
    }

    for (const locale of LANGUAGES) {
      const { url, name, id } = await enlist(locale);
      await read(url, scene("party_waiting"));
      await read(`${url}/size`, 'id="notice"', { size: "99" });
      await read(`${url}/size`, 'id="notice"', { size: String(units.at(-1)) });
      await settled();
      await step(sitting, "free");
      await reaches(name, "called");
      await read(url, scene("party_called"));
      await settled();
      await step(id, "call");
      await settled();
      await setTimeToCome("1s");
      await step(id, "call");
      await until(`${name}'s time runs out`, async () => !(await named(name)));
      await setTimeToCome("5m");
      await read(url, 'data-reason="no_show"');
      await read(`${url}/late`, scene("party_ended"), {});
      sitting = await occupy(units.at(-1), item);
    }

    const [late, served] = [await enlist("en"), await enlist("en")];
    await read(`${late.url}/late`, 'id="news-late"', {});
    await step(sitting, "free");
    await step(served.id, "seat");
    await read(served.url, scene("party_seated"));
    await step(late.id, "leave");
    await read(late.url, 'data-reason="left"');
    await step(served.id, "free");
    await read(served.url, 'data-reason="done"');
    await read(`${vez.url}/w/expired`, scene("error"));
    for (const url of [`${vez.page}/fairness`, `${vez.page}/waitlist`, `${served.url}/change`]) await read(url, "<main");

    await occupy(units.at(-1), item);
    const unserved = [];
    for (const locale of LANGUAGES) unserved.push(await enlist(locale));
    await vez.pause();
    await read(unserved[0].url, 'id="news-paused"');
    await read(vez.page, "<main");
    await settled();
    await vez.close();
    await read(unserved[0].url, 'data-reason="closed"');
    await read(vez.page, scene("closed"));
    await settled();

    // In each language: joined, ready, called again, missed and closed.
    const withoutLink = (text) => text.replace(/http\S+/g, "");
    const texts = new Set(twilio.accepted.map(({ body }) => withoutLink(body).replace(/\d+ min/, "")));
    assert.equal(texts.size, 5 * LANGUAGES.length, [...texts].join("\n"));
    for (const { body } of twilio.accepted) {
      check(withoutLink(body));
      assert.ok(body.length <= TWO_SMS_SEGMENTS && /^[ -~éà¡¿ñ]+$/.test(body), body);
    }
    for (const { subject, text, html } of await smtp.received(5 * LANGUAGES.length)) check([subject, withoutLink(text), wordsIn(html)].join(" "));
    for (const { json } of await push.received(4 * LANGUAGES.length)) check(`${json.title} ${json.body}`);
  });
}
