// The files in deploy/, run by the real proxies, with Vez beside them and a shop behind the gate.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createTlsServer, request } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { visit } from "./browser.js";
import { PATIENCE_MS, atEnd, tempFolder, until } from "./lifetime.js";
import { listen } from "./neighbours.js";
import { Program, REPOSITORY, caddyPath, nginxPath, opensslPath, traefikPath } from "./programs.js";
import { startVez } from "./vez.js";

export const STAFF_KEY = randomUUID();

/** Addresses on loopback to connect from. The office is within the examples' `bypass_networks`. */
export const [HOME, OFFICE] = ["127.0.0.2", "127.0.2.7"];

/** Chromium takes every name under .localhost for loopback. */
const DOMAIN = "loja.localhost";

/** Each gives a proxy's command. `copy` puts a file of deploy/ in `folder`, and gives its path there. */
const PROXIES = {
  async nginx({ folder, layout, copy }) {
    const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    const main = `
      daemon off;
      master_process off;
      pid nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log off;
        client_max_body_size 4m;
        ${buffers.join(" ")}
        include ${await copy(`${layout}/nginx.conf`)};
      }`;
    await writeFile(join(folder, "main.conf"), main);
    return [nginxPath(), ["-p", folder, "-c", "main.conf", "-e", "stderr"]];
  },

  async Caddy({ folder, layout, copy, port }) {
    const options = ["admin off", "auto_https off", "ocsp_stapling off", "skip_install_trust", "default_bind 127.0.0.1", `https_port ${port}`];
    const main = ["{", ...options, "servers {", "protocols h1 h2", "}", "}", `import ${await copy(`${layout}/Caddyfile`)}`];
    await writeFile(join(folder, "main"), main.join("\n"));
    const env = { HOME: folder, XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder };
    return [caddyPath(), ["run", "--adapter", "caddyfile", "--config", join(folder, "main")], env];
  },

  async Traefik({ layout, copy }) {
    await copy(`${layout}/traefik-routes.yaml`);
    return [traefikPath(), [`--configFile=${await copy("traefik.yaml")}`]];
  },
};

/** Every proxy in every layout. */
export const SETUPS = Object.keys(PROXIES).flatMap((proxy) => [
  { proxy, layout: "path", name: `${proxy}, with Vez under a path` },
  { proxy, layout: "subdomain", name: `${proxy}, with Vez on a subdomain` },
]);

/**
 * Runs one of `SETUPS`. With `failOpen`, the lines marked for that are uncommented. With `wire`, the
 * proxy reaches Vez through a `Wire`.
 */
