"""Checks of webhooks."""

from collections.abc import Iterable
from typing import Protocol

from standardwebhooks import Webhook, WebhookVerificationError

from ._errors import InvalidWebhookError
from ._models import Event, parse


class Headers(Protocol):
    """A dict, or any framework's headers."""

    def items(self) -> Iterable[tuple[str, str]]:
        """Gives each header's name and value."""
        ...


def verify_webhook(secret: str, body: bytes, headers: Headers) -> Event:
    """Checks that a webhook came from Vez, and gives its event.

    `secret` is the webhook channel's secret. `body` is the request's raw body, not parsed JSON.
    `headers` are the request's headers, with names in any case.

    One of the webhook's signatures must match, and its timestamp must be within five minutes of
    now. Otherwise it raises `InvalidWebhookError`.
    """
    webhook = Webhook(secret)
    fields = {name.lower(): value for name, value in headers.items()}
    try:
        payload = webhook.verify(body, fields)
        return parse(Event, {**payload["data"], **payload, "id": fields["webhook-id"]})
    except (WebhookVerificationError, ValueError, TypeError, KeyError) as cause:
        raise InvalidWebhookError(str(cause)) from cause
