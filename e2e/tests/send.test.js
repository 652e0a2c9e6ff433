// `vez send` against rate limiters and a TLS stack that others wrote.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { email, range, startSale } from "../support/channels.js";
import { PATIENCE_MS, tempFolder } from "../support/lifetime.js";
import { Program, opensslPath } from "../support/programs.js";
import { DIALECTS, startExpress, startFlask, startLimitReq, startOpen } from "../support/receivers.js";
import { items, send } from "../support/send.js";
import { newSecret } from "../support/webhook.js";

const STOPPED_EARLY = 75;

async function sendsEachOnce(t, receiver, count, options) {
  const lines = items(count);
  const run = await send(t, receiver.url, lines, options);
  assert.equal(run.status, 0, run.stderr);
  assert.deepEqual(receiver.bodies.toSorted(), lines.toSorted());
  return run;
}

async function makeCertificate(t) {
  const folder = await tempFolder(t);
  const [keyFile, file] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const openssl = new Program(t, opensslPath(), [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=receiver".split(" "),
    // OpenSSL would mark it as an authority's, which rustls does not take from a server.
    ...["-addext", "basicConstraints=critical,CA:FALSE", "-addext", "subjectAltName=IP:127.0.0.1"],
    ...["-keyout", keyFile, "-out", file],
  ]);
  assert.equal(await openssl.finished(), 0, openssl.stderr);
  return { file, tls: { key: await readFile(keyFile), cert: await readFile(file) } };
}

// These mostly wait for a limiter, so they can share the time.
describe("vez send", { concurrency: true, timeout: 2 * PATIENCE_MS }, () => {
  for (const dialect of DIALECTS) {
    test(`reads the ${dialect} headers of express-rate-limit, and each item arrives once`, async (t) => {
      const run = await sendsEachOnce(t, await startExpress(t, 20, dialect), 80);
      assert.match(run.limiter, /advertised/, run.stderr);
    });
  }

  for (const [name, args] of Object.entries({ "told the rate": ["--rate", "50/s"], "not told the rate": [] })) {
    test(`each item gets through nginx's limit_req once, ${name}`, async (t) => {
      await sendsEachOnce(t, await startLimitReq(t, 50, { burst: 5, nodelay: true }), 200, { args });
    });
  }

  test("is not held back by the Retry-After that Flask-Limiter puts on every 200", async (t) => {
    const receiver = await startFlask(t, "600/minute", { headers: true });
    const run = await send(t, receiver.url, items(500));
    assert.equal(run.status, 0, run.stderr);
    assert.deepEqual(await receiver.counts(), { accepted: 500, distinct: 500, refused: 0 });
  });

  test("nor is a webhook channel, which has the same pacer", async (t) => {
    const { url, counts } = await startFlask(t, "600/minute", { headers: true });
    const sale = await startSale(t, { shop: { webhook: { url, secret: newSecret() } } });
    for (const n of range(100)) await sale.enter({ email: email(n) });
    assert.deepEqual(await sale.settled(), []);
    assert.deepEqual(await counts(), { accepted: 100, distinct: 100, refused: 0 });
  });

  test("sends over HTTPS only if the certificate is trusted", async (t) => {
    const { file, tls } = await makeCertificate(t);
    const receiver = await startOpen(t, tls);

    const untrusted = await send(t, receiver.url, items(5), { args: ["--give-up-after", "1s"] });
    assert.equal(untrusted.status, STOPPED_EARLY, untrusted.stderr);
    assert.match(untrusted.stderr, /certificate/);
    assert.deepEqual(receiver.bodies, []);

    await sendsEachOnce(t, receiver, 5, { env: { SSL_CERT_FILE: file } });
  });
});
