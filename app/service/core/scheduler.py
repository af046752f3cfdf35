"""All work that no request asks for: chores at intervals, and documents that fall due.

Every server runs all of it. Due work is a transaction, so it takes effect on only one.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias

from app.engine.errors import NotFound, Unavailable
from app.service.core.clock import Now, RunningClock
from app.service.core.documents import DEADLINES, DUE, MODELS, Doc, Documents, Transaction

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
RETRY_SECONDS = 2.0
_MOST_AT_ONCE = 32
_MOST_RETRY_SECONDS = 3600.0

Chore: TypeAlias = Callable[[], Awaitable[object]]


class Scheduler:
    def __init__(self, documents: Documents, now: Now, running_clock: RunningClock) -> None:
        self._documents = documents
        self._now = now
        self._running_clock = running_clock
        self._chores: list[tuple[Chore, float]] = []
        self._handlers: dict[str, Callable[[Transaction, Any], Awaitable[None]]] = {}  # by kind
        self._followed: dict[str, Callable[[str], Awaitable[object]]] = {}
        self._tasks: set[asyncio.Task[object]] = set()
        self._busy: set[str] = set()
        self._failed: dict[str, tuple[float, float]] = {}  # by key: when to retry, and the wait
        self._woken = asyncio.Event()
        self._running_indexes = [DEADLINES]

    def every(self, seconds: float, chore: Chore) -> None:
        """Run a chore at the start, and then with this pause between runs."""
        self._chores.append((chore, seconds))

    def when_due(
        self, model: type[Doc], handler: Callable[[Transaction, Doc], Awaitable[None]]
    ) -> None:
        """The handler must delete the document, or move whichever of its times has passed."""
        self._handlers[model.kind] = handler

    def follow(self, kind: str, index: str, handler: Callable[[str], Awaitable[object]]) -> None:
        """Schedule a kind that is no `Document`, by an index of its own in running time."""
        self._running_indexes.append(index)
        self._followed[kind] = handler

    async def handle_now(self, key: str) -> None:
        """Do a document's work at once if it is due, for a request that needs the result."""
        kind, id = key.split("/", 1)

        async def work(transaction: Transaction) -> None:
            if not (document := await transaction.get(MODELS[kind], id)):
                return
            if self._has_passed(document.delete_at()):
                transaction.delete(document)
            elif self._has_passed(document.due()) or await self._has_run_out(document.deadline()):
                await self._handlers[kind](transaction, document)

        await (
            self._followed[kind](id) if kind in self._followed else self._documents.transact(work)
        )

    def run_soon(self, chore: Chore) -> None:
        """Run a chore once, in the background."""
        self._spawn(_attempt(chore))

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

    def _has_passed(self, moment: float | None) -> bool:
        return moment is not None and moment <= self._now()

    async def _has_run_out(self, deadline: float | None) -> bool:
        return deadline is not None and deadline <= await self._running_clock.now()

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _keep_looking(self) -> None:
        while True:
            self._woken.clear()
            await _attempt(self._start_due_work)
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._woken.wait()

    async def _due_keys(self, index: str, most: int) -> list[str]:
        """Reading the running clock keeps it beating, so it is read only while a deadline runs."""
        scan = self._documents.scan
        if index != DUE and not await scan(index, most=1):
            return []
        now = self._now() if index == DUE else await self._running_clock.now()
        return [hit.key for hit in await scan(index, high=now, most=most)]

    async def _start_due_work(self) -> None:
        """Start all that is due. Failed work backs off, so that it holds up no other."""
        still_due = set()
        for index in DUE, *self._running_indexes:
            keys = await self._due_keys(index, _MOST_AT_ONCE + len(self._failed))
            still_due.update(keys)
            for key in keys:
                if key not in self._busy and self._failed.get(key, (0,))[0] <= time.monotonic():
                    self._busy.add(key)
                    self._spawn(self._handle(key, more=len(keys) >= _MOST_AT_ONCE))
                    await asyncio.sleep(0)  # a backlog must let requests in
        for key in self._failed.keys() - still_due:  # a request or another server has settled it
            del self._failed[key]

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
