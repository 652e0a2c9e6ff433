// A stand-in for Firebase Cloud Messaging's HTTP v1 API, and for Google's OAuth token endpoint.
import { generateKeyPair, randomBytes } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { jwtVerify } from "jose";
import { tempFolder } from "./lifetime.js";
import { Refusal, isObject, startProvider } from "./provider.js";

const PROJECT_ID = "aurora-drops";
const CLIENT_EMAIL = `vez@${PROJECT_ID}.iam.gserviceaccount.com`;
const GOOGLE_TOKEN_URI = "https://oauth2.googleapis.com/token";
const SCOPES = ["firebase.messaging", "cloud-platform"].map((name) => `https://www.googleapis.com/auth/${name}`);
const LONGEST_ASSERTION_S = 3600;
const LONGEST_TTL_S = 2_419_200;
const LARGEST_PAYLOAD = 4096;

/** FCM's own codes, which come in `details`, each with its HTTP status and Google's general one. */
const FCM_ERRORS = {
  INVALID_ARGUMENT: [400, "INVALID_ARGUMENT", "The registration token is not a valid FCM registration token"],
  THIRD_PARTY_AUTH_ERROR: [401, "UNAUTHENTICATED", "Auth error from APNS or Web Push Service"],
  SENDER_ID_MISMATCH: [403, "PERMISSION_DENIED", "SenderId mismatch"],
  UNREGISTERED: [404, "NOT_FOUND", "Requested entity was not found."],
  QUOTA_EXCEEDED: [429, "RESOURCE_EXHAUSTED", "Quota exceeded."],
  INTERNAL: [500, "INTERNAL", "Internal error encountered."],
  UNAVAILABLE: [503, "UNAVAILABLE", "The service is currently unavailable."],
};

/** These come from Google's front end, without an FCM code. */
const GENERAL_ERRORS = {
  UNAUTHENTICATED: [401, "UNAUTHENTICATED", "Request had invalid authentication credentials."],
  PERMISSION_DENIED: [403, "PERMISSION_DENIED", "Permission 'cloudmessaging.messages.create' denied."],
  NOT_FOUND: [404, "NOT_FOUND", "Not found."],
};

function refusal(errorCode) {
  const [code, status, message] = FCM_ERRORS[errorCode] ?? GENERAL_ERRORS[errorCode];
  const details = FCM_ERRORS[errorCode] && [{ "@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", errorCode }];
  return new Refusal(code, { error: { code, message, status, details } });
}

function badField(field, description) {
  const details = [{ "@type": "type.googleapis.com/google.rpc.BadRequest", fieldViolations: [{ field, description }] }];
  return new Refusal(400, { error: { code: 400, message: `Invalid value at '${field}': ${description}`, status: "INVALID_ARGUMENT", details } });
}

const newKeyPair = () => promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
const pem = (privateKey) => privateKey.export({ type: "pkcs8", format: "pem" });

const badGrant = (error, description) => new Refusal(400, { error, error_description: description });

/**
 * Gives a provider with the `projectId`, and a `serviceAccountFile` whose `token_uri` leads here.
 * `newDevice` gives a registration token, and `grants` has the claims of each assertion exchanged.
 * Errors are scripted by name, such as "UNREGISTERED".
 */
