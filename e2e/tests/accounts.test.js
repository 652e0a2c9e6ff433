// Accounts, sessions and named keys, over HTTP.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createLocalJWKSet, decodeProtectedHeader, jwtVerify } from "jose";
import { PASSWORD, addUser, adminApi, authenticatorCode, linkToken } from "../support/accounts.js";
import { assertCleanAudit } from "../support/audit.js";
import { until } from "../support/lifetime.js";
import { startRedis } from "../support/redis.js";
import { Vez, sizes, startEmptyVez } from "../support/vez.js";

const SALE = { items: sizes({ 42: 9 }), line: { reveal_delay: "0s" } };
const NEW_PASSWORD = "another long password";

const post = (vez, path, body, as) => vez.request("POST", `/v1/admin${path}`, { as, body });
const signIn = (vez, { email }, more) => post(vez, "/sign-in", { email, password: PASSWORD, ...more });
const useLink = (vez, link, more) => post(vez, "/links/use", { token: linkToken(link), password: PASSWORD, ...more });
const works = async (vez, as) => (await vez.request("GET", "/v1/admin/session", { as })).status === 200;
const refusal = ({ status, body }) => [status, body.field ?? body.code];

test("one server, started with no keys", async (t) => {
  const vez = await startEmptyVez(t, { VEZ_ADMIN_KEY: undefined });
  const link = await vez.ownerLink();
  const adminKey = vez.printed.match(/VEZ_ADMIN_KEY=(\S+)/)[1];
  const OLGA = { name: "Olga", email: "olga@loja.example" };
  let owner;

  await t.test("the first link makes one owner, even if two people use it at once", async () => {
    assert.deepEqual(refusal(await useLink(vez, link, { ...OLGA, password: "too short" })), [400, "password"]);
    assert.deepEqual(refusal(await useLink(vez, link, { name: "Olga" })), [400, "email"]);
    const replies = await Promise.all([useLink(vez, link, OLGA), useLink(vez, link, OLGA)]);
    assert.deepEqual(replies.map(({ status }) => status).sort(), [201, 404]);
    owner = adminApi(vez, replies.find(({ status }) => status === 201).body.token);
    assert.deepEqual((await owner("GET", "/users")).data.map(({ email, role }) => [email, role]), [[OLGA.email, "owner"]]);
  });

  await t.test("a restart keeps sessions and the admin key, and prints no link", async () => {
    const printed = vez.printed;
    await vez.crash();
    await vez.start();
    await owner("PUT", "/sales/drop", SALE);
    assert.ok(await works(vez, adminKey));
    assert.equal(vez.printed, printed);
    assert.equal((await useLink(vez, link, { name: "Eve", email: "eve@loja.example" })).status, 404);
  });

  await t.test("the only owner cannot be removed, reset or given another role", async () => {
    const { id } = (await owner("GET", "/session")).user;
    await owner("POST", "/users", { name: "Not yet", email: "later@loja.example", role: "owner" });
    for (const [method, suffix, body] of [["DELETE", ""], ["POST", "/reset"], ["PUT", "", { ...OLGA, role: "manager" }]]) {
      const reply = await vez.request(method, `/v1/admin/users/${id}${suffix}`, { as: adminKey, body });
      assert.match(reply.body.detail, /only owner/);
    }
  });

  await t.test("an invitation works once, and a reset voids the one before", async () => {
    const bia = await owner("POST", "/users", { name: "Bia", email: "Bia@Loja.example", role: "support", sales: ["drop"] });
    assert.deepEqual((await post(vez, "/links/read", { token: linkToken(bia.link) })).body, { name: "Bia", email: "bia@loja.example", role: "support" });
    assert.equal((await signIn(vez, bia, { password: "" })).status, 401);
    assert.deepEqual(refusal(await post(vez, "/users", { name: "Bia", email: bia.email, role: "door" }, adminKey)), [409, "email"]);
    const { link } = await owner("POST", `/users/${bia.id}/reset`);
    const statuses = [];
    for (const next of [bia.link, link, link]) statuses.push((await useLink(vez, next)).status);
    assert.deepEqual(statuses, [404, 201, 404]);
    const { token } = (await signIn(vez, { email: " BIA@loja.example" })).body;
    const { permissions, sales } = await adminApi(vez, token)("GET", "/session");
    assert.deepEqual([permissions, sales], [["basic", "view", "door", "support"], ["drop"]]);
    assert.doesNotMatch(JSON.stringify(await owner("GET", "/users")), /link|argon/);
  });

  await t.test("a second factor takes each code once", async () => {
    assert.deepEqual(refusal(await post(vez, "/account/second-factor", { current_password: "wrong" }, (await signIn(vez, OLGA)).body.token)), [400, "current_password"]);
    const { secret } = await owner("POST", "/account/second-factor", { current_password: PASSWORD });
    assert.equal((await signIn(vez, OLGA)).status, 201, "it is off until it is confirmed");
    const [first, next] = [authenticatorCode(secret), authenticatorCode(secret, 1)];
    await owner("POST", "/account/second-factor/confirm", { code: first });
    assert.equal((await signIn(vez, OLGA)).body.code, "code_required");
    assert.equal((await signIn(vez, OLGA, { password: "wrong", code: next })).body.code, "unauthorized");
    for (const code of [first, authenticatorCode(secret, 5), ""]) assert.deepEqual(refusal(await signIn(vez, OLGA, { code })), [400, "code"]);
    const both = await Promise.all([1, 2].map(() => signIn(vez, OLGA, { code: next })));
    assert.deepEqual(both.map(({ status }) => status).sort(), [201, 400]);
  });

  await t.test("`vez reset-password` lets a locked-out owner in, while the server runs", async () => {
    const unknown = await vez.run("reset-password", "nobody@loja.example");
    assert.equal(unknown.status, 2);
    assert.match(unknown.stderr, /olga@loja\.example/);
    const { token: old } = (await signIn(vez, { email: "bia@loja.example" })).body;
    const { stdout } = await vez.run("reset-password", OLGA.email);
    assert.ok(stdout.includes(`${vez.url}/admin#link=`));
    assert.equal((await useLink(vez, stdout, { password: NEW_PASSWORD })).status, 201);
    assert.equal((await useLink(vez, stdout)).status, 404);
    await assert.rejects(owner("GET", "/session"), /401/);
    assert.equal((await signIn(vez, OLGA)).status, 401);
    assert.equal((await signIn(vez, OLGA, { password: NEW_PASSWORD })).status, 201);
    assert.ok(await works(vez, old), "other people stay signed in");
  });

  await t.test("wrong passwords slow the network down, but not its sessions and keys", async () => {
    const { token } = (await signIn(vez, OLGA, { password: NEW_PASSWORD })).body;
    const replies = await Promise.all(Array.from({ length: 30 }, (_, n) => signIn(vez, { email: `guess${n}@loja.example` })));
    const slowed = replies.filter(({ status }) => status === 429);
    assert.ok(slowed.length >= 15, `${slowed.length} were slowed`);
    assert.ok(Number(slowed[0].headers.get("Retry-After")) >= 1);
    for (const as of [token, adminKey]) assert.ok(await works(vez, as));
    for (const secret of [PASSWORD, NEW_PASSWORD, token, linkToken(link)]) assert.ok(!vez.log.includes(secret));
  });
});

