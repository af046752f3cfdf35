"""Web Push itself: one encrypted message to one push service (RFC 8030, 8291 and 8292).

It uses the two libraries under pywebpush, whose own sender would follow a redirect.
"""

import asyncio
import logging
from contextlib import suppress
from email.utils import parsedate_to_datetime
from weakref import WeakValueDictionary

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from py_vapid.jwt import sign

from app.repeats import Repeats
from app.service.alerts.model import PushAnswer, PushSubscription
from app.service.alerts.push_keys import CURVE, SiteKey, from_base64url
from app.service.core.clock import Now

log = logging.getLogger(__name__)

_TOKEN_SECONDS = 12 * 3600  # services refuse more than a day
_MOST_AT_ONCE = 50  # for each service, so that one that hangs holds up no other
_NO_CONTACT = "mailto:sea-battle@example.org"  # Apple wants a mailto: or https: address


class PushClient:
    def __init__(self, key: SiteKey, now: Now) -> None:
        self._private_key, self._public_key = key.private(), key.public()
        self._now = now
        # With a transport of its own, httpx ignores the environment's proxies.
        transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=20))
        self._http = httpx.AsyncClient(transport=transport, follow_redirects=False, timeout=None)
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._warnings = Repeats()

    async def send(
        self, to: PushSubscription, origin: str, topic: str, message: bytes, ttl: int, limit: float
    ) -> PushAnswer:
        """Give up after `limit` seconds. A message replaces any that waits with its `topic`."""
        turn = self._turns.setdefault(origin, asyncio.Semaphore(_MOST_AT_ONCE))
        headers, body = self._headers(to, origin, topic, ttl), _encrypted(to, message)
        try:
            async with (
                asyncio.timeout(limit),
                turn,
                self._http.stream("POST", to.endpoint, headers=headers, content=body) as answer,
            ):
                return self._read(origin, answer)
        except (httpx.HTTPError, TimeoutError) as error:
            self._warn(origin, f"could not be reached ({type(error).__name__})")
            return PushAnswer("later")

    async def close(self) -> None:
        await self._http.aclose()

    def _headers(self, to: PushSubscription, origin: str, topic: str, ttl: int) -> dict[str, str]:
        contact = to.site if to.site.startswith("https:") else _NO_CONTACT
        claims = {"aud": origin, "exp": int(self._now()) + _TOKEN_SECONDS, "sub": contact}
        return {
            "Authorization": f"vapid t={sign(claims, self._private_key)}, k={self._public_key}",
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(ttl),
            "Topic": topic,
            "Urgency": "high",  # a sleeping phone would hold back anything less
            "X-WNS-Type": "wns/raw",  # Microsoft's service asks for it, and the others ignore it
        }

    def _read(self, origin: str, answer: httpx.Response) -> PushAnswer:
        if answer.status_code in (404, 410):
            return PushAnswer("gone")
        if not answer.is_success:
            self._warn(origin, f"answered {answer.status_code}")
        if answer.status_code in (408, 429) or answer.is_server_error:
            return PushAnswer("later", self._seconds_until(answer.headers.get("retry-after", "")))
        return PushAnswer("done")

    def _seconds_until(self, retry_after: str) -> float:
        """The header is a number of seconds, or a date."""
        with suppress(ValueError):
            if retry_after.isdecimal():
                return float(retry_after)
            return parsedate_to_datetime(retry_after).timestamp() - self._now()
        return 0.0

    def _warn(self, origin: str, what: str) -> None:
        """The rest of an endpoint is a secret, so only its origin is logged."""
        if self._warnings.admit(what):
            log.warning("An alert was not sent: %s %s.", origin, what)


def _encrypted(to: PushSubscription, message: bytes) -> bytes:
    body: bytes = http_ece.encrypt(
        message,
        private_key=ec.generate_private_key(CURVE),  # a new one for each message
        dh=from_base64url(to.p256dh),
        auth_secret=from_base64url(to.auth),
    )
    return body
