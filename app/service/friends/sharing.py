"""Links that let anyone watch a game."""

import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import ClassVar, NamedTuple

from app.engine.chart import Chart
from app.engine.errors import NotAllowed
from app.engine.view import Ending
from app.hop import Level
from app.service import keys
from app.service.documents import Document, Documents, Transaction
from app.service.errors import NotFound
from app.service.games.cache import GameCache, game_key
from app.service.games.expiry import DAY
from app.service.games.match import Match
from app.service.players import Player
from app.service.review import Shooter, shooter_at
from app.service.scheduler import Scheduler
from app.service.views import Kind, SeatView
from app.service.watching import Watches

_TIDY_SECONDS = 30 * DAY


class Spectacle(NamedTuple):
    """All that an onlooker is told. Nothing in it can hold a boat. Pairs are by seat."""

    kind: Kind
    level: Level | None  # Hop's, in seat 1
    names: tuple[str, str]
    charts: tuple[Chart, Chart]  # each seat's volleys, and what it was told of them
    turn: int | None
    winner: int | None
    ended_by: Ending | None


class Share(Document):
    """Its id is the code in the link. It counts only while its game names that code."""

    kind: ClassVar[str] = "share"
    game_id: str
    checked: float

    def due(self) -> float:
        return self.checked + _TIDY_SECONDS


def may_be_shared(game: SeatView | Match) -> bool:
    """Not while other people are still to fire at the same fleet."""
    return not game.fleet_withheld and game.private_until <= time.time()


class Sharing:
    def __init__(
        self, cache: GameCache, documents: Documents, watches: Watches, scheduler: Scheduler
    ) -> None:
        self._cache = cache
        self._documents = documents
        self._watches = watches
        scheduler.when_due(Share, self._tidy)

    async def share(self, game_id: str, player: Player) -> str:
        """The link's code. Both players get the same one."""

        async def share(transaction: Transaction) -> str:
            match, _ = await self._cache.read_seat(transaction, game_id, player)
            if match.game.phase == "setup":
                raise NotAllowed("wrong_phase", "battle_not_begun")
            if not may_be_shared(match):
                raise NotAllowed("still_private")
            if match.share_code:
                return match.share_code
            code = secrets.token_hex(8)
            transaction.put(Share(id=code, game_id=game_id, checked=time.time()))
            await self._cache.write(transaction, match._replace(share_code=code))
            return code

        return await self._documents.transact(share)

    async def withdraw(self, game_id: str, player: Player) -> None:
        """For good: sharing again makes another link."""

        async def withdraw(transaction: Transaction) -> None:
            match, _ = await self._cache.read_seat(transaction, game_id, player)
            if match.share_code:
                await self._cache.write(transaction, match._replace(share_code=None))
                if share := await transaction.get(Share, match.share_code):
                    transaction.delete(share)

        await self._documents.transact(withdraw)

    async def look(self, code: str) -> Spectacle:
        return _spectacle(await self._shared(code))

    async def shooters(self, code: str) -> list[Shooter]:
        """For the review, by seat. They hold the fleets, so there are none until the end."""
        match = await self._shared(code)
        if not match.game.outcome:
            return []
        seats = (0,) if match.kind is Kind.SOLO else (0, 1)
        return [
            shooter_at(match.view_from(seat))._replace(level=match.seats[seat].level)
            for seat in seats
        ]

    async def watch(self, code: str, onlooker: Player) -> AsyncGenerator[Spectacle, None]:
        """How things stand, and then each change. It raises `NotFound` once it is withdrawn."""
        key, told = game_key((await self._shared(code)).id), None
        async with aclosing(self._watches.watch(onlooker, [key])) as changes:
            async for _ in changes:
                if (spectacle := await self.look(code)) != told:
                    yield (told := spectacle)

    async def _shared(self, code: str) -> Match:
        if keys.is_game_id(code) and (share := await self._documents.get(Share, code)):
            try:
                match = await self._cache.get(share.game_id)
            except NotFound:
                raise NotFound("unknown_share") from None
            if match.share_code == code and may_be_shared(match):
                return match
        raise NotFound("unknown_share")

    async def _tidy(self, transaction: Transaction, share: Share) -> None:
        """Its game may have expired, or been erased."""
        match = await self._cache.read(transaction, share.game_id)
        if match and match.share_code == share.id:
            transaction.put(share.but(checked=time.time()))
        else:
            transaction.delete(share)


def _spectacle(match: Match) -> Spectacle:
    game, (first, second) = match.game, match.seats
    view = game.view(0)
    return Spectacle(
        kind=match.kind,
        level=second.level,
        names=(first.name, second.name),
        charts=(view.your_chart, view.their_chart),
        turn=None if game.outcome else game.turn,
        winner=game.winner,
        ended_by=view.ended_by,
    )
