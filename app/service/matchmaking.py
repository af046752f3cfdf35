"""Matchmaking, for Play someone: a queue for each rule set, from which strangers are paired.

A player has one place, however many tabs or devices they have, and it stays theirs until their
game is over. They are counted and paired only while they are there: a page of theirs is watching,
or one has just been loaded, which is all that a browser without JavaScript can show.
"""

from collections.abc import AsyncGenerator, Mapping
from functools import partial
from typing import ClassVar, Literal, NamedTuple, TypeAlias, get_args

from app.engine import PRESETS
from app.engine.nicknames import new_nickname
from app.service.core import Core, Document, Player, PlayerData, Transaction
from app.service.core.documents import id_in
from app.service.core.subscriptions import Location, Present
from app.service.games.cache import GameCache
from app.service.games.games import Games, first_seat, new_seat, without
from app.service.games.match import Match
from app.service.games.modes import STRANGER
from app.storage import Entry

Queue: TypeAlias = Literal["lake", "salvo"]  # the id of a preset
QUEUES: tuple[Queue, ...] = get_args(Queue)

TURN_SECONDS = 30
START_SECONDS = 60.0
LEASE_SECONDS = 8.0  # without JavaScript, the waiting page reloads every five
KEEP_SECONDS = 600.0  # the place of someone who has gone is kept between one and two of these
_PLACE = "someone"


class QueueEntry(Document):
    """A player's place in Play someone, and the game that it led to. Its id is the player's.

    It is deleted when that game ends, with the record, or after 10 to 20 minutes away.
    """

    kind: ClassVar[str] = "seeker"
    queue: Queue
    since: float
    check_at: float  # when to see if the place is in use
    start_by: float | None = None  # the end of the minute to start, in running time
    lease: float = 0.0  # till then they count as there, though no page is watching
    seen: bool = True  # since the last check
    game_id: str | None = None
    lost_game_id: str | None = None  # the last one that was deleted before it began
    dropped: bool = False  # it was they who did not start it

    @property
    def waiting(self) -> bool:
        return not (self.game_id or self.dropped)

    def entries(self) -> Mapping[str, Entry]:
        line = Entry(self.since, str(self.lease).encode())
        return {_index(self.queue): line} if self.waiting else {}

    def due(self) -> float:
        return min(self.lease or self.check_at, self.check_at)

    def deadline(self) -> float | None:
        return self.start_by


class Queues(Document):
    """A counter that changes with any queue, so that waiting pages have one document to watch.

    There is one, which is kept for good.
    """

    kind: ClassVar[str] = "queues"
    id: str = _PLACE
    changes: int = 0


class QueueStatus(NamedTuple):
    """How things stand for one player."""

    others: dict[Queue, int]  # who are waiting, and there
    queue: Queue | None = None  # while they wait
    game_id: str | None = None
    partner_left: bool = False  # which is why they wait again
    dropped: bool = False


