"""Middleware that asks Vez's gate before each request."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import httpx

from ._http import base_url, segment

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]

_log = logging.getLogger("vez")

_KEY = "vez.admission"
# A server may hang up on huge headers, which would look like an outage and so fail open.
_MAX_FORWARDED_BYTES = 16 * 1024
_UNSENDABLE = re.compile(r"[^\t\x20-\x7e\x80-\xff]")
_PATH_CHARACTERS = "/:@!$&'()*+,;="
# Waiting for a pooled connection would time out in a rush, and look like an outage too.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=32)


@dataclass(frozen=True, kw_only=True)
class Admission:
    """Says why a request got through the gate.

    A field is `None` where it does not apply, as when a bypass rule admitted the request.
    """

    sale: str | None = None
    """The sale's id."""
    place: int | None = None
    """The number of the visitor's place. A buyer from the waitlist has none."""
    hold: str | None = None
    """The id of the visitor's open hold, or of the one just bought."""
    failed_open: bool = False
    """Whether the request got through only because Vez was down and `fail_open` is on."""


class WSGIGate:
    """WSGI middleware that lets only admitted requests reach `app`.

    Before each request it asks Vez's gate, `GET /v1/gate/{sale}`. Your handler reads the
    `Admission` from `environ["vez.admission"]`.

    - `url` is where your server reaches Vez. It may have a path prefix.
    - `sale` is a sale's id or alias.
    - `origin` is the shop's own origin as visitors see it, such as `https://loja.example`. Set it
      behind a proxy that ends TLS. The default is the request's origin.
    - `fail_open` admits everyone while Vez is down. An overloaded Vez looks like one that is down,
      so this can admit a crowd at its peak.
    - `timeout` is how many seconds to wait for Vez.

    The visitor gets:

    - Your page, if Vez or one of its bypass rules admits them.
    - 303 to the sale's page, if it is not their turn.
    - 503, if Vez is unreachable, answers 5xx or takes longer than `timeout`. With `fail_open`, they
      get your page.
    - 502, if Vez gives any other answer, as for an unknown sale.
    - 400, if the headers to forward are over 16 KiB or have a control character.

    The gate needs Vez's cookie. So serve Vez under a path of the shop's host, or on a subdomain
    with `cookie_domain` set and the shop in `allowed_origins`. The middleware forwards only the
    cookies whose names start with `vez`, and also `Authorization` and `Vez-Staff-Key`. For bypass
    rules by network, Vez's `trusted_proxies` must have the shop's server and its proxies.

    Keep your sign-in and your webhooks' routes outside the gate. The logger `vez` warns when the
    gate gives no verdict.
    """

    def __init__(
        self,
        app: WSGIApplication,
        url: str,
        sale: str,
        *,
        origin: str | None = None,
        fail_open: bool = False,
        timeout: float = 2,
    ) -> None:
        self._app = app
        self._gate = _Gate(url, sale, origin, fail_open, timeout)
        # Unlike a client, a transport keeps no cookies that could pass between visitors.
        self._transport = httpx.HTTPTransport(limits=_LIMITS)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        verdict = self._ask(_wsgi_visit(environ))
        if isinstance(verdict, Admission):
            environ[_KEY] = verdict
            return self._app(environ, start_response)
        start_response(f"{verdict.status.value} {verdict.status.phrase}", verdict.headers())
        return [verdict.body()]

    def _ask(self, visit: "_Visit") -> "Admission | _Refusal":
        request = self._gate.question(visit)
        if isinstance(request, _Refusal):
            return request
        try:
            reply = self._transport.handle_request(request)
        except httpx.TransportError as error:
            return self._gate.failure(error)
        try:
            for _ in reply.iter_raw():  # Only a drained connection is used again.
                pass
        except httpx.TransportError:
            reply.close()
        return self._gate.verdict(reply)


class ASGIGate:
    """ASGI middleware that lets only admitted requests and websockets reach `app`.

    Your handler reads the `Admission` from `scope["vez.admission"]`. A websocket that is not
    admitted gets 403. The options and the other answers are those of `WSGIGate`.
    """

    def __init__(
        self,
        app: Callable[[Any, Any, Any], Awaitable[None]],
        url: str,
        sale: str,
        *,
        origin: str | None = None,
        fail_open: bool = False,
        timeout: float = 2,
    ) -> None:
        self._app = app
        self._gate = _Gate(url, sale, origin, fail_open, timeout)
        self._transport = httpx.AsyncHTTPTransport(limits=_LIMITS)

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        verdict = await self._ask(_asgi_visit(scope))
        if isinstance(verdict, Admission):
            await self._app({**scope, _KEY: verdict}, receive, send)
        elif scope["type"] == "websocket":
            # A websocket follows no redirect. Closing it unaccepted answers 403.
            await receive()
            await send({"type": "websocket.close", "code": 1008})
        else:
            headers = [(k.lower().encode(), v.encode("latin-1")) for k, v in verdict.headers()]
            status = verdict.status.value
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": verdict.body()})

    async def _ask(self, visit: "_Visit") -> "Admission | _Refusal":
        request = self._gate.question(visit)
        if isinstance(request, _Refusal):
            return request
        try:
            reply = await self._transport.handle_async_request(request)
        except httpx.TransportError as error:
            return self._gate.failure(error)
        try:
            async for _ in reply.aiter_raw():
                pass
        except httpx.TransportError:
            await reply.aclose()
        return self._gate.verdict(reply)


