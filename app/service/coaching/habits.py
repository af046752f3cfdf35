"""What Master remembers of each player's finished games against Hop, at any level."""

from functools import partial
from typing import ClassVar, NamedTuple

from pydantic import Field

from app.engine import Rules
from app.engine.grid import grid_of
from app.hop import Habit, Level, Memory, merge_memories, noticed, recall, remember
from app.service.core import Core, Document, Player, PlayerData, Transaction
from app.service.core.batches import transact_each
from app.service.games import Kind, SeatView
from app.service.games.cache import GameCache
from app.service.games.match import Match

MOST_LAKES = 4
_MOST_REMARKS = 10
_MAY_BE_PENDING = 3  # of a player's newest games
_FOLLOWER = "habits"


class LakeMemory(NamedTuple):
    """All rule sets on one size of lake share a memory."""

    width: int
    height: int
    memory: str  # see `app.hop.memory`


class PlayerHabits(Document):
    """Master's memory of each lake, his last remarks and the player's switch for it.

    Its id is the player's. It is deleted 400 days after their last game, and erasing the record
    clears the memory.
    """

    kind: ClassVar[str] = "habits"
    switched_on: bool = True
    lakes: tuple[LakeMemory, ...] = ()  # the last played on comes last
    remarks: dict[str, Habit] = Field(default_factory=dict)  # by game, oldest first
    last_game: float = 0  # when the newest remembered game ended
    expires: float = 0

    def delete_at(self) -> float:
        return self.expires

    def memory(self, width: int, height: int) -> bytes:
        found = (lake.memory for lake in self.lakes if lake[:2] == (width, height))
        return next(found, "").encode()

    def with_memory(self, width: int, height: int, memory: bytes) -> "PlayerHabits":
        others = [lake for lake in self.lakes if lake[:2] != (width, height)]
        return self.replace(
            lakes=[*others, LakeMemory(width, height, memory.decode())][-MOST_LAKES:]
        )

    def with_remarks(self, remarks: dict[str, Habit]) -> "PlayerHabits":
        return self.replace(remarks=dict([*(self.remarks | remarks).items()][-_MOST_REMARKS:]))

    def merged_with(self, other: "PlayerHabits") -> "PlayerHabits":
        """Both memories, the newer last. If either had switched it off, it is off."""
        older, newer = sorted((self, other), key=lambda habits: habits.last_game)
        if not (older.switched_on and newer.switched_on):
            return older if newer.switched_on else newer
        merged = older.replace(last_game=newer.last_game, expires=newer.expires)
        merged = merged.with_remarks(newer.remarks)
        for width, height, memory in newer.lakes:
            both = merge_memories(older.memory(width, height), memory.encode())
            merged = merged.with_memory(width, height, both)
        return merged

    def recalled(self) -> list[Memory]:
        """The last lake played on comes first."""
        return [recall(text.encode(), grid_of(w, h)) for w, h, text in reversed(self.lakes)]


class Habits:
    def __init__(self, core: Core, cache: GameCache) -> None:
        self._expiry = core.personal_data_expiry
        self._documents = core.documents
        self._cache = cache
        cache.events.on_game_end(_FOLLOWER, _is_worth_remembering, self._learn)
        merge = partial(core.documents.merge, PlayerHabits, PlayerHabits.merged_with)
        core.players.data.append(PlayerData(self._erase, merge))

    async def of(self, player_id: str) -> PlayerHabits:
        """The player's habits, with any game that has only just ended, for a quick rematch."""
        for listing in reversed(await self._cache.lists.newest(player_id, _MAY_BE_PENDING)):
            if listing.kind is Kind.HOP and listing.phase == "over":
                await self._cache.events.settle(listing.game_id, _FOLLOWER)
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
            return PlayerHabits(id=player.id, switched_on=on, expires=self._expiry())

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
            transaction.put(habits.replace(expires=self._expiry()))
            return
        size, fleet, shots = (game.rules.width, game.rules.height), game.layouts[0], game.charts[0]
        before = habits.memory(*size)
        # A backlog of events comes in any order, and a later game is not one seen "before".
        in_order = match.moved >= habits.last_game
        if in_order and hop.level is Level.MASTER and (habit := noticed(before, fleet, shots)):
            habits = habits.with_remarks({match.id: habit})
        habits = habits.with_memory(*size, remember(before, fleet, shots))
        last_game = max(habits.last_game, match.moved)
        transaction.put(habits.replace(last_game=last_game, expires=self._expiry()))

    async def _erase(self, player_id: str) -> None:
        """The switch stays as it is."""
        await self._documents.edit(PlayerHabits, player_id, lambda h: None if h.switched_on else h)
        await self._forget_in_open_games(player_id)

    async def _forget_in_open_games(self, player_id: str) -> None:
        async def forget(transaction: Transaction, game_id: str) -> None:
            match = await self._cache.read(transaction, game_id)
            if match and match.seats[1].memory:
                await self._cache.write(transaction, match.with_marks(1, memory=b""))

        games = await self._cache.lists.unfinished(player_id)
        masters = [game.game_id for game in games if game.level is Level.MASTER]
        await transact_each(self._documents, masters, forget)


def _is_worth_remembering(match: Match) -> bool:
    """Whether it was a battle against Hop by a player who could come back: not a lone token."""
    you = match.seats[0]
    return match.kind is Kind.HOP and all(match.game.ready) and you.owner != you.token_hash
