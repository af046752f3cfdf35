"""Live games: memory in front of the store."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from app.service import keys, records
from app.service.errors import Unavailable, damaged_game, no_such_game, store_unavailable
from app.service.match import Match
from app.service.records import Saved
from app.service.sharing import with_shared_moves
from app.service.stores.base import Cutoffs, Store, Write
from app.service.table import Listing

log = logging.getLogger(__name__)

MOST_LIVE_GAMES = 20_000
_MOST_ATTEMPTS = 25  # each lost attempt means that another server's write went through


class LiveGames:
    def __init__(self, store: Store, most_games: int = MOST_LIVE_GAMES) -> None:
        self._store = store
        self._most_games = most_games
        self._games: OrderedDict[str, tuple[Saved, float]] = OrderedDict()  # longest idle first
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # Told the id and the new version after each write; None for a deletion.
        self.on_change: Callable[[str, int | None], None] = lambda game_id, version: None

    def __len__(self) -> int:
        return len(self._games)

    async def get(self, game_id: str) -> Match:
        """The current match, never a stale copy. Raises `NotFound` or `Unavailable`."""
        return (await self._current(game_id)).match

    async def add(self, match: Match) -> Match:
        """Store a new match. If its id is already taken, return the match that has it."""
        return await self._save(match, None) or await self.get(match.id)

    async def change(self, game_id: str, edit: Callable[[Match], Awaitable[Match]]) -> Match:
        """Apply an edit, one at a time for each game, and store the result before returning it.

        `edit` runs again if another server wrote first. If it raises, or returns the very match
        that it was given, nothing is written. A match that nobody owns any longer is deleted.
        """
        async with self._locks.setdefault(game_id, asyncio.Lock()):
            for _ in range(_MOST_ATTEMPTS):
                earlier = await self._current(game_id)
                match = await edit(earlier.match)
                if match is earlier.match:
                    return match
                keep = self._save if any(_owners(match)) else self._delete
                if stored := await keep(match, earlier):
                    return stored
                self._games.pop(game_id, None)
        raise store_unavailable("Too much is happening in this game at once. Try again.")

    async def listings(self, owner: str, most: int | None = None) -> list[Listing]:
        """Newest first. A line that cannot be read is left out."""
        listings = []
        for line in await self._store.lines(owner, most):
            with suppress(records.Damaged, records.TooNew):
                listings.append(records.read_listing(line))
        return listings

    async def unlist(self, owner: str, game_id: str) -> None:
        """Take a game off one list without reading it, for when it cannot be read."""
        await self._store.unlist(owner, game_id)

    def evict_idle(self, seconds: float) -> None:
        cutoff = time.monotonic() - seconds
        while self._games and next(iter(self._games.values()))[1] <= cutoff:
            self._games.popitem(last=False)

    async def expire(self, cutoffs: Cutoffs) -> None:
        async for game_ids in self._store.sweep(cutoffs):
            for game_id in game_ids:
                self._forget(game_id)
            await asyncio.sleep(0)  # let play go on between batches

    async def _current(self, game_id: str) -> Saved:
        live = self._games.get(game_id)
        saved = live[0] if live else None
        if saved is None or not self._store.copies_stay_fresh:
            saved = await self._load(game_id, saved)
        self._remember(saved)
        return saved

    async def _load(self, game_id: str, known: Saved | None) -> Saved:
        record = await self._store.load(game_id) if keys.is_game_id(game_id) else None
        if record is None:
            self._games.pop(game_id, None)
            raise no_such_game()
        if known and known.record == record:
            return known
        match = _read(game_id, record, known)
        return Saved(with_shared_moves(match, known.match if known else None), record)

    async def _save(self, match: Match, earlier: Saved | None) -> Match | None:
        match = with_shared_moves(match, earlier.match if earlier else None)
        match = match._replace(updated=time.time(), revision=match.revision + 1)
        record = records.write_match(match, earlier)
        started = match.game.phase != "setup"
        lines = None if earlier and _standing(match) == _standing(earlier.match) else _lines(match)
        write = Write(match.id, record, match.version, match.updated, started, lines)
        if not await self._store.save(write, earlier.record if earlier else None):
            return None
        self._remember(Saved(match, record))
        self.on_change(match.id, match.version)
        return match

    async def _delete(self, match: Match, earlier: Saved) -> Match | None:
        if not await self._store.delete(match.id, earlier.record):
            return None
        self._forget(match.id)
        return match

    def _remember(self, saved: Saved) -> None:
        game_id = saved.match.id
        self._games[game_id] = saved, time.monotonic()
        self._games.move_to_end(game_id)
        if len(self._games) > self._most_games:
            self._games.popitem(last=False)

    def _forget(self, game_id: str) -> None:
        self._games.pop(game_id, None)
        self.on_change(game_id, None)


def _read(game_id: str, record: bytes, known: Saved | None) -> Match:
    try:
        match = records.read_match(record, known)
    except records.TooNew:
        raise _too_new() from None
    except records.Damaged:
        match = None
    if match is None or match.id != game_id:
        log.error("The record of game %s is damaged.", game_id)
        raise damaged_game()
    return match


def _too_new() -> Unavailable:
    return store_unavailable("This game was saved by a newer version of Sea Battle.")


def _owners(match: Match) -> tuple[str | None, str | None]:
    return match.seats[0].owner, match.seats[1].owner


def _standing(match: Match) -> object:
    """The lines in the players' lists are rewritten when this changes, and not at every move."""
    return match.game.phase, match.joined, _owners(match)


def _lines(match: Match) -> dict[str, bytes]:
    return {owner: records.write_listing(line) for owner, line in match.listings().items()}
