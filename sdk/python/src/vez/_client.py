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

# Vez refuses an account beyond these.
_MAX_ACCOUNT_BYTES = 254
_MAX_ACCOUNT_LIFE = timedelta(days=1)


class Client:
    """Calls Vez at `url`, which visitors know as `public_url`. Threads can share one.

    `timeout` is in seconds, for each step of a try. A call raises `VezError`.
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
        """Closes the connections."""
        self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get_sale(self, sale: str) -> Sale:
        """Reads a sale's public state."""
        return self._api.call(partial(parse, Sale), "GET", f"/v1/sales/{segment(sale)}")

    def create_hold(
        self,
        sale: str,
        items: Mapping[str, int],
        *,
        buyer: BuyerLike | None = None,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Holds units with no place in line."""
        body = {"items": dict(items), "buyer": _details(buyer)}
        return self._post(Hold, f"/v1/sales/{segment(sale)}/holds", body, idempotency_key)

    def get_hold(self, hold: str) -> Hold:
        """Reads a hold. Check its `sale` and `state` before you fill a cart from it."""
        return self._api.call(partial(parse, Hold), "GET", f"/v1/holds/{segment(hold)}")

    def start_payment(
        self,
        hold: str,
        *,
        expires_at: datetime | None = None,
        buyer: BuyerLike | None = None,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Extends a hold until its charge expires. Make no charge if this raises."""
        if not isinstance(expires_at, datetime | None):
            raise TypeError("expires_at is a datetime")
        if expires_at and expires_at.utcoffset() is None:
            raise ValueError("expires_at needs a time zone")
        body = {"expires_at": expires_at and expires_at.isoformat(), "buyer": _details(buyer)}
        return self._post(Hold, f"/v1/holds/{segment(hold)}/start-payment", body, idempotency_key)

    def confirm(
        self, hold: str, payment: str, *, idempotency_key: str | None = None
    ) -> Confirmation:
        """Reports a payment, however late. Act on the `result`."""
        path = f"/v1/holds/{segment(hold)}/confirm"
        return self._post(Confirmation, path, {"payment": payment}, idempotency_key)

    def release(self, hold: str, *, idempotency_key: str | None = None) -> Hold:
        """Frees an open hold's units."""
        return self._post(Hold, f"/v1/holds/{segment(hold)}/release", {}, idempotency_key)

    def cancel(
        self,
        hold: str,
        *,
        items: Mapping[str, int] | None = None,
        no_show: bool = False,
        idempotency_key: str | None = None,
    ) -> Hold:
        """Frees sold units: those in `items`, or all that remain."""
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
        """Puts someone on the waitlist. `buyer` needs an e-mail address or a phone.

        `wants` lists item ids, best first. Or it gives quantities by id, to be offered together.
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
        """Adds new units."""
        path = f"/v1/sales/{segment(sale)}/items/{segment(item)}/restock"
        return self._post(Units, path, {"quantity": quantity}, idempotency_key)

    def return_units(
        self, sale: str, item: str, quantity: int, *, idempotency_key: str | None = None
    ) -> Units:
        """Frees units that were sold before Vez."""
        path = f"/v1/sales/{segment(sale)}/items/{segment(item)}/return"
        return self._post(Units, path, {"quantity": quantity}, idempotency_key)

    def revoke_place(self, sale: str, number: int) -> Place:
        """Ends a place, so that the gate no longer admits it."""
        path = f"/v1/sales/{segment(sale)}/places/{segment(str(number))}"
        return self._api.call(partial(parse, Place), "DELETE", path)

    def verify_pass(
        self, token: str, sale: str, *, kind: Literal["turn", "hold"] | None = None
    ) -> Pass:
        """Asks whether the pass's turn or hold is running now. Raises `InvalidPassError` if not."""
        claims = self._api.call(_claims, "POST", "/v1/passes/verify", {"pass": token})
        if claims is None:
            raise InvalidPassError("the pass is forged or has ended")
        return require(claims, sale, kind)

    def sign_account(self, sale: str, account: str, *, life: timedelta = timedelta(hours=1)) -> str:
        """Vouches for a signed-in customer, in one sale or alias. It makes no request."""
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
        """The address of a sale's page. `account_token` comes from `sign_account`."""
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
