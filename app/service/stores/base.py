"""What every store does. A store keeps records as bytes and knows nothing of their meaning."""

from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple, Protocol

SWEEP_BATCH = 500


class Write(NamedTuple):
    game_id: str
    record: bytes
    version: int
    updated: float
    started: bool
    lines: Mapping[str, bytes] | None  # the game's line in each owner's list; None keeps them


class Cutoffs(NamedTuple):
    """A game expires if it was last written before the time for its kind."""

    unstarted: float
    started: float


class Sighting(NamedTuple):
    version: int
    seats_elsewhere: frozenset[int]  # the seats that are watching through other servers


class Relay(Protocol):
    """How servers that share a store hear of each other's moves and watchers."""

    async def exchange(self, watching: Mapping[str, frozenset[int]]) -> dict[str, Sighting]:
        """Say which seats watch each game here, and learn the rest. Deleted games are left out.

        What was said lapses unless it is said again, so a killed server's watchers fade.
        """

    def news(self) -> AsyncIterator[str]:
        """The ids of games as they, or their watchers, change. Some may be missed."""


class Store(Protocol):
    """Each call happens wholly or not at all, and raises `Unavailable` if the store fails."""

    @property
    def copies_stay_fresh(self) -> bool:
        """Whether a record, once read, holds until this server itself replaces or deletes it."""

    @property
    def relay(self) -> Relay | None:
        """None where there can be no other servers."""

    async def load(self, game_id: str) -> bytes | None: ...

    async def save(self, write: Write, replaces: bytes | None) -> bool:
        """Write only if the stored record is still `replaces`. None means a new game."""

    async def delete(self, game_id: str, replaces: bytes) -> bool:
        """Delete the game and its lines, only if the stored record is still `replaces`."""

    async def lines(self, owner: str, most: int | None) -> list[bytes]:
        """The most recently written first."""

    async def unlist(self, owner: str, game_id: str) -> None: ...

    def sweep(self, cutoffs: Cutoffs) -> AsyncIterator[list[str]]:
        """Delete expired games, yielding their ids in batches short enough not to stall play."""

    async def check(self) -> None: ...

    async def close(self) -> None: ...
