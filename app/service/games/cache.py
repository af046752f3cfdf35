"""Live games: memory in front of the store."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import TTLCache

from app.engine import Refusal
from app.engine.game import SeatNumber
from app.service.core import Core, NotFound, Player, Transaction, keys
from app.service.core.documents import MOST_ATTEMPTS, id_in
from app.service.games import codec
from app.service.games.codec import Saved
from app.service.games.events import Events
from app.service.games.interning import with_shared_moves
from app.service.games.lists import Lists, all_entries, line_entries, no_entries
from app.service.games.match import Match
from app.service.games.totals import (
    add_to_totals,
    recount_without,
    summarise,
    totals_in,
    totals_key,
)
from app.service.games.views import Listing
from app.storage import ABSENT, Delete, Entry, Put, Stored, StoreFailed

log = logging.getLogger(__name__)

MOST_LIVE_GAMES = 10_000
MOST_FINISHED_GAMES = 1_000  # kept apart, or they would soon outnumber the live ones tenfold
IDLE_SECONDS = 15 * 60  # without a write, after which a game leaves memory
_EVICT_EVERY = 60
# Indexes. A tap leaves them alone, so a score may be older than the last write.
STARTED, UNSTARTED = "games/started", "games/unstarted"
CLOCKS = "games/clocks"  # by a running time no later than the turn's end


class _Copy(NamedTuple):
    saved: Saved
    version: int  # the store's


def game_key(game_id: str) -> str:
    return f"game/{game_id}"


class GameCache:
    def __init__(self, core: Core, most_games: int = MOST_LIVE_GAMES) -> None:
        self._core = core
        self._store = core.store
        self._copies: TTLCache[str, _Copy] = TTLCache(most_games, IDLE_SECONDS)
        self._finished: TTLCache[str, _Copy] = TTLCache(MOST_FINISHED_GAMES, IDLE_SECONDS)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.lists = Lists(core.store)
        self.events = Events(core, self.read)
        core.scheduler.every(_EVICT_EVERY, self._evict_idle)
        if not core.store.shared:
            core.store.listen(self._drop_stale_copy)

    def __len__(self) -> int:
        return len(self._copies) + len(self._finished)

    async def get(self, game_id: str) -> Match:
        """The current match, never a stale copy. Raises `NotFound` or `Unavailable`."""
        copy = None if self._store.may_change_unheard(game_key(game_id)) else self._cached(game_id)
        return (copy or await self._load(game_id)).saved.match

    async def find(self, game_id: str) -> Match | None:
        """The current match, or None if it is gone or damaged."""
        with suppress(NotFound):
            return await self.get(game_id)
        return None

    async def add(self, match: Match) -> Match:
        """Store a new match. If its id is already taken, return the match that has it."""
        return await self._save(match, None) or await self.get(match.id)

    async def change(self, game_id: str, edit: Callable[[Match], Awaitable[Match]]) -> Match:
        """Apply an edit, one at a time for each game, and store the result before returning it.

        `edit` runs again if another server wrote first. If it raises, or returns the very match
        that it was given, nothing is written. A match that nobody owns any longer is deleted.
        """
        async with self._locks.setdefault(game_id, asyncio.Lock()):
            # The copy may be stale, but then its write fails. So most taps need no read here.
            copy = self._cached(game_id) or await self._load(game_id)
            for _ in range(MOST_ATTEMPTS):
                try:
                    match = await edit(copy.saved.match)
                except Refusal:
                    if await self._is_current(copy):
                        raise
                else:
                    if match is not copy.saved.match:
                        if stored := await self._save(match, copy):
                            return stored
                    elif await self._is_current(copy):
                        return match
                copy = await self._load(game_id)
        raise StoreFailed("too_many_writers")

    async def read(self, transaction: Transaction, game_id: str) -> Match | None:
        """The match as this transaction has it, or None if it is gone or damaged."""
        if stored := await transaction.read(game_key(game_id)):
            with suppress(codec.Damaged):
                return self._decode(game_id, stored).match
        return None

    async def read_seat(
        self, transaction: Transaction, game_id: str, player: Player
    ) -> tuple[Match, SeatNumber]:
        """Like `read`, for something that a player asks. Raises `NotFound` for a stranger."""
        match = await self.read(transaction, game_id) if keys.is_game_id(game_id) else None
        if match is None:
            raise NotFound("unknown_game")
        return match, match.seat_of(await self.as_seated(match, player))

    async def as_seated(self, match: Match, player: Player) -> Player:
        """The player under the id that this game knows, which differs while devices are linked."""
        if not match.seats_player(player.id):
            for alias in await self._core.players.aliases(player):
                if alias in match.owners:
                    return Player(alias, player.secret)
        return player

    async def write(self, transaction: Transaction, match: Match) -> None:
        """Store a new match, or a changed copy of one that `read` gave."""
        earlier = None
        if match.revision and (stored := await transaction.read(game_key(match.id))):
            earlier = _Copy(self._decode(match.id, stored), stored.version)
        saved = await self._stage(transaction, match, earlier)
        for owner, game in _newly_counted(saved.match, earlier).items():
            await add_to_totals(transaction, self.lists, owner, game.rules, whole=summarise([game]))

    async def hand_over(
        self, transaction: Transaction, match: Match, seat: SeatNumber, new_owner: str
    ) -> None:
        """Give a seat to another player. If the game is over, it leaves the old one's totals."""
        if old_owner := match.owners[seat]:
            await recount_without(transaction, self.lists, old_owner, match.listings()[old_owner])
        await self.write(transaction, match.with_marks(seat, owner=new_owner))

    async def renew_clock(self, game_id: str) -> None:
        """Move a game to its place in `CLOCKS`. If someone writes first, it is just due again."""
        (match, record), version = await self._load(game_id)
        if match.turn_ends:
            entries = {CLOCKS: Entry(match.turn_ends)}
            await self._store.commit([Put(game_key(game_id), version, record, entries)])

    def _cached(self, game_id: str) -> _Copy | None:
        try:
            return self._copies[game_id]  # much quicker than its `get`
        except KeyError:
            return self._finished.get(game_id)

    async def _evict_idle(self) -> None:
        self._copies.expire()
        self._finished.expire()

    async def _is_current(self, copy: _Copy) -> bool:
        if not self._store.may_change_unheard(key := game_key(copy.saved.match.id)):
            return True
        return await self._store.versions([key]) == [copy.version]

    async def _load(self, game_id: str) -> _Copy:
        stored = await self._store.get(game_key(game_id)) if keys.is_game_id(game_id) else None
        if stored is None:
            self._forget(game_id)
            raise NotFound("unknown_game")
        try:
            return self._remember(self._decode(game_id, stored), stored.version)
        except codec.Damaged:
            raise NotFound("damaged_game") from None

    def _decode(self, game_id: str, stored: Stored) -> Saved:
        copy = self._cached(game_id)
        known = copy.saved if copy else None
        if known and known.record == stored.body:
            return known
        try:
            match = codec.read_match(stored.body, known)
            if match.id != game_id:
                raise codec.Damaged
        except codec.TooNew:
            raise StoreFailed("saved_by_newer_version") from None
        except codec.Damaged:
            log.error("The record of game %s is damaged.", game_id)
            raise
        return Saved(with_shared_moves(match, known.match if known else None), stored.body)

    async def _save(self, match: Match, earlier: _Copy | None) -> Match | None:
        staged = Transaction(self._store)  # committed here, since the cache needs the new version
        saved, changes = await self._stage(staged, match, earlier), staged.changes
        if counted := _newly_counted(saved.match, earlier):
            version = await self._commit_counting(changes, counted)
        else:
            version = await self._store.commit(changes)
        if version is None:
            return None
        if isinstance(changes[0], Put):
            self._remember(saved, version)
        return saved.match

    async def _commit_counting(
        self, changes: list[Put | Delete], counted: dict[str, Listing]
    ) -> int | None:
        """Commit a game's end with its players' totals.

        One player's games end in turn, since many at once would keep failing each other's commits.
        """
        async with AsyncExitStack() as held:
            for owner, game in sorted(counted.items()):
                await held.enter_async_context(self._locks.setdefault(owner, asyncio.Lock()))
                stored = await self._store.get(totals_key(owner, game.rules))
                totals = await totals_in(stored, self.lists, owner, game.rules)
                changes = [*changes, totals.plus(whole=summarise([game])).replacing(stored)]
            return await self._store.commit(changes)

    async def _stage(self, transaction: Transaction, match: Match, earlier: _Copy | None) -> Saved:
        """Write the match's record, and then whatever its followers add."""
        key, version = game_key(match.id), earlier.version if earlier else ABSENT
        if not any(match.owners):
            transaction.write(Delete(key, version))
            return Saved(match, b"")
        before = earlier.saved.match if earlier else None
        running_time = await self._core.running_clock.now() if match.turn_seconds else 0.0
        match = with_shared_moves(match, before).stamped(before, self._core.now(), running_time)
        record = codec.write_match(match, earlier.saved if earlier else None)
        transaction.write(Put(key, version, record, _entries(match, before)))
        await self.events.changed(transaction, before, match)
        return Saved(match, record)

    def _remember(self, saved: Saved, version: int) -> _Copy:
        copy, game_id = _Copy(saved, version), saved.match.id
        if saved.match.game.outcome:
            self._forget(game_id)
            self._finished[game_id] = copy
        else:
            self._copies[game_id] = copy
        return copy

    def _forget(self, game_id: str) -> None:
        try:
            del self._copies[game_id]
        except KeyError:
            self._finished.pop(game_id, None)

    def _drop_stale_copy(self, key: str, _version: int) -> None:
        if key.startswith("game/"):
            self._forget(id_in(key))


