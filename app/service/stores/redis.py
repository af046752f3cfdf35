"""The store that several servers share: Redis or Valkey."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisError

from app.service.errors import StoreRefused, Unavailable, store_unavailable
from app.service.stores import redis_scripts as scripts
from app.service.stores.base import SWEEP_BATCH, Cutoffs, Sighting, Write

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.0
LEASE_SECONDS = 7.0  # a killed server's watchers count as connected for this long
_REST_SECONDS = 0.25
_CONNECTIONS = 32
_EXCHANGE_BATCH = 200  # Redis serves nobody else while a script runs


class RedisStore:
    """It connects when first used, so a server can start before Redis does."""

    copies_stay_fresh = False

    def __init__(self, url: str) -> None:
        pool = _pool_for(url)
        self._redis = Redis.from_pool(pool)
        # Channels, unlike keys, are shared by all the databases of one Redis.
        self._channel = f"{scripts.PREFIX}news:{pool.connection_kwargs.get('db', 0)}"
        self._scripts = {script: self._redis.register_script(script) for script in scripts.ALL}
        self._server = secrets.token_hex(8)
        self._resting_until = 0.0
        self._last_complaint = ""

    @property
    def relay(self) -> "RedisStore":
        return self

    async def load(self, game_id: str) -> bytes | None:
        key = f"{scripts.PREFIX}game:{game_id}"
        record: bytes | None = await self._ask(lambda: self._redis.hget(key, "record"))
        return record

    async def save(self, write: Write, replaces: bytes | None) -> bool:
        kind, relist = "started" if write.started else "unstarted", int(write.lines is not None)
        game = write.game_id, replaces or b"", write.record, write.version, write.updated
        lines: Iterable[Any] = chain.from_iterable((write.lines or {}).items())
        return bool(await self._run(scripts.SAVE, *game, kind, relist, *lines))

    async def delete(self, game_id: str, replaces: bytes) -> bool:
        return bool(await self._run(scripts.DELETE, game_id, replaces))

    async def lines(self, owner: str, most: int | None) -> list[bytes]:
        return list(await self._run(scripts.LINES, owner, -1 if most is None else most))

    async def unlist(self, owner: str, game_id: str) -> None:
        await self._run(scripts.UNLIST, owner, game_id)

    async def sweep(self, cutoffs: Cutoffs) -> AsyncIterator[list[str]]:
        for kind, cutoff in cutoffs._asdict().items():
            while expired := await self._run(scripts.SWEEP, kind, cutoff, SWEEP_BATCH):
                yield [game_id.decode() for game_id in expired]

    async def check(self) -> None:
        await self._run(scripts.CHECK)

    async def close(self) -> None:
        await self._redis.aclose()

    async def exchange(self, watching: Mapping[str, frozenset[int]]) -> dict[str, Sighting]:
        claims = [(game_id, "".join(map(str, seats))) for game_id, seats in watching.items()]
        lease, answers = int(LEASE_SECONDS * 1000), []
        for start in range(0, len(claims), _EXCHANGE_BATCH):
            batch = chain.from_iterable(claims[start : start + _EXCHANGE_BATCH])
            answers += await self._run(scripts.EXCHANGE, self._server, lease, *batch)
        return {
            game_id: Sighting(version, frozenset(map(int, seats.decode())))
            for game_id, (version, seats) in zip(watching, answers, strict=True)
            if version
        }

    async def news(self) -> AsyncIterator[str]:
        try:
            async with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
                await subscription.subscribe(self._channel)
                async for message in subscription.listen():
                    yield message["data"].decode(errors="replace")
        except (RedisError, OSError) as error:
            raise _away() from error

    async def _run(self, script: str, *args: str | bytes | float) -> Any:
        return await self._ask(lambda: self._scripts[script](args=(self._channel, *args)))

    async def _ask(self, request: Callable[[], Awaitable[Any]]) -> Any:
        """Never retried: a write whose answer was lost may have gone through."""
        if time.monotonic() < self._resting_until:
            raise _away()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await request()
        except TimeoutError:
            # Requests queued behind this one must not each wait out a silent Redis in turn.
            self._resting_until = time.monotonic() + _REST_SECONDS
            self._complain("It does not answer.")
            raise _away() from None
        except (RedisError, OSError) as error:
            self._complain(str(error))
            raise _away() from None

    def _complain(self, reason: str) -> None:
        """One line a minute for each reason, rather than one for each request."""
        complaint = f"{time.monotonic() // 60} {reason}"
        if complaint != self._last_complaint:
            self._last_complaint = complaint
            log.error("Redis cannot be used: %s", reason.partition(", with args")[0])


def _pool_for(url: str) -> BlockingConnectionPool:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.fragment or not re.fullmatch(r"/?\d*", parts.path):
            raise ValueError
        pool = BlockingConnectionPool.from_url(url, max_connections=_CONNECTIONS, protocol=2)
        # We keep our own deadline. On Python 3.11 the library's can swallow a cancellation,
        # which would hang a shutdown.
        pool.connection_kwargs.update(socket_timeout=None, decode_responses=False)
        pool.connection_class(**pool.connection_kwargs)  # refuses unknown options; sends nothing
    except (ValueError, TypeError, RedisError):
        raise StoreRefused(
            "The Redis address must look like redis://[:PASSWORD@]HOST[:PORT][/DB]."
        ) from None
    return pool


def _away() -> Unavailable:
    return store_unavailable("The server cannot reach its saved games just now. Try again shortly.")
