"""What `paced` makes of real libraries' responses and exceptions."""

import asyncio
import socket
import urllib.request
from collections.abc import Callable, Iterator
from typing import Any

import httpx
import pytest
import requests
from conftest import Stub

from vez._replies import reply_to
from vez._threads import Ending

Post = Callable[[str, float], Any]
# Loading the certificates once keeps these tests quick.
TLS = httpx.create_ssl_context()


async def post_async(url: str, timeout: float) -> httpx.Response:
    async with httpx.AsyncClient(verify=TLS) as client:
        return await client.post(url, timeout=timeout)


CLIENTS: dict[str, Post] = {
    "requests": lambda url, timeout: requests.post(url, timeout=timeout),
    "httpx": lambda url, timeout: httpx.post(url, timeout=timeout, verify=TLS),
    "async httpx": lambda url, timeout: asyncio.run(post_async(url, timeout)),
    "urllib": lambda url, timeout: urllib.request.urlopen(url, b"", timeout, context=TLS),
}
each_client = pytest.mark.parametrize("post", CLIENTS.values(), ids=CLIENTS)


def reply(call: Callable[..., object], *args: object) -> dict[str, Any]:
    try:
        return reply_to(Ending(call(*args)), None)
    except Exception as error:
        return reply_to(Ending(error=error), None)


@pytest.fixture
def port() -> Iterator[socket.socket]:
    """It refuses connections. After `listen` it takes them, and says nothing."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield port


def url_of(port: socket.socket, scheme: str = "http") -> str:
    return f"{scheme}://127.0.0.1:{port.getsockname()[1]}"


@each_client
def test_a_request_that_never_left(
    post: Post, port: socket.socket, stub: Stub, monkeypatch: pytest.MonkeyPatch
) -> None:
    def no_such_name(*_: object, **__: object) -> None:
        raise socket.gaierror(socket.EAI_NONAME, "no such name")

    unreachable = {"verdict": "unreachable"}
    assert reply(post, url_of(port), 30) == unreachable
    assert reply(post, stub.url.replace("http", "https"), 1) == unreachable
    port.listen()
    assert reply(post, url_of(port, "https"), 0.1) == unreachable
    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    assert reply(post, "http://localhost:1", 30) == unreachable


@each_client
def test_a_request_that_may_have_arrived(post: Post, port: socket.socket, stub: Stub) -> None:
    stub.replies = [(0, {}, None)]
    assert reply(post, stub.url, 30) == {"verdict": "unknown"}
    port.listen()
    assert reply(post, url_of(port), 0.3) == {"verdict": "unknown"}


@each_client
def test_a_bad_url_is_final(post: Post) -> None:
    assert reply(post, "htp://127.0.0.1", 30) == {"verdict": "failed"}


@each_client
def test_only_hints_are_passed_on(post: Post, stub: Stub) -> None:
    stub.replies = [(429, {"Retry-After": "2", "X-RateLimit-Limit": "9", "Set-Cookie": "a=b"}, "")]
    expected = {"status": 429, "headers": {"retry-after": "2", "x-ratelimit-limit": "9"}}
    assert reply(post, stub.url, 30) == expected
    assert reply(lambda: post(stub.url, 30).raise_for_status()) == expected


def test_a_stream_is_left_unread(stub: Stub) -> None:
    stub.replies = [(200, {"Content-Type": "application/json"}, [1])]
    assert reply(requests.post, stub.url)["body"] == "[1]"
    with requests.post(stub.url, stream=True) as response:
        assert "body" not in reply(lambda: response)
        assert response.raw.read() == b"[1]"


def provider_error(**fields: object) -> Exception:
    error = Exception()
    vars(error).update(fields)
    return error


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (provider_error(status=429, code=20429), {"status": 429, "headers": {}}),
        (
            provider_error(http_status=503, headers={"Retry-After": 3}),
            {"status": 503, "headers": {"retry-after": "3"}},
        ),
        (provider_error(status_code=200), {"status": 200, "headers": {}, "verdict": "failed"}),
        (provider_error(status="queued"), {"verdict": "failed"}),
        (FileNotFoundError(), {"verdict": "failed"}),
        (ExceptionGroup("", [ConnectionRefusedError()]), {"verdict": "unreachable"}),
        (ExceptionGroup("", [ConnectionRefusedError(), TimeoutError()]), {"verdict": "failed"}),
    ],
)
def test_other_exceptions(error: Exception, expected: object) -> None:
    assert reply_to(Ending(error=error), None) == expected


def test_wrapped_exceptions(port: socket.socket, stub: Stub) -> None:
    def after_a_refusal(then: Callable[[], object]) -> None:
        try:
            requests.post(url_of(port))
        except requests.ConnectionError:
            then()

    def wrap() -> None:
        raise RuntimeError("the provider is away")

    stub.replies = [(0, {}, None)]
    assert reply(after_a_refusal, wrap) == {"verdict": "unreachable"}
    assert reply(after_a_refusal, lambda: {}["a bug"]) == {"verdict": "failed"}
    assert reply(after_a_refusal, lambda: requests.post(stub.url)) == {"verdict": "unknown"}
