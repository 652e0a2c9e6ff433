import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import pytest
import time_machine
from conftest import Stub

import vez

V = json.loads((Path(__file__).parents[2] / "vectors.json").read_text())
INTERNAL_URL = "http://127.0.0.1:1"
CLIENT = vez.Client(INTERNAL_URL, V["shop_key"], public_url=V["public_url"] + "/")
TOKENS = {case["name"]: case["token"] for case in V["passes"]}


def each(section: str) -> pytest.MarkDecorator:
    assert V[section]
    return pytest.mark.parametrize("case", V[section], ids=lambda case: case.get("name"))


@pytest.fixture(autouse=True)
def fixed_now() -> Iterator[None]:
    with time_machine.travel(V["now"], tick=False):
        yield


@each("passes")
def test_pass(case: dict[str, Any]) -> None:
    verify = vez.PassVerifier(INTERNAL_URL, public_url=V["public_url"], jwks=V["jwks"]).verify
    if case["claims"]:
        assert verify(case["token"], case["sale"], kind=case["kind"]) == vez.Pass(**case["claims"])
    else:
        with pytest.raises(vez.InvalidPassError):
            verify(case["token"], case["sale"], kind=case["kind"])


@each("webhooks")
def test_webhook(case: dict[str, Any]) -> None:
    args = V["webhook_secret"], case["body"].encode(), case["headers"]
    if case["event"]:
        event = vez.verify_webhook(*args)
        assert event.hold
        found = {"id": event.id, "type": event.type, "sale": event.sale, "hold": event.hold.id}
        assert found == case["event"]
    else:
        with pytest.raises(vez.InvalidWebhookError):
            vez.verify_webhook(*args)


@each("accounts")
def test_account(case: dict[str, Any]) -> None:
    life = {"life": timedelta(seconds=case["life"])} if case["life"] else {}
    if case["token"]:
        assert CLIENT.sign_account(case["sale"], case["account"], **life) == case["token"]
    else:
        with pytest.raises(ValueError, match="an account"):
            CLIENT.sign_account(case["sale"], case["account"], **life)


@each("pages")
def test_page(case: dict[str, Any]) -> None:
    assert CLIENT.page_url(**{k: v for k, v in case.items() if k != "url"}) == case["url"]


def test_keys_are_fetched_once_whatever_the_passes_name(stub: Stub) -> None:
    stub.replies = [(503, {}, None), (200, {}, V["jwks"])]
    verifier = vez.PassVerifier(stub.url, public_url=V["public_url"])
    with pytest.raises(vez.VezError):
        verifier.verify(TOKENS["valid turn"], "tenis")
    for _ in range(3):
        assert verifier.verify(TOKENS["valid turn"], "tenis").kind == "turn"
        with pytest.raises(vez.InvalidPassError):
            verifier.verify(TOKENS["unknown kid"], "tenis")
    assert len(stub.seen) == 2


def test_a_new_key_is_fetched(stub: Stub, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("vez._passes._REFETCH_AFTER", 0)
    renamed = {"keys": [{**V["jwks"]["keys"][0], "kid": "second"}]}
    stub.replies = [(200, {}, V["jwks"]), (200, {}, renamed)]
    verifier = vez.PassVerifier(stub.url, public_url=V["public_url"])
    for name in ("valid turn", "unknown kid"):
        assert verifier.verify(TOKENS[name], "tenis").kind == "turn"
