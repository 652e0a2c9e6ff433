// Receivers for `vez send`, all on loopback. Each gives its `url`, and `counts`, to be called once the
// sending is over: the requests `accepted`, how many of those were `distinct`, and those `refused`.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import express from "express";
import { rateLimit } from "express-rate-limit";
import { atEnd, tempFolder } from "./lifetime.js";
import { listen, prepareNginx } from "./neighbours.js";
import { startPeer } from "./python.js";

/** How long an accepted request takes. */
const WORK_MS = 20;

/** The sets of headers in which express-rate-limit can advertise its limit. */
export const DIALECTS = ["legacy", "draft-6", "draft-7", "draft-8"];

/** `guard` makes the request handler, given one that accepts and one that refuses. */
async function startNode(t, guard, tls) {
  const bodies = [];
  let refused = 0;
  const accept = (request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (text) => (body += text));
    request.on("end", () => {
      bodies.push(body);
      setTimeout(() => response.end(), WORK_MS);
    });
  };
  const refuse = (_, response) => {
    refused += 1;
    response.statusCode = 429;
    response.end();
  };
  const handler = guard(accept, refuse);
  const server = tls ? createSecureServer(tls, handler) : createServer(handler);
  atEnd(t, async () => server.close().closeAllConnections());
  return {
    url: `${tls ? "https" : "http"}://127.0.0.1:${await listen(server)}/`,
    bodies,
    counts: async () => ({ accepted: bodies.length, distinct: new Set(bodies).size, refused }),
  };
}

/** Refuses with a bare 429 unless `admits`, given the time in seconds, says yes. */
const startSilent = (t, admits) =>
  startNode(t, (accept, refuse) => (request, response) => (admits(performance.now() / 1000) ? accept : refuse)(request, response));

/** Accepts everything. With `tls`, a `key` and a `cert`, it speaks HTTPS. */
export const startOpen = (t, tls) => startNode(t, (accept) => accept, tls);

export function startBucket(t, rate, burst) {
  let [tokens, filledAt] = [burst, 0];
  return startSilent(t, (now) => {
    [tokens, filledAt] = [Math.min(burst, tokens + (now - filledAt) * rate), now];
    if (tokens < 1) return false;
    tokens -= 1;
    return true;
  });
}

/** At most `limit` requests in any second. */
export function startSlidingWindow(t, limit) {
  const times = [];
  return startSilent(t, (now) => {
    while (times[0] <= now - 1) times.shift();
    if (times.length >= limit) return false;
    times.push(now);
    return true;
  });
}

/** At most `limit` requests in each second of a clock whose phase is left to chance. */
export function startFixedWindow(t, limit) {
  const phase = Math.random();
  let [current, used] = [-1, 0];
  return startSilent(t, (now) => {
    const second = Math.floor(now + phase);
    if (second !== current) [current, used] = [second, 0];
    return ++used <= limit;
  });
}

/** express-rate-limit, with `limit` requests to a window of one second. */
export function startExpress(t, limit, dialect) {
  const legacyHeaders = dialect === "legacy";
  const options = { windowMs: 1000, limit, legacyHeaders, standardHeaders: !legacyHeaders && dialect };
  return startNode(t, (accept, refuse) => express().use(rateLimit({ ...options, handler: refuse }), accept));
}

/**
 * Flask-Limiter. With `headers`, it sends its quota and a Retry-After in every reply, even a 200.
 * @param {import("node:test").TestContext} t
 * @param {string} limit Such as "600/minute".
 * @param {{ headers: boolean }} options
 */
export async function startFlask(t, limit, { headers }) {
  const { port } = await startPeer(t, "flask_limiter_server", [limit, String(WORK_MS / 1000), ...(headers ? ["--headers"] : [])]);
  const url = `http://127.0.0.1:${port}/`;
  return { url, counts: async () => (await fetch(`${url}counts`)).json() };
}

/** Gives nginx's URL, and `stop`, which gives the status and the Idempotency-Key of every request. */
async function startLoggingNginx(t, location, http = "") {
  const log = join(await tempFolder(t), "access.log");
  const { origin, start } = await prepareNginx(t);
  const nginx = await start(
    `access_log ${log} brief buffer=256k; location / { ${location} }`,
    `log_format brief '$status $http_idempotency_key'; ${http}`,
  );
  const stop = async () => {
    // The log is buffered until nginx ends.
    await nginx.stop();
    return (await readFile(log, "utf8")).split("\n").slice(0, -1).map((line) => line.split(" "));
  };
  return { url: `${origin}/`, stop };
}

/** nginx's `limit_req`, which refuses with 503. Without `nodelay`, it holds back what fits in `burst`. */
export async function startLimitReq(t, rate, { burst, nodelay = false }) {
  // A `return` would answer before `limit_req` runs, so there must be something to proxy to.
  const upstream = await startOpen(t);
  const { url, stop } = await startLoggingNginx(
    t,
    `limit_req zone=all burst=${burst} ${nodelay ? "nodelay" : ""}; limit_req_log_level info; proxy_pass ${upstream.url};`,
    `limit_req_zone $binary_remote_addr zone=all:1m rate=${rate}r/s;`,
  );
  const counts = async () => {
    const refused = (await stop()).filter(([status]) => status === "503").length;
    return { ...(await upstream.counts()), refused };
  };
  return { url, bodies: upstream.bodies, counts };
}

/** nginx with a constant reply. It reads no bodies, so requests are told apart by their keys. */
export async function startUnlimited(t) {
  const { url, stop } = await startLoggingNginx(t, "return 200;");
  const counts = async () => {
    const requests = await stop();
    const keys = requests.filter(([status]) => status === "200").map(([, key]) => key);
    return { accepted: keys.length, distinct: new Set(keys).size, refused: requests.length - keys.length };
  };
  return { url, counts };
}
