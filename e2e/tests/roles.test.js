// Every route, with every kind of caller. What is expected is written here, and is not read from the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addUser, adminApi } from "../support/accounts.js";
import { until } from "../support/lifetime.js";
import { startEmptyVez } from "../support/vez.js";

/** The operations that each permission opens. A new route fails the test until it is listed here. */
const OPENS = {
  basic: "list_sales get_session sign_in sign_out change_password begin_second_factor confirm_second_factor remove_second_factor",
  view: "get_settings get_stats get_history get_checklist get_metrics",
  door: "get_door find_tickets read_ticket admit_ticket undo_admission list_parties add_party change_party step_party undo_step get_summary",
  support: `search get_story audit_journal list_holds list_orders mark_orders record_payment import_statement list_refunds resolve_refund
    list_unmatched resolve_unmatched list_entries read_entry resend_link retry_entry retry_entries list_failed resend_failed resend_notice`,
  shop: "hold_directly get_hold start_payment confirm release cancel restock return_units verify_pass enter_for revoke_place",
  manage: `put_settings patch_settings set_stock pause resume close recover post_message get_consequences import_entries set_priority
    remove_entry list_invites make_invites import_invites withdraw_invite list_drafts get_draft put_draft remove_draft rehearse_draft
    publish_draft copy_sale get_shop add_picture`,
  export: "export_entries export_orders export_journal export_person",
  delete: "delete_sale erase_person",
  setup: `get_installation put_shop list_pass_keys rotate_pass_key list_channels put_channel remove_channel test_channel rotate_webhook_secret
    finish_webhook_rotation list_payment_methods put_payment_method remove_payment_method test_payment_method`,
  team: `list_users invite_user update_user remove_user reset_user list_api_keys make_api_key remove_api_key rotate_api_key
    finish_key_rotation list_activity`,
};
const permissionFor = (id) => Object.keys(OPENS).find((permission) => OPENS[permission].split(/\s+/).includes(id));

const ROLES = {
  owner: Object.keys(OPENS),
  manager: ["basic", "view", "door", "support", "shop", "manage", "export", "delete"],
  support: ["basic", "view", "door", "support"],
  door: ["basic", "door"],
};

/** The only routes under /v1/admin that anyone may call. */
const OPEN_TO_ALL = ["read_link", "sign_in_with_password", "use_link"];
/** Routes that name no sale and are still open to a caller with only some sales. They show nothing of the others. */
const FOR_OWN_SALES = [...OPENS.basic.split(" "), "search", "get_story", "list_drafts", "get_shop", "add_picture", "verify_pass"];

const ANA = { name: "Ana Conceição", email: "ana.segredo@mail.example", phone: "+5511987650001", cpf: "52998224725" };
const PAYMENT = { payment: "pix-1" };

