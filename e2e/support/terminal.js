// A reader's terminal: one Bash in an empty folder, into which the blocks of a guide are pasted.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { symlink } from "node:fs/promises";
import { connect } from "node:net";
import { delimiter, join } from "node:path";
import { atEnd, tempFolder, until } from "./lifetime.js";
import { blocksOf } from "./manual.js";
import { vezPath } from "./programs.js";

/**
 * The texts of a page's blocks by language, in order, with each of `ports` moved to its address.
 * @param {string} page
 * @param {Record<number, string>} ports Such as `{ 8080: "127.0.29.1:41234" }`.
 * @returns {Record<string, string[]>}
 */
export function blocksAt(page, ports) {
  /** @type {Record<string, string[]>} */
  const texts = {};
  for (const { language, text } of blocksOf(page)) {
    const moved = text.replace(/127\.0\.0\.1(:|%3A|", )(\d+)/g, (_, between, port) => ports[port].replace(":", between));
    (texts[language] ??= []).push(moved);
  }
  return texts;
}

export class Terminal {
  #bash;
  #output = "";

  /**
   * `files` are in its folder, and `vez` is on its PATH.
   * @param {import("node:test").TestContext} t
   * @param {Record<string, string>} files
   * @param {Record<string, string>} [env]
   */
  static async open(t, files, env = {}) {
    const [folder, bin] = [await tempFolder(t, files), await tempFolder(t)];
    await symlink(vezPath(), join(bin, "vez"));
    // Nothing else is inherited, so a developer's own VEZ_ and proxy settings stay out.
    return new Terminal(t, folder, { PATH: bin + delimiter + process.env.PATH, HOME: folder, ...env });
  }

  /**
   * @param {import("node:test").TestContext} t
   * @param {string} folder
   * @param {Record<string, string>} env
   */
  constructor(t, folder, env) {
    this.folder = folder;
    // Bash leads a process group of its own, so its background jobs can be ended with it.
    this.#bash = spawn("bash", [], { cwd: folder, env, detached: true });
    this.#bash.stdout.setEncoding("utf8").on("data", (text) => (this.#output += text));
    this.#bash.stdin.write("exec 2>&1\n");
    const closed = once(this.#bash, "close");
    atEnd(t, async () => {
      process.kill(-Number(this.#bash.pid), "SIGTERM");
      await closed;
    });
  }

  /**
   * Runs commands to their end, and gives all that they printed.
   * @param {string} commands
   */
  async paste(commands) {
    const [start, prompt] = [this.#output.length, randomUUID()];
    this.#bash.stdin.write(`${commands}\nprintf ${prompt}\n`);
    await until(`this has ended: ${commands}`, () => this.#output.includes(prompt));
    return this.#output.slice(start, this.#output.indexOf(prompt));
  }

  /**
   * Waits for a server that was started in the background, which a reader is too slow to outrun.
   * @param {string} address
   */
  async serves(address) {
    const [host, port] = address.split(":");
    const connects = async () => {
      const socket = connect({ host, port: Number(port) });
      return once(socket, "connect").catch(() => false).finally(() => socket.destroy());
    };
    await until(`${address} takes connections`, connects).catch(async (cause) => {
      throw new Error(`Nothing serves ${address}:\n${this.#output}${await this.paste("cat ./*.log")}`, { cause });
    });
  }
}
