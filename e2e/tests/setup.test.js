// Setting up the shop, its channels and its payment methods in the dashboard.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { STRIPE, startCardSale } from "../support/card-sale.js";
import { confirm, fill, operate, press, refusals, suitsPhone, takeSecret } from "../support/dashboard.js";
import { startFcm } from "../support/fcm.js";
import { startMercadoPago } from "../support/mercado-pago.js";
import { startProvider } from "../support/provider.js";
import { startSmtp } from "../support/smtp.js";
import { startStripe } from "../support/stripe.js";
import { startTwilio } from "../support/twilio.js";
import { Vez, sizes, startEmptyVez, startVez } from "../support/vez.js";
import { startWhatsApp } from "../support/whatsapp.js";

const PIX = { pix_key: { key: "loja@loja.example", name: "Loja Aurora", city: "Sao Paulo" } };

const read = (vez, path) => vez.call("GET", `/v1/admin/${path}`, vez.env.VEZ_ADMIN_KEY);
const card = (name) => `#connections [data-key="${name}"]`;

/** Saves the open dialog, with a stand-in for the provider's API. */
async function saveWith(owner, provider) {
  await owner.page.getByText("More settings").click();
  await fill(owner, { "Another address for the provider’s API": provider.url });
  await confirm(owner, "Save");
}

async function sendTest(owner, name, fields, outcome = "The test worked") {
  await press(owner, `Send a test: ${name}`);
  if (fields) {
    await fill(owner, fields);
    await press(owner, "Send a test");
  }
  await owner.sees("dialog", outcome);
  await confirm(owner, "Close");
}