test("two nodes on Redis", async (t) => {
  const env = await startRedis(t);
  const nodes = [await startEmptyVez(t, env), await startEmptyVez(t, env)];
  const [first, second] = nodes;
  const admin = adminApi(first);
  const worksOnEach = (as) => Promise.all(nodes.map((node) => works(node, as)));
  await admin("PUT", "/sales/drop", SALE);

  await t.test("signing out ends that session at once, on every node", async () => {
    const caio = await addUser(first, "Caio", "manager");
    const [other, byKey] = [(await signIn(second, caio)).body, await admin("POST", "/session")];
    for (const { token } of [caio, byKey]) {
      assert.deepEqual(await worksOnEach(token), [true, true]);
      await adminApi(first, token)("DELETE", "/session");
      assert.deepEqual(await worksOnEach(token), [false, false]);
    }
    assert.deepEqual(await worksOnEach(other.token), [true, true]);
  });

  await t.test("a new role, a new password, a reset and a removal each apply at once", async () => {
    const dora = await addUser(first, "Dora", "manager");
    await admin("PUT", `/users/${dora.id}`, { name: dora.name, email: dora.email, role: "door" });
    assert.equal((await post(second, "/sales/drop/pause", {}, dora.token)).status, 403);

    const changed = await adminApi(first, dora.token)("PUT", "/account/password", { current_password: PASSWORD, password: NEW_PASSWORD });
    assert.deepEqual([await works(second, dora.token), await works(second, changed.token)], [false, true]);

    const { link } = await admin("POST", `/users/${dora.id}/reset`);
    assert.deepEqual(await worksOnEach(changed.token), [false, false]);
    assert.equal((await signIn(second, dora, { password: NEW_PASSWORD })).status, 401);

    const { token } = (await useLink(second, link)).body;
    assert.ok(await works(first, token));
    await admin("DELETE", `/users/${dora.id}`);
    assert.deepEqual(await worksOnEach(token), [false, false]);
    assert.equal((await signIn(second, dora)).status, 401);
  });

  await t.test("`vez reset-password` says when it lacks the nodes' secret key", async () => {
    assert.equal((await useLink(second, (await first.run("reset-password", "caio@loja.example")).stdout)).status, 201);
    const { status, stderr } = await new Vez(t, first.folder, { VEZ_STORE: env.VEZ_STORE }).run("reset-password", "caio@loja.example");
    assert.equal(status, 2);
    assert.match(stderr, /VEZ_SECRET_KEY/);
  });

  await t.test("a key is rotated with no gap", async () => {
    const { id, secret: old } = await admin("POST", "/keys", { name: "Till", scopes: ["shop"] });
    assert.deepEqual(await worksOnEach(old), [true, true]);
    const { secret, previous_until } = await admin("POST", `/keys/${id}/rotation`);
    assert.equal(Math.round((Date.parse(previous_until) - Date.now()) / 86_400_000), 7);
    for (const as of [old, secret]) assert.deepEqual(await worksOnEach(as), [true, true]);
    assert.doesNotMatch(JSON.stringify(await admin("GET", "/keys")), /vez_/);

    await admin("DELETE", `/keys/${id}/rotation`);
    await until("the old secret has stopped", async () => !(await worksOnEach(old)).includes(true));
    assert.deepEqual(await worksOnEach(secret), [true, true]);
    await admin("DELETE", `/keys/${id}`);
    await until("the key has stopped", async () => !(await worksOnEach(secret)).includes(true));
  });

  await t.test("a second rotation does not stop the secret that the first one gave", async () => {
    const { id } = await admin("POST", "/keys", { name: "Site", scopes: ["shop"] });
    const { secret } = await admin("POST", `/keys/${id}/rotation`);
    assert.deepEqual(refusal(await post(first, `/keys/${id}/rotation`, {}, "admin")), [409, "already_exists"]);
    assert.ok(await works(first, secret));
  });

  await t.test("a new key for passes is published before it signs, unless the old one has leaked", async () => {
    const newPass = async () => {
      const { token } = await second.call("POST", "/v1/sales/drop/place");
      return until("a turn comes", async () => (await second.call("GET", "/v1/sales/drop/place", token)).pass);
    };
    const published = (check) =>
      until("the other node has the keys", async () => {
        const { keys } = await second.call("GET", "/.well-known/jwks.json");
        return check(keys.map(({ kid }) => kid)) && createLocalJWKSet({ keys });
      });
    const isValid = async (pass) => (await second.call("POST", "/v1/passes/verify", second.env.VEZ_SHOP_KEY, { pass })).valid;
    const pass = await newPass();
    const { kid } = decodeProtectedHeader(pass);

    const [old, next] = (await admin("POST", "/pass-keys")).data;
    assert.equal(Math.round((Date.parse(next.signs_from) - Date.now()) / 60_000), 15);
    assert.equal(Date.parse(old.published_until) - Date.parse(next.signs_from), 8 * 86_400_000);
    await jwtVerify(pass, await published((kids) => kids.join() === [kid, next.kid].join()));
    assert.equal(decodeProtectedHeader(await newPass()).kid, kid);
    assert.ok(await isValid(pass));
    assert.equal((await post(first, "/pass-keys", {}, "admin")).status, 409);

    const [only] = (await admin("POST", "/pass-keys", { at_once: true })).data;
    const keys = await published((kids) => kids.join() === only.kid);
    await assert.rejects(jwtVerify(pass, keys), { code: "ERR_JWKS_NO_MATCHING_KEY" });
    assert.equal(await isValid(pass), false);
    await jwtVerify(await newPass(), keys);
  });

  await t.test("the activity and the journal say who acted, even after they have gone", async () => {
    const eva = await addUser(first, "Eva", "manager");
    const robot = await admin("POST", "/keys", { name: "Robot", scopes: ["manage"] });
    await adminApi(second, eva.token)("POST", "/sales/drop/pause");
    await adminApi(first, robot.secret)("POST", "/sales/drop/resume");
    await adminApi(first, eva.token)("GET", "/sales/drop/stats");
    await adminApi(first, eva.token)("GET", "/sales/drop/orders/export");
    assert.equal((await post(first, "/users", {}, eva.token)).status, 403);
    await admin("DELETE", `/users/${eva.id}`);

    const lines = async (query) => (await admin("GET", `/activity?${query}`)).data.map(({ by, action, subject }) => [by.name ?? by.kind, action, subject]);
    // Two nodes' clocks differ by milliseconds, so only one node's actions have a sure order.
    const ofFirstNode = (await lines("limit=5")).filter(([, action]) => action !== "pause").slice(0, 3);
    assert.deepEqual(ofFirstNode, [["admin_key", "remove_user", "Eva"], ["Eva", "export_orders", null], ["Robot", "resume", null]]);
    assert.deepEqual((await lines(`sale=drop&by=${eva.id}`)).sort(), [["Eva", "export_orders", null], ["Eva", "pause", null]]);
    assert.deepEqual(await lines(`sale=drop&by=${robot.id}`), [["Robot", "resume", null]]);

    const journal = await admin("GET", "/sales/drop/journal");
    for (const actor of [{ user: eva.id }, { key: robot.id }]) assert.ok(journal.includes(JSON.stringify(actor)), JSON.stringify(actor));
    const report = JSON.stringify(await admin("GET", "/sales/drop/audit"));
    for (const name of ["Eva", "Robot"]) assert.ok(report.includes(`"${name}"`), name);
    await assertCleanAudit(t, first);
  });

  await t.test("only a real dry run stays out of the activity", async () => {
    await admin("POST", "/sales/drop/pause?dry_run=true");
    await admin("POST", "/people/export?preview=true", { email: "ana@mail.example" });
    await admin("POST", "/sales/drop/entries/import?item=42&dry_run=true&allow_offers=true", "email\nana@mail.example\n");
    assert.deepEqual((await admin("GET", "/activity?limit=2")).data.map(({ action }) => action), ["export_person", "pause"]);
  });
});
