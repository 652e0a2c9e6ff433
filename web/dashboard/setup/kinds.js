// The kinds of channel and payment method, and the fields of each.

/**
 * `path` is the setting's place under its kind. A `secret` never comes back whole from the server. A `rare` field is folded away.
 * @typedef {{path: string, type?: "password" | "url" | "tick" | "list" | "file" | "smtp" | "templates", options?: string[], secret?: boolean, optional?: boolean, rare?: boolean, example?: string}} Field
 */

/** `name` is suggested for a new one. `to` is what a test must be sent to. @typedef {{name: string, fields: Field[], to?: "email" | "phone" | "token" | "subscription"}} Kind */

/** @type {Field} */
const BASE_URL = { path: "base_url", type: "url", rare: true };

/** Every channel has these, beside its kind. @type {Field[]} */
export const CHANNEL_FIELDS = [{ path: "rate", rare: true, example: "14/s" }, { path: "only", type: "list", rare: true, example: "offer.made, offer.reminder" }];

/** @type {Record<"channels" | "payments", Record<string, Kind>>} */
export const KINDS = {
  channels: {
    email: {
      name: "email",
      to: "email",
      fields: [{ path: "from", example: "Aurora <fila@aurora.example>" }, { path: "url", type: "smtp" }, { path: "username", optional: true }, { path: "password", type: "password", secret: true, optional: true }, { path: "reply_to", rare: true }],
    },
    sms: {
      name: "sms",
      to: "phone",
      fields: [{ path: "account_sid", example: "AC…" }, { path: "auth_token", type: "password", secret: true }, { path: "from", example: "+5511987650000" }, { path: "accents", type: "tick", rare: true }, BASE_URL],
    },
    whatsapp: {
      name: "whatsapp",
      to: "phone",
      fields: [
        { path: "phone_number_id" },
        { path: "access_token", type: "password", secret: true },
        { path: "languages", type: "list", optional: true, example: "pt_BR" },
        { path: "templates", type: "templates" },
        { path: "version", rare: true, example: "v25.0" },
        BASE_URL,
      ],
    },
    web_push: { name: "push", to: "subscription", fields: [{ path: "subject", example: "mailto:fila@aurora.example" }, { path: "extra_origins", type: "list", rare: true }] },
    fcm: { name: "app", to: "token", fields: [{ path: "service_account", type: "file", secret: true }, BASE_URL] },
    webhook: { name: "webhook", fields: [{ path: "url", type: "url", secret: true, example: "https://aurora.example/hooks/vez" }] },
    rabbitmq: { name: "rabbitmq", fields: [{ path: "url", type: "password", secret: true, example: "amqps://USER:PASSWORD@HOST/VHOST" }, { path: "exchange", optional: true, example: "vez" }, { path: "queue", optional: true }] },
    kafka: {
      name: "kafka",
      fields: [
        { path: "brokers", type: "list", example: "HOST:9092" },
        { path: "topic" },
        { path: "tls", type: "tick" },
        { path: "sasl.mechanism", options: ["", "plain", "scram-sha-256", "scram-sha-512"], optional: true },
        { path: "sasl.username", optional: true },
        { path: "sasl.password", type: "password", secret: true, optional: true },
      ],
    },
  },
  payments: {
    pix_key: { name: "pix", fields: [{ path: "key" }, { path: "name" }, { path: "city" }] },
    mercado_pago: { name: "mercado-pago", fields: [{ path: "access_token", type: "password", secret: true }, { path: "webhook_secret", type: "password", secret: true }, BASE_URL] },
    stripe: { name: "stripe", fields: [{ path: "secret_key", type: "password", secret: true, example: "sk_…" }, { path: "webhook_secret", type: "password", secret: true, example: "whsec_…" }, BASE_URL] },
  },
};

/** Whether a payment method is told of payments by a webhook. @param {string | null} kind */
export const hasWebhook = (kind) => kind === "mercado_pago" || kind === "stripe";

/** @param {"channels" | "payments"} group @param {string} [name] */
export const pathOf = (group, name) => `v1/admin/${group === "channels" ? "channels" : "payment-methods"}${name ? `/${encodeURIComponent(name)}` : ""}`;
