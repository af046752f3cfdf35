"""Taking the free seat of a game, and freeing it again."""

from contextlib import suppress
from typing import Annotated

from fastapi import Form as Field
from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import Malformed, NotAllowed
from app.i18n import _, say
from app.service.games.games import LONGEST_NAME, tidy_name
from app.service.players import Player
from app.web.pages.forms import Form, Typed
from app.web.pages.parts.players import isolated
from app.web.pages.rendering import go_to, page
from app.web.pages.routing import page_router
from app.web.pages.rules.explaining import explain
from app.web.pages.visitor import CurrentGame, CurrentPlayer, cookie
from app.web.state import service_of

router = page_router()


@router.get("/join/{invite}")
async def invitation(
    request: Request, invite: str, player: CurrentPlayer, name: Typed = "", asked: bool = False
) -> Response:
    """Only Join takes the seat, so a chat app's preview of the link never does."""
    invited = await service_of(request).games.invitation(invite, player)
    if invited.seated:
        return go_to(request, f"/games/{invited.game_id}")
    form = {"name": name or await service_of(request).names.of(player)}
    errors = name_errors(form)
    if asked and not _sent_cookie(request, player):
        errors["cookies"] = _(
            "This game needs a cookie to keep your seat. Allow cookies, or open the link in "
            "another browser. The seat is still free."
        )
    return page(
        request,
        "friends/full.html" if invited.full else "friends/invitation.html",
        422 if errors else 200,
        invite=invite,
        invited=invited,
        host=isolated(invited.host_name),
        explanation=explain(invited.rules),
        form=form,
        errors=errors,
        longest_name=LONGEST_NAME,
    )


@router.post("/join/{invite}")
async def join(
    request: Request,
    invite: str,
    player: CurrentPlayer,
    name: Annotated[Typed, Field()] = "",
    asked: bool = False,
) -> Response:
    """Without a cookie nobody could open the seat. `asked` says that one has just been set."""
    games = service_of(request).games
    if _sent_cookie(request, player):
        with suppress(Malformed, NotAllowed):  # the invitation's page says why
            game = await games.join(invite, player, name)
            await service_of(request).names.remember(player, name)
            return go_to(request, f"/games/{game.id}")
    elif not asked:
        await games.invitation(invite, player)
        once_more = go_to(request, f"/join/{invite}", asked="yes")
        once_more.status_code = 307  # the same form again
        return once_more
    return go_to(request, f"/join/{invite}", name=name, asked="yes")


@router.post("/games/{id}/invite-again")
async def invite_again(request: Request, game: CurrentGame, player: CurrentPlayer) -> Response:
    await service_of(request).games.invite_again(game.id, player)
    return go_to(request, f"/games/{game.id}")


def name_errors(form: Form) -> dict[str, str]:
    errors = {}
    for field in ("name", "other_name"):
        try:
            tidy_name(form.get(field, ""))
        except Malformed as refusal:
            errors[field] = say(refusal.message)
    return errors


def _sent_cookie(request: Request, player: Player) -> bool:
    return cookie(request, "player") == player.secret
