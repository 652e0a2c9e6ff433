// A stand-in for Cloudflare Turnstile: its script, the frame that the script shows, and siteverify.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { visit } from "./browser.js";
import { atEnd } from "./lifetime.js";
import { listen } from "./neighbours.js";
import { parseJson } from "./provider.js";

const SITE_KEY = "0x4AAAAAAAaurora";
const TOKEN_LASTS_MS = 300_000;
const LONGEST_TOKEN = 2048;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Runs in the page as api.js. Only explicit rendering is here. */
function api() {
  const { origin } = new URL(document.currentScript.src);
  const SIZES = { normal: "width:300px;height:65px", flexible: "width:100%;min-width:300px;height:65px", compact: "width:150px;height:140px" };
  const frames = new Map();
  window.turnstile = {
    render(box, { sitekey, size = "normal", appearance = "always", language = "auto", ...callbacks }) {
      const [id, frame] = [`cf-chl-widget-${frames.size}`, document.createElement("iframe")];
      const query = new URLSearchParams({ sitekey, language, hostname: location.hostname });
      Object.assign(frame, { title: "Security challenge", src: `${origin}/frame?${query}`, hidden: appearance !== "always" });
      frame.style.cssText = `border:0;${SIZES[size]}`;
      addEventListener("message", ({ source, data: [name, value] }) => {
        if (source !== frame.contentWindow) return;
        if (name === "before-interactive-callback") frame.hidden = false;
        callbacks[name]?.(value);
      });
      frames.set(id, box.appendChild(frame));
      return id;
    },
    remove: (id) => frames.get(id).remove(),
  };
}

/** Runs in the frame. */
function widget(mode, token) {
  const tell = (...message) => parent.postMessage(message, "*");
  if (mode === "error") return tell("error-callback", "300010");
  if (mode !== "interactive") return tell("callback", token);
  tell("before-interactive-callback");
  document.querySelector("input").onclick = () => {
    tell("after-interactive-callback");
    tell("callback", token);
  };
}

/**
 * Gives the `config` that leads Vez here, and the `checks` that siteverify was asked for.
 *
 * - `mode` is what the next widgets do: "pass", "interactive" (pass once the box is ticked), "error",
 *   or "unknown" (give a token that siteverify refuses).
 * - `fault` is what siteverify does: "internal-error", "gateway" (a proxy's page), or "drop" (spend the
 *   token, and close the connection instead of answering).
 */
export async function startTurnstile(t) {
  const secret = `0x4AAAAAAA${randomBytes(16).toString("hex")}`;
  const tokens = new Map();
  const newToken = () => `0.${randomBytes(600).toString("base64url")}.${randomBytes(32).toString("hex")}`;
  const refusal = (code) => ({ success: false, "error-codes": [code] });

  function verdict(check) {
    if (!check || (check.idempotency_key && !UUID.test(check.idempotency_key))) return refusal("bad-request");
    if (check.secret !== secret) return refusal(check.secret ? "invalid-input-secret" : "missing-input-secret");
    if (!check.response) return refusal("missing-input-response");
    const token = check.response.length <= LONGEST_TOKEN && tokens.get(check.response);
    if (!token) return refusal("invalid-input-response");
    token.spentBy ??= check;
    const isRetry = check.idempotency_key && check.idempotency_key === token.spentBy.idempotency_key;
    if (Date.now() - token.at > TOKEN_LASTS_MS || !(token.spentBy === check || isRetry)) return refusal("timeout-or-duplicate");
    return { success: true, challenge_ts: new Date(token.at).toISOString(), hostname: token.hostname, "error-codes": [], action: "", cdata: "" };
  }

  function frame({ sitekey, language, hostname }) {
    const mode = sitekey === SITE_KEY ? turnstile.mode : "error";
    const token = mode === "unknown" ? newToken() : turnstile.issue(hostname);
    turnstile.languages.push(language);
    return `<!doctype html><html lang="en"><title>Challenge</title><body style="margin:0;padding:20px;background:#eee;font:14px sans-serif">
      <label><input type="checkbox"> Verify you are human</label><script>(${widget})("${mode}", "${token}")</script>`;
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, turnstile.url);
    const send = (status, type, body) => response.writeHead(status, { "Content-Type": type }).end(body);
    const route = `${request.method} ${pathname}`;
    if (route === "GET /turnstile/v0/api.js") return send(200, "text/javascript", `(${api})()`);
    if (route === "GET /frame") return send(200, "text/html", frame(Object.fromEntries(searchParams)));
    if (route !== "POST /turnstile/v0/siteverify") return send(404, "text/plain", "Not found");

    const body = await text(request);
    const check = /json/.test(request.headers["content-type"]) ? parseJson(body) : Object.fromEntries(new URLSearchParams(body));
    turnstile.checks.push(check);
    if (turnstile.fault === "gateway") return send(502, "text/html", "<h1>Bad gateway</h1>");
    if (turnstile.fault === "internal-error") return send(500, "application/json", JSON.stringify(refusal("internal-error")));
    const answer = JSON.stringify(verdict(check));
    return turnstile.fault === "drop" ? response.destroy() : send(200, "application/json", answer);
  });
  server.keepAliveTimeout = 0;
  const stop = async () => void server.close().closeAllConnections();
  atEnd(t, stop);
  const url = `http://127.0.0.1:${await listen(server)}`;

  const turnstile = {
    url,
    config: { turnstile: { site_key: SITE_KEY, secret, base_url: url } },
    mode: "pass",
    fault: undefined,
    checks: [],
    /** Of each widget shown. */
    languages: [],
    stop,
    /** A token as a widget on that host gets it. */
    issue(hostname = "127.0.0.1") {
      const token = newToken();
      tokens.set(token, { hostname, at: Date.now() });
      return token;
    },
    /** As `visit`, except that this is the one other origin that the page may load from. */
    async visit(address, options) {
      const tab = await visit(t, "about:blank", options);
      const origins = new Set();
      tab.page.context().removeAllListeners("request");
      tab.page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
      atEnd(t, async () => assert.deepEqual([...origins].filter((origin) => ![url, new URL(address).origin].includes(origin)), []));
      await tab.page.goto(address);
      return tab;
    },
  };
  return turnstile;
}
