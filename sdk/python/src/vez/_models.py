"""The API's resources. States are plain strings, since a newer server may have more of them."""

from dataclasses import dataclass, field, is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Sale:
    """A sale's public state."""

    id: str
    title: str
    state: str
    waiting: int
    availability: str
    opens_at: datetime | None = None
    closes_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Buyer:
    """Who is buying, for `per_person`. Vez gives the `id`, and it is never sent."""

    account: str | None = None
    name: str | None = None
    email: str | None = None
    phone: str | None = None
    cpf: str | None = None
    id: str | None = None


@dataclass(frozen=True, kw_only=True)
class Ticket:
    """One sold unit. `url` is the text of its QR code."""

    id: str
    url: str
    item: str


@dataclass(frozen=True, kw_only=True)
class Hold:
    """Units set aside. `state` is held, paying, sold, lapsed, released or cancelled.

    `amount` is the total to charge, in minor units of `currency`.
    """

    id: str
    sale: str
    state: str
    items: dict[str, int]
    cancelled_items: dict[str, int]
    late: bool
    expires_at: datetime | None = None
    pass_: str | None = None
    checkout_url: str | None = None
    source: str | None = None
    payment: str | None = None
    buyer: Buyer | None = None
    amount: int | None = None
    currency: str | None = None
    tickets: list[Ticket] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Confirmation:
    """What a payment bought. `result` is sold, refund_required or cancelled."""

    result: str
    hold: Hold


@dataclass(frozen=True, kw_only=True)
class Offer:
    """Units reserved for an entry."""

    id: str
    items: dict[str, int]
    expires_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Someone on the waitlist. `token` and `url` come only when it is made; `items` is a mix."""

    id: str
    state: str
    wants: list[str]
    quantity: int
    min_quantity: int
    items: dict[str, int] | None = None
    position: int | None = None
    token: str | None = None
    url: str | None = None
    offer: Offer | None = None
    hold: Hold | None = None


@dataclass(frozen=True, kw_only=True)
class Units:
    """Where an item's stock is."""

    stock: int
    free: int
    reserved: int
    held: int
    sold: int
    deficit: int


@dataclass(frozen=True, kw_only=True)
class Place:
    """A place in line."""

    number: int
    state: str


@dataclass(frozen=True, kw_only=True)
class Pass:
    """A pass's claims. `hold` and `items` come with the `kind` hold."""

    iss: str
    aud: str
    sub: str
    jti: str
    exp: int
    kind: str
    hold: str | None = None
    items: dict[str, int] | None = None


@dataclass(frozen=True, kw_only=True)
class Refund:
    """A payment that bought nothing."""

    id: str
    hold: str
    payment: str
    required_at: datetime
    resolved: bool


@dataclass(frozen=True, kw_only=True)
class Event:
    """A webhook. A repeat has the same `id`. `data` has everything, the typed fields included."""

    id: str
    type: str
    timestamp: datetime
    data: dict[str, Any]
    sale: str | None = None
    hold: Hold | None = None
    entry: Entry | None = None
    offer: Offer | None = None
    refund: Refund | None = None


def parse(model: type[T], data: Any) -> T:
    """Builds a model from JSON, less unknown fields. Raises TypeError or ValueError on a misfit."""
    if not isinstance(data, dict):
        raise TypeError(f"expected an object for {model.__name__}")
    values = {}
    for name, kind in _fields(model).items():  # type: ignore[arg-type]  # Classes are hashable.
        value = data.get(name.removesuffix("_"))
        if value is None:
            continue
        if kind is datetime:
            value = datetime.fromisoformat(value)
        elif isinstance(kind, type) and is_dataclass(kind):
            value = parse(kind, value)
        elif get_origin(kind) is list and is_dataclass(get_args(kind)[0]):
            value = [parse(get_args(kind)[0], one) for one in value]
        values[name] = value
    return model(**values)


@cache
def _fields(model: type) -> dict[str, Any]:
    hints = get_type_hints(model).items()
    return {name: get_args(h)[0] if isinstance(h, UnionType) else h for name, h in hints}
