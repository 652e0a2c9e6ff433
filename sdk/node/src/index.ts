/** The shop's side of Vez: holds, passes, webhooks, the gate and paced sending. */
export { Client, type CallOptions, type ClientOptions } from "./client.js";
export { InvalidPassError, InvalidWebhookError, PacedError, SendError, VezError } from "./errors.js";
export { admissionOf, gate, type Admission, type GateOptions } from "./gate.js";
export type * from "./models.js";
export type { Classification, PacedCall, PacedOptions, PacedResult, Verdict } from "./paced/models.js";
export { paced } from "./paced/paced.js";
export { PassVerifier, type PassVerifierOptions } from "./passes.js";
export { send, type SendOptions, type SendResult } from "./send.js";
export { verifyWebhook } from "./webhooks.js";
