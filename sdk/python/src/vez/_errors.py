"""What the SDK raises."""

from typing import Any, Literal


class VezError(Exception):
    """Says that a call was refused, or got no usable reply. Branch on `code`."""

    def __init__(self, status: int, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(status, code, detail, field)
        self.status = status
        """The HTTP status, or 0 if no reply came."""
        self.code = code
        """One of the API's error codes, or one of the SDK's two. `unreachable` means that no reply
        came, so the call may have taken effect. `unexpected_reply` means that the reply was not
        Vez's, such as a proxy's error page.
        """
        self.detail = detail
        """An explanation for people. Its wording may change."""
        self.field = field
        """The request's field that is at fault, if there is one."""

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class InvalidPassError(Exception):
    """Says that a pass is forged, has ended, or is for another sale or of another kind."""


class InvalidWebhookError(Exception):
    """Says that a webhook is forged or malformed, or that its timestamp is too far from now."""


_Reason = Literal["failed", "usage", "stopped", "crashed"]
_REASONS: dict[int, _Reason] = {1: "failed", 2: "usage", 75: "stopped"}


class SendError(Exception):
    """Says that `vez send` did not send every item. Its `reason` is one of these:

    - `failed` (exit status 1): some items are `failed` or `unknown`, or the state file could not be
      written.
    - `usage` (2): an option is wrong, and nothing was sent.
    - `stopped` (75): it stopped early. If `args` has `--state`, send the same items again to
      resume.
    - `crashed`: any other exit status.
    """

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status = status
        """The command's exit status. It is negative if a signal ended it."""
        self.reason: _Reason = _REASONS.get(status, "crashed")
        """What the exit status means."""
        self.detail = detail
        """The end of the command's standard error."""

    def __str__(self) -> str:
        return f"vez send ended with status {self.status} ({self.reason}): {self.detail}"


class PacedError(Exception):
    """Says that `paced` ended before every item had a result. Its `reason` is one of these:

    - `down`: the receiver accepted nothing for `give_up_after`.
    - `unauthorized`: the receiver keeps refusing the credentials.
    - `classify`: your classifier raised, or gave a bad answer. That call counts as `unknown`.
    - `usage`: an option is wrong, and nothing was sent.
    - `crashed`: the command ended by surprise. Calls that were running may have arrived.

    For a list of rows, what is left is `error.unfinished + rows[error.taken:]`.
    """

    def __init__(
        self, reason: Literal["down", "unauthorized", "classify", "usage", "crashed"], detail: str
    ) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        """Why the run ended."""
        self.detail = detail
        """An explanation for people."""
        self.unfinished: list[Any] = []
        """The items that were taken and got no result, in their order. Some of them may have been
        tried.
        """
        self.taken: int = 0
        """The number of items that were taken from the input."""

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail} (unfinished items: {len(self.unfinished)})"
