"""The shop's side of Vez: holds, passes, webhooks, the gate and paced sending.

States are plain strings, since a newer server may have more of them. An optional field that does
not apply is `None`.
"""

from ._client import Client
from ._errors import InvalidPassError, InvalidWebhookError, PacedError, SendError, VezError
from ._gate import Admission, ASGIGate, WSGIGate
from ._models import (
    Buyer,
    Confirmation,
    Entry,
    Event,
    Hold,
    Offer,
    Pass,
    Place,
    Refund,
    Sale,
    Ticket,
    Units,
)
from ._paced import Paced, PacedOptions, paced
from ._passes import PassVerifier
from ._replies import Verdict
from ._run import PacedResult
from ._send import SendResult, send
from ._webhooks import verify_webhook

__all__ = [
    "ASGIGate",
    "Admission",
    "Buyer",
    "Client",
    "Confirmation",
    "Entry",
    "Event",
    "Hold",
    "InvalidPassError",
    "InvalidWebhookError",
    "Offer",
    "Paced",
    "PacedError",
    "PacedOptions",
    "PacedResult",
    "Pass",
    "PassVerifier",
    "Place",
    "Refund",
    "Sale",
    "SendError",
    "SendResult",
    "Ticket",
    "Units",
    "Verdict",
    "VezError",
    "WSGIGate",
    "paced",
    "send",
    "verify_webhook",
]
