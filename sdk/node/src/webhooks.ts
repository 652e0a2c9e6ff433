// Checks of webhooks.
import { Webhook } from "standardwebhooks";
import { InvalidWebhookError } from "./errors.js";
import type { WebhookEvent } from "./models.js";
import { checkOptions, type NoOptions } from "./options.js";

/**
 * Checks that a webhook came from Vez, and gives its event.
 *
 * `secret` is the webhook channel's secret. `body` is the request's raw body, not parsed JSON. `headers` are the
 * request's headers, with names in any case.
 *
 * One of the webhook's signatures must match, and its timestamp must be within five minutes of now. Otherwise it throws
 * an `InvalidWebhookError`. An empty secret is a `TypeError`.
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
