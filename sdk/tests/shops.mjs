// The example shops, as scripts/test-sdks installed them from the built packages.
import { randomBytes } from "node:crypto";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { NO_PROXY } from "../../e2e/support/channels.js";
import { atEnd } from "../../e2e/support/lifetime.js";
import { listen } from "../../e2e/support/neighbours.js";
import { Program, REPOSITORY } from "../../e2e/support/programs.js";
import { startVez } from "../../e2e/support/vez.js";

const at = (path) => join(REPOSITORY, "sdk", path);

export const SHOPS = {
  wsgi: [at("build/venv/bin/python"), at("python/example/shop.py")],
  asgi: [at("build/venv/bin/python"), at("python/example/room.py")],
  node: [process.execPath, at("build/node/example/dist/shop.js")],
  go: [at("build/go/shop")],
};

/** Gives the shop's `program` and `url`. */
export async function startShop(t, name, env) {
  const [path, ...args] = SHOPS[name];
  const program = new Program(t, path, args, { ...NO_PROXY, PORT: "0", VEZ_SALE: "drop", VEZ_SHOP_KEY: "unused", ...env });
  return { program, url: await program.ready(() => program.stdout.match(/listening on (\S+)\n/)?.[1]) };
}

/** Vez and the shop each need the other's address to start, so a relay lends one in advance. */
async function startRelay(t) {
  const relay = {};
  const target = new Promise((resolve) => (relay.leadTo = resolve));
  const server = createServer(async (near) => {
    near.on("error", () => near.destroy());
    const far = connect(new URL(await target).port, "127.0.0.1").on("error", () => near.destroy());
    near.on("close", () => far.destroy()).pipe(far).pipe(near);
  });
  atEnd(t, async () => server.close());
  return { ...relay, url: `http://127.0.0.1:${await listen(server)}` };
}

/** The real server and a shop, which reaches it at an address that is not its `public_url`. */
export async function startBoth(t, name, settings, { config, env } = {}) {
  const [front, door] = [await startRelay(t), await startRelay(t)];
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const channels = name === "asgi" ? {} : { shop: { webhook: { url: `${door.url}/hooks/vez`, secret } } };
  const file = { public_url: front.url, allowed_origins: [door.url], channels, ...config };
  const vez = await startVez(t, settings(door.url), { config: file, env: NO_PROXY });
  front.leadTo(vez.url);
  const shop = await startShop(t, name, { ...vez.env, VEZ_PUBLIC_URL: front.url, VEZ_WEBHOOK_SECRET: secret, ...env });
  door.leadTo(shop.url);
  const hears = (type, hold) =>
    shop.program.ready(() => shop.program.stdout.includes(`webhook ${type} ${hold}\n`)).catch((cause) => {
      throw new Error(`The shop did not hear ${type} for ${hold}. It said:\n${shop.program.stdout}${shop.program.stderr}`, { cause });
    });
  return { vez, publicUrl: front.url, shop: { ...shop, url: door.url, hears } };
}

/** A browser with cookies and no JavaScript. Like a real one, it shares cookies between ports. */
export class Visitor {
  #cookies = new Map();

  /** Follows redirects, and posts `form` if there is one. Gives the last `url`, `status` and `text`. */
  async go(url, form) {
    const headers = { Cookie: [...this.#cookies.values()].join("; "), ...(form && { Origin: new URL(url).origin }) };
    const reply = await fetch(url, { headers, redirect: "manual", ...(form && { method: "POST", body: new URLSearchParams(form) }) });
    for (const cookie of reply.headers.getSetCookie()) this.#cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const [text, location] = [await reply.text(), reply.headers.get("Location")];
    if (location) return this.go(new URL(location, url).href);
    this.page = { url, status: reply.status, text };
    return this.page;
  }

  /** The address in an attribute of the element with this id, if the page has it. */
  find(id, attribute) {
    const value = this.page.text.match(new RegExp(`<[^>]* id="${id}"[^>]*>`))?.[0].match(new RegExp(` ${attribute}="([^"]*)"`))?.[1];
    return value && new URL(unescapeHtml(value), this.page.url).href;
  }

  /** Sends one of Vez's forms, with its hidden fields. */
  submit(id, fields = {}) {
    const hidden = [...this.page.text.matchAll(/<input type="hidden" name="([^"]*)" value="([^"]*)"/g)];
    return this.go(this.find(id, "action"), { ...Object.fromEntries(hidden.map(([, name, value]) => [name, unescapeHtml(value)])), ...fields });
  }
}

const unescapeHtml = (text) => text.replace(/&#x(\w+);/g, (_, code) => String.fromCodePoint(parseInt(code, 16))).replaceAll("&amp;", "&");
