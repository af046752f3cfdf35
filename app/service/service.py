"""The service, assembled: all that the pages and the API call."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator
from random import Random

from app.service.coaching import Coach
from app.service.dealer import Dealer
from app.service.errors import Unavailable
from app.service.live import LiveGames
from app.service.lobby import Lobby
from app.service.play import Play
from app.service.stores import open_store
from app.service.stores.base import Cutoffs
from app.service.table import Pulse
from app.service.thinker import Thinker
from app.service.watch import Watches

log = logging.getLogger(__name__)

DAY = 24 * 60 * 60
UNSTARTED_DAYS = 30
IDLE_SECONDS = 15 * 60
_EVICT_EVERY = 60
_EXPIRE_EVERY = 60 * 60


class Service:
    def __init__(
        self, store_url: str, keep_days: float | None = None, hop_rng: Random | None = None
    ) -> None:
        """Raises `StoreRefused`."""
        self._store = open_store(store_url)
        self._keep_days = keep_days
        self._live = LiveGames(self._store)
        self._watches = Watches(self._live, self._store.relay)
        self._chores: list[asyncio.Task[None]] = []
        self.thinker = Thinker()
        self.dealer = Dealer(self.thinker)
        self.play = Play(self._live, self.dealer, self.thinker, hop_rng or Random())
        self.lobby = Lobby(self._live, self.dealer, self.play)
        self.coach = Coach(self.lobby, self.play, self.thinker)

    async def start(self) -> None:
        chores = self._evict_idle(), self._expire_old(), self._watches.keep_in_touch()
        self._chores = [asyncio.create_task(chore) for chore in chores]
        for chore in self._chores:
            chore.add_done_callback(_report_failure)

    async def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        self.end_watches()
        await asyncio.gather(*self._chores, return_exceptions=True)
        await self._watches.exchange()  # other servers learn at once that our watchers have left
        self.coach.close()
        self.dealer.close()
        await self._store.close()
        self.thinker.close()

    async def check(self) -> None:
        """Raises `Unavailable` if the store cannot be used."""
        await self._store.check()

    def watch(self, game_id: str, secret: str) -> AsyncGenerator[Pulse, None]:
        """How things stand, and then each change. The seat counts as connected while this is open.

        It ends when the game is deleted. For a stranger, the first step raises `NotFound`.
        """
        return self._watches.watch(game_id, secret)

    def end_watches(self) -> None:
        """Finish every watch now, so that open streams do not hold up a shutdown."""
        self._watches.end_all()

    async def _evict_idle(self) -> None:
        while True:
            await asyncio.sleep(_EVICT_EVERY)
            self._live.evict_idle(IDLE_SECONDS)

    async def _expire_old(self) -> None:
        while True:
            try:
                await self._live.expire(_cutoffs(self._keep_days))
            except Unavailable:
                log.warning("Old games could not be cleared. The next try is in an hour.")
            await asyncio.sleep(_EXPIRE_EVERY)


def _cutoffs(keep_days: float | None) -> Cutoffs:
    now = time.time()
    started = 0.0 if keep_days is None else now - keep_days * DAY
    return Cutoffs(unstarted=max(started, now - UNSTARTED_DAYS * DAY), started=started)


def _report_failure(chore: asyncio.Task[None]) -> None:
    if not chore.cancelled() and (error := chore.exception()):
        log.error("Housekeeping stopped.", exc_info=error)
