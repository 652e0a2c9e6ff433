// The dashboard's translation of what the server says. No browser is needed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cause, fieldLabel } from "../../web/dashboard/lib/causes.js";
import { loadWords } from "../../web/dashboard/lib/words.js";
import assembled from "../../web/dashboard/locales/causes/assembled.js";
import { FIELDS, MESSAGES, PHRASES } from "../../web/dashboard/locales/causes/index.js";
import { REPOSITORY } from "../support/programs.js";
import { rustFiles, textsIn } from "../support/rust-texts.js";
import { startVez } from "../support/vez.js";

/** Where the messages for operators are written. */
const SOURCES = [
  ...["app", "config", "contact", "core", "engine", "http", "notify", "pay"].map((name) => `vez-${name}/src`),
  "vez-store/src/journal.rs",
];

/** Files whose texts never reach the dashboard, by the start of their path. */
const OTHER_FILES = {
  "visitors and shops read them": [
    ...["admission/", "checkout.rs", "orders/form.rs", "orders/paying.rs", "site.rs", "turnstile.rs", "unmatched_payments.rs"].map((name) => `vez-app/src/${name}`),
    ...["pages/", "access.rs", "redirect.rs", "api/gate.rs", "api/paying.rs"].map((name) => `vez-http/src/${name}`),
    ...["checks.rs", "identity.rs"].map((name) => `vez-core/src/admission/${name}`),
  ],
  "only the configuration file can cause them": ["vez-config/src/yaml.rs", "vez-config/src/folders.rs", "vez-config/src/gate.rs", "vez-app/src/theme/"],
  "only the log shows them": ["vez-app/src/journal/archive.rs", "vez-core/src/checkpoint.rs"],
  "only the command line shows them": ["vez-app/src/sheets/table.rs"],
  "they describe the API, the metrics or the node's health": ["vez-http/src/api/openapi.rs", "vez-http/src/api/metrics.rs", "vez-engine/src/heartbeat.rs"],
  "the dashboard words an alert from its code": ["vez-core/src/figures/view.rs"],
};

/** Single texts that never reach it, by their start. */
const OTHER_TEXTS = {
  "only a request that the dashboard never makes can cause them": ["unknown parameter;", "the body is not", "the body must be", "the path is not", "here it must be random", "this route takes only", "must be like 0:name", "add can only be", "cannot go with items, quantity, min"],
  "they are for the command line or the log": ["start `vez serve`", "name one of these", "run this with", "cannot read it:", "cannot read the file:", "the record of the configuration", "the lease ", "the snapshot has", "a task that is due"],
  "only visitors read them": ["the number of changes to one place", "the store is nearly full"],
  "only the configuration file can cause them": ["${ must be", "the environment variable"],
  "they are a part that the translation leaves out": ["the shop key or ", "a number with a point"],
  "they are a new draft's names, already in the shop's language": ["Table for", "Mesa para"],
  "they are for programs": ["a las", "invite code", "not verified", "attachment;", "vapid t="],
};

const CATALOGUES = [MESSAGES, ...Object.values(PHRASES)];
const unquoted = (key) => key.replaceAll('"{}"', "{}");
const isOneOf = (exceptions, text) => Object.values(exceptions).some((starts) => starts.some((start) => text.startsWith(start)));

