// Checks of webhooks.
import { Webhook } from "standardwebhooks";
import { InvalidWebhookError } from "./errors.js";
import type { WebhookEvent } from "./models.js";
import { checkOptions, type NoOptions } from "./options.js";

/**
 * Checks the raw body's signature, and that it was made within five minutes of now.
 * Throws an `InvalidWebhookError`.
 */
export function verifyWebhook(
  secret: string,
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  options: NoOptions = {},
): WebhookEvent {
  checkOptions(options, []);
  if (!secret) throw new TypeError("the webhook secret is empty");
  const webhook = new Webhook(secret);
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const fields = Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), [value].flat().join(" ")]));
  try {
    if (typeof body !== "string" && !ArrayBuffer.isView(body)) throw new TypeError("expected the raw body, not a parsed one");
    const { type, timestamp, data } = webhook.verify(Buffer.from(body), fields) as WebhookEvent;
    if (typeof type !== "string" || !data) throw new TypeError("the body is not an event");
    return { id: String(fields["webhook-id"]), type, timestamp, data };
  } catch (cause) {
    throw new InvalidWebhookError((cause as Error).message, { cause });
  }
}
