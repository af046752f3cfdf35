"""My devices: adding and removing them, the recovery code, and erasing everything."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request, Response

from app.engine import Ending, Malformed, NotAllowed
from app.i18n import say
from app.service.core import NotFound, Player, Unavailable, keys
from app.service.devices import codes
from app.service.devices.codes import grouped
from app.service.devices.devices import code_of
from app.service.devices.keyring import Description
from app.service.devices.links import Link
from app.service.games import SeatView
from app.web.address import public_base
from app.web.pages.core.crew import SAILORS_COOKIE, SAME_SAILOR, crew_of, list_sailors
from app.web.pages.core.forms import Pasted, Posted, Typed
from app.web.pages.core.live import News, live_stream
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, Panel
from app.web.pages.core.visitor import (
    LANGUAGE_COOKIE,
    CurrentPlayer,
    become,
    cookie,
    cookie_names,
    player_of,
    set_cookie,
    set_cookie_with_page,
)
from app.web.security.costs import DEVICE_CODES, NEW_GAME, STREAM, costs, guessing
from app.web.state import service_of

# The game that this browser could not open, which it goes back to once it is linked.
_WANTED_GAME_COOKIE = "wanted_game"
_WANTED_SECONDS = 1800
_OFFERED_COOKIE = "offered_code"  # the game under whose result a recovery code was offered

# The first match wins, as each browser also claims to be the ones that it descends from.
_BROWSERS = {
    "Edge": ("Edg/", "EdgA/", "EdgiOS/"),
    "Opera": ("OPR/", "OPT/"),
    "Samsung Internet": ("SamsungBrowser/",),
    "Firefox": ("Firefox/", "FxiOS/"),
    "Chrome": ("Chrome/", "CriOS/"),
    "Safari": ("Safari/",),
}
_SYSTEMS = {
    "iPhone": ("iPhone",),
    "iPad": ("iPad",),
    "Android": ("Android",),
    "ChromeOS": ("CrOS",),
    "Windows": ("Windows",),
    "Mac": ("Macintosh",),
    "Linux": ("Linux",),
}


def describe(user_agent: str) -> Description:
    """Only our own words are kept, so a stranger cannot put theirs on the host's screen."""

    def first_of(names: Mapping[str, tuple[str, ...]]) -> str:
        found = (name for name, marks in names.items() if any(m in user_agent for m in marks))
        return next(found, "")

    return Description(first_of(_BROWSERS), first_of(_SYSTEMS))


async def _this_device(request: Request) -> Description:
    return describe(request.headers.get("user-agent", ""))


ThisDevice = Annotated[Description, Depends(_this_device)]


router = PageRouter()


@router.fills("result_note")
async def _offer_a_code(request: Request, game: SeatView) -> Panel | None:
    """Offer a recovery code under one result: the first that counts, of those this browser sees."""
    if cookie(request, _OFFERED_COOKIE) not in ("", game.id):
        return None
    if game.stopped or game.view.ended_by is Ending.ABANDONED:
        return None
    with suppress(Unavailable):
        if await service_of(request).devices.has_one_way_in(await player_of(request)):
            set_cookie_with_page(request, _OFFERED_COOKIE, game.id)
            return Panel("devices/offer.html")
    return None


@router.get("/devices")
async def my_devices(
    request: Request, player: CurrentPlayer, here: ThisDevice, done: str = ""
) -> Response:
    devices, wanted = service_of(request).devices, cookie(request, _WANTED_GAME_COOKIE)
    if done in ("linked", "recovered") and keys.is_game_id(wanted):
        set_cookie(request, response := go_to(request, f"/games/{wanted}"), _WANTED_GAME_COOKIE, "")
        return response
    return page(
        request,
        "devices/devices.html",
        keyring=await devices.keyring(player, here),
        replaced=await devices.replaced(player),
        keep_days=service_of(request).core.keep_days,
        this=player.device,
        merging=await devices.is_merging(player.id),
        done=done,
    )


