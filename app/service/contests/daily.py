"""The daily lake: a contest for each date, which closes when that date has ended everywhere."""

import hmac
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from functools import partial
from random import Random
from typing import ClassVar, Final, NamedTuple

from app.engine import PRESETS, Rules
from app.engine.shuffle import shuffle
from app.service.coaching.review import Reviews
from app.service.contests import days
from app.service.contests.contests import Contests
from app.service.contests.days import DayOutcome
from app.service.contests.model import Attack, Result, SharedFleet
from app.service.core import Core, Document, Player, Transaction, keys
from app.service.games import SeatView
from app.service.games.cache import game_key
from app.service.games.games import new_seat
from app.service.games.modes import DAILY
from app.storage import Entry

# From Monday. Small Boats and Ten Boats take too long to score for a result within a second.
WEEK = ("lake", "boxed", "lake", "fog", "lake", "salvo", "lake")
GAVE_UP: Final = 0  # in place of a number of volleys
FLEET_PREFIX = "daily."  # and then the date


class Secret(Document):
    """128 random bits, kept for good. Whoever reads the store can work out coming daily fleets.

    A date's fleet is a shuffle seeded with the HMAC-SHA-256 of the date under it.
    """

    kind: ClassVar[str] = "daily-secret"
    id: str = "site"
    secret: str = ""


class DailyLake(Document):
    """A date's rules, fleet and par, written out so that no later release moves them.

    Its id is the date. It is made by the first attack, and kept for good.
    """

    kind: ClassVar[str] = "daily-lake"
    fleet: SharedFleet
    par: float | None = None
    precompute_par: bool = False  # so that no result has to wait for it

    def entries(self) -> Mapping[str, Entry]:
        return self.fleet.open_until(days.ends(date.fromisoformat(self.id)))

    def due(self) -> float | None:
        return 0.0 if self.precompute_par and self.par is None else None


class Histogram(Document):
    """How many players needed each number of volleys, with 0 for giving up. Its id is the date.

    Its size depends on the lake, not on the number of players. It names nobody, so it is kept for
    good, with the counts of erased players.
    """

    kind: ClassVar[str] = "daily-histogram"
    players: dict[int, int] = {}  # noqa: RUF012  # by their volleys


class Diary(NamedTuple):
    """A player's history at the daily lakes and puzzles."""

    attacks: Mapping[date, Attack]
    met: frozenset[date]  # the lakes that they know in any way
    on_time: frozenset[date]  # the attacks that were finished in time to count
    puzzles: Mapping[date, DayOutcome]
    streak: days.Streak  # either keeps it

    @property
    def lakes_cleared(self) -> int:
        return sum(bool(each.result and each.result.won) for each in self.attacks.values())

    @property
    def puzzles_solved(self) -> int:
        return sum(outcome >= DayOutcome.WON_LATER for outcome in self.puzzles.values())


class DailyResult(NamedTuple):
    """How a finished game compares with par and with everyone else."""

    day: date
    volleys: int
    first_try: bool
    counts: bool  # for the streak and the histogram
    par: float | None  # None until it is worked out
    streak: days.Streak
    others: Counter[int]  # everyone else who played on the day, by their volleys


def usual_rules(day: date) -> Rules:
    return PRESETS[WEEK[day.weekday()]]


