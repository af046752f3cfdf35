"""Who is asking: a browser's cookies, and the player that they make it."""

import re
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.requests import cookie_parser

from app.service.core import Player, Unavailable, keys
from app.service.games import Listing, SeatView
from app.web.address import is_https
from app.web.request_headers import headers_of
from app.web.state import service_of

LANGUAGE_COOKIE = "language"

_OWN_NAME = re.compile(r"[a-z_]+")
_SECRET = re.compile(r"[0-9a-f]{32}")
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it


def is_htmx(request: Request) -> bool:
    return b"hx-request" in headers_of(request.scope)


def _cookie_name(request: Request, name: str) -> str:
    # Over HTTPS, the prefix keeps a neighbouring subdomain from planting the cookie.
    return f"__Host-sea_battle_{name}" if is_https(request) else f"sea_battle_{name}"


def _cookies(request: Request) -> dict[str, str]:
    if "cookies" not in (scope := request.scope):
        scope["cookies"] = cookie_parser(headers_of(scope).get(b"cookie", b"").decode("latin-1"))
    cookies: dict[str, str] = scope["cookies"]
    return cookies


def cookie(request: Request, name: str) -> str:
    return _cookies(request).get(_cookie_name(request, name), "")


def cookie_names(request: Request) -> set[str]:
    """The names of this game's cookies that the browser sent."""
    prefix = _cookie_name(request, "")
    names = (name.removeprefix(prefix) for name in _cookies(request) if name.startswith(prefix))
    return set(filter(_OWN_NAME.fullmatch, names))


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int = _COOKIE_SECONDS
) -> None:
    """An empty value removes the cookie."""
    response.set_cookie(
        _cookie_name(request, name),
        value,
        max_age=seconds if value else 0,
        httponly=True,
        secure=is_https(request),
        samesite="lax",
    )


def set_cookie_with_page(request: Request, name: str, value: str) -> None:
    """Have the page that answers this request set a cookie, for a panel that has no response."""
    request.scope.setdefault("page_cookies", {})[name] = value


def secret_of(request: Request) -> str:
    """The player's cookie. A newcomer gets a fresh one, which the answer then sets."""
    secret: str | None = request.scope.get("player_secret")
    if secret is None:
        sent = cookie(request, "player")
        secret = sent if _SECRET.fullmatch(sent) else keys.new_secret()
        request.scope["player_secret"] = secret
    return secret


def become(request: Request, secret: str) -> None:
    """The answer then gives this browser that player's cookie."""
    request.scope["player_secret"] = secret
    request.scope.pop("player", None)


async def player_of(request: Request) -> Player:
    player: Player | None = request.scope.get("player")
    if player is None:
        player = await service_of(request).identify(secret_of(request))
        request.scope["player"] = player
        request.scope["player_secret"] = player.secret  # a removed device gets a new one
    return player


async def look(request: Request) -> SeatView:
    """The game in the path, as this player may know it."""
    player = await player_of(request)
    return await service_of(request).play.look(request.path_params["id"], player)


CurrentPlayer = Annotated[Player, Depends(player_of)]
CurrentGame = Annotated[SeatView, Depends(look)]


_RECENT_GAMES = 20


async def recent_games(request: Request) -> list[Listing]:
    """Newest first, for pages that can do without the store."""
    with suppress(Unavailable):
        return await service_of(request).games.games_of(await player_of(request), _RECENT_GAMES)
    return []


RecentGames = Annotated[list[Listing], Depends(recent_games)]
