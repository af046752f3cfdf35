"""Turning away requests that are too fast, too large or from another site, before any work."""

import logging
import math
import time
from collections import Counter
from typing import NamedTuple

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.settings import Settings
from app.web.errors import error_response
from app.web.security.cross_site import is_cross_site
from app.web.security.rates import MOST_STREAMS, RateLimits, address_key

log = logging.getLogger(__name__)

LARGEST_BODY = 128 * 1024  # twice the reports of the longest possible game

_SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
_SECONDS_BETWEEN_WARNINGS = 60


class _Denial(NamedTuple):
    status: int
    code: str
    message: str
    headers: dict[str, str] | None = None


_CROSS_SITE = _Denial(403, "cross_site", "This came from another site, so nothing was done.")
_TOO_LARGE = _Denial(413, "too_large", f"A request can carry up to {LARGEST_BODY // 1024} KB.")


def _too_fast(seconds: float) -> _Denial:
    message = "That is more than the server can take at once. Wait a moment and try again."
    return _Denial(429, "too_fast", message, {"Retry-After": str(math.ceil(seconds))})


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._public_url = settings.public_url
        self._limits = RateLimits() if settings.rate_limit else None
        self._streams: Counter[str] = Counter()
        self._quiet_until: dict[str, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        denial = self._check_rate(scope) or self._check_headers(scope["method"], headers)
        if not denial and b"transfer-encoding" in headers:
            receive, denial = await _read_ahead(receive)
        if denial:
            self._warn(denial, scope)
            return await error_response(Request(scope), *denial)(scope, receive, send)
        if self._limits and _is_stream(scope):
            return await self._count_stream(scope, receive, send)
        return await self._app(scope, receive, send)

    def _check_rate(self, scope: Scope) -> _Denial | None:
        if not self._limits:
            return None
        address = _address(scope)
        if wait := self._limits.take(address, scope["method"], scope["path"], time.monotonic()):
            return _too_fast(wait)
        return (
            _too_fast(5) if _is_stream(scope) and self._streams[address] >= MOST_STREAMS else None
        )

    def _check_headers(self, method: str, headers: dict[bytes, bytes]) -> _Denial | None:
        if method not in _SAFE_METHODS and is_cross_site(headers, self._public_url):
            return _CROSS_SITE
        # The HTTP parser has made sure that this is a number.
        return _TOO_LARGE if float(headers.get(b"content-length", 0)) > LARGEST_BODY else None

    def _warn(self, denial: _Denial, scope: Scope) -> None:
        """Seldom, so that a flood cannot fill the log. The path is left out: it may be secret."""
        now = time.monotonic()
        if now >= self._quiet_until.get(denial.code, now):
            self._quiet_until[denial.code] = now + _SECONDS_BETWEEN_WARNINGS
            log.warning("Refused a request from %a: %s.", _address(scope), denial.code)

    async def _count_stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = _address(scope)
        self._streams[address] += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


def _address(scope: Scope) -> str:
    """Behind a trusted proxy, uvicorn has already put the forwarded address here."""
    client = scope.get("client")
    return address_key(client[0]) if client else ""


def _is_stream(scope: Scope) -> bool:
    path: str = scope["path"]
    return path.rstrip("\n").endswith(("/events", "/stream"))  # the router overlooks a newline


async def _read_ahead(receive: Receive) -> tuple[Receive, _Denial | None]:
    """A chunked body does not state its size, so read it here and hand it on whole."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > LARGEST_BODY:
            return receive, _TOO_LARGE
        if not message.get("more_body"):
            message = {"type": "http.request", "body": bytes(body)}
            break
    waiting = [message]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay, None
