"""A room's games use the ordinary screens. These keep them live, and lead on to the next round."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import Depends
from starlette.requests import Request
from starlette.responses import Response

from app.service.errors import no_such_game
from app.service.rooms.model import PLACING_SECONDS, RECENT_SECONDS, code_in
from app.service.rooms.rooms import MemberView
from app.service.views import Kind, SeatView
from app.web.pages.friends.company import Company
from app.web.pages.friends.stream import news_of_game
from app.web.pages.game import screen
from app.web.pages.live import News, live_stream
from app.web.pages.rendering import go_to, page, templates
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx
from app.web.security.costs import STREAM, costs
from app.web.state import service_of

router = page_router()

_MOVE_ON = News(stamp="next round")  # no page has this stamp, so each one asks where to go


def room_of(game: SeatView) -> str | None:
    """Its code."""
    return code_in(game.origin)


def placing_left(game: SeatView) -> float:
    return max(round(game.created + PLACING_SECONDS - time.time(), 3), 0)


def between_rounds(game: SeatView) -> bool:
    """A room's game that ended so lately that its player would be dealt into the next round."""
    return bool(room_of(game)) and game.moved > time.time() - RECENT_SECONDS


# For the games' own screens.
templates.globals.update(room_of=room_of, placing_left=placing_left, between_rounds=between_rounds)


async def _code(game: CurrentGame) -> str:
    if code := room_of(game):
        return code
    raise no_such_game()


RoomsCode = Annotated[str, Depends(_code)]


@router.get("/games/{id}/in-room")
async def catch_up(
    request: Request, game: CurrentGame, player: CurrentPlayer, code: RoomsCode
) -> Response:
    visit = await service_of(request).rooms.visit(code, player)
    if visit and _has_moved_on(visit.member, game):
        return go_to(request, f"/r/{code}")
    if not is_htmx(request):
        return go_to(request, f"/games/{game.id}")
    return await screen(request, game, request.query_params)


@router.get("/games/{id}/in-room/place")
async def place(
    request: Request, game: CurrentGame, player: CurrentPlayer, code: RoomsCode
) -> Response:
    if not is_htmx(request):
        return go_to(request, f"/r/{code}")
    visit = await service_of(request).rooms.visit(code, player)
    place = visit.member.places.get(game.id) if visit and visit.member else None
    return page(request, "rooms/place.html", place=place)


@router.get("/games/{id}/in-room/stream")
@costs(STREAM)
async def stream(
    request: Request, game: CurrentGame, player: CurrentPlayer, code: RoomsCode
) -> Response:
    """A racer's own taps send no news. Only a duel between people follows its game too."""
    service, is_duel = service_of(request), game.kind is Kind.LINK

    async def of_the_room() -> AsyncGenerator[News, None]:
        async with aclosing(service.rooms.watch(code, player)) as changes:
            async for member in changes:
                if _has_moved_on(member, game):
                    yield _MOVE_ON
                    return
                if not is_duel:
                    yield News(version=(await service.play.look(game.id, player)).version)

    if not is_duel:
        return live_stream(of_the_room())
    of_the_game = news_of_game(service, Company.of(request, game), player)
    return live_stream(_merged(of_the_game, of_the_room()))


@router.get("/r/{code}/next")
async def next_game(request: Request, code: str, player: CurrentPlayer) -> Response:
    """For pages that only wait for a round. It refuses nobody: a review outlives its room."""
    visit = await service_of(request).rooms.visit(code, player)
    if visit and visit.member and visit.member.playing:
        return go_to(request, f"/games/{visit.member.playing}")
    return Response(status_code=204) if is_htmx(request) else go_to(request, "/rooms")


@router.get("/r/{code}/next/stream")
@costs(STREAM)
async def next_game_stream(request: Request, code: str, player: CurrentPlayer) -> Response:
    async def news() -> AsyncGenerator[News, None]:
        async with aclosing(service_of(request).rooms.watch(code, player)) as changes:
            async for member in changes:
                yield News(stamp=(member and member.playing) or "")

    return live_stream(news())


def _has_moved_on(member: MemberView | None, game: SeatView) -> bool:
    """To a later game, or out of the room."""
    if not member or game.id not in member.game_ids.values():
        return False
    cut_short = member.removed and game.view.phase != "over"
    return cut_short or member.playing not in (None, game.id)


async def _merged(*sources: AsyncGenerator[News, None]) -> AsyncGenerator[News, None]:
    """Until any of them ends."""
    coming = {asyncio.ensure_future(anext(source, None)): source for source in sources}
    try:
        while True:
            ready, _ = await asyncio.wait(coming, return_when=asyncio.FIRST_COMPLETED)
            for step in ready:
                if (news := step.result()) is None:
                    return
                yield news
                source = coming.pop(step)
                coming[asyncio.ensure_future(anext(source, None))] = source
    finally:
        for step, source in coming.items():
            if not step.cancel():
                await source.aclose()
