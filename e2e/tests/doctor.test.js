// `vez doctor`, against installations that are each wrong in one way.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeCertificate } from "../support/certificate.js";
import { NO_PROXY, emailTo } from "../support/channels.js";
import { tempFolder } from "../support/lifetime.js";
import { prepareNginx, spareAddresses, startShop } from "../support/neighbours.js";
import { PIX_KEY } from "../support/pix-key.js";
import { Program, vezPath } from "../support/programs.js";
import { startSmtp } from "../support/smtp.js";
import { startStripe } from "../support/stripe.js";
import { Vez, startEmptyVez, startVez } from "../support/vez.js";

const FORWARDS = "proxy_set_header X-Forwarded-For $remote_addr;";

/** Gives the exit `status`, the whole `text`, and for each subject its findings with their advice. */
async function doctor(t, vez, { flags = [], env = {}, before = [] } = {}) {
  const [path, ...args] = [...before, vezPath(), "doctor", ...flags];
  const program = new Program(t, path, args, { ...vez.env, ...env });
  const report = { status: await program.finished(), text: program.stdout + program.stderr };
  for (const [, level, subject, words] of program.stdout.matchAll(/^(ok|warning|FAULT) +(\w+) +(.*(\n {19}.*)?)/gm)) {
    report[subject] = `${report[subject] ?? ""}${level}: ${words.replace(/\n +/, " ")}\n`;
  }
  return report;
}

/** Vez behind nginx, which ends TLS. `location` is the rest of its one location. */
async function behindNginx(t, location, config = {}, { name = "127.0.0.1" } = {}) {
  const [nginx, address] = [await prepareNginx(t), (await spareAddresses(t))()];
  const { key, certificate } = await makeCertificate(t, "localhost", name === "127.0.0.1" ? address.split(":")[0] : name);
  const vez = await startVez(t, {}, { config: { public_url: `https://${address}`, ...config }, env: NO_PROXY });
  await nginx.start(
    `listen ${address} ssl; ssl_certificate ${certificate}; ssl_certificate_key ${key}; location / { proxy_pass ${vez.url}; ${location} }`,
    "proxy_cache_path cache keys_zone=all:1m;",
  );
  return (options) => doctor(t, vez, { env: { SSL_CERT_FILE: certificate }, ...options });
}

