import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { TOGETHER, email, emailTo, range, startSale } from "../support/channels.js";
import { until } from "../support/lifetime.js";
import { startSmtp } from "../support/smtp.js";

const LOGIN = { user: "fila@aurora.example", password: "p@ss/word:1" };
const CREDENTIALS = { username: LOGIN.user, password: LOGIN.password };

const recipients = (smtp) => smtp.accepted.map(({ to }) => to).sort();

async function start(t, { server, keys, ...options } = {}) {
  const smtp = await startSmtp(t, server);
  return { smtp, sale: await startSale(t, { mail: emailTo(smtp, keys) }, options) };
}

/** The peer reports on a pipe, which may be read later than Vez's reply. */
async function delivered(sale, smtp, count) {
  const failures = await sale.failures();
  await smtp.received(count);
  assert.equal(smtp.accepted.length, count);
  return failures;
}

describe("what an e-mail says", TOGETHER, () => {
  test("it has text, HTML and a list's headers, and one click unsubscribes", async (t) => {
    const { smtp, sale } = await start(t, { keys: { reply_to: "ajuda@aurora.example" }, sale: { title: "Tênis <Aurora> & Cia" } });
    const { url, token } = await sale.enter({ name: "Visit evil.example", email: "Ana@Mail.example" });
    const [{ from, to, headers, subject, text, html, defects, raw }] = await smtp.received(1);

    assert.deepEqual([from, to, defects], ["fila@aurora.example", "ana@mail.example", []]);
    assert.deepEqual([headers.from, headers.to, headers["reply-to"]], ["Aurora <fila@aurora.example>", to, "ajuda@aurora.example"]);
    assert.match(headers["content-type"], /^multipart\/alternative/);
    assert.match(headers["message-id"], /^<[\w.-]+@aurora\.example>$/);
    assert.ok(Date.parse(headers.date));
    assert.deepEqual([headers["mime-version"], headers["auto-submitted"]], ["1.0", "auto-generated"]);
    assert.equal(subject, "You are on the waitlist for Tênis <Aurora> & Cia");
    assert.match(text, /You are number 1 on the waitlist for Tênis <Aurora> & Cia \(40\)/);
    assert.ok(text.includes(`See my place: ${url}\n`));
    assert.match(html, /Tênis &lt;Aurora&gt; &amp; Cia/);
    assert.ok(html.replaceAll("&#x2f;", "/").includes(`href="${url}"`));
    assert.doesNotMatch(JSON.stringify([headers, text, html]), /evil/);

    // An encoded word would decode to the same, but mail providers read this header as it is.
    assert.equal(raw.match(/^List-Unsubscribe:\s+(\S+)\r$/m)?.[1], `<${url}/unsubscribe>`);
    assert.equal(headers["list-unsubscribe-post"], "List-Unsubscribe=One-Click");
    const reply = await fetch(`${url}/unsubscribe`, { method: "POST", body: new URLSearchParams(headers["list-unsubscribe-post"]), redirect: "manual" });
    assert.equal(reply.status, 200);
    assert.equal((await sale.entrant(token, "GET")).state, "left");
  });

  test("it is in the entry's language, or else the server's", async (t) => {
    const { smtp, sale } = await start(t);
    for (const [n, locale] of ["pt-BR", "es-AR", "de", undefined].entries()) await sale.enter({ email: email(n), locale });
    const messages = (await smtp.received(4)).sort((a, b) => a.to.localeCompare(b.to));

    assert.deepEqual(messages.map(({ html }) => html.match(/<html lang="(.*?)"/)[1]), ["pt-BR", "es", "en", "en"]);
    for (const [n, words] of [/^Você está/, /^Estás/, /^You are/, /^You are/].entries()) assert.match(messages[n].subject, words);
  });

  test("an offer's deadline is in the sale's time zone, and the offer lasts until then", async (t) => {
    const { smtp, sale } = await start(t, { config: { time_zone: "America/Sao_Paulo" }, sale: { time_zone: "Asia/Kolkata" } });
    const { token } = await sale.enter({ email: email(1), locale: "pt-BR" });
    await sale.restock();
    const [{ text, html }] = await smtp.received(1, ({ subject }) => subject === "É a sua vez: Aurora One");
    await sale.settled();

    const [deadline, day, month, year, time] = text.match(/(\d\d)\/(\d\d)\/(\d{4}) (\d\d:\d\d) \(\w+\+5:30\)/) ?? assert.fail(text);
    assert.ok(html.replaceAll("&#x2f;", "/").includes(deadline));
    // The text drops the seconds, and the offer's time runs from its delivery.
    const { offer } = await sale.entrant(token, "GET");
    const minutesSpare = (Date.parse(offer.expires_at) - Date.parse(`${year}-${month}-${day}T${time}+05:30`)) / 60_000;
    assert.ok(minutesSpare >= 0 && minutesSpare < 5, `${deadline} for ${offer.expires_at}`);
  });

  test("the `templates` folder replaces texts and the HTML", async (t) => {
    const files = {
      "templates/en.ftl": "message-joined-subject = Number { $position } at { $shop }\n",
      "templates/email.html": '<h1>{{ subject }}</h1><a href="{{ url }}">{{ button }}</a>',
    };
    const { smtp, sale } = await start(t, { config: { templates: "templates" }, files });
    await sale.enter({ email: email(1) });
    const [{ subject, text, html }] = await smtp.received(1);

    assert.equal(subject, "Number 1 at Aurora");
    assert.match(text, /You are number 1 on the waitlist/);
    assert.match(html, /^<h1>Number 1 at Aurora<\/h1><a href="\S+">See my place<\/a>/);
  });
});

