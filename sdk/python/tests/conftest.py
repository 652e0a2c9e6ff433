import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import vez

SHOP_KEY = "the-shop-key-of-the-python-tests"


@dataclass
class Stub:
    """Gives its `replies` in turn, and the last one from then on. Status 0 hangs up."""

    url: str = ""
    replies: list[tuple[int, dict[str, str], object]] = field(default_factory=list)
    seen: list[tuple[str, Message]] = field(default_factory=list)


@pytest.fixture
def stub() -> Iterator[Stub]:
    stub = Stub()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def answer(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            stub.seen.append((self.path, self.headers))
            status, headers, data = stub.replies[min(len(stub.seen), len(stub.replies)) - 1]
            if not status:
                self.close_connection = True
                return
            body = b"" if data is None else json.dumps(data).encode()
            self.send_response_only(status)
            for name, value in {**headers, "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        stub.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield stub
        server.shutdown()


@pytest.fixture
def server(tmp_path: Path) -> Iterator[str]:
    """The real server's URL."""
    config = Path(__file__).parents[2] / "tests/vez.yaml"
    args = ["--config", config, "--listen", "127.0.0.1:0", "--store", f"sqlite:{tmp_path}/vez.db"]
    env = {"VEZ_SHOP_KEY": SHOP_KEY, "VEZ_ADMIN_KEY": SHOP_KEY[::-1]}
    command = [os.environ["VEZ_BIN"], "serve", *args]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE) as process:
        assert process.stderr
        line = next(line for line in process.stderr if b'"listening"' in line)
        yield f"http://{json.loads(line)['address']}"
        process.kill()


@pytest.fixture
def client(server: str) -> Iterator[vez.Client]:
    with vez.Client(server, SHOP_KEY) as client:
        yield client
