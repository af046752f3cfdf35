"""All of a player's games, one at a time, for a download that must not hold up anyone's play."""

import asyncio
from collections.abc import AsyncIterator

from app.engine.game import NO_BOATS
from app.service.core import Core, Player, Transaction
from app.service.games.cache import GameCache, game_key
from app.service.games.modes import Kind
from app.service.games.play import Play
from app.service.games.views import SeatView

_PAUSE_SECONDS = 0.001


class Export:
    def __init__(self, core: Core, cache: GameCache, play: Play) -> None:
        self._store = core.store
        self._cache = cache
        self._play = play
        self._turn = asyncio.Lock()  # one replay at a time, however many are downloading

    async def games(self, player: Player) -> AsyncIterator[tuple[str, SeatView | None]]:
        """Each game's id and view, newest first. The view is None if the game is damaged."""
        for game_id in await self._cache.lists.ids(player.id):
            async with self._turn:
                reader = Transaction(self._store)  # past the cache, which is for live games
                match = await self._cache.read(reader, game_id)
                is_theirs = match and player.id in match.owners
                game = await self._play.view_of(match, player) if match and is_theirs else None
                await asyncio.sleep(_PAUSE_SECONDS)
            if game:
                yield game_id, _for_both_players(game)
            elif not match and await reader.read(game_key(game_id)):
                yield game_id, None


def _for_both_players(game: SeatView) -> SeatView:
    """On one device, whoever downloads may be the other player, so hidden boats are left out."""
    if game.kind is Kind.ONE_DEVICE and game.view.phase == "setup":
        return game._replace(view=game.view._replace(your_layout=NO_BOATS))
    return game
