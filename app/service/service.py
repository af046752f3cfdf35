"""The service, assembled: all that the pages and the API call."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial
from random import Random

from app.service.challenges import Challenges
from app.service.clock import Clock
from app.service.coaching import Coach
from app.service.daily import Daily
from app.service.devices.devices import Devices
from app.service.devices.erasing import Erasing
from app.service.devices.merging import Merging
from app.service.documents import Documents
from app.service.errors import Unavailable
from app.service.events import Events
from app.service.friends.reactions import Reactions
from app.service.friends.rematches import Rematches
from app.service.friends.sharing import Sharing
from app.service.games.cache import CLOCKS, GameCache
from app.service.games.dealer import Dealer
from app.service.games.expiry import expire_games
from app.service.games.games import Games
from app.service.games.play import Play
from app.service.games.watch import watch_game
from app.service.habits import Habits
from app.service.names import Names
from app.service.pairing import Pairing
from app.service.players import Player, Players
from app.service.practice import Practice
from app.service.rooms.rooms import Rooms
from app.service.rooms.rounds import Rounds
from app.service.rooms.standings import Scoreboard
from app.service.scheduler import Scheduler
from app.service.views import GameUpdate
from app.service.watching import Watches
from app.service.workers import WorkerPool
from app.storage import open_store

IDLE_SECONDS = 15 * 60
_EVICT_EVERY = 60
_EXPIRE_EVERY = 60 * 60


class Service:
    def __init__(
        self, store_url: str, keep_days: float | None = None, hop_rng: Random | None = None
    ) -> None:
        """Raises `StoreRefused`."""
        self._store = store = open_store(store_url)
        self.documents = Documents(store)
        self.scheduler = Scheduler(self.documents)
        self.clock = Clock(self.documents, store.shared)
        self._cache = cache = GameCache(store, self.clock)
        self.events = Events(self.scheduler, cache.read)
        self.players = Players(self.documents)
        self.watches = Watches(store, self.documents, self.players, self.scheduler)
        self.workers = WorkerPool()
        self.dealer = Dealer(self.workers)
        self.play = Play(cache, self.clock, self.dealer, self.workers, hop_rng or Random())
        self.games = Games(cache, self.documents, self.players, self.dealer, self.play)
        cache.at_the_end = self.events.announcing
        store.listen(self.events.notice)
        self.scheduler.follow("game", self._games_out_of_time, self.play.time_out)
        self.scheduler.every(_EVICT_EVERY, self._evict_idle)
        self.scheduler.every(_EXPIRE_EVERY, partial(expire_games, store, keep_days))

        # Features
        self.habits = Habits(
            self.documents, cache, self.scheduler, self.events, self.players, keep_days
        )
        self.games.masters_memory = self.habits.memory
        self.rematches = Rematches(cache, self.documents, self.games, self.players, self.scheduler)
        self.reactions = Reactions(cache)
        self.sharing = Sharing(cache, self.documents, self.watches, self.scheduler)
        practice = Practice(self.documents, self.scheduler, self.players, self.play, self.workers)
        self.coach = Coach(self.games, self.play, self.workers, practice)
        self.daily = Daily(
            cache, self.documents, self.events, self.players, self.scheduler, self.coach.reviews
        )
        self.challenges = Challenges(cache, self.documents, self.players, self.scheduler)
        self.names = Names(self.documents, self.players, self.scheduler, keep_days)
        merging = Merging(cache, self.documents, self.players, self.scheduler)
        erasing = Erasing(
            cache,
            self.documents,
            self.events,
            self.games,
            merging,
            self.play,
            self.players,
            self.rematches,
            self.scheduler,
        )
        self.devices = Devices(self.documents, merging, erasing, self.scheduler, self.watches)
        self.pairing = Pairing(
            cache,
            self.documents,
            self.events,
            self.games,
            self.players,
            self.watches,
            self.scheduler,
        )
        self.rooms = self._rooms()

    def _rooms(self) -> Rooms:
        cache, documents, watches, scheduler = (
            self._cache,
            self.documents,
            self.watches,
            self.scheduler,
        )
        dealing = self.games, self.dealer, self.workers
        rounds = Rounds(cache, documents, *dealing, watches.presence, self.events, scheduler)
        board = Scoreboard(self._store, cache, documents, watches, scheduler)
        return Rooms(cache, documents, self.players, self.dealer, watches, scheduler, rounds, board)

    async def start(self) -> None:
        """Raises `StoreRefused`, and must then still be closed."""
        await self._store.start()
        self.scheduler.start()

    async def close(self) -> None:
        self.end_watches()
        await self.scheduler.close()
        with suppress(Unavailable):
            await self.watches.presence.tell()  # other servers learn at once who has left
        self.coach.close()
        self.dealer.close()
        await self._store.close()
        self.workers.close()

    async def check(self) -> None:
        """Raises `Unavailable` if the store cannot be used."""
        await self._store.check()

    def watch(self, game_id: str, player: Player) -> AsyncGenerator[GameUpdate, None]:
        """How things stand, and then each change. The seat counts as connected while this is open.

        It ends when the game is deleted. For a stranger, the first step raises `NotFound`.
        """
        return watch_game(self._cache, self.watches, game_id, player)

    def end_watches(self) -> None:
        """Finish every watch now, so that open streams do not hold up a shutdown."""
        self.watches.end_all()

    async def _evict_idle(self) -> None:
        self._cache.evict_idle(IDLE_SECONDS)

    async def _games_out_of_time(self, most: int) -> list[str]:
        """Asking the clock keeps it going, so it is left alone while no game needs it."""
        if not (soonest := await self._store.scan(CLOCKS, most=1)):
            return []
        if soonest[0].score > (now := await self.clock.now()):
            return []
        return [hit.key for hit in await self._store.scan(CLOCKS, high=now, most=most)]
