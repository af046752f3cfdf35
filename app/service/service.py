"""The service, assembled: all that the pages and the API call."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from random import Random

from app.service.alerts.alerts import Alerts
from app.service.coaching.analysis import Analyst
from app.service.coaching.coach import Coach
from app.service.coaching.habits import Habits
from app.service.contests.challenges import Challenges, challenges_of
from app.service.contests.contests import Contests
from app.service.contests.daily import Daily
from app.service.contests.model import encounters_of
from app.service.core import Core, Player, Unavailable
from app.service.core.clock import Now, system_time
from app.service.core.workers import WorkerPool
from app.service.devices.devices import Devices
from app.service.devices.erasing import Erasing
from app.service.devices.expiry import DeviceExpiry
from app.service.devices.merging import Merging
from app.service.friends.friendships import Friendships
from app.service.friends.names import Names
from app.service.friends.reactions import Reactions
from app.service.friends.rematches import Rematches
from app.service.games.cache import GameCache
from app.service.games.dealer import Dealer
from app.service.games.expiry import GameExpiry
from app.service.games.export import Export
from app.service.games.games import Games
from app.service.games.lists import games_of_index
from app.service.games.play import Play
from app.service.games.records import Records
from app.service.games.totals import totals_index
from app.service.matchmaking import Matchmaking
from app.service.rooms.model import rooms_of_index
from app.service.rooms.rooms import Rooms
from app.service.rule_books import RuleBooks
from app.service.solitaire.solitaires import Solitaires
from app.service.spectating import Spectating
from app.service.upgrade import Upgrade
from app.service.voyage.voyages import Voyages
from app.storage import open_store

_EXPIRE_EVERY = 60 * 60


class Service:
    def __init__(
        self,
        store_url: str,
        keep_days: float | None = None,
        hop_rng: Random | None = None,
        now: Now = system_time,
        workers: WorkerPool | None = None,
        push_services: Collection[str] = (),
    ) -> None:
        """Raises `StoreRefused`."""
        self.core = core = Core(open_store(store_url), workers or WorkerPool(), now, keep_days)
        self._cache = cache = GameCache(core)
        self.dealer = dealer = Dealer(core.workers)
        self.play = play = Play(core, cache, dealer, hop_rng or Random())
        self.games = games = Games(core, cache, dealer, play)
        self.lists = cache.lists
        self.records = records = Records(core, cache)
        self.export = Export(core, cache, play)
        self.expiry = GameExpiry(core, cache, records)

        # Features
        self.contests = contests = Contests(core, cache, records)
        self.habits = Habits(core, cache)
        self.coach = Coach(core, records, play)
        self.analyst = Analyst(core.workers)
        self.daily = Daily(core, contests, self.coach.reviews)
        self.solitaires = Solitaires(core)
        self.daily.puzzle_days = self.solitaires.days
        self.voyages = Voyages(
            core, cache, dealer, games, play, self.coach.reviews, self.solitaires
        )
        self.challenges = Challenges(core, cache, contests)
        self.spectating = Spectating(core, cache, contests, self.challenges)
        self.rematches = Rematches(core, cache, games)
        self.friendships = Friendships(core, cache, games)
        self.alerts = Alerts(core, cache, play, self.rematches, push_services)
        self.reactions = Reactions(core, cache)
        self.names = Names(core)
        self.rule_books = RuleBooks(core)
        self.matchmaking = Matchmaking(core, cache, games)
        self.rooms = Rooms(core, cache, games, dealer, contests)
        merging = Merging(core, cache)
        erasing = Erasing(core, cache, records, play, merging, self.rematches)
        self.devices = Devices(core, merging, erasing)
        core.players.indexes += [games_of_index, totals_index, encounters_of]
        core.players.indexes += [challenges_of, rooms_of_index]
        core.scheduler.every(_EXPIRE_EVERY, self._expire)

        # What the games ask of the features
        play.may_reveal = contests.may_reveal
        records.before_leaving.append(contests.note_leaver)
        games.masters_memory = self.habits.memory

        self._upgrade: Upgrade | None = Upgrade(core, cache, contests)  # until it has run
        self._upgrading = asyncio.Lock()

    async def start(self) -> None:
        """Raises `StoreRefused`, and must then still be closed."""
        await self.core.store.start()
        with suppress(Unavailable):  # Redis is not up yet, so the first request will finish this
            await self._finish_starting()

    async def _expire(self) -> None:
        """Games go first, since a device is kept for as long as it has any."""
        await self.expiry.run()
        await DeviceExpiry(self.core).run()

    async def close(self) -> None:
        self.core.subscriptions.end_all()
        await self.core.scheduler.close()
        with suppress(Unavailable):
            await self.core.presence.tell()  # other servers learn at once who has left
            await self.core.players.store_uses()
        await self.alerts.outbox.close()
        self.coach.close()
        self.dealer.close()
        self.solitaires.puzzles.close()
        await self.core.store.close()
        self.core.workers.close()

    async def identify(self, secret: str) -> Player:
        """The player who holds this cookie or token. Nobody gets in before the upgrade is done."""
        if self._upgrade:
            await self._finish_starting()
        return await self.core.players.identify(secret)

    async def check(self) -> None:
        """Raises `Unavailable` if the store cannot be used."""
        await self.core.store.check()
        await self._finish_starting()

    async def _finish_starting(self) -> None:
        async with self._upgrading:
            if self._upgrade:
                await self._upgrade.run()
                await self.alerts.start()
                self._upgrade = None
                self.core.scheduler.start()
