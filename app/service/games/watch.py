"""Telling a seat when its game changes, and whether the friend is there."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from app.service.errors import NotFound
from app.service.games.cache import GameCache, game_key
from app.service.players import Player
from app.service.views import GameUpdate, Kind
from app.service.watching import Present, Spot, Watches


async def watch_game(
    cache: GameCache, watches: Watches, game_id: str, player: Player
) -> AsyncGenerator[GameUpdate, None]:
    match = await cache.get(game_id)
    seat, key = match.seat_of(player), game_key(game_id)
    places, spot = [], None
    if match.kind is Kind.LINK:
        places, spot = [key], Spot(key, str(seat))
        if match.rematch_of and match.game.phase == "setup":  # the friend may linger at its end
            places.append(game_key(match.rematch_of))
    told = None
    async with aclosing(watches.watch(player, [key, *map(Present.key, places)], spot)) as changes:
        async for _ in changes:
            try:
                match = await cache.get(game_id)
                match.seat_of(player)
            except NotFound:
                return
            if match.game.phase != "setup":
                del places[1:]
            connected = any([str(1 - seat) in await watches.presence.at(at) for at in places])
            asides = match.seats[1 - seat].reactions[-1:], match.share_code, match.friend_gone
            update = GameUpdate(match.version, connected, tuple(filter(None, asides)))
            if update != told:
                yield (told := update)
