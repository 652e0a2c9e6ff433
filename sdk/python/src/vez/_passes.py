"""Offline checks of passes."""

import math
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from typing import Any, Literal

import jwt

from ._errors import InvalidPassError, VezError
from ._http import Api, base_url
from ._models import Pass, parse

# Keeps made-up key ids from turning into a flood of requests.
_REFETCH_AFTER = 30.0
_FETCH_TIMEOUT = 5.0


class PassVerifier:
    """Checks passes offline, with Vez's public keys.

    Keep one verifier, since it caches the keys. It fetches them at its first use. It fetches them
    again when a pass names an unknown key, at most every 30 seconds. Threads can share it. A fetch
    blocks, so async code calls `verify` through `asyncio.to_thread`.

    - `url` is where your server reaches Vez. It may have a path prefix.
    - `public_url` is where visitors reach Vez, if that is not `url`. It is the passes' issuer.
    - `jwks` is the parsed content of `/.well-known/jwks.json`. With it, nothing is fetched.
    """

    def __init__(
        self, url: str, *, public_url: str | None = None, jwks: Mapping[str, Any] | None = None
    ) -> None:
        self._url = base_url(url)
        self._issuer = base_url(public_url or url)
        self._keys = {} if jwks is None else _keys(jwks)
        self._next_fetch = -math.inf if jwks is None else math.inf
        self._lock = threading.Lock()

    def verify(self, token: str, sale: str, *, kind: Literal["turn", "hold"] | None = None) -> Pass:
        """Checks a pass's algorithm, signature, issuer, sale and expiry, and gives its claims.

        `sale` is the sale's id, not an alias. If you give `kind`, the pass must be of that kind.

        A signature proves only what was true when the pass was made. To learn whether the hold was
        released or paid since then, use `Client.verify_pass`.

        It raises `InvalidPassError` for a bad pass, and `VezError` if it has no keys and cannot
        fetch them.
        """
        try:
            key = self._key(jwt.get_unverified_header(token).get("kid", ""))
            claims = jwt.decode(token, key, ["EdDSA"], issuer=self._issuer, audience=sale)
            return require(parse(Pass, claims), sale, kind)
        except (jwt.PyJWTError, TypeError, ValueError) as cause:
            raise InvalidPassError(str(cause)) from cause

    def _key(self, kid: str) -> jwt.PyJWK:
        if key := self._keys.get(kid):
            return key
        with self._lock:
            if kid not in self._keys and time.monotonic() >= self._next_fetch:
                self._fetch()
            if key := self._keys.get(kid):
                return key
        raise InvalidPassError("the pass names an unknown key")

    def _fetch(self) -> None:
        try:
            with closing(Api(self._url, None, _FETCH_TIMEOUT, retries=0)) as api:
                self._keys = api.call(_keys, "GET", "/.well-known/jwks.json")
        except VezError:
            if not self._keys:
                raise
        self._next_fetch = time.monotonic() + _REFETCH_AFTER


def require(claims: Pass, sale: str, kind: str | None) -> Pass:
    if claims.aud != sale:
        raise InvalidPassError("the pass is for another sale")
    if kind and claims.kind != kind:
        raise InvalidPassError(f"the pass is not for a {kind}")
    return claims


def _keys(jwks: Mapping[str, Any]) -> dict[str, jwt.PyJWK]:
    return {key["kid"]: jwt.PyJWK(key) for key in jwks["keys"] if key.get("crv") == "Ed25519"}
