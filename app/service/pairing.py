"""Play someone: a queue for each rule set, from which strangers are paired.

A player has one place, however many tabs or devices they have, and it stays theirs until their
game is over. They are counted and paired only while they are there: a page of theirs is watching,
or one has just been loaded, which is all that a browser without JavaScript can show.
"""

import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from functools import partial
from typing import ClassVar, Literal, NamedTuple, TypeAlias, get_args

from app.engine.nicknames import new_nickname
from app.engine.presets import PRESETS
from app.service.documents import Document, Documents, Transaction, id_in
from app.service.events import Events
from app.service.games.cache import GameCache
from app.service.games.games import Games, first_seat, new_seat, without
from app.service.games.match import Match
from app.service.players import Player, PlayerData, Players
from app.service.scheduler import Scheduler
from app.service.views import Origin, SeatView
from app.service.watching import Present, Spot, Watches
from app.storage import Entry

Queue: TypeAlias = Literal["lake", "salvo"]  # the id of a preset
QUEUES: tuple[Queue, ...] = get_args(Queue)

FEATURE = "stranger"
TURN_SECONDS = 30
START_SECONDS = 60.0
LEASE_SECONDS = 8.0  # without JavaScript, the waiting page reloads every five
KEEP_SECONDS = 600.0  # the place of someone who has gone is kept between one and two of these
_PLACE = "someone"


class Seeker(Document):
    """A player's place. Its id is the player's."""

    kind: ClassVar[str] = "seeker"
    queue: Queue
    since: float
    check_at: float  # the end of the minute to start, or else when to see if the place is in use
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


class Queues(Document):
    """Written with each change to a queue, so that there is one document to watch."""

    kind: ClassVar[str] = "queues"
    id: str = _PLACE
    changes: int = 0


class Standing(NamedTuple):
    """How things stand for one player."""

    others: dict[Queue, int]  # who are waiting, and there
    queue: Queue | None = None  # while they wait
    game_id: str | None = None
    partner_left: bool = False  # which is why they wait again
    dropped: bool = False


def with_a_stranger(game: SeatView | Match) -> bool:
    return game.origin is not None and game.origin.feature == FEATURE


