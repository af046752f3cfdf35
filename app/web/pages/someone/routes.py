"""Asking for a stranger, and waiting for one."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import Depends, Form
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from app.engine.presets import PRESETS
from app.service.pairing import TURN_SECONDS, Pairing, Queue
from app.service.players import Player
from app.web.pages.live import News, live_stream
from app.web.pages.rendering import go_to, page
from app.web.pages.routing import page_router
from app.web.pages.someone.meanwhile import stamp_of
from app.web.pages.visitor import CurrentPlayer, is_htmx
from app.web.security.costs import NEW_GAME, STREAM, costs
from app.web.state import service_of, settings_of

router = page_router()


async def _pairing(request: Request) -> Pairing:
    """Unless the host has asked for strangers, these addresses do not exist."""
    if not settings_of(request).strangers:
        raise HTTPException(404)
    return service_of(request).pairing


Offered = Annotated[Pairing, Depends(_pairing)]


@router.get("/someone")
async def show(request: Request, pairing: Offered, player: CurrentPlayer) -> Response:
    """Looking joins no queue."""
    visited = None if is_htmx(request) else await pairing.visit(player)
    standing = visited or await pairing.standing(player)
    if standing.game_id:
        return go_to(request, f"/games/{standing.game_id}")
    return page(
        request, "someone/someone.html", standing=standing, presets=PRESETS, seconds=TURN_SECONDS
    )


@router.post("/someone")
@costs(NEW_GAME)
async def join(
    request: Request,
    pairing: Offered,
    player: CurrentPlayer,
    rules: Annotated[Queue, Form()] = "lake",
) -> Response:
    await pairing.join(player, rules)
    return go_to(request, "/someone")


@router.post("/someone/leave")
async def leave(request: Request, pairing: Offered, player: CurrentPlayer) -> Response:
    await pairing.leave(player.id)
    return go_to(request, "/someone")


@router.get("/someone/notice")
async def notice(request: Request, pairing: Offered, player: CurrentPlayer) -> Response:
    """What a page with Hop on it fetches to catch up. It leaves that page's stage alone."""
    if not is_htmx(request):
        return go_to(request, "/someone")
    response = page(request, "someone/notice.html", standing=await pairing.standing(player))
    response.headers["HX-Reswap"] = "none"
    return response


@router.get("/someone/stream")
@costs(STREAM)
async def stream(pairing: Offered, player: CurrentPlayer) -> Response:
    return live_stream(_news_of(pairing, player))


async def _news_of(pairing: Pairing, player: Player) -> AsyncGenerator[News, None]:
    async with aclosing(pairing.watch(player)) as standings:
        async for standing in standings:
            yield News(stamp=stamp_of(standing))
