"""A store that lasts as long as the process."""

from collections import OrderedDict
from collections.abc import AsyncIterator
from itertools import islice

from app.service.stores.base import SWEEP_BATCH, Cutoffs, Write

MOST_GAMES = 50_000


class MemoryStore:
    """At its limit, a new game pushes out the one that has gone longest without a change."""

    copies_stay_fresh = False  # any write may push another game out
    relay = None

    def __init__(self, most_games: int = MOST_GAMES) -> None:
        self._most_games = most_games
        self._games: OrderedDict[str, Write] = OrderedDict()  # longest unchanged first
        self._lists: dict[str, dict[str, bytes]] = {}  # by owner, then game; oldest line first

    async def load(self, game_id: str) -> bytes | None:
        stored = self._games.get(game_id)
        return stored.record if stored else None

    async def save(self, write: Write, replaces: bytes | None) -> bool:
        if await self.load(write.game_id) != replaces:
            return False
        if write.lines is None:
            stored = self._games.pop(write.game_id, write)
            write = write._replace(lines=stored.lines)
        else:
            self._drop(write.game_id)
            for owner, line in write.lines.items():
                self._lists.setdefault(owner, {})[write.game_id] = line
        self._games[write.game_id] = write
        if len(self._games) > self._most_games:
            self._drop(next(iter(self._games)))
        return True

    async def delete(self, game_id: str, replaces: bytes) -> bool:
        if await self.load(game_id) != replaces:
            return False
        self._drop(game_id)
        return True

    async def lines(self, owner: str, most: int | None) -> list[bytes]:
        return list(islice(reversed(self._lists.get(owner, {}).values()), most))

    async def unlist(self, owner: str, game_id: str) -> None:
        self._unlist(owner, game_id)

    async def sweep(self, cutoffs: Cutoffs) -> AsyncIterator[list[str]]:
        while expired := self._some_expired(cutoffs):
            for game_id in expired:
                self._drop(game_id)
            yield expired

    async def check(self) -> None:
        """Memory is always there."""

    async def close(self) -> None:
        """Nothing is held but memory."""

    def _some_expired(self, cutoffs: Cutoffs) -> list[str]:
        expired = (
            game.game_id
            for game in self._games.values()
            if game.updated < (cutoffs.started if game.started else cutoffs.unstarted)
        )
        return list(islice(expired, SWEEP_BATCH))

    def _drop(self, game_id: str) -> None:
        if stored := self._games.pop(game_id, None):
            for owner in stored.lines or ():
                self._unlist(owner, game_id)

    def _unlist(self, owner: str, game_id: str) -> None:
        lines = self._lists.get(owner, {})
        if lines.pop(game_id, None) is not None and not lines:
            del self._lists[owner]
