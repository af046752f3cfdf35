"""Staying in the queue while playing Hop. base.html shows what is noted here."""

from contextlib import suppress
from zlib import crc32

from starlette.requests import Request

from app.service.errors import Unavailable
from app.service.pairing import Standing
from app.web.pages.visitor import cookie, is_htmx, player_of
from app.web.state import service_of, settings_of


async def stay_in_the_queue(request: Request) -> None:
    """For a whole page that has no stream of its own, and so can follow the queue's."""
    if settings_of(request).strangers and cookie(request, "player") and not is_htmx(request):
        with suppress(Unavailable):  # Hop does not depend on it
            standing = await service_of(request).pairing.visit(await player_of(request))
            if standing and (standing.queue or standing.game_id):
                request.scope["standing"] = standing


def stamp_of(standing: Standing) -> str:
    return str(crc32(repr(standing).encode()))
