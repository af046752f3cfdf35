"""The daily lake: one hidden fleet for each date, and one attempt at it for each player."""

import hmac
import time
from collections import Counter
from collections.abc import Mapping
from datetime import date
from functools import partial
from random import Random
from typing import ClassVar, Final, NamedTuple

from app.engine.errors import Malformed, NotAllowed
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.service import days, keys
from app.service.documents import Document, Documents, Transaction, id_in
from app.service.events import Events
from app.service.fleets import StoredFleet
from app.service.games.cache import GameCache
from app.service.games.expiry import DAY
from app.service.games.games import new_seat, solo_match
from app.service.games.match import Match
from app.service.players import Player, PlayerData, Players
from app.service.review import Reviews
from app.service.scheduler import Scheduler
from app.service.views import Listing, Origin, SeatView
from app.storage import Entry

FEATURE: Final = "daily"
FIRST_DAY = date(2000, 1, 1)
# From Monday. Small Boats and Ten Boats take too long to score for a result within a second.
WEEK = ("lake", "boxed", "lake", "fog", "lake", "salvo", "lake")
GAVE_UP: Final = 0  # in place of a number of volleys
_UNUSED_SECONDS = 400 * DAY  # as long as the cookie lasts


class Secret(Document):
    """Each date's fleet is drawn from it."""

    kind: ClassVar[str] = "daily-secret"
    id: str = "site"
    secret: str = ""


class DailyLake(Document):
    """Its id is the date. It is made by the first attempt, and kept for good."""

    kind: ClassVar[str] = "daily-lake"
    fleet: StoredFleet
    par: float | None = None
    hurry: bool = False  # work out its par now, so that no result has to wait for it

    def due(self) -> float | None:
        return 0.0 if self.hurry and self.par is None else None


class Histogram(Document):
    """Its id is the date. Its size depends on the lake, not on the number of players."""

    kind: ClassVar[str] = "daily-histogram"
    players: dict[int, int] = {}  # noqa: RUF012  # by their volleys


class Attempt(Document):
    """A player's first game at one date's lake."""

    kind: ClassVar[str] = "daily-attempt"
    player: str
    day: date
    game_id: str
    started: float
    checked: float
    volleys: int | None = None  # once it is over
    erased: bool = False  # it stays until the date has ended, so that no second one can count
    replay_id: str = ""  # a game for fun, once the first is erased or has expired

    @property
    def on_time(self) -> bool:
        return self.started < days.ends(self.day)

    @property
    def in_histogram(self) -> bool:
        return self.on_time and self.volleys is not None

    def entries(self) -> Mapping[str, Entry]:
        return {_attempts_of(self.player): Entry(self.started, self.model_dump_json().encode())}

    def due(self) -> float:
        return days.ends(self.day) if self.erased else self.checked + _UNUSED_SECONDS


class Diary(NamedTuple):
    """All of a player's attempts."""

    attempts: Mapping[date, Attempt]

    @property
    def streak(self) -> days.Streak:
        counted = [each for each in self.attempts.values() if each.in_histogram and not each.erased]
        won = {each.day for each in counted if each.volleys != GAVE_UP}
        return days.streak_of(won, lost={each.day for each in counted} - won)

    @property
    def lakes_cleared(self) -> int:
        return sum(bool(each.volleys) for each in self.attempts.values() if not each.erased)


class Standing(NamedTuple):
    """How a finished game stands at its lake."""

    day: date
    volleys: int
    first_try: bool
    counts: bool  # for the streak and the histogram
    par: float | None  # None until it is worked out
    streak: days.Streak
    others: Counter[int]  # everyone else who played on the day, by their volleys


def day_of(game: SeatView | Match | Listing) -> date | None:
    """None unless it is a daily game."""
    origin = game.origin
    return date.fromisoformat(origin.id) if origin and origin.feature == FEATURE else None


def require_served(day: date) -> None:
    if day < FIRST_DAY:
        raise Malformed("day_too_early", year=str(FIRST_DAY.year))
    if time.time() < days.begins(day):
        raise NotAllowed("day_not_begun")


