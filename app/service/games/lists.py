"""Each player's lists of games: indexes from which a page reads only the lines that it shows."""

import asyncio
from contextlib import suppress
from enum import IntEnum
from math import inf
from typing import NamedTuple

from app.service.core.documents import id_in
from app.service.games import codec
from app.service.games.modes import Kind
from app.service.games.views import Listing
from app.storage import Entry, Hit, Store

_SHELF_SECONDS = 1e10  # more than any time since the epoch
_LINES_AT_ONCE = 50  # a millisecond or two
_MOST_AWAITED = 200


class Shelf(IntEnum):
    """A game's place in My games, the highest first. It is stored, so keep the numbers."""

    PAST = 0
    FRIENDS_MOVE = 1  # or nobody has joined yet
    ANY_TIME = 2  # nobody else is waiting
    AWAITED = 3
    UNSEEN = 4  # it ended while the player was away

    @classmethod
    def of(cls, game: Listing) -> "Shelf":
        if game.phase == "over":
            return cls.UNSEEN if game.unseen else cls.PAST
        if game.kind is Kind.LINK:
            return cls.AWAITED if game.awaited else cls.FRIENDS_MOVE
        return cls.ANY_TIME


class ListPage(NamedTuple):
    games: list[Listing]
    number: int  # from 1
    has_more: bool


class SkillPoint(NamedTuple):
    """A game on the chart of a player's Skill. They sort by when they ended."""

    at: float
    game_id: str
    skill: int | None  # None until it has been reviewed


def games_of_index(owner: str) -> str:
    return f"games-of/{owner}"


def _shelves_index(owner: str) -> str:
    return f"shelves-of/{owner}"


def _friends_index(owner: str) -> str:
    return f"friend-games-of/{owner}"


def _skills_index(owner: str) -> str:
    return f"skills-of/{owner}"


def line_entries(owner: str, game: Listing, line: bytes) -> dict[str, Entry | None]:
    """The entries that hold a game's line. No others change until its phase or owner does."""
    return {
        games_of_index(owner): Entry(game.at, line),
        _shelves_index(owner): Entry(Shelf.of(game) * _SHELF_SECONDS + game.at, line),
    }


def all_entries(owner: str, game: Listing, line: bytes) -> dict[str, Entry | None]:
    entries = line_entries(owner, game, line)
    if game.kind is Kind.LINK:
        entries[_friends_index(owner)] = Entry(game.at if game.phase == "over" else _SHELF_SECONDS)
    if game.is_charted:
        skill = b"" if game.skill is None else b"%d" % game.skill
        entries[_skills_index(owner)] = Entry(game.at, skill)
    return entries


def no_entries(owner: str) -> dict[str, Entry | None]:
    """What takes a game out of all of a player's lists."""
    indexes = games_of_index, _shelves_index, _friends_index, _skills_index
    return dict.fromkeys(index(owner) for index in indexes)


def listing_in(hit: Hit) -> Listing | None:
    """None if the line cannot be read."""
    with suppress(codec.Damaged, codec.TooNew):
        return codec.read_listing(hit.value)
    return None


class Lists:
    """Each list is newest first, shelf by shelf. A line that cannot be read is left out."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def newest(
        self, owner: str, most: int | None = None, since: float = -inf
    ) -> list[Listing]:
        index = games_of_index(owner)
        return await _read(await self._store.scan(index, since, most=most, descending=True))

    async def ids(self, owner: str) -> list[str]:
        """Of all the player's games, whether or not their lines can be read."""
        hits = await self._store.scan(games_of_index(owner), descending=True)
        return [id_in(hit.key) for hit in hits]

    async def unfinished(self, owner: str) -> list[Listing]:
        return await _read(await self._shelved(owner, Shelf.FRIENDS_MOVE, Shelf.AWAITED))

    async def unbegun_by_link(self, owner: str) -> list[str]:
        """The ids of games by link that are in set-up. Any open offer is among them."""
        listings = await self.unfinished(owner)
        return [it.game_id for it in listings if it.kind is Kind.LINK and it.phase == "setup"]

    async def finished(self, owner: str, most: int) -> list[Hit]:
        """Some of the finished games, whether or not their lines can be read."""
        unseen = await self._shelved(owner, Shelf.UNSEEN, Shelf.UNSEEN, most)
        return unseen + await self._shelved(owner, Shelf.PAST, Shelf.PAST, most - len(unseen))

    async def open_page(self, owner: str, number: int, size: int) -> ListPage:
        """A page of the games that are unfinished, or whose end the player has yet to see."""
        return await self._page(owner, Shelf.FRIENDS_MOVE, Shelf.UNSEEN, number, size)

    async def past_page(self, owner: str, number: int, size: int) -> ListPage:
        return await self._page(owner, Shelf.PAST, Shelf.PAST, number, size)

    async def awaited(self, owner: str) -> list[str]:
        """The ids of the games in which a friend is waiting for the player."""
        hits = await self._shelved(owner, Shelf.AWAITED, Shelf.AWAITED, _MOST_AWAITED)
        return [id_in(hit.key) for hit in hits]

    async def has_friend_game(self, owner: str, since: float) -> bool:
        """Whether a game by link is unfinished, or has ended since then."""
        return bool(await self._store.scan(_friends_index(owner), since, most=1))

    async def skills(self, owner: str, most: int) -> list[SkillPoint]:
        hits = await self._store.scan(_skills_index(owner), most=most, descending=True)
        return [
            SkillPoint(hit.score, id_in(hit.key), int(hit.value) if hit.value.isdigit() else None)
            for hit in hits
        ]

    async def _page(self, owner: str, low: Shelf, high: Shelf, number: int, size: int) -> ListPage:
        """A number past the end gives the last page."""
        hits = await self._shelved(owner, low, high, size + 1, (number - 1) * size)
        if not hits and number > 1:
            count = await self._store.count(_shelves_index(owner), *_scores(low, high))
            last = max(0, count - 1) // size + 1
            return await self._page(owner, low, high, min(last, number - 1), size)
        return ListPage(await _read(hits[:size]), number, len(hits) > size)

    async def _shelved(
        self, owner: str, low: Shelf, high: Shelf, most: int | None = None, skip: int = 0
    ) -> list[Hit]:
        index = _shelves_index(owner)
        return await self._store.scan(
            index, *_scores(low, high), most=most, skip=skip, descending=True
        )


def _scores(low: Shelf, high: Shelf) -> tuple[float, float]:
    return low * _SHELF_SECONDS, (high + 1) * _SHELF_SECONDS - 1


async def _read(hits: list[Hit]) -> list[Listing]:
    listings: list[Listing] = []
    for start in range(0, len(hits), _LINES_AT_ONCE):
        if start:
            await asyncio.sleep(0)  # a recount, a merge or an erasure must let play go on
        listings += filter(None, map(listing_in, hits[start : start + _LINES_AT_ONCE]))
    return listings
