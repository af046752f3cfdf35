"""Sending a friend a face, and muting theirs."""

import time
from typing import Annotated

from fastapi import Form
from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import NotAllowed
from app.i18n import _, say
from app.service.views import Face
from app.web.pages.friends.company import MUTE_COOKIE, PHRASES
from app.web.pages.rendering import fragment, go_to, macro_in
from app.web.pages.routing import page_router
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx, set_cookie
from app.web.state import service_of

router = page_router()


@router.post("/games/{id}/react")
async def react(
    request: Request, game: CurrentGame, player: CurrentPlayer, face: Annotated[Face, Form()]
) -> Response:
    try:
        await service_of(request).reactions.send(game.id, player, face)
    except NotAllowed as refusal:
        if not is_htmx(request):
            raise
        return fragment(reaction_markup(None, "", say(refusal.message), time.time()))
    if is_htmx(request):
        return fragment(reaction_markup(face, _("You"), _(PHRASES[face]), time.time()))
    return go_to(request, f"/games/{game.id}")


@router.post("/games/{id}/mute")
async def mute(
    request: Request, game: CurrentGame, muted: Annotated[bool, Form()] = False
) -> Response:
    """For all of this browser's games. The friend is not told."""
    response = go_to(request, f"/games/{game.id}")
    set_cookie(request, response, MUTE_COOKIE, "on" if muted else "")
    return response


def reaction_markup(face: Face | None, sender: str, words: str, at: float) -> str:
    return macro_in("friends/reactions.html", "arrival")(face, sender, words, at)
