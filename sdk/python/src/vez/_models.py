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
    """The sale's id."""
    title: str
    """The name that visitors see."""
    state: str
    """One of `scheduled`, `lobby`, `open`, `paused` and `closed`."""
    waiting: int
    """The number of places in the lobby, or in line and not yet reached."""
    availability: str
    """It is `available` if a unit is free, `all_held` if every unsold unit is in a turn, an offer
    or a hold, and otherwise `sold_out`.
    """
    opens_at: datetime | None = None
    """When the sale opens, if it has such a time."""
    closes_at: datetime | None = None
    """When the sale closes, if it has such a time."""


@dataclass(frozen=True, kw_only=True)
class Buyer:
    """Says who is buying. Every field is optional.

    Buyers with the same account, CPF, e-mail address or phone share one `per_person` limit. So send
    no placeholders, such as a made-up phone number.
    """

    account: str | None = None
    """Your own id for the customer."""
    name: str | None = None
    """The person's name. Vez never compares names."""
    email: str | None = None
    """An e-mail address. Its case does not matter."""
    phone: str | None = None
    """A phone number, best in E.164, such as `+5511987654321`."""
    cpf: str | None = None
    """A CPF, with or without punctuation. Vez refuses wrong check digits."""
    id: str | None = None
    """Vez's id for the person. The SDK never sends it."""


@dataclass(frozen=True, kw_only=True)
class Ticket:
    """The ticket for one sold unit."""

    id: str
    """The ticket's id."""
    url: str
    """The text of its QR code. Whoever has it can come in."""
    item: str
    """The id of its item."""


@dataclass(frozen=True, kw_only=True)
class Hold:
    """A set of units that are kept for one checkout. It is open while it is `held` or `paying`."""

    id: str
    """The hold's id. Your checkout gets it as `vez_hold`."""
    sale: str
    """The id of its sale."""
    state: str
    """One of `held`, `paying`, `sold`, `lapsed`, `released` and `cancelled`."""
    items: dict[str, int]
    """The quantities by item id, as first held."""
    cancelled_items: dict[str, int]
    """The quantities that were cancelled after the purchase."""
    late: bool
    """Whether it was sold after it had lapsed or been released."""
    expires_at: datetime | None = None
    """When it lapses. Only an open hold has this."""
    pass_: str | None = None
    """The signed proof of the hold. Only an open hold has this."""
    checkout_url: str | None = None
    """Where the buyer pays. Only an open hold has this."""
    source: str | None = None
    """Where it came from: `line`, `waitlist` or `direct`."""
    payment: str | None = None
    """The reference of the payment that bought it."""
    buyer: Buyer | None = None
    """The person who is buying, if Vez knows."""
    amount: int | None = None
    """The total to charge, in minor units of `currency`: 89990 is R$ 899,90. A sale without prices
    has none.
    """
    currency: str | None = None
    """The currency's code, such as `BRL`."""
    tickets: list[Ticket] = field(default_factory=list)
    """The hold's tickets, once it is sold in a sale with tickets."""


@dataclass(frozen=True, kw_only=True)
class Confirmation:
    """Says what a payment bought."""

    result: str
    """What to do. For `sold`, ship the order if you have not. For `refund_required`, refund this
    payment if you have not. For `cancelled`, this payment bought an order that was cancelled later,
    so do not ship.
    """
    hold: Hold
    """The hold as it is now."""


@dataclass(frozen=True, kw_only=True)
class Offer:
    """A set of units that are reserved for an entry until a deadline."""

    id: str
    """The offer's id."""
    items: dict[str, int]
    """The quantities by item id."""
    expires_at: datetime | None = None
    """When the offer ends. It may move later until a message about the offer is delivered."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One person's spot on the waitlist."""

    id: str
    """The entry's id."""
    state: str
    """One of `waiting`, `offered`, `checkout`, `done`, `left`, `expired` and `closed`."""
    wants: list[str]
    """The ids of the items that it would take, best first."""
    quantity: int
    """The number of units wanted."""
    min_quantity: int
    """The fewest units that would do."""
    items: dict[str, int] | None = None
    """The quantities by item id, only if it wants a mix of items together."""
    position: int | None = None
    """Its position, from 1, among those who want its first choice. It has one only while it is
    `waiting`, and not before a raffle's draw.
    """
    token: str | None = None
    """The entry's credential. Only `create_entry` gives it."""
    url: str | None = None
    """The address of the entry's page. Only `create_entry` gives it."""
    offer: Offer | None = None
    """Its offer, if it has one."""
    hold: Hold | None = None
    """Its latest hold, in any state."""


@dataclass(frozen=True, kw_only=True)
class Units:
    """Says where an item's units are. Always, `stock + deficit = free + reserved + held + sold`."""

    stock: int
    """The number of units ever put on sale, sold or not."""
    free: int
    """The number that are not reserved, held or sold."""
    reserved: int
    """The number kept for turns and offers."""
    held: int
    """The number in open holds."""
    sold: int
    """The number sold."""
    deficit: int
    """The number that are missing after a forced cut of the stock."""


@dataclass(frozen=True, kw_only=True)
class Place:
    """One visitor's spot in the line."""

    number: int
    """The place's number. It counts from 1, and never changes."""
    state: str
    """The place's state, such as `left`."""


@dataclass(frozen=True, kw_only=True)
class Pass:
    """The claims of a pass, which is signed proof of a turn or a hold."""

    iss: str
    """Vez's `public_url`, with no slash at the end."""
    aud: str
    """The sale's id."""
    sub: str
    """An opaque id of the place, the entry or the direct hold."""
    jti: str
    """An id that stays the same until the turn, the hold or its deadline changes."""
    exp: int
    """The deadline of the turn or hold, in seconds since 1970."""
    kind: str
    """What the pass proves: `turn` or `hold`."""
    hold: str | None = None
    """The hold's id, only in a pass for a hold."""
    items: dict[str, int] | None = None
    """The hold's quantities by item id, only in a pass for a hold."""


@dataclass(frozen=True, kw_only=True)
class Refund:
    """A payment that must go back to the buyer."""

    id: str
    """The refund's id."""
    hold: str
    """The id of the hold that was paid for."""
    payment: str
    """The payment's reference."""
    required_at: datetime
    """When the refund became due."""
    resolved: bool
    """Whether it is marked as done."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """What a webhook reports. Webhooks come at least once, and in no fixed order."""

    id: str
    """The webhook's id. A repeat has the same one."""
    type: str
    """What happened, such as `hold.lapsed`."""
    timestamp: datetime
    """When it happened."""
    data: dict[str, Any]
    """All of the event's data, the fields below included."""
    sale: str | None = None
    """The sale's id."""
    hold: Hold | None = None
    """The hold, if the event has one."""
    entry: Entry | None = None
    """The entry, if the event has one."""
    offer: Offer | None = None
    """The offer, if the event has one."""
    refund: Refund | None = None
    """The refund, if the event has one."""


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