class Matchmaking:
    def __init__(self, core: Core, cache: GameCache, games: Games) -> None:
        self._documents = core.documents
        self._now = core.now
        self._clock = core.running_clock
        self._subscriptions = core.subscriptions
        self._presence = core.presence
        self._cache = cache
        self._games = games
        core.scheduler.when_due(QueueEntry, self._check)
        cache.events.on_game_end(STRANGER.feature, lambda match: match.mode is STRANGER, _free_both)
        core.players.data.append(PlayerData(self.leave, lambda leaving, _: self.leave(leaving)))

    async def join(self, player: Player, queue: Queue) -> None:
        """Take a place in a queue. Asking again keeps it, or the unfinished game that it led to."""

        async def join(transaction: Transaction) -> None:
            entry, now = await transaction.get(QueueEntry, player.id), self._now()
            if entry and await self._game_of(transaction, entry):
                return
            if not (entry and entry.waiting and entry.queue == queue):
                entry = QueueEntry(
                    id=player.id, queue=queue, since=now, check_at=now + KEEP_SECONDS
                )
            await _put(transaction, self._leased(entry))

        await self._documents.transact(join)
        await self._documents.transact(partial(self._pair, player_id=player.id))

    async def leave(self, player_id: str) -> None:
        """Leave the queue. An unplayed game is deleted, and the partner waits again."""

        async def leave(transaction: Transaction) -> None:
            if not (entry := await transaction.get(QueueEntry, player_id)):
                return
            match = await self._game_of(transaction, entry)
            if match and not match.is_unplayed:
                return
            if match:
                await self._call_off(transaction, match, [o != player_id for o in match.owners])
            await _delete(transaction, entry)

        await self._documents.transact(leave)

    async def visit(self, player: Player) -> QueueStatus | None:
        """The player has loaded a page that will tell them of a partner. None without a place."""

        async def renew(transaction: Transaction) -> QueueEntry | None:
            entry = await transaction.get(QueueEntry, player.id)
            if entry and entry.waiting:
                await _put(transaction, self._leased(entry))
            return entry

        if not await self._documents.transact(renew):
            return None
        await self._documents.transact(partial(self._pair, player_id=player.id))
        return await self.status(player)

    async def status(self, player: Player) -> QueueStatus:
        async def look(transaction: Transaction) -> QueueStatus:
            others = {queue: len(set(await self._there(queue)) - {player.id}) for queue in QUEUES}
            if not (entry := await transaction.get(QueueEntry, player.id)):
                return QueueStatus(others)
            if entry.waiting:
                return QueueStatus(others, entry.queue, partner_left=bool(entry.lost_game_id))
            match = await self._game_of(transaction, entry)
            return QueueStatus(others, game_id=match.id if match else None, dropped=entry.dropped)

        return await self._documents.transact(look)

    async def watch(self, player: Player) -> AsyncGenerator[QueueStatus, None]:
        """How things stand, and then each change. The player is there while this is open."""

        async def end_lease(transaction: Transaction) -> None:
            """From now on, closing the page is leaving."""
            if (entry := await transaction.get(QueueEntry, player.id)) and entry.lease:
                await _put(transaction, entry.replace(lease=0.0))

        keys, told = [QueueEntry.key(player.id), Queues.key(_PLACE), Present.key(_PLACE)], None
        async with self._subscriptions.subscribe(
            player, keys, Location(_PLACE, player.id)
        ) as changes:
            async for _ in changes:
                await self._documents.transact(end_lease)
                await self._documents.transact(partial(self._pair, player_id=player.id))
                if (status := await self.status(player)) != told:
                    yield (told := status)

    async def was_called_off(self, game_id: str, player: Player) -> bool:
        """Whether this is the game that the player lost before it began."""
        entry = await self._documents.get(QueueEntry, player.id)
        return entry is not None and entry.lost_game_id == game_id

    def _leased(self, entry: QueueEntry) -> QueueEntry:
        return entry.replace(lease=self._now() + LEASE_SECONDS, seen=True)

    async def _there(self, queue: Queue) -> list[str]:
        """The players who can be paired now, longest wait first."""
        watching = await self._presence.at(_PLACE)
        lines = await self._documents.scan(_index(queue))
        leases = {id_in(line.key): float(line.value) for line in lines}
        return [id for id, lease in leases.items() if id in watching or lease > self._now()]

    async def _pair(self, transaction: Transaction, player_id: str) -> None:
        """Pair the player with one who waits. Of two servers that pick one player, one fails."""
        entry = await transaction.get(QueueEntry, player_id)
        if not (entry and entry.waiting):
            return
        for other_id in await self._there(entry.queue):
            other = await transaction.get(QueueEntry, other_id) if other_id != player_id else None
            if other and other.waiting and other.queue == entry.queue:
                match = await self._new_match(other, entry)
                await self._cache.write(transaction, match)
                start_by = await self._clock.now() + START_SECONDS
                for one in other, entry:
                    await _put(
                        transaction, one.replace(game_id=match.id, lease=0.0, start_by=start_by)
                    )
                return

    async def _new_match(self, first: QueueEntry, second: QueueEntry) -> Match:
        """A match with generated names, so that nothing that a player typed reaches the other."""
        one = new_seat(first.id)._replace(name=new_nickname())
        other = new_seat(second.id)._replace(name=new_nickname([one.name]))
        return await self._games.two_player_match(
            (one, other),
            PRESETS[first.queue],
            first_seat("coin"),
            turn_seconds=TURN_SECONDS,
            origin=STRANGER.origin(first.queue),
        )

    async def _game_of(self, transaction: Transaction, entry: QueueEntry) -> Match | None:
        """The game that the place led to, unless it is over."""
        match = await self._cache.read(transaction, entry.game_id) if entry.game_id else None
        return match if match and not match.game.outcome and entry.id in match.owners else None

    async def _call_off(self, transaction: Transaction, match: Match, stay: list[bool]) -> None:
        """`stay` says, by seat, who goes back to the place that they had in the queue."""
        await self._cache.write(transaction, without(match, *match.owners))
        for owner, stays in zip(match.owners, stay, strict=True):
            entry = await transaction.get(QueueEntry, owner or "")
            if entry and entry.game_id == match.id:
                entry = entry.replace(game_id=None, lost_game_id=match.id, dropped=not stays)
                later = self._now() + KEEP_SECONDS
                await _put(transaction, entry.replace(check_at=later, start_by=None))

    async def _check(self, transaction: Transaction, entry: QueueEntry) -> None:
        match = await self._game_of(transaction, entry)
        if match and match.is_unplayed:
            return await self._drop_the_late(transaction, entry, match)
        entry = entry.replace(start_by=None)
        if entry.check_at > self._now():  # the minute or the lease has run out
            return await _put(transaction, entry.replace(lease=0.0))
        watching = entry.id in await self._presence.at(_PLACE)
        if match or (entry.waiting and (entry.seen or watching)):
            later = self._now() + KEEP_SECONDS
            return await _put(transaction, entry.replace(check_at=later, seen=watching))
        return await _delete(transaction, entry)

    async def _drop_the_late(
        self, transaction: Transaction, entry: QueueEntry, match: Match
    ) -> None:
        """Drop whoever has not started in their minute, or not come to the battle in one turn."""
        now, running = self._now(), await self._clock.now()
        start_by = entry.start_by or running
        if match.game.phase == "battle":
            start_by = max(start_by, running + match.moved + TURN_SECONDS - now)
        if start_by > running:
            later = entry.replace(start_by=start_by, check_at=now + KEEP_SECONDS)
            return await _put(transaction, later)
        if match.game.phase == "setup":
            return await self._call_off(transaction, match, list(match.game.ready))
        return await self._call_off(transaction, match, [not s.battle_unseen for s in match.seats])


async def _free_both(transaction: Transaction, match: Match) -> None:
    for entry in await transaction.get_many(QueueEntry, filter(None, match.owners)):
        if entry.game_id == match.id:
            transaction.delete(entry)


def _index(queue: Queue) -> str:
    return f"seekers/{queue}"


async def _put(transaction: Transaction, entry: QueueEntry) -> None:
    before = await transaction.get(QueueEntry, entry.id)
    transaction.put(entry)
    if entry.entries() != (before.entries() if before else {}):
        await _announce(transaction)


async def _delete(transaction: Transaction, entry: QueueEntry) -> None:
    transaction.delete(entry)
    await _announce(transaction)


async def _announce(transaction: Transaction) -> None:
    queues = await transaction.get(Queues, _PLACE) or Queues()
    transaction.put(queues.replace(changes=queues.changes + 1))
