"""Turns what a function returned or raised into a reply for `vez pace`.

HTTP libraries are known by their attributes and class names, so none is imported. What a status or
a header means is for the command to decide.
"""

import inspect
import math
import socket
import ssl
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal, get_args

from ._threads import Ending

Verdict = Literal["sent", "throttled", "retry", "failed", "unreachable", "unknown", "unauthorized"]
"""What one call means for its item and for the pace.

- `sent`: it worked.
- `throttled`: it was too fast. The item is tried again, and uses no attempt.
- `retry`: the receiver failed. The item is tried again.
- `unreachable`: the request never left. The item is tried again.
- `unknown`: the request may have arrived. The item is tried again only with `idempotent`.
- `failed`: the receiver refused the item. It is not tried again.
- `unauthorized`: the receiver refused the credentials. The item is set aside, and fails if a later
  call gets through. Several in a row end the run.
"""
Classifier = Callable[[Any], Verdict | tuple[Verdict, float | None] | None]
"""A function that gets what a call returned or raised, and judges it.

It returns a `Verdict`, or a verdict and the seconds to wait, such as `("throttled", 2.0)`. `None`
leaves the decision to Vez. If it raises or returns anything else, that call is `unknown` and the
run ends with a `PacedError`.
"""

# The protocol's limit. A GraphQL error is much smaller.
_MAX_BODY_BYTES = 64 * 1024
# Ends a chain of exceptions that forms a circle.
_MAX_CAUSES = 32

# Each class is named by its top package. It stands for its subclasses too.
_NEVER_LEFT = {
    "aiohttp.ClientConnectorError",
    "aiohttp.ConnectionTimeoutError",
    "httpx.ConnectError",
    "httpx.ConnectTimeout",
    "httpx.PoolTimeout",
    "httpx.ProxyError",
    "requests.ConnectTimeout",
    "urllib3.ConnectTimeoutError",
    "urllib3.NewConnectionError",
}
_BAD_REQUEST = {"httpx.LocalProtocolError", "httpx.UnsupportedProtocol"}
_MAY_HAVE_ARRIVED = {
    "aiohttp.ClientConnectionError",
    "aiohttp.ClientPayloadError",
    "asyncio.CancelledError",
    "builtins.ConnectionError",
    "builtins.TimeoutError",
    "http.BadStatusLine",
    "http.IncompleteRead",
    "httpx.TransportError",
    "ssl.SSLError",
}
# These are raised both before and after a request leaves. Only their cause tells which.
_UNCLEAR = {
    "requests.ChunkedEncodingError",
    "requests.ConnectionError",
    "requests.Timeout",
    "urllib3.ProtocolError",
    "urllib3.SSLError",
    "urllib3.TimeoutError",
}
# Raised in an `except` block, these are a bug in that block, and do not wrap what it caught.
_BUGS = (AssertionError, AttributeError, LookupError, NameError, TypeError)


def reply_to(ending: Ending, classify: Classifier | None) -> dict[str, Any]:
    """The reply's fields. It raises what `classify` raises, or ValueError for a bad answer."""
    if ending.error is None:
        subject, reply = ending.value, _of_response(ending.value) or {"verdict": "sent"}
    else:
        subject, reply = ending.error, _of_error(ending.error)
    answer = classify(subject) if classify else None
    if answer is None:
        return reply
    verdict, wait = answer if isinstance(answer, tuple) else (answer, None)
    if verdict not in get_args(Verdict):
        raise ValueError(f"classify gave {verdict!r}, and not one of {get_args(Verdict)}")
    if wait is not None:
        if not 0 <= float(wait) < math.inf:
            raise ValueError(f"classify gave {wait!r} as the seconds to wait")
        reply["retry_after"] = float(wait)
    return {**reply, "verdict": verdict}


async def release(ending: Ending) -> None:
    """Frees the connection of a response that nobody will see."""
    for response in filter(_is_response, (ending.value, _get(ending.error, "response"))):
        # httpx has both, and raises for the one that does not suit its client.
        for name in ("close", "aclose"):
            with suppress(Exception):
                if inspect.isawaitable(closing := getattr(response, name)()):
                    await closing


def _of_response(response: object) -> dict[str, Any] | None:
    status = _status(response)
    if not status or not _is_response(response):
        return None
    headers = _headers(response)
    reply: dict[str, Any] = {"status": status, "headers": _hints(headers)}
    if 200 <= status < 300 and "json" in headers.get("content-type", "").lower():
        # Only a body that was already read: the public attributes would use up a stream.
        body = _get(response, "_content") or _get(response, "_body")
        if isinstance(body, bytes) and len(body) <= _MAX_BODY_BYTES:
            reply["body"] = body.decode(errors="ignore")
    return reply


def _of_error(error: BaseException) -> dict[str, Any]:
    fallback = "failed"
    for cause in _causes(error):
        names = set(map(_name, type(cause).__mro__))
        if names & _NEVER_LEFT or _was_connecting(cause):
            return {"verdict": "unreachable"}
        if names & _BAD_REQUEST:
            break
        if names & _MAY_HAVE_ARRIVED:
            return {"verdict": "unknown"}
        if names & _UNCLEAR:
            fallback = "unknown"
            continue
        response = _get(cause, "response")
        if status := _status(cause) or _status(response):
            reply = {"status": status, "headers": _hints(_headers(response) or _headers(cause))}
            # A function that raised has not succeeded, whatever the status.
            return reply if status >= 300 else {**reply, "verdict": "failed"}
    return {"verdict": fallback}


def _name(kind: type) -> str:
    package = kind.__module__.partition(".")[0]
    return f"{'httpx' if package == 'httpx2' else package}.{kind.__name__}"


def _causes(error: BaseException) -> Iterator[BaseException]:
    """The exception, and then what it wraps, from the outside in."""
    for _ in range(_MAX_CAUSES):
        yield error
        inner = [error.__cause__, _get(error, "reason"), *error.args]
        if isinstance(error, BaseExceptionGroup):
            inner = list(error.exceptions) if len(error.exceptions) == 1 else []
        elif not error.__suppress_context__ and not isinstance(error, _BUGS):
            inner.append(error.__context__)
        found = next((one for one in inner if isinstance(one, BaseException)), None)
        if found is None:
            return
        error = found


def _was_connecting(error: BaseException) -> bool:
    if isinstance(error, ConnectionRefusedError | socket.gaierror | ssl.SSLCertVerificationError):
        return True
    # A timeout, a reset or a TLS error has one class at every stage, so see where it was raised.
    return isinstance(error, OSError) and any(
        frame.f_code.co_name in ("create_connection", "do_handshake")
        and frame.f_globals.get("__name__") in ("socket", "ssl", "asyncio.base_events")
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )


def _is_response(value: object) -> bool:
    return bool(_status(value)) and callable(_get(_get(value, "headers"), "items"))


def _status(holder: object) -> int | None:
    for name in ("status_code", "http_status", "status"):
        status = _get(holder, name)
        if isinstance(status, int) and 100 <= status < 600:
            return int(status)
    return None


def _headers(holder: object) -> dict[str, str]:
    headers: dict[str, str] = {}
    items = _get(_get(holder, "headers"), "items")
    for name, value in items() if callable(items) else ():
        key = str(name).lower()
        headers[key] = f"{headers[key]}, {value}" if key in headers else str(value)
    return headers


def _hints(headers: dict[str, str]) -> dict[str, str]:
    return {k: v for k, v in headers.items() if "limit" in k or k in ("retry-after", "date")}


def _get(holder: object, name: str) -> Any:
    try:
        return getattr(holder, name, None)
    except Exception:  # A property can raise anything.
        return None
