"""The game that follows a finished one, from its offer to its end.

An offer is the next game itself, in set-up, so whoever offers can hide their boats meanwhile.
Between friends by link there is one offer for each game, and one that is closed stays closed.
"""

from collections.abc import Awaitable, Callable
from enum import StrEnum
from functools import partial
from typing import ClassVar, Literal, TypeAlias

from app.engine import NotAllowed
from app.engine.game import SeatNumber
from app.service.core import DAY, Core, Document, Player, PlayerData, Transaction, keys
from app.service.friends.friendships import has_muted
from app.service.games import Kind, SeatView
from app.service.games.cache import GameCache
from app.service.games.expiry import UNSTARTED_DAYS
from app.service.games.games import Games, new_seat, without
from app.service.games.match import Match

Fate: TypeAlias = Literal["called_off", "declined", "replaced"]
# Called in the commit that deletes an unplayed game, with the other seat and whether it was a no.
ClosingHook: TypeAlias = Callable[[Transaction, Match, SeatNumber, bool], Awaitable[None]]


class Rematch(StrEnum):
    """How it stands, as one player sees it."""

    NONE = "none"  # not in a game of this kind
    POSSIBLE = "possible"
    YOU_OFFERED = "you_offered"
    THEY_OFFERED = "they_offered"
    YOU_DECLINED = "you_declined"
    THEY_DECLINED = "they_declined"
    CALLED_OFF = "called_off"
    AGREED = "agreed"
    PLAYED = "played"
    FRIEND_GONE = "friend_gone"  # they erased their record
    UNWANTED = "unwanted"  # they take no offers from you


class CalledOff(Document):
    """What became of a game that was declined, called off or given a new invitation.

    Its id is the game's. It knows the players only by hashes, and is deleted after 30 days.
    """

    kind: ClassVar[str] = "closed-offer"
    rematch_of: str | None
    declined_by: SeatNumber | None
    closed: float
    told: frozenset[str] = frozenset()  # `_sign` of each player's id, and of the invitation

    def delete_at(self) -> float:
        return self.closed + UNSTARTED_DAYS * DAY


