"""A Flask shop: a gated product page, a sign-in, a checkout and a webhook receiver."""

import logging
import os
import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, abort, redirect, render_template_string, request
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

import vez

URL = os.environ.get("VEZ_URL", "http://127.0.0.1:8080")
PUBLIC_URL = os.environ.get("VEZ_PUBLIC_URL")
SALE = os.environ.get("VEZ_SALE", "tenis")

client = vez.Client(URL, os.environ["VEZ_SHOP_KEY"], public_url=PUBLIC_URL)
passes = vez.PassVerifier(URL, public_url=PUBLIC_URL)
app = Flask(__name__)
# Webhooks arrive side by side. Unlike `print`, a logger keeps each thread's line whole.
log = logging.getLogger("shop")
log.addHandler(logging.StreamHandler(sys.stdout))
log.setLevel(logging.INFO)


def page(body: str, **values: object) -> str:
    """Flask escapes the values."""
    return render_template_string("<!doctype html><title>Shop</title>" + body, **values)


@app.get("/p")
def product() -> str:
    admission: vez.Admission = request.environ["vez.admission"]
    log.info("product page")
    return page(
        "<p>Sale [{{ sale }}], place [{{ place }}], hold [{{ hold }}], search [{{ search }}]",
        sale=admission.sale or "",
        place=admission.place or "",
        hold=admission.hold or "",
        search=request.args.get("b", ""),
    )


@app.get("/login")
def login_form() -> str:
    return page("<form method=post><label>Customer <input name=customer></label></form>")


@app.post("/login")
def login() -> Response:
    # A real shop takes the customer from its own session, never from a form.
    try:
        token = client.sign_account(SALE, request.form["customer"])
    except ValueError:
        abort(400)
    return_to, invite = request.args.get("return_to"), request.args.get("invite")
    url = client.page_url(SALE, account_token=token, return_to=return_to, invite=invite)
    return redirect(url, 303)


@app.get("/checkout")
def checkout() -> str:
    token = request.args["vez_pass"]
    claims = passes.verify(token, SALE, kind="hold")
    return page(
        "{% for item, count in items.items() %}<p>{{ count }} of {{ item }}{% endfor %}"
        '<form method=post action=/pay><input type=hidden name=hold value="{{ hold }}">'
        "<button>Pay</button></form>",
        items=claims.items,
        hold=claims.hold,
    )


@app.post("/pay")
def pay() -> str:
    hold = client.get_hold(request.form["hold"])
    if hold.sale != SALE:
        abort(404)
    client.start_payment(hold.id)
    payment = f"card-{hold.id}"  # A real shop charges the card here.
    # It then ships on `sold`, and refunds on `refund_required`.
    return page("<p>Result: {{ result }}", result=client.confirm(hold.id, payment).result)


@app.post("/hooks/vez")
def webhook() -> tuple[str, int]:
    secret = os.environ["VEZ_WEBHOOK_SECRET"]
    event = vez.verify_webhook(secret, request.get_data(), request.headers)
    log.info("webhook %s %s", event.type, event.hold.id if event.hold else "")
    return "", 204


@app.errorhandler(vez.InvalidPassError)
@app.errorhandler(vez.InvalidWebhookError)
def forged(_: Exception) -> tuple[str, int]:
    return page("<p>That could not be verified."), 403


@app.errorhandler(vez.VezError)
def refused(error: vez.VezError) -> tuple[str, int]:
    status = error.status if error.status in (400, 404, 409) else 503
    return page("<p>{{ code }}", code=error.code), status


gated = vez.WSGIGate(app, URL, SALE, fail_open=os.environ.get("FAIL_OPEN") == "1")


def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    is_open = environ["PATH_INFO"] in ("/login", "/checkout", "/pay", "/hooks/vez")
    return (app if is_open else gated)(environ, start_response)


if __name__ == "__main__":
    server = make_server("127.0.0.1", int(os.environ.get("PORT", "3000")), site, threaded=True)
    log.info("listening on http://127.0.0.1:%d", server.server_port)
    server.serve_forever()
