// Finding and running the programs that the tests need.
import { spawn } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { atEnd, until } from "./lifetime.js";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

export const vezPath = () =>
  find([process.env.VEZ_BIN || join(REPOSITORY, "target/debug/vez")], "Run `cargo build`, or set VEZ_BIN.");

export const chromiumPath = () =>
  find(
    process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium", "chromium-browser", "google-chrome"],
    "Install Chromium, or set CHROMIUM.",
  );

/** The same engine without the browser's windows, which takes far less time for each visitor. */
export const headlessChromiumPath = () => (process.env.CHROMIUM ? chromiumPath() : find(["chromium-headless-shell", chromiumPath()], ""));

export const nginxPath = () => find(["nginx", "/usr/sbin/nginx"], "Install nginx.");

export const redisPath = () => find(["redis-server", "valkey-server"], "Install Redis or Valkey.");

export const caddyPath = () => find(["caddy"], "Install Caddy.");

export const traefikPath = () =>
  find(
    process.env.TRAEFIK ? [process.env.TRAEFIK] : ["traefik", join(REPOSITORY, ".tools/traefik/bin/traefik")],
    "Install Traefik 3, or set TRAEFIK.",
  );

export const prometheusPath = () => find(["prometheus"], "Install Prometheus.");

export const pebblePath = (name = "pebble") => find([name], "Install Pebble.");

export const opensslPath = () => find(["openssl"], "Install OpenSSL.");

function find(names, advice) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => (name.includes("/") ? resolve(name) : folders.map((folder) => join(folder, name))));
  const found = paths.find(isExecutable);
  if (!found) throw new Error(`Cannot find ${names.join(" or ")}. ${advice}`);
  return found;
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A child process that ends with the test. */
export class Program {
  stdout = "";
  stderr = "";
  #child;
  #closed;
  #hasEnded = false;

  constructor(t, path, args, env = {}, { stdout = "pipe", cwd } = {}) {
    // A developer's own VEZ_ settings must not reach the server under test.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("VEZ_"));
    this.#child = spawn(path, args, { cwd, env: { ...Object.fromEntries(inherited), ...env }, stdio: ["ignore", stdout, "pipe"] });
    for (const stream of ["stdout", "stderr"]) {
      this.#child[stream]?.setEncoding("utf8").on("data", (text) => (this[stream] += text));
    }
    this.#child.on("error", (error) => (this.stderr += error.message));
    this.#closed = new Promise((resolve) => this.#child.on("close", resolve)).then(() => (this.#hasEnded = true));
    atEnd(t, () => this.stop());
  }

  /** Waits for `check`, and fails at once with the program's own words if it exits first. */
  ready(check) {
    return until(`${this.#child.spawnfile} is ready`, () => {
      if (this.#hasEnded) throw new Error(`${this.#child.spawnargs.join(" ")} exited:\n${this.stderr}`);
      return check();
    });
  }

  /** Waits for the program to end by itself, and gives its exit status. */
  async finished() {
    await this.#closed;
    return this.#child.exitCode;
  }

  get pid() {
    return this.#child.pid;
  }

  async stop(signal = "SIGTERM") {
    this.#child.kill(signal);
    await this.#closed;
  }
}
