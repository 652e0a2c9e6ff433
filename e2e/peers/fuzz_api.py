"""Sends what Schemathesis makes of /openapi.json to a running server, and judges the replies.

Usage: fuzz_api.py EXAMPLES SEED, with VEZ_URL, VEZ_ADMIN_KEY and VEZ_SHOP_KEY set.
Prints JSON: the `statuses` of each operation's replies, and the first of each kind of its `faults`.

Random ids would only ever get 404. So each operation has a sale of its own, with a place, an entry,
an offer, holds, an order and a refund, and most generated requests are given those ids and tokens.
"""

import json
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

import hypothesis
import requests
import schemathesis
from schemathesis import GenerationMode
from schemathesis.core.failures import FailureGroup

URL = os.environ["VEZ_URL"]
ADMIN, SHOP = os.environ["VEZ_ADMIN_KEY"], os.environ["VEZ_SHOP_KEY"]
EMAIL = "ana@mail.example"
BUYER = {"name": "Ana", "email": EMAIL}
PAY = {"method": "pix", "buyer": BUYER}
# The operations whose sale has prices, and is paid for by Pix key.
PRICED = ("pay_", "claim_", "record_payment", "import_statement")
# The operations whose sale also has a quota with lots, which their replies show.
WITH_LOTS = ("get_stats", "get_sale", "list_orders")
# The operations whose sale has tables.
HOSTED = ("_party", "_parties", "_being_late", "undo_step", "get_summary")
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
# These would contact made-up hosts, or change the address and the keys that the others rely on.
LEFT_OUT = (
    "put_channel",
    "test_channel",
    "put_payment_method",
    "test_payment_method",
    "put_shop",
    "rotate_api_key",
    "rotate_pass_key",
    "rotate_webhook_secret",
)
PASSWORD = "a long enough password"
# The operations that are for a person, and not for a key.
OWN_ACCOUNT = ("_password", "_second_factor")
# A sale is used up by a leave, a close or a deletion, so it is replaced after this many requests.
REQUESTS_PER_SCENE = 12

session = requests.Session()
session.trust_env = False


def call(method: str, path: str, key: str | None = None, body: Any = None) -> Any:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    reply = session.request(method, URL + path, headers=headers, json=body, timeout=60)
    assert reply.ok, f"{method} {path} answered {reply.status_code}: {reply.text}"
    return reply.json()


