/**
 * The shop's side of Vez: holds, passes, webhooks, the gate and paced sending.
 *
 * Options are in camel case, such as `expiresAt`, and an unknown one is a `TypeError`. Resources keep the API's field
 * names, such as `expires_at`, and their times are RFC 3339 strings.
 */
export { Client, type CallOptions, type ClientOptions } from "./client.js";
export { InvalidPassError, InvalidWebhookError, PacedError, SendError, VezError } from "./errors.js";
export { admissionOf, gate, type Admission, type GateOptions } from "./gate.js";
export type * from "./models.js";
export type { Classification, PacedCall, PacedOptions, PacedResult, Verdict } from "./paced/models.js";
export { paced } from "./paced/paced.js";
export { PassVerifier, type PassVerifierOptions } from "./passes.js";
export { send, type SendOptions, type SendResult } from "./send.js";
export { verifyWebhook } from "./webhooks.js";
