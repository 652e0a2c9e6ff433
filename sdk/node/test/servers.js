import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const SHOP_KEY = "the-shop-key-of-the-node-tests-1";

export async function serve(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Gives its `replies`, each [status, headers, JSON], in turn, and the last from then on. Status 0 hangs up. */
export async function startStub(t, ...replies) {
  const seen = [];
  const url = await serve(t, (request, response) => {
    const [status, headers, data] = replies[Math.min(seen.push(request), replies.length) - 1];
    request.resume().on("end", () => (status ? response.writeHead(status, headers).end(JSON.stringify(data)) : response.destroy()));
  });
  return { url, seen };
}

export async function tempFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), "vez-sdk-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Gives the real server's URL. */
export async function startVez(t) {
  const config = fileURLToPath(new URL("../../tests/vez.yaml", import.meta.url));
  const args = ["serve", "--config", config, "--listen", "127.0.0.1:0", "--store", `sqlite:${await tempFolder(t)}/vez.db`];
  const child = spawn(process.env.VEZ_BIN, args, { env: { VEZ_SHOP_KEY: SHOP_KEY, VEZ_ADMIN_KEY: `admin-${SHOP_KEY}` } });
  t.after(() => child.kill("SIGKILL"));
  for await (const line of createInterface(child.stderr)) {
    if (line.includes('"listening"')) return `http://${JSON.parse(line).address}`;
  }
  throw new Error("Vez did not start");
}