export async function startSite(t, { proxy, layout }, { failOpen = false, wire = false } = {}) {
  const folder = await tempFolder(t);
  const tls = await makeCertificate(folder);
  const shop = await startShop(t);
  // Vez must know the proxy's port before the proxy can know Vez's.
  const placeholders = [createTcpServer().unref(), createTcpServer().unref()];
  const [port, innerPort] = await Promise.all(placeholders.map(listen));
  const vez = await startVez(t, {}, { config: { sales: {} }, env: { VEZ_STAFF_KEY: STAFF_KEY } });
  const between = wire ? await Wire.start(t, vez.address) : undefined;

  const changes = {
    "127.0.0.1:8080": between?.address ?? vez.address,
    "127.0.0.1:8081": `127.0.0.1:${innerPort}`,
    "127.0.0.1:3000": shop.address,
    "192.0.2.0/24": "127.0.2.0/24",
    "listen 443": `listen 127.0.0.1:${port}`,
    '":443"': `"127.0.0.1:${port}"`,
    "https://fila.loja.example": `https://fila.${DOMAIN}:${port}`,
    "https://loja.example": `https://${DOMAIN}:${port}`,
    "/etc/ssl/loja.example": join(folder, "tls"),
    "/etc/traefik": folder,
    "/var/cache/vez-nginx": join(folder, "cache"),
    "loja.example": DOMAIN,
  };
  const anyChange = new RegExp(Object.keys(changes).join("|").replaceAll(".", "\\."), "g");
  const copy = async (name, to = folder) => {
    const content = (await readFile(join(REPOSITORY, "deploy", name), "utf8")).replace(anyChange, (found) => changes[found]);
    const path = join(to, name.split("/").at(-1));
    await writeFile(path, failOpen ? content.replace(/^(\s*)#open /gm, "$1") : content);
    return path;
  };

  await copy(`${layout}/vez.yaml`, vez.folder);
  await vez.crash();
  await vez.start();

  const command = await PROXIES[proxy]({ folder, layout, copy, port });
  await Promise.all(placeholders.map((server) => once(server.close(), "close")));
  const program = new Program(t, ...command);
  const site = new Site(t, { vez, shop, wire: between, program, tls, port, layout });
  // Traefik listens before it has read its routes and certificate.
  await program.ready(async () => (await site.ask("/").catch(() => {}))?.status === 303);
  return site;
}

async function makeCertificate(folder) {
  const [key, cert] = ["key", "crt"].map((ending) => join(folder, `tls.${ending}`));
  const kind = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(" ");
  const names = ["-subj", `/CN=${DOMAIN}`, "-addext", `subjectAltName=DNS:${DOMAIN},DNS:*.${DOMAIN}`];
  await promisify(execFile)(opensslPath(), [...kind, ...names, "-keyout", key, "-out", cert]);
  return { key: await readFile(key), cert: await readFile(cert) };
}

/** A shop with the same page at every path, which keeps each request in `seen`. /private wants a password. */
async function startShop(t) {
  const seen = [];
  const server = createServer({ maxHeaderSize: 2 ** 21 }, async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: await text(request).catch(() => undefined) });
    response.writeHead(url === "/private" ? 401 : 200, { "Content-Type": "text/html", "Cache-Control": "no-store" });
    response.end('<!doctype html><title>Shop</title><link rel="icon" href="data:,"><h1 id="the-shop">Shop</h1>');
  });
  atEnd(t, async () => server.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${await listen(server)}` };
}

/** Relays connections to Vez and counts them. While `hangsUp`, it cuts any that asks the gate. */
class Wire {
  connections = 0;
  hangsUp = false;

  static async start(t, target) {
    const wire = new Wire();
    const [host, port] = target.split(":");
    const server = createTcpServer({ noDelay: true }, (near) => {
      wire.connections++;
      const far = connect({ host, port, noDelay: true });
      near.on("data", (bytes) => wire.hangsUp && bytes.includes(" /v1/gate/") && near.destroy());
      near.on("error", () => {}).on("close", () => far.destroy());
      far.on("error", () => near.destroy());
      near.pipe(far).pipe(near);
    });
    atEnd(t, async () => server.close());
    wire.address = `127.0.0.1:${await listen(server)}`;
    return wire;
  }
}

class Site {
  #test;
  #tls;

  constructor(t, { vez, shop, wire, program, tls, port, layout }) {
    this.#test = t;
    this.#tls = tls;
    Object.assign(this, { vez, shop, wire, program, port });
    /** The shop's origin. */
    this.origin = `https://${DOMAIN}:${port}`;
    this.publicUrl = layout === "path" ? `${this.origin}/vez` : `https://fila.${DOMAIN}:${port}`;
    this.page = `${this.publicUrl}/s/drop`;
  }

  /** Opens a path of the shop, or a URL, in Chromium. */
  visit(target, options) {
    return visit(this.#test, target.startsWith("/") ? this.origin + target : target, { ignoreHTTPSErrors: true, ...options });
  }

  /** Serves an empty page over TLS under a name that ends in .localhost, and gives its origin. */
  async startNeighbour(name) {
    const server = createTlsServer(this.#tls, (_, response) => response.setHeader("Content-Type", "text/html").end("<!doctype html>"));
    atEnd(this.#test, async () => server.close().closeAllConnections());
    return `https://${name}:${await listen(server)}`;
  }

  /**
   * Sends the proxy one request, for a path of the shop or a URL, exactly as it is written. Follows no
   * redirect. Gives the `status`, `headers` and `body`, and in `reached` what the shop got, if anything.
   */
  async ask(target, { method = "GET", headers = {}, body, from = HOME } = {}) {
    const [, host, path] = (target.startsWith("/") ? this.origin + target : target).match(/^https:\/\/([^/]+)(.*)$/);
    const before = this.shop.seen.length;
    const sent = request({
      host: "127.0.0.1",
      port: this.port,
      localAddress: from,
      servername: host.split(":")[0],
      ca: this.#tls.cert,
      agent: false,
      maxHeaderSize: 2 ** 16,
      signal: AbortSignal.timeout(PATIENCE_MS),
      method,
      path,
      headers: { Host: host, Connection: "keep-alive", ...headers },
    });
    // A refusal may come, and the connection close, before the whole request has gone.
    const [reply] = await once(sent.on("error", () => {}).end(body), "response");
    const answer = { status: reply.statusCode, headers: reply.headers, body: await text(reply).catch(() => "") };
    sent.destroy();
    return { ...answer, reached: this.shop.seen[before] };
  }

  /** The request must reach the shop. Gives it as the shop saw it. */
  async admits(target, options) {
    const { status, reached } = await this.ask(target, options);
    assert.equal(status, 200, `${target.slice(0, 80)} got ${status}\n${this.program.stderr}`);
    assert.ok(reached);
    return reached;
  }

  /** The request must be sent to a sale's page, with the shop none the wiser. Gives the `return_to`, or null. */
  async turnsAway(target, { sale = "drop", ...options } = {}) {
    const { status, headers, reached } = await this.ask(target, options);
    assert.equal(reached, undefined);
    assert.equal(status, 303, `${target.slice(0, 80)} got ${status}\n${this.program.stderr}`);
    const location = new URL(headers.location);
    assert.equal(location.origin + location.pathname, `${this.publicUrl}/s/${sale}`);
    return location.searchParams.get("return_to");
  }

  /** A call of the operator or the shop, which must succeed. */
  async call(method, path, body, as = "admin") {
    const reply = await this.vez.request(method, path, { as, body });
    assert.ok(reply.status < 300, `${method} ${path} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  /** Makes a sale, in place of any that has this id. */
  async makeSale(settings = {}, id = "drop") {
    await this.vez.request("DELETE", `/v1/admin/sales/${id}`, { as: "admin" });
    await this.call("PUT", `/v1/admin/sales/${id}`, { ...settings, line: { reveal_delay: "0s", ...settings.line } });
  }

  /** Someone who joins through the API. `headers` has the cookie that their browser would hold. */
  async join(sale = "drop") {
    const path = `/v1/sales/${sale}/place`;
    const { token, number } = await this.vez.call("POST", path);
    const call = (method, suffix = "", body) => this.call(method, path + suffix, body, token);
    const reaches = (state) => until(`place ${number} is ${state}`, async () => (await call("GET")).state === state);
    return { token, number, call, reaches, headers: { Cookie: `vez_${sale}=${token}` } };
  }

  /** As `join`, once their turn has come. */
  async enter(sale) {
    const place = await this.join(sale);
    await place.reaches("choosing");
    return place;
  }
}

/** The Vez-* headers of a request that the shop saw, in any spelling. Proxies differ on whether to send empty ones. */
export const vezHeaders = ({ headers }) => Object.fromEntries(Object.entries(headers).filter(([name, value]) => /^vez[-_]/.test(name) && value));

/** What a visitor might claim, in headers that only the proxy and Vez may set. */
export const CLAIMS = {
  "Vez-Sale": "claimed",
  "Vez-Place": "999",
  "Vez-Hold": "h_claimed",
  Vez_Hold: "h_claimed",
  "X-Forwarded-For": OFFICE,
  "X-Real-IP": OFFICE,
  "X-Forwarded-Method": "DELETE",
  "X-Forwarded-Proto": "http",
  "X-Forwarded-Host": "x.invalid",
  "X-Forwarded-Uri": "/static/shop.css",
};

/** Opens a page with the cookies of `tab`. Unlike a visitor's, it may call other origins and log errors. */
export async function unwatchedPage(t, tab, url) {
  const watched = tab.page.context();
  const context = await watched.browser().newContext({ ignoreHTTPSErrors: true });
  atEnd(t, () => context.close());
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addCookies(await watched.cookies());
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
