// Middleware that asks Vez's gate before each request.
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { baseUrl, segment } from "./http.js";
import { checkOptions } from "./options.js";

// Huge headers, either way, can break the exchange. That would look like an outage, and so fail open.
const MAX_FORWARDED_BYTES = 16 * 1024;
const MAX_REPLY_HEAD_BYTES = 256 * 1024;
const UNSENDABLE = /[^\t\x20-\x7e\x80-\xff]/;

/** The options of `gate`. */
export interface GateOptions {
  /** Where your server reaches Vez. It may have a path prefix. */
  url: string;
  /** A sale's id or alias. */
  sale: string;
  /**
   * The shop's own origin as visitors see it, such as `https://loja.example`. Set it behind a proxy that ends TLS. The
   * default is the request's origin.
   */
  origin?: string | undefined;
  /**
   * Admits everyone while Vez is down. It is off by default. An overloaded Vez looks like one that is down, so this can
   * admit a crowd at its peak.
   */
  failOpen?: boolean;
  /** How long to wait for Vez. The default is 2 seconds. */
  timeoutMs?: number;
  /** Gets the reason when the gate gives no verdict. The default writes it with `console.warn`. */
  onError?: (error: Error) => void;
}

/**
 * Says why a request got through the gate.
 *
 * A field is `undefined` where it does not apply, as when a bypass rule admitted the request.
 */
export interface Admission {
  /** The sale's id. */
  sale?: string | undefined;
  /** The number of the visitor's place. A buyer from the waitlist has none. */
  place?: number | undefined;
  /** The id of the visitor's open hold, or of the one just bought. */
  hold?: string | undefined;
  /** Whether the request got through only because Vez was down and `failOpen` is on. */
  failedOpen: boolean;
}

type Verdict = Admission | { status: number; location?: string };

const admissions = new WeakMap<IncomingMessage, Admission>();

/** Gives the `Admission` of a request, or `undefined` if the request has not been through `gate`. */
export function admissionOf(request: IncomingMessage): Admission | undefined {
  return admissions.get(request);
}

/**
 * Makes Express or Connect middleware that lets only admitted requests reach your handlers.
 *
 * Before each request it asks Vez's gate, `GET /v1/gate/{sale}`. Your handler reads the `Admission` with `admissionOf`.
 *
 * The visitor gets:
 *
 * - Your page, if Vez or one of its bypass rules admits them.
 * - 303 to the sale's page, if it is not their turn.
 * - 503, if Vez is unreachable, answers 5xx or takes longer than `timeoutMs`. With `failOpen`, they get your page.
 * - 502, if Vez gives any other answer, as for an unknown sale.
 * - 400, if the headers to forward are over 16 KiB or have a control character.
 *
 * The gate needs Vez's cookie. So serve Vez under a path of the shop's host, or on a subdomain with `cookie_domain` set
 * and the shop in `allowed_origins`. The middleware forwards only the cookies whose names start with `vez`, and also
 * `Authorization` and `Vez-Staff-Key`. For bypass rules by network, Vez's `trusted_proxies` must have the shop's server
 * and its proxies.
 *
 * Keep your sign-in and your webhooks' routes outside the gate. Node's `upgrade` event passes no middleware, so
 * websockets are not gated.
 */
export function gate(options: GateOptions): (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void) => void {
  checkOptions(options, ["url", "sale", "origin", "failOpen", "timeoutMs", "onError"]);
  const { failOpen = false, timeoutMs = 2000, onError = (error: Error) => console.warn(`vez: ${error.message}`) } = options;
  const url = new URL(`${baseUrl(options.url)}/v1/gate/${segment(options.sale)}`);
  const origin = options.origin ? new URL(baseUrl(options.origin)) : undefined;
  const outage = (): Verdict => (failOpen ? { failedOpen: true } : { status: 503 });

  async function judge(request: IncomingMessage): Promise<Verdict> {
    const headers = forwarded(request, origin);
    const text = Object.values(headers).join("");
    if (text.length > MAX_FORWARDED_BYTES || UNSENDABLE.test(text)) return { status: 400 };

    const reply = await ask(url, headers, AbortSignal.timeout(timeoutMs));
    if (reply instanceof Error) {
      onError(new Error(`the gate did not answer: ${reply.message}`, { cause: reply }));
      return outage();
    }
    const { statusCode: status = 0 } = reply;
    const field = (name: string): string | undefined => reply.headers[name]?.toString() || undefined;
    if (status === 204) {
      const place = field("vez-place");
      return { sale: field("vez-sale"), place: place ? Number(place) : undefined, hold: field("vez-hold"), failedOpen: false };
    }
    if (status === 401 && reply.headers.location) return { status: 303, location: reply.headers.location };
    onError(new Error(`the gate answered ${status}`));
    return status >= 500 ? outage() : { status: 502 };
  }

  return (request, response, next) => {
    const act = (verdict: Verdict): void => {
      if ("failedOpen" in verdict) {
        admissions.set(request, verdict);
        return next();
      }
      // Another middleware, such as a timeout, may have answered meanwhile.
      if (response.headersSent) return;
      if (verdict.location) response.setHeader("Location", verdict.location);
      response.writeHead(verdict.status, { "Cache-Control": "no-store", "Content-Type": "text/plain; charset=utf-8" });
      response.end(`${http.STATUS_CODES[verdict.status]}\n`);
    };
    judge(request).then(act, next);
  };
}

/** Express and Connect add `originalUrl`, which keeps a mount's prefix. Express adds `protocol`. */
function forwarded(request: IncomingMessage & { originalUrl?: string; protocol?: string }, origin: URL | undefined): Record<string, string> {
  const { headers, socket } = request;
  const cookies = (headers.cookie ?? "").split(";").map((cookie) => cookie.trim());
  // With no last hop, Vez would believe whatever address the visitor wrote.
  const peer = socket.remoteAddress?.replace(/^::ffff:(?=\d+\.)/, "") ?? "unknown";
  const fields = {
    Cookie: cookies.filter((cookie) => cookie.startsWith("vez")).join("; "),
    Authorization: headers.authorization,
    "Vez-Staff-Key": headers["vez-staff-key"],
    "X-Forwarded-Proto": origin?.protocol.slice(0, -1) ?? request.protocol ?? ("encrypted" in socket ? "https" : "http"),
    "X-Forwarded-Host": origin?.host ?? headers.host ?? headers[":authority"],
    "X-Forwarded-Uri": request.originalUrl ?? request.url,
    "X-Forwarded-Method": request.method,
    "X-Forwarded-For": [headers["x-forwarded-for"], peer].filter(Boolean).join(", "),
  };
  return Object.fromEntries(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
}

/** Gives an Error if Vez does not answer, and rejects if the request cannot be made at all. */
function ask(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<IncomingMessage | Error> {
  return new Promise((resolve) => {
    const client = url.protocol === "https:" ? https : http;
    const request = client.get(url, { headers, signal, maxHeaderSize: MAX_REPLY_HEAD_BYTES }, (reply) => resolve(reply.resume()));
    request.on("error", (error: NodeJS.ErrnoException) => {
      // An idle connection that has just been closed is no outage.
      const isStale = request.reusedSocket && error.code === "ECONNRESET" && !signal.aborted;
      resolve(isStale ? ask(url, headers, signal) : error);
    });
  });
}
