// The guide to a restaurant, from an empty folder.
import { scan } from "../support/camera.js";
import { press } from "../support/dashboard.js";
import { comesTo, invite, publish, setUpShop, startDraft } from "../support/guide-steps.js";
import { followGuide } from "../support/guide.js";

followGuide("a guest joins by the poster, and gets the table that is freed", { en: "shop/restaurant.md", pt: "loja/restaurante.md" }, "en", async (t, guide) => {
  const owner = await setUpShop(t, guide);
  await startDraft(guide, owner, "restaurant", "Cantina da Nona");
  for (const field of await guide.field(owner, "hosted:item.stock").all()) await field.fill(guide.typed("1"));
  await publish(guide, owner);
  const poster = await guide.addressOf(owner, "host.poster");
  const host = await invite(guide, owner, "Rita", guide.bold("role.door"));

  for (const size of ["2", "4", "6"]) {
    await host.page.locator("#tables button", { hasText: guide.bold("host.table.walk_in") }).first().click();
    await host.sees("dialog");
    await press(host, size);
    await host.sees("#last-step", new RegExp(`${size}\\.`));
  }

  const ana = await guide.phone(poster);
  await ana.page.goto(await scan(ana, "#qr"));
  await ana.page.check("#size-2");
  await ana.page.fill("#name", "Ana");
  await ana.page.fill("#phone", "(11) 98765-4321");
  await guide.follow(ana, "page:party-form-button");
  await ana.seesPosition(1);
  await guide.picture(ana, "restaurant-guest");
  await guide.press(host, "host.add");
  await host.page.getByLabel(guide.word("host.name"), { exact: true }).fill("Bruno");
  await host.page.getByRole("radio", { name: "3", exact: true }).check();
  await press(host, guide.word("host.add.confirm"));

  await host.page.locator("#show-seated", { hasText: guide.bold("host.seated") }).click();
  await guide.press(host, "host.free", guide.word("host.number").replace("{number}", "1"));
  await host.sees("#undo", guide.bold("host.undo"));
  await host.page.locator("#show-waiting", { hasText: guide.bold("host.waiting") }).click();
  await host.sees(".party:has-text('Ana')", guide.bold("host.state.to_call"));
  await guide.picture(host, "restaurant-host");
  await guide.press(host, "host.called_them", "Ana");
  await comesTo(ana, "party_called");
  await guide.press(host, "host.seat", "Ana");
  await comesTo(ana, "party_seated");

  await guide.open(host, "summary.link");
  await host.sees("main", new RegExp(`${guide.word("summary.guests")}\\s*14`));
});
