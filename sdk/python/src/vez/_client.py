"""The shop's calls, and the accounts that it signs."""

import hashlib
import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote, urlencode

import jwt

from ._errors import InvalidPassError
from ._http import Api, base_url, present, segment
from ._models import Buyer, Confirmation, Entry, Hold, Pass, Place, Sale, Units, parse
from ._passes import require

T = TypeVar("T")
BuyerLike = Buyer | Mapping[str, str | None]
"""A `Buyer`, or a dict with the same fields. An unknown field is a `TypeError`."""

# Vez refuses an account beyond these.
_MAX_ACCOUNT_BYTES = 254
_MAX_ACCOUNT_LIFE = timedelta(days=1)


class Client:
    """Calls Vez with the shop key. Threads can share one client. Its calls block, so async code
    makes them through `asyncio.to_thread`.

    - `url` is where your server reaches Vez. It may have a path prefix.
    - `shop_key` is the server's `VEZ_SHOP_KEY`.
    - `public_url` is where visitors reach Vez, if that is not `url`. `page_url` starts with it.
    - `timeout` is in seconds, for each step of a try, such as connecting or reading.
    - `retries` counts the tries after the first.

    A call is tried again after a timeout, a lost connection, or status 429, 502, 503 or 504. The
    client first waits for `Retry-After`, and then a short random time that grows with each try. If
    `Retry-After` is over 30 seconds, the call fails at once.

    All the tries of one POST have the same `Idempotency-Key`, so they take effect once. The key is
    random. Give your own as `idempotency_key` if your program may repeat the call itself.

    A call that fails raises `VezError`. The constructor raises `ValueError` for a malformed URL or
    key.
    """

    def __init__(
        self,
        url: str,
        shop_key: str,
        *,
        public_url: str | None = None,
        timeout: float = 10,
        retries: int = 3,
    ) -> None:
        if not shop_key:
            raise ValueError("the shop key is empty")
        if not re.fullmatch("[!-~]+", shop_key):
            raise ValueError("the shop key must be printable ASCII with no spaces")
        self._public_url = base_url(public_url or url)
        self._account_key = hashlib.sha256(shop_key.encode()).digest()
        self._api = Api(url, shop_key, timeout, retries)

    def close(self) -> None:
        """Closes the connections. A `with` block does this at its end."""
        self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get_sale(self, sale: str) -> Sale:
        """Reads a sale's public state.

        It calls `GET /v1/sales/{sale}`.
        """
        return self._api.call(partial(parse, Sale), "GET", f"/v1/sales/{segment(sale)}")

    def create_hold(
        self,
        sale: str,
        items: Mapping[str, int],
        *,
        buyer: BuyerLike | None = None,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Holds units for a buyer who has no place in line, as for a sale at the counter.

        `items` has the quantities by item id. `buyer` is optional, and is a `Buyer` or a dict. With
        it, the hold counts towards that person's `per_person`. The hold gets all its units or none,
        and only units that nobody in the line or on the waitlist could take. With too few, the
        error's code is `out_of_stock`.

        It calls `POST /v1/sales/{sale}/holds`. To repeat it safely, give your own idempotency key.
        """
        body = {"items": dict(items), "buyer": _details(buyer)}
        return self._post(Hold, f"/v1/sales/{segment(sale)}/holds", body, idempotency_key)

    def get_hold(self, hold: str) -> Hold:
        """Reads a hold by its id.

        Before you fill a cart from it, check that its `sale` is one that you expect, and that its
        `state` is `held` or `paying`.

        It calls `GET /v1/holds/{id}`.
        """
        return self._api.call(partial(parse, Hold), "GET", f"/v1/holds/{segment(hold)}")

    def start_payment(
        self,
        hold: str,
        *,
        expires_at: datetime | None = None,
        buyer: BuyerLike | None = None,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Fixes a hold's items, and extends the hold once, until its charge expires.

        Call it before you make the charge, and make no charge if it fails. The error's code is then
        usually `hold_lapsed`, `already_sold` or `limit_reached`.

        `expires_at` is when the charge expires, and needs a time zone. Without it, the hold gets
        the sale's `payment_time` more. Vez cuts a time beyond `max_payment_time` short with no
        error, so read `expires_at` in the result. `buyer` says who pays, for `per_person`.

        It calls `POST /v1/holds/{id}/start-payment`.
        """
        if not isinstance(expires_at, datetime | None):
            raise TypeError("expires_at is a datetime")
        if expires_at and expires_at.utcoffset() is None:
            raise ValueError("expires_at needs a time zone")
        body = {"expires_at": expires_at and expires_at.isoformat(), "buyer": _details(buyer)}
        return self._post(Hold, f"/v1/holds/{segment(hold)}/start-payment", body, idempotency_key)

    def confirm(
        self, hold: str, payment: str, *, idempotency_key: str | None = None
    ) -> Confirmation:
        """Reports a payment. Call it for every payment, however late.

        `payment` is your provider's reference. It stays in the journal, so it must not be personal
        data.

        A payment that bought nothing is not an error, so act on the `result`. If the call fails,
        fail your provider's webhook too, so that it comes again. A repeat is safe.

        It calls `POST /v1/holds/{id}/confirm`.
        """
        path = f"/v1/holds/{segment(hold)}/confirm"
        return self._post(Confirmation, path, {"payment": payment}, idempotency_key)

    def release(self, hold: str, *, idempotency_key: str | None = None) -> Hold:
        """Frees the units of an open hold, and ends its place or entry.

        On a hold that is not `held` or `paying` it changes nothing, and the result shows the state.

        It calls `POST /v1/holds/{id}/release`.
        """
        return self._post(Hold, f"/v1/holds/{segment(hold)}/release", {}, idempotency_key)

    def cancel(
        self,
        hold: str,
        *,
        items: Mapping[str, int] | None = None,
        no_show: bool = False,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Frees the units of a sold hold: those in `items`, or else all that remain.

        The hold stays `sold` until nothing remains. `no_show` counts the cancellation against the
        buyer. For a hold that was never sold, the error's code is `not_sold`.

        It calls `POST /v1/holds/{id}/cancel`. To repeat a partial cancellation safely, give your
        own idempotency key.
        """
        body = {"items": None if items is None else dict(items), "no_show": no_show}
        return self._post(Hold, f"/v1/holds/{segment(hold)}/cancel", body, idempotency_key)

    def create_entry(
        self,
        sale: str,
        wants: Sequence[str] | Mapping[str, int],
        buyer: BuyerLike,
        *,
        quantity: int | None = None,
        min_quantity: int | None = None,
        locale: str | None = None,
        fcm_token: str | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Puts someone on the waitlist.

        - `wants` is a list of item ids, best first. For a mix, whose items are all offered
          together, give a dict of quantities by id, and no `quantity` or `min_quantity`.
        - `buyer` is a `Buyer` or a dict. It needs an `email` or a `phone`.
        - `quantity` is the number of units wanted. The default is 1.
        - `min_quantity` is the fewest units that would do. The default is `quantity`.
        - `locale` is the language of the messages, such as `pt-BR`. The default is the server's.
        - `fcm_token` is the device's token, for an `fcm` channel.

        Keep the result's `token` and `url` if you need them, since only this call gives them.

        It calls `POST /v1/sales/{sale}/entries`.
        """
        if isinstance(wants, str):
            raise TypeError("wants is a list of item ids")
        body = {
            **({"items": dict(wants)} if isinstance(wants, Mapping) else {"wants": list(wants)}),
            "quantity": quantity,
            "min_quantity": min_quantity,
            "locale": locale,
            "fcm_token": fcm_token,
            **(_details(buyer) or {}),
        }
        return self._post(Entry, f"/v1/sales/{segment(sale)}/entries", body, idempotency_key)

    def restock(
        self, sale: str, item: str, quantity: int, *, idempotency_key: str | None = None
    ) -> Units:
        """Adds new units to an item's stock. They go to the line and the waitlist at once.

        It calls `POST /v1/sales/{sale}/items/{item}/restock`. To repeat it safely, give your own
        idempotency key.
        """
        path = f"/v1/sales/{segment(sale)}/items/{segment(item)}/restock"
        return self._post(Units, path, {"quantity": quantity}, idempotency_key)

    def return_units(
        self, sale: str, item: str, quantity: int, *, idempotency_key: str | None = None
    ) -> Units:
        """Frees units that were sold before Vez, as declared in the item's `sold` setting.

        For units that were sold through Vez, call `cancel` on their hold.

        It calls `POST /v1/sales/{sale}/items/{item}/return`. To repeat it safely, give your own
        idempotency key.
        """
        path = f"/v1/sales/{segment(sale)}/items/{segment(item)}/return"
        return self._post(Units, path, {"quantity": quantity}, idempotency_key)

    def revoke_place(self, sale: str, number: int) -> Place:
        """Ends a place and releases its open hold, so that the gate no longer admits it.

        `number` is the `place` of an `Admission`.

        It calls `DELETE /v1/sales/{sale}/places/{number}`.
        """
        path = f"/v1/sales/{segment(sale)}/places/{segment(str(number))}"
        return self._api.call(partial(parse, Place), "DELETE", path)

    def verify_pass(
        self, token: str, sale: str, *, kind: Literal["turn", "hold"] | None = None
    ) -> Pass:
        """Asks Vez whether a pass's turn or hold is running now, whatever its expiry says.

        The pass must be for `sale`, which is an id and not an alias. If you give `kind`, the pass
        must be of that kind. Any other pass raises `InvalidPassError`. To check passes
        offline, use `PassVerifier`.

        It calls `POST /v1/passes/verify`.
        """
        claims = self._api.call(_claims, "POST", "/v1/passes/verify", {"pass": token})
        if claims is None:
            raise InvalidPassError("the pass is forged or has ended")
        return require(claims, sale, kind)

    def sign_account(self, sale: str, account: str, *, life: timedelta = timedelta(hours=1)) -> str:
        """Makes a token that vouches for a signed-in customer. It makes no request.

        A sale with `identity: [account]` sends visitors to its `account_url`. Sign the customer in
        there, and send them back with this token through `page_url`. In the API, the token is the
        `account` of a join.

        - `sale` is the id or alias of the one sale that accepts the token.
        - `account` is your own id for the customer. It has 1 to 254 bytes.
        - `life` is how long the token lasts, from a second to a day. The default is an hour.

        A value outside these limits raises `ValueError`. The token is an HS256 JWT with the claims
        `sub`, `aud` and `exp`. Its key is the SHA-256 of the shop key.
        """
        if not 1 <= len(account.encode()) <= _MAX_ACCOUNT_BYTES:
            raise ValueError(f"an account has 1 to {_MAX_ACCOUNT_BYTES} bytes")
        if not isinstance(life, timedelta):
            raise TypeError("life is a timedelta")
        if not timedelta(seconds=1) <= life <= _MAX_ACCOUNT_LIFE:
            raise ValueError("an account's life is from a second to a day")
        claims = {"sub": account, "aud": sale, "exp": int(time.time() + life.total_seconds())}
        payload = json.dumps(claims, separators=(",", ":"), ensure_ascii=False).encode()
        return jwt.PyJWS().encode(payload, self._account_key, algorithm="HS256")

    def page_url(
        self,
        sale: str,
        *,
        account_token: str | None = None,
        return_to: str | None = None,
        invite: str | None = None,
    ) -> str:
        """Gives the address of a sale's page, as visitors reach it. It makes no request.

        `account_token` comes from `sign_account`. `return_to` is where the visitor goes at their
        turn, and `invite` is an invite code. If those two came in the query of your `account_url`,
        hand them back here.
        """
        fields = {"account": account_token, "return_to": return_to, "invite": invite}
        query = urlencode({name: text for name, text in fields.items() if text}, quote_via=quote)
        return f"{self._public_url}/s/{segment(sale)}{'?' if query else ''}{query}"

    def _post(self, model: type[T], path: str, body: dict[str, Any], key: str | None) -> T:
        return self._api.call(partial(parse, model), "POST", path, body, key)


def _details(buyer: BuyerLike | None) -> dict[str, Any] | None:
    if buyer is None:
        return None
    if isinstance(buyer, Buyer):
        buyer = asdict(buyer)
    if not isinstance(buyer, Mapping):
        raise TypeError(f"buyer is a vez.Buyer or a dict, not {type(buyer).__name__}")
    known = asdict(Buyer())
    if unknown := ", ".join(repr(name) for name in buyer if name not in known):
        raise TypeError(f"unknown buyer field {unknown}; the known ones are {', '.join(known)}")
    return present({**buyer, "id": None})


def _claims(verdict: Any) -> Pass | None:
    return parse(Pass, verdict["claims"]) if verdict["valid"] else None
