"""What Master remembers of each player's finished games against Hop, at any level."""

import time
from contextlib import suppress
from typing import ClassVar, NamedTuple

from pydantic import Field

from app.engine.grid import grid_of
from app.engine.rules import Rules
from app.hop import Habit, Level, Memory, merge_memories, noticed, recall, remember
from app.service.documents import Document, Documents, Transaction
from app.service.errors import NotFound
from app.service.events import Events
from app.service.games.cache import GameCache
from app.service.games.expiry import DAY
from app.service.games.match import Match
from app.service.players import Player, PlayerData, Players
from app.service.scheduler import Scheduler
from app.service.views import Kind, SeatView

MOST_LAKES = 4
_MOST_REMARKS = 10
_MAY_BE_PENDING = 3  # of a player's newest games
_KEPT_DAYS = 400  # as long as a browser keeps an unused cookie
_FOLLOWER = "habits"


class Lake(NamedTuple):
    """All rule sets on one size of lake share a memory."""

    width: int
    height: int
    memory: str  # see `app.hop.memory`


class PlayerHabits(Document):
    """Its id is the player's."""

    kind: ClassVar[str] = "habits"
    switched_on: bool = True
    lakes: tuple[Lake, ...] = ()  # the last played on comes last
    remarks: dict[str, Habit] = Field(default_factory=dict)  # by game, oldest first
    last_game: float = 0  # when the newest remembered game ended
    expires: float = 0

    def due(self) -> float:
        return self.expires

    def memory(self, width: int, height: int) -> bytes:
        found = (lake.memory for lake in self.lakes if lake[:2] == (width, height))
        return next(found, "").encode()

    def with_memory(self, width: int, height: int, memory: bytes) -> "PlayerHabits":
        others = [lake for lake in self.lakes if lake[:2] != (width, height)]
        return self.but(lakes=[*others, Lake(width, height, memory.decode())][-MOST_LAKES:])

    def with_remarks(self, remarks: dict[str, Habit]) -> "PlayerHabits":
        return self.but(remarks=dict([*(self.remarks | remarks).items()][-_MOST_REMARKS:]))

    def followed_by(self, newer: "PlayerHabits") -> "PlayerHabits":
        merged = self.but(last_game=newer.last_game, expires=newer.expires)
        merged = merged.with_remarks(newer.remarks)
        for width, height, memory in newer.lakes:
            both = merge_memories(self.memory(width, height), memory.encode())
            merged = merged.with_memory(width, height, both)
        return merged

    def recalled(self) -> list[Memory]:
        """The last lake played on comes first."""
        return [recall(text.encode(), grid_of(w, h)) for w, h, text in reversed(self.lakes)]


class Habits:
    def __init__(
        self,
        documents: Documents,
        cache: GameCache,
        scheduler: Scheduler,
        events: Events,
        players: Players,
        keep_days: float | None,
    ) -> None:
        """A host's `keep_days` for games limits what is learnt from them too."""
        self._documents = documents
        self._cache = cache
        self._events = events
        self._kept_days = min(keep_days or _KEPT_DAYS, _KEPT_DAYS)
        events.on_game_end(_FOLLOWER, _is_worth_remembering, self._learn)
        players.data.append(PlayerData(self._erase, self._merge))
        scheduler.when_due(PlayerHabits, _expire)

    async def of(self, player_id: str) -> PlayerHabits:
        """With any game that has only just ended, which a quick rematch would otherwise miss."""
        for listing in reversed(await self._cache.listings(player_id, _MAY_BE_PENDING)):
            if listing.kind is Kind.HOP and listing.phase == "over":
                await self._events.settle(listing.game_id, _FOLLOWER)
        return await self._documents.get(PlayerHabits, player_id) or PlayerHabits(id=player_id)

    async def memory(self, player_id: str, rules: Rules) -> bytes:
        return (await self.of(player_id)).memory(rules.width, rules.height)

    async def remark(self, player: Player, game: SeatView) -> Habit | None:
        """What Master noticed in this finished game."""
        if game.level is not Level.MASTER:
            return None
        return (await self.of(player.id)).remarks.get(game.id)

    async def switch(self, player: Player, on: bool) -> None:
        """Switching off forgets everything."""

        def switched(habits: PlayerHabits) -> PlayerHabits:
            if habits.switched_on == on:
                return habits
            return PlayerHabits(id=player.id, switched_on=on, expires=_in_days(_KEPT_DAYS))

        await self.of(player.id)  # a game counts by how the switch stood when it ended
        await self._documents.update(PlayerHabits(id=player.id), switched)
        if not on:
            await self._forget_in_open_games(player.id)

    async def _learn(self, transaction: Transaction, match: Match) -> None:
        (you, hop), game = match.seats, match.game
        if you.owner is None:
            return
        habits = await transaction.get(PlayerHabits, you.owner) or PlayerHabits(id=you.owner)
        if not habits.switched_on:
            transaction.put(habits.but(expires=_in_days(_KEPT_DAYS)))
            return
        size, fleet, shots = (game.rules.width, game.rules.height), game.layouts[0], game.charts[0]
        before = habits.memory(*size)
        # A backlog of events comes in any order, and a later game is not one seen "before".
        in_order = match.moved >= habits.last_game
        if in_order and hop.level is Level.MASTER and (habit := noticed(before, fleet, shots)):
            habits = habits.with_remarks({match.id: habit})
        habits = habits.with_memory(*size, remember(before, fleet, shots))
        last_game = max(habits.last_game, match.moved)
        transaction.put(habits.but(last_game=last_game, expires=_in_days(self._kept_days)))

    async def _erase(self, player_id: str) -> None:
        """The switch stays as it is."""

        async def erase(transaction: Transaction) -> None:
            habits = await transaction.get(PlayerHabits, player_id)
            if habits and habits.switched_on:
                transaction.delete(habits)

        await self._documents.transact(erase)
        await self._forget_in_open_games(player_id)

    async def _merge(self, source_id: str, target_id: str) -> None:
        """If either had switched it off, it is off."""

        async def merge(transaction: Transaction) -> None:
            if not (source := await transaction.get(PlayerHabits, source_id)):
                return
            target = await transaction.get(PlayerHabits, target_id) or PlayerHabits(id=target_id)
            older, newer = sorted((source, target), key=lambda habits: habits.last_game)
            off = [habits for habits in (older, newer) if not habits.switched_on]
            transaction.put((off[-1] if off else older.followed_by(newer)).but(id=target_id))
            transaction.delete(source)

        await self._documents.transact(merge)

    async def _forget_in_open_games(self, player_id: str) -> None:
        async def forget(match: Match) -> Match:
            hop = match.seats[1]
            return match.with_seat(1, hop._replace(memory=b"")) if hop.memory else match

        for listing in await self._cache.listings(player_id):
            if listing.level is Level.MASTER and listing.phase != "over":
                with suppress(NotFound):
                    await self._cache.change(listing.game_id, forget)


def _is_worth_remembering(match: Match) -> bool:
    """A seat that only its own token opens belongs to nobody who could come back."""
    you = match.seats[0]
    return match.kind is Kind.HOP and all(match.game.ready) and you.owner != you.token_hash


def _in_days(days: float) -> float:
    return time.time() + days * DAY


async def _expire(transaction: Transaction, habits: PlayerHabits) -> None:
    transaction.delete(habits)