class Pairing:
    def __init__(
        self,
        cache: GameCache,
        documents: Documents,
        events: Events,
        games: Games,
        players: Players,
        watches: Watches,
        scheduler: Scheduler,
    ) -> None:
        self._cache = cache
        self._documents = documents
        self._games = games
        self._watches = watches
        scheduler.when_due(Seeker, self._check)
        events.on_game_end(FEATURE, with_a_stranger, _free_both)
        players.data.append(PlayerData(self.leave, lambda leaving, _staying: self.leave(leaving)))

    async def join(self, player: Player, queue: Queue) -> None:
        """Asking again keeps the place, or the unfinished game that it led to."""

        async def join(transaction: Transaction) -> None:
            seeker, now = await transaction.get(Seeker, player.id), time.time()
            if seeker and await self._game_of(transaction, seeker):
                return
            if not (seeker and seeker.waiting and seeker.queue == queue):
                seeker = Seeker(id=player.id, queue=queue, since=now, check_at=now + KEEP_SECONDS)
            await _put(transaction, _leased(seeker))

        await self._documents.transact(join)
        await self._documents.transact(partial(self._pair, player_id=player.id))

    async def leave(self, player_id: str) -> None:
        """A game that has not begun is deleted, and the partner waits again. A battle goes on."""

        async def leave(transaction: Transaction) -> None:
            if not (seeker := await transaction.get(Seeker, player_id)):
                return
            match = await self._game_of(transaction, seeker)
            if match and match.game.phase != "setup":
                return
            if match:
                await self._call_off(transaction, match, [o != player_id for o in match.owners])
            await _delete(transaction, seeker)

        await self._documents.transact(leave)

    async def visit(self, player: Player) -> Standing | None:
        """The player has loaded a page that will tell them of a partner. None without a place."""

        async def renew(transaction: Transaction) -> Seeker | None:
            seeker = await transaction.get(Seeker, player.id)
            if seeker and seeker.waiting:
                await _put(transaction, _leased(seeker))
            return seeker

        if not await self._documents.transact(renew):
            return None
        await self._documents.transact(partial(self._pair, player_id=player.id))
        return await self.standing(player)

    async def standing(self, player: Player) -> Standing:
        async def look(transaction: Transaction) -> Standing:
            others = {queue: len(set(await self._there(queue)) - {player.id}) for queue in QUEUES}
            if not (seeker := await transaction.get(Seeker, player.id)):
                return Standing(others)
            if seeker.waiting:
                return Standing(others, seeker.queue, partner_left=bool(seeker.lost_game_id))
            match = await self._game_of(transaction, seeker)
            return Standing(others, game_id=match.id if match else None, dropped=seeker.dropped)

        return await self._documents.transact(look)

    async def watch(self, player: Player) -> AsyncGenerator[Standing, None]:
        """How things stand, and then each change. The player is there while this is open."""

        async def end_lease(transaction: Transaction) -> None:
            """From now on, closing the page is leaving."""
            if (seeker := await transaction.get(Seeker, player.id)) and seeker.lease:
                await _put(transaction, seeker.but(lease=0.0))

        keys, told = [Seeker.key(player.id), Queues.key(_PLACE), Present.key(_PLACE)], None
        async with aclosing(self._watches.watch(player, keys, Spot(_PLACE, player.id))) as changes:
            async for _ in changes:
                await self._documents.transact(end_lease)
                await self._documents.transact(partial(self._pair, player_id=player.id))
                if (standing := await self.standing(player)) != told:
                    yield (told := standing)

    async def was_called_off(self, game_id: str, player: Player) -> bool:
        """For a player whose page still shows that game."""
        seeker = await self._documents.get(Seeker, player.id)
        return seeker is not None and seeker.lost_game_id == game_id

    async def _there(self, queue: Queue) -> list[str]:
        """The players who can be paired now, longest wait first."""
        watching = await self._watches.presence.at(_PLACE)
        lines = await self._documents.scan(_index(queue))
        leases = {id_in(line.key): float(line.value) for line in lines}
        return [id for id, lease in leases.items() if id in watching or lease > time.time()]

    async def _pair(self, transaction: Transaction, player_id: str) -> None:
        """Both places are in the commit, so of two servers that choose one player, one fails."""
        seeker = await transaction.get(Seeker, player_id)
        if not (seeker and seeker.waiting):
            return
        for other_id in await self._there(seeker.queue):
            other = await transaction.get(Seeker, other_id) if other_id != player_id else None
            if other and other.waiting and other.queue == seeker.queue:
                match = await self._new_match(other, seeker)
                await self._cache.write(transaction, match)
                start_by = time.time() + START_SECONDS
                for one in other, seeker:
                    await _put(transaction, one.but(game_id=match.id, lease=0.0, check_at=start_by))
                return

    async def _new_match(self, first: Seeker, second: Seeker) -> Match:
        """Its names are generated, so nothing that a player has typed can reach the other."""
        one = new_seat(first.id)._replace(name=new_nickname())
        other = new_seat(second.id)._replace(name=new_nickname([one.name]))
        return await self._games.two_player_match(
            (one, other),
            PRESETS[first.queue],
            first_seat("coin"),
            turn_seconds=TURN_SECONDS,
            origin=Origin(FEATURE, first.queue),
        )

    async def _game_of(self, transaction: Transaction, seeker: Seeker) -> Match | None:
        """Unless it is over."""
        match = await self._cache.read(transaction, seeker.game_id) if seeker.game_id else None
        return match if match and not match.game.outcome and seeker.id in match.owners else None

    async def _call_off(self, transaction: Transaction, match: Match, stay: list[bool]) -> None:
        """`stay` says, by seat, who goes back to the place that they had in the queue."""
        await self._cache.write(transaction, without(match, *match.owners))
        for owner, stays in zip(match.owners, stay, strict=True):
            seeker = await transaction.get(Seeker, owner or "")
            if seeker and seeker.game_id == match.id:
                seeker = seeker.but(game_id=None, lost_game_id=match.id, dropped=not stays)
                await _put(transaction, seeker.but(check_at=time.time() + KEEP_SECONDS))

    async def _check(self, transaction: Transaction, seeker: Seeker) -> None:
        if seeker.check_at > time.time():  # the lease has run out, which the others must hear
            return await _put(transaction, seeker.but(lease=0.0))
        match = await self._game_of(transaction, seeker)
        if match and match.game.phase == "setup":
            return await self._call_off(transaction, match, list(match.game.ready))
        watching = seeker.id in await self._watches.presence.at(_PLACE)
        if match or (seeker.waiting and (seeker.seen or watching)):
            later = time.time() + KEEP_SECONDS
            return await _put(transaction, seeker.but(check_at=later, seen=watching))
        return await _delete(transaction, seeker)


async def _free_both(transaction: Transaction, match: Match) -> None:
    for seeker in await transaction.get_many(Seeker, filter(None, match.owners)):
        if seeker.game_id == match.id:
            transaction.delete(seeker)


def _index(queue: Queue) -> str:
    return f"seekers/{queue}"


def _leased(seeker: Seeker) -> Seeker:
    return seeker.but(lease=time.time() + LEASE_SECONDS, seen=True)


async def _put(transaction: Transaction, seeker: Seeker) -> None:
    before = await transaction.get(Seeker, seeker.id)
    transaction.put(seeker)
    if seeker.entries() != (before.entries() if before else {}):
        await _announce(transaction)


async def _delete(transaction: Transaction, seeker: Seeker) -> None:
    transaction.delete(seeker)
    await _announce(transaction)


async def _announce(transaction: Transaction) -> None:
    queues = await transaction.get(Queues, _PLACE) or Queues()
    transaction.put(queues.but(changes=queues.changes + 1))