@router.post("/devices/remove", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def remove(
    request: Request, player: CurrentPlayer, device: Posted[str], cancel_codes: Posted[bool] = False
) -> Response:
    if device == player.device:
        return await forget(request, player)
    await service_of(request).devices.remove(player, device, cancel_codes=cancel_codes)
    return go_to(request, "/devices", done="removed")


@router.post("/devices/remove-earlier", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def remove_earlier(
    request: Request, player: CurrentPlayer, lost: Posted[Pasted] = ""
) -> Response:
    """`lost` lists those that the page asked about, which may have been used since."""
    devices = service_of(request).devices
    asked = set(lost.split()) - {player.device}
    await devices.remove(player, *asked | await devices.replaced(player))
    return go_to(request, "/devices", done="removed")


@router.post("/devices/forget", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def forget(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).devices.remove(player, player.device)
    return _as_a_newcomer(request, "forgotten")


@router.post("/devices/erase", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def erase_everything(request: Request, player: CurrentPlayer) -> Response:
    is_done = await service_of(request).devices.erase_everything(player)
    return _as_a_newcomer(request, "erased" if is_done else "erasing")


@router.post("/devices/recovery", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def new_recovery_code(request: Request, player: CurrentPlayer, here: ThisDevice) -> Response:
    await service_of(request).devices.new_recovery_code(player, here)
    return go_to(request, "/devices/recovery")


@router.get("/devices/recovery")
async def recovery_code(request: Request, player: CurrentPlayer) -> Response:
    devices = service_of(request).devices
    code = await devices.show_recovery_code(player) if request.method == "GET" else None
    return page(request, "devices/recovery.html", groups=code and grouped(code))


def _as_a_newcomer(request: Request, done: str) -> Response:
    """Drop the cookies too, which hold such things as typed names, rules and the next boats.

    Any other sailors stay, as their cookie is their only way in.
    """
    sailors, leaving = crew_of(request)
    become(request, keys.new_secret())
    response = go_to(request, "/devices", done=done)
    if sailors:
        list_sailors(
            request, response, {name: it for name, it in sailors.items() if name != leaving}
        )
    for name in cookie_names(request) - {"player", LANGUAGE_COOKIE, SAILORS_COOKIE}:
        set_cookie(request, response, name, "")
    return response


@router.post("/devices/add")
@costs(NEW_GAME)
async def add(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).devices.offer_link(player)
    return go_to(request, "/devices/add")


@router.get("/devices/add")
async def adding(request: Request, player: CurrentPlayer) -> Response:
    """How the attempt stands, for either device."""
    devices = service_of(request).devices
    link = await devices.link_of(player)
    if link is None:
        return go_to(request, "/devices", done="expired")
    if link.state in ("linked", "refused"):
        return go_to(request, "/devices", done=link.state)
    if link.guest is None:
        return _code_page(request, link, player)
    if link.host != player.device:
        return page(request, "devices/asking.html", link=link)
    brings = await devices.belongings(link.guest.player)
    return page(request, "devices/asked.html", link=link, brings=brings)


@router.get("/devices/add/stream")
@costs(STREAM)
async def stream(request: Request, player: CurrentPlayer) -> Response:
    links = service_of(request).devices.watch_link(player)
    return live_stream(links, lambda link: News(stamp=link.stamp if link else "gone"))


@router.post("/devices/agree", dependencies=SAME_SAILOR)
async def agree(
    request: Request, player: CurrentPlayer, here: ThisDevice, number: Posted[str]
) -> Response:
    await service_of(request).devices.agree_to_link(player, here, number)
    return go_to(request, "/devices", done="linked")


@router.post("/devices/cancel")
async def cancel(request: Request, player: CurrentPlayer) -> Response:
    await service_of(request).devices.cancel_link(player)
    return go_to(request, "/devices", done="refused")


@router.get("/devices/link")
@router.get("/devices/link/{code}")
async def code_form(
    request: Request, player: CurrentPlayer, code: Typed = "", game: str = ""
) -> Response:
    """It does not even look the code up, so a link's preview learns and spends nothing."""
    response = await _code_form(request, player, code)
    if keys.is_game_id(game):
        set_cookie(request, response, _WANTED_GAME_COOKIE, game, _WANTED_SECONDS)
    return response


@router.post("/devices/link", dependencies=SAME_SAILOR)
@costs(NEW_GAME)
async def enter_code(
    request: Request, player: CurrentPlayer, here: ThisDevice, code: Posted[Pasted] = ""
) -> Response:
    """A refusal is answered in place, as a redirect would put a recovery code in the address."""
    devices = service_of(request).devices
    try:
        tidy = codes.read_code(code)
        if len(tidy) == codes.RECOVERY_LENGTH:
            await _recover(request, player, here, tidy)
            return go_to(request, "/devices", done="recovered")
        with guessing(request, DEVICE_CODES):
            await devices.ask_to_link(player, here, tidy)
        return go_to(request, "/devices/add")
    except (Malformed, NotFound, NotAllowed) as refusal:
        return await _code_form(request, player, code, say(refusal.message))


async def _recover(request: Request, player: Player, here: Description, code: str) -> None:
    """Look the code up before the limit is asked. It is too long to guess, so a right one works."""
    try:
        await service_of(request).devices.recover(player, here, code)
    except NotFound:
        with guessing(request, DEVICE_CODES):
            raise


def _code_page(request: Request, link: Link, host: Player) -> Response:
    groups, address = codes.grouped(code_of(link, host)), f"{public_base(request)}/devices/link"
    return page(request, "devices/code.html", link=link, groups=groups, address=address)


async def _code_form(request: Request, player: Player, code: str, error: str = "") -> Response:
    return page(
        request,
        "devices/enter.html",
        422 if error else 200,
        form={"code": code},
        errors={"code": error} if error else {},
        brings=await service_of(request).devices.belongings(player.id),
    )