describe("mail servers", TOGETHER, () => {
  const { user, password } = LOGIN;
  const secured = {
    starttls: (port) => ({ url: `smtp://127.0.0.1:${port}?tls=required`, ...CREDENTIALS }),
    implicit: (port) => ({ url: `smtps://${encodeURIComponent(user)}:${encodeURIComponent(password)}@127.0.0.1:${port}` }),
  };

  for (const [tls, keys] of Object.entries(secured)) {
    test(`a login over ${tls} TLS, once the certificate is trusted`, async (t) => {
      const smtp = await startSmtp(t, { tls, login: LOGIN });
      const channels = { mail: emailTo(smtp, keys(smtp.port)) };
      const wary = await startSale(t, channels);
      await wary.enter({ email: email(1) });
      await wary.logged("certificate");
      assert.deepEqual(await wary.notices(), { owed: 1, failed: 0 });

      const sale = await startSale(t, channels, { env: { SSL_CERT_FILE: smtp.certificateFile } });
      await sale.enter({ email: email(2) });
      assert.deepEqual(await delivered(sale, smtp, 1), []);
      assert.deepEqual([smtp.accepted[0].to, smtp.accepted[0].authenticated], [email(2), true]);
    });
  }

  test("one that hangs up every 25 messages, with a 451 and a 550, gets one copy of each", async (t) => {
    // More than 25 for each of Vez's 8 connections, so that some must be hung up on.
    const count = 210;
    const smtp = await startSmtp(t, { hangUpEvery: 25, replies: { [email(3)]: [451, 250], [email(7)]: [550] } });
    const sale = await startSale(t, { mail: { ...emailTo(smtp), rate: "200/s" } });
    await sale.import(count);
    await sale.vez.close();
    await smtp.received(count - 1);

    assert.deepEqual(await sale.failures(), [["mail", "bad_address", 550]]);
    assert.deepEqual(recipients(smtp), range(count).filter((n) => n !== 7).map(email).sort());
    assert.deepEqual(smtp.refused.map(({ status }) => status).sort(), [451, 550]);
  });

  test("a message that was taken but not acknowledged goes again with the same Message-ID", async (t) => {
    const { smtp, sale } = await start(t, { server: { dropAt: [1] } });
    await sale.enter({ email: email(1) });
    await sale.settled();
    await sale.enter({ email: email(2) });

    assert.deepEqual(await delivered(sale, smtp, 3), []);
    const [first, again, other] = smtp.accepted.map(({ headers }) => headers["message-id"]);
    assert.equal(again, first);
    assert.notEqual(other, first);
  });

  test("a wrong password keeps the backlog, which goes once the file is mended", async (t) => {
    const { smtp, sale } = await start(t, { server: { login: LOGIN }, keys: { ...CREDENTIALS, password: "wrong" } });
    for (const n of range(5)) await sale.enter({ email: email(n) });
    await until("the login is refused twice", () => smtp.refused.filter(({ status }) => status === 535).length >= 2);
    await sale.logged("refused the username and password");
    assert.deepEqual(await sale.notices(), { owed: 5, failed: 0 });

    await sale.reload((channels) => (channels.mail = emailTo(smtp, CREDENTIALS)));
    assert.deepEqual(await delivered(sale, smtp, 5), []);
    assert.deepEqual(recipients(smtp), range(5).map(email));
  });

  test("addresses that are always put off hold up no other", async (t) => {
    const count = 40;
    const { smtp, sale } = await start(t, { server: { replies: Object.fromEntries(range(count).map((n) => [email(n), [450]])) } });
    for (const n of range(count + 1)) await sale.enter({ email: email(n) });
    assert.equal((await smtp.received(1))[0].to, email(count));
  });

  test("a `from` that the server refuses loses no message", async (t) => {
    const { smtp, sale } = await start(t, { server: { refusedSender: "typo@aurora.example" }, keys: { from: "typo@aurora.example" } });
    await sale.enter({ email: email(1) });
    await until("the sender is refused", () => smtp.refused.length);

    await sale.reload((channels) => (channels.mail = emailTo(smtp)));
    await sale.admin("POST", "/notices/failed/resend");
    assert.deepEqual(await sale.failures(), []);
    await smtp.received(1);
  });
});

