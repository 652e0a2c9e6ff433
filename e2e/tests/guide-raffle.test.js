// The guide to a raffle, from an empty folder.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { askForPix, comesTo, markPaid, publish, setUpShop, startDraft } from "../support/guide-steps.js";
import { followGuide } from "../support/guide.js";
import { fromNow, until } from "../support/lifetime.js";
import { ANA, BRUNO, linkIn } from "../support/pix-key.js";
import { startSmtp } from "../support/smtp.js";

/** Ten in the morning, this many days from today in São Paulo. */
const inDays = (days) => `${fromNow(days * 86_400 - 3 * 3_600).slice(0, 10)}T10:00`;

followGuide("two people enter a raffle, and the one who is drawn first buys the pair", { en: "shop/raffle.md", pt: "loja/sorteio.md" }, "en", async (t, guide) => {
  const login = { user: "aurora", password: "a mail password" };
  const smtp = await startSmtp(t, { login });
  const mail = async ({ email }, nth) => (await smtp.received(nth, ({ to }) => to === email))[nth - 1];
  const owner = await setUpShop(t, guide, { pix: true, mail: { smtp, login } });

  await startDraft(guide, owner, "raffle", "Aurora Eclipse");
  await guide.fill(owner, { "item.name": guide.typed("Size 42", "Tamanho 42"), "item.price": guide.typed("899.90", "899,90"), "item.stock": guide.typed("1"), "setting.waitlist.draw_at": inDays(1) });
  await publish(guide, owner);

  const outsider = await guide.phone(await guide.addressOf(owner, "sale.fairness"));
  await outsider.sees("p:has(#draw-hash)", guide.bold("page:fairness-hash"));
  const fingerprint = await outsider.text("#draw-hash");

  const people = [ANA, BRUNO];
  for (const person of people) {
    const tab = await guide.phone(await guide.addressOf(owner, "sale.page"));
    await tab.page.fill("#email", person.email);
    await tab.page.check("#consent");
    await guide.follow(tab, "page:raffle-button");
    await tab.page.goto(linkIn(await mail(person, 1)));
    await guide.follow(tab, "page:raffle-confirm-button");
    await tab.sees("#number", String(people.indexOf(person) + 1));
    if (person === ANA) await guide.picture(tab, "raffle-entered");
    await tab.page.close();
    await mail(person, 2);
  }
  await owner.sees("#raffle", guide.bold("raffle.title"));
  await owner.sees("#raffle [data-key]", new RegExp(`2\\s*${guide.word("raffle.units.one")}`));
  await guide.picture(owner, "raffle-entries", { part: "#raffle" });

  await guide.open(owner, "tab.settings");
  await guide.fill(owner, { "setting.waitlist.draw_at": inDays(-1) });
  await guide.press(owner, "settings.save");
  await guide.confirm(owner, "change.draws.confirm");

  const tabs = await Promise.all(people.map(async (person) => guide.phone(linkIn(await mail(person, 3)))));
  const scenes = await Promise.all(tabs.map(({ page }) => page.getAttribute("main", "data-scene")));
  assert.deepEqual(scenes.toSorted(), ["entry_offer", "entry_waiting"]);
  const won = scenes.indexOf("entry_offer");
  const winner = tabs[won];
  await tabs[1 - won].seesPosition(1);
  await guide.picture(winner, "raffle-offer");
  await guide.follow(winner, "page:offer-accept");
  const code = await askForPix(guide, winner, people[won], 899.9);
  await guide.follow(winner, "page:order-claim");
  await guide.open(owner, "tab.orders");
  await markPaid(guide, owner, people[won], code);
  await comesTo(winner, "order_paid");

  await until("the audit has run", async () => (await outsider.page.reload(), outsider.page.isVisible("#check")));
  await outsider.page.fill("#number", String(won + 1));
  await guide.follow(outsider, "page:fairness-check");
  await outsider.sees("#outcome", /1 (of|de) 2/);
  await outsider.sees('#verdict[data-findings="0"]');
  assert.equal(createHash("sha256").update(await outsider.text("#seed")).digest("hex"), fingerprint);
});
