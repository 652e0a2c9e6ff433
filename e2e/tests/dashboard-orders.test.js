// The dashboard: orders, bank statements, refunds and prices.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { STRIPE, startCardSale } from "../support/card-sale.js";
import { confirm, download, fill, operate, press, refreshes, refusals } from "../support/dashboard.js";
import { until } from "../support/lifetime.js";
import { sizes, startVez } from "../support/vez.js";

const MARKUP = "<img src=x> & Cia";
const PAYMENTS = { pix: { pix_key: { key: "loja@loja.example", name: "Loja Aurora", city: "Sao Paulo" } } };
const ADDRESS = { postal_code: "01310-100", street: "Avenida Paulista", number: "1000", city: "São Paulo", state: "SP" };

const startShop = (t, stock, settings) => startVez(t, { currency: "BRL", items: [{ id: "42", stock, price: "899.90" }], ...settings }, { config: { payments: PAYMENTS } });
const settingsOf = async (vez, id = "drop") => (await vez.request("GET", `/v1/admin/sales/${id}`, { as: "admin" })).body;
const statesOf = async (vez) => (await vez.request("GET", "/v1/admin/sales/drop/orders", { as: "admin" })).body.data.map(({ state }) => state);

/** Someone gets as far as the Pix code, and unless `claims` is false says that they have paid. */
async function order(vez, name, { claims = true, ...details } = {}) {
  const path = "/v1/sales/drop/place";
  const { token } = await vez.call("POST", path);
  await until("the turn comes", async () => (await vez.call("GET", path, token)).state === "choosing");
  await vez.call("POST", `${path}/hold`, token, { items: { 42: 1 } });
  const email = `${name.match(/[a-z]+/i)[0].toLowerCase()}@example.com`;
  const { hold, pix_code } = await vez.call("POST", `${path}/hold/pay`, token, { method: "pix", buyer: { name, email, ...details } });
  if (claims) await vez.call("POST", `${path}/hold/paid`, token, {});
  return { id: hold.id, code: hold.code, txid: pix_code.match(/VEZ\w{12}/)[0], row: `.orders [data-key="${hold.id}"]`, label: `${name}, ${hold.code}` };
}

const tick = (operator, { label }) => operator.page.getByLabel(`Select: ${label}`).check();
const pressForSelection = (operator, name) => operator.page.locator("#selection").getByRole("button", { name, exact: true }).click();
const listsOnly = (operator, ...orders) =>
  until("the list is filtered", async () => String(await operator.page.locator(".orders code").allTextContents()) === String(orders.map(({ code }) => code)));

