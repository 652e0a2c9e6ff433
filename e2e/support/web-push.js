// A stand-in for a browser's push service (RFC 8030 and 8292), and for the browsers that subscribe
// to it and decrypt what it delivers (RFC 8291).
import { createECDH, generateKeyPairSync, randomBytes } from "node:crypto";
import { importJWK, jwtVerify } from "jose";
import { Refusal, parseJson, startProvider } from "./provider.js";
import { startCallable } from "./python.js";

const LARGEST_BODY = 4096;
const LONGEST_TOKEN_S = 24 * 3600;
/** Apple's service refuses a token without such a subject. */
const CONTACT = /^(mailto:[^\s<>@]+@[^\s<>@]+|https:\/\/\S+)$/;

const refusal = (status, reason = "Scripted") => new Refusal(status, { reason });

/** A server's key pair in the usual form: the raw point and the raw scalar, in base64url. */
export function vapidKeys() {
  const { x, y, d } = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "jwk" });
  const point = Buffer.concat([Buffer.of(4), Buffer.from(x, "base64url"), Buffer.from(y, "base64url")]);
  return { publicKey: point.toString("base64url"), privateKey: d };
}

/**
 * Gives a provider whose `subscribe` takes the server's public key and gives what a browser's
 * `PushSubscription.toJSON` would. A message's `to` is the endpoint. Errors are scripted by HTTP status.
 */
export async function startWebPush(t) {
  const decrypt = await startCallable(t, "decrypt_push");
  const browsers = new Map();

  async function read({ method, path, headers, body }) {
    const to = provider.url + path;
    const browser = browsers.get(to);
    if (method !== "POST") throw refusal(405, "MethodNotAllowed");
    if (!browser) throw refusal(404, "BadPath");
    if (browser.isGone) throw refusal(410, "Unsubscribed");
    const claims = await readVapid(headers.authorization, provider.url, browser.serverKey);
    const options = readOptions(headers);
    if (body.length > LARGEST_BODY) throw refusal(413, "PayloadTooLarge");
    // A real service would take what it cannot read, and the browser would drop it in silence.
    const { text, error } = await decrypt({ private_key: browser.privateKey, auth: browser.auth, body: body.toString("base64") });
    if (error) throw refusal(400, `The browser cannot decrypt this: ${error}`);
    const reply = { status: 201, headers: { Location: `${provider.url}/message/${randomBytes(8).toString("hex")}`, TTL: options.ttl } };
    return { message: { to, ...options, claims, text, json: parseJson(text) }, reply };
  }

  const provider = await startProvider(t, { read, refusal });
  return Object.assign(provider, {
    subscribe(serverKey) {
      if (!serverKey) throw new Error("A subscription needs the server's public key");
      const endpoint = `${provider.url}/push/${randomBytes(24).toString("base64url")}`;
      const pair = createECDH("prime256v1");
      const keys = { p256dh: pair.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
      browsers.set(endpoint, { serverKey, privateKey: pair.getPrivateKey("hex"), auth: Buffer.from(keys.auth, "base64url").toString("base64") });
      return { endpoint, expirationTime: null, keys };
    },
    unsubscribe({ endpoint }) {
      browsers.get(endpoint).isGone = true;
    },
  });
}

function readOptions({ ttl, urgency = "normal", topic, "content-encoding": encoding }) {
  if (!/^\d+$/.test(ttl ?? "")) throw refusal(400, "BadTtl");
  if (!/^(very-low|low|normal|high)$/.test(urgency)) throw refusal(400, "BadUrgency");
  if (topic !== undefined && !/^[\w-]{1,32}$/.test(topic)) throw refusal(400, "BadWebPushTopic");
  if (encoding !== "aes128gcm") throw refusal(400, "Content-Encoding must be aes128gcm");
  return { ttl: Number(ttl), urgency, topic };
}

async function readVapid(authorization, origin, serverKey) {
  const parameters = authorization?.match(/^vapid (.+)/i)?.[1].split(",") ?? [];
  const { t: token, k: key } = Object.fromEntries(parameters.map((parameter) => parameter.trim().split(/=(.*)/)));
  if (!token || !key) throw refusal(401, "BadAuthorizationHeader");
  if (key !== serverKey) throw refusal(403, "VapidPkHashMismatch");

  const point = Buffer.from(key, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const { payload } = await importJWK({ kty: "EC", crv: "P-256", x, y }, "ES256")
    .then((verifier) => jwtVerify(token, verifier, { algorithms: ["ES256"], audience: origin, requiredClaims: ["exp"] }))
    .catch((error) => Promise.reject(refusal(403, `BadJwtToken: ${error.message}`)));
  if (payload.exp > Date.now() / 1000 + LONGEST_TOKEN_S) throw refusal(403, "BadJwtToken: it lasts more than a day");
  if (!CONTACT.test(payload.sub)) throw refusal(403, "BadJwtToken: the subject is not a mailto: or https: URL");
  return payload;
}
