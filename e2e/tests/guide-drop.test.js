// The guides to setting up and to a drop, from an empty folder: over HTTPS, and only through the browser.
import assert from "node:assert/strict";
import { parsePix } from "pix-utils";
import { confirm, download, fill, press, suitsPhone } from "../support/dashboard.js";
import { NO_KEYS, START, askForPix, comesTo, invite, makeAccount, markPaid, publish, startDraft, typePixKey } from "../support/guide-steps.js";
import { followGuide } from "../support/guide.js";
import { OVER_HTTPS, startHttpsVez } from "../support/https.js";
import { until } from "../support/lifetime.js";
import { PICTURES, loadedImages } from "../support/pictures.js";
import { ANA, BRUNO, CARLA, PIX_KEY } from "../support/pix-key.js";

/** Uploads one of the demo's drawings as a PNG. Gives the path at which it is served. */
async function upload({ page }, field, name, drawing) {
  const canvas = await page.context().newPage();
  await canvas.setContent(`<div style="width: 600px">${PICTURES[`assets/${drawing}`]}</div>`);
  const buffer = await canvas.locator("svg").screenshot({ omitBackground: true });
  await canvas.close();
  await field.setInputFiles({ name: "foto.png", mimeType: "image/png", buffer });
  return until("the picture is uploaded", () => page.inputValue(`[name="${name}"]`));
}

async function setUp(start, vez) {
  assert.ok((await vez.ownerLink()).startsWith(`${vez.url}/admin#link=`));
  const owner = await makeAccount(start, vez, OVER_HTTPS);
  const logo = await upload(owner, start.field(owner, "shop.logo"), "logo", "logo.svg");
  await owner.inspectLayout("first-shop");
  await start.picture(owner, "start-shop", { height: 625 });
  await start.press(owner, "shop.save_and_go");
  await typePixKey(start, owner);
  await start.picture(owner, "start-pix", { part: "dialog" });
  await start.confirm(owner, "save");
  await owner.sees("#connections", start.word("connect.in_use"));
  await start.press(owner, "trial.check", "pix");
  assert.equal(parsePix(await owner.page.getByLabel(start.word("trial.pix_code")).inputValue()).pixKey, PIX_KEY.key);
  await confirm(owner, start.word("dismiss"));
  for (const next of ["setup/channels", "new"]) await owner.tap(`#next-step[href="#/${next}"]`);
  await start.open(owner, "sales.title");
  return { owner, logo };
}