def _entries(match: Match, before: Match | None) -> dict[str, Entry | None]:
    """Only those that change. Against Hop, a tap changes none."""
    entries: dict[str, Entry | None] = {}
    if bool(match.turn_ends) != bool(before and before.turn_ends):
        entries[CLOCKS] = None if match.turn_ends is None else Entry(match.turn_ends)
    if before and match.listing_key() == before.listing_key():
        return entries
    phase, entries_of = match.game.phase, line_entries
    if not before or phase == "over" or (before.game.phase, before.owners) != (phase, match.owners):
        started, since, entries_of = phase != "setup", Entry(match.updated), all_entries
        entries |= {STARTED: since if started else None, UNSTARTED: None if started else since}
    for owner in before.owners if before else ():
        if owner and owner not in match.owners:
            entries |= no_entries(owner)
    for owner, listing in match.listings().items():
        entries |= entries_of(owner, listing, codec.write_listing(listing))
    return entries


def _newly_counted(match: Match, earlier: _Copy | None) -> dict[str, Listing]:
    """By owner, the lines that this write adds to their totals."""
    if not match.game.outcome:
        return {}
    before = earlier.saved.match if earlier else None
    counted = before.owners if before and before.game.outcome else ()
    if all(owner in counted for owner in match.owners):
        return {}
    lines = match.listings().items()
    return {owner: game for owner, game in lines if owner not in counted and game.is_won_or_lost}
