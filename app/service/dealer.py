"""Layouts for players and for Hop, always from the system's random source."""

import asyncio
from random import SystemRandom

from app.engine.layout import Layout
from app.engine.rules import Rules
from app.engine.shuffle import fair_shuffle, shuffle
from app.hop import Level, hide
from app.service.thinker import Thinker

_QUICK_ATTEMPTS = 1_500  # about two milliseconds; a longer shuffle leaves the event loop
_MOST_HIDEOUTS = 8


class Dealer:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self._hideouts: dict[Rules, asyncio.Task[Layout]] = {}

    async def shuffle(self, rules: Rules) -> Layout:
        """Raises `ImpossibleRules` if the fleet does not fit."""
        quick = fair_shuffle(rules, SystemRandom(), _QUICK_ATTEMPTS)
        return quick or await self._thinker.move(_shuffle, rules)

    async def hide(self, level: Level, rules: Rules) -> Layout:
        if level is not Level.MASTER:
            return await self.shuffle(rules)
        prepared = self._hideouts.pop(rules, None)
        layout = await (prepared or self._thinker.move(_hide, rules))
        self.prepare(level, rules)
        return layout

    def prepare(self, level: Level, rules: Rules) -> None:
        """Let Master choose his next hiding place now, so that Start battle need not wait."""
        if level is not Level.MASTER or rules in self._hideouts:
            return
        if len(self._hideouts) == _MOST_HIDEOUTS:
            self._hideouts.pop(next(iter(self._hideouts))).cancel()
        task = self._hideouts[rules] = asyncio.create_task(self._thinker.study(_hide, rules))
        task.add_done_callback(lambda _: self._forget_failure(rules, task))

    def _forget_failure(self, rules: Rules, task: asyncio.Task[Layout]) -> None:
        if not task.cancelled() and task.exception() and self._hideouts.get(rules) is task:
            del self._hideouts[rules]

    def close(self) -> None:
        while self._hideouts:
            self._hideouts.popitem()[1].cancel()


def _shuffle(rules: Rules) -> Layout:
    return shuffle(rules, SystemRandom())


def _hide(rules: Rules) -> Layout:
    return hide(Level.MASTER, rules, SystemRandom())
