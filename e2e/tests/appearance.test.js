import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { ILLUSTRATED, PICTURES, loadedImages } from "../support/pictures.js";
import { sizes, startVez } from "../support/vez.js";

const items = sizes({ 38: 5, 39: 5, 40: 5, 41: 5, 42: 5, 43: 5 });

const PAGE_BUDGET_BYTES = 30_000;

test("the page speaks the browser's language, or else the shop's", async (t) => {
  const vez = await startVez(t, { items });
  for (const [locale, lang, heading] of [
    ["en-GB", "en", "The line is open"],
    ["pt-PT", "pt-BR", "A fila está aberta"],
    ["es-AR", "es", "La fila está abierta"],
    ["de-DE", "pt-BR", "A fila está aberta"],
  ]) {
    const visitor = await visit(t, vez.page, { locale });
    assert.deepEqual([await visitor.page.getAttribute("html", "lang"), await visitor.text("#heading")], [lang, heading]);
  }
});

test("switching the language keeps the place, and the choice lasts", async (t) => {
  const vez = await startVez(t, { items });
  await vez.pause();
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.follow('footer a[lang="es"]');
  await ana.sees("#heading", "Estás en la fila");
  await ana.inspect("waiting-es");
  await ana.follow('footer a[lang="pt-BR"]');
  await ana.sees("#heading", "Você está na fila");
  assert.equal(await ana.text("#number"), "1");
  await ana.inspect("waiting-pt");

  await vez.resume();
  await ana.sees("#heading", "É a sua vez");
  await ana.inspect("choosing-pt");
  await ana.choose(42);
  await ana.sees("#heading", "Reservado para você");
  await ana.inspect("checkout-pt");
  await vez.startPayment(await ana.text("#code"));
  await ana.page.reload();
  await ana.inspect("paying-pt");
  await ana.follow('footer a[lang="es"]');
  await ana.inspect("paying-es");
});

test("markup in a title or a name stays text, as served and as updated", async (t) => {
  const markup = `<script>console.error("ran")</script><img src=x>"'&amp;`;
  const settings = { title: markup, description: markup, brand: { name: markup }, items: [{ id: "a", name: markup, stock: 1 }] };
  const vez = await startVez(t, settings);
  await vez.pause();
  const ana = await visit(t, vez.page);
  const showsAsText = async (...selectors) => {
    for (const selector of selectors) assert.equal(await ana.page.textContent(selector), markup);
    assert.ok((await ana.page.title()).endsWith(markup));
    assert.equal(await ana.page.locator("body script, body img").count(), 0);
  };

  await showsAsText("h1", "header span", ".description");
  await ana.join();
  await ana.want("a");
  await showsAsText("h1", "#want-a b");
  await vez.resume();
  await ana.reaches("choosing");
  await showsAsText("h1", ".option b");
  await ana.inspect("choosing-long-names");
  await ana.choose("a");
  await showsAsText("h1", "#items b");
});

test("a shop brings its own logo, picture, template and wording", async (t) => {
  const files = {
    ...PICTURES,
    "templates/footer.html": '<footer id="ours">{{ t("help") }}</footer>',
    "templates/en.ftl": "join-button = Count me in\nhelp = Questions? Ask at the counter.\n",
    "templates/pt-BR.ftl": "help = Dúvidas? Pergunte no balcão.\n",
    "templates/es.ftl": "help = ¿Dudas? Pregunta en el mostrador.\n",
  };
  const config = { assets: "assets", templates: "templates" };
  const vez = await startVez(t, { ...ILLUSTRATED, items }, { config, files });
  const ana = await visit(t, vez.page);

  assert.deepEqual(await loadedImages(ana), ["/assets/logo.svg", "/assets/aurora%20one.svg"]);
  await ana.sees("#ours", "Questions? Ask at the counter.");
  await ana.sees("#join-button", "Count me in");
  await ana.sees("#heading", "The line is open");
});

test("a shop's own font may load from its assets", async (t) => {
  const files = {
    "assets/brand.woff2": "Not a real font: it is enough that the browser may ask for it.",
    "templates/head.html": '<style>@font-face { font-family: Brand; src: url("/assets/brand.woff2") } h1 { font-family: Brand }</style>',
  };
  const vez = await startVez(t, { items }, { config: { assets: "assets", templates: "templates" }, files });
  const ana = await visit(t, vez.page);
  const status = await ana.page.evaluate(async () => {
    await document.fonts.load("1em Brand").catch(() => {});
    return performance.getEntriesByType("resource").find(({ name }) => name.endsWith(".woff2"))?.responseStatus;
  });
  assert.equal(status, 200);
});

test("a dark brand stays readable", async (t) => {
  const brand = { color: "#e8c15a", background: "#101018" };
  const vez = await startVez(t, { items, brand, description: "Limited edition. One pair per person." });
  await vez.pause();
  const ana = await visit(t, vez.page);
  await ana.join();
  await ana.want(42);
  await ana.inspect("waiting-dark");
  await vez.resume();
  await ana.reaches("choosing");
  await ana.inspect("choosing-dark");
});

test("the waiting page, with its style, script and icon, weighs under 30 KB on the wire", async (t) => {
  const vez = await startVez(t, { items });
  await vez.pause();
  const ana = await visit(t, vez.page);
  await ana.join();

  // The same cookies in a browser with nothing cached.
  const storageState = await ana.page.context().storageState();
  const { page } = await visit(t, "about:blank", { storageState });
  const requests = [];
  page.on("request", (request) => request.resourceType() === "fetch" || requests.push(request));
  await page.goto(vez.page);
  await page.waitForSelector("#wants");
  // A browser with no window has no use for the icon, so it is asked for here.
  await page.evaluate(() => Object.assign(new Image(), { src: document.getElementById("icon").href }).decode());

  const weights = {};
  for (const request of requests) {
    const { responseHeadersSize, responseBodySize } = await request.sizes();
    weights[new URL(request.url()).pathname] ??= responseHeadersSize + responseBodySize;
  }
  const total = Object.values(weights).reduce((sum, bytes) => sum + bytes);
  t.diagnostic(`${total} bytes, headers included: ${JSON.stringify(weights)}`);
  assert.deepEqual(Object.keys(weights).sort(), ["/s/drop", "/static/icon.svg", "/static/page.css", "/static/page.js"]);
  assert.ok(total < PAGE_BUDGET_BYTES, `${total} bytes`);
});
