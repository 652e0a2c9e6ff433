"""What the SDK raises."""

from typing import Any, Literal


class VezError(Exception):
    """A call was refused, or got no usable reply. Branch on `code`.

    Besides the API's codes there are `unreachable`, with `status` 0, and `unexpected_reply`.
    """

    def __init__(self, status: int, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(status, code, detail, field)
        self.status = status
        self.code = code
        self.detail = detail
        self.field = field

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class InvalidPassError(Exception):
    """The pass is forged, has ended, or is for something else."""


class InvalidWebhookError(Exception):
    """The webhook is forged, stale or malformed."""


_Reason = Literal["failed", "usage", "stopped", "crashed"]
_REASONS: dict[int, _Reason] = {1: "failed", 2: "usage", 75: "stopped"}


class SendError(Exception):
    """`vez send` did not send everything. `detail` is the end of its standard error.

    `reason` is `failed` (some items were not sent), `usage` (nothing was), `stopped` (it ended
    early, and can resume) or `crashed`.
    """

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status = status
        self.reason: _Reason = _REASONS.get(status, "crashed")
        self.detail = detail

    def __str__(self) -> str:
        return f"vez send ended with status {self.status} ({self.reason}): {self.detail}"


class PacedError(Exception):
    """`paced` ended early. `unfinished` has the rows that were taken and got no result, in order.

    `reason` is `down`, `unauthorized`, `classify` (it raised, or gave a bad answer), `usage` (an
    option is wrong, and no row was taken) or `crashed`. `taken` counts all the rows that were read.
    """

    def __init__(
        self, reason: Literal["down", "unauthorized", "classify", "usage", "crashed"], detail: str
    ) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
        self.unfinished: list[Any] = []
        self.taken = 0

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail} (unfinished items: {len(self.unfinished)})"