test("roles", async (t) => {
  const vez = await startEmptyVez(t);
  const admin = adminApi(vez);
  const settings = { tickets: true, line: { reveal_delay: "0s" }, items: [{ id: "pista", stock: 9 }] };
  for (const id of ["drop", "other"]) await admin("PUT", `/sales/${id}`, settings);
  await admin("PUT", "/drafts/later", { kind: "drop" });
  const hold = await vez.call("POST", "/v1/sales/drop/holds", vez.env.VEZ_SHOP_KEY, { items: { pista: 1 }, buyer: ANA });
  const [ticket] = (await vez.call("POST", `/v1/holds/${hold.id}/confirm`, vez.env.VEZ_SHOP_KEY, PAYMENT)).hold.tickets;

  const callers = [
    { name: "the admin key", as: "admin", has: ROLES.owner },
    { name: "the shop key", as: "shop", has: ["shop"] },
  ];
  const [staff, outsider] = [{}, {}];
  for (const [role, has] of Object.entries(ROLES)) {
    staff[role] = (await addUser(vez, role, role)).token;
    callers.push({ name: role, as: staff[role], has });
    if (role === "owner") continue;
    outsider[role] = (await addUser(vez, `other-${role}`, role, ["other"])).token;
    callers.push({ name: `${role} of another sale`, as: outsider[role], has, sales: ["other"] });
  }
  callers.push({ name: "manager of this sale", as: (await addUser(vez, "local", "manager", ["drop"])).token, has: ROLES.manager, sales: ["drop"] });
  const scopes = ROLES.owner.filter((scope) => scope !== "team");
  for (const key of [...scopes.map((scope) => ({ scopes: [scope] })), { scopes, sales: ["other"] }]) {
    const { secret } = await admin("POST", "/keys", { name: "Key", ...key });
    callers.push({ name: `a key for ${key.scopes} in ${key.sales ?? "all"}`, as: secret, has: ["basic", ...key.scopes], sales: key.sales });
  }

  const { paths } = await vez.call("GET", "/openapi.json");
  const routes = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, about]) => ({ path, method: method.toUpperCase(), id: about.operationId, about })),
  );
  const guarded = routes.filter(({ id }) => permissionFor(id));

  await t.test("each route has the permission that is listed here", () => {
    for (const { id, about } of routes) assert.equal(about["x-permission"], permissionFor(id), id);
    assert.equal(guarded.length, Object.values(OPENS).join(" ").split(/\s+/).length, "a listed operation is gone");
    const forStaff = ({ path, about }) => path.startsWith("/v1/admin") || /(admin|shop)_key/.test(JSON.stringify(about.security));
    assert.deepEqual(routes.filter((route) => forStaff(route) && !permissionFor(route.id)).map(({ id }) => id).sort(), OPEN_TO_ALL);
  });

  await t.test("each route lets in exactly those who should have it", async () => {
    const wrong = [];
    const walk = async ({ name, as, has, sales }) => {
      for (const { path, method, id } of guarded) {
        const namesTheSale = /\{sale\}|^\/v1\/holds/.test(path);
        const hasSale = !sales || (namesTheSale ? sales.includes("drop") : FOR_OWN_SALES.includes(id));
        const isAllowed = has.includes(permissionFor(id)) && hasSale;
        // It would end the session. accounts.test.js has it.
        if (id === "sign_out" && isAllowed) continue;
        // So that an allowed request changes nothing, it is a repeat, or its body, query or id is wrong.
        const url = path.replace("{sale}", "drop").replace("holds/{id}", `holds/${hold.id}`).replaceAll(/\{\w+\}/g, "999");
        const request = { as, body: id === "confirm" ? PAYMENT : method === "GET" ? undefined : "{" };
        const { status } = await vez.request(method, url + (id === "delete_sale" ? "?force=perhaps" : ""), request);
        const isRight = isAllowed ? ![401, 403].includes(status) && status < 500 : status === (as ? 403 : 401);
        if (!isRight) wrong.push(`${name}: ${id} answered ${status}`);
      }
    };
    await Promise.all([{ name: "nobody", has: [] }, ...callers].map(walk));
    assert.deepEqual(wrong, []);
    t.diagnostic(`${guarded.length} routes, ${callers.length + 1} callers`);
  });

  await t.test("support and the door can call nothing that deletes or exports, whatever its permission", async () => {
    const risky = guarded.filter(({ method, path, id }) => id !== "sign_out" && (method === "DELETE" || /export|erase|journal$/.test(path)));
    assert.ok(risky.length > 10);
    for (const { path, method, id } of risky) {
      const url = path.replace("{sale}", "drop").replaceAll(/\{\w+\}/g, "1");
      for (const as of [staff.support, staff.door]) assert.equal((await vez.request(method, url, { as })).status, 403, id);
    }
  });

  const door = adminApi(vez, staff.door);
  const namesFor = async (q) => (await door("GET", `/sales/drop/tickets?${new URLSearchParams({ q })}`)).data.map(({ name }) => name);

  await t.test("the door sees a buyer's name, and nothing else of them", async () => {
    const seen = JSON.stringify([
      await door("GET", "/sales"),
      await door("GET", "/sales/drop/door"),
      await door("GET", "/sales/drop/tickets?q=conceicao"),
      await door("GET", `/sales/drop/tickets/${ticket.id}`),
      await door("POST", "/sales/drop/tickets/admit", { ticket: ticket.id }),
      await door("POST", "/sales/drop/tickets/undo", { ticket: ticket.id }),
    ]);
    assert.equal(seen.split(ANA.name).length - 1, 4);
    for (const hidden of [ANA.email, ANA.phone.slice(-9), ANA.cpf, hold.id]) assert.ok(!seen.includes(hidden), hidden);
    assert.equal((await vez.request("GET", "/v1/admin/sales?stats=true", { as: staff.door })).status, 403);
  });

  await t.test("the door cannot spell out a buyer's details by searching for their parts", async () => {
    for (const q of ["ana conc", hold.code, ANA.cpf, ANA.email]) assert.deepEqual(await namesFor(q), [ANA.name], q);
    for (const q of [ANA.cpf.slice(0, 5), ANA.phone.slice(-5), "ana.segre"]) assert.deepEqual(await namesFor(q), [], q);
  });

  await t.test("someone with other sales finds nothing of this one", async () => {
    const [inside, outside] = [adminApi(vez, staff.support), adminApi(vez, outsider.manager)];
    const [record] = (await inside("POST", "/people/search", { q: ANA.cpf })).people[0].records;
    assert.equal((await inside("POST", "/people/story", { record })).orders.length, 1);

    assert.deepEqual((await outside("GET", "/sales?stats=true")).data.map(({ id }) => id), ["other"]);
    assert.deepEqual((await outside("GET", "/drafts")).data, []);
    for (const q of [ANA.name, ANA.cpf, ANA.email, hold.code, hold.id]) {
      assert.deepEqual(await outside("POST", "/people/search", { q }), { people: [], holds: [], is_complete: true }, q);
    }
    assert.deepEqual(await outside("POST", "/people/story", { record }), { records: [], sales: {}, places: [], entries: [], orders: [] });
    const statusOf = async (path, body) => (await vez.request("POST", `/v1/admin${path}`, { as: outsider.manager, body })).status;
    assert.equal(await statusOf("/people/story", { hold: hold.id }), 404);
    assert.equal(await statusOf("/sales/other/copy", { id: "third" }), 403);
    assert.equal(await statusOf("/sales/other/tickets/admit", { ticket: ticket.id }), 404);

    const { token } = await vez.call("POST", "/v1/sales/drop/place");
    const pass = await until("a turn comes", async () => (await vez.call("GET", "/v1/sales/drop/place", token)).pass);
    const isValidFor = async (as) => (await vez.call("POST", "/v1/passes/verify", as, { pass })).valid;
    assert.deepEqual([await isValidFor(staff.manager), await isValidFor(outsider.manager)], [true, false]);
  });

  await t.test("a key cannot make people or keys, or a session", async () => {
    assert.equal((await vez.request("POST", "/v1/admin/keys", { as: "admin", body: { name: "Key", scopes: ["team"] } })).status, 400);
    for (const { name, as } of callers.slice(1)) assert.equal((await vez.request("POST", "/v1/admin/session", { as })).status, 403, name);
  });
});
