"""Checks of webhooks."""

from collections.abc import Iterable
from typing import Protocol

from standardwebhooks import Webhook, WebhookVerificationError

from ._errors import InvalidWebhookError
from ._models import Event, parse


class Headers(Protocol):
    """A dict, or any framework's headers."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, body: bytes, headers: Headers) -> Event:
    """Checks the raw body's signature, and that it was made within five minutes of now.

    Raises `InvalidWebhookError`.
    """
    webhook = Webhook(secret)
    fields = {name.lower(): value for name, value in headers.items()}
    try:
        payload = webhook.verify(body, fields)
        return parse(Event, {**payload["data"], **payload, "id": fields["webhook-id"]})
    except (WebhookVerificationError, ValueError, TypeError, KeyError) as cause:
        raise InvalidWebhookError(str(cause)) from cause
