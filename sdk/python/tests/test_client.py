import socket
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Any

import httpx
import pytest
from conftest import Stub

import vez

ITEM = "42 a/b?"
UNITS = {"stock": 1, "free": 1, "reserved": 0, "held": 0, "sold": 0, "deficit": 0}
BUSY = {"code": "unavailable", "detail": "busy"}


@pytest.fixture
def waits(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    waits: list[float] = []
    monkeypatch.setattr("time.sleep", waits.append)
    return waits


def test_the_package_is_typed() -> None:
    assert (files("vez") / "py.typed").is_file()


def test_a_hold_is_paid_for_and_cancelled(client: vez.Client) -> None:
    assert client.get_sale("drop").state == "open"
    hold = client.create_hold("drop", {ITEM: 2}, buyer=vez.Buyer(email="ana@loja.example"))
    assert client.get_hold(hold.id).items == {ITEM: 2}
    assert hold.pass_
    assert client.verify_pass(hold.pass_, "drop", kind="hold").hold == hold.id
    with pytest.raises(vez.InvalidPassError):
        client.verify_pass(hold.pass_, "room")

    expiry = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=20)
    assert client.start_payment(hold.id, expires_at=expiry, buyer=hold.buyer).expires_at == expiry
    assert client.confirm(hold.id, "pix-1").result == "sold"
    assert client.confirm(hold.id, "pix-2").result == "refund_required"
    with pytest.raises(vez.InvalidPassError):
        client.verify_pass(hold.pass_, "drop")
    assert client.cancel(hold.id, items={ITEM: 1}).cancelled_items == {ITEM: 1}
    assert client.cancel(hold.id, no_show=True).state == "cancelled"


def test_stock_entries_and_places(client: vez.Client, server: str) -> None:
    assert client.release(client.create_hold("drop", {ITEM: 1}).id).state == "released"
    assert [client.restock("drop", ITEM, 3, idempotency_key="a").stock for _ in "12"] == [7, 7]
    assert client.return_units("drop", ITEM, 1).free == 7
    entry = client.create_entry("drop", ["gone"], vez.Buyer(email="ana@loja.example"), quantity=2)
    assert (entry.state, entry.quantity, entry.position) == ("waiting", 2, 1)
    number = httpx.post(f"{server}/v1/sales/room/place").json()["number"]
    assert client.revoke_place("room", number) == vez.Place(number=number, state="left")


def test_prices_tickets_and_a_mix(client: vez.Client) -> None:
    mix = {"full": 1, "half": 1}
    hold = client.create_hold("show", mix)
    assert (hold.amount, hold.currency, hold.tickets) == (30000, "BRL", [])
    tickets = client.confirm(hold.id, "pix-1").hold.tickets
    assert [ticket.item for ticket in tickets] == ["full", "half"]
    assert client.create_entry("show", mix, {"email": "ana@loja.example"}).items == mix


def test_a_dict_is_a_buyer(client: vez.Client) -> None:
    buyer = {"email": "ana@loja.example", "phone": None, "id": "never sent"}
    hold = client.create_hold("drop", {ITEM: 1}, buyer=buyer)
    assert hold.buyer and hold.buyer.email == "ana@loja.example"
    paying = client.start_payment(client.create_hold("drop", {ITEM: 1}).id, buyer=buyer)
    assert paying.buyer and paying.buyer.email == "ana@loja.example"
    assert client.create_entry("drop", ["gone"], {"email": "bia@loja.example"}).position == 1


@pytest.mark.parametrize(
    ("buyer", "message"),
    [
        ({"mail": "a"}, "field 'mail'; the known ones are account, name, email, phone, cpf, id"),
        ("ana@loja.example", "a vez.Buyer or a dict, not str"),
    ],
)
def test_a_wrong_buyer_is_not_sent(stub: Stub, buyer: Any, message: str) -> None:
    client = vez.Client(stub.url, "key")
    with pytest.raises(TypeError, match=message):
        client.create_hold("drop", {ITEM: 1}, buyer=buyer)
    with pytest.raises(TypeError, match=message):
        client.start_payment("h_1", buyer=buyer)
    with pytest.raises(TypeError, match=message):
        client.create_entry("drop", ["gone"], buyer)
    assert not stub.seen


@pytest.mark.parametrize("time", [0, 1800, "2030-01-01T00:00:00Z"])
def test_a_time_of_another_type_is_named(stub: Stub, time: Any) -> None:
    client = vez.Client(stub.url, "key")
    with pytest.raises(TypeError, match="expires_at is a datetime"):
        client.start_payment("h_1", expires_at=time)
    with pytest.raises(TypeError, match="life is a timedelta"):
        client.sign_account("drop", "ana", life=time)


def test_a_refusal_is_typed(client: vez.Client) -> None:
    with pytest.raises(vez.VezError, match="no item") as caught:
        client.create_hold("drop", {"50": 1})
    error = caught.value
    assert (error.status, error.code, error.field) == (400, "invalid_request", "items")
    with pytest.raises(vez.VezError, match="is not an id"):
        client.get_hold("..")


def test_retries_keep_one_key(stub: Stub, waits: list[float]) -> None:
    stub.replies = [(0, {}, None), (429, {"Retry-After": "7"}, BUSY)]
    stub.replies += [(status, {}, None) for status in (502, 503, 504)]
    stub.replies += [(200, {}, {**UNITS, "new": 1})]
    client = vez.Client(f"{stub.url}/vez/", "key", retries=5)
    assert [client.restock("drop", "a/b", 1) for _ in "12"] == [vez.Units(**UNITS)] * 2
    keys = [headers["Idempotency-Key"] for _, headers in stub.seen]
    assert keys[:6] == [keys[0]] * 6 and keys[6] != keys[0]
    assert {path for path, _ in stub.seen} == {"/vez/v1/sales/drop/items/a%2Fb/restock"}
    assert 7 < waits[1] <= 7.5


@pytest.mark.usefixtures("waits")
@pytest.mark.parametrize(
    ("status", "headers", "body", "code", "tries"),
    [
        (0, {}, None, "unreachable", 4),
        (503, {}, BUSY, "unavailable", 4),
        (503, {"Retry-After": "3600"}, BUSY, "unavailable", 1),
        (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, BUSY, "unavailable", 1),
        (500, {}, "oops", "unexpected_reply", 1),
        (307, {"Location": "/moved"}, None, "unexpected_reply", 1),
        (200, {}, None, "unexpected_reply", 1),
    ],
)
def test_retries_are_bounded(
    stub: Stub, status: int, headers: dict[str, str], body: object, code: str, tries: int
) -> None:
    stub.replies = [(status, headers, body)]
    with pytest.raises(vez.VezError) as caught:
        vez.Client(stub.url, "key").release("h_1")
    assert (caught.value.status, caught.value.code, len(stub.seen)) == (status, code, tries)


def test_a_silent_server_times_out() -> None:
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(vez.VezError, match="unreachable"):
            vez.Client(url, "key", timeout=0.05, retries=0).get_sale("drop")


@pytest.mark.parametrize("key", ["", "key\n", "a key", "chavé"])
def test_a_key_that_vez_cannot_have_is_refused(key: str) -> None:
    with pytest.raises(ValueError, match="the shop key"):
        vez.Client("http://127.0.0.1", key)
