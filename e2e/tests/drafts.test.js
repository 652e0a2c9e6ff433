// The dashboard: drafts, from a kind to a published sale, and copying and deleting a sale.
import assert from "node:assert/strict";
import { test } from "node:test";
import { confirm, fill, operate, press, refusals, suitsPhone } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { sizes, startVez } from "../support/vez.js";

const PIX = { payments: { pix: { pix_key: { key: "loja@example.com", name: "Aurora", city: "Sao Paulo" } } } };

const admin = (vez, method, path, body) => vez.request(method, `/v1/admin/${path}`, { as: "admin", body });

/** A JPEG as large as a phone's camera makes. */
async function photo({ page }) {
  const url = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4000, height: 3000 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "#cc420c" }).fillRect(1000, 750, 2000, 1500);
    return canvas.toDataURL("image/jpeg");
  });
  return { name: "photo.jpg", mimeType: "image/jpeg", buffer: Buffer.from(url.split(",")[1], "base64") };
}

test("a drop is a draft, saved as it is typed, until its own button publishes it", async (t) => {
  const vez = await startVez(t, {}, { config: PIX });
  const operator = await operate(t, vez, "new", { tolerate: /status of 409 |net::ERR_/, timezoneId: "Europe/Lisbon" });
  const { page } = operator;
  await fill(operator, { Title: "Drop" });
  await press(operator, "Start the draft");
  await operator.sees('[name="sale"][aria-invalid]');
  await fill(operator, { Title: "Tênis <Eclipse>" });
  await operator.inspect("dashboard-new");
  await page.selectOption("#language", "pt-BR");
  await press(operator, "Começar o rascunho");
  await operator.sees("#missing", "Itens");
  assert.match(page.url(), /#\/drafts\/tenis-eclipse$/);

  await fill(operator, { Nome: "Tamanho 42", Preço: "1.299" });
  await page.selectOption("#language", "en");
  await operator.sees("#missing", "Give this item a stock");
  await fill(operator, { "Total stock": 30 });
  await operator.sees("#missing", "Write the amount like");
  assert.deepEqual([await page.getByLabel("Currency").inputValue(), await page.getByLabel("Time zone").inputValue()], ["BRL", "America/Sao_Paulo"]);
  await operator.sees('.field:has([name="per_person"])', "Default: 1.");

  await page.route("**/drafts/*", (route) => route.abort());
  await fill(operator, { Price: "R$ 1.299,90", "Sale opens": "2099-03-01T10:00" });
  await operator.sees("#saved", "Not saved");
  await page.getByRole("link", { name: "Sales" }).click();
  await confirm(operator, "Stay here");
  await page.unrouteAll({ behavior: "wait" });

  await page.getByLabel("Logo", { exact: true }).setInputFiles({ name: "logo.png", mimeType: "image/png", buffer: Buffer.from("text") });
  await operator.sees("form", "That file is not a picture");
  for (const label of ["Logo", "Picture"]) await page.getByLabel(label, { exact: true }).setInputFiles(await photo(operator));
  await page.getByLabel("Time zone").selectOption("America/Manaus");
  await operator.tap("#more summary");
  await operator.sees('.field:has([name="checkout.hold_time"])', "Default: 10 minutes.");
  await press(operator, "Add a question");
  await fill(operator, { Question: "Name on the box", "Shipping per order": "25", "Rate of turns": 90 });
  await page.keyboard.press("Enter");
  await operator.tap("#more summary");
  await page.getByLabel("Title").press("Enter");
  await operator.sees("#saved", /^Saved$/);
  await operator.sees("#missing", "Nothing is missing.");
  assert.equal((await admin(vez, "GET", "sales/tenis-eclipse")).status, 404);

  const preview = page.frameLocator("#preview iframe");
  await preview.getByRole("heading", { name: "Tênis <Eclipse>" }).waitFor();
  await until("the preview has the picture, made smaller", () => preview.locator("img").evaluateAll((images) => images.some((image) => image.naturalWidth === 1600)));
  await press(operator, "Rehearse");
  await operator.sees("#outcome", /If 1,000 people come:\s*The stock of 30 sells out .* after the opening.*It takes in R\$39,747\.00/s);
  await operator.inspect("dashboard-draft");
  await suitsPhone(operator, "a draft");
  await page.selectOption("#preview-step", "turn");
  await page.selectOption("#preview-language", "es");
  await preview.locator("html[lang^=es] #hold").waitFor();

  await page.getByRole("link", { name: "Sales" }).click();
  await operator.sees('[data-key="draft:tenis-eclipse"]', "not published");
  await operator.inspectLayout("dashboard-sales-draft");
  await page.getByRole("link", { name: "Tênis <Eclipse>" }).click();
  await press(operator, "Publish");
  await operator.sees("dialog", /It opens on Mar 1, 2099, 10:00\sAM \(Manaus\)/);
  await confirm(operator, "Publish");
  await operator.sees("#title", "Scheduled");
  const { items, opens_at, shipping, line, checkout, image, brand } = (await admin(vez, "GET", "sales/tenis-eclipse")).body;
  assert.deepEqual(items, [{ id: "Tamanho 42", name: "Tamanho 42", stock: 30, sold: 0, price: "1299.90", reusable: false }]);
  assert.deepEqual([opens_at, shipping, line.admit_rate, checkout.questions[0].label], ["2099-03-01T14:00:00Z", "25.00", "90/m", "Name on the box"]);
  for (const path of [image, brand.logo]) assert.equal((await fetch(vez.url + path)).headers.get("Content-Type"), "image/jpeg");
  assert.deepEqual((await admin(vez, "GET", "drafts")).body.data, []);
});

test("each kind asks for what it needs, and what is missing leads to its field or to the set-up", async (t) => {
  const vez = await startVez(t, {});
  const operator = await operate(t, vez, "");
  const { page } = operator;
  const asked = {
    waiting_room: ["checkout_url", "opens_at", "line.admit_rate"],
    waitlist: ["items[0].name", "waitlist.offer_time"],
    raffle: ["items[0].name", "waitlist.draw_at"],
  };
  const names = [...new Set(Object.values(asked).flat())];
  for (const [kind, expected] of Object.entries(asked)) {
    await admin(vez, "PUT", `drafts/${kind}`, { kind });
    await page.goto(`${vez.url}/admin#/drafts/${kind}`);
    await operator.sees("h1", kind);
    const shown = await Promise.all(names.map((name) => page.locator(`[name="${name}"]`).isVisible()));
    assert.deepEqual(names.filter((_, index) => shown[index]).sort(), expected.sort(), kind);
  }

  await press(operator, "Publish");
  await operator.sees("#checklist:focus");
  await operator.seesNo("dialog");
  await operator.inspectLayout("dashboard-draft-blank");
  await press(operator, "Time of the draw");
  await operator.sees('[name="waitlist.draw_at"]:focus');
  await fill(operator, { Title: "Rifa", Name: "42", "Total stock": 3, "Time of the draw": "2099-03-01T10:00" });
  await operator.sees('#missing a[href="#/setup/channels"]');
  await press(operator, "Confirm by a link");
  await page.locator(":focus").selectOption("No");
  await fill(operator, { Price: 10 });
  await operator.tap('#missing a[href="#/setup/payments"]');
  await operator.seesNo("#publish");

  await page.goBack();
  await press(operator, "Delete the draft");
  await confirm(operator, "Delete the draft");
  await operator.sees('[data-key="draft:waitlist"]');
  assert.deepEqual((await admin(vez, "GET", "drafts")).body.data.map(({ id }) => id), ["waiting_room", "waitlist"]);
});

test("the first price brings a currency that the payment methods take, else the country's, else the browser's", async (t) => {
  const vez = await startVez(t, {}, { config: { locale: "en" } });
  const operator = await operate(t, vez, "", { locale: "en-US" });
  async function currencyOf(id) {
    await admin(vez, "PUT", `drafts/${id}`, { kind: "drop" });
    await operator.page.goto(`${vez.url}/admin#/drafts/${id}`);
    await operator.sees("h1", id);
    await fill(operator, { Price: 10 });
    await operator.sees("#saved", /^Saved$/);
    return operator.page.getByLabel("Currency").inputValue();
  }
  assert.equal(await currencyOf("browser"), "USD");
  await admin(vez, "PUT", "shop", { country: "MX" });
  assert.equal(await currencyOf("country"), "MXN");
  assert.ok((await admin(vez, "PUT", "payment-methods/pix", PIX.payments.pix)).status < 300);
  assert.equal(await currencyOf("method"), "BRL");
});

test("a sale is copied without its counts, and one with a running payment is deleted only after a second question", async (t) => {
  const vez = await startVez(t, { items: sizes({ 42: 5 }), closes_at: "2099-03-01T10:00" });
  await vez.sell({ 42: 1 });
  await vez.startPayment(await (await vez.rival()).hold({ 42: 1 }));
  await (await vez.rival()).turn();
  const operator = await operate(t, vez, "sales/drop/settings", { tolerate: refusals(404, 409) });
  await press(operator, "Copy this sale");
  await confirm(operator, "Make the copy");
  await press(operator, "Publish");
  await operator.sees("dialog", "It opens at once.");
  await confirm(operator, "Publish");
  await operator.sees("#stock", "Sold 0/5");
  assert.equal((await admin(vez, "GET", "sales/drop-2")).body.closes_at, undefined);

  await operator.page.goto(`${vez.url}/admin#/sales/drop/settings`);
  const reachSecondQuestion = async () => {
    await press(operator, "Delete this sale");
    await operator.sees("dialog", /Units sold\s*1\s*1 person loses their place for good/);
    await press(operator, "Delete the sale");
    await operator.sees("dialog", "Delete anyway?");
  };
  await reachSecondQuestion();
  await operator.inspectLayout("dashboard-delete");
  await confirm(operator, "Cancel");
  assert.equal((await admin(vez, "GET", "sales/drop")).status, 200);
  await reachSecondQuestion();
  await confirm(operator, "Delete anyway");
  await operator.sees('#sales [data-key="drop-2"]');
  assert.equal((await admin(vez, "GET", "sales/drop")).status, 404);
});