/** Two words in a row. Lists of headings and HTTP's own values are not sentences. */
const isSentence = (text) => /[a-z'`][,;:]? [a-z`]/i.test(text) && !/\||charset=|max-age|-src /i.test(text);

/** Signs of the file, the command line or the API. */
const JARGON = /`|--|YAML|\?force|Retry-After|Idempotency|\b[a-z]+_[a-z]+\b|\bvez [a-z]+ (keys|test)/;

/** Gives lib/words.js the little of a browser that it needs. */
async function speak(t, language) {
  Object.assign(globalThis, { document: { documentElement: {} } });
  Object.defineProperty(globalThis, "navigator", { value: { languages: [language] }, configurable: true });
  const files = t.mock.method(globalThis, "fetch", async (path) => new Response(readFileSync(join(REPOSITORY, "web/dashboard", path.replace("admin/", "")))));
  await loadWords(language);
  files.mock.restore();
}

test("every key of the catalogue is in the server's source", () => {
  const texts = new Set(rustFiles([...SOURCES, "vez-store/src/error.rs"]).flatMap(textsIn).map(unquoted));
  const keys = CATALOGUES.flatMap(Object.keys).filter((key) => !(key in assembled));
  assert.deepEqual(keys.filter((key) => !texts.has(unquoted(key))), []);
});

test("every sentence that the server has for an operator is in the catalogue", () => {
  const keys = new Set(CATALOGUES.flatMap(Object.keys).map(unquoted));
  const files = rustFiles(SOURCES).filter((file) => !isOneOf(OTHER_FILES, file));
  const sentences = files.flatMap((file) => textsIn(file).filter(isSentence).map((text) => ({ file, text })));
  assert.ok(sentences.length > 400);
  const missing = sentences.filter(({ text }) => !keys.has(unquoted(text)) && !isOneOf(OTHER_TEXTS, text));
  assert.deepEqual(missing.map(({ file, text }) => `${file}: ${text}`), []);
});

test("translations use their message's values alike, and no jargon", () => {
  const valuesOf = (text) => [...text.matchAll(/\{(\d)(?:\|(\w+))?\}/g)].map(([, index, format = ""]) => [Number(index), format]).sort();
  for (const [key, [portuguese, spanish, english = key]] of CATALOGUES.flatMap(Object.entries)) {
    assert.deepEqual(valuesOf(spanish), valuesOf(portuguese), key);
    for (const [index, format] of [portuguese, english].flatMap(valuesOf)) {
      assert.ok(index < key.split("{}").length - 1 && ["", "number", "size", "cause", ...Object.keys(PHRASES)].includes(format), key);
    }
    for (const text of [portuguese, spanish, english]) assert.doesNotMatch(text, JARGON);
  }
  for (const [key, labels] of Object.entries(FIELDS)) assert.equal(labels.length, 3, key);
});

test("every message is translated by its own entry, alone and after a heading", async (t) => {
  await speak(t, "es");
  const sample = (format) => (format === "cause" ? "the file is empty" : Object.keys(PHRASES[format] ?? { 7: 0 })[0]);
  const shown = (format) => ({ cause: "el archivo está vacío", size: "0,01\u00a0kB" })[format] ?? Object.values(PHRASES[format] ?? [[0, "7"]])[0][1];
  for (const [key, [, spanish]] of Object.entries(MESSAGES)) {
    const text = key.split("{}").reduce((whole, piece, at) => whole + sample(spanish.match(`\\{${at - 1}\\|(\\w+)`)?.[1]) + piece);
    const expected = spanish.replace(/\{\d(?:\|(\w+))?\}/g, (_, format) => shown(format));
    assert.equal(cause(text), expected);
    assert.equal(cause(`Dato: ¿cuál?: ${text}`), `Dato: ¿cuál?: ${expected}`);
  }
});

test("fields get their labels, and people's own values stay as they are", async (t) => {
  await speak(t, "pt-BR");
  assert.equal(fieldLabel("items[1].price"), "Item 2 · Preço");
  assert.equal(fieldLabel("quotas[0].lots[2].prices.name"), "Cota 1 · Lote 3 · Preços · name");
  assert.equal(fieldLabel("Tam. (cm)"), "Tam. (cm)");
  assert.equal(fieldLabel("constructor"), "constructor");
  assert.equal(cause('the sale has no item "{1} $& \\"x\\": is required"'), 'a venda não tem o item “{1} $& "x": is required”');
  assert.equal(cause("the number of entries is limited to 1000000"), "o limite para o número de inscrições é 1.000.000");
  assert.equal(cause("the sale is halted: its journal has no beginning"), "a venda foi interrompida: falta o começo do diário");

  const long = ["the sale is halted: ".repeat(50_000), ": ".repeat(500_000), `"${'" and "'.repeat(100_000)}`];
  for (const unknown of ["", "title: a newer server's words", "there is no such planet", ...long]) assert.ok(cause(unknown) === unknown);

  await speak(t, "en");
  assert.equal(cause("closes_at: must be later than opens_at"), `${fieldLabel("closes_at")}: must be later than the sale’s opening`);
  assert.equal(cause("the statement cannot be read: line 2: a file has at most 2097152 bytes"), "the statement cannot be read: line 2: a file has at most 2\u00a0MB");
});

