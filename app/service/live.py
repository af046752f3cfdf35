"""Live games: memory in front of the store."""

from collections.abc import Awaitable, Callable

from app.service.match import Match
from app.service.table import Listing


class LiveGames:
    async def get(self, game_id: str) -> Match:
        """The current match, never a stale copy. Raises `NotFound` or `Unavailable`."""
        raise NotImplementedError

    async def add(self, match: Match) -> Match:
        """Store a new match. If its id is already taken, return the match that has it."""
        raise NotImplementedError

    async def change(self, game_id: str, edit: Callable[[Match], Awaitable[Match]]) -> Match:
        """Apply an edit, one at a time for each game, and store the result before returning it.

        `edit` runs again if another server wrote first. If it raises, or returns the very match
        that it was given, nothing is written. A match that nobody owns any longer is deleted.
        """
        raise NotImplementedError

    async def listings(self, owner: str, most: int | None = None) -> list[Listing]:
        """Newest first."""
        raise NotImplementedError
