"""A player's record: reading it, keeping it when games expire, merging it and erasing it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import ClassVar, NamedTuple

from app.coach.record import MOST_CHARTED, Praise, Summary, Tally, add_tallies, praise
from app.engine import Rules
from app.service.core import DAY, Core, Document, Player, PlayerData, Transaction
from app.service.core.batches import BATCH, transact_each
from app.service.core.documents import id_in
from app.service.core.players import COOKIE_DAYS
from app.service.games.cache import GameCache
from app.service.games.games import without
from app.service.games.lists import SkillPoint, listing_in, no_entries
from app.service.games.match import Match
from app.service.games.modes import Kind
from app.service.games.totals import (
    add_to_totals,
    parse_totals,
    summarise,
    sums_in,
    totals_index,
    totals_key,
)
from app.service.games.views import SeatView
from app.storage import Delete, Hit, Put

_LOOK_AGAIN_DAYS = 30


class Archive(Document):
    """The time and Skill of a player's expired games. Its id is the player's.

    It is deleted with the totals, 400 days after the last game, once none is left.
    """

    kind: ClassVar[str] = "archive"
    last_game: float = 0.0
    skills: tuple[SkillPoint, ...] = ()  # newest first
    kept_until: float = 0.0  # later than their time, if the player still had games then

    def due(self) -> float:
        return max(self.last_game + COOKIE_DAYS * DAY, self.kept_until)

    def plus(self, other: "Archive") -> "Archive":
        skills = sorted((*self.skills, *other.skills), reverse=True)[:MOST_CHARTED]
        return self.replace(last_game=max(self.last_game, other.last_game), skills=skills)


class RecordPage(NamedTuple):
    total: Tally  # of all rule sets. It has no bests
    rule_sets: list[tuple[Rules, Summary]]  # the last played first
    number: int  # from 1
    has_more: bool


class Records:
    def __init__(self, core: Core, cache: GameCache) -> None:
        self._core = core
        self._documents = core.documents
        self._cache = cache
        self._lists = cache.lists
        self.before_leaving: list[Callable[[Transaction, Match, str], Awaitable[None]]] = []
        core.scheduler.when_due(Archive, self._keep_or_delete)
        # First, since the features then find the finished games gone.
        core.players.data.insert(0, PlayerData(self.erase, self._merge))

    async def page(self, player: Player, number: int, size: int) -> RecordPage:
        """The totals, with one page of the rule sets. A number past the end gives the last."""
        hits = await self._documents.scan(totals_index(player.id), descending=True)
        number = min(number, max(0, len(hits) - 1) // size + 1)
        shown = [hit.key for hit in hits[(number - 1) * size : number * size]]
        found = filter(None, map(parse_totals, await self._core.store.get_many(shown)))
        rule_sets = [(totals.rules, totals.whole) for totals in found]
        total = add_tallies(map(sums_in, hits))
        return RecordPage(total, rule_sets, number, len(hits) > number * size)

    async def skills(self, player: Player) -> list[SkillPoint]:
        """The latest games that belong on a chart of the player's Skill, newest first."""
        archive = await self._documents.get(Archive, player.id)
        kept = await self._lists.skills(player.id, MOST_CHARTED)
        return sorted([*kept, *(archive.skills if archive else ())], reverse=True)[:MOST_CHARTED]

    async def tallies(self, player: Player, rules: Rules) -> Mapping[str, Tally]:
        """By opponent."""
        totals = parse_totals(await self._core.store.get(totals_key(player.id, rules)))
        return totals.whole.tallies if totals else {}

    async def praise(self, player: Player, game: SeatView) -> Praise:
        """How the game compares with those before it, so that an old end screen stays as it was."""
        if game.level is None or game.view.winner != "you":
            return Praise()
        tally = (await self.tallies(player, game.view.rules)).get(game.level)
        return praise(game.id, game.level, tally) if tally else Praise()

    async def archive(self, transaction: Transaction, match: Match) -> None:
        """Keep what the record needs of a game that expires in this transaction."""
        for owner, game in match.listings().items():
            if game.is_won_or_lost:
                expired = summarise([game])
                await add_to_totals(transaction, self._lists, owner, game.rules, expired=expired)
            is_scored = game.is_charted and game.skill is not None
            left = Archive(
                id=owner,
                # A token for one seat opens nothing once its game has gone, so nothing is kept.
                last_game=0 if any(s.token_hash == owner for s in match.seats) else match.moved,
                skills=(SkillPoint(game.at, game.game_id, game.skill),) if is_scored else (),
            )
            earlier = await transaction.get(Archive, owner)
            transaction.put(earlier.plus(left) if earlier else left)

    async def has_played_since(self, player_id: str, moment: float) -> bool:
        """Whether any game of theirs is that recent, even one that has expired."""
        if await self._lists.newest(player_id, 1, moment):
            return True
        archive = await self._documents.get(Archive, player_id)
        return bool(archive and archive.last_game >= moment)

    async def erase(self, player_id: str) -> None:
        """Leave every finished game, and then delete the totals."""
        is_erased = False
        while not is_erased:
            while games := await self._lists.finished(player_id, BATCH):
                await self.leave(player_id, games)
            is_erased = await self._documents.transact(partial(self._erase_totals, player_id))

    async def leave(self, owner: str, games: list[Hit]) -> None:
        """Take a player out of games, even damaged ones. A friend keeps their side.

        Their totals are left as they are, so `erase` must follow.
        """

        async def leave(transaction: Transaction, hit: Hit) -> None:
            if not (stored := await transaction.read(hit.key)):
                return
            if (game := listing_in(hit)) and game.kind is not Kind.LINK:
                transaction.write(Delete(hit.key, stored.version))  # nobody else's: no replay
            elif (match := await self._cache.read(transaction, id_in(hit.key))) and (
                owner in match.owners
            ):
                for hook in self.before_leaving:
                    await hook(transaction, match, owner)
                await self._cache.write(transaction, without(match, owner))
            else:
                transaction.write(Put(hit.key, stored.version, stored.body, no_entries(owner)))

        await transact_each(self._documents, games, leave)

    async def _erase_totals(self, player_id: str, transaction: Transaction) -> bool:
        """False if a game has ended meanwhile. One that ends after the look fails the commit."""
        keys = await self._read_totals(transaction, player_id)
        if await self._lists.finished(player_id, 1):
            return False
        for key in *keys, Archive.key(player_id):
            await transaction.discard(key)
        return True

    async def _keep_or_delete(self, transaction: Transaction, archive: Archive) -> None:
        """Delete the totals of a player who has stayed away, once all their games have gone."""
        keys = await self._read_totals(transaction, archive.id)
        if await self._lists.newest(archive.id, 1):
            transaction.put(archive.replace(kept_until=self._core.now() + _LOOK_AGAIN_DAYS * DAY))
            return
        for key in *keys, Archive.key(archive.id):
            await transaction.discard(key)

    async def _read_totals(self, transaction: Transaction, player_id: str) -> list[str]:
        """Make the transaction depend on all of a player's totals, and give their keys."""
        keys = [hit.key for hit in await self._documents.scan(totals_index(player_id))]
        for key in keys:
            await transaction.read(key)
            await asyncio.sleep(0)  # they may have tried many house rules
        return keys

    async def _merge(self, leaving: str, staying: str) -> None:
        """Move what the expired games left. The others are counted as they change hands."""

        async def move(transaction: Transaction, hit: Hit) -> None:
            totals = parse_totals(await transaction.read(hit.key))
            await transaction.discard(hit.key)
            if totals and (old := totals.expired).tallies:
                await add_to_totals(
                    transaction, self._lists, staying, totals.rules, whole=old, expired=old
                )

        await transact_each(
            self._documents, await self._documents.scan(totals_index(leaving)), move
        )
        await self._documents.merge(Archive, Archive.plus, leaving, staying)
