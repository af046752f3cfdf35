"""Sailors: up to four players who share a device. Each is an ordinary player.

One cookie lists them all, with their secrets. To change sailor is to copy one of those into the
player's cookie, so the server stores nothing about who shares a device.
"""

from contextlib import suppress
from typing import NamedTuple

from fastapi import Request, Response

from app.engine import NotAllowed
from app.i18n import N_
from app.service.core import Unavailable, keys
from app.web.pages.core.crew import SAILORS_COOKIE, list_sailors, listed_sailors
from app.web.pages.core.forms import Posted, Typed
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, Panel
from app.web.pages.core.visitor import become, cookie, player_of, set_cookie, set_cookie_with_page
from app.web.state import service_of

router = PageRouter()

MOST_SAILORS = 4
PICTURES = {
    "bear": N_("Bear"),
    "fox": N_("Fox"),
    "cat": N_("Cat"),
    "owl": N_("Owl"),
    "rabbit": N_("Rabbit"),
    "penguin": N_("Penguin"),
}
_CHOICE = "choice"  # the cookie with the rules and level. Each sailor's is put aside for them


class Crew(NamedTuple):
    secrets: dict[str, str]  # by picture
    you: str  # the picture of whoever is playing

    @property
    def free_pictures(self) -> list[str]:
        is_full = len(self.secrets) >= MOST_SAILORS
        return [] if is_full else [picture for picture in PICTURES if picture not in self.secrets]


async def _listed(request: Request) -> dict[str, str]:
    """Without those whom another device has removed from this one."""
    identify = service_of(request).identify
    return {
        picture: secret
        for picture, secret in listed_sailors(request).items()
        if picture in PICTURES and (await identify(secret)).secret == secret
    }


async def _crew(request: Request) -> Crew:
    """Whoever is playing belongs to it, and takes the first free picture if they have none."""
    secrets, own = await _listed(request), (await player_of(request)).secret
    mine = (picture for picture in PICTURES if secrets.get(picture) == own)
    you = next(mine, None) or next((it for it in PICTURES if it not in secrets), "bear")
    return Crew(secrets | {you: own}, you)


@router.fills_page("header")
async def _switch(request: Request) -> Panel | None:
    if not (sent := cookie(request, SAILORS_COOKIE)):
        return None
    set_cookie_with_page(request, SAILORS_COOKIE, sent)  # each visit renews it
    with suppress(Unavailable):
        crew = await _crew(request)
        return Panel("sailors/switch.html", {"crew": crew, "pictures": PICTURES}, ("sailors",))
    return None


@router.get("/sailors")
async def sailors(request: Request) -> Response:
    return page(request, "sailors/sailors.html", crew=await _crew(request), pictures=PICTURES)


@router.post("/sailors")
async def change_sailor(request: Request, sailor: Posted[Typed]) -> Response:
    """A picture that nobody has adds a sailor."""
    crew, listed = await _crew(request), await _listed(request)
    secrets = dict(crew.secrets)
    if sailor not in secrets:
        if sailor not in crew.free_pictures:
            raise NotAllowed("crew_is_full")
        secrets[sailor] = keys.new_secret()
    elif crew.you not in (sailor, *listed) and not await _has_something(request):
        del secrets[crew.you]  # the newcomer who was left when a sailor was removed
    become(request, secrets[sailor])
    response = go_to(request, "/new")
    list_sailors(request, response, secrets if len(secrets) > 1 else {})
    if sailor != crew.you:
        set_cookie(request, response, f"{_CHOICE}_{crew.you}", cookie(request, _CHOICE))
        set_cookie(request, response, _CHOICE, cookie(request, f"{_CHOICE}_{sailor}"))
    return response


async def _has_something(request: Request) -> bool:
    return await service_of(request).core.players.has_something((await player_of(request)).id)