class Daily:
    puzzle_days: Callable[[Player], Awaitable[Mapping[date, DayOutcome]]]  # set by the service

    def __init__(self, core: Core, contests: Contests, reviews: Reviews) -> None:
        self._documents = core.documents
        self._versions = core.store.versions
        self._now = core.now
        self._contests = contests
        self._reviews = reviews
        contests.tallies[DAILY.feature] = _count
        core.scheduler.when_due(DailyLake, self._set_par)

    async def rules(self, day: date) -> Rules:
        """The rules of that day's lake. Asking stores nothing."""
        days.require_served(day, self._now())
        lake = await self._documents.get(DailyLake, day.isoformat())
        return lake.fleet.rules if lake else usual_rules(day)

    async def diary(self, player: Player) -> Diary:
        met = {
            date.fromisoformat(known.fleet_id.removeprefix(FLEET_PREFIX)): known.attack
            for known in await self._contests.encounters_of(player.id, FLEET_PREFIX)
        }
        attacks = {day: a for day, a in met.items() if a and a.contest.feature == DAILY.feature}
        for day in await self._expired({day: a for day, a in attacks.items() if not a.result}):
            del attacks[day]  # it can never be finished, so it is no longer under way
        counted = {day: result for day, a in attacks.items() if (result := _counted(a))}
        won = {day for day, result in counted.items() if result.won}
        puzzles = await self.puzzle_days(player)
        solved = {day for day, outcome in puzzles.items() if outcome is DayOutcome.WON}
        lost = {day for day in counted.keys() - won if puzzles.get(day) is DayOutcome.GIVEN_UP}
        streak = days.streak_of(won | solved, lost, self._now())
        return Diary(attacks, frozenset(met), frozenset(counted), puzzles, streak)

    async def has_game(self, attack: Attack) -> bool:
        """Whether the attack's game is still kept. Its result outlives it."""
        return any(await self._versions([game_key(attack.game_id)]))

    async def play(self, player: Player, day: date) -> str:
        """The id of this player's game of that day, which is made if there is none."""
        days.require_served(day, self._now())
        contest, fleet = DAILY.origin(day.isoformat()), (await self._lake(day)).fleet
        return await self._documents.transact(
            partial(self._contests.attack, contest=contest, fleet=fleet, seat=new_seat(player.id))
        )

    async def result(self, player: Player, game: SeatView) -> DailyResult:
        """The result of a daily game that is over."""
        await self._contests.settle(game.id)
        day, diary = date.fromisoformat(game.origin_id), await self.diary(player)
        attack = diary.attacks.get(day)
        first_try, counted = bool(attack and attack.game_id == game.id), attack and _counted(attack)
        histogram = await self._documents.get(Histogram, day.isoformat())
        others = Counter(histogram.players if histogram else {})
        return DailyResult(
            day=day,
            volleys=len(game.view.your_chart.reports) if game.view.winner == "you" else GAVE_UP,
            first_try=first_try,
            counts=first_try and bool(counted),
            par=(await self._lake(day)).par,
            streak=diary.streak,
            others=others - Counter([_score(counted)] if counted else []),
        )

    async def par(self, day: date) -> float:
        """Master's mean volleys. The first that is stored stands for good."""
        lake = await self._lake(day)
        while lake.par is None:
            lake = await self._documents.update(
                lake, partial(_with_par, par=await self._masters_mean(lake))
            )
        return lake.par

    async def _expired(self, attacks: Mapping[date, Attack]) -> list[date]:
        """The days of those attacks whose games are no longer kept."""
        keys = [game_key(attack.game_id) for attack in attacks.values()]
        versions = await self._versions(keys) if keys else []
        return [day for day, version in zip(attacks, versions, strict=True) if not version]

    async def _lake(self, day: date) -> DailyLake:
        async def find_or_make(transaction: Transaction) -> DailyLake:
            if lake := await transaction.get(DailyLake, id := day.isoformat()):
                return lake
            if not (site := await transaction.get(Secret, Secret().id)):
                transaction.put(site := Secret(secret=keys.new_secret()))
            rules, seed = usual_rules(day), hmac.digest(site.secret.encode(), id.encode(), "sha256")
            fleet = SharedFleet.of(FLEET_PREFIX + id, rules, shuffle(rules, Random(seed)))
            # Past days are many, so whoever finishes one waits for its par and pays for it.
            is_today = days.is_today_somewhere(day, self._now())
            transaction.put(lake := DailyLake(id=id, fleet=fleet, precompute_par=is_today))
            return lake

        return await self._documents.transact(find_or_make)

    async def _masters_mean(self, lake: DailyLake) -> float:
        return await self._reviews.par(lake.fleet.rules, lake.fleet.layout)

    async def _set_par(self, transaction: Transaction, lake: DailyLake) -> None:
        transaction.put(_with_par(lake, await self._masters_mean(lake)))


def _with_par(lake: DailyLake, par: float) -> DailyLake:
    return lake.replace(par=par) if lake.par is None else lake


def _counted(attack: Attack) -> Result | None:
    """The attack's result, if it counts for the streak and the histogram."""
    closes = days.ends(date.fromisoformat(attack.contest.id))
    return attack.result if attack.result and attack.result.ended_before(closes) else None


def _score(result: Result) -> int:
    return result.volleys if result.won else GAVE_UP


async def _count(transaction: Transaction, attack: Attack, change: int) -> None:
    if result := _counted(attack):
        day = attack.contest.id
        histogram = await transaction.get(Histogram, day) or Histogram(id=day)
        players = Counter(histogram.players)
        players[_score(result)] += change
        transaction.put(histogram.replace(players=dict(+players)))
