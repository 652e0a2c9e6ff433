"""Verifies a webhook with the Standard Webhooks reference library."""

from base64 import b64decode

from standardwebhooks import Webhook, WebhookVerificationError

from calls import serve


def verify(secret: str, headers: dict[str, str], body: str) -> dict[str, str]:
    """`body` is in base64. Gives an `error`, or nothing."""
    try:
        Webhook(secret).verify(b64decode(body), headers, json_parse=False)
    except WebhookVerificationError as error:
        return {"error": str(error)}
    return {}


if __name__ == "__main__":
    serve(verify)
