// Accounts in the dashboard: links, roles, the second factor, keys and the activity.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { visit } from "../support/browser.js";
import { LAPTOP, PASSWORD, addMember, confirm, fill, operate, press, refusals, signIn, suitsPhone, takeSecret } from "../support/dashboard.js";
import { REPOSITORY } from "../support/programs.js";
import { sizes, startVez } from "../support/vez.js";

const SALES = { drop: { items: sizes({ 42: 2 }) }, show: { title: "Show", tickets: true, items: sizes({ floor: 5 }) }, play: { title: "Play", tickets: true, items: sizes({ seat: 5 }) } };

/** These change nothing, or are used all the time. */
const NOT_IN_ACTIVITY = ["add_party", "add_picture", "admit_ticket", "change_party", "get_consequences", "get_story", "put_draft", "search", "sign_out", "step_party", "undo_admission", "undo_step", "verify_pass"];

const startShop = (t) => startVez(t, undefined, { config: { sales: SALES } });
const sections = ({ page }) => page.locator("#bar nav a").allInnerTexts();
const sessionOf = ({ page }) => page.evaluate(() => sessionStorage.getItem("vez.session"));
const statusWith = async (vez, key, path = "/v1/admin/sales/drop/stats") => (await vez.request("GET", path, { as: key })).status;
const choose = ({ page }, label, option) => page.getByLabel(label, { exact: true }).selectOption({ label: option });

/** What an authenticator app shows, `ahead` periods from now. */
function codeOf(secret, ahead) {
  const bits = [...secret].map((letter) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0")).join("");
  const period = Buffer.alloc(8);
  period.writeBigInt64BE(BigInt(Math.floor(Date.now() / 30_000) + ahead));
  const hash = createHmac("sha1", Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2)))).update(period).digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

async function setPassword(tab, button, password = PASSWORD) {
  await fill(tab, { "New password": password, "Repeat the password": password });
  await press(tab, button);
}

