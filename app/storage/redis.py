"""The store that several servers share: Redis or Valkey."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import inf
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import NoPermissionError, ReadOnlyError, RedisError, ResponseError

from app.repeats import Repeats
from app.storage import redis_scripts as scripts
from app.storage import redis_setup as setup
from app.storage.base import (
    Change,
    Delete,
    Hit,
    Put,
    Store,
    Stored,
    StoreFailed,
    StoreRefused,
    score_of,
)
from app.storage.migrations import report_progress

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 1.0
_REST_SECONDS = 0.25
_RESUBSCRIBE_SECONDS = 0.5
_INSPECT_SECONDS = 2.0
_REPORT_SECONDS = 1.0
_CONNECTIONS = 32
_NEWS = re.compile(r"(?P<sender>\w+) (?P<version>[0-9]{1,19}) (?P<key>.*)", re.DOTALL)

Answer = TypeVar("Answer")


class _CommitStep(NamedTuple):
    """One step of a commit, as the script takes it."""

    action: str
    key: str
    version: int = 0
    index_name: str = ""
    score: float = 0
    content: bytes = b""


class RedisStore(Store):
    """A store in Redis. It connects when first used, so a server can start before Redis does."""

    shared = True

    def __init__(self, url: str) -> None:
        self._url = url
        pool = _pool_for(url)
        self._redis = Redis.from_pool(pool)
        # Channels, unlike keys, are shared by all the databases of one Redis.
        self._channel = f"{scripts.PREFIX}news:{pool.connection_kwargs.get('db', 0)}"
        self._scripts = {script: self._redis.register_script(script) for script in scripts.ALL}
        self._sender = secrets.token_hex(8)
        self._listeners = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._following: asyncio.Task[None] | None = None
        self._replaced: set[Redis] = set()  # clients that are yet to be closed
        self._is_fit = False  # whether Redis has passed an inspection since the last failure
        self._weighed: object = None  # the Redis and set-up whose risks were last looked at
        self._warned_of: set[str] = set()
        self._resting_until = self._next_reconnection = self._next_report = 0.0
        self._complaints = Repeats()

    async def start(self) -> None:
        try:
            await self._write(scripts.CHECK)
        except (RedisError, OSError) as error:
            if fault := setup.lasting_fault(error):
                raise StoreRefused(fault) from None
            self._complain(error)
        self._following = self._spawn(self._follow_others())
        self._spawn(self._keep_inspecting())

    async def get(self, key: str) -> Stored | None:
        return (await self.get_many([key]))[0]

    async def get_many(self, keys: Sequence[str]) -> list[Stored | None]:
        found = await self._run(scripts.GET, *keys)
        return [Stored(body, version) if version else None for body, version in found]

    async def versions(self, keys: Sequence[str]) -> list[int]:
        return list(await self._run(scripts.VERSIONS, *keys))

    async def commit(self, changes: Sequence[Change]) -> int | None:
        steps = chain.from_iterable(_steps(changes))
        version = await self._attempt(
            self._write, scripts.COMMIT, self._channel, self._sender, *steps
        )
        if version is None:
            return None
        self._tell_of(changes, int(version))
        return int(version)

    async def scan(
        self,
        index: str,
        low: float = -inf,
        high: float = inf,
        *,
        most: int | None = None,
        skip: int = 0,
        descending: bool = False,
    ) -> list[Hit]:
        command, *bounds = (
            ("ZREVRANGEBYSCORE", high, low) if descending else ("ZRANGEBYSCORE", low, high)
        )
        most = -1 if most is None else most
        found = await self._run(scripts.SCAN, command, index, *bounds, skip, most)
        return [Hit(key.decode(), float(score), value) for key, score, value in found]

    async def keys(self, kind: str) -> list[str]:
        cursor, found = await self._run(scripts.KEYS, kind, 0)
        while int(cursor):
            cursor, more = await self._run(scripts.KEYS, kind, cursor)
            found += more
        return sorted({key.decode() for key in found})

    async def require_current_format(self) -> None:
        """Raises `StoreRefused` unless it can be used as it is. Any other call would upgrade it."""
        try:
            await self._call(scripts.GET)
        except (RedisError, OSError) as error:
            if str(error).startswith("OLDER"):
                raise StoreRefused(
                    "Redis holds no games of this release. Start the server on it first."
                ) from None
            raise StoreRefused(setup.lasting_fault(error) or "Redis does not answer.") from None

    async def count(self, index: str, low: float = -inf, high: float = inf) -> int:
        return int(await self._run(scripts.COUNT, index, low, high))

    async def check(self) -> None:
        await self._attempt(self._inspect)
        await self._attempt(self._write, scripts.CHECK)

    async def close(self) -> None:
        self._following = None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for client in self._redis, *self._replaced:
            await client.aclose()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(self._tasks.discard)
        self._tasks.add(task)
        return task

    async def _keep_inspecting(self) -> None:
        """Notice a changed setting or a failover, even on a server that only reads."""
        while True:
            await asyncio.sleep(_INSPECT_SECONDS)
            with suppress(StoreFailed):
                await self._attempt(self._inspect)

    async def _inspect(self) -> None:
        """Raise unless games may be written to this Redis, and warn once of lesser risks."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            info = await setup.inspect(self._redis)
            seen = [info.get(name) for name in ("run_id", "aof_enabled", "maxmemory_policy")]
            if seen != self._weighed:
                for risk in setup.risks(info, await setup.sync_policy(self._redis)):
                    if risk not in self._warned_of:
                        self._warned_of.add(risk)
                        log.warning(risk)
                self._weighed = seen
        self._is_fit = True

    def _reconnect(self) -> None:
        """Replace every connection, the subscription's too, since the address may have moved."""
        if not self._following or time.monotonic() < self._next_reconnection:
            return
        self._next_reconnection = time.monotonic() + _REST_SECONDS
        self._replaced.add(self._redis)
        self._spawn(self._close_when_idle(self._redis))
        self._redis, self._is_fit = Redis.from_pool(_pool_for(self._url)), False
        self._following.cancel()
        self._following = self._spawn(self._follow_others())

    async def _close_when_idle(self, client: Redis) -> None:
        await asyncio.sleep(TIMEOUT_SECONDS)  # its calls under way have ended by then
        with suppress(RedisError, OSError):
            await client.aclose()
        self._replaced.discard(client)

    async def _follow_others(self) -> None:
        warned = False
        while True:
            try:
                await self._pass_on_news()
            except NoPermissionError:
                if not warned:
                    log.warning(
                        "This Redis user may not use the channel %s, so moves made through other"
                        " servers will show late. Grant it &%s*",
                        self._channel,
                        scripts.PREFIX,
                    )
                warned = True
            except (RedisError, OSError):
                pass  # requests log the reason
            await asyncio.sleep(_RESUBSCRIBE_SECONDS)

    async def _pass_on_news(self) -> None:
        """On a client of its own. If it took an idle connection to a replica, none would tell."""
        async with (
            Redis.from_pool(_pool_for(self._url)) as client,
            client.pubsub(ignore_subscribe_messages=True) as subscription,
        ):
            await subscription.subscribe(self._channel)
            async for message in subscription.listen():
                news = _NEWS.fullmatch(message["data"].decode(errors="replace"))
                if news and news["sender"] != self._sender:
                    self._tell(news["key"], int(news["version"]))

    async def _run(self, script: str, *args: Any) -> Any:
        return await self._attempt(self._run_upgrading, script, *args)

    async def _attempt(self, work: Callable[..., Awaitable[Answer]], *args: Any) -> Answer:
        """Do some work with Redis, or raise `StoreFailed`.

        Only what a replica refused is tried again. After any other failure, a write whose answer
        was lost may have gone through.
        """
        if time.monotonic() < self._resting_until:
            raise StoreFailed("store_unreachable")
        try:
            try:
                return await work(*args)
            except (ReadOnlyError, setup.ReplicaReached):
                self._reconnect()
                return await work(*args)
        except (RedisError, OSError) as error:
            self._is_fit = False
            if isinstance(error, TimeoutError):
                # Requests queued behind this one must not each wait out a silent Redis in turn.
                self._resting_until = time.monotonic() + _REST_SECONDS
                self._reconnect()
            self._complain(error)
            is_unfit = isinstance(error, setup.UnfitRedis)
            raise StoreFailed("store_unwritable" if is_unfit else "store_unreachable") from None

    async def _write(self, script: str, *args: Any) -> Any:
        """Run a script that writes. In a Redis that evicts, each write could push out a game."""
        if not self._is_fit:
            await self._inspect()
        return await self._run_upgrading(script, *args)

    async def _run_upgrading(self, script: str, *args: Any) -> Any:
        """Run a script, after upgrading the store if it is blank or in an earlier format.

        That happens in `start`, or at the first use if Redis was away then.
        """
        try:
            return await self._call(script, *args)
        except ResponseError as error:
            if not str(error).startswith("OLDER"):
                raise
        await self._inspect()  # an upgrade writes, even if the script only reads
        while games_left := await self._call(scripts.UPGRADE):
            if time.monotonic() >= self._next_report:
                self._next_report = time.monotonic() + _REPORT_SECONDS
                report_progress(games_left)
        return await self._call(script, *args)

    async def _call(self, script: str, *args: Any) -> Any:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            return await self._scripts[script](args=args, client=self._redis)

    def _complain(self, error: Exception) -> None:
        """Log the error, at most once a minute for each reason."""
        reason = setup.lasting_fault(error) or setup.detail_of(error) or "It does not answer."
        if self._complaints.admit(reason):
            log.error("Redis cannot be used: %s", reason)


def _steps(changes: Sequence[Change]) -> Iterator[_CommitStep]:
    for change in changes:
        yield _CommitStep("check", change.key, change.version)
        if isinstance(change, Delete):
            yield _CommitStep("delete", change.key)
        elif isinstance(change, Put):
            yield _CommitStep("put", change.key, content=change.body)
            for index, entry in change.entries.items():
                if entry is None:
                    yield _CommitStep("leave", change.key, index_name=index)
                else:
                    yield _CommitStep("enter", change.key, 0, index, score_of(entry), entry.value)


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
