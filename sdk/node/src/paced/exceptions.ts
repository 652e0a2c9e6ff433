// Tells what an exception says about a request: the receiver refused it, it never left, or it may have arrived.
import { field } from "./fields.js";
import type { Reply } from "./pacer.js";
import { headOf, isResponse, statusOf } from "./responses.js";

/** Ends a chain of causes that is a circle. */
const MAX_CAUSES = 16;

/** These happen before a connection is open. */
const CONNECT_CALLS = /^(connect|getaddrinfo)$/;
const CONNECT_CODES = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_SOCKET_CONNECTION_TIMEOUT)$/;
const CERTIFICATE_CODES = /(^|_)CERT(_|$)|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$|^INVALID_(CA|PURPOSE)$|^ERR_TLS_HANDSHAKE_TIMEOUT$/;
/** `node:https` gives a failed handshake a general code, so only the message shows it. */
const HANDSHAKE_MESSAGES =
  /before secure TLS connection was established|SSL routines.*(wrong version number|packet length too long|handshake failure|protocol version|unsupported protocol|unrecognized name|certificate)/;

/** These can happen after the request has left. */
const LOST_CODES =
  /^(ECONNRESET|ECONNABORTED|EPIPE|EPROTO|ETIMEDOUT|E(HOST|NET)UNREACH|ERR_(CANCELED|NETWORK|BAD_RESPONSE|STREAM_PREMATURE_CLOSE)|UND_ERR_(SOCKET|ABORTED|HEADERS_TIMEOUT|BODY_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$|^(HPE|ERR_SSL|ERR_HTTP2)_/;
const LOST_NAMES = /^AbortError$|(Timeout|Connection|UserAbort)Error$/;

export function readException(error: unknown): Reply {
  const causes = causesOf(error);
  const response = causes.flatMap((cause) => [field(cause, "response"), cause]).find((source) => isResponse(source) && isRefusal(source));
  if (response) return headOf(response);
  if (causes.some(neverLeft)) return { verdict: "unreachable" };
  if (causes.some(mayHaveArrived)) return { verdict: "unknown" };
  const refusal = causes.filter((cause) => !hasMadeUpStatus(cause)).flatMap((cause) => [field(cause, "response"), cause]).find(isRefusal);
  return refusal ? headOf(refusal) : { verdict: "failed" };
}

/** Gives the error and its causes, from the outside in. Stripe keeps the cause in `detail`. */
export function causesOf(error: unknown): unknown[] {
  const causes = [];
  for (let cause = error; cause && causes.length < MAX_CAUSES; cause = field(cause, "cause") ?? field(cause, "detail")) causes.push(cause);
  return causes;
}

/** An exception is never a success, whatever status it carries. */
function isRefusal(source: unknown): boolean {
  return (statusOf(source) ?? 0) >= 300;
}

/** Octokit gives status 500 to every error that had no response. */
function hasMadeUpStatus(error: unknown): boolean {
  return field(error, "name") === "HttpError" && field(error, "request") !== undefined && field(error, "response") === undefined;
}

function neverLeft(error: unknown): boolean {
  // Node tries each address of a host, and reports them together.
  if (error instanceof AggregateError) return error.errors.length > 0 && error.errors.every(failedToConnect);
  return failedToConnect(error);
}

function failedToConnect(error: unknown): boolean {
  return has(error, "syscall", CONNECT_CALLS) || has(error, "code", CONNECT_CODES) || has(error, "code", CERTIFICATE_CODES) || has(error, "message", HANDSHAKE_MESSAGES);
}

function mayHaveArrived(error: unknown): boolean {
  // OpenAI's errors are all named "Error", and differ only by their class.
  return has(error, "code", LOST_CODES) || has(error, "name", LOST_NAMES) || (error instanceof Error && LOST_NAMES.test(error.constructor.name));
}

function has(error: unknown, name: string, pattern: RegExp): boolean {
  const text = field(error, name);
  return typeof text === "string" && pattern.test(text);
}