def until(check: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 60
    while not (result := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class Scene:
    """A new sale. Each thing in it is made when it is first asked for."""

    def __init__(self, sale: str, operation: str) -> None:
        self.sale, self.operation = sale, operation
        self.public, self.admin = f"/v1/sales/{sale}", f"/v1/admin/sales/{sale}"
        self.settings: dict[str, Any] = {
            "items": [{"id": "40", "stock": 100, "sold": 5}, {"id": "41", "stock": 0}],
            "per_person": 4,
            "line": {"reveal_delay": "0s", "admit_rate": "1000/s"},
        }
        special: dict[str, dict[str, Any]] = {
            "get_draw": {"lobby_opens_at": "2020-01-01 10:00", "opens_at": "2999-01-01 10:00"},
            "get_challenge": {"bots": {"challenge": "proof_of_work"}},
            "make_invites": {"invite_only": True},
            "import_invites": {"invite_only": True},
            "list_invites": {"invite_only": True},
            "withdraw_invite": {"invite_only": True},
            "find_tickets": {"tickets": True},
            "enter": {"line": False},
            "resend_place_link": {"identity": ["email"]},
            "read_ticket": {"tickets": True},
            "admit_ticket": {"tickets": True},
            "undo_admission": {"tickets": True},
        }
        self.settings |= special.get(operation, {})
        is_priced = operation.startswith(PRICED) or operation.endswith(("_orders", "_person"))
        if is_priced or operation in (*WITH_LOTS, "list_refunds"):
            self.settings |= {"currency": "BRL", "shipping": "25.00"}
            for item in self.settings["items"]:
                item["price"] = "899.90"
        if operation in WITH_LOTS:
            prices = {"40": "899.90", "41": "449.95"}
            lots = [{"name": name, "size": 100, "prices": prices} for name in "AB"]
            quota = {"id": "floor", "size": 200, "items": ["40", "41"], "lots": lots}
            self.settings["quotas"] = [quota]
        if operation.endswith(HOSTED):
            table = {"id": "40", "stock": 1, "reusable": True, "seats": 4}
            self.settings = {"items": [table]}
            call("PUT", self.admin, ADMIN, self.settings)
            _ = self.party
            return
        call("PUT", self.admin, ADMIN, self.settings)
        # The operator's reports should have something in them.
        is_report = operation.startswith(("list_", "export_", "audit_", "erase_", "get_stats"))
        if is_report and operation != "list_invites":
            _ = self.notice, self.own_hold, self.offer, self.sold, self.refund
        if operation in ("list_invites", "withdraw_invite"):
            call("POST", f"{self.admin}/invites", ADMIN, {"count": 2})
        if operation in ("find_tickets", "search", "get_story"):
            _ = self.entry, self.sold
        if is_priced and not operation.endswith("_for_entry"):
            _ = self.order

    @cached_property
    def place(self) -> Any:
        token = call("POST", f"{self.public}/place")["token"]
        until(lambda: call("GET", f"{self.public}/place", token)["state"] == "choosing")
        return call("GET", f"{self.public}/place", token) | {"token": token}

    @cached_property
    def own_hold(self) -> Any:
        return call("POST", f"{self.public}/place/hold", self.place["token"], {"items": {"40": 1}})

    @cached_property
    def entry(self) -> Any:
        return call("POST", f"{self.public}/entries", SHOP, {"wants": ["41"], "email": EMAIL})

    @cached_property
    def party(self) -> Any:
        """It waits, since another party is seated at the only table."""
        first = call("POST", f"{self.admin}/parties", ADMIN, {"size": 4})["changed"]
        call("POST", f"{self.admin}/parties/{first}/step", ADMIN, {"step": "seat"})
        return call("POST", f"{self.public}/entries", SHOP, {"size": 2, "email": EMAIL})

    @cached_property
    def offer(self) -> Any:
        token = self.entry["token"]
        call("POST", f"{self.public}/items/41/restock", SHOP, {"quantity": 1})
        return until(lambda: call("GET", f"{self.public}/entry", token).get("offer"))["id"]

    @cached_property
    def order(self) -> Any:
        _ = self.own_hold
        return call("POST", f"{self.public}/place/hold/pay", self.place["token"], PAY)["hold"]

    @cached_property
    def entry_order(self) -> Any:
        token = self.entry["token"]
        call("POST", f"{self.public}/entry/accept", token, {"offer": self.offer})
        return call("POST", f"{self.public}/entry/hold/pay", token, PAY)["hold"]

    @cached_property
    def hold(self) -> Any:
        return call("POST", f"{self.public}/holds", SHOP, {"items": {"40": 2}})["id"]

    @cached_property
    def sold(self) -> Any:
        call("POST", f"/v1/holds/{self.hold}/confirm", SHOP, {"payment": "first"})
        return self.hold

    @cached_property
    def ticket(self) -> Any:
        return call("GET", f"/v1/holds/{self.sold}", SHOP)["tickets"][0]["id"]

    @cached_property
    def refund(self) -> Any:
        call("POST", f"/v1/holds/{self.sold}/confirm", SHOP, {"payment": "second"})
        return call("GET", f"{self.admin}/refunds", ADMIN)["data"][0]["id"]

    @cached_property
    def notice(self) -> Any:
        _ = self.entry
        return until(lambda: call("GET", f"{self.admin}/notices/failed", ADMIN)["data"])[0]["id"]

    @cached_property
    def unmatched(self) -> Any:
        _ = self.refund
        call("DELETE", f"{self.admin}?force=true", ADMIN)
        return call("GET", "/v1/admin/payments/unmatched", ADMIN)["data"][0]["id"]

    @cached_property
    def draft(self) -> Any:
        body = {"kind": "drop", "settings": self.settings | {"title": "Draft"}}
        return call("PUT", f"/v1/admin/drafts/{self.sale}-draft", ADMIN, body)["id"]

    @cached_property
    def user(self) -> Any:
        return call("POST", "/v1/admin/users", ADMIN, new_user())

    @cached_property
    def link(self) -> Any:
        return self.user["link"].split("#link=")[1]

    @cached_property
    def session(self) -> Any:
        body = {"token": self.link, "password": PASSWORD}
        return call("POST", "/v1/admin/links/use", None, body)["token"]

    @cached_property
    def key(self) -> Any:
        return call("POST", "/v1/admin/keys", ADMIN, {"name": "Till", "scopes": ["shop"]})["id"]

    def parameters(self, path: str) -> dict[str, Any]:
        known: dict[str, Callable[[], Any]] = {
            "/sales/{sale}": lambda: self.sale,
            "/gate/{sale}": lambda: self.sale,
            "/drafts/{sale}": lambda: self.draft,
            "/{item}": lambda: "40",
            "/places/{number}": lambda: self.place["number"],
            "/invites/{number}": lambda: 1,
            "/users/{id}": lambda: self.user["id"],
            "/keys/{id}": lambda: self.key,
            "/probe/{key}": lambda: call("GET", "/v1/admin/installation", ADMIN)["probe_key"],
            "/channels/{name}": lambda: "mail",
            "/payment-methods/{name}": lambda: "pix",
            "/{ticket}": lambda: self.ticket,
            "/entries/{id}": lambda: self.entry["id"],
            "/parties/{party}": lambda: self.party["id"],
            "/payments/{name}": lambda: "pix",
            "/orders/{id}": lambda: self.order["id"],
            "/refunds/{id}": lambda: self.refund,
            "/unmatched/{id}": lambda: self.unmatched,
            "/notices/{id}": lambda: self.notice,
            "/holds/{id}": lambda: self.sold if self.operation == "cancel" else self.hold,
        }
        return {part.split("{")[1][:-1]: get() for part, get in known.items() if part in path}

    def credential(self, schemes: list[str]) -> Any:
        if self.operation == "release_own_hold":
            _ = self.own_hold
        if self.operation in ("pay_for_entry", "claim_for_entry"):
            _ = self.entry_order
        if not schemes or self.operation in ("join", "enter"):
            return None
        if self.operation == "resend_place_link":
            return call("POST", f"{self.public}/place", None, {"email": EMAIL})["token"]
        if self.operation.endswith(OWN_ACCOUNT):
            return self.session
        if self.operation == "sign_out":
            return call("POST", "/v1/admin/session", ADMIN)["token"]
        if schemes[0] == "place_token":
            return self.place["token"]
        if schemes[0] == "entry_token":
            return (self.party if self.operation.endswith(HOSTED) else self.entry)["token"]
        return {"admin_key": ADMIN, "shop_key": SHOP}[schemes[0]]

    def body(self) -> Any:
        """One that the operation accepts."""
        match self.operation:
            case "erase_person" | "export_person":
                return {"email": EMAIL}
            case "put_settings" | "patch_settings":
                return self.settings
            case "import_entries":
                return f"email,item\n{EMAIL},41\n".encode()
            case "import_invites":
                return b"code\nAURORA2027\n"
            case "import_statement":
                return b"data,valor,historico\n01/03/2027,924.90,Pix ANA\n"
            case "pay_for_place" | "pay_for_entry":
                return PAY
            case "mark_orders":
                return {"orders": [self.order["id"]], "as": "paid"}
            case "record_payment":
                return {"reference": "line-1", "amount": self.order["amount"]}
            case "admit_ticket" | "undo_admission":
                return {"ticket": self.ticket}
            case "set_priority":
                return {"priority": 5}
            case "set_stock":
                return {"stock": 50}
            case "post_message":
                return {"text": "Hello"}
            case "confirm":
                return {"payment": "pix"}
            case "verify_pass":
                return {"pass": self.place["pass"]}
            case "enter" | "enter_for":
                return {"wants": ["41"], "email": f"{random.getrandbits(32)}@mail.example"}
            case "accept_offer" | "decline_offer":
                return {"offer": self.offer}
            case "hold_directly" | "take_hold":
                return {"items": {"40": 1}}
            case "restock" | "return_units":
                return {"quantity": 1}
            case "change_entry":
                return {"quantity": 2}
            case "add_party" | "change_party":
                return {"size": 3, "name": "Bia", "note": "High chair", "quote_minutes": 20}
            case "step_party":
                return {"step": "no_show"}
            case "undo_step":
                return {"step": "add"}
            case "name_wants":
                return {"wants": ["40"]}
            case "put_draft":
                return {"kind": "drop", "settings": self.settings}
            case "copy_sale":
                return {"id": f"{self.sale}-copy"}
            case "add_picture":
                return b"GIF89a" + bytes(20)
            case "search":
                return {"q": EMAIL}
            case "get_story":
                return {"record": call("GET", f"{self.admin}/entries", ADMIN)["data"][0]["person"]}
            case "invite_user" | "update_user":
                return new_user()
            case "make_api_key":
                return {"name": "Till", "scopes": ["shop"]}
            case "read_link":
                return {"token": self.link}
            case "use_link":
                return {"token": self.link, "password": PASSWORD}
            case "sign_in_with_password":
                _ = self.session
                return {"email": self.user["email"], "password": PASSWORD}
            case "change_password":
                return {"current_password": PASSWORD, "password": PASSWORD}
            case "begin_second_factor" | "remove_second_factor":
                return {"current_password": PASSWORD}
        return {}


def new_user() -> Any:
    return {"name": "Bia", "email": f"{random.getrandbits(32)}@loja.example", "role": "support"}


def without_probe(settings: Any) -> Any:
    """The server fetches `line.health.url`, so no generated one may reach it.

    A list could give it by position, and raw bytes could hide it.
    """
    if isinstance(settings, list):
        return []
    if isinstance(settings, bytes):
        return settings.replace(b":", b";")
    if isinstance(settings, dict) and "settings" in settings:
        settings = settings | {"settings": without_probe(settings["settings"])}
    if isinstance(settings, dict) and isinstance(line := settings.get("line"), list | dict):
        kept = {k: v for k, v in line.items() if k != "health"} if isinstance(line, dict) else []
        return settings | {"line": kept}
    return settings


def generate(operation: Any, mode: GenerationMode, count: int, seed: int) -> list[Any]:
    cases = []
    # Only the rest is worth generating, and breaking, when the path is about to be replaced.
    path = {parameter.name: "1" for parameter in operation.path_parameters}
    has_more = len(operation.body) or len(operation.query)
    given = {"path_parameters": path} if path and has_more else {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count if has_more else count // 3 + 1,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(operation.as_strategy(generation_mode=mode, **given))
    def collect(case: Any) -> None:
        cases.append(case)

    if mode == GenerationMode.POSITIVE or has_more:
        collect()
    return cases


def aim(case: Any, scene: Scene, is_plain: bool) -> None:
    """Gives the case real ids and fields, but for a few."""
    real = scene.parameters(case.path)
    case.path_parameters = {
        name: value if is_plain or random.random() < 0.85 else case.path_parameters[name]
        for name, value in real.items()
    }
    if len(case.operation.body):
        good = scene.body()
        if is_plain:
            case.body, case.media_type = good, case.operation.body[0].media_type
        elif isinstance(case.body, dict) and isinstance(good, dict) and random.random() < 0.7:
            fields = random.sample(sorted(case.body), min(len(case.body), random.randint(1, 2)))
            case.body = good | {field: case.body[field] for field in fields}
    if scene.operation.endswith(("_settings", "put_draft", "get_consequences")):
        case.body = without_probe(case.body)


def fuzz(operation: Any, examples: int, seed: int, faults: dict[str, str]) -> Counter[int]:
    definition = operation.definition.raw
    name = definition["operationId"]
    schemes = [scheme for choice in definition.get("security", []) for scheme in choice]
    checks: Any = schemathesis.checks.CHECKS.get_by_names(CHECKS)
    plain = operation.Case()
    cases = [plain]
    for mode in GenerationMode:
        cases += generate(operation, mode, examples, seed)

    statuses: Counter[int] = Counter()
    for index, case in enumerate(cases):
        if index % REQUESTS_PER_SCENE == 0:
            scene = Scene(f"{name}-{index}", name)
        aim(case, scene, case is plain)
        key = scene.credential(schemes)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        reply = case.call(URL, session=session, headers=headers, allow_redirects=False, timeout=60)
        statuses[reply.status_code] += 1
        try:
            case.validate_response(reply, checks=checks)
        except FailureGroup as group:
            sent = f"{case.method} {reply.request.url} {reply.request.body!r:.2000}"
            for failure in group.exceptions:
                kind = f"{name} {reply.status_code} {type(failure)}"
                faults.setdefault(kind, f"{sent}\n{failure}")
    return statuses


def main() -> None:
    examples, seed = map(int, sys.argv[1:])
    random.seed(seed)
    schemathesis.checks.load_all_checks()
    schema = schemathesis.openapi.from_dict(call("GET", "/openapi.json"))
    schema.config.generation.update(with_security_parameters=False)
    faults: dict[str, str] = {}
    statuses = {}
    for result in schema.get_all_operations():
        operation = result.ok()  # type: ignore[union-attr]
        if operation.definition.raw["operationId"] not in LEFT_OUT:
            statuses[operation.label] = fuzz(operation, examples, seed, faults)
    json.dump({"statuses": statuses, "faults": list(faults.values())}, sys.stdout)


if __name__ == "__main__":
    main()