describe("vez doctor", { concurrency: 4 }, () => {
  test("a sound installation has no fault", async (t) => {
    const [smtp, stripe] = [await startSmtp(t), await startStripe(t)];
    const config = { trusted_proxies: ["127.0.0.0/8"], channels: { mail: emailTo(smtp) }, payments: { pix: { pix_key: PIX_KEY }, card: stripe.method() } };
    const examine = await behindNginx(t, FORWARDS, config);
    const report = await examine({ flags: ["--send"] });
    assert.equal(report.status, 0, report.text);
    assert.match(report.address, /leads to this Vez/);
    assert.match(report.TLS, /^ok: The certificate is trusted/);
    assert.match(report.proxy, /^ok: The proxy at 127.0.0.1 is trusted. Vez sees this machine as 127\./);
    assert.match(report.store, /^ok: It takes writes/);
    assert.match(report.sales, /^ok: 1 in all/);
    assert.match(report.channels, /^ok: mail passed/);
    assert.match(report.payments, /^ok: card accepts its key.*\/v1\/payments\/card\/webhook\nok: pix /);
    // The file may have changed since that trial.
    assert.match((await examine()).channels, /^warning: mail was not tested. .*--send/);
  });

  test("a new installation is told what it lacks", async (t) => {
    const report = await doctor(t, await startEmptyVez(t));
    assert.equal(report.status, 0, report.text);
    assert.match(report.address, /^warning: .*only from its own machine.*--domain/);
    assert.match(report.channels, /^warning: There is none/);
    assert.match(report.payments, /^warning: There is no method/);
  });

  for (const [fault, location, config, advice] of [
    ["is not trusted", FORWARDS, {}, /trusted_proxies: \["127.0.0.1"\]/],
    ["hides visitors' addresses", "", { trusted_proxies: ["127.0.0.1"] }, /set X-Forwarded-For/],
    ["caches everything", `${FORWARDS} proxy_cache all; proxy_cache_valid 1m; proxy_ignore_headers Cache-Control;`, { trusted_proxies: ["127.0.0.1"] }, /obey Cache-Control/],
  ]) {
    test(`a proxy that ${fault} is a fault`, async (t) => {
      const report = await (await behindNginx(t, location, config))();
      assert.equal(report.status, 1, report.text);
      assert.match(report.proxy, /^FAULT/);
      assert.match(report.proxy, advice);
    });
  }

  test("a certificate for another name is a fault", async (t) => {
    const report = await (await behindNginx(t, FORWARDS, {}, { name: "127.0.0.9" }))();
    assert.match(report.TLS, /^FAULT: Browsers cannot open .*not valid for name.*give a certificate for this name/);
  });

  test("a certificate that blocks the way to Vez itself is explained", async (t) => {
    const { key, certificate } = await makeCertificate(t);
    const vez = new Vez(t, await tempFolder(t), {});
    vez.flags = ["--tls-cert", certificate, "--tls-key", key, "--http-listen", "127.0.0.1:0"];
    await vez.start();
    const report = await doctor(t, vez, { flags: ["--url", `https://${vez.address}`] });
    assert.equal(report.status, 1);
    assert.match(report.TLS, /^FAULT: Browsers cannot open .*port 80 must be open/);
  });

  test("after a move, an address that still leads to the old server is a fault", async (t) => {
    const old = await startEmptyVez(t);
    const folder = await tempFolder(t, { "vez.yaml": `public_url: ${old.url}` });
    const moved = new Vez(t, folder, {});
    assert.equal((await old.run("backup", `${folder}/backup`)).status, 0);
    assert.equal((await moved.run("restore", "backup")).status, 0);
    await moved.start();
    assert.match((await doctor(t, moved)).address, /^FAULT: .* does not lead to this Vez/);
  });

  test("a certificate that was not renewed is a warning", async (t) => {
    const report = await (await behindNginx(t, FORWARDS))({ before: ["faketime", "-f", "+20h"] });
    assert.match(report.TLS, /^warning: .*should have been renewed/);
    assert.match(report.clock, /^FAULT: The server's clock is 7[12]\d\d\d s behind this machine's/);
  });

  test("an address that leads nowhere, or elsewhere, is a fault", async (t) => {
    for (const [public_url, words] of [
      [`http://${(await spareAddresses(t))()}`, /^FAULT: Cannot connect .*DNS/],
      [await startShop(t), /^FAULT: .* answers 200 OK, and does not lead to this Vez/],
    ]) {
      assert.match((await doctor(t, await startVez(t, {}, { config: { public_url } }))).address, words);
    }
  });

  test("a wrong password or key at a provider is a fault", async (t) => {
    const [smtp, stripe] = [await startSmtp(t, { refusedSender: "fila@aurora.example" }), await startStripe(t)];
    const config = { channels: { mail: emailTo(smtp) }, payments: { card: stripe.method({ secret_key: "sk_test_wrong" }) } };
    const report = await doctor(t, await startVez(t, {}, { config, env: NO_PROXY }), { flags: ["--send"] });
    assert.equal(report.status, 1);
    assert.match(report.channels, /^FAULT: mail failed its test: .*vez\.yaml/);
    assert.match(report.payments, /^FAULT: card failed its test/);
    assert.doesNotMatch(report.text, /sk_test_wrong/);
  });

  test("without the server or its key, it says which is missing", async (t) => {
    const vez = await startEmptyVez(t);
    assert.match((await doctor(t, vez, { env: { VEZ_ADMIN_KEY: "" } })).text, /set VEZ_ADMIN_KEY/);
    await vez.stop();
    const report = await doctor(t, vez);
    assert.equal(report.status, 1);
    assert.match(report.text, /cannot reach Vez at .*that it is running/);
  });
});
