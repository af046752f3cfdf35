"""Challenges: a link to attack one fleet, and the scores of all who did.

A score is read from its game, so erasing a game takes its name and its score with it.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import ClassVar, Final, NamedTuple

from app.engine.errors import NotAllowed
from app.engine.layout import Layout
from app.engine.rules import Rules
from app.service import keys
from app.service.documents import Document, Documents, Transaction, id_in
from app.service.errors import NotFound
from app.service.fleets import StoredFleet
from app.service.friends.sharing import may_be_shared
from app.service.games.cache import GameCache
from app.service.games.expiry import DAY
from app.service.games.games import new_seat, solo_match, tidy_name
from app.service.players import Player, PlayerData, Players
from app.service.scheduler import Scheduler
from app.service.views import Kind, Listing, Origin, SeatView
from app.storage import Entry

FEATURE: Final = "challenge"
MOST_TAKERS = 40
KEPT_DAYS = 60  # after it was made, or last taken


class Go(NamedTuple):
    """One player's attack on the fleet."""

    player: str
    game_id: str
    seat: int = 0


class Challenge(Document):
    """Its id is all that the link holds."""

    kind: ClassVar[str] = "challenge"
    fleet: StoredFleet
    maker: str
    name: str  # the maker's
    used: float
    source: Go | None = None  # the maker's game, unless they hid the fleet
    source_origin: Origin | None = None  # every solo game of this origin has the same fleet
    hider: str | None = None  # the friend whose fleet it was
    takers: tuple[Go, ...] = ()

    @property
    def players(self) -> set[str]:
        return {self.maker, *(go.player for go in self.takers)}

    def entries(self) -> Mapping[str, Entry]:
        known = filter(None, {*self.players, self.hider})
        return {_challenges_of(player): Entry(self.used) for player in known}

    def due(self) -> float:
        return self.used + KEPT_DAYS * DAY


class Score(NamedTuple):
    name: str
    is_yours: bool
    is_makers: bool
    over: bool
    sunk: bool
    shots: int
    hits: int
    skill: int | None
    helped: bool  # by hints or the assistant, in the game that the challenge was made from

    @property
    def rank(self) -> tuple[bool, int, int]:
        """The least is the best."""
        return not self.over, -self.hits, self.shots


class Board(NamedTuple):
    """What one player may know of a challenge. It holds no boat and no square."""

    id: str
    rules: Rules
    name: str
    is_yours: bool
    your_game: str | None  # if you have taken it, and still have the game
    obstacle: str | None  # the code of the reason why you cannot begin an attack
    scores: tuple[Score, ...]  # best first. Until you have a part in it, only the maker's


class Summary(NamedTuple):
    id: str
    rules: Rules
    takers: int
    used: float


def challenge_of(game: SeatView | Listing) -> str | None:
    return game.origin.id if game.origin and game.origin.feature == FEATURE else None


def may_be_a_challenge(game: SeatView) -> bool:
    return game.view.their_layout is not None and may_be_shared(game)


