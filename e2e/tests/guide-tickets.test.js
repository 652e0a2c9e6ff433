// The guide to tickets, from an empty folder. door.test.js has the page's own camera.
import { scan } from "../support/camera.js";
import { askForPix, comesTo, invite, markPaid, publish, setUpShop, startDraft } from "../support/guide-steps.js";
import { followGuide } from "../support/guide.js";
import { ANA } from "../support/pix-key.js";

followGuide("tickets are sold at the first lot's prices, and each gets in once", { en: "shop/tickets.md", pt: "loja/ingressos.md" }, "en", async (t, guide) => {
  const owner = await setUpShop(t, guide, { pix: true });
  const types = [guide.typed("Full", "Inteira"), guide.typed("Half", "Meia")];

  await startDraft(guide, owner, "tickets", "Festival Aurora");
  await guide.fill(owner, { "item.name": types[0] });
  await guide.press(owner, "item.add");
  await guide.fill(owner, { "item.name": types[1], "item.stock": guide.typed("200") });
  await guide.press(owner, "quota.add");
  await guide.fill(owner, { "quota.id": guide.typed("floor", "pista"), "quota.size": guide.typed("500") });
  for (const name of types) await owner.page.getByRole("checkbox", { name }).check();
  async function addLot(fields, prices) {
    await guide.press(owner, "lot.add");
    await guide.fill(owner, fields);
    for (const [index, price] of prices.entries()) await owner.page.locator(".lot-prices").last().getByLabel(types[index]).fill(guide.typed(price));
  }
  await addLot({ "lot.name": guide.typed("Early", "1º lote"), "lot.size": guide.typed("100") }, ["200", "100"]);
  await addLot({ "lot.name": guide.typed("Regular", "2º lote") }, ["260", "130"]);
  await owner.sees("#to-checklist", guide.word("draft.ready"));
  await guide.picture(owner, "tickets-lots", { part: "#quota-fields" });
  await publish(guide, owner);

  const ana = await guide.phone(await guide.addressOf(owner, "sale.page"));
  await ana.sees("#lot-1", /130.00/);
  await guide.follow(ana, "page:join-button");

  // The invitation comes early, to pass the buyer's wait.
  const door = await invite(guide, owner, "Davi", guide.bold("role.door"));
  await door.sees("#camera", guide.bold("door.scan"));
  await owner.page.goBack();

  await comesTo(ana, "choosing");
  for (const name of types) await ana.page.getByRole("spinbutton", { name }).fill("1");
  await guide.follow(ana, "page:choose-button");
  const code = await askForPix(guide, ana, ANA, 300);
  await guide.follow(ana, "page:order-claim");
  await guide.open(owner, "tab.orders");
  await markPaid(guide, owner, ANA, code);
  await comesTo(ana, "order_paid");
  await guide.picture(ana, "tickets-ticket");

  await guide.press(door, "door.search");
  await door.page.getByRole("searchbox").fill("ana");
  await guide.press(door, "door.admit", `${code}, 1`);
  await door.sees("#result", guide.bold("result.admitted"));
  await door.sees("#admissions", guide.word("door.count.one"));
  await guide.picture(door, "tickets-door");

  await door.page.goto(await scan(ana, "#ticket-1 svg"));
  await door.sees("#result", guide.bold("result.already_admitted"));
  await door.page.goto(await scan(ana, "#ticket-2 svg"));
  await door.sees("#result", guide.word("result.valid"));
  await guide.press(door, "door.admit");
  await door.sees("#admissions", "2");
});
