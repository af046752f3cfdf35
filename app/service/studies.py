"""Long work, cut into small jobs that take turns on the thinker's workers.

A study is only a cache: whoever asks also says how to make its jobs, so any server can answer.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from app.coach.trials import Unfinished
from app.service.errors import Unavailable
from app.service.thinker import Thinker

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Job: TypeAlias = Callable[[], Result | Unfinished[Result]]

MOST_KEPT = 128
MOST_RUNNING = 32
ABANDONED_SECONDS = 15  # a study that nobody asks about pauses, and resumes when somebody does
_REST_SECONDS = 10  # between studies begun on the off chance, so a busy server makes few


class Plan(NamedTuple, Generic[Result]):
    key: Hashable
    jobs: Callable[[], Iterable[Job[Result]]]
    urgent: bool = False  # it may use every worker, not just one


class Progress(NamedTuple, Generic[Result]):
    done: int
    total: int
    results: tuple[Result, ...] | None  # once all are in, in the order of the jobs


class _Study:
    def __init__(self, plan: Plan[Any]) -> None:
        self.waiting = deque(enumerate(plan.jobs()))
        self.total = len(self.waiting)
        self.results: dict[int, Any] = {}
        self.runners: set[asyncio.Task[None]] = set()
        self.asked_at = 0.0

    def progress(self) -> Progress[Any]:
        done = len(self.results)
        results = tuple(self.results[n] for n in range(done)) if done == self.total else None
        return Progress(done, self.total, results)


class Studies:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self._studies: dict[Hashable, _Study] = {}  # the least recently asked about first
        # Studies wait here, so that they never fill the thinker's queue against odds and advice.
        self._turns = asyncio.Semaphore(thinker.study_workers)
        self._rested_at = 0.0

    async def follow(self, plan: Plan[Result], patience: float) -> Progress[Result]:
        """Start or resume the study if there is room, and wait up to `patience` seconds for it."""
        study = self._pursue(plan, self._thinker.study_workers if plan.urgent else 1)
        if study.runners:
            ended, _ = await asyncio.wait(study.runners, timeout=patience)
            for runner in ended:
                runner.result()
        return study.progress()

    async def finish(self, plan: Plan[Result]) -> tuple[Result, ...]:
        """Raises `Unavailable` if too many other studies are running."""
        while (results := (await self.follow(plan, ABANDONED_SECONDS / 3)).results) is None:
            study = self._studies.get(plan.key)
            if not (study and study.runners) and self._running() >= MOST_RUNNING:
                raise Unavailable("solver_busy", "Hop has many games to review. Try again shortly.")
        return results

    def begin_if_idle(self, plan: Plan[Result]) -> None:
        """On one worker only, as nobody is waiting for it yet."""
        if plan.key in self._studies or self._running() or time.monotonic() < self._rested_at:
            return
        self._rested_at = time.monotonic() + _REST_SECONDS
        self._pursue(plan, workers=1)

    def close(self) -> None:
        for study in self._studies.values():
            for runner in study.runners:
                runner.cancel()

    def _running(self) -> int:
        return sum(bool(study.runners) for study in self._studies.values())

    def _pursue(self, plan: Plan[Any], workers: int) -> _Study:
        study = self._studies.pop(plan.key) if plan.key in self._studies else _Study(plan)
        self._studies[plan.key] = study
        study.asked_at = time.monotonic()
        if study.waiting and (study.runners or self._running() < MOST_RUNNING):
            for _ in range(workers - len(study.runners)):
                runner = asyncio.create_task(self._work_on(study))
                study.runners.add(runner)
                runner.add_done_callback(study.runners.discard)
                runner.add_done_callback(_report_failure)
        if len(self._studies) > MOST_KEPT:
            del self._studies[next(key for key, old in self._studies.items() if not old.runners)]
        return study

    async def _work_on(self, study: _Study) -> None:
        while study.waiting and time.monotonic() - study.asked_at < ABANDONED_SECONDS:
            number, job = study.waiting.popleft()
            try:
                async with self._turns:
                    outcome = await self._thinker.study(job)
            except Exception:
                study.waiting.appendleft((number, job))
                raise
            if isinstance(outcome, Unfinished):
                study.waiting.appendleft((number, outcome.rest))
            else:
                study.results[number] = outcome


def _report_failure(runner: asyncio.Task[None]) -> None:
    error = None if runner.cancelled() else runner.exception()
    if error and not isinstance(error, Unavailable):
        log.error("A study failed.", exc_info=error)