def usual_rules(day: date) -> Rules:
    return PRESETS[WEEK[day.weekday()]]


class Daily:
    def __init__(
        self,
        cache: GameCache,
        documents: Documents,
        events: Events,
        players: Players,
        scheduler: Scheduler,
        reviews: Reviews,
    ) -> None:
        self._cache = cache
        self._documents = documents
        self._reviews = reviews
        events.on_game_end(FEATURE, lambda match: day_of(match) is not None, self._note_ending)
        players.data.append(PlayerData(self._erase, self._merge))
        scheduler.when_due(DailyLake, self._set_par)
        scheduler.when_due(Attempt, self._tidy)

    async def rules(self, day: date) -> Rules:
        """It stores nothing."""
        lake = await self._documents.get(DailyLake, day.isoformat())
        return lake.fleet.rules if lake else usual_rules(day)

    async def diary(self, player: Player) -> Diary:
        hits = await self._documents.scan(_attempts_of(player.id))
        attempts = (Attempt.model_validate_json(hit.value) for hit in hits)
        return Diary({attempt.day: attempt for attempt in attempts})

    async def play(self, player: Player, day: date) -> str:
        """The id of this player's game of that day, which is made if there is none."""
        require_served(day)
        fleet = (await self._lake(day)).fleet

        async def play(transaction: Transaction) -> str:
            attempt = await transaction.get(Attempt, _attempt_id(player.id, day))
            if attempt and (match := await self._game_of(transaction, attempt)):
                return match.id
            match = solo_match(
                new_seat(player.id),
                fleet.rules,
                fleet.layout,
                assistant_allowed=False,
                origin=Origin(FEATURE, day.isoformat()),
                private_until=days.ends(day),
            )
            await self._cache.write(transaction, match)
            transaction.put(
                attempt.but(replay_id=match.id) if attempt else _attempt(player.id, day, match.id)
            )
            return match.id

        return await self._documents.transact(play)

    async def standing(self, player: Player, game: SeatView, day: date) -> Standing:
        """For a game that is over."""
        diary = await self.diary(player)
        attempt = diary.attempts.get(day)
        if attempt and attempt.game_id == game.id and attempt.volleys is None:
            await self._documents.transact(partial(self._catch_up, attempt_id=attempt.id))
            diary = await self.diary(player)
            attempt = diary.attempts.get(day)
        histogram = await self._documents.get(Histogram, day.isoformat())
        others = Counter(histogram.players if histogram else {})
        if attempt and attempt.in_histogram:
            others -= Counter([attempt.volleys or GAVE_UP])
        first_try = attempt is not None and attempt.game_id == game.id
        return Standing(
            day=day,
            volleys=len(game.view.your_chart.reports) if game.view.winner == "you" else GAVE_UP,
            first_try=first_try,
            counts=first_try and attempt is not None and attempt.on_time,
            par=(await self._lake(day)).par,
            streak=diary.streak,
            others=others,
        )

    async def par(self, day: date) -> float:
        """Master's mean volleys. The first that is stored stands for good."""
        lake = await self._lake(day)
        while lake.par is None:
            lake = await self._documents.update(
                lake, partial(_with_par, par=await self._masters_mean(lake))
            )
        return lake.par

    async def _lake(self, day: date) -> DailyLake:
        async def find_or_make(transaction: Transaction) -> DailyLake:
            if lake := await transaction.get(DailyLake, day.isoformat()):
                return lake
            if not (site := await transaction.get(Secret, Secret().id)):
                transaction.put(site := Secret(secret=keys.new_secret()))
            rules = usual_rules(day)
            seed = hmac.digest(site.secret.encode(), day.isoformat().encode(), "sha256")
            fleet = StoredFleet.of(rules, shuffle(rules, Random(seed)))
            # Past days are many, so whoever finishes one waits for its par and pays for it.
            lake = DailyLake(id=day.isoformat(), fleet=fleet, hurry=days.is_today_somewhere(day))
            transaction.put(lake)
            return lake

        return await self._documents.transact(find_or_make)

    async def _masters_mean(self, lake: DailyLake) -> float:
        return await self._reviews.par(lake.fleet.rules, lake.fleet.layout)

    async def _set_par(self, transaction: Transaction, lake: DailyLake) -> None:
        transaction.put(_with_par(lake, await self._masters_mean(lake)))

    async def _game_of(self, transaction: Transaction, attempt: Attempt) -> Match | None:
        return await self._cache.read(transaction, attempt.replay_id or attempt.game_id)

    async def _note_ending(self, transaction: Transaction, match: Match) -> None:
        if (owner := match.seats[0].owner) and (day := day_of(match)):
            await self._catch_up(transaction, _attempt_id(owner, day))

    async def _catch_up(self, transaction: Transaction, attempt_id: str) -> None:
        """Enter the attempt's result, if it has one that is not yet entered."""
        attempt = await transaction.get(Attempt, attempt_id)
        if not attempt or attempt.volleys is not None:
            return
        match = await self._cache.read(transaction, attempt.game_id)
        if match and match.game.outcome:
            volleys = len(match.game.charts[0].reports) if match.game.winner == 0 else GAVE_UP
            transaction.put(attempt := attempt.but(volleys=volleys))
            await _count(transaction, attempt, +1)

    async def _attempt_ids(self, player_id: str) -> list[str]:
        return [id_in(hit.key) for hit in await self._documents.scan(_attempts_of(player_id))]

    async def _erase(self, player_id: str) -> None:
        """A game under way stays, and so does its attempt. The histogram names nobody."""

        async def erase(transaction: Transaction, attempt_id: str) -> None:
            attempt = await transaction.get(Attempt, attempt_id)
            if not attempt or await self._cache.read(transaction, attempt.game_id):
                return
            if days.is_today_somewhere(attempt.day):
                transaction.put(attempt.but(erased=True))
            else:
                transaction.delete(attempt)

        for attempt_id in await self._attempt_ids(player_id):
            await self._documents.transact(partial(erase, attempt_id=attempt_id))

    async def _merge(self, leaving: str, staying: str) -> None:
        """Of two attempts at one day the earlier counts, and the later leaves the histogram."""

        async def move(transaction: Transaction, attempt_id: str) -> None:
            if not (moving := await transaction.get(Attempt, attempt_id)):
                return
            transaction.delete(moving)
            kept = moving.but(id=_attempt_id(staying, moving.day), player=staying)
            if rival := await transaction.get(Attempt, kept.id):
                kept, dropped = sorted((rival, kept), key=lambda attempt: attempt.started)
                await _count(transaction, dropped, -1)
            transaction.put(kept)
            await self._catch_up(transaction, kept.id)  # it may have ended between two owners

        for attempt_id in await self._attempt_ids(leaving) if leaving != staying else ():
            await self._documents.transact(partial(move, attempt_id=attempt_id))

    async def _tidy(self, transaction: Transaction, attempt: Attempt) -> None:
        """A streak outlives games that expire, for as long as its player keeps coming."""
        now = time.time()
        recent = await self._documents.count(_attempts_of(attempt.player), now - _UNUSED_SECONDS)
        if not attempt.erased and (recent or await self._game_of(transaction, attempt)):
            transaction.put(attempt.but(checked=now))
        else:
            transaction.delete(attempt)


def _attempt(player_id: str, day: date, game_id: str) -> Attempt:
    id, now = _attempt_id(player_id, day), time.time()
    return Attempt(id=id, player=player_id, day=day, game_id=game_id, started=now, checked=now)


def _attempt_id(player_id: str, day: date) -> str:
    return f"{player_id}.{day}"


def _attempts_of(player_id: str) -> str:
    return f"daily-attempts-of/{player_id}"


def _with_par(lake: DailyLake, par: float) -> DailyLake:
    return lake.but(par=par) if lake.par is None else lake


async def _count(transaction: Transaction, attempt: Attempt, change: int) -> None:
    if attempt.in_histogram:
        day = attempt.day.isoformat()
        histogram = await transaction.get(Histogram, day) or Histogram(id=day)
        players = Counter(histogram.players)
        players[attempt.volleys or GAVE_UP] += change
        transaction.put(histogram.but(players=dict(+players)))
