// The real binary, and the API calls of its operator, the shop and other visitors.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tempFolder, until } from "./lifetime.js";
import { Program, vezPath } from "./programs.js";

const KEYS = { VEZ_ADMIN_KEY: randomUUID(), VEZ_SHOP_KEY: randomUUID() };

/** Items from a map of size to stock. */
export const sizes = (stock) => Object.entries(stock).map(([id, stock]) => ({ id, stock }));

/** Items whose whole stock was sold before the sale began. */
export const soldOut = (stock) => sizes(stock).map((item) => ({ ...item, sold: item.stock }));

/** Runs `vez demo`, and gives the address of its shop. */
export async function startDemo(t) {
  const demo = new Program(t, vezPath(), ["demo", "--listen", "127.0.0.1:0"]);
  return demo.ready(() => demo.stdout.match(/(http:\S+)\n/)?.[1]);
}

/**
 * Runs `vez serve` with one sale, "drop", which has these `settings`.
 * `config` has further keys of the configuration file, and `files` lie beside that file.
 * `env` is added to the server's environment.
 */
export async function startVez(t, settings, { config = {}, files = {}, env = {} } = {}) {
  const file = {
    defaults: { title: "Aurora One", brand: { name: "Aurora", color: "#cc420c" }, line: { reveal_delay: "0s" } },
    sales: { drop: settings },
    ...config,
  };
  // JSON is also YAML.
  const vez = new Vez(t, await tempFolder(t, { ...files, "vez.yaml": JSON.stringify(file, null, 2) }), env);
  await vez.start();
  return vez;
}

/** Runs `vez serve` in an empty folder, with no file. Set a key in `env` to `undefined` to have it generated. */
export async function startEmptyVez(t, env = {}) {
  const vez = new Vez(t, await tempFolder(t), env);
  await vez.start();
  return vez;
}

export class Vez {
  #test;
  #env;
  #programs = [];
  address = "127.0.0.1:0";
  /** Further arguments of `vez serve`. */
  flags = [];

  constructor(t, folder, env) {
    this.#test = t;
    const file = join(folder, "vez.yaml");
    this.#env = { ...KEYS, ...(existsSync(file) && { VEZ_CONFIG: file }), ...env };
    /** Holds vez.yaml and the store, vez.db. */
    this.folder = folder;
  }

  /** What the server has logged, across restarts. */
  get log() {
    return this.#programs.map((program) => program.stderr).join("");
  }

  /** What the server has printed for its operator, across restarts. */
  get printed() {
    return this.#programs.map((program) => program.stdout).join("");
  }

