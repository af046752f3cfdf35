"""The games that are waiting for a player, which every whole page shows."""

from typing import NamedTuple

from fastapi import Request

from app.web.pages.core.visitor import player_of
from app.web.state import now_of, service_of

_REMATCH_SECONDS = 3600  # for how long after a game's end an offer is looked out for


class Waiting(NamedTuple):
    games: tuple[str, ...] = ()  # ids
    expecting: bool = False  # a friend may move, so it is worth asking again


async def waiting_for(request: Request) -> Waiting:
    lists, player = service_of(request).lists, await player_of(request)
    if not await lists.has_friend_game(player.id, now_of(request) - _REMATCH_SECONDS):
        return Waiting()
    return Waiting(tuple(await lists.awaited(player.id)), expecting=True)


def noted_waiting(request: Request) -> Waiting:
    waiting: Waiting = request.scope.get("waiting", Waiting())
    return waiting