@dataclass(frozen=True)
class _Visit:
    """A visitor's request. Its text is bytes read as Latin-1, as in WSGI."""

    method: str
    scheme: str
    uri: str
    peer: str | None
    header: Callable[[str], str] = field(repr=False)


@dataclass(frozen=True)
class _Refusal:
    status: HTTPStatus
    location: str | None = None

    def headers(self) -> list[tuple[str, str]]:
        headers = [("Cache-Control", "no-store"), ("Content-Type", "text/plain; charset=utf-8")]
        return [*headers, ("Location", self.location)] if self.location else headers

    def body(self) -> bytes:
        return f"{self.status.phrase}\n".encode()


class _Gate:
    """What to ask and what the answer means, with no input or output."""

    def __init__(
        self, url: str, sale: str, origin: str | None, fail_open: bool, timeout: float
    ) -> None:
        self._url = httpx.URL(f"{base_url(url)}/v1/gate/{segment(sale)}")
        self._origin = urlsplit(base_url(origin)) if origin else None
        self._fail_open = fail_open
        self._timeout = httpx.Timeout(timeout).as_dict()

    def question(self, visit: _Visit) -> httpx.Request | _Refusal:
        cookies = (cookie.strip(" \t") for cookie in visit.header("cookie").split(";"))
        # With no last hop, Vez would believe whatever address the visitor wrote.
        hops = (visit.header("x-forwarded-for"), visit.peer or "unknown")
        fields = {
            "Cookie": "; ".join(cookie for cookie in cookies if cookie.startswith("vez")),
            "Authorization": visit.header("authorization"),
            "Vez-Staff-Key": visit.header("vez-staff-key"),
            "X-Forwarded-Proto": self._origin.scheme if self._origin else visit.scheme,
            "X-Forwarded-Host": self._origin.netloc if self._origin else visit.header("host"),
            "X-Forwarded-Uri": visit.uri,
            "X-Forwarded-Method": visit.method,
            "X-Forwarded-For": ", ".join(filter(None, hops)),
        }
        text = "".join(fields.values())
        if len(text) > _MAX_FORWARDED_BYTES or _UNSENDABLE.search(text):
            return _Refusal(HTTPStatus.BAD_REQUEST)
        headers = [(k.encode(), v.strip(" \t").encode("latin-1")) for k, v in fields.items() if v]
        extensions = {"timeout": self._timeout}
        return httpx.Request("GET", self._url, headers=headers, extensions=extensions)

    def verdict(self, reply: httpx.Response) -> Admission | _Refusal:
        headers = {k.decode("latin-1").lower(): v.decode("latin-1") for k, v in reply.headers.raw}
        if reply.status_code == HTTPStatus.NO_CONTENT:
            place = headers.get("vez-place", "")
            return Admission(
                sale=headers.get("vez-sale") or None,
                place=int(place) if place.isdecimal() else None,
                hold=headers.get("vez-hold") or None,
            )
        if reply.status_code == HTTPStatus.UNAUTHORIZED and headers.get("location"):
            return _Refusal(HTTPStatus.SEE_OTHER, headers["location"])
        _log.warning("the gate answered %d", reply.status_code)
        return self._outage() if reply.is_server_error else _Refusal(HTTPStatus.BAD_GATEWAY)

    def failure(self, error: httpx.TransportError) -> Admission | _Refusal:
        if isinstance(error, httpx.LocalProtocolError):
            return _Refusal(HTTPStatus.BAD_REQUEST)
        _log.warning("the gate did not answer: %r", error)
        return self._outage()

    def _outage(self) -> Admission | _Refusal:
        if self._fail_open:
            return Admission(failed_open=True)
        return _Refusal(HTTPStatus.SERVICE_UNAVAILABLE)


def _wsgi_visit(environ: WSGIEnvironment) -> _Visit:
    def header(name: str) -> str:
        return str(environ.get("HTTP_" + name.upper().replace("-", "_"), ""))

    # WSGI itself has only the decoded path, but most servers add the raw one.
    uri = environ.get("RAW_URI") or environ.get("REQUEST_URI")
    if not uri:
        path = environ.get("SCRIPT_NAME", "") + environ.get("PATH_INFO", "")
        uri = _uri(quote(path, _PATH_CHARACTERS, "latin-1"), environ.get("QUERY_STRING", ""))
    method, scheme = environ["REQUEST_METHOD"], environ["wsgi.url_scheme"]
    return _Visit(method, scheme, uri, environ.get("REMOTE_ADDR"), header)


def _asgi_visit(scope: _Message) -> _Visit:
    def header(name: str) -> str:
        values = (value for key, value in scope["headers"] if key.lower() == name.encode())
        return (b"; " if name == "cookie" else b", ").join(values).decode("latin-1")

    raw = scope.get("raw_path")
    path = raw.decode("latin-1") if raw else quote(scope["path"], _PATH_CHARACTERS)
    # Servers differ on whether the path includes the mount's prefix.
    root = scope.get("root_path", "").rstrip("/")
    if root and not f"{scope['path']}/".startswith(f"{root}/"):
        path = quote(root, _PATH_CHARACTERS) + path
    uri = _uri(path, scope.get("query_string", b"").decode("latin-1"))
    scheme = "https" if scope.get("scheme") in ("https", "wss") else "http"
    peer = scope["client"][0] if scope.get("client") else None
    return _Visit(scope.get("method", "GET"), scheme, uri, peer, header)


def _uri(path: str, query: str) -> str:
    return f"{path}?{query}" if query else path
