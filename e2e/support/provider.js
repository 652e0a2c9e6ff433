// What the stand-ins for the notice channels' HTTP services share: a server on loopback that records
// what it accepts and refuses, and that a test can make fail.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { atEnd, until } from "./lifetime.js";
import { listen } from "./neighbours.js";

/** Thrown with the reply that the real service would give. */
export class Refusal extends Error {
  constructor(status, body, headers = {}) {
    super(`Refused with ${status}`);
    this.reply = { status, body, headers };
  }
}

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Waits until `peer.accepted` has `count` messages that `matches` likes, and gives those. */
export function received(peer, count = 1, matches = () => true) {
  return until(`${count} messages have arrived`, () => {
    const found = peer.accepted.filter(matches);
    return found.length >= count && found;
  }).catch((cause) => {
    throw new Error(`Expected ${count} messages. Accepted ${peer.accepted.length}, and refused ${JSON.stringify(peer.refused)}`, { cause });
  });
}

/**
 * `read` checks a request, and gives the `message` in it and the `reply`, or throws a `Refusal`. A
 * result without a message is answered and not recorded. `refusal` makes a `Refusal` from an error's code.
 *
 * Scripted faults apply only to requests that `read` passes, so they never hide a malformed one.
 */
export async function startProvider(t, { read, refusal }) {
  const faults = [];
  const faultsByMatch = [];
  const failures = [];
  const provider = {
    /** Messages that the service took, each with the time `at` which it came. */
    accepted: [],
    /** The `status` and `body` of each refusal, and the `message` if the refusal was scripted. */
    refused: [],
    /** Messages that were neither taken nor answered. */
    hung: [],
    received: (count, matches) => received(provider, count, matches),
    /** Answers the next messages with this error. `times` may be `Infinity`. */
    failNext: (code, { times = 1, headers } = {}) => void faults.push({ times, error: refusal(code), headers }),
    /** Answers every message for this recipient with this error. */
    failFor: (to, code) => provider.failIf((message) => message.to === to, code),
    /** Answers every message that `matches` likes with this error. */
    failIf: (matches, code) => void faultsByMatch.push({ matches, error: refusal(code) }),
    /** Takes the next messages, and drops the connection instead of answering. */
    dropNext: ({ times = 1 } = {}) => void faults.push({ times, drop: true }),
    hangNext: ({ times = 1 } = {}) => void faults.push({ times, hang: true }),
    /** Forgets the scripted faults. What already hangs stays so. */
    recover() {
      faults.length = 0;
      faultsByMatch.length = 0;
    },
  };

  function nextFault(message) {
    const lasting = faultsByMatch.findLast(({ matches }) => matches(message));
    if (lasting) return lasting;
    const [fault = {}] = faults;
    if (faults.length && --fault.times <= 0) faults.shift();
    return fault;
  }

  function refuse(response, reply, message) {
    provider.refused.push({ status: reply.status, body: reply.body, message, at: Date.now() });
    answer(response, reply);
  }

  async function serve(request, response, body) {
    const { message: content, reply } = await read(describe(request, body));
    if (!content) return answer(response, reply);
    const message = { ...content, at: Date.now() };
    const { error, headers, hang, drop } = nextFault(message);
    if (error) return refuse(response, { ...error.reply, headers: { ...error.reply.headers, ...headers } }, message);
    if (hang) return provider.hung.push(message);
    provider.accepted.push(message);
    return drop ? response.destroy() : answer(response, reply);
  }

  const server = createServer(async (request, response) => {
    // A sender may be killed halfway through a request.
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    await serve(request, response, body).catch((error) => {
      if (error instanceof Refusal) return refuse(response, error.reply);
      // Once the test is over, a Python peer may have gone from under a late request.
      if (server.listening) failures.push(error);
      response.destroy();
    });
  });
  // Closing an idle connection just as it is reused would look like a dropped message.
  server.keepAliveTimeout = 0;
  atEnd(t, async () => {
    server.close().closeAllConnections();
    if (failures.length) throw failures[0];
  });
  provider.url = `http://127.0.0.1:${await listen(server)}`;
  return provider;
}

/** `form` is empty, and `json` undefined, unless the body is declared as one and parses. */
function describe({ method, url, headers }, body) {
  const type = headers["content-type"]?.split(";")[0].trim().toLowerCase();
  const form = new URLSearchParams(type === "application/x-www-form-urlencoded" ? body.toString() : "");
  const json = type === "application/json" ? parseJson(body.toString()) : undefined;
  return { method, path: url.split("?")[0], headers, body, form, json };
}

export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function answer(response, { status, body, headers }) {
  response.writeHead(status, { ...(body && { "Content-Type": "application/json" }), ...headers });
  response.end(body && JSON.stringify(body));
}
