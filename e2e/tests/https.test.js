// `vez serve --domain` against a real ACME authority, and with certificate files.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { copyFile, readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import http2 from "node:http2";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { makeCertificate } from "../support/certificate.js";
import { DOMAIN, HttpsVez, OVER_HTTPS, prepareHttpsVez, startAuthority, startHttpsVez } from "../support/https.js";
import { atEnd, tempFolder, until } from "../support/lifetime.js";
import { spareAddresses } from "../support/neighbours.js";
import { startRedis } from "../support/redis.js";
import { sizes } from "../support/vez.js";

const serialOf = async (vez) => (await vez.certificate())?.serialNumber;
const plainly = (vez, path, options) => fetch(`http://${vez.plain}${path}`, { redirect: "manual", ...options });

async function openHttp2(t, vez) {
  const socket = await vez.connect(["h2", "http/1.1"]);
  assert.equal(socket.alpnProtocol, "h2");
  const session = http2.connect(vez.url, { createConnection: () => socket });
  atEnd(t, async () => session.destroy());
  return session;
}

async function replyOf(stream) {
  const [headers] = await once(stream, "response");
  return { status: headers[":status"], headers, body: await text(stream) };
}

test("one server with a certificate from the authority", async (t) => {
  const authority = await startAuthority(t);
  const vez = await startHttpsVez(t, { authority });
  const sale = { title: "Aurora One", items: sizes({ 42: 3 }), line: { reveal_delay: "0s" } };
  assert.equal((await vez.request("PUT", "/v1/admin/sales/drop", { as: "admin", body: sale })).status, 201);

  await t.test("the certificate and the owner's link have the domain", async () => {
    assert.equal((await vez.certificate()).subjectAltName, `DNS:${DOMAIN}`);
    assert.ok((await vez.ownerLink()).startsWith(`${vez.url}/admin#link=`));
    assert.doesNotMatch(vez.log, /"level":"ERROR"/);
  });

  await t.test("HTTP/2 and HTTP/1.1 give the same page, and tell browsers to stay on HTTPS", async (t) => {
    const second = await replyOf((await openHttp2(t, vez)).request({ ":path": "/s/drop" }));
    const first = await vez.request("GET", "/s/drop");
    assert.deepEqual([first.status, second.status], [200, 200]);
    for (const body of [first.body, second.body]) assert.match(body, /Aurora One/);
    assert.equal(first.headers.get("Strict-Transport-Security"), "max-age=15552000");
    assert.equal(second.headers["strict-transport-security"], "max-age=15552000");
  });

  await t.test("plain HTTP only redirects, and keeps the path and the query", async () => {
    for (const [method, path] of [["GET", "/s/drop?lang=es"], ["POST", "/v1/sales/drop/place"], ["GET", "//other.example/"]]) {
      const reply = await plainly(vez, path, { method });
      assert.deepEqual([reply.status, reply.headers.get("Location")], [308, vez.url + path]);
    }
    assert.equal((await plainly(vez, "/.well-known/acme-challenge/unknown")).status, 404);
    assert.deepEqual(await vez.places(), {});
  });

  await t.test("a browser joins over HTTP/2, and its cookies are Secure", async (t) => {
    const tab = await visit(t, vez.page, OVER_HTTPS);
    await tab.page.locator("main form button").first().click();
    await tab.reaches("choosing");
    assert.equal(await tab.page.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol), "h2");
    const cookies = await tab.page.context().cookies();
    assert.ok(cookies.length);
    assert.deepEqual(cookies.filter(({ secure }) => !secure), []);
  });

  await t.test("SIGTERM finishes a request, and closes idle HTTP/2 connections", async (t) => {
    const [idle, busy] = [await openHttp2(t, vez), await openHttp2(t, vez)];
    const headers = { authorization: `Bearer ${vez.env.VEZ_SHOP_KEY}`, "content-type": "application/json" };
    const upload = busy.request({ ":method": "POST", ":path": "/v1/sales/drop/holds", ...headers });
    upload.write('{"items":');
    for (const session of [idle, busy]) await replyOf(session.request({ ":path": "/healthz" }));
    const [stopped, reply] = [vez.stop(), replyOf(upload)];
    assert.equal((await once(idle, "goaway"))[0], http2.constants.NGHTTP2_NO_ERROR);
    upload.end('{"42":1}}');
    assert.equal((await reply).status, 201);
    assert.equal(await stopped, 0);
    assert.doesNotMatch(vez.log, /did not finish in time/);
    await vez.start();
  });

  await t.test("a restart keeps the certificate, whose key is not readable in the store", async () => {
    const serial = await serialOf(vez);
    await vez.crash();
    await vez.start();
    assert.ok(serial);
    assert.equal(await serialOf(vez), serial);
    assert.equal(authority.orders, 1);
    for (const name of await readdir(vez.folder)) assert.doesNotMatch(await readFile(join(vez.folder, name), "latin1"), /PRIVATE KEY|key_pkcs8/, name);
  });
});

