"""Links that let anyone watch a game."""

import secrets
from collections.abc import AsyncGenerator
from enum import StrEnum
from typing import ClassVar, NamedTuple

from app.engine import Chart, Ending, NotAllowed
from app.hop import Level
from app.service.coaching.review import Shooter, shooter_at
from app.service.contests.challenges import Challenges
from app.service.contests.contests import Contests
from app.service.core import DAY, Core, Document, NotFound, Player, Transaction, keys
from app.service.games import Kind
from app.service.games.cache import GameCache, game_key
from app.service.games.match import Match

_TIDY_SECONDS = 30 * DAY


class SpectatorView(NamedTuple):
    """All that an onlooker is told. Nothing in it can hold a boat. Pairs are by seat."""

    kind: Kind
    level: Level | None  # Hop's, in seat 1
    names: tuple[str, str]
    charts: tuple[Chart, Chart]  # each seat's volleys, and what it was told of them
    turn: int | None
    winner: int | None
    ended_by: Ending | None
    rematch_code: str | None  # of the link to its rematch, while the players share that too


class Share(Document):
    """The game that a link for onlookers shows. Its id is the code in the link.

    It counts only while its game names that code, and is deleted once the game no longer does.
    """

    kind: ClassVar[str] = "share"
    game_id: str
    checked: float

    def due(self) -> float:
        return self.checked + _TIDY_SECONDS


class Shareable(StrEnum):
    YES = "yes"
    BY_ENDING_A_CHALLENGE = "by_ending_a_challenge"  # the player's own, on a fleet of this game
    NO = "no"


class Spectating:
    """A game cannot be watched while a fleet in it is open to attack.

    Each onlooker is noted as knowing its fleets, even during the battle, which gives boats away.
    """

    def __init__(
        self, core: Core, cache: GameCache, contests: Contests, challenges: Challenges
    ) -> None:
        self._core = core
        self._documents = core.documents
        self._cache = cache
        self._contests = contests
        self._challenges = challenges
        core.scheduler.when_due(Share, self._tidy)

    async def shareable(self, game_id: str, player: Player) -> Shareable:
        own = await self._challenges_to_end(await self._cache.get(game_id), player)
        if own is None:
            return Shareable.NO
        return Shareable.BY_ENDING_A_CHALLENGE if own else Shareable.YES

    async def share(self, game_id: str, player: Player, end_challenges: bool = False) -> str:
        """The link's code. Both players get the same one."""

        async def share(transaction: Transaction) -> str:
            match, _ = await self._cache.read_seat(transaction, game_id, player)
            if match.game.phase == "setup":
                raise NotAllowed("wrong_phase", "battle_not_begun")
            own = await self._challenges_to_end(match, player)
            if own is None or (own and not end_challenges):
                raise NotAllowed("still_private")
            for challenge_id in own:
                await self._challenges.end(challenge_id, player.id)
            if match.share_code:
                return match.share_code
            code = secrets.token_hex(8)
            transaction.put(Share(id=code, game_id=game_id, checked=self._core.now()))
            await self._set_code(transaction, match, code)
            return code

        return await self._documents.transact(share)

    async def withdraw(self, game_id: str, player: Player) -> None:
        """End the link for good. Sharing again makes another."""

        async def withdraw(transaction: Transaction) -> None:
            match, _ = await self._cache.read_seat(transaction, game_id, player)
            if match.share_code:
                await self._set_code(transaction, match, None)
                if share := await transaction.get(Share, match.share_code):
                    transaction.delete(share)

        await self._documents.transact(withdraw)

    async def is_first_visit(self, code: str, onlooker: Player) -> bool:
        """Whether looking would store something."""
        return bool(await self._unseen(await self._shared(code), onlooker))

    async def look(self, code: str, onlooker: Player) -> SpectatorView:
        match = await self._shown(code, onlooker)
        rematch = await self._cache.find(match.rematch_id) if match.rematch_id else None
        return _spectator_view(match, rematch.share_code if rematch else None)

    async def shooters(self, code: str, onlooker: Player) -> list[Shooter]:
        """The sides to review, by seat. They hold the fleets, so there are none until the end."""
        match = await self._shown(code, onlooker)
        if not match.game.outcome:
            return []
        seats = (0,) if match.kind is Kind.SOLO else (0, 1)
        return [
            shooter_at(match.view_from(seat, revealed=True))._replace(level=match.seats[seat].level)
            for seat in seats
        ]

    async def watch(self, code: str, onlooker: Player) -> AsyncGenerator[SpectatorView, None]:
        """How things stand, and then each change. It raises a refusal once the link has ended."""
        key, told = game_key((await self._shared(code)).id), None
        async with self._core.subscriptions.subscribe(onlooker, [key]) as changes:
            async for _ in changes:
                if (view := await self.look(code, onlooker)) != told:
                    yield (told := view)

    async def _set_code(self, transaction: Transaction, match: Match, code: str | None) -> None:
        """Also write the game before a rematch, which wakes those who are still watching it."""
        await self._cache.write(transaction, match._replace(share_code=code))
        before = await self._cache.read(transaction, match.rematch_of) if match.rematch_of else None
        if before and before.share_code:
            await self._cache.write(transaction, before)

    async def _challenges_to_end(self, match: Match, player: Player) -> list[str] | None:
        """The player's challenges that keep the game from being shared. None if more does."""
        contests = await self._contests.open_on(match.fleet_ids)
        own = await self._challenges.open_by(player.id, contests)
        return (
            [each.id for each in own] if match.mode.sharing and len(own) == len(contests) else None
        )

    async def _unseen(self, match: Match, onlooker: Player) -> list[str]:
        is_playing = onlooker.id in match.owners
        return [] if is_playing else await self._contests.unseen_by(onlooker.id, match.fleet_ids)

    async def _shown(self, code: str, onlooker: Player) -> Match:
        match = await self._shared(code)
        await self._contests.show(onlooker.id, await self._unseen(match, onlooker))
        return match

    async def _shared(self, code: str) -> Match:
        share = await self._documents.get(Share, code) if keys.is_game_id(code) else None
        match = await self._cache.find(share.game_id) if share else None
        if not match or match.share_code != code:
            raise NotFound("unknown_share")
        if await self._contests.open_on(match.fleet_ids):
            raise NotAllowed("still_private")
        return match

    async def _tidy(self, transaction: Transaction, share: Share) -> None:
        """Delete a link whose game has expired, or no longer names it."""
        match = await self._cache.read(transaction, share.game_id)
        if match and match.share_code == share.id:
            transaction.put(share.replace(checked=self._core.now()))
        else:
            transaction.delete(share)


def _spectator_view(match: Match, rematch_code: str | None) -> SpectatorView:
    game, (first, second) = match.game, match.seats
    view = game.view(0)
    return SpectatorView(
        kind=match.kind,
        level=second.level,
        names=(first.name, second.name),
        charts=(view.your_chart, view.their_chart),
        turn=None if game.outcome else game.turn,
        winner=game.winner,
        ended_by=view.ended_by,
        rematch_code=rematch_code,
    )