// These spend much of their time waiting for a refresh.
describe("the dashboard's orders", { concurrency: 3 }, () => {
  test("the owner of a Pix key checks payments, finds an order, delivers it, exports, and cancels with a refund", async (t) => {
    const vez = await startShop(t, 9, { shipping: "25.00", checkout: { questions: [{ label: MARKUP, optional: true }] } });
    const ana = await order(vez, "Ana Conceição", { cpf: "529.982.247-25", address: ADDRESS, answers: { [MARKUP]: "<b>Presente</b>" } });
    const [odd, caio] = [await order(vez, MARKUP), await order(vez, "Caio Lima", { claims: false })];
    const operator = await operate(t, vez, "sales/drop");
    const { page } = operator;
    await operator.sees('[data-key="to_check"]', "2 buyers say that they have paid");
    await operator.sees("#tab-orders .count", "2");
    await page.getByRole("link", { name: "Check them" }).click();
    await listsOnly(operator, ana, odd);

    // A newcomer shows up, and does not slip into the selection.
    await page.getByLabel("Select all").check();
    const duda = await order(vez, "Duda Reis");
    await listsOnly(operator, ana, odd, duda);
    await operator.sees("#selection", "2 selected · R$1,849.80");
    assert.deepEqual(await page.locator("#orders [type=checkbox]").evaluateAll((boxes) => boxes.map((box) => box.checked)), [false, true, true, false]);
    await operator.inspect("dashboard-orders");
    await pressForSelection(operator, "Mark as paid");
    await operator.sees("dialog li", MARKUP);
    await confirm(operator, "Mark as paid");
    await operator.sees("#toasts", "2 orders are marked as paid.");
    await listsOnly(operator, duda);
    await operator.seesNo("#selection");

    await press(operator, `Details: ${duda.label}`);
    await press(operator, "Mark as not paid");
    await confirm(operator, "Mark as not paid");
    await operator.sees("#orders", "No order matches.");

    await page.getByLabel("State").selectOption("Every state");
    for (const [text, found] of [["conceicao", ana], [caio.code.toLowerCase(), caio], ["duda@example", duda], ["529.982.247-25", ana]]) {
      await fill(operator, { Search: text });
      await listsOnly(operator, found);
    }
    await press(operator, `Details: ${ana.label}`);
    await operator.sees("dialog", /R\$924\.90.*529\.982\.247-25.*Avenida Paulista, 1000.*<img src=x> & Cia<b>Presente<\/b>.*1 × 42.*pix/s);
    assert.equal(await page.locator("img[src=x], dialog dd b").count(), 0);
    await operator.inspect("dashboard-order");
    await confirm(operator, "Mark as delivered");
    await operator.sees(`${ana.row} .badge`, "Delivered");

    await fill(operator, { Search: "" });
    await listsOnly(operator, ana, odd, caio, duda);
    await press(operator, "Export");
    const { name, text } = await download(operator, "Download");
    assert.deepEqual([name, [ana, odd, caio].map(({ code }) => text.includes(code))], ["drop-orders.csv", [false, true, false]]);

    await tick(operator, ana);
    await pressForSelection(operator, "Undo delivery");
    await operator.sees(`${ana.row} .badge`, "Paid");

    await tick(operator, odd);
    await tick(operator, caio);
    await pressForSelection(operator, "Cancel and refund");
    await operator.sees("dialog", "does not apply to 1 other selected order");
    await press(operator, "Cancel and refund");
    await operator.sees("#outcomes", "The order is canceled. The money to give back is on the list of refunds.");
    assert.deepEqual(await statesOf(vez), ["paid", "cancelled", "awaiting_payment", "expired"]);
    await confirm(operator, "Close");

    await page.click("#tab-live");
    await operator.sees("#money", /RevenueR\$924\.90Paid orders1To give backR\$924\.90/);
    await page.getByRole("link", { name: "See the refunds" }).click();
    await operator.sees("#refunds tbody tr", new RegExp(`${MARKUP}.*${odd.code}1 × 42R\\$924\\.90.*Order canceled.*For you to make`));
    await press(operator, `Details: ${odd.code}`);
    await operator.sees("dialog", MARKUP);
    await confirm(operator, "Close");
    await press(operator, `Mark as refunded: ${odd.code}`);
    await confirm(operator, "Mark as refunded");

    await page.click("#tab-audit");
    await press(operator, "Check now");
    await operator.sees("#audited-money", /through VezR\$1,849\.80Kept, for ordersR\$924\.90Given backR\$924\.90To give backR\$0\.00/);
  });

  test("when one of several payments is too late, the operator is told which", async (t) => {
    const vez = await startShop(t, 1);
    const late = await order(vez, "Ana Souza");
    await vez.request("POST", "/v1/admin/sales/drop/orders/mark", { as: "admin", body: { orders: [late.id], as: "unpaid" } });
    const next = await order(vez, "Bia Rocha");
    const operator = await operate(t, vez, "sales/drop/orders");
    await operator.page.getByLabel("Select all").check();
    await pressForSelection(operator, "Mark as paid");
    await operator.sees("dialog", "only if they are still free");
    await press(operator, "Mark as paid");
    await operator.sees("#outcomes li:first-child", new RegExp(`${late.code}.*Paid too late`));
    await operator.sees("#outcomes li:last-child", new RegExp(`${next.code}.*marked as paid`));
    await operator.page.getByRole("link", { name: "See the refunds" }).click();
    await operator.sees("#refunds tbody tr", /Ana Souza.*R\$899\.90.*Paid too late/);
  });

  test("a statement pays the orders that it names, and a tap settles each doubtful line", async (t) => {
    const vez = await startShop(t, 9);
    const orders = [];
    for (const name of ["Ana Souza", "Bia Rocha", "Caio Lima", "Duda Reis", "Edu Melo"]) orders.push(await order(vez, name));
    const [ana, bia, caio, duda, edu] = orders;
    const operator = await operate(t, vez, "sales/drop/orders", { tolerate: refusals(400) });
    const send = async (...lines) => {
      await operator.page.getByLabel("File").setInputFiles({ name: "extrato.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });
      await press(operator, "Import");
    };
    await press(operator, "Import statement");
    await send("Nome;E-mail", "Ana;ana@example.com");
    await operator.sees("dialog .note", "the statement cannot be read");

    const credits = [`Pix ${ana.txid};899,90`, "Pix BIA ROCHA;899,90", `Pix ${MARKUP};899,90`, `Pix ${duda.txid};1.899`, `Pix ${edu.txid};89,99`, "Rendimento;0,12"];
    const statement = ["Data;Histórico;Valor", ...credits.map((credit) => `01/03/2027;${credit}`)];
    await send(...statement);
    await operator.sees("#report", /file6Paid an order now1Already recorded0Match no order1To give back1For you to decide3/);
    await operator.sees("#doubtful", MARKUP);
    await operator.inspect("dashboard-statement");

    await press(operator, `It is from Bia Rocha · ${bia.code}`);
    await operator.sees("#doubtful", `Order ${bia.code} is paid.`);
    await operator.page.locator("#doubtful details[open] input").fill("caio");
    await press(operator, `It is from Caio Lima · ${caio.code} · R$899.90`);
    await operator.sees("#doubtful", `Order ${caio.code} is paid.`);
    await press(operator, `It is from Duda Reis · ${duda.code}`);
    await operator.sees("#doubtful", "Write the amount like");
    await fill(operator, { "Amount received": "899,90" });
    await press(operator, `It is from Duda Reis · ${duda.code}`);
    await operator.sees("#doubtful", `Order ${duda.code} is paid.`);
    await confirm(operator, "Close");
    await operator.sees(edu.row, "Money to give back");
    assert.deepEqual((await statesOf(vez)).slice(0, 4), ["paid", "paid", "paid", "paid"]);

    await press(operator, "Import statement");
    await send(...statement);
    await operator.sees("#report", /now0Already recorded5Match no order1To give back0For you to decide0/);
    await confirm(operator, "Close");

    // The same payment in other words cannot be told from a second one.
    await press(operator, "Import statement");
    await send(statement[0], `02/03/2027;Pix recebido ${ana.txid};899,90`);
    await press(operator, `It is a second payment from Ana Souza · ${ana.code}`);
    await operator.sees("#doubtful", "Paid twice. The money to give back is on the list of refunds.");
  });

  test("while a provider is down, the live view says so, and an automatic refund cannot be marked by hand", async (t) => {
    const sale = await startCardSale(t, { stock: 2 });
    const [paid, stuck] = [await sale.buyer(), await sale.buyer()];
    await paid.buy(STRIPE);
    sale.stripe.isDown = true;
    await Promise.all([paid.cancel(), stuck.ask(STRIPE)]);
    const operator = await operate(t, sale.vez, "sales/drop");
    await operator.sees('[data-key="without_charge"]', "1 buyer is waiting for a way to pay");
    await operator.page.getByRole("link", { name: "See the orders" }).click();
    await listsOnly(operator, stuck.hold);

    await operator.page.click("#tab-refunds");
    await operator.sees("#refunds tbody tr", /R\$929\.94.*Automatic/);
    assert.deepEqual(await operator.page.locator("#refunds button, #tab-refunds .count").allTextContents(), ["Details"]);
  });

  test("a sale with its own checkout and no prices has orders too, which are marked across pages", async (t) => {
    const vez = await startVez(t, { checkout_url: "https://loja.example/checkout", items: sizes({ 42: 30 }) });
    const holds = await Promise.all(Array.from({ length: 27 }, () => vez.sell({ 42: 1 })));
    const operator = await operate(t, vez, "sales/drop/orders");
    await press(operator, "Select every page");
    await operator.sees("#selection strong", /^27 selected$/);
    await operator.seesNo("#statement");
    await pressForSelection(operator, "Mark as delivered");
    await operator.sees("#toasts", "27 orders are marked as delivered");

    const { code } = await vez.hold(holds[0]);
    await fill(operator, { Search: code });
    await listsOnly(operator, { code });
    await press(operator, `Details: No name, ${code}`);
    await press(operator, "Cancel and refund");
    await operator.sees("dialog", "Vez cannot refund what your own checkout took");
    await confirm(operator, "Cancel and refund");
    await operator.sees(".orders .badge", "Canceled");
    assert.equal((await vez.stats()).items[42].sold, 26);
  });

  test("prices are typed as Brazilians write them, and saving keeps what was not touched", async (t) => {
    const vez = await startShop(t, 1);
    const checkout = { ask: ["address"], questions: [{ label: "Entrega", options: ["Correios", "Retirar na loja, no centro"] }] };
    const prices = [{ id: "pista", stock: 50, price: "899.90" }, { id: "vip", stock: 5, price: "1299.05" }];
    await vez.call("PUT", "/v1/admin/sales/show", vez.env.VEZ_ADMIN_KEY, { currency: "BRL", items: prices, shipping: "19.90", payments: ["pix"], checkout });
    const made = await settingsOf(vez, "show");
    const operator = await operate(t, vez, "sales/show/settings", { locale: "pt-BR" });
    const { page } = operator;
    assert.equal(await page.inputValue('[name="items[0].price"]'), "899,90");
    await operator.inspect("dashboard-prices");
    const meanwhile = { fee: "2.50", items: [{ ...made.items[0], price: "950.00" }, made.items[1]], checkout: { payment_grace: "45s" } };
    const { body: before } = await vez.request("PATCH", "/v1/admin/sales/show", { as: "admin", body: meanwhile });
    await fill(operator, { Nome: "Camarote", "Seu tempo para conferir um Pix": 2 });
    await refreshes(operator);
    await press(operator, "Salvar alterações");
    await operator.sees("#toasts", "Configurações salvas.");
    const items = [before.items[0], { ...before.items[1], name: "Camarote" }];
    assert.deepEqual(await settingsOf(vez, "show"), { ...before, items, checkout: { ...before.checkout, review_time: "2d" } });

    const read = (texts) =>
      page.evaluate(async (texts) => {
        const { typedPrice } = await import("./admin/lib/money.js");
        return texts.map((value) => {
          try {
            return typedPrice({ value });
          } catch {
            return null;
          }
        });
      }, texts);
    assert.deepEqual(await read(["0", "0,07", "12.5", "1,299.90", "1 299", "1.000.000"]), ["0.00", "0.07", "12.50", "1299.90", "1299.00", "1000000.00"]);
    assert.deepEqual((await read(["1,299", "1.299.90", "12.34,5", "-5", "1e3", "5,", ",5", "R$"])).filter(Boolean), []);
  });
});
