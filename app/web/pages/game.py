"""A game's own page, in whatever phase it is."""

from starlette.requests import Request
from starlette.responses import Response

from app.service.views import SeatView
from app.web.pages.battle.screen import battle_screen
from app.web.pages.forms import Form
from app.web.pages.friends.screens import hand_over_screen, set_up_screen
from app.web.pages.parts.calling import naming_squares
from app.web.pages.rendering import go_to
from app.web.pages.result.screen import result_screen
from app.web.pages.visitor import is_htmx


async def answer(request: Request, game: SeatView, **state: str) -> Response:
    """After a form: the new stage for htmx, or else a redirect that carries the page's state."""
    if is_htmx(request):
        return await screen(request, game, state)
    return go_to(request, f"/games/{game.id}", **state)


async def screen(request: Request, game: SeatView, state: Form) -> Response:
    with naming_squares(game):
        if game.hand_over:
            return hand_over_screen(request, game)
        if game.view.phase == "setup":
            return set_up_screen(request, game, state)
        if game.view.phase == "over":
            return await result_screen(request, game)
        return await battle_screen(request, game, state)