describe("the team", { concurrency: 2 }, () => {
  test("the printed link makes the owner, who invites, changes, resets and removes someone", async (t) => {
    const vez = await startShop(t);
    const printed = await vez.ownerLink();
    const owner = await visit(t, printed, { viewport: LAPTOP, permissions: ["clipboard-read", "clipboard-write"], tolerate: refusals(404, 409) });
    await owner.sees("h1", "Welcome to Vez");
    assert.equal(owner.page.url(), `${vez.url}/admin`);
    await owner.inspect("team-first-owner");
    await fill(owner, { "Your name": "Olga", "E-mail": "olga@loja.example" });
    await setPassword(owner, "Create account");
    await owner.sees("#setup");
    assert.deepEqual(await sections(owner), ["Sales", "People", "Set-up", "Team"]);
    await owner.page.goto(printed);
    await owner.sees("h1", "This link no longer works");
    await press(owner, "Sign in");

    await owner.tap('#bar [href="#/team"]');
    await press(owner, "Invite someone");
    await fill(owner, { Name: "Sam <i>", "E-mail": "olga@loja.example" });
    await choose(owner, "Sales", "Only some");
    for (const sale of ["Show", "Play"]) await owner.page.getByLabel(sale, { exact: true }).check();
    await press(owner, "Make the link");
    await owner.sees('[name="email"][aria-invalid]');
    await owner.inspect("team-invite");
    await suitsPhone(owner, "the invitation");
    await fill(owner, { "E-mail": "sam@loja.example" });
    await press(owner, "Make the link");
    await owner.tap("dialog .copy button");
    await owner.sees("dialog button", "Copied");
    const link = await takeSecret(owner);
    assert.equal(await owner.page.evaluate(() => navigator.clipboard.readText()), link);
    await owner.sees("#members", /Sam <i>.*Support.*Play, Show.*Link not used yet/);
    await owner.inspect("team-members");
    await suitsPhone(owner, "the team");

    const sam = await visit(t, link, { tolerate: refusals(401, 403) });
    await sam.sees("#sign-in", /Hello, Sam <i>.*Your role: Support/);
    await setPassword(sam, "Save and sign in");
    await sam.sees("#sales", "Show");
    assert.doesNotMatch(await sam.text("#sales"), /Aurora/);
    assert.deepEqual(await sections(sam), ["Sales", "People"]);
    await sam.page.goto(`${vez.url}/admin#/team`);
    await sam.sees("#not-allowed");
    await sam.page.goto(`${vez.url}/admin#/sales/show`);
    await sam.sees("#title", "Show");
    await sam.page.goto(`${vez.url}/admin#/sales/drop`);
    await sam.sees("#not-allowed");
    await sam.seesNo("#trouble");

    await press(owner, "Edit: Sam <i>");
    await choose(owner, "Role", "Door or host");
    await confirm(owner, "Save");
    await sam.tap("#bar .brand");
    await sam.sees("#doors", /PlayShow|ShowPlay/);
    assert.deepEqual(await sections(sam), []);
    await sam.inspect("team-doors");

    await press(owner, "Reset access: Sam <i>");
    await press(owner, "Make the link");
    const second = await takeSecret(owner);
    await sam.tap("#doors a >> nth=0");
    await sam.sees("#sign-in", "Your session has ended");
    await signIn(sam, "sam@loja.example");
    await sam.sees("#sign-in", "The e-mail address or the password is wrong.");
    await sam.page.goto(second);
    await setPassword(sam, "Save and sign in");
    await sam.sees("#doors");

    await press(owner, "Remove: Sam <i>");
    await confirm(owner, "Remove");
    assert.equal(await statusWith(vez, await sessionOf(sam), "/v1/admin/session"), 401);
    await owner.tap('[href="#/team/activity"]');
    await owner.sees("#activity tbody", /Removed someone from the teamSam <i>Olga.*Reset a member’s access.*Changed a member.*Invited someone/);
  });

  test("a new password and signing out end sessions on the server, and a second factor is asked for", async (t) => {
    const vez = await startShop(t);
    const { email, token } = await addMember(vez, "Mia", "manager");
    const mia = await visit(t, `${vez.url}/admin#/account`, { tolerate: refusals(400, 401, 422) });
    await mia.sees("#sign-in");
    await suitsPhone(mia, "signing in");
    await signIn(mia, email);
    await mia.sees("#second-factor", "Off");
    await mia.inspect("team-account");
    await press(mia, "Change password");
    await fill(mia, { "Current password": PASSWORD });
    await setPassword(mia, "Save", "another long password");
    await mia.sees("#toasts", "Your password was changed.");
    assert.equal(await statusWith(vez, token), 401);

    await press(mia, "Turn on");
    await fill(mia, { "Current password": "another long password" });
    await press(mia, "Continue");
    const secret = await mia.page.getByLabel("Or give the app this key").inputValue();
    await mia.inspect("team-second-factor");
    const used = codeOf(secret, 0);
    await fill(mia, { Code: used });
    await confirm(mia, "Turn on");
    await mia.sees("#second-factor .badge", "On");

    const session = await sessionOf(mia);
    assert.equal(await statusWith(vez, session), 200);
    await press(mia, "Sign out");
    await signIn(mia, email, "another long password");
    assert.equal(await statusWith(vez, session), 401);
    await fill(mia, { Code: used });
    await press(mia, "Sign in");
    await mia.sees("#sign-in", "That code is wrong, or has been used.");
    await mia.inspect("team-sign-in");
    await fill(mia, { Code: codeOf(secret, 1) });
    await press(mia, "Sign in");
    await press(mia, "Turn off");
    await fill(mia, { "Current password": "another long password" });
    await confirm(mia, "Turn off");
    await mia.sees("#second-factor .badge", "Off");
  });

  test("keys are made, rotated with no gap and removed, and the activity says who did what", async (t) => {
    const vez = await startShop(t);
    const owner = await operate(t, vez, "team/keys");
    await press(owner, "New key");
    await fill(owner, { Name: "Stock sheet" });
    for (const scope of ["Read", "Manage sales"]) await owner.page.getByLabel(scope, { exact: true }).check();
    await owner.inspect("team-new-key");
    await press(owner, "Make the key");
    const old = await takeSecret(owner);
    assert.deepEqual([await statusWith(vez, old), await statusWith(vez, old, "/v1/admin/sales/drop/orders")], [200, 403]);

    await press(owner, "New secret: Stock sheet");
    await press(owner, "New secret");
    const fresh = await takeSecret(owner);
    await owner.sees("#api-keys", "The old secret also works until");
    assert.deepEqual([await statusWith(vez, old), await statusWith(vez, fresh)], [200, 200]);
    assert.ok(!(await owner.page.content()).includes(fresh));
    await press(owner, "Replace the key");
    await confirm(owner, "Replace the key");
    await owner.sees("#pass-keys ul", /Signs now.*Signs from/);
    await owner.inspect("team-keys");
    await suitsPhone(owner, "the keys");
    await press(owner, "Stop the old secret: Stock sheet");
    await confirm(owner, "Stop the old secret");
    assert.deepEqual([await statusWith(vez, old), await statusWith(vez, fresh)], [401, 200]);

    for (let turn = 0; turn < 26; turn++) await vez.call("POST", `/v1/admin/sales/show/${turn % 2 ? "resume" : "pause"}`, fresh);
    await vez.pause();
    await owner.tap('[href="#/team/activity"]');
    await owner.sees("tbody tr >> nth=1", /Resumed the saleThe key Stock sheetShow/);
    await press(owner, "Next");
    await owner.sees("tbody tr >> nth=-1", "Made an API keyStock sheetAdmin key");
    await owner.inspect("team-activity");
    await suitsPhone(owner, "the activity");
    await choose(owner, "Who", "Admin key");
    await owner.sees("tbody", /^Paused the saleAdmin keyAurora One(?!.*Resumed)/);
    await choose(owner, "Sale", "Show");
    await owner.sees("#activity", "Nothing matches.");

    await owner.tap('[href="#/team/keys"]');
    await press(owner, "Remove: Stock sheet");
    await confirm(owner, "Remove");
    assert.equal(await statusWith(vez, fresh), 401);

    const words = JSON.parse(readFileSync(join(REPOSITORY, "web/dashboard/locales/en/team.json"), "utf8"));
    const operations = Object.values((await vez.call("GET", "/openapi.json")).paths).flatMap(Object.entries);
    const actions = operations.filter(([method, { "x-permission": needs }]) => needs === "export" || (needs && method !== "get")).map(([, { operationId }]) => operationId);
    assert.deepEqual(actions.filter((action) => !words[`action.${action}`]).sort(), NOT_IN_ACTIVITY);
  });

  test("on a phone, the pages of a sale have no small text and no small target", async (t) => {
    const vez = await startShop(t);
    await vez.sell({ 42: 1 });
    await vez.rivals(3);
    const owner = await operate(t, vez, "");
    const views = { "": ".sale-card .meter", "sales/drop": "#stock", "sales/drop/orders": "#orders [data-key]", "sales/drop/waitlist": ".empty .icon", "sales/drop/settings": "form input", people: "#people-search", new: ".kinds" };
    for (const [route, part] of Object.entries(views)) {
      await owner.page.goto(`${vez.url}/admin#/${route}`);
      await owner.sees(`main ${part} >> visible=true >> nth=0`);
      await suitsPhone(owner, `#/${route}`);
    }
  });
});
