"""Lets the tests call a Python function: JSON in and out, over HTTP on loopback."""

import json
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    # The default of 5 would stall a burst of calls for a second at a time.
    request_queue_size = 1024


def serve(function: Callable[..., dict[str, str]]) -> None:
    """Prints the port, then answers each POST by calling `function` with the body's fields."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            result = json.dumps(function(**arguments)).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(result)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(result)

    with Server(("127.0.0.1", 0), Handler) as server:
        print(server.server_port)
        server.serve_forever()