describe("the set-up", { concurrency: 2 }, () => {
  test("the shop keeps what the file gives, and payment methods are added, tested and removed", async (t) => {
    const [stripe, mercadoPago] = [await startStripe(t), await startMercadoPago(t)];
    const vez = await startVez(t, { currency: "BRL", items: [{ id: "42", stock: 1, price: "10" }] }, { config: { locale: "es", payments: { pix: PIX } } });
    const owner = await operate(t, vez, "setup", { locale: "en-GB", timezoneId: "Europe/Lisbon", tolerate: refusals(400, 409, 422) });
    await fill(owner, { "Shop name": "Loja Aurora", Color: "#0a66c2" });
    assert.equal(await owner.page.getByLabel("Shop language").isDisabled(), true);
    await owner.page.getByLabel("Country").selectOption({ label: "Portugal" });
    await owner.inspect("setup-shop");
    await suitsPhone(owner, "the shop");
    await owner.tap("#next-step");
    await owner.sees("dialog");
    await owner.page.keyboard.press("Escape");
    await owner.page.waitForURL(/#\/setup$/);
    await press(owner, "Save and continue");
    await owner.sees(card("pix"), "From the file");
    assert.deepEqual((await read(vez, "shop")).settings, { name: "Loja Aurora", color: "#0a66c2", logo: null, time_zone: "Europe/Lisbon", locale: null, country: "PT", public_url: null });
    assert.deepEqual(await owner.page.locator(`${card("pix")} button`).allInnerTexts(), ["Test"]);
    await press(owner, "Test: pix");
    assert.match(await owner.page.getByLabel("Pix copy and paste").inputValue(), /^000201.*loja@loja\.example.*6304\w{4}$/);
    await confirm(owner, "Close");

    await press(owner, "Pix key");
    await fill(owner, { "Your Pix key": "not a key", "Account holder": "Aurora", City: "Recife" });
    await press(owner, "Save");
    await owner.sees('[name="pix_key.key"][aria-invalid]');
    await confirm(owner, "Cancel");

    await press(owner, "Stripe");
    assert.equal(await owner.page.getByLabel("Webhook address").inputValue(), `${vez.url}/v1/payments/stripe/webhook`);
    await fill(owner, { "Secret key": stripe.secretKey, "Webhook secret": stripe.secret });
    await owner.inspect("setup-stripe");
    await saveWith(owner, stripe);
    await owner.sees(card("stripe"), "Not tested");
    await press(owner, "Test: stripe");
    await owner.sees("dialog", "The test worked");
    await confirm(owner, "Close");
    await owner.sees(card("stripe"), "Working");
    await owner.inspect("setup-payments");
    await suitsPhone(owner, "the payment methods");
    await press(owner, "Edit: stripe");
    assert.equal(await owner.page.getByLabel("Secret key").inputValue(), "");
    await confirm(owner, "Cancel");

    await press(owner, "Mercado Pago");
    await fill(owner, { "Access token": mercadoPago.accessToken, "Webhook secret": mercadoPago.secret });
    await saveWith(owner, mercadoPago);
    await press(owner, "Test: mercado-pago");
    await owner.sees("dialog", /The test worked.*takes Pix/);
    await confirm(owner, "Close");

    await press(owner, "Remove: stripe");
    await press(owner, "Remove");
    await owner.sees("dialog:has(.note)", /Sales still use stripe.*drop/);
    await press(owner, "Remove anyway");
    await owner.seesNo(card("stripe"));
    assert.deepEqual((await read(vez, "shop")).payments, ["mercado-pago", "pix"]);
  });

  test("of two providers, only the one that is down is shown as failing", async (t) => {
    const sale = await startCardSale(t);
    sale.stripe.isDown = true;
    assert.equal((await (await sale.buyer()).ask(STRIPE)).status, 503);
    const owner = await operate(t, sale.vez, "setup/payments");
    await owner.sees(`${card("stripe")} .badge.bad`, "Failing");
    await owner.sees(card("mp"), "Not tested");
    await owner.seesNo(`${card("mp")} .bad`);
  });

  test("channels are added and tested, and their secrets are not shown again", async (t) => {
    const login = { user: "fila", password: "p@ss word/1" };
    const [smtp, twilio, whatsApp, fcm, vez] = await Promise.all([startSmtp(t, { login }), startTwilio(t), startWhatsApp(t), startFcm(t), startEmptyVez(t)]);
    const owner = await operate(t, vez, "setup/channels");
    await press(owner, "E-mail");
    await owner.page.getByLabel("Encryption").selectOption("none");
    await fill(owner, { Sender: "Aurora <fila@loja.example>", "SMTP server": smtp.host, Port: smtp.port, "User name": login.user, Password: "wrong" });
    await owner.inspect("setup-email");
    await confirm(owner, "Save");
    await sendTest(owner, "email", { "Send to": "ana@loja.example" }, "The test failed");
    await owner.sees(`${card("email")} .badge`, "The test failed");
    await press(owner, "Edit: email");
    await fill(owner, { Password: login.password });
    await confirm(owner, "Save");
    await sendTest(owner, "email", { "Send to": "ana@loja.example" });
    await smtp.received(1);
    assert.equal((await read(vez, "channels")).data[0].settings.email.url, `smtp://${smtp.host}:${smtp.port}?tls=none`);

    await press(owner, "SMS");
    await fill(owner, { "Account SID": twilio.accountSid, "Auth token": twilio.authToken, Sender: twilio.from });
    await saveWith(owner, twilio);
    await sendTest(owner, "sms", { Phone: "(11) 98765-4321" });
    assert.equal(twilio.accepted[0].to, "+5511987654321");

    await press(owner, "WhatsApp");
    await fill(owner, { "Phone number ID": whatsApp.phoneNumberId, "Access token": whatsApp.accessToken });
    await owner.page.getByLabel("Its name at Meta").first().fill("oferta");
    for (const [index, parameter] of ["item", "deadline"].entries()) {
      await press(owner, "Add a variable");
      await owner.page.getByLabel(`{{${index + 1}}}`).selectOption(parameter);
    }
    await owner.inspect("setup-whatsapp");
    await suitsPhone(owner, "WhatsApp's templates");
    await saveWith(owner, whatsApp);
    await sendTest(owner, "whatsapp", { Phone: "+5511987654321" });
    assert.deepEqual([whatsApp.accepted[0].template, whatsApp.accepted[0].parameters.length], ["oferta", 2]);

    await press(owner, "App notifications");
    await owner.page.getByLabel("The key’s JSON file").setInputFiles(fcm.serviceAccountFile);
    await saveWith(owner, fcm);
    await sendTest(owner, "app", { "A device’s token": fcm.newDevice() });

    await press(owner, "Browser notifications");
    await fill(owner, { "Your contact": "mailto:fila@loja.example" });
    await confirm(owner, "Save");
    await owner.sees(card("push"), "Not tested");

    // With no sale there is no event, so nothing is sent to this address.
    const broker = new URL(twilio.url).host;
    await press(owner, "Kafka");
    await owner.page.getByLabel("SASL mechanism").selectOption("plain");
    await fill(owner, { "Brokers, with commas": broker, Topic: "vez", "User name": "vez", Password: login.password });
    await confirm(owner, "Save");
    await press(owner, "RabbitMQ");
    await fill(owner, { Address: `amqp://vez:${twilio.authToken}@${broker}/shop`, Queue: "events" });
    await confirm(owner, "Save");
    const saved = Object.assign({}, ...(await read(vez, "channels")).data.map(({ settings }) => settings));
    assert.deepEqual([saved.kafka, saved.rabbitmq.queue], [{ brokers: [broker], topic: "vez", sasl: { mechanism: "plain", username: "vez" } }, "events"]);
    await owner.inspect("setup-channels");
    const shown = (await owner.page.content()) + JSON.stringify(await read(vez, "channels"));
    assert.deepEqual([login.password, twilio.authToken, whatsApp.accessToken, "PRIVATE KEY"].filter((secret) => shown.includes(secret)), []);
  });

  test("a webhook's secret is rotated, and after the secret key is lost a notice leads to entering it again", async (t) => {
    const shop = await startProvider(t, { read: ({ headers }) => ({ message: { signatures: headers["webhook-signature"].split(" ").length }, reply: { status: 204 } }) });
    const vez = await startVez(t, { items: sizes({ 42: 1 }) }, { env: { VEZ_SECRET_KEY: "a".repeat(64) } });
    const owner = await operate(t, vez, "setup/channels");
    await press(owner, "Webhook");
    await fill(owner, { Address: `${shop.url}/hook` });
    await press(owner, "Save");
    const first = await takeSecret(owner);
    assert.match(first, /^whsec_/);
    await press(owner, "New secret: webhook");
    await press(owner, "New secret");
    assert.notEqual(await takeSecret(owner), first);
    await sendTest(owner, "webhook");
    await press(owner, "Stop the old secret: webhook");
    await confirm(owner, "Stop the old secret");
    await sendTest(owner, "webhook");
    assert.deepEqual(shop.accepted.map(({ signatures }) => signatures), [2, 1]);

    await vez.stop();
    await Object.assign(new Vez(t, vez.folder, { VEZ_SECRET_KEY: "b".repeat(64) }), { address: vez.address }).start();
    await owner.tap("#bar .brand");
    await owner.page.getByRole("link", { name: "Channels: webhook" }).click();
    await owner.sees(card("webhook"), /Not in use.*another secret key/);
    await owner.inspect("setup-problem");
    await press(owner, "Enter it again: webhook");
    await press(owner, "Webhook");
    await fill(owner, { Address: `${shop.url}/hook` });
    await press(owner, "Save");
    await takeSecret(owner);
    await owner.sees(card("webhook"), "Not tested");
    await owner.seesNo("#setup-problems .note");
  });
});
