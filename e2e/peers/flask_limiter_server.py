"""A receiver behind Flask-Limiter. It prints its port, and `GET /counts` tells what has arrived.

Usage: flask_limiter_server.py LIMIT WORK_SECONDS [--headers], with a limit such as 600/minute.
"""

import logging
import sys
import time

from flask import Flask, request
from flask_limiter import Limiter, RequestLimit
from flask_limiter.util import get_remote_address
from werkzeug.serving import make_server

limit, work_seconds, *flags = sys.argv[1:]
bodies: list[bytes] = []
refusals: list[RequestLimit] = []

app = Flask(__name__)
limiter = Limiter(
    get_remote_address,
    app=app,
    storage_uri="memory://",
    headers_enabled="--headers" in flags,
    on_breach=refusals.append,
)


@app.post("/")
@limiter.limit(limit)
def accept() -> str:
    bodies.append(request.get_data())
    time.sleep(float(work_seconds))
    return ""


@app.get("/counts")
def counts() -> dict[str, int]:
    return {"accepted": len(bodies), "distinct": len(set(bodies)), "refused": len(refusals)}


logging.getLogger("werkzeug").setLevel(logging.WARNING)
server = make_server("127.0.0.1", 0, app, threaded=True)
print(server.server_port)
server.serve_forever()
