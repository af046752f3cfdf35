"""Waiting for documents to change, and knowing who else is waiting.

Nothing is queued. A subscriber is only woken, and then reads how things stand, so a slow reader
skips to the latest state and costs no more memory than a quick one.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple

from app.engine.errors import Unavailable
from app.service.core import keys
from app.service.core.batches import batches_of
from app.service.core.clock import Now
from app.service.core.documents import Document, Documents, Transaction
from app.service.core.players import Device, Player, Players
from app.service.core.scheduler import Scheduler
from app.storage import Store

MOST_SUBSCRIPTIONS_EACH = 8  # for one player, of one document
MOST_SUBSCRIPTIONS = 10_000
BEAT_SECONDS = 2.0  # how often servers that share a store compare notes unprompted
LEASE_SECONDS = 7.0  # a server that is silent for this long has taken its subscribers with it
_TIDY_SECONDS = 3600.0
_KEYS_PER_READ = 500


class Location(NamedTuple):
    """Where a subscriber is seen to be, and as whom."""

    place: str
    who: str


@dataclass(slots=True, eq=False)
class _Subscriber:
    player: Player
    keys: Sequence[str]
    location: Location | None
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    device_changed: bool = True  # perhaps, between the request and the subscription
    ended: bool = False


class Subscriptions:
    def __init__(
        self, store: Store, documents: Documents, players: Players, scheduler: Scheduler, now: Now
    ) -> None:
        self._store = store
        self._players = players
        self._subscribers: dict[str, list[_Subscriber]] = {}  # by key, oldest first
        self._versions: dict[str, int] = {}  # as last heard of
        self._count = 0
        self._ended = False
        self.presence = Presence(self, documents, scheduler, now, store.shared)
        store.listen(self._heard)
        if store.shared:
            scheduler.every(BEAT_SECONDS, self._make_up_for_missed_news)

    def subscribe(
        self, player: Player, keys: Sequence[str], location: Location | None = None
    ) -> aclosing[AsyncGenerator[None, None]]:
        """Yields at once, and again whenever one of these documents may have changed.

        Meanwhile the player is present at `location`. It ends if their device is taken from them.
        """
        subscriber = _Subscriber(player, (*keys, Device.key(player.device)), location)
        return aclosing(self._wakings(subscriber))

    async def _wakings(self, subscriber: _Subscriber) -> AsyncGenerator[None, None]:
        if self._ended or self._count >= MOST_SUBSCRIPTIONS:
            yield  # a client that reconnects is then merely polling
            return
        self._enter(subscriber)
        try:
            while not subscriber.ended and await self._is_still_their_device(subscriber):
                yield
                await subscriber.woken.wait()
                subscriber.woken.clear()
        finally:
            self._dismiss(subscriber)

    def wake(self, key: str) -> None:
        for subscriber in self._subscribers.get(key, ()):
            subscriber.device_changed |= key == subscriber.keys[-1]
            subscriber.woken.set()

    def wake_all(self, kind: str) -> None:
        for key in self._subscribers:
            if key.startswith(f"{kind}/"):
                self.wake(key)

    def end_all(self) -> None:
        self._ended = True
        for subscribers in list(self._subscribers.values()):
            for subscriber in list(subscribers):
                self._dismiss(subscriber)

    async def _is_still_their_device(self, subscriber: _Subscriber) -> bool:
        if not subscriber.device_changed:
            return True
        subscriber.device_changed = False
        return await self._players.identify(subscriber.player.secret) == subscriber.player

    def _enter(self, subscriber: _Subscriber) -> None:
        """Add a subscriber. Past a player's limit their oldest goes, as it is likeliest dead."""
        others = self._subscribers.get(subscriber.keys[0], ())
        rivals = [other for other in others if other.player.id == subscriber.player.id]
        for key in subscriber.keys:
            self._subscribers.setdefault(key, []).append(subscriber)
        self._count += 1
        if subscriber.location:
            self.presence.add(subscriber.location, 1)
        if len(rivals) >= MOST_SUBSCRIPTIONS_EACH:
            self._dismiss(rivals[0])

    def _dismiss(self, subscriber: _Subscriber) -> None:
        if subscriber.ended:
            return
        subscriber.ended = True
        subscriber.woken.set()
        self._count -= 1
        for key in subscriber.keys:
            self._subscribers[key].remove(subscriber)
            if not self._subscribers[key]:
                del self._subscribers[key]
                self._versions.pop(key, None)
        if subscriber.location:
            self.presence.add(subscriber.location, -1)

    def _heard(self, key: str, version: int) -> None:
        if key in self._subscribers and self._versions.get(key) != version:
            self._versions[key] = version
            self.wake(key)

    async def _make_up_for_missed_news(self) -> None:
        for batch in batches_of(list(self._subscribers), _KEYS_PER_READ):
            for key, version in zip(batch, await self._store.versions(batch), strict=True):
                self._heard(key, version)


