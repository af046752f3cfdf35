"""Sailors: up to four players who share a device. Each is an ordinary player.

To change sailor is to copy a secret from the crew's cookie into the player's, so the server stores
nothing about who shares a device.
"""

from fastapi import Request, Response

from app.engine import NotAllowed
from app.service.core import keys
from app.web.pages.core.crew import PICTURES, Crew, crew_of, list_sailors
from app.web.pages.core.forms import Posted, Typed
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import become, cookie, player_of, set_cookie
from app.web.state import service_of

router = PageRouter()

_CHOICE = "choice"  # the cookie with the rules and level. Each sailor's is put aside for them


async def _aboard(request: Request) -> Crew:
    """The crew, less any whom another device has removed, and with whoever is playing.

    A newcomer who was left when a sailor was removed joins only once they have played.
    """
    service, player, listed = service_of(request), await player_of(request), crew_of(request)
    secrets = {
        picture: secret
        for picture, secret in listed.secrets.items()
        if (await service.identify(secret)).secret == secret
    }
    if listed.you or (secrets and not await service.core.players.has_something(player.id)):
        return Crew(secrets, listed.you)
    you = next((picture for picture in PICTURES if picture not in secrets), "")
    return Crew(secrets | {you: player.secret} if you else secrets, you)


@router.get("/sailors")
async def sailors(request: Request) -> Response:
    return page(request, "sailors/sailors.html", aboard=await _aboard(request))


@router.post("/sailors")
async def change_sailor(
    request: Request, sailor: Posted[Typed], game: Posted[Typed] = ""
) -> Response:
    """A picture that nobody has adds a sailor. `game` is one to go on to."""
    crew = await _aboard(request)
    if sailor not in (*crew.secrets, *crew.free_pictures):
        raise NotAllowed("crew_is_full")
    secrets = crew.secrets | {sailor: crew.secrets.get(sailor) or keys.new_secret()}
    become(request, secrets[sailor])
    response = go_to(request, f"/games/{game}" if keys.is_game_id(game) else "/new")
    list_sailors(request, response, secrets if len(secrets) > 1 else {})
    if sailor != crew.you:
        set_cookie(request, response, f"{_CHOICE}_{crew.you}", cookie(request, _CHOICE))
        set_cookie(request, response, _CHOICE, cookie(request, f"{_CHOICE}_{sailor}"))
    return response
