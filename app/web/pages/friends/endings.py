"""Leaving a game between friends, and what may follow one."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import NotAllowed
from app.service.pairing import with_a_stranger
from app.web.pages.rendering import go_to
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = page_router()

# Each of these may come from a page that is out of date. The page that it leads to says what
# has happened since.


@router.post("/games/{id}/rematch")
@costs(NEW_GAME)
async def rematch(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    with suppress(NotAllowed):
        return go_to(request, f"/games/{await service_of(request).rematches.ask(game.id, player)}")
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/decline")
async def decline(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).rematches.decline(game.id, player)
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/call-off")
async def call_off(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    if with_a_stranger(game):
        await service_of(request).pairing.leave(player.id)
        return go_to(request, "/someone")
    await service_of(request).rematches.call_off(game.id, player)
    return go_to(request, "/new")


@router.post("/games/{id}/close")
async def close(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    with suppress(NotAllowed):
        await service_of(request).play.abandon(game.id, player)
    return go_to(request, f"/games/{game.id}")
