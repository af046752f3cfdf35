"""Layouts for players and for Hop, always from the system's random source."""

import asyncio
from random import SystemRandom

from app.engine.fitting import fit, fits_easily
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.shuffle import fair_shuffle, shuffle
from app.hop import Level, hide, recall
from app.service.workers import WorkerPool

_QUICK_ATTEMPTS = 1_500  # about two milliseconds; a longer shuffle leaves the event loop
_MOST_HIDEOUTS = 8
_MOST_FITS_REMEMBERED = 256


class Dealer:
    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._hideouts: dict[Rules, asyncio.Task[Layout]] = {}
        self._fitting: dict[Rules, None] = {}  # oldest first

    async def require_fit(self, rules: Rules) -> None:
        """Raises `ImpossibleRules` if the fleet does not fit. Far cheaper than a shuffle."""
        if rules in self._fitting or fits_easily(rules):
            return
        await self._workers.background(fit, rules)
        self._fitting[rules] = None
        if len(self._fitting) > _MOST_FITS_REMEMBERED:
            del self._fitting[next(iter(self._fitting))]

    async def shuffle(self, rules: Rules) -> Layout:
        """Raises `ImpossibleRules` if the fleet does not fit."""
        quick = fair_shuffle(rules, SystemRandom(), _QUICK_ATTEMPTS)
        return quick or await self._workers.background(_shuffle, rules)

    async def hide(self, level: Level, rules: Rules, memory: bytes = b"") -> Layout:
        """`memory` is what Master knows of this player. A prepared place ignores how they hunt."""
        if level is not Level.MASTER:
            return await self.shuffle(rules)
        if recall(memory, rules.grid).hunts_in_one_order:
            return await self._workers.background(_hide, rules, memory)
        # One that is not ready may be queued behind the other work of whoever prepared it.
        ready = rules in self._hideouts and self._hideouts[rules].done()
        layout = await (
            self._hideouts.pop(rules) if ready else self._workers.background(_hide, rules)
        )
        self.prepare(level, rules)
        return layout

    def prepare(self, level: Level, rules: Rules) -> None:
        """Let Master choose his next hiding place now, so that Start battle need not wait."""
        if level is not Level.MASTER or rules in self._hideouts:
            return
        if len(self._hideouts) == _MOST_HIDEOUTS:
            self._hideouts.pop(next(iter(self._hideouts))).cancel()
        task = self._hideouts[rules] = asyncio.create_task(self._workers.background(_hide, rules))
        task.add_done_callback(lambda _: self._forget_failure(rules, task))

    def _forget_failure(self, rules: Rules, task: asyncio.Task[Layout]) -> None:
        if not task.cancelled() and task.exception() and self._hideouts.get(rules) is task:
            del self._hideouts[rules]

    def close(self) -> None:
        while self._hideouts:
            self._hideouts.popitem()[1].cancel()


def _shuffle(rules: Rules) -> Layout:
    return shuffle(rules, SystemRandom())


def _hide(rules: Rules, memory: bytes = b"") -> Layout:
    return hide(Level.MASTER, rules, SystemRandom(), memory=memory)