  /** The first one-time link that the server printed for the shop's owner. */
  ownerLink() {
    return until("the owner's link is printed", () => this.printed.match(/(\S+#link=\S+)\n/)?.[1]);
  }

  /** The environment in which the command line reaches this server. */
  get env() {
    return { ...this.#env, VEZ_URL: this.url };
  }

  get url() {
    return `http://${this.address}`;
  }

  /** The sale's page. */
  get page() {
    return `${this.url}/s/drop`;
  }

  /** After a crash, this takes the same port and store again. */
  async start() {
    const program = this.#launch(["serve", "--listen", this.address, ...this.flags], this.#env);
    this.#programs.push(program);
    const line = await program.ready(() => program.stderr.match(/.*"message":"listening".*\n/)?.[0]);
    this.address = JSON.parse(line).address;
  }

  #launch(args, env) {
    return new Program(this.#test, vezPath(), args, { VEZ_STORE: `sqlite:${join(this.folder, "vez.db")}`, ...env }, { cwd: this.folder });
  }

  /** Stops it cleanly, and gives its exit status. */
  async stop() {
    await this.#programs.at(-1).stop();
    return this.#programs.at(-1).finished();
  }

  /** Runs another command beside the server. Gives its `status`, `stdout` and `stderr`. */
  async run(...args) {
    const program = this.#launch(args, this.env);
    return { status: await program.finished(), stdout: program.stdout, stderr: program.stderr };
  }

  fetch(path, options) {
    return fetch(this.url + path, options);
  }

  crash() {
    return this.#programs.at(-1).stop("SIGKILL");
  }

  /** Stops the process as SIGSTOP does, and waits until it has stopped. */
  async freeze() {
    this.signal("SIGSTOP");
    const threads = `/proc/${this.#programs.at(-1).pid}/task`;
    const isStopped = (id) => readFileSync(`${threads}/${id}/status`, "utf8").includes("State:\tT");
    await until("the server is frozen", () => readdirSync(threads).every(isStopped));
  }

  /** Sends a signal, such as "SIGHUP", and does not wait for its effect. */
  signal(name) {
    void this.#programs.at(-1).stop(name);
  }

  /**
   * Gives the `status`, `headers` and `body` of any answer, and follows no redirect. `as` is "admin",
   * "shop" or a token. A plain object or an array is sent as JSON, and a JSON answer is parsed.
   */
  async request(method, path, { as, body, headers } = {}) {
    const key = { admin: this.#env.VEZ_ADMIN_KEY, shop: this.#env.VEZ_SHOP_KEY }[as] ?? as;
    const isJson = Array.isArray(body) || body?.constructor === Object;
    const sent = new Headers({ ...(isJson && { "Content-Type": "application/json" }), ...(key && { Authorization: `Bearer ${key}` }) });
    new Headers(headers).forEach((value, name) => sent.set(name, value));
    const reply = await this.fetch(path, { method, headers: sent, body: isJson ? JSON.stringify(body) : body, redirect: "manual" });
    const text = await reply.text();
    const parses = text && /[/+]json\b/.test(reply.headers.get("Content-Type"));
    return { status: reply.status, headers: reply.headers, body: parses ? JSON.parse(text) : text };
  }

  async call(method, path, key, body) {
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const reply = await this.fetch(path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert.ok(reply.ok, `${method} ${path} answered ${reply.status}: ${text}`);
    return JSON.parse(text);
  }

  #operator(method, suffix, body) {
    return this.call(method, `/v1/admin/sales/drop${suffix}`, this.#env.VEZ_ADMIN_KEY, body);
  }

  pause = () => this.#operator("POST", "/pause");
  resume = () => this.#operator("POST", "/resume");
  close = () => this.#operator("POST", "/close");
  stats = () => this.#operator("GET", "/stats");
  holds = async () => (await this.#operator("GET", "/holds")).data;
  entries = async () => (await this.#operator("GET", "/entries")).data;
  remove = (entry) => this.#operator("DELETE", `/entries/${entry}`);

  /** Lets `edit` change the running sale's settings. */
  async change(edit) {
    const settings = await this.#operator("GET", "");
    edit(settings);
    await this.#operator("PUT", "", settings);
  }

  /** How many places are in each state that has any. */
  async places() {
    return Object.fromEntries(Object.entries((await this.stats()).places).filter(([, count]) => count));
  }

  #shop(method, hold, suffix, body) {
    return this.call(method, `/v1/holds/${hold}${suffix}`, this.#env.VEZ_SHOP_KEY, body);
  }

  hold = (id) => this.#shop("GET", id, "");
  startPayment = (id) => this.#shop("POST", id, "/start-payment");
  confirm = (id) => this.#shop("POST", id, "/confirm", { payment: randomUUID() });
  cancel = (id) => this.#shop("POST", id, "/cancel");

  /** Sells through the shop's own till, and gives the hold's id. */
  async sell(items) {
    const { id } = await this.call("POST", "/v1/sales/drop/holds", this.#env.VEZ_SHOP_KEY, { items });
    await this.confirm(id);
    return id;
  }

  restock = (item, quantity = 1) => this.call("POST", `/v1/sales/drop/items/${item}/restock`, this.#env.VEZ_SHOP_KEY, { quantity });

  /** The shop puts someone on the waitlist. Gives the entry, with its `token` and `url`. */
  enlist = (entry) => this.call("POST", "/v1/sales/drop/entries", this.#env.VEZ_SHOP_KEY, entry);

  /** Someone else, who joins through the API. */
  async rival() {
    const path = "/v1/sales/drop/place";
    const { token } = await this.call("POST", path);
    const state = async () => (await this.call("GET", path, token)).state;
    const turn = () => until("a rival's turn comes", async () => (await state()) === "choosing");
    return {
      state,
      turn,
      leave: () => this.call("DELETE", path, token),
      /** Waits for the turn, and gives the hold's id. */
      hold: async (items) => {
        await turn();
        return (await this.call("POST", `${path}/hold`, token, { items })).id;
      },
    };
  }

  async rivals(count) {
    const rivals = [];
    while (rivals.length < count) rivals.push(await this.rival());
    return rivals;
  }
}
