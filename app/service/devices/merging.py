"""Making one player of two.

One commit moves the devices and stores a `Merge`. Its sweeps then move all else. Each step of a
sweep is a commit that may be repeated, so a crash or a second server does no harm.
"""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from app.engine import Ending, NotAllowed
from app.service.core import DAY, Core, Document, Transaction
from app.service.core.batches import BATCH, transact_each
from app.service.core.documents import id_in
from app.service.core.players import merges_into_index, removed_from_index
from app.service.devices.keyring import MOST_CODES, Keyring, Recovery, assign, without_codes
from app.service.games import Listing
from app.service.games.cache import GameCache
from app.service.games.games import without
from app.service.games.lists import all_entries, games_of_index, listing_in, no_entries
from app.service.games.match import Match
from app.service.games.totals import add_to_totals, summarise
from app.storage import Entry, Hit, Put

# Seconds between sweeps. The later ones catch what a request that was under way made afterwards.
PAUSES = (1, 2, 5, 20, 60, 600)
_MOVED_AT_ONCE = 10  # unfinished games, which then never go missing for a moment
_RECENT_SECONDS = 3 * DAY  # longer than a date is today anywhere


class Merge(Document):
    """A merge that is under way. Its id is that of the player who leaves.

    It is deleted after its last sweep, some twelve minutes later.
    """

    kind: ClassVar[str] = "merge"
    into: str
    sweeps: int = 0
    next_sweep: float = 0.0

    def entries(self) -> Mapping[str, Entry]:
        return {merges_into_index(self.into): Entry(self.sweeps)}

    def due(self) -> float:
        return self.next_sweep


class Merging:
    def __init__(self, core: Core, cache: GameCache) -> None:
        self._core = core
        self._documents = core.documents
        self._cache = cache
        core.scheduler.when_due(Merge, self._sweep)

    async def begin(self, transaction: Transaction, leaving: Keyring, staying: Keyring) -> Keyring:
        """The keyring of both, for the caller to store."""
        for game in (await self.require_apart(leaving.id, staying.id))[:_MOVED_AT_ONCE]:
            await self._move_game(transaction, game.game_id, leaving.id, staying.id)
        for device in leaving.devices:
            await assign(transaction, device.id, staying.id, self._core.now())
        for recovery in await transaction.get_many(Recovery, (c.hash for c in leaving.codes)):
            transaction.put(recovery.replace(player=staying.id))
        for earlier in await self.merges_into(transaction, leaving.id):
            transaction.put(earlier.replace(into=staying.id))
        transaction.put(Merge(id=leaving.id, into=staying.id))
        transaction.delete(leaving)
        both = staying.replace(
            devices=staying.devices + leaving.devices, codes=staying.codes + leaving.codes
        )
        return await without_codes(transaction, both, keep=MOST_CODES)

    async def require_apart(self, leaving: str, staying: str) -> list[Listing]:
        """Refuse if they face each other. It gives the leaver's unfinished games, newest first."""
        theirs = {game.game_id for game in await self._cache.lists.unfinished(staying)}
        unfinished = await self._cache.lists.unfinished(leaving)
        if any(game.game_id in theirs for game in unfinished):
            raise NotAllowed("facing_each_other")
        return sorted(unfinished, key=lambda game: -game.at)

    async def merges_into(self, transaction: Transaction, player_id: str) -> list[Merge]:
        return await transaction.listed(Merge, merges_into_index(player_id))

    async def is_under_way(self, player_id: str) -> bool:
        """Until the first sweep is done."""
        return bool(await self._documents.count(merges_into_index(player_id), high=0))

    async def _sweep(self, transaction: Transaction, merge: Merge) -> None:
        """Move all that the leaver has, beginning with what they may be using now.

        Live games go before the features' data, so that an ending credits the stayer.
        """
        leaving, staying = merge.id, merge.into
        move = partial(self._move_game, leaving=leaving, staying=staying)
        await transact_each(self._documents, await self._live_games(leaving), move)
        await self._core.players.merge(leaving, staying)
        index, move_line = games_of_index(leaving), partial(self._move_line, merge)
        while hits := await self._documents.scan(index, most=BATCH, descending=True):
            await transact_each(self._documents, hits, move_line)
        for hit in await self._documents.scan(removed_from_index(leaving)):
            retire = partial(assign, device_id=id_in(hit.key), player_id=staying, removed=True)
            await self._documents.transact(partial(retire, now=self._core.now()))
        if merge.sweeps < len(PAUSES):
            next_sweep = self._core.now() + PAUSES[merge.sweeps]
            transaction.put(merge.replace(sweeps=merge.sweeps + 1, next_sweep=next_sweep))
        else:
            transaction.delete(merge)

    async def _live_games(self, player_id: str) -> list[str]:
        """Those that are unfinished, or that a feature such as the daily lake may still lead to."""
        lists = self._cache.lists
        recent = await lists.newest(player_id, since=self._core.now() - _RECENT_SECONDS)
        live = [*await lists.unfinished(player_id), *(game for game in recent if game.mode.feature)]
        return list(dict.fromkeys(game.game_id for game in live))

    async def _move_game(
        self, transaction: Transaction, game_id: str, leaving: str, staying: str
    ) -> bool:
        """False if the game is gone or damaged."""
        match = await self._cache.read(transaction, game_id)
        if match and leaving in match.owners:
            await self._cache.write(transaction, _handed_over(match, leaving, staying))
        return match is not None

    async def _move_line(self, merge: Merge, transaction: Transaction, hit: Hit) -> None:
        """Move a game, or if it is damaged its line alone, which still counts."""
        leaving, staying = merge.id, merge.into
        if await self._move_game(transaction, id_in(hit.key), leaving, staying):
            return
        damaged = await transaction.read(hit.key)
        # Looked for after that read, so that two sweeps cannot both count it.
        if not damaged or hit not in await self._documents.scan(
            games_of_index(leaving), hit.score, hit.score
        ):
            return
        entries = no_entries(leaving) | {games_of_index(staying): Entry(hit.score, hit.value)}
        if game := listing_in(hit):
            entries |= all_entries(staying, game, hit.value)
            if game.is_won_or_lost:
                lists, summary = self._cache.lists, summarise([game])
                await add_to_totals(transaction, lists, staying, game.rules, whole=summary)
        transaction.write(Put(hit.key, damaged.version, damaged.body, entries))


def _handed_over(match: Match, leaving: str, staying: str) -> Match:
    """Of a game between the two, only the side of the one who stays is kept, so it counts once.

    If it began too late for `require_apart` to see, it is called off or closed unfinished.
    """
    faced = staying in match.owners
    if faced and match.game.phase == "setup":
        return without(match, leaving, staying)
    if faced and match.game.phase == "battle":
        match = match.with_game(match.game.forfeit(match.owners.index(leaving), Ending.ABANDONED))
    for number, seat in enumerate(match.seats):
        if seat.owner == leaving:
            token_hash = None if seat.token_hash == leaving else seat.token_hash
            moved = seat._replace(owner=None if faced else staying, token_hash=token_hash)
            match = match.with_seat(number, moved)
    return match
