"""The games that this browser has going."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.engine.errors import Refusal
from app.service.errors import Unavailable
from app.service.table import Listing, Table
from app.web.pages.rendering import page
from app.web.pages.visitor import secret_of
from app.web.pages.words.players import mid_sentence, their_name, your_name
from app.web.state import service_of

_MOST_SHOWN = 50
_RECENT_GAMES = 20


async def recent_games(request: Request) -> list[Listing]:
    """Newest first, for pages that can do without the store."""
    with suppress(Unavailable):
        return await service_of(request).lobby.games_of(secret_of(request), _RECENT_GAMES)
    return []


async def my_games(request: Request) -> Response:
    service, secret = service_of(request), secret_of(request)
    unfinished = [game for game in await service.lobby.games_of(secret) if game.phase != "over"]
    games = []
    for listing in unfinished[:_MOST_SHOWN]:
        with suppress(Refusal):  # one damaged game must not hide the others
            table = await service.play.look(listing.game_id, secret)
            games.append((listing, _players(table), _standing(table)))
    return page(request, "games.html", games=games, older=len(unfinished[_MOST_SHOWN:]))


def _players(table: Table) -> str:
    if table.level:
        return f"{table.level.title()} Hop"
    if table.one_device:
        return f"{your_name(table)} and {their_name(table)}"
    return their_name(table)


def _standing(table: Table) -> str:
    view = table.view
    if table.one_device:
        return "On this device"
    if table.invite:
        return "Invitation open"
    if not view.you_are_ready:
        return "Hide your boats"
    return "Your turn" if view.turn == "you" else f"Waiting for {mid_sentence(their_name(table))}"


routes = [Route("/games", my_games)]
