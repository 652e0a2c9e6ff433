// Vez with HTTPS of its own, and Pebble, a real ACME authority for tests. Everything listens on loopback.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { connect } from "node:tls";
import { makeCertificate } from "./certificate.js";
import { tempFolder, until } from "./lifetime.js";
import { spareAddresses } from "./neighbours.js";
import { Program, pebblePath } from "./programs.js";
import { Vez } from "./vez.js";

/** Chromium takes every name under .localhost for loopback. */
export const DOMAIN = "fila.loja.localhost";

/** Options for `visit`. Chromium cannot be given Pebble's root, but every request from Node checks the chain. */
export const OVER_HTTPS = { ignoreHTTPSErrors: true };

/**
 * Starts Pebble, and a name server that leads it to `checks` for every name. Its certificates last `seconds`.
 * Gives its `directory`, its `root` certificate, the number of its `orders`, and `spareAddress`.
 */
export async function startAuthority(t, { seconds = 86_400 } = {}) {
  const spareAddress = await spareAddresses(t);
  const [api, management, dns, dnsManagement, checks] = Array.from({ length: 5 }, spareAddress);
  const [host, port] = checks.split(":");
  const unused = ["-defaultIPv6", "-http01", "-https01", "-tlsalpn01"].map((flag) => `${flag}=`);
  const names = new Program(t, pebblePath("pebble-challtestsrv"), ["-dns01", dns, "-management", dnsManagement, "-defaultIPv4", host, ...unused]);

  const own = await makeCertificate(t, "localhost", api.split(":")[0]);
  const settings = {
    listenAddress: api,
    managementListenAddress: management,
    certificate: own.certificate,
    privateKey: own.key,
    httpPort: Number(port),
    tlsPort: Number(port),
    certificateValidityPeriod: seconds,
  };
  const file = join(await tempFolder(t, { "pebble.json": JSON.stringify({ pebble: settings }) }), "pebble.json");
  const predictable = { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0", PEBBLE_AUTHZREUSE: "0" };
  const pebble = new Program(t, pebblePath(), ["-config", file, "-dnsserver", dns], predictable);

  const ca = await readFile(own.certificate);
  const get = (address, path) => secureFetch(address, path, { ca, servername: "localhost" }).catch(() => {});
  await names.ready(() => fetch(`http://${dnsManagement}`).catch(() => {}));
  await pebble.ready(() => get(api, "/dir"));
  const root = await (await pebble.ready(() => get(management, "/roots/0"))).text();
  return {
    directory: `https://${api}/dir`,
    certificateFile: own.certificate,
    root,
    checks,
    spareAddress,
    get orders() {
      return pebble.stdout.match(/Added order/g)?.length ?? 0;
    },
  };
}

/**
 * Runs `vez serve --domain` in an empty folder, and waits for its certificate. It is what `startVez`
 * gives, with a `url` of https://. A browser needs `OVER_HTTPS`.
 */
export async function startHttpsVez(t, { authority, ...options } = {}) {
  const vez = await prepareHttpsVez(t, authority ?? (await startAuthority(t)), options);
  await vez.start();
  await until("the server has a certificate", () => vez.certificate());
  return vez;
}

/** As `startHttpsVez`, but not started. `plain` is the address for plain HTTP, and `files` lie in its folder. */
export async function prepareHttpsVez(t, authority, { env, files, plain = authority.checks } = {}) {
  const vez = new HttpsVez(t, await tempFolder(t, files), { SSL_CERT_FILE: authority.certificateFile, ...env });
  vez.flags = ["--domain", DOMAIN, "--acme-directory", authority.directory, "--http-listen", plain];
  return Object.assign(vez, { plain, ca: authority.root });
}

export class HttpsVez extends Vez {
  /** The certificates that its clients trust, in PEM. */
  ca;

  get url() {
    return `https://${DOMAIN}:${this.address.split(":")[1]}`;
  }

  fetch(path, options) {
    return secureFetch(this.address, path, { ...options, ca: this.ca, servername: DOMAIN });
  }

  /** Opens a connection that offers these protocols, and checks the certificate. */
  async connect(ALPNProtocols) {
    const [host, port] = this.address.split(":");
    const socket = connect({ host, port, ca: this.ca, servername: DOMAIN, ALPNProtocols });
    await once(socket, "secureConnect");
    return socket;
  }

  /** The certificate that a new connection gets, if there is one that can be trusted. */
  async certificate() {
    const socket = await this.connect().catch(() => {});
    const certificate = socket && new X509Certificate(socket.getPeerCertificate().raw);
    socket?.destroy();
    return certificate;
  }
}

/** Node's own `fetch` cannot be told whom to trust, or where a name leads. */
async function secureFetch(address, path, { body, headers, servername, ...options }) {
  const [host, port] = address.split(":");
  const sent = { host: `${servername}:${port}`, ...Object.fromEntries(new Headers(headers)) };
  const [reply] = await once(request({ host, port, path, servername, headers: sent, agent: false, ...options }).end(body), "response");
  const content = await buffer(reply);
  const received = Object.entries(reply.headersDistinct).flatMap(([name, values]) => values.map((value) => [name, value]));
  return new Response(content.length ? content : null, { status: reply.statusCode, headers: received });
}
