// Running `vez send` to its end.
import { join } from "node:path";
import { tempFolder } from "./lifetime.js";
import { Program, vezPath } from "./programs.js";

/** Small JSON bodies, all different. */
export const items = (count) => Array.from({ length: count }, (_, n) => JSON.stringify({ n }));

/**
 * Sends `lines` to `url`, and gives the exit `status`, `stderr`, the `limiter` that the summary names,
 * and the `seconds` taken. `under` is a command to run it under.
 */
export async function send(t, url, lines, { args = [], env = {}, under = [] } = {}) {
  const file = join(await tempFolder(t, { "items.jsonl": `${lines.join("\n")}\n` }), "items.jsonl");
  const [path, ...rest] = [...under, vezPath(), "send", file, "--url", url, ...args];
  const started = performance.now();
  // A developer's own proxy settings must not take the requests off loopback.
  const program = new Program(t, path, rest, { NO_PROXY: "127.0.0.1", ...env }, { stdout: "ignore" });
  const status = await program.finished();
  const { stderr } = program;
  return { status, stderr, limiter: stderr.match(/^limiter: (.*)/m)?.[1], seconds: (performance.now() - started) / 1000 };
}