class Rematches:
    def __init__(self, core: Core, cache: GameCache, games: Games) -> None:
        self._documents = core.documents
        self._now = core.now
        self._cache = cache
        self._games = games
        self.when_closed: list[ClosingHook] = []
        core.players.data.append(PlayerData(self._close_offers_of))

    async def state(self, game: SeatView) -> Rematch:
        if not (game.mode.rematch and game.view.winner):
            return Rematch.NONE
        if game.rematch_id and (following := await self._cache.find(game.rematch_id)):
            if following.game.outcome:
                return Rematch.PLAYED
            if following.yet_to_accept is None:
                return Rematch.AGREED
            is_for_you = following.yet_to_accept == game.seat
            return Rematch.THEY_OFFERED if is_for_you else Rematch.YOU_OFFERED
        if game.friend_gone:
            return Rematch.FRIEND_GONE
        if not game.rematch_id or game.kind is Kind.ONE_DEVICE:
            is_unwanted = await self._is_unwanted(await self._cache.get(game.id), game.seat)
            return Rematch.UNWANTED if is_unwanted else Rematch.POSSIBLE
        closed = await self._documents.get(CalledOff, game.rematch_id)
        if closed is None or closed.declined_by is None:
            return Rematch.CALLED_OFF
        return Rematch.YOU_DECLINED if closed.declined_by == game.seat else Rematch.THEY_DECLINED

    async def ask(self, game_id: str, player: Player) -> str:
        """Offer a rematch, or accept the friend's offer. Both get the id of the same game."""

        async def ask(transaction: Transaction) -> str:
            old, seat = await self._cache.read_seat(transaction, game_id, player)
            if not (old.mode.rematch and old.game.outcome):
                raise NotAllowed("no_rematch")
            new = await self._cache.read(transaction, old.rematch_id) if old.rematch_id else None
            if new is None:
                new = await self._game_after(old, seat)
            elif new.game.outcome:
                raise NotAllowed("no_rematch")
            elif new.yet_to_accept == seat:
                new = new._replace(offered_to=None).announced()
            else:
                return new.id
            await self._cache.write(transaction, new)
            await self._cache.write(transaction, old._replace(rematch_id=new.id).announced())
            return new.id

        return await self._documents.transact(ask)

    async def decline(self, game_id: str, player: Player) -> None:
        """Decline the offer that awaits this player's answer, if there is one."""

        async def decline(transaction: Transaction) -> None:
            old, seat = await self._cache.read_seat(transaction, game_id, player)
            new = await self._cache.read(transaction, old.rematch_id) if old.rematch_id else None
            if new and new.yet_to_accept == seat:
                await self._close(transaction, new, seat)

        await self._documents.transact(decline)

    async def call_off(self, game_id: str, player: Player) -> None:
        """Delete a game that has not been played, whether it is a rematch or not."""

        async def call_off(transaction: Transaction) -> None:
            match, seat = await self._cache.read_seat(transaction, game_id, player)
            if not match.is_unplayed:
                raise NotAllowed("wrong_phase", "battle_begun")
            if not match.mode.call_off:
                raise NotAllowed("wrong_phase", "room_keeps_its_duels")
            await self._close(transaction, match, seat)

        await self._documents.transact(call_off)

    async def invite_again(self, game_id: str, player: Player) -> None:
        """Replace the invitation, so that whoever had the old one or its seat can be told."""
        old = await self._cache.get(game_id)
        await self._games.invite_again(game_id, player)
        await self._documents.transact(lambda transaction: self._tell(transaction, old, None))

    async def fate(self, game_id: str, asker: str) -> Fate | None:
        """Why a game is closed to one who had a part in it. `asker` is their id or invitation."""
        closed = await self._documents.get(CalledOff, game_id) if keys.is_game_id(game_id) else None
        if closed is None or _sign(game_id, asker) not in closed.told:
            return None
        if await self._cache.find(game_id):
            return "replaced"
        return "called_off" if closed.declined_by is None else "declined"

    async def game_before(self, closed_id: str, player: Player) -> str | None:
        """The id of the game before a rematch that was declined or called off."""
        if not keys.is_game_id(closed_id):
            return None
        closed = await self._documents.get(CalledOff, closed_id)
        old = await self._cache.find(closed.rematch_of) if closed and closed.rematch_of else None
        return old.id if old and player.id in old.owners else None

    async def _game_after(self, old: Match, asker: SeatNumber) -> Match:
        """The same friends and rules, and the other one fires first."""
        by_link = old.kind is Kind.LINK
        if (
            not all(old.owners)
            or (old.rematch_id and by_link)
            or await self._is_unwanted(old, asker)
        ):
            raise NotAllowed("no_rematch")
        first, second = (new_seat(seat.owner)._replace(name=seat.name) for seat in old.seats)
        new = await self._games.two_player_match(
            (first, second), old.game.rules, 1 - old.game.first, turn_seconds=old.turn_seconds
        )
        return new._replace(
            kind=old.kind,
            holder=None if by_link else 1,  # so a shared device is first passed to player 1
            assistant_allowed=old.assistant_allowed,
            earlier_wins=old.wins,
            rematch_of=old.id,
            offered_to=1 - asker if by_link else None,
        )

    async def _is_unwanted(self, old: Match, asker: SeatNumber) -> bool:
        you, them = old.owners[asker], old.owners[1 - asker]
        return bool(you and them and await has_muted(self._documents, them, you))

    async def _close(
        self, transaction: Transaction, match: Match, by: SeatNumber, is_an_answer: bool = True
    ) -> None:
        await self._cache.write(transaction, without(match, *match.owners))
        if match.rematch_of and (old := await self._cache.read(transaction, match.rematch_of)):
            await self._cache.write(transaction, old.announced())
        is_declined = is_an_answer and by == match.yet_to_accept
        await self._tell(transaction, match, by if is_declined else None)
        for hook in self.when_closed:
            await hook(transaction, match, 1 - by, is_declined)

    async def _tell(
        self, transaction: Transaction, match: Match, declined_by: SeatNumber | None
    ) -> None:
        earlier = await transaction.get(CalledOff, match.id)
        told = [_sign(match.id, asker) for asker in (*match.owners, match.invite) if asker]
        transaction.put(
            CalledOff(
                id=match.id,
                rematch_of=match.rematch_of,
                declined_by=declined_by,
                closed=self._now(),
                told=frozenset(told).union(earlier.told if earlier else ()),
            )
        )

    async def _close_offers_of(self, player_id: str) -> None:
        """Close a player's offers, so that nobody waits for one who has erased their record."""

        async def close(game_id: str, transaction: Transaction) -> None:
            match = await self._cache.read(transaction, game_id)
            if match and match.yet_to_accept is not None and player_id in match.owners:
                seat = match.owners.index(player_id)
                await self._close(transaction, match, seat, is_an_answer=False)

        for game_id in await self._cache.lists.unbegun_by_link(player_id):
            await self._documents.transact(partial(close, game_id))


def _sign(game_id: str, asker: str) -> str:
    """A hash that recognises the asker, and can outlive an erasure since it names nobody."""
    return keys.game_id_from(game_id, asker)
