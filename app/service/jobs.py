"""Long work, cut into small jobs that take turns on the workers.

A batch of jobs is only a cache: whoever asks also says how to make it, so any server can answer.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from app.coach.trials import Unfinished
from app.service.askers import Asker, AskerGone, current_asker, work_for
from app.service.errors import Unavailable
from app.service.workers import WorkerPool

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Job: TypeAlias = Callable[[], Result | Unfinished[Result]]

MOST_KEPT = 128
MOST_RUNNING = 32  # for one address
MOST_RUNNING_FOR_A_PLAYER = 8
ABANDONED_SECONDS = 15  # a batch that nobody asks about pauses, and resumes when somebody does
_GLANCE_SECONDS = 0.25  # how soon it is noticed that a waiting client has gone
_REST_SECONDS = 10  # between batches begun on the off chance, so a busy server makes few


class Plan(NamedTuple, Generic[Result]):
    key: Hashable
    jobs: Callable[[], Iterable[Job[Result]]]
    urgent: bool = False  # it may use every worker, not just one


class Progress(NamedTuple, Generic[Result]):
    done: int
    total: int
    results: tuple[Result, ...] | None  # once all are in, in the order of the jobs


class _Batch:
    def __init__(self, plan: Plan[Any]) -> None:
        self.waiting = deque(enumerate(plan.jobs()))
        self.total = len(self.waiting)
        self.results: dict[int, Any] = {}
        self.runners: set[asyncio.Task[None]] = set()
        self.asker = Asker()  # who pays for the runners
        self.wanted_until = 0.0

    def is_abandoned(self) -> bool:
        return time.monotonic() > self.wanted_until

    def progress(self) -> Progress[Any]:
        done = len(self.results)
        results = tuple(self.results[n] for n in range(done)) if done == self.total else None
        return Progress(done, self.total, results)


class Jobs:
    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._batches: dict[Hashable, _Batch] = {}  # the least recently asked about first
        self._rested_at = 0.0

    async def follow(self, plan: Plan[Result], patience: float) -> Progress[Result]:
        """Start or resume the batch if there is room, and wait up to `patience` seconds for it."""
        return await self._follow(plan, patience, ABANDONED_SECONDS)

    async def finish(self, plan: Plan[Result]) -> tuple[Result, ...]:
        """Raises `Unavailable` if the asker has too many other batches running, or has gone."""
        asker = current_asker()
        while not asker.has_gone():
            progress = await self._follow(plan, _GLANCE_SECONDS, 2 * _GLANCE_SECONDS)
            if progress.results is not None:
                return progress.results
            batch = self._batches.get(plan.key)
            if not (batch and batch.runners) and not self._has_room_for(asker):
                raise Unavailable("solver_busy", "many_reviews")
        raise AskerGone

    def begin_if_idle(self, plan: Plan[Result]) -> None:
        """On one worker only, as nobody is waiting for it yet."""
        if plan.key in self._batches or self._running() or time.monotonic() < self._rested_at:
            return
        self._rested_at = time.monotonic() + _REST_SECONDS
        self._pursue(plan, workers=1, wanted_for=ABANDONED_SECONDS)

    def close(self) -> None:
        for batch in self._batches.values():
            for runner in batch.runners:
                runner.cancel()

    async def _follow(self, plan: Plan[Any], patience: float, wanted_for: float) -> Progress[Any]:
        batch = self._pursue(plan, self._workers.cores if plan.urgent else 1, wanted_for)
        if batch.runners:
            ended, _ = await asyncio.wait(batch.runners, timeout=patience)
            for runner in ended:
                runner.result()
        return batch.progress()

    def _running(self) -> list[Asker]:
        return [batch.asker for batch in self._batches.values() if batch.runners]

    def _has_room_for(self, asker: Asker) -> bool:
        players = [other.player for other in self._running() if other.address == asker.address]
        own = players.count(asker.player) if asker.player else 0
        return len(players) < MOST_RUNNING and own < MOST_RUNNING_FOR_A_PLAYER

    def _pursue(self, plan: Plan[Any], workers: int, wanted_for: float) -> _Batch:
        batch = self._batches.pop(plan.key) if plan.key in self._batches else _Batch(plan)
        self._batches[plan.key] = batch
        batch.wanted_until = max(batch.wanted_until, time.monotonic() + wanted_for)
        if batch.waiting and (batch.runners or self._has_room_for(current_asker())):
            batch.asker = current_asker()._replace(has_gone=batch.is_abandoned)
            for _ in range(workers - len(batch.runners)):
                runner = asyncio.create_task(self._work_on(batch))
                batch.runners.add(runner)
                runner.add_done_callback(batch.runners.discard)
                runner.add_done_callback(_report_failure)
        if len(self._batches) > MOST_KEPT:
            resting = (key for key, old in self._batches.items() if not old.runners)
            self._batches.pop(next(resting, None), None)
        return batch

    async def _work_on(self, batch: _Batch) -> None:
        work_for(batch.asker)
        while batch.waiting and not batch.is_abandoned():
            number, job = batch.waiting.popleft()
            try:
                outcome = await self._workers.background(job)
            except AskerGone:
                outcome = Unfinished(job)
            except Exception:
                batch.waiting.appendleft((number, job))
                raise
            if isinstance(outcome, Unfinished):
                batch.waiting.appendleft((number, outcome.rest))
            else:
                batch.results[number] = outcome


def _report_failure(runner: asyncio.Task[None]) -> None:
    error = None if runner.cancelled() else runner.exception()
    if error and not isinstance(error, Unavailable):
        log.error("A batch failed.", exc_info=error)
