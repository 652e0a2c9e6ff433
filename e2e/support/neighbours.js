// The servers that stand beside Vez: a shop, and a proxy.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { atEnd, tempFolder } from "./lifetime.js";
import { Program, nginxPath } from "./programs.js";

/** Gives the port, which is a free one on loopback. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/**
 * Gives a function that makes new addresses. All have one port, which is held on 127.0.0.1 so that
 * the system gives it to no other test.
 */
export async function spareAddresses(t) {
  const placeholder = createServer().unref();
  const port = await listen(placeholder);
  atEnd(t, async () => placeholder.close());
  let count = 0;
  return () => `127.0.29.${++count}:${port}`;
}

/** A site on an origin of its own, with the same page at every path. Gives that origin. */
export async function startShop(t) {
  const server = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end('<!doctype html><title>Shop</title><link rel="icon" href="data:,"><h1 id="the-shop">Shop</h1>');
  });
  atEnd(t, async () => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server)}`;
}

/**
 * Vez must know the proxy's address before the proxy can know Vez's, so the port is taken now and
 * handed to nginx by `start`, which takes the body of a `server` block, and any directives that
 * belong outside it.
 */
export async function prepareNginx(t) {
  const placeholder = createServer().unref();
  const address = `127.0.0.1:${await listen(placeholder)}`;
  const start = async (server, http = "") => {
    const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    const folder = await tempFolder(t, {
      "nginx.conf": `
        daemon off;
        master_process off;
        pid nginx.pid;
        error_log stderr;
        events { worker_connections 8192; }
        http {
          access_log off;
          ${http}
          ${buffers.join(" ")}
          server { listen ${address}; ${server} }
        }`,
    });
    await once(placeholder.close(), "close");
    const nginx = new Program(t, nginxPath(), ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
    // nginx writes this file once it is listening.
    await nginx.ready(() => existsSync(join(folder, "nginx.pid")));
    return nginx;
  };
  return { origin: `http://${address}`, start };
}