followGuide("an owner sets up a shop, sells out a drop, and copies it", { en: "shop/drop.md", pt: "loja/drop.md" }, "pt", async (t, guide) => {
  const vez = await startHttpsVez(t, { env: NO_KEYS });
  const { owner, logo } = await setUp(guide.turnTo(START), vez);
  const [small, large] = [guide.typed("Size 41", "Tamanho 41"), guide.typed("Size 42", "Tamanho 42")];
  const price = guide.typed("899.90", "899,90");

  await startDraft(guide, owner, "drop", "Aurora One");
  const photo = await upload(owner, guide.field(owner, "setting.image"), "image", "aurora one.svg");
  await guide.fill(owner, { "item.name": small, "item.price": price, "item.stock": guide.typed("1") });
  await guide.press(owner, "item.add");
  await guide.fill(owner, { "item.name": large, "item.price": price, "item.stock": guide.typed("1") });
  await owner.sees("#to-checklist", guide.bold("draft.ready"));
  await suitsPhone(owner, "a draft");
  await guide.picture(owner, "drop-items", { part: ".card:has(#add-item)" });
  await publish(guide, owner);

  // All three join now, so that their waits after joining pass together.
  const address = await guide.addressOf(owner, "sale.page");
  const [ana, bruno, carla] = await Promise.all([ANA, BRUNO, CARLA].map(() => guide.phone(address, OVER_HTTPS)));
  await ana.sees("#price", price);
  assert.deepEqual((await loadedImages(ana)).sort(), [logo, photo].sort());
  assert.equal(await ana.page.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol), "h2");
  for (const buyer of [ana, bruno, carla]) await guide.follow(buyer, "page:join-button");
  const support = await invite(guide, owner, "Sara", guide.word("role.support"), OVER_HTTPS);
  await support.sees("#sales", "Aurora One");
  await owner.page.goBack();

  async function order(buyer, person, size) {
    await comesTo(buyer, "choosing");
    await buyer.page.getByRole("radio", { name: size }).check();
    await guide.follow(buyer, "page:choose-button");
    const code = await askForPix(guide, buyer, person, 899.9);
    if (buyer === ana) await guide.picture(buyer, "drop-pix");
    await guide.follow(buyer, "page:order-claim");
    await buyer.reaches("order_review");
    return code;
  }

  const first = await order(ana, ANA, large);
  await guide.open(owner, "tab.orders");
  await owner.sees(".orders li", guide.bold("order.to_check"));
  await guide.picture(owner, "drop-orders", { height: 620 });
  await markPaid(guide, owner, ANA, first);
  await comesTo(ana, "order_paid");

  // The examples under "Good to know". The bank shows nothing from Bruno, so the last pair goes to Carla.
  async function find(text) {
    await guide.open(support, "people.title");
    await fill(support, { [guide.word("people.find")]: text });
    await press(support, guide.word("people.search"));
  }
  const late = await order(bruno, BRUNO, small);
  await find(late);
  await guide.press(support, "mark.unpaid", late);
  await guide.confirm(support, "mark.unpaid");
  const last = await order(carla, CARLA, small);
  await find("carla");
  await guide.press(support, "mark.paid", last);
  await guide.confirm(support, "mark.paid");

  await find("araujo");
  await guide.press(support, "payment.button", late);
  await fill(support, { [guide.word("payment.reference")]: "E2E-7731", [guide.word("statement.amount")]: price });
  await press(support, guide.word("payment.confirm"));
  await support.sees("dialog .note", guide.bold("refund.too_late"));
  await confirm(support, guide.word("dismiss"));
  await suitsPhone(support, "a person's story");
  await guide.press(support, "refunds.resolve", late);
  await guide.confirm(support, "refunds.resolve");
  await support.sees(".order-refunds", new RegExp(`E2E-7731.*${guide.word("refund.made")}`));
  await support.inspectLayout("first-late-payment");
  await support.tap('#bar nav [href="#/"]');
  await support.sees("#sales", guide.word("stock.sold_out"));

  async function exported(which) {
    await guide.press(owner, "waitlist.export");
    if (which) await owner.page.getByLabel(guide.word("export.which")).selectOption(which);
    const { text } = await download(owner, guide.bold("export.confirm"));
    await owner.seesNo("dialog");
    return text.trim().split(/\r?\n/).slice(1);
  }
  // Where prices have a comma, cells are split by semicolons.
  const [separator, total, nothing] = price.includes(",") ? [";", '"899,90"', '"0,00"'] : [",", "899.90", "0.00"];
  const row = (code, state, { name }, refunded) => new RegExp(`^${[code, state, ".*", name, ".*", total, refunded, "BRL", "pix", ""].join(separator)}`);
  const toShip = await exported();
  assert.equal(toShip.length, 2);
  assert.match(toShip[0], row(first, "paid", ANA, nothing));
  assert.match(toShip[1], row(last, "paid", CARLA, nothing));
  assert.match((await exported("all"))[1], row(late, "expired", BRUNO, total));

  await guide.press(owner, "close.button");
  await guide.confirm(owner, "close.confirm");
  await owner.sees("#title", guide.word("state.closed"));

  await guide.open(owner, "tab.settings");
  await guide.press(owner, "copy.button");
  await guide.confirm(owner, "copy.confirm");
  await owner.page.getByText(guide.bold("draft.more"), { exact: true }).click();
  await guide.fill(owner, { "item.stock": 49, "setting.opens_at": "2099-03-01T10:00", "setting.shipping": 25 });
  await guide.field(owner, "person.address").check();
  await guide.press(owner, "rehearsal.run");
  await owner.sees("#outcome", /46.245.00/);
  await publish(guide, owner);
  await owner.sees("#title", guide.word("state.scheduled"));

  await owner.tap('#bar [href="#/team"]');
  await owner.page.getByRole("link", { name: guide.word("team.activity") }).click();
  const done = [["export_orders", "Olga"], ["resolve_refund", `${late}Sara`], ["mark_orders.paid", `${last}Sara`], ["publish_draft", "Olga"]];
  await owner.sees("#activity tbody", new RegExp(done.map(([action, who]) => guide.word(`action.${action}`) + who).join(".*")));
  await owner.inspectLayout("first-activity");
});
