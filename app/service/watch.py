"""Telling each watching seat when its game changes, and whether the friend is there.

Nothing is queued. A watcher is only woken, and then reads how things stand, so a slow reader
skips to the latest state and costs no more memory than a quick one.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from app.service.errors import Unavailable
from app.service.live import LiveGames
from app.service.stores.base import Relay
from app.service.table import Pulse

MOST_WATCHES_PER_SEAT = 8
MOST_WATCHES = 10_000
BEAT_SECONDS = 2.0  # how often servers that share a store compare notes unprompted
_RECONNECT_SECONDS = 0.5


@dataclass(slots=True, eq=False)
class _Watcher:
    seat: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    ended: bool = False


@dataclass(slots=True, eq=False)
class _Room:
    """One game's watchers on this server, oldest first."""

    game_id: str
    version: int
    watchers: list[_Watcher] = field(default_factory=list)
    seats_elsewhere: frozenset[int] = frozenset()

    @property
    def seats_here(self) -> frozenset[int]:
        return frozenset(watcher.seat for watcher in self.watchers)

    def pulse(self, seat: int) -> Pulse:
        friend = 1 - seat
        return Pulse(self.version, friend in self.seats_elsewhere or friend in self.seats_here)

    def wake(self) -> None:
        for watcher in self.watchers:
            watcher.woken.set()


class Watches:
    def __init__(self, live: LiveGames, relay: Relay | None) -> None:
        self._live = live
        self._relay = relay
        self._rooms: dict[str, _Room] = {}
        self._count = 0
        self._ended = False
        # With a relay: the games to ask it about, and the signals that start and end the asking.
        self._doubtful: set[str] = set()
        self._exchange_wanted = asyncio.Event()
        self._exchange_done = asyncio.Event()
        live.on_change = self._changed

    async def watch(self, game_id: str, secret: str) -> AsyncGenerator[Pulse, None]:
        match = await self._live.get(game_id)
        seat = match.seat_of(secret)
        if self._ended or self._count >= MOST_WATCHES:
            yield Pulse(match.version, False)  # a client that reconnects is then merely polling
            return
        room = self._rooms.setdefault(game_id, _Room(game_id, match.version))
        watcher = self._enter(room, seat if match.holder is None else 0)
        try:
            if self._relay:
                await self._exchange_done.wait()
            told = None
            while not watcher.ended:
                if (pulse := room.pulse(watcher.seat)) != told:
                    yield (told := pulse)
                else:
                    watcher.woken.clear()
                    await watcher.woken.wait()
        finally:
            self._dismiss(room, watcher)

    def end_all(self) -> None:
        self._ended = True
        for room in list(self._rooms.values()):
            self._close(room)
        self._exchange_done.set()

    async def keep_in_touch(self) -> None:
        """Follow the other servers, if there can be any, until cancelled."""
        if self._relay:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(self._relay))
                tasks.create_task(self._beat())
                tasks.create_task(self._exchange_when_wanted())

    async def exchange(self) -> None:
        """Tell the relay who watches the doubtful games here, and bring their rooms up to date."""
        asked = {game_id: self._rooms.get(game_id) for game_id in self._doubtful}
        self._doubtful = set()
        if not (self._relay and asked):
            return
        seats = {game_id: r.seats_here if r else frozenset() for game_id, r in asked.items()}
        with suppress(Unavailable):  # the next beat asks again
            sightings = await self._relay.exchange(seats)
            for room in filter(None, asked.values()):
                if sighting := sightings.get(room.game_id):
                    room.version, room.seats_elsewhere = sighting
                    room.wake()
                else:
                    self._close(room)

    def _enter(self, room: _Room, seat: int) -> _Watcher:
        """The oldest watch makes way: it is the likeliest to have lost its reader."""
        rivals = [watcher for watcher in room.watchers if watcher.seat == seat]
        room.watchers.append(watcher := _Watcher(seat))
        self._count += 1
        if len(rivals) >= MOST_WATCHES_PER_SEAT:
            self._dismiss(room, rivals[0])
        room.wake()
        self._doubt([room.game_id])
        return watcher

    def _dismiss(self, room: _Room, watcher: _Watcher) -> None:
        if watcher.ended:
            return
        watcher.ended = True
        room.wake()
        room.watchers.remove(watcher)
        self._count -= 1
        if not room.watchers:
            del self._rooms[room.game_id]
        self._doubt([room.game_id])

    def _close(self, room: _Room) -> None:
        for watcher in list(room.watchers):
            self._dismiss(room, watcher)

    def _changed(self, game_id: str, version: int | None) -> None:
        room = self._rooms.get(game_id)
        if room is None:
            return
        if version is None:
            self._close(room)
        elif self._relay:
            self._doubt([game_id])  # exchanges alone set the version, which keeps it in order
        else:
            room.version = version
            room.wake()

    def _doubt(self, game_ids: Iterable[str]) -> None:
        if self._relay:
            self._doubtful.update(game_ids)
            self._exchange_wanted.set()

    async def _exchange_when_wanted(self) -> None:
        while True:
            await self._exchange_wanted.wait()
            self._exchange_wanted.clear()
            done, self._exchange_done = self._exchange_done, asyncio.Event()
            try:
                await self.exchange()
            finally:
                done.set()

    async def _beat(self) -> None:
        """Renew this server's presence, and make up for any news that was missed."""
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self._doubt(self._rooms)

    async def _listen(self, relay: Relay) -> None:
        while True:
            with suppress(Unavailable):
                async for game_id in relay.news():
                    if game_id in self._rooms:
                        self._doubt([game_id])
            await asyncio.sleep(_RECONNECT_SECONDS)
