"""What is particular to ASGI and WSGI. The tests that the SDKs share have the rest."""

import asyncio
from typing import Any

import pytest
from conftest import Stub

import vez

ADMIT = (204, {"Vez-Sale": "drop", "Vez-Place": "7", "Vez-Hold": ""}, None)


async def visit(url: str, scope: dict[str, Any], **options: Any) -> list[Any]:
    """Gives what the application saw, or else what the gate sent."""
    happened: list[Any] = []

    async def app(scope: dict[str, Any], *_: object) -> None:
        happened.append(scope.get("vez.admission", scope["type"]))

    async def receive() -> dict[str, Any]:
        return {"type": "websocket.connect"}

    async def send(message: Any) -> None:
        happened.append(message.get("status", message["type"]))

    scope = {"type": "http", "path": "/p", "headers": [], **scope}
    await vez.ASGIGate(app, url, "drop", **options)(scope, receive, send)
    return happened


def test_websockets_are_gated(stub: Stub) -> None:
    stub.replies = [(401, {"Location": "/s/drop"}, None), ADMIT]
    scope = {"type": "websocket", "scheme": "wss"}
    assert asyncio.run(visit(stub.url, scope)) == ["websocket.close"]
    assert asyncio.run(visit(stub.url, scope)) == [vez.Admission(sale="drop", place=7)]
    assert stub.seen[0][1]["X-Forwarded-Proto"] == "https"
    assert asyncio.run(visit(stub.url, {"type": "lifespan"})) == ["lifespan"]


def test_the_event_loop_runs_while_the_gate_is_asked() -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
        writer.close()

    async def on_one_loop() -> list[Any]:
        async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
            port = server.sockets[0].getsockname()[1]
            return await visit(f"http://127.0.0.1:{port}", {}, timeout=30)

    assert asyncio.run(on_one_loop()) == [vez.Admission()]


@pytest.mark.parametrize("value", [b"a\r\nb", b"a\0b"])
def test_an_unsendable_header_does_not_fail_open(stub: Stub, value: bytes) -> None:
    scope = {"headers": [(b"authorization", value)]}
    assert asyncio.run(visit(stub.url, scope, fail_open=True))[0] == 400


@pytest.mark.parametrize("path", ["/p", "/loja/p"])
def test_an_asgi_mount_keeps_its_prefix(stub: Stub, path: str) -> None:
    stub.replies = [ADMIT]
    scope = {"root_path": "/loja", "path": path, "raw_path": path.encode(), "query_string": b"a"}
    asyncio.run(visit(stub.url, scope, origin="https://loja.example"))
    sent = [stub.seen[0][1][f"X-Forwarded-{name}"] for name in ("Proto", "Host", "Uri", "For")]
    assert sent == ["https", "loja.example", "/loja/p?a", "unknown"]


def test_a_wsgi_server_with_no_raw_uri(stub: Stub) -> None:
    stub.replies = [ADMIT]
    environ = {"REQUEST_METHOD": "GET", "wsgi.url_scheme": "http", "QUERY_STRING": "b=x%26y"}
    environ |= {"SCRIPT_NAME": "/loja", "PATH_INFO": "/ã?".encode().decode("latin-1")}
    gate = vez.WSGIGate(lambda *_: [b"in"], stub.url, "drop")
    assert gate(environ, lambda *_: print) == [b"in"]
    assert stub.seen[0][1]["X-Forwarded-Uri"] == "/loja/%C3%A3%3F?b=x%26y"
