"""A duel's minute for placing boats. It counts in running time, so an outage takes none of it."""

from contextlib import suppress
from typing import ClassVar

from app.service.core import Core, Document, Transaction, Unavailable
from app.service.games.cache import GameCache
from app.service.games.match import Match

PLACING_SECONDS = 60


class PlacingDeadline(Document):
    """When a duel's minute for placing boats ends. Its id is the duel's, and it is deleted then."""

    kind: ClassVar[str] = "placing"
    ends: float  # in running time

    def deadline(self) -> float:
        return self.ends


class Placing:
    def __init__(self, core: Core, cache: GameCache) -> None:
        self._documents = core.documents
        self._now = core.now
        self._clock = core.running_clock
        self._cache = cache
        core.scheduler.when_due(PlacingDeadline, self._start_battle)

    async def begin(self, transaction: Transaction, game_id: str) -> None:
        ends = await self._clock.now() + PLACING_SECONDS
        transaction.put(PlacingDeadline(id=game_id, ends=ends))

    async def seconds_left(self, game_id: str) -> float:
        deadline = await self._documents.get(PlacingDeadline, game_id)
        with suppress(Unavailable):  # a full disk must not hide the page
            await self._clock.peek()
        return max(deadline.ends + self._clock.downtime - self._now(), 0) if deadline else 0

    async def _start_battle(self, transaction: Transaction, deadline: PlacingDeadline) -> None:
        match = await self._cache.read(transaction, deadline.id)
        if match and match.game.phase == "setup":
            await self._cache.write(transaction, started(match))
        transaction.delete(deadline)


def started(match: Match) -> Match:
    """The battle begun, with the boats as they lie."""
    for number, ready in enumerate(match.game.ready):
        if not ready:
            match = match.with_marks(number, idle=True).started_by(number)
    return match