class Challenges:
    """A `request_id` names one press of a button, so that a double press makes one challenge."""

    def __init__(
        self, cache: GameCache, documents: Documents, players: Players, scheduler: Scheduler
    ) -> None:
        self._cache = cache
        self._documents = documents
        players.data.append(PlayerData(self._erase, self._merge))
        scheduler.when_due(Challenge, _delete)

    async def existing(self, player: Player, game: SeatView) -> str | None:
        """The challenge that this game was made for, or that the player made of it."""
        for challenge in await self._involving(player.id):
            made_of_it = challenge.source and challenge.source[:2] == (player.id, game.id)
            if made_of_it or challenge.id == challenge_of(game):
                return challenge.id
        return None

    async def of_game(
        self, player: Player, game_id: str, name: str = "", request_id: str = ""
    ) -> str:
        """To attack the fleet that the player attacked."""
        match = await self._cache.get(game_id)
        game = match.view_for(player)
        if game.view.phase != "over":
            raise NotAllowed("wrong_phase", "challenge_needs_the_end")
        if game.view.their_layout is None or not may_be_shared(game):
            raise NotAllowed("still_private")
        fleet = StoredFleet.of(game.view.rules, game.view.their_layout)
        return await self.existing(player, game) or await self._add(
            _challenge(player, fleet, name, request_id).but(
                source=Go(player.id, game.id, game.seat),
                source_origin=game.origin if game.kind is Kind.SOLO else None,
                hider=match.seats[1 - game.seat].owner,
            )
        )

    async def of_fleet(
        self, player: Player, rules: Rules, layout: Layout, name: str = "", request_id: str = ""
    ) -> str:
        """To attack a fleet that the player hid."""
        return await self._add(_challenge(player, StoredFleet.of(rules, layout), name, request_id))

    async def board(self, challenge_id: str, player: Player) -> Board:
        """Looking starts nothing."""
        challenge = await self._get(challenge_id)
        takers = challenge.takers if player.id in challenge.players else ()
        goes = [go for go in (challenge.source, *takers) if go]
        scores = await asyncio.gather(*(self._score(challenge, go, player) for go in goes))
        kept = {go: score for go, score in zip(goes, scores, strict=True) if score}
        yours = (go.game_id for go in takers if go.player == player.id and go in kept)
        return Board(
            id=challenge.id,
            rules=challenge.fleet.rules,
            name=challenge.name,
            is_yours=challenge.maker == player.id,
            your_game=next(yours, None),
            obstacle=await self._obstacle(challenge, player),
            scores=tuple(sorted(kept.values(), key=lambda score: score.rank)),
        )

    async def take(self, challenge_id: str, player: Player, name: str = "") -> str:
        """The id of the player's game, which is made if there is none."""
        seat = new_seat(player.id, name)

        async def take(transaction: Transaction) -> str:
            challenge = await self._get(challenge_id, transaction)
            for go in challenge.takers:
                if go.player == player.id and await self._cache.read(transaction, go.game_id):
                    return go.game_id
            if obstacle := await self._obstacle(challenge, player):
                raise NotAllowed(obstacle)
            fleet, origin = challenge.fleet, Origin(FEATURE, challenge.id)
            match = solo_match(
                seat, fleet.rules, fleet.layout, assistant_allowed=False, origin=origin
            )
            await self._cache.write(transaction, match)
            takers = (*challenge.takers, Go(player.id, match.id))
            transaction.put(challenge.but(takers=takers, used=time.time()))
            return match.id

        return await self._documents.transact(take)

    async def made_by(self, player: Player) -> list[Summary]:
        """The last used comes first."""
        return [
            Summary(challenge.id, challenge.fleet.rules, len(challenge.takers), challenge.used)
            for challenge in await self._involving(player.id)
            if challenge.maker == player.id
        ]

    async def withdraw(self, challenge_id: str, player_id: str) -> None:
        """Only its maker can. Friends keep their games."""

        async def withdraw(transaction: Transaction) -> None:
            challenge = await transaction.get(Challenge, challenge_id)
            if challenge and challenge.maker == player_id:
                transaction.delete(challenge)

        if keys.is_game_id(challenge_id):
            await self._documents.transact(withdraw)

    async def _add(self, challenge: Challenge) -> str:
        async def add(transaction: Transaction) -> None:
            if not await transaction.get(Challenge, challenge.id):
                transaction.put(challenge)

        await self._documents.transact(add)
        return challenge.id

    async def _get(self, id: str, transaction: Transaction | None = None) -> Challenge:
        reader = transaction or self._documents
        if keys.is_game_id(id) and (challenge := await reader.get(Challenge, id)):
            return challenge
        raise NotFound("unknown_challenge")

    async def _involving(self, player_id: str) -> list[Challenge]:
        hits = await self._documents.scan(_challenges_of(player_id), descending=True)
        return await self._documents.get_many(Challenge, (id_in(hit.key) for hit in hits))

    async def _obstacle(self, challenge: Challenge, player: Player) -> str | None:
        if player.id in {*challenge.players, challenge.hider}:
            return "fleet_is_known"
        if challenge.source_origin:
            origins = (game.origin for game in await self._cache.listings(player.id))
            if challenge.source_origin in origins:
                return "fleet_is_known"
        return "challenge_full" if len(challenge.takers) >= MOST_TAKERS else None

    async def _score(self, challenge: Challenge, go: Go, reader: Player) -> Score | None:
        with suppress(NotFound):
            match = await self._cache.get(go.game_id)
            seat, chart = match.seats[go.seat], match.game.charts[go.seat]
            is_makers = go == challenge.source
            return Score(
                name=challenge.name if is_makers else seat.name,
                is_yours=go.player == reader.id,
                is_makers=is_makers,
                over=match.game.outcome is not None,
                sunk=not chart.hits_needed,
                shots=chart.shot_count,
                hits=chart.hit_count,
                skill=seat.skill,
                helped=bool(seat.notebook.hints_taken or seat.notebook.assisted),
            )
        return None

    async def _erase(self, player_id: str) -> None:
        """Their id stays in challenges that they took, as they still know those fleets."""
        for challenge in await self._involving(player_id):
            await self.withdraw(challenge.id, player_id)

    async def _merge(self, leaving: str, staying: str) -> None:
        async def rename(transaction: Transaction, challenge_id: str) -> None:
            if challenge := await transaction.get(Challenge, challenge_id):
                transaction.put(_renamed(challenge, leaving, staying))

        for challenge in await self._involving(leaving):
            await self._documents.transact(partial(rename, challenge_id=challenge.id))


def _challenge(player: Player, fleet: StoredFleet, name: str, request_id: str) -> Challenge:
    """Nobody else knows the player's id, so the challenge's id cannot be told from a random one."""
    id = keys.game_id_from(FEATURE, player.id, request_id or keys.new_secret(), fleet)
    return Challenge(id=id, fleet=fleet, maker=player.id, name=tidy_name(name), used=time.time())


def _renamed(challenge: Challenge, old: str, new: str) -> Challenge:
    """If the two players both attacked the fleet, the earlier attack counts."""

    def now(player: str | None) -> str | None:
        return new if player == old else player

    def moved(go: Go) -> Go:
        return go._replace(player=new) if go.player == old else go

    source = challenge.source and moved(challenge.source)
    earliest: dict[str, Go] = {}
    for go in map(moved, challenge.takers):
        if not source or go.player != source.player:
            earliest.setdefault(go.player, go)
    return challenge.but(
        maker=now(challenge.maker),
        hider=now(challenge.hider),
        source=source,
        takers=tuple(earliest.values()),
    )


def _challenges_of(player_id: str) -> str:
    return f"challenges-of/{player_id}"


async def _delete(transaction: Transaction, challenge: Challenge) -> None:
    transaction.delete(challenge)
