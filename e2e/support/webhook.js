// A receiver of Standard Webhooks, which verifies them with that project's own Python library.
import { randomBytes } from "node:crypto";
import { Refusal, startProvider } from "./provider.js";
import { startCallable } from "./python.js";

export const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

/** A redirect leads back here, so a sender that follows it shows up with the `path` /moved. */
const refusal = (status) => new Refusal(status, undefined, status >= 300 && status < 400 ? { Location: "/moved" } : {});

/** Gives a provider with its `secret`. It listens at every path. Errors are scripted by HTTP status. */
export async function startWebhook(t, { secret = newSecret() } = {}) {
  const verify = await startCallable(t, "verify_webhook");

  async function read({ method, path, headers, body, json }) {
    if (method !== "POST") throw refusal(405);
    if (json === undefined) throw new Refusal(400, { error: "Expected JSON" });
    const { error } = await verify({ secret, headers, body: body.toString("base64") });
    if (error) throw new Refusal(401, { error });
    const message = { id: headers["webhook-id"], timestamp: Number(headers["webhook-timestamp"]), path, headers, json };
    return { message, reply: { status: 204 } };
  }

  return Object.assign(await startProvider(t, { read, refusal }), { secret });
}