export async function startFcm(t, { tokenSeconds = 3599 } = {}) {
  const { publicKey, privateKey } = await newKeyPair();
  const keyId = randomBytes(20).toString("hex");
  const expiryByAccessToken = new Map();
  const devices = new Set();
  const grants = [];

  async function grant(form) {
    if (form.get("grant_type") !== "urn:ietf:params:oauth:grant-type:jwt-bearer") throw badGrant("unsupported_grant_type", "Invalid grant_type");
    const expected = { algorithms: ["RS256"], issuer: CLIENT_EMAIL, audience: [tokenUri, GOOGLE_TOKEN_URI], requiredClaims: ["exp"] };
    const { payload } = await jwtVerify(form.get("assertion") ?? "", publicKey, { ...expected, maxTokenAge: LONGEST_ASSERTION_S, clockTolerance: 5 }).catch(
      (error) => Promise.reject(badGrant("invalid_grant", `Invalid JWT: ${error.message}`)),
    );
    if (payload.exp - payload.iat > LONGEST_ASSERTION_S) throw badGrant("invalid_grant", "Invalid JWT: Token must be a short-lived token (60 minutes)");
    if (!String(payload.scope).split(" ").some((scope) => SCOPES.includes(scope))) throw badGrant("invalid_scope", "Invalid OAuth scope");
    const token = `ya29.${randomBytes(24).toString("base64url")}`;
    expiryByAccessToken.set(token, Date.now() + tokenSeconds * 1000);
    grants.push(payload);
    return { reply: { status: 200, body: { access_token: token, expires_in: tokenSeconds, token_type: "Bearer" } } };
  }

  function read({ method, path, headers, form, json }) {
    if (method === "POST" && path === "/token") return grant(form);
    const project = path.match(/^\/v1\/projects\/([^/]+)\/messages:send$/)?.[1];
    if (method !== "POST" || !project) throw refusal("NOT_FOUND");
    const expiry = expiryByAccessToken.get(headers.authorization?.match(/^Bearer (.+)/)?.[1]) ?? 0;
    if (expiry <= Date.now()) throw refusal("UNAUTHENTICATED");
    if (project !== PROJECT_ID) throw refusal("PERMISSION_DENIED");
    const message = readMessage(json);
    if (!devices.has(message.token)) throw refusal("INVALID_ARGUMENT");
    const body = { name: `projects/${PROJECT_ID}/messages/0:${randomBytes(12).toString("hex")}` };
    return { message: { to: message.token, ...message }, reply: { status: 200, body } };
  }

  const provider = await startProvider(t, { read, refusal });
  const tokenUri = `${provider.url}/token`;
  const account = {
    type: "service_account",
    project_id: PROJECT_ID,
    private_key_id: keyId,
    private_key: pem(privateKey),
    client_email: CLIENT_EMAIL,
    client_id: "100000000000000000001",
    token_uri: tokenUri,
    universe_domain: "googleapis.com",
  };
  const folder = await tempFolder(t, { "service-account.json": JSON.stringify(account, null, 2) });
  return Object.assign(provider, {
    projectId: PROJECT_ID,
    serviceAccountFile: join(folder, "service-account.json"),
    grants,
    revokeAccessTokens: () => expiryByAccessToken.clear(),
    /** The text of a service account's file whose key is not known here. */
    revokedAccount: async () => JSON.stringify({ ...account, private_key: pem((await newKeyPair()).privateKey) }),
    newDevice() {
      const token = `${randomBytes(16).toString("base64url")}:APA91b${randomBytes(100).toString("base64url")}`;
      devices.add(token);
      return token;
    },
  });
}

// A shape is a predicate, or an object with the shape of each field. Only the fields that a
// notice could use are here.
const text = (value) => typeof value === "string";
const texts = (value) => isObject(value) && Object.values(value).every(text);
const isReserved = (key) => /^(from$|message_type$|google|gcm)/.test(key);
const data = (value) => texts(value) && !Object.keys(value).some(isReserved);
const duration = (value) => text(value) && /^\d+(\.\d{1,9})?s$/.test(value) && parseFloat(value) <= LONGEST_TTL_S;
const headers = (patterns) => (value) =>
  texts(value) && Object.entries(value).every(([name, content]) => patterns[name.toLowerCase()]?.test(content) ?? true);

const NOTIFICATION = { title: text, body: text, image: text };
const REQUEST = {
  message: {
    token: text,
    data,
    notification: NOTIFICATION,
    fcm_options: { analytics_label: text },
    android: {
      ttl: duration,
      priority: (value) => /^(normal|high)$/i.test(value),
      collapse_key: text,
      restricted_package_name: text,
      data,
      notification: { ...NOTIFICATION, icon: text, color: text, sound: text, tag: text, click_action: text, channel_id: text },
    },
    apns: {
      headers: headers({ "apns-expiration": /^\d+$/, "apns-priority": /^(1|5|10)$/, "apns-collapse-id": /^.{1,64}$/ }),
      payload: isObject,
    },
    webpush: {
      headers: headers({ ttl: /^\d+$/, urgency: /^(very-low|low|normal|high)$/ }),
      data: texts,
      notification: isObject,
      fcm_options: { link: (value) => text(value) && value.startsWith("https://") },
    },
  },
};

/** As in any protobuf JSON, a field may be in either snake or camel case, and null means absent. */
function checkShape(value, shape, path) {
  if (typeof shape === "function") {
    if (!shape(value)) throw badField(path, JSON.stringify(value));
    return;
  }
  if (!isObject(value)) throw badField(path, "Expected an object");
  for (const [key, field] of Object.entries(value)) {
    const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (!Object.hasOwn(shape, name)) throw badField(path, `Unknown name "${key}"`);
    if (field !== null) checkShape(field, shape[name], path ? `${path}.${name}` : name);
  }
}

function readMessage(json) {
  checkShape(json, REQUEST, "");
  const { message } = json;
  if (!message?.token) throw badField("message", "Recipient of the message is not set");
  const payload = [message.data, message.notification].flatMap((part) => Object.entries(part ?? {}).flat());
  if (Buffer.byteLength(payload.join("")) > LARGEST_PAYLOAD) throw badField("message", "Message is too big");
  return message;
}
