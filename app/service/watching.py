"""Waiting for documents to change, and knowing who else is waiting.

Nothing is queued. A watcher is only woken, and then reads how things stand, so a slow reader
skips to the latest state and costs no more memory than a quick one.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple

from app.service import keys
from app.service.documents import Document, Documents, Transaction
from app.service.errors import Unavailable
from app.service.players import Device, Player, Players
from app.service.scheduler import Scheduler
from app.storage import Store

MOST_WATCHES_EACH = 8  # for one player, of one document
MOST_WATCHES = 10_000
BEAT_SECONDS = 2.0  # how often servers that share a store compare notes unprompted
LEASE_SECONDS = 7.0  # a server that is silent for this long has taken its watchers with it
_TIDY_SECONDS = 3600.0
_KEYS_PER_READ = 500


class Spot(NamedTuple):
    """Where a watcher is seen to be, and as whom."""

    place: str
    who: str


@dataclass(slots=True, eq=False)
class _Watcher:
    player: Player
    keys: Sequence[str]
    spot: Spot | None
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    device_changed: bool = True  # perhaps, between the request and the start of the watch
    ended: bool = False


class Watches:
    def __init__(
        self, store: Store, documents: Documents, players: Players, scheduler: Scheduler
    ) -> None:
        self._store = store
        self._players = players
        self._watchers: dict[str, list[_Watcher]] = {}  # by key, oldest first
        self._versions: dict[str, int] = {}  # as last heard of
        self._count = 0
        self._ended = False
        self.presence = Presence(self, documents, scheduler, store.shared)
        store.listen(self._heard)
        if store.shared:
            scheduler.every(BEAT_SECONDS, self._make_up_for_missed_news)

    async def watch(
        self, player: Player, keys: Sequence[str], spot: Spot | None = None
    ) -> AsyncGenerator[None, None]:
        """Yields at once, and again whenever one of these documents may have changed.

        Meanwhile the player is present at `spot`. It ends if their device is taken from them.
        """
        if self._ended or self._count >= MOST_WATCHES:
            yield  # a client that reconnects is then merely polling
            return
        watcher = _Watcher(player, (*keys, Device.key(player.device)), spot)
        self._enter(watcher)
        try:
            while not watcher.ended and await self._is_still_their_device(watcher):
                yield
                await watcher.woken.wait()
                watcher.woken.clear()
        finally:
            self._dismiss(watcher)

    def wake(self, key: str) -> None:
        for watcher in self._watchers.get(key, ()):
            watcher.device_changed |= key == watcher.keys[-1]
            watcher.woken.set()

    def wake_all(self, kind: str) -> None:
        for key in self._watchers:
            if key.startswith(f"{kind}/"):
                self.wake(key)

    def end_all(self) -> None:
        self._ended = True
        for watchers in list(self._watchers.values()):
            for watcher in list(watchers):
                self._dismiss(watcher)

    async def _is_still_their_device(self, watcher: _Watcher) -> bool:
        if not watcher.device_changed:
            return True
        watcher.device_changed = False
        return await self._players.identify(watcher.player.secret) == watcher.player

    def _enter(self, watcher: _Watcher) -> None:
        """The oldest watch makes way: it is the likeliest to have lost its reader."""
        others = self._watchers.get(watcher.keys[0], ())
        rivals = [other for other in others if other.player.id == watcher.player.id]
        for key in watcher.keys:
            self._watchers.setdefault(key, []).append(watcher)
        self._count += 1
        if watcher.spot:
            self.presence.add(watcher.spot, 1)
        if len(rivals) >= MOST_WATCHES_EACH:
            self._dismiss(rivals[0])

    def _dismiss(self, watcher: _Watcher) -> None:
        if watcher.ended:
            return
        watcher.ended = True
        watcher.woken.set()
        self._count -= 1
        for key in watcher.keys:
            self._watchers[key].remove(watcher)
            if not self._watchers[key]:
                del self._watchers[key]
                self._versions.pop(key, None)
        if watcher.spot:
            self.presence.add(watcher.spot, -1)

    def _heard(self, key: str, version: int) -> None:
        if key in self._watchers and self._versions.get(key) != version:
            self._versions[key] = version
            self.wake(key)

    async def _make_up_for_missed_news(self) -> None:
        watched = list(self._watchers)
        for start in range(0, len(watched), _KEYS_PER_READ):
            batch = watched[start : start + _KEYS_PER_READ]
            for key, version in zip(batch, await self._store.versions(batch), strict=True):
                self._heard(key, version)


class Present(Document):
    """Who is at one place, by server. Only a shared store holds these."""

    kind: ClassVar[str] = "present"
    by_server: dict[str, frozenset[str]] = {}  # noqa: RUF012
    written: float = 0.0

    def due(self) -> float:
        return self.written + _TIDY_SECONDS


class Leases(Document):
    """Until when each server that has watchers counts as alive."""

    kind: ClassVar[str] = "leases"
    id: str = "servers"
    until: dict[str, float] = {}  # noqa: RUF012

    def alive(self) -> dict[str, float]:
        return {server: until for server, until in self.until.items() if until > time.time()}


class Presence:
    """To hear who comes and goes, watch `Present.key(place)`."""

    def __init__(
        self, watches: Watches, documents: Documents, scheduler: Scheduler, shared: bool
    ) -> None:
        self._watches = watches
        self._documents = documents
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
            leases = await self._documents.get(Leases, Leases().id) or Leases()
            return everyone.union(*(present.by_server[s] for s in others & leases.alive().keys()))
        return everyone

    def add(self, spot: Spot, watches: int) -> None:
        here = self._here.setdefault(spot.place, Counter())
        was_here = spot.who in here
        here += Counter({spot.who: watches})
        if not here:
            del self._here[spot.place]
        if was_here != (spot.who in here):
            self._watches.wake(Present.key(spot.place))
            if self._shared:
                self._untold.add(spot.place)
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
            if self._server not in (alive := leases.alive()):
                self._untold.update(self._here)  # the others may have tidied us away
            return leases.but(until=alive | {self._server: time.time() + LEASE_SECONDS})

        alive = set((await self._documents.update(Leases(), renew)).until)
        if alive != self._alive:
            self._alive = alive
            self._watches.wake_all(Present.kind)

    async def _write(self, transaction: Transaction, place: str) -> None:
        present = await transaction.get(Present, place) or Present(id=place)
        here = {self._server: frozenset(self._here.get(place, ()))}
        _keep(transaction, present, present.by_server | here)

    async def _tidy(self, transaction: Transaction, present: Present) -> None:
        """A server that was killed never said that its watchers had left."""
        alive = (await self._documents.get(Leases, Leases().id) or Leases()).alive()
        _keep(transaction, present, {s: who for s, who in present.by_server.items() if s in alive})


def _keep(transaction: Transaction, present: Present, by_server: dict[str, frozenset[str]]) -> None:
    if by_server := {server: who for server, who in by_server.items() if who}:
        transaction.put(present.but(by_server=by_server, written=time.time()))
    else:
        transaction.delete(present)
