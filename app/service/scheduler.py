"""All work that no request asks for: chores at intervals, and documents that fall due.

Every server runs all of it. Due work is a transaction, so it takes effect on only one.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias

from app.service.documents import DUE, Doc, Documents, Transaction, id_in
from app.service.errors import NotFound, Unavailable

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
RETRY_SECONDS = 2.0
_MOST_AT_ONCE = 32
_MOST_RETRY_SECONDS = 3600.0

Chore: TypeAlias = Callable[[], Awaitable[object]]


class Scheduler:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._chores: list[tuple[Chore, float]] = []
        self._handlers: dict[str, Callable[[str], Awaitable[object]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: set[str] = set()
        self._failed: dict[str, tuple[float, float]] = {}  # by key: when to retry, and the wait
        self._woken = asyncio.Event()
        self._queues: list[Callable[[int], Awaitable[list[str]]]] = [self._due_documents]

    def every(self, seconds: float, chore: Chore) -> None:
        """It runs at the start, and then with this pause between runs."""
        self._chores.append((chore, seconds))

    def when_due(
        self, model: type[Doc], handler: Callable[[Transaction, Doc], Awaitable[None]]
    ) -> None:
        """The handler must delete the document, or put it back with a later `due` or none."""

        async def handle(id: str) -> None:
            async def work(transaction: Transaction) -> None:
                document = await transaction.get(model, id)
                if document and (due := document.due()) is not None and due <= time.time():
                    await handler(transaction, document)

            await self._documents.transact(work)

        self._handlers[model.kind] = handle

    def follow(
        self,
        kind: str,
        due_keys: Callable[[int], Awaitable[list[str]]],
        handler: Callable[[str], Awaitable[object]],
    ) -> None:
        """For games, which keep their own time. `due_keys` gives up to that many keys."""
        self._queues.append(due_keys)
        self._handlers[kind] = handler

    async def handle_now(self, key: str) -> None:
        """For a request that needs the result. It does nothing unless the document is due."""
        await self._handlers[key.partition("/")[0]](id_in(key))

    def wake(self) -> None:
        self._woken.set()

    def start(self) -> None:
        self._spawn(self._keep_looking())
        for chore, seconds in self._chores:
            self._spawn(_repeat(chore, seconds))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _keep_looking(self) -> None:
        while True:
            self._woken.clear()
            await _attempt(self._start_due_work)
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._woken.wait()

    async def _due_documents(self, most: int) -> list[str]:
        return [hit.key for hit in await self._documents.scan(DUE, high=time.time(), most=most)]

    async def _start_due_work(self) -> None:
        """Work that keeps failing is passed over for longer and longer, so it holds up no other."""
        for due_keys in self._queues:
            keys = await due_keys(_MOST_AT_ONCE + len(self._failed))
            for key in keys:
                if key not in self._busy and self._failed.get(key, (0,))[0] <= time.monotonic():
                    self._busy.add(key)
                    self._spawn(self._handle(key, more=len(keys) >= _MOST_AT_ONCE))
                    await asyncio.sleep(0)  # a backlog must let requests in

    async def _handle(self, key: str, more: bool) -> None:
        if await _attempt(lambda: self.handle_now(key)):
            self._failed.pop(key, None)
        else:
            wait = self._failed[key][1] * 2 if key in self._failed else RETRY_SECONDS
            wait = min(wait, _MOST_RETRY_SECONDS)
            self._failed[key] = time.monotonic() + wait, wait
        self._busy.discard(key)
        if more:
            self.wake()


async def _repeat(chore: Chore, seconds: float) -> None:
    while True:
        await _attempt(chore)
        await asyncio.sleep(seconds)


async def _attempt(chore: Chore) -> bool:
    try:
        await chore()
    except (NotFound, Unavailable):
        return False  # it is gone, or whatever refused has logged its reason
    except Exception:
        log.exception("Scheduled work failed.")
        return False
    return True
