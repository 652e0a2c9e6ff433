// The steps that the shop's guides share. Each takes a guide from guide.js.
import assert from "node:assert/strict";
import { parsePix } from "pix-utils";
import { PASSWORD, confirm, fill, press, takeSecret } from "./dashboard.js";
import { until } from "./lifetime.js";
import { PIX_KEY } from "./pix-key.js";
import { startEmptyVez } from "./vez.js";

export const START = { en: "shop/start.md", pt: "loja/comece.md" };

/** The environment of someone who has only typed `vez serve`. */
export const NO_KEYS = { VEZ_ADMIN_KEY: undefined, VEZ_SHOP_KEY: undefined };

/** Opens the link that the server printed, and gives the owner's tab. */
export async function makeAccount(start, vez, options) {
  const owner = await start.laptop(await vez.ownerLink(), options);
  await start.fill(owner, { "link.your_name": "Olga", "member.email": "olga@aurora.example", "account.new_password": PASSWORD, "account.again": PASSWORD });
  await start.press(owner, "link.create");
  await start.fill(owner, { "shop.name": start.typed("Loja Aurora"), "shop.color": "#cc420c" });
  await start.field(owner, "shop.country").selectOption("BR");
  return owner;
}

/** Leaves the form open, for its picture. */
export async function typePixKey(start, owner) {
  await start.press(owner, "via.pix_key");
  await start.fill(owner, { "connect.pix_key.key": PIX_KEY.key, "connect.pix_key.name": PIX_KEY.name, "connect.city": PIX_KEY.city });
}

async function addEmail(start, owner, smtp, { user, password }) {
  await start.open(owner, "setup.channels");
  await start.press(owner, "via.email");
  await start.field(owner, "connect.smtp.security").selectOption("none");
  await start.fill(owner, { "connect.email.from": "Loja Aurora <fila@aurora.example>", "connect.smtp.host": smtp.host, "connect.smtp.port": smtp.port, "connect.username": user, "connect.password": password });
  await start.confirm(owner, "save");
  await start.press(owner, "trial.send", "email");
  await owner.sees("dialog");
  await start.press(owner, "trial.send");
  await smtp.received(1, ({ to }) => to === "olga@aurora.example");
  await owner.sees("dialog", start.word("trial.works"));
  await confirm(owner, start.word("dismiss"));
}

/** Follows the first guide from an empty folder, and gives the owner's tab. `mail` has an `smtp` server and its `login`. */
export async function setUpShop(t, guide, { pix = false, mail } = {}) {
  const start = guide.turnTo(START);
  const owner = await makeAccount(start, await startEmptyVez(t, NO_KEYS));
  await start.press(owner, "shop.save_and_go");
  await owner.page.waitForURL(/payments$/);
  if (pix) {
    await typePixKey(start, owner);
    await start.confirm(owner, "save");
  }
  if (mail) await addEmail(start, owner, mail.smtp, mail.login);
  await start.open(owner, "sales.title");
  return owner;
}

export async function startDraft(guide, owner, kind, title) {
  await guide.open(owner, "new.title");
  await owner.page.getByRole("radio", { name: new RegExp(`^${guide.bold(`kind.${kind}`)}`) }).check();
  await guide.fill(owner, { "setting.title": guide.typed(title) });
  await guide.press(owner, "new.submit");
  await owner.sees("#checklist");
}

export async function publish(guide, owner) {
  await guide.press(owner, "publish.button");
  await guide.confirm(owner, "publish.button");
}

/** The owner invites someone, who chooses a password on a phone. Gives that phone's tab. */
export async function invite(guide, owner, name, role, options) {
  await owner.tap('#bar [href="#/team"]');
  await press(owner, guide.word("member.invite"));
  await owner.sees("dialog");
  await fill(owner, { [guide.word("member.name")]: name, [guide.word("member.email")]: `${name.toLowerCase()}@aurora.example` });
  await owner.page.getByLabel(guide.word("member.role")).selectOption({ label: role });
  await press(owner, guide.word("member.make_link"));
  const member = await guide.phone(await takeSecret(owner), options);
  await fill(member, { [guide.word("account.new_password")]: PASSWORD, [guide.word("account.again")]: PASSWORD });
  await press(member, guide.word("link.submit"));
  return member;
}

/** Waits for a scene, without waiting for the page's next poll. */
export async function comesTo(tab, scene) {
  await until(`the page is at ${scene}`, async () => {
    await tab.wake();
    return tab.page.locator(`main[data-scene="${scene}"]`).waitFor({ timeout: 500 }).then(() => true, () => false);
  });
  await tab.reaches(scene);
}

/** Sends the order's form, and checks that the Pix code pays `amount` to the shop. Gives the order's code. */
export async function askForPix(guide, buyer, { name, email }, amount) {
  await buyer.reaches("order_form");
  await buyer.page.fill("#name", name);
  await buyer.page.fill("#email", email);
  await guide.follow(buyer, "page:pay-pix");
  await buyer.reaches("order_pay");
  const { pixKey, transactionAmount } = parsePix(await buyer.text("#pix-code"));
  assert.deepEqual([pixKey, transactionAmount], [PIX_KEY.key, amount]);
  return buyer.text("#code");
}

/** In the Orders tab. */
export async function markPaid(guide, owner, { name }, code) {
  await owner.sees(".orders li", code);
  await guide.press(owner, "mark.paid", `${name}, ${code}`);
  await guide.confirm(owner, "mark.paid");
}
