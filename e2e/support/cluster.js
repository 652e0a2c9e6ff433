// What deploy/cluster/compose.yaml starts, without containers: nginx, two nodes and Redis.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { tempFolder } from "./lifetime.js";
import { listen } from "./neighbours.js";
import { Program, REPOSITORY, nginxPath, redisPath, vezPath } from "./programs.js";

export const [ADMIN, SHOP, REDIS_PASSWORD] = [randomUUID(), randomUUID(), randomUUID()];

/**
 * Each server has an address of its own, as in Compose. Connections come from 127.0.0.1, and other
 * tests listen there, so nothing takes a node's port while it is down.
 */
const HOSTS = ["127.0.28.10", "127.0.28.11", "127.0.28.12", "127.0.28.13"];

export const readDeployed = (name) => readFile(join(REPOSITORY, "deploy/cluster", name), "utf8");

/** Gives the `proxy`, the two `nodes`, and the address of `redis`. Only hosts, ports and paths differ from the files'. */
export async function startCluster(t) {
  const folder = await tempFolder(t);
  // Under root, nginx's workers run as another user, who must reach the cache.
  await chmod(folder, 0o755);
  // While this is held, the system gives its port to nobody else.
  const placeholder = createServer().unref();
  const port = await listen(placeholder);
  const [proxy, first, second, redis] = HOSTS.map((host) => `${host}:${port}`);
  const copy = async (name, changes) => {
    let content = await readDeployed(name);
    for (const [from, to] of Object.entries(changes)) {
      assert.ok(content.includes(from), `${name} no longer has ${from}`);
      content = content.replaceAll(from, to);
    }
    await writeFile(join(folder, name), content);
    return join(folder, name);
  };

  const redisConf = await copy("redis.conf", { "0.0.0.0": HOSTS[3], 6379: port, "/data": folder });
  const store = new Program(t, redisPath(), [redisConf, "--requirepass", REDIS_PASSWORD]);
  await store.ready(() => store.stdout.includes("Ready to accept connections"));

  const env = {
    VEZ_CONFIG: await copy("vez.yaml", { "localhost:8080": proxy, "172.28.0.10": "127.0.0.1" }),
    VEZ_STORE: `redis://:${REDIS_PASSWORD}@${redis}`,
    VEZ_ADMIN_KEY: ADMIN,
    VEZ_SHOP_KEY: SHOP,
    VEZ_SECRET_KEY: randomUUID(),
  };
  const nodes = [first, second].map((address) => new Node(t, address, env));
  await Promise.all(nodes.map((node) => node.start()));

  const changes = { "/tmp/": `${folder}/`, "172.28.0.11:8080": first, "172.28.0.12:8080": second, "listen 8080": `listen ${proxy}` };
  const nginx = new Program(t, nginxPath(), ["-c", await copy("nginx.conf", changes), "-e", "stderr", "-g", "daemon off;"]);
  const front = new Server(proxy);
  await nginx.ready(() => front.isReady());
  await once(placeholder.close(), "close");
  return { proxy: front, nodes, redis: { host: HOSTS[3], port } };
}

class Server {
  constructor(address) {
    this.address = address;
  }

  async request(method, path, key, body) {
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    const reply = await fetch(`http://${this.address}${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: reply.status, text: await reply.text() };
  }

  /** A request that must succeed. Gives its JSON. */
  async call(method, path, key, body) {
    const { status, text } = await this.request(method, path, key, body);
    assert.ok(status < 300, `${method} ${path} answered ${status}: ${text}`);
    return JSON.parse(text);
  }

  async isReady() {
    return (await this.request("GET", "/readyz").catch(() => {}))?.status === 200;
  }
}

class Node extends Server {
  #test;
  #env;
  #programs = [];

  constructor(t, address, env) {
    super(address);
    this.#test = t;
    this.#env = { ...env, VEZ_LISTEN: address };
  }

  /** Its warnings and errors, across restarts. */
  get complaints() {
    const lines = this.#programs.flatMap((program) => program.stderr.split("\n").slice(0, -1));
    return lines.map((line) => JSON.parse(line)).filter(({ level }) => level !== "INFO");
  }

  async start() {
    const program = new Program(this.#test, vezPath(), ["serve"], this.#env);
    this.#programs.push(program);
    await program.ready(() => this.isReady());
  }

  /** Sends a signal, and does not wait for its effect. */
  signal(name) {
    void this.#programs.at(-1).stop(name);
  }

  /** Gives the exit status. */
  async stop(signal) {
    await this.#programs.at(-1).stop(signal);
    return this.#programs.at(-1).finished();
  }
}
