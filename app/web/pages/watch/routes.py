"""A player's switch for sharing a game, and the pages that its link opens."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import Depends
from starlette.requests import Request
from starlette.responses import Response

from app.engine.view import Side
from app.service.errors import NotFound
from app.service.friends.sharing import Spectacle, may_be_shared
from app.web.address import public_base, reachable_by_others
from app.web.pages.live import News, live_stream
from app.web.pages.rendering import go_to, page
from app.web.pages.review.routes import review_router
from app.web.pages.review.screen import Reviewed
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer
from app.web.pages.watch.screen import ending, headline, lakes, names, stamp
from app.web.security.costs import NEW_GAME, STREAM, costs
from app.web.state import service_of

router = page_router()


async def _look(request: Request, code: str) -> Spectacle:
    return await service_of(request).sharing.look(code)


Shown = Annotated[Spectacle, Depends(_look)]


@router.get("/games/{id}/share")
async def sharing(request: Request, game: CurrentGame) -> Response:
    return page(
        request,
        "watch/share.html",
        game_id=game.id,
        phase=game.view.phase,
        kind=game.kind,
        allowed=may_be_shared(game),
        link=game.share_code and f"{public_base(request)}/watch/{game.share_code}",
        reachable=reachable_by_others(request),
    )


@router.post("/games/{id}/share")
@costs(NEW_GAME)
async def share(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).sharing.share(game.id, player)
    return go_to(request, f"/games/{game.id}/share")


@router.post("/games/{id}/unshare")
async def unshare(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).sharing.withdraw(game.id, player)
    return go_to(request, f"/games/{game.id}/share")


@router.get("/watch/{code}")
async def watch(request: Request, code: str, shown: Shown) -> Response:
    shooters = await service_of(request).sharing.shooters(code) if shown.ended_by else []
    return page(
        request,
        "watch/watch.html",
        home=f"/watch/{code}",
        shown=shown,
        headline=headline(shown),
        ending=ending(shown),
        lakes=lakes(shown, [shooter.target for shooter in shooters]),
        stamp=stamp(shown),
    )


@router.get("/watch/{code}/stream", dependencies=[Depends(_look)])
@costs(STREAM)
async def stream(request: Request, code: str, onlooker: CurrentPlayer) -> Response:
    return live_stream(_news_of(service_of(request).sharing.watch(code, onlooker)))


async def _news_of(watch: AsyncGenerator[Spectacle, None]) -> AsyncGenerator[News, None]:
    try:
        async with aclosing(watch):
            async for shown in watch:
                yield News(stamp=stamp(shown))
    except NotFound:
        yield News(stamp="withdrawn")


async def _finished_game(request: Request, code: str, shown: Shown) -> Reviewed | None:
    sides: tuple[Side, Side] = "you", "opponent"
    shooters = dict(zip(sides, await service_of(request).sharing.shooters(code), strict=False))
    named = dict(zip(sides, names(shown), strict=True))
    return Reviewed(f"/watch/{code}", shooters, named) if shooters else None


router.routes.extend(review_router("/watch/{code}", _finished_game).routes)