test("two nodes share one certificate, both can answer the check, and one renews it for both", async (t) => {
  const [authority, env] = await Promise.all([startAuthority(t, { seconds: 24 }), startRedis(t)]);
  const nodes = await Promise.all([1, 2].map(() => prepareHttpsVez(t, authority, { env, plain: authority.spareAddress() })));

  // In place of a load balancer, this asks both nodes, and passes the answer on only if they agree.
  const started = [];
  const balancer = createServer(async (request, response) => {
    await Promise.all(started);
    const [first, second] = await Promise.all(nodes.map(async (node) => (await plainly(node, request.url)).text()));
    response.end(first === second ? first : "the nodes differ");
  });
  const [host, port] = authority.checks.split(":");
  await once(balancer.listen(port, host), "listening");
  atEnd(t, async () => balancer.close().closeAllConnections());
  started.push(...nodes.map((node) => node.start()));
  await Promise.all(started);

  const shared = (old) =>
    until("both nodes have the same new certificate", async () => {
      const [first, second] = await Promise.all(nodes.map(serialOf));
      return first === second && first !== old && first;
    });
  const first = await shared();
  assert.equal(authority.orders, 1);
  const open = await openHttp2(t, nodes[0]);
  const isOpen = async () => (await replyOf(open.request({ ":path": "/healthz" }))).status === 200;
  await until("the renewal begins", async () => (await isOpen()) && authority.orders > 1);
  await shared(first);
  assert.equal(authority.orders, 2);
  assert.ok(await isOpen());
  for (const node of nodes) assert.doesNotMatch(node.log, /"level":"ERROR"/);
});

test("a check that fails is explained, and a restart tries again", async (t) => {
  const authority = await startAuthority(t);
  const vez = await prepareHttpsVez(t, authority, { plain: authority.spareAddress() });
  await vez.start();
  const line = JSON.parse(await until("the failure is logged", () => vez.log.match(/.*cannot get a certificate.*\n/)?.[0]));
  assert.match(line.message, /port 80 must be open.*next try is in 2 minutes/);
  assert.match(line.error, /acme-challenge.*connection refused/);
  const reply = await plainly(vez, "/admin");
  assert.equal(reply.status, 503);
  assert.match(await reply.text(), /getting its certificate/);
  assert.equal(await vez.stop(), 0);

  vez.flags[vez.flags.indexOf(vez.plain)] = authority.checks;
  await vez.start();
  await until("the server has a certificate", () => vez.certificate());
  assert.equal(authority.orders, 2);
});

test("certificate files", async (t) => {
  const [old, renewed] = await Promise.all([1, 2].map(() => makeCertificate(t, DOMAIN)));
  const pems = await Promise.all([old, renewed].map(({ certificate }) => readFile(certificate)));
  const [oldSerial, newSerial] = pems.map((pem) => new X509Certificate(pem).serialNumber);
  const spareAddress = await spareAddresses(t);
  const flags = (certificate, key) => ["--tls-cert", certificate, "--tls-key", key, "--http-listen", spareAddress()];
  // Nothing listens there. If the files were ignored, no real authority would be asked.
  const env = { VEZ_ACME_DIRECTORY: `https://${spareAddress()}/dir` };
  const vez = Object.assign(new HttpsVez(t, await tempFolder(t), env), { ca: pems, flags: flags(old.certificate, old.key) });

  await t.test("files that cannot be used stop the start, with their names", async () => {
    for (const [certificate, key, cause] of [
      [old.certificate, renewed.key, /cert\.pem and .*key\.pem: the key is not that of the first certificate/],
      [old.key, old.key, /there is no certificate in PEM/],
      [old.certificate, old.certificate, /there is no private key in PEM/],
      [old.certificate, "absent.pem", /cannot read absent\.pem/],
    ]) {
      const { status, stderr } = await vez.run("serve", "--listen", "127.0.0.1:0", ...flags(certificate, key));
      assert.equal(status, 2);
      assert.match(stderr, cause);
    }
    assert.deepEqual(await readdir(vez.folder), []);
  });

  await t.test("a new pair is used while the server runs, but half a pair is not", async () => {
    await vez.start();
    assert.ok((await vez.ownerLink()).startsWith(vez.url), "the address has the certificate's name");
    assert.equal(await serialOf(vez), oldSerial);
    await copyFile(renewed.certificate, old.certificate);
    await until("half a pair is noticed", () => vez.log.includes("the earlier certificate stays in use"));
    assert.equal(await serialOf(vez), oldSerial);
    await copyFile(renewed.key, old.key);
    await until("the new pair is in use", async () => (await serialOf(vez)) === newSerial);
    assert.doesNotMatch(vez.log, /cannot get a certificate/);
  });
});
