"""The review of a finished game. Each step has its own address, so it needs no JavaScript."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.web.pages.pictures.heat import SHADES
from app.web.pages.rendering import cached_macro, go_to, page
from app.web.pages.replay import Replay, Viewpoint
from app.web.pages.screens import look
from app.web.pages.visitor import is_htmx, whole_number
from app.web.pages.words import reviewing
from app.web.state import service_of

_PATIENCE = 0.9  # seconds that a request waits for the coach before it shows progress instead
_MOVES = {"back": -1, "on": 1}
_TOOLS = {
    "shades": SHADES,
    "tile_markup": cached_macro("review/tile.html", "tile", 8192),
    "words": reviewing,
}


async def review(request: Request) -> Response:
    viewpoint, coach = await _viewpoint(request), service_of(request).coach
    if viewpoint.table.view.phase != "over":
        return go_to(request, f"/games/{viewpoint.table.id}")
    progress = await coach.review_so_far(viewpoint.shooter, _PATIENCE)
    if progress.results is None:
        here = f"/games/{viewpoint.table.id}/review?{request.query_params}"
        return _render(request, "waiting.html", viewpoint, progress=progress, here=here)
    return _render(
        request,
        "review.html",
        viewpoint,
        replay=Replay(viewpoint, progress.results, _shot_asked(request)),
        practice=await coach.practice_so_far(viewpoint.shooter, patience=0),
        boats_shown="boats" in request.query_params,
    )


async def step(request: Request) -> Response:
    """Only what changes from one volley to the next."""
    viewpoint, shot = await _viewpoint(request), _shot_asked(request)
    progress = await service_of(request).coach.review_so_far(viewpoint.shooter, _PATIENCE)
    if not progress.results or not is_htmx(request):
        return go_to(request, viewpoint.address(shot=shot))
    replay = Replay(viewpoint, progress.results, shot)
    return _render(request, "step.html", viewpoint, replay=replay)


async def practice(request: Request) -> Response:
    """The practice games take longer than the rest, so the page fetches them afterwards."""
    viewpoint = await _viewpoint(request)
    so_far = await service_of(request).coach.practice_so_far(viewpoint.shooter, _PATIENCE)
    if not is_htmx(request):
        return go_to(request, f"{viewpoint.address()}#practice")
    return _render(request, "practice.html", viewpoint, practice=so_far)


async def _viewpoint(request: Request) -> Viewpoint:
    switched = request.query_params.get("side") == "opponent"
    return Viewpoint(await look(request), "opponent" if switched else "you")


def _shot_asked(request: Request) -> int:
    query = request.query_params
    return max((whole_number(query.get("shot")) or 1) + _MOVES.get(query.get("move", ""), 0), 1)


def _render(request: Request, template: str, viewpoint: Viewpoint, **context: object) -> Response:
    about = {"table": viewpoint.table, "viewpoint": viewpoint}
    return page(request, f"review/{template}", 200, **_TOOLS, **about, **context)


routes = [
    Route("/games/{id}/review", review),
    Route("/games/{id}/review/step", step),
    Route("/games/{id}/review/practice", practice),
]
