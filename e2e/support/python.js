// Running the peers in ../peers, which judge Vez's output with libraries that share no code with it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Program, REPOSITORY } from "./programs.js";

export const PYTHON = join(REPOSITORY, "e2e/.venv/bin/python");

/** Gives the peer's `port`, which is the first line that it prints, and its `program`. */
export async function startPeer(t, name, args = []) {
  if (!existsSync(PYTHON)) throw new Error(`Cannot find ${PYTHON}. Run scripts/install-tools to make it.`);
  const program = new Program(t, PYTHON, ["-u", join(REPOSITORY, "e2e/peers", `${name}.py`), ...args]);
  return { program, port: Number(await program.ready(() => program.stdout.match(/^(\d+)\n/)?.[1])) };
}

/** For a peer built on `calls.py`. Gives a function that calls it with named arguments. */
export async function startCallable(t, name) {
  const { program, port } = await startPeer(t, name);
  return async (parameters) => {
    try {
      const reply = await fetch(`http://127.0.0.1:${port}/`, { method: "POST", body: JSON.stringify(parameters) });
      return await reply.json();
    } catch (cause) {
      throw new Error(`${name}.py failed:\n${program.stderr}`, { cause });
    }
  };
}
