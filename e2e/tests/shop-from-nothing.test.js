// A shop's first drop, from an empty folder: over HTTPS, in Portuguese, and only through the browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePix } from "pix-utils";
import { visit } from "../support/browser.js";
import { LAPTOP, PASSWORD, confirm, download, fill, press, suitsPhone, takeSecret } from "../support/dashboard.js";
import { OVER_HTTPS, startHttpsVez } from "../support/https.js";
import { until } from "../support/lifetime.js";
import { loadedImages } from "../support/pictures.js";
import { ANA, BRUNO, PIX_KEY, reais, sendForm } from "../support/pix-key.js";

const IN_BRAZIL = { ...OVER_HTTPS, locale: "pt-BR", timezoneId: "America/Recife" };
const NEW_PASSWORD = { "Nova senha": PASSWORD, "Repita a senha": PASSWORD };

const open = ({ page }, name) => page.getByRole("link", { name, exact: true }).click();

/** Uploads a picture of part of the screen. Gives the path at which it is served. */
async function upload(tab, label, name) {
  const buffer = await tab.page.screenshot({ clip: { x: 0, y: 0, width: 200 + label.length, height: 200 } });
  await tab.page.getByLabel(label, { exact: true }).setInputFiles({ name: "foto.png", mimeType: "image/png", buffer });
  return until("the picture is uploaded", () => tab.page.inputValue(`[name="${name}"]`));
}

/** Goes from the sale's page to "I have paid". Gives the order's code. */
async function order(buyer, person) {
  await buyer.join();
  await buyer.reaches("choosing");
  await buyer.follow("#hold");
  await buyer.reaches("order_form");
  await sendForm(buyer, person);
  await buyer.reaches("order_pay");
  const [pix, code] = [parsePix(await buyer.text("#pix-code")), await buyer.text("#code")];
  assert.deepEqual([pix.pixKey, pix.transactionAmount], [PIX_KEY.key, 899.9]);
  await buyer.follow("#claim-button");
  await buyer.reaches("order_review");
  return code;
}

async function find(support, text) {
  await support.tap('#bar [href="#/people"]');
  await fill(support, { "Buscar pessoa, pedido ou pagamento": text });
  await press(support, "Buscar");
}

test("an owner sets up a shop and sells out a drop, support settles a late payment, and the owner exports the orders", async (t) => {
  const vez = await startHttpsVez(t, { env: { VEZ_ADMIN_KEY: undefined, VEZ_SHOP_KEY: undefined } });
  const link = await vez.ownerLink();
  assert.ok(link.startsWith(`${vez.url}/admin#link=`), link);
  const owner = await visit(t, link, { ...IN_BRAZIL, viewport: LAPTOP });
  await fill(owner, { "Seu nome": "Olga", "E-mail": "olga@aurora.example", ...NEW_PASSWORD });
  await press(owner, "Criar conta");

  await fill(owner, { "Nome da loja": "Loja Aurora", Cor: "#cc420c" });
  const logo = await upload(owner, "Logo", "logo");
  await owner.inspectLayout("first-shop");
  await press(owner, "Salvar e continuar");
  await press(owner, "Chave Pix");
  await fill(owner, { "Sua chave Pix": PIX_KEY.key, "Titular da conta": PIX_KEY.name, Cidade: PIX_KEY.city });
  await confirm(owner, "Salvar");
  await owner.sees("#connections", "Em uso");
  await open(owner, "Próximo: Canais");
  await open(owner, "Próximo: Nova venda");

  await fill(owner, { Título: "Tênis Aurora" });
  await press(owner, "Começar o rascunho");
  await owner.sees("#checklist");
  for (const [key, value] of Object.entries({ name: "Tamanho 42", price: "899,90", stock: "1" })) await owner.page.fill(`[name="items[0].${key}"]`, value);
  const picture = await upload(owner, "Foto", "image");
  await owner.sees("#to-checklist", "Pronta para publicar");
  await suitsPhone(owner, "a draft");
  await press(owner, "Publicar");
  await confirm(owner, "Publicar");
  await owner.sees("#stock");

  await open(owner, "Equipe");
  await press(owner, "Convidar alguém");
  await fill(owner, { Nome: "Sara", "E-mail": "sara@aurora.example" });
  await owner.page.getByLabel("Função").selectOption({ label: "Atendimento" });
  await press(owner, "Gerar o link");
  const support = await visit(t, await takeSecret(owner), IN_BRAZIL);
  await fill(support, NEW_PASSWORD);
  await press(support, "Salvar e entrar");
  await support.sees("#sales", "Tênis Aurora");

  const page = `${vez.url}/s/tenis-aurora`;
  const ana = await visit(t, page, IN_BRAZIL);
  await ana.sees("#price", reais("899,90"));
  assert.deepEqual((await loadedImages(ana)).sort(), [logo, picture].sort());
  assert.equal(await ana.page.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol), "h2");
  const late = await order(ana, ANA);

  // The bank shows nothing from Ana, so the only pair goes to Bruno.
  await find(support, late);
  await press(support, `Marcar não pago: ${late}`);
  await confirm(support, "Marcar não pago");
  const bruno = await visit(t, page, IN_BRAZIL);
  const paid = await order(bruno, BRUNO);
  await find(support, "bruno");
  await press(support, `Marcar pago: ${paid}`);
  await confirm(support, "Marcar pago");
  await bruno.wake();
  await bruno.reaches("order_paid");
  await open(owner, "Vendas");
  await owner.sees("#sales", "Esgotado");

  // Then her Pix arrives.
  await find(support, "conceicao");
  await press(support, `Registrar pagamento: ${late}`);
  await fill(support, { "Referência do pagamento": "E2E-7731", "Valor recebido": "899,90" });
  await press(support, "Registrar");
  await support.sees("dialog .note", "Pago tarde demais");
  await confirm(support, "Fechar");
  await suitsPhone(support, "a person's story");
  await press(support, `Marcar como reembolsado: ${late}`);
  await confirm(support, "Marcar como reembolsado");
  await support.sees(".order-refunds", /E2E-7731.*Devolvido/);
  await support.inspectLayout("first-late-payment");

  await open(owner, "Tênis Aurora");
  await owner.tap("#tab-orders");
  await owner.tap("#export");
  await owner.page.getByLabel("Quais pedidos").selectOption({ label: "Todos, inclusive os não pagos" });
  const [, ...rows] = (await download(owner, "Baixar")).text.trim().split(/\r?\n/);
  assert.equal(rows.length, 2);
  assert.match(rows[0], new RegExp(`^${late};expired;;${ANA.name};.*;"899,90";"899,90";BRL;pix;`));
  assert.match(rows[1], new RegExp(`^${paid};paid;.*;${BRUNO.name};.*;"899,90";"0,00";BRL;pix;`));

  await open(owner, "Equipe");
  await open(owner, "Atividade");
  await owner.sees("#activity tbody", new RegExp(`Exportou os pedidosOlga.*Marcou um reembolso como feito${late}Sara.*Marcou pedidos como pagos${paid}Sara.*Publicou uma vendaOlga`));
  await owner.inspectLayout("first-activity");
});
