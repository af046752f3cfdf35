"""A device's sailors. One cookie lists each one's picture and secret."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from fastapi import Depends, Request, Response

from app.engine import NotAllowed
from app.i18n import N_
from app.service.core import keys
from app.web.pages.core.forms import Posted
from app.web.pages.core.visitor import cookie, secret_of, set_cookie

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
    """For a form that cannot be undone, since another tab may change the sailor."""
    return keys.game_id_from("page of", secret_of(request))


async def _require_same_sailor(request: Request, whose: Posted[str] = "") -> None:
    if whose not in ("", whose_page(request)):
        raise NotAllowed("sailor_changed")


SAME_SAILOR = [Depends(_require_same_sailor)]  # a route's `dependencies`
