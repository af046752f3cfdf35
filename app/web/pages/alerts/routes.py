"""The switch for alerts, and the places where a page offers them or says that they cannot work.

Only the browser knows whether it can show alerts, so static/js/alerts.js decides what is seen.
"""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Request, Response
from pydantic import Field
from starlette.responses import PlainTextResponse

from app.i18n import current_language
from app.service.alerts.model import PushSubscription
from app.service.games import SeatView
from app.service.games.modes import FRIEND
from app.service.games.views import is_long_clock
from app.web.address import is_only_here, public_base
from app.web.pages.core.crew import SAME_SAILOR
from app.web.pages.core.forms import Posted, Typed
from app.web.pages.core.rendering import go_to
from app.web.pages.core.routing import PageRouter, Panel
from app.web.pages.core.visitor import CurrentPlayer, player_of
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = PageRouter()

_ASSETS = ("alerts",)


@router.get("/alerts/key.txt")
async def public_key(request: Request, _player: CurrentPlayer) -> Response:
    """For the browser to subscribe with. Nobody is identified before the key has been read."""
    return PlainTextResponse(service_of(request).alerts.public_key)


@router.post("/alerts", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def switch_on(
    request: Request,
    player: CurrentPlayer,
    endpoint: Posted[Annotated[str, Field(max_length=4096)]],
    p256dh: Posted[Typed],
    auth: Posted[Typed],
) -> Response:
    subscription = PushSubscription(
        endpoint=endpoint.strip(),
        p256dh=p256dh.strip(),
        auth=auth.strip(),
        language=current_language().tag,
        site=public_base(request),
    )
    await service_of(request).alerts.switch_on(player, subscription)
    return go_to(request, "/games")


@router.post("/alerts/off", dependencies=SAME_SAILOR)
async def switch_off(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).alerts.switch_off(player)
    return go_to(request, "/games")


@router.post("/games/{id}/alerts/seen")
async def seen(request: Request, id: str, player: CurrentPlayer, version: int = 0) -> Response:
    """For alerts.js, when news has reached a page that is in sight."""
    await service_of(request).alerts.note_seen(player, id, version)
    return Response(status_code=204)


@router.fills_page("settings")
async def _switch(request: Request) -> Panel:
    player, language = await player_of(request), current_language().tag
    own = await service_of(request).alerts.note_visit(player, language)
    return Panel("alerts/switch.html", {"endpoint": own.endpoint if own else ""}, _ASSETS)


@router.fills_page("clock_note")
async def _why_not(request: Request) -> Panel:
    return Panel("alerts/why_not.html", {"is_plain_http": _is_plain_http(request)}, _ASSETS)


@router.fills_page("own_challenge")
async def _offer_with_a_challenge(request: Request) -> Panel:
    return Panel("alerts/offer.html", {"for_a_challenge": True})


@router.fills("setup_notice", FRIEND)
async def _offer_while_waiting(request: Request, game: SeatView) -> Panel | None:
    is_offered = game.view.you_are_ready and _may_be_slow(game)
    return Panel("alerts/offer.html", {"for_a_challenge": False}) if is_offered else None


@router.fills("setup_notice", FRIEND)
async def _why_not_when_invited(request: Request, game: SeatView) -> Panel | None:
    is_choosing = game.offered_to_you and is_long_clock(game.turn_seconds)
    return await _why_not(request) if is_choosing else None


@router.fills("battle_note", FRIEND)
async def _offer_after_a_move(request: Request, game: SeatView) -> Panel | None:
    return Panel("alerts/after_a_move.html") if _may_be_slow(game) else None


@router.fills("battle_tools", FRIEND)
async def _tell_the_friend(request: Request, game: SeatView) -> Panel:
    is_reached = await service_of(request).alerts.reach_the_friend(game)
    return Panel("alerts/tell.html", {"is_reached": is_reached})


def _may_be_slow(game: SeatView) -> bool:
    return not game.turn_seconds or is_long_clock(game.turn_seconds)


def _is_plain_http(request: Request) -> bool:
    """Whether a friend's link is one at which browsers allow no alerts."""
    address = urlsplit(public_base(request))
    return address.scheme == "http" and not is_only_here(address.hostname or "")
