"""Prints vectors.json, which every SDK must agree with.

The tokens are put together here from `cryptography` and `hmac`, with no SDK and no JWT library.
The webhooks are signed by the Standard Webhooks reference library. All the keys are fixed.
"""

import base64
import hashlib
import hmac
import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from standardwebhooks import Webhook

Json = dict[str, Any]

NOW = 1_800_000_000
ISSUER = "https://loja.example/vez"
KEY, STRANGER = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in (1, 2))
PUBLIC_KEY = KEY.public_key().public_bytes_raw()
SECRET, OTHER_SECRET = ("whsec_" + base64.b64encode(bytes([n]) * 32).decode() for n in (3, 4))
SHOP_KEY = "the-shop-key-of-the-test-vectors"


def b64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def token(header: Json, claims: Json, sign: Callable[[bytes], bytes]) -> str:
    signed = f"{b64(compact(header).encode())}.{b64(compact(claims).encode())}"
    return f"{signed}.{b64(sign(signed.encode()))}"


def hs256(key: bytes) -> Callable[[bytes], bytes]:
    return lambda data: hmac.digest(key, data, "sha256")


def passes() -> list[Json]:
    header = {"alg": "EdDSA", "typ": "JWT", "kid": "first"}
    turn = {"iss": ISSUER, "aud": "tenis", "sub": "7", "jti": "j", "exp": NOW + 60, "kind": "turn"}
    hold = {**turn, "kind": "hold", "hold": "h_1", "items": {"42": 1}}

    def signed(claims: Json) -> str:
        return token(header, claims, KEY.sign)

    def case(name: str, text: str, claims: Json | None = None, kind: str | None = None) -> Json:
        return {"name": name, "token": text, "sale": "tenis", "kind": kind, "claims": claims}

    signature = KEY.sign(signed(hold).rpartition(".")[0].encode())
    last_second = {**turn, "exp": NOW + 1}
    return [
        case("valid turn", signed(turn), turn, "turn"),
        case("valid hold", signed(hold), hold, "hold"),
        case("any kind", signed(hold), hold),
        case("unknown claim", signed({**turn, "new": True}), turn),
        case("last second", signed(last_second), last_second),
        case("expires now", signed({**turn, "exp": NOW})),
        case("expired", signed({**turn, "exp": NOW - 3600})),
        case("no expiry", signed({k: v for k, v in turn.items() if k != "exp"})),
        case("altered", token(header, {**hold, "items": {"42": 9}}, lambda _: signature)),
        case("wrong sale", signed({**turn, "aud": "bolsa"})),
        case("no sale", signed({k: v for k, v in turn.items() if k != "aud"})),
        case("wrong kind", signed(turn), kind="hold"),
        case("wrong issuer", signed({**turn, "iss": "https://outra.example/vez"})),
        case("part of the issuer", signed({**turn, "iss": "https://loja.example"})),
        case("wrong key", token(header, turn, STRANGER.sign)),
        case("unknown kid", token({**header, "kid": "second"}, turn, KEY.sign)),
        case("kid is a list", token({**header, "kid": ["first"]}, turn, KEY.sign)),
        case("alg none", token({**header, "alg": "none"}, turn, lambda _: b"")),
        case("alg none, signed", token({**header, "alg": "none"}, turn, KEY.sign)),
        case("HS256 by the public key", token({**header, "alg": "HS256"}, turn, hs256(PUBLIC_KEY))),
        case("no signature", token(header, turn, lambda _: b"")),
        case("four parts", signed(turn) + ".AAAA"),
        case("not a token", "ação.é.sua"),
        case("empty", ""),
    ]


def webhooks() -> list[Json]:
    hold: Json = {"id": "h_1", "sale": "tenis", "state": "lapsed", "items": {"Tênis 42": 1}}
    data = {"sale": "tenis", "hold": {**hold, "cancelled_items": {}, "late": False}, "new": 1}
    body = compact({"type": "hold.lapsed", "timestamp": "2027-01-15T08:00:00.826Z", "data": data})

    def sign(secret: str = SECRET, at: int = NOW, text: str = body) -> str:
        return Webhook(secret).sign("msg_1", datetime.fromtimestamp(at, UTC), text)

    def case(name: str, valid: bool, at: int = NOW, text: str = body, **changes: str) -> Json:
        fields = {"id": "msg_1", "timestamp": str(at), "signature": sign(at=at), **changes}
        headers = {f"Webhook-{field.title()}": value for field, value in fields.items() if value}
        event = {"id": "msg_1", "type": "hold.lapsed", "sale": "tenis", "hold": "h_1"}
        return {"name": name, "headers": headers, "body": text, "event": event if valid else None}

    return [
        case("valid", True),
        case("several signatures", True, signature=f"v2,AAAA {sign(OTHER_SECRET)} {sign()}"),
        case("nearly stale", True, at=NOW - 300),
        case("stale", False, at=NOW - 301),
        case("from the future", False, at=NOW + 301),
        case("altered body", False, text=body.replace("h_1", "h_2")),
        case("altered id", False, id="msg_2"),
        case("altered timestamp", False, timestamp=str(NOW - 1)),
        case("timestamp is not a number", False, timestamp="soon"),
        case("wrong secret", False, signature=sign(OTHER_SECRET)),
        case("unknown version", False, signature=sign().replace("v1,", "v9,")),
        case("malformed signature", False, signature="v1"),
        case("no signature", False, signature=""),
        case("signed, but not JSON", False, text="ok", signature=sign(text="ok")),
    ]


def accounts() -> list[Json]:
    sign = hs256(hashlib.sha256(SHOP_KEY.encode()).digest())

    def case(name: str, account: str, life: int | None = None, valid: bool = True) -> Json:
        claims = {"sub": account, "aud": "tenis", "exp": NOW + (life or 3600)}
        text = token({"alg": "HS256", "typ": "JWT"}, claims, sign) if valid else None
        return {"name": name, "sale": "tenis", "account": account, "life": life, "token": text}

    return [
        case("default life", "1042"),
        case("a day", "1042", 86_400),
        case("accents and markup", 'João <"&">', 60),
        case("254 bytes", "ã" * 127),
        case("255 bytes", "ã" * 127 + "a", valid=False),
        case("empty", "", valid=False),
        case("over a day", "1042", 86_401, valid=False),
        case("in the past", "1042", -1, valid=False),
    ]


def pages() -> list[Json]:
    query = "account=a.b.c&return_to=%2Fp%3Fa%3D1%26b%3Dx%2526y&invite=a%20b%2B"
    fields = {"account_token": "a.b.c", "return_to": "/p?a=1&b=x%26y", "invite": "a b+"}
    return [
        {"sale": "tenis", "url": f"{ISSUER}/s/tenis"},
        {"sale": "a/b", **fields, "url": f"{ISSUER}/s/a%2Fb?{query}"},
    ]


if __name__ == "__main__":
    jwk = {"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "kid": "first"}
    vectors = {
        "about": "Made by make_vectors.py. A null claims, event or token means a refusal.",
        "now": NOW,
        "public_url": ISSUER,
        "jwks": {"keys": [{**jwk, "x": b64(PUBLIC_KEY)}]},
        "webhook_secret": SECRET,
        "shop_key": SHOP_KEY,
        "passes": passes(),
        "webhooks": webhooks(),
        "accounts": accounts(),
        "pages": pages(),
    }
    print(json.dumps(vectors, indent=2))
