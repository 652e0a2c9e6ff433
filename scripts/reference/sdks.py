"""The reference pages of the three SDKs, from their declarations and doc comments."""

from pathlib import Path

from . import sdk_go, sdk_node, sdk_python
from .sdk_model import Declaration, Sdk
from .sdk_page import render

_SOURCES = Path(__file__).resolve().parents[2] / "sdk"

# The order of every page. A name that an SDK does not have is left out of that SDK's page.
_SECTIONS = {
    "Calling Vez": """NewClient Config Client ClientOptions CallOptions CallOption
        WithIdempotencyKey Payment Cancellation NewEntry PageOptions VezError Error""",
    "Resources": "Sale Items Hold Buyer Ticket Confirmation Refund Entry Offer Units Place",
    "Passes": """NewPassVerifier PassConfig PassVerifier PassVerifierOptions Pass PassKind
        InvalidPassError ErrInvalidPass""",
    "Webhooks": """verify_webhook verifyWebhook VerifyWebhook Event WebhookEvent
        InvalidWebhookError ErrInvalidWebhook""",
    "The gate": """WSGIGate ASGIGate gate NewGate GateOptions GateConfig admissionOf AdmissionFrom
        Admission""",
    "Sending a batch": "send Send SendOptions SendConfig SendResult SendError",
    "Pacing your own function": """paced Paced PacedCall PacedOptions PacedConfig PacedResult
        Verdict Classification PacedError""",
}


def pages() -> dict[str, str]:
    """The text of each page, by its file name in docs/reference."""
    sdks = {
        "sdk-python.md": sdk_python.read(_SOURCES / "python"),
        "sdk-node.md": sdk_node.read(_SOURCES / "node"),
        "sdk-go.md": sdk_go.read(_SOURCES / "go"),
    }
    return {file: render(sdk, _arrange(sdk)) for file, sdk in sdks.items()}


def _arrange(sdk: Sdk) -> dict[str, list[Declaration]]:
    left = {one.name: one for one in sdk.public}
    sections = {
        title: [left.pop(name) for name in names.split() if name in left]
        for title, names in _SECTIONS.items()
    }
    if left:
        raise SystemExit(f"Give {', '.join(left)} of {sdk.source} a section in {__file__}.")
    if missing := [name for one in [*sdk.public, *sdk.mentioned()] for name in one.undocumented()]:
        raise SystemExit(f"Write a doc comment for {', '.join(missing)} in {sdk.source}.")
    return sections