class Present(Document):
    """Who is at one place, by server. Its id is the place.

    Only a shared store holds these. It is deleted when the last one leaves.
    """

    kind: ClassVar[str] = "present"
    by_server: dict[str, frozenset[str]] = {}  # noqa: RUF012
    written: float = 0.0

    def due(self) -> float:
        return self.written + _TIDY_SECONDS


class Leases(Document):
    """Until when each server that has subscribers counts as alive.

    A shared store holds one, for good.
    """

    kind: ClassVar[str] = "leases"
    id: str = "servers"
    until: dict[str, float] = {}  # noqa: RUF012

    def alive(self, now: float) -> dict[str, float]:
        return {server: until for server, until in self.until.items() if until > now}


class Presence:
    """To hear who comes and goes, watch `Present.key(place)`."""

    def __init__(
        self,
        subscriptions: Subscriptions,
        documents: Documents,
        scheduler: Scheduler,
        now: Now,
        shared: bool,
    ) -> None:
        self._subscriptions = subscriptions
        self._documents = documents
        self._now = now
        self._shared = shared
        self._server = keys.new_game_id()
        self._here: dict[str, Counter[str]] = {}
        self._untold: set[str] = set()  # places whose documents are behind
        self._changed = asyncio.Event()
        self._alive: set[str] = set()
        if shared:
            scheduler.every(0, self._tell_when_changed)
            scheduler.every(BEAT_SECONDS, self._beat)
            scheduler.when_due(Present, self._tidy)

    async def at(self, place: str) -> frozenset[str]:
        everyone = frozenset(self._here.get(place, ()))
        present = await self._documents.get(Present, place) if self._shared else None
        if present and (others := present.by_server.keys() - {self._server}):
            return everyone.union(*(present.by_server[s] for s in others & await self._living()))
        return everyone

    def add(self, location: Location, change: int) -> None:
        here = self._here.setdefault(location.place, Counter())
        was_here = location.who in here
        here += Counter({location.who: change})
        if not here:
            del self._here[location.place]
        if was_here != (location.who in here):
            self._subscriptions.wake(Present.key(location.place))
            if self._shared:
                self._untold.add(location.place)
                self._changed.set()

    async def tell(self) -> None:
        """Bring the store up to date with who is on this server."""
        if self._untold and self._server not in self._alive:
            await self._renew_lease()
        while self._untold:
            place = self._untold.pop()
            try:
                await self._documents.transact(partial(self._write, place=place))
            except (Unavailable, asyncio.CancelledError):
                self._untold.add(place)
                raise

    async def _tell_when_changed(self) -> None:
        await self._changed.wait()
        self._changed.clear()
        await self.tell()

    async def _beat(self) -> None:
        if self._here:
            await self._renew_lease()
        else:
            self._alive = set()
        await self.tell()

    async def _renew_lease(self) -> None:
        def renew(leases: Leases) -> Leases:
            if self._server not in (alive := leases.alive(self._now())):
                self._untold.update(self._here)  # the others may have tidied us away
            return leases.replace(until=alive | {self._server: self._now() + LEASE_SECONDS})

        alive = set((await self._documents.update(Leases(), renew)).until)
        if alive != self._alive:
            self._alive = alive
            self._subscriptions.wake_all(Present.kind)

    async def _write(self, transaction: Transaction, place: str) -> None:
        present = await transaction.get(Present, place) or Present(id=place)
        here = {self._server: frozenset(self._here.get(place, ()))}
        self._keep(transaction, present, present.by_server | here)

    async def _tidy(self, transaction: Transaction, present: Present) -> None:
        """Drop the subscribers of servers that were killed."""
        alive = await self._living()
        self._keep(
            transaction, present, {s: who for s, who in present.by_server.items() if s in alive}
        )

    async def _living(self) -> set[str]:
        leases = await self._documents.get(Leases, Leases().id) or Leases()
        return set(leases.alive(self._now()))

    def _keep(
        self, transaction: Transaction, present: Present, by_server: dict[str, frozenset[str]]
    ) -> None:
        if by_server := {server: who for server, who in by_server.items() if who}:
            transaction.put(present.replace(by_server=by_server, written=self._now()))
        else:
            transaction.delete(present)