test("what the real server says of bad input comes out in Portuguese", async (t) => {
  const items = [{ id: "P", stock: 5, sold: 5, price: "10" }, { id: "M", stock: 5, sold: 5, price: "10" }];
  const config = { country: "BR", locale: "pt-BR", payments: { pix: { pix_key: { key: "pix@loja.example", name: "Loja", city: "Recife" } } } };
  const vez = await startVez(t, { currency: "BRL", items }, { config });
  await speak(t, "pt-BR");

  const send = async (method, path, body) => (await vez.request(method, `/v1/admin/${path}`, { as: "admin", body })).body;
  const refusal = async (...request) => (await send(...request)).detail;
  const setting = (patch) => refusal("PATCH", "sales/drop", patch);
  const item = (change) => setting({ items: [{ ...items[0], ...change }, items[1]] });
  const channel = (settings, name = "novo") => refusal("PUT", `channels/${name}`, settings);
  const method = (settings) => refusal("PUT", "payment-methods/novo", settings);
  const statement = (file) => refusal("POST", "sales/drop/orders/statement", file);
  const remark = async (file, list = "entries/import?dry_run=true") => {
    const body = await send("POST", `sales/drop/${list}`, file);
    const { problems, notes } = body.report ?? body;
    return [...problems, ...notes][0].text;
  };
  const row = (cells) => remark(`Nome;E-mail: qual?;Celular;Tamanho;Data\n${cells}\n`);
  const draft = async (list, settings) => {
    const [{ field, cause }] = (await send("PUT", "drafts/novo", { kind: "drop", settings }))[list];
    return `${field}: ${cause}`;
  };
  const tried = async (path, body = {}) => (await send("POST", `${path}/test`, body)).result;
  // The server itself stands in for a receiver that has no such address.
  await send("PUT", "channels/gancho", { webhook: { url: `${vez.url}/nada` } });
  await send("PUT", "payment-methods/cartao", { stripe: { secret_key: "sk_test_1", webhook_secret: "whsec_1", base_url: vez.url } });

  const cases = [
    [() => setting({ brand: { color: "laranja" } }), /: deve ser uma cor como #cc420c$/],
    [() => setting({ per_person: 0 }), /^Unidades por pessoa: deve ser de 1 a [\d.]+, e não 0$/],
    [() => setting({ per_person: 1.5 }), /: deve ser um número inteiro de 1 a [\d.]+, sem ponto nem vírgula$/],
    [() => setting({ per_person: "dois" }), /: deve ser um número inteiro/],
    [() => setting({ invite_only: "sim" }), /: deve ser sim ou não$/],
    [() => setting({ titel: "Tênis" }), /a configuração “titel” não existe; você quis dizer “title”\?$/],
    [() => setting({ time_zone: "America/Sao Paulo" }), /^Fuso horário: “America\/Sao Paulo” não é um fuso horário; .* America\/Sao_Paulo$/],
    [() => setting({ opens_at: "amanhã" }), /: “amanhã” não é uma data com horário/],
    [() => setting({ opens_at: "2090-01-02 10:00", closes_at: "2090-01-01 10:00" }), /: deve ser depois da abertura da venda$/],
    [() => setting({ checkout: { hold_time: "dez minutos" } }), /: “dez minutos” não é uma duração/],
    [() => setting({ line: { admit_rate: "rápido" } }), /: “rápido” não é um ritmo/],
    [() => setting({ waitlist: { quiet_hours: "noite" } }), /: “noite” não é um intervalo/],
    [() => setting({ waitlist: { draw_at: "2090-01-01 10:00" } }), /: um sorteio não tem fila/],
    [() => setting({ checkout_url: "loja.example" }), /: deve ser um endereço completo/],
    [() => setting({ currency: "XYZ" }), /^Moeda: deve ser uma destas opções: .*BRL/],
    [() => setting({ payments: ["boleto"] }), /: o meio de pagamento “boleto” não existe/],
    [() => setting({ quotas: [{ id: "pista", size: 50, items: ["GG"] }] }), /^Cota 1 · .*: o item “GG” não existe; as opções são P, M$/],
    [() => item({ price: "R$ 10" }), /^Item 1 · Preço: deve ser um preço como 899,90/],
    [() => item({ price: null }), /^Item 1 · Preço: campo obrigatório, pois a venda tem moeda/],
    [() => item({ id: "M" }), /: “M” já identifica outro item$/],
    [() => item({ stock: 2 }), /: passa do estoque de 2/],
    [() => draft("missing", { items: [{ id: "P", stock: 1 }] }), /^Título: campo obrigatório$/],
    [() => draft("warnings", { title: "Tênis", items: [{ id: "P", stock: 1 }] }), /: está em branco, /],
    [() => refusal("GET", "sales/outra/stats"), /^não foi possível encontrar esta venda$/],
    [() => refusal("PUT", "shop", { public_url: "loja" }), /^Endereço público: deve ser um endereço completo/],
    [() => refusal("POST", "pictures", "texto"), /^o arquivo não é uma imagem/],
    [() => refusal("POST", "users", { name: "Ana", email: "ana", role: "support" }), /^E-mail: deve ser um só endereço/],
    [() => refusal("POST", "people/search", { q: "a" }), /^Busca: deve ter de \d+ a \d+ caracteres$/],
    [() => remark(""), /^o arquivo está vazio$/],
    [() => remark("a;b\n1;2\n"), /^não há cabeçalho: .*“e-mail” ou “telefone”/],
    [() => remark("E-mail\nana@loja.example\n"), /^nenhuma coluna indica o item; escolha um item/],
    [() => row("Ana;ana@;;P;"), /^E-mail: qual\?: deve ser um só endereço/],
    [() => row("Ana;;1234;P;"), /^Celular: deve ser um número brasileiro com DDD/],
    [() => row("Ana;;5,51199E+12;P;"), /^Celular: a planilha abreviou este número/],
    [() => row("Ana;ana@loja.example;;GG;"), /^a venda não tem o item “GG”; os itens são P, M$/],
    [() => row("Ana;ana@loja.example;;;\nBia;bia@loja.example;;P;"), /^a linha não indica o item/],
    [() => row("Ana;ana@loja.example;;P;ontem"), /^Data: “ontem” não é uma data como/],
    [() => row("Ana;ana@loja.example;;P;12/25/2025"), /^Data: “12\/25\/2025” começa pelo mês, mas no idioma da loja o dia vem primeiro/],
    [() => remark("código;usos\nAMIGOS2027;1,5\n", "invites/import"), /^o número de usos deve ser inteiro/],
    [() => statement("a;b\n1;2\n"), /^não foi possível ler o extrato: não há cabeçalho: .*“valor” ou “crédito”/],
    [() => statement('Data;Valor\n01/02/2026;"10\n'), /^não foi possível ler o extrato: linha 2: há aspas/],
    [() => channel({}), /^escolha um tipo de canal$/],
    [() => channel({ webhook: { url: vez.url } }, "meu%20canal"), /^Nome: deve ter de 1 a 64 caracteres/],
    [() => channel({ email: { url: "smtp://127.0.0.1" } }), /Remetente: campo obrigatório$/],
    [() => channel({ email: { url: "correio", from: "fila@loja.example" } }), /Endereço: deve ser como smtp:/],
    [() => channel({ webhook: { url: vez.url, secret: "curto" } }), /Segredo: .*deixe em branco, e o Vez cria um$/],
    [() => method({ pix_key: { key: "minha chave", name: "Loja", city: "Recife" } }), /Chave: deve ser um e-mail, um telefone/],
    [() => method({ stripe: { secret_key: "pk_test_1", webhook_secret: "whsec_1", base_url: vez.url } }), /Chave secreta: esta é a chave publicável/],
    [() => tried("channels/gancho"), /^nada recebe webhooks/],
    [() => tried("payment-methods/cartao"), /^o provedor recusou a solicitação \(404\)$/],
    [() => tried("payment-methods/pix"), /^só um banco pode conferir uma chave\..*\n000201/],
  ];
  const wrong = [];
  for (const [provoke, expected] of cases) {
    const said = cause((await provoke()) ?? "it was accepted");
    if (!expected.test(said) || JARGON.test(said)) wrong.push(`${said} (expected ${expected})`);
  }
  assert.deepEqual(wrong, []);
});
