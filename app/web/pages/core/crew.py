"""A device's sailors. One cookie lists each one's picture and secret."""

import re
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from fastapi import Depends, Request, Response

from app.engine import NotAllowed
from app.i18n import N_
from app.service.core import Player, keys
from app.web.pages.core.forms import Posted
from app.web.pages.core.visitor import cookie, player_of, secret_of, set_cookie
from app.web.state import service_of

SAILORS_COOKIE = "sailors"
MOST_SAILORS = 4
PICTURES = {
    "bear": N_("Bear"),
    "fox": N_("Fox"),
    "cat": N_("Cat"),
    "owl": N_("Owl"),
    "rabbit": N_("Rabbit"),
    "penguin": N_("Penguin"),
}
_LISTED = re.compile(rf"({'|'.join(PICTURES)})\.([0-9a-f]{{32}})")


class Crew(NamedTuple):
    secrets: dict[str, str]  # by picture. Empty for those who have added no sailor
    you: str  # the picture of whoever is playing, if they have one

    @property
    def names(self) -> dict[str, str]:
        return PICTURES

    @property
    def free_pictures(self) -> list[str]:
        is_full = len(self.secrets) >= MOST_SAILORS
        return [] if is_full else [picture for picture in PICTURES if picture not in self.secrets]


def crew_of(request: Request) -> Crew:
    secrets = dict(_LISTED.findall(cookie(request, SAILORS_COOKIE)))
    return Crew(secrets, next((it for it in secrets if secrets[it] == secret_of(request)), ""))


def list_sailors(request: Request, response: Response, secrets: Mapping[str, str]) -> None:
    listed = "_".join(f"{picture}.{secret}" for picture, secret in secrets.items())
    set_cookie(request, response, SAILORS_COOKIE, listed)


def whose_page(request: Request) -> str:
    """For a form to send back, since another tab may change the sailor."""
    return _tag(secret_of(request))


def _tag(secret: str) -> str:
    return keys.game_id_from("page of", secret)


async def _owner_of_page(request: Request, whose: str = "") -> Player:
    """The sailor whom the page was drawn for. The device stays with whoever is playing now."""
    for secret in crew_of(request).secrets.values():
        if secret != secret_of(request) and _tag(secret) == whose:
            request.scope["player"] = await service_of(request).identify(secret)
    return await player_of(request)


PageOwner = Annotated[Player, Depends(_owner_of_page)]


async def _require_same_sailor(request: Request, whose: Posted[str] = "") -> None:
    if whose not in ("", whose_page(request)):
        raise NotAllowed("sailor_changed")


SAME_SAILOR = [Depends(_require_same_sailor)]  # a route's `dependencies`
