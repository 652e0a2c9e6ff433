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
    """Checks passes with Vez's public keys. Keep one, since it caches them; threads can share it.

    `public_url` is the passes' issuer, if that is not `url`. With `jwks`, nothing is fetched.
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
        """Raises `InvalidPassError`, or `VezError` if the keys cannot be fetched."""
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
