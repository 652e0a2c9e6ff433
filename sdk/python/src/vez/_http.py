"""Requests to Vez, with retries."""

import random
import time
import uuid
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import httpx

from ._errors import VezError

T = TypeVar("T")

_RETRIED = {429, 502, 503, 504}
_FIRST_BACKOFF = 0.25
_MAX_BACKOFF = 4.0
# A buyer is usually waiting, so a longer Retry-After is an error at once.
_MAX_RETRY_AFTER = 30.0


def base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or "?" in url or "#" in url:
        raise ValueError("expected an http or https URL with no query")
    return url.rstrip("/")


def segment(value: str) -> str:
    # No escaping keeps these from leading to another route.
    if value in ("", ".", ".."):
        raise VezError(400, "invalid_request", f"{value!r} is not an id")
    return quote(value, safe="")


class Api:
    def __init__(self, url: str, key: str | None, timeout: float, retries: int) -> None:
        self._url = base_url(url)
        self._retries = retries
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = httpx.Client(headers=headers, timeout=timeout)

    def close(self) -> None:
        self._http.close()

    def call(
        self,
        read: Callable[[Any], T],
        method: str,
        path: str,
        body: dict[str, Any] | None = None,
        key: str | None = None,
    ) -> T:
        headers = {"Idempotency-Key": key or str(uuid.uuid4())} if method == "POST" else {}
        request = self._http.build_request(
            method, self._url + path, headers=headers, json=None if body is None else present(body)
        )
        reply = self._send(request)
        try:
            data = reply.json()
            if reply.is_success:
                return read(data)
            error = VezError(reply.status_code, data["code"], data["detail"], data.get("field"))
        except (ValueError, TypeError, KeyError) as cause:
            detail = f"HTTP {reply.status_code} with a body that is not Vez's"
            raise VezError(reply.status_code, "unexpected_reply", detail) from cause
        raise error

    def _send(self, request: httpx.Request) -> httpx.Response:
        retries, backoff = self._retries, _FIRST_BACKOFF
        while True:
            wait = 0.0
            try:
                reply = self._http.send(request)
            except httpx.LocalProtocolError:
                # The cause would quote the header.
                raise ValueError("the idempotency key cannot be sent") from None
            except httpx.RequestError as cause:
                if retries <= 0:
                    raise VezError(0, "unreachable", repr(cause)) from cause
            else:
                wait = _retry_after(reply.headers.get("Retry-After", ""))
                if reply.status_code not in _RETRIED or retries <= 0 or wait > _MAX_RETRY_AFTER:
                    return reply
            time.sleep(wait + random.uniform(backoff / 2, backoff))
            retries, backoff = retries - 1, min(backoff * 2, _MAX_BACKOFF)


def present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _retry_after(value: str) -> float:
    if value.isdecimal():
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0.0
