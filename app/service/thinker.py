"""Long thinking, in worker processes, so that it never holds up other players' taps.

Threads would not do: they would share the interpreter lock with the event loop.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

from app.service.errors import Unavailable

Result = TypeVar("Result")
Args = TypeVarTuple("Args")

MOST_MOVES_WAITING = 256
MOST_STUDIES_WAITING = 32


class _Lane:
    """A bounded queue in front of some of the workers."""

    def __init__(self, workers: int, most_waiting: int) -> None:
        self._workers = asyncio.Semaphore(workers)
        self._room = workers + most_waiting

    async def __aenter__(self) -> None:
        if not self._room:
            raise Unavailable("solver_busy", "Hop has too much to think about. Try again shortly.")
        self._room -= 1
        try:
            await self._workers.acquire()
        except asyncio.CancelledError:
            self._room += 1
            raise

    async def __aexit__(self, *_: object) -> None:
        self._workers.release()
        self._room += 1


class Thinker:
    """Jobs are module-level functions whose arguments and results can be pickled."""

    def __init__(self) -> None:
        self.study_workers = min(os.cpu_count() or 1, 4)
        self._workers = self.study_workers + 1  # so that studies never keep a move waiting
        self._moves = _Lane(self._workers, MOST_MOVES_WAITING)
        self._studies = _Lane(self.study_workers, MOST_STUDIES_WAITING)
        self._pool: ProcessPoolExecutor | None = None

    async def move(self, job: Callable[[*Args], Result], *args: *Args) -> Result:
        """Work that a game is waiting for."""
        async with self._moves:
            return await self._run(job, *args)

    async def study(self, job: Callable[[*Args], Result], *args: *Args) -> Result:
        """Work that can wait its turn: odds, advice, reviews."""
        async with self._studies:
            return await self._run(job, *args)

    def close(self) -> None:
        """Waits for the jobs in hand. A pool still closing as Python exits prints a traceback."""
        self._dismiss_workers(wait=True)

    def _dismiss_workers(self, wait: bool) -> None:
        if self._pool:
            self._pool.shutdown(wait, cancel_futures=True)
            self._pool = None

    async def _run(self, job: Callable[[*Args], Result], *args: *Args) -> Result:
        pool = self._pool = self._pool or self._new_pool()
        try:
            return await asyncio.wrap_future(pool.submit(job, *args))
        except BrokenProcessPool:
            if self._pool is pool:
                self._dismiss_workers(wait=False)
            raise Unavailable("solver_busy", "Hop lost his train of thought. Try again.") from None

    def _new_pool(self) -> ProcessPoolExecutor:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # workers inherit it: one core each
        return ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("spawn"), initializer=_settle_in
        )


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_leave_with_the_server, daemon=True).start()


def _leave_with_the_server() -> None:
    """A killed server cannot dismiss its workers."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
