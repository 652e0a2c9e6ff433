"""A Starlette site that is wholly behind the gate."""

import html
import os
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

import vez


async def product(request: Request) -> HTMLResponse:
    admission: vez.Admission = request.scope["vez.admission"]
    print("product page", flush=True)
    text = (
        f"Sale [{admission.sale or ''}], place [{admission.place or ''}], "
        f"hold [{admission.hold or ''}], search [{request.query_params.get('b', '')}]"
    )
    return HTMLResponse(f"<!doctype html><title>Shop</title><p>{html.escape(text)}")


app = Starlette(routes=[Route("/p", product)])
app.add_middleware(
    vez.ASGIGate,
    url=os.environ.get("VEZ_URL", "http://127.0.0.1:8080"),
    sale=os.environ.get("VEZ_SALE", "tenis"),
    fail_open=os.environ.get("FAIL_OPEN") == "1",
)

if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(os.environ.get("PORT", "3000"))))
    print(f"listening on http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    # The gate adds the peer to X-Forwarded-For, so the peer must be the real one.
    uvicorn.Server(uvicorn.Config(app, proxy_headers=False, log_level="warning")).run([listener])