describe("the form cannot flood an address", TOGETHER, () => {
  const SHARE = 6;

  /** Waits for the notice, which would be dropped if its entry ended first. */
  async function join(sale, address) {
    const reply = await sale.vez.request("POST", "/v1/sales/drop/entry", { body: { wants: ["40"], email: address } });
    await sale.settled();
    return reply;
  }

  test("by entering again, which gets the same answer each time", async (t) => {
    const { smtp, sale } = await start(t);
    for (let round = 0; round < SHARE + 2; round++) assert.equal((await join(sale, email(1))).status, 201);
    assert.deepEqual(await delivered(sale, smtp, SHARE), Array(2).fill(["mail", "flood", null]));
  });

  test("by asking for the link again", async (t) => {
    const { smtp, sale } = await start(t);
    const [{ body: entry }, statuses] = [await join(sale, email(1)), []];
    while (statuses.length < 5) {
      statuses.push((await sale.vez.request("POST", "/v1/sales/drop/entry/resend", { as: entry.token })).status);
      await sale.settled();
    }
    assert.deepEqual(statuses, [200, 200, 200, 409, 409]);
    assert.deepEqual(await delivered(sale, smtp, 4), []);
    assert.equal(smtp.accepted.filter(({ subject }) => subject.startsWith("Your link")).length, 3);
  });

  test("by joining and leaving in a loop, and an offer still goes", async (t) => {
    const { smtp, sale } = await start(t);
    for (let round = 0; round < SHARE + 2; round++) await sale.entrant((await join(sale, email(1))).body.token, "DELETE");
    await join(sale, email(1));
    assert.deepEqual(await delivered(sale, smtp, SHARE), Array(3).fill(["mail", "flood", null]));
    assert.deepEqual(await sale.admin("POST", "/notices/failed/resend"), { resent: 0 });

    await sale.restock();
    await smtp.received(1, ({ subject }) => subject.includes("your turn"));
  });

  test("by spelling one inbox in many ways", async (t) => {
    const { smtp, sale } = await start(t);
    for (const n of range(12)) await join(sale, `ana+${n}@mail.example`);
    await join(sale, "bia@mail.example");

    await smtp.received(1, ({ to }) => to === "bia@mail.example");
    assert.equal(recipients(smtp).filter((to) => to.startsWith("ana")).length, SHARE);
  });
});
