"""The router by which a screen declares its routes, and what it adds to other screens.

router = PageRouter()

@router.fills("result_card", DAILY)
async def card(request: Request, game: SeatView) -> Panel | None: ...
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeAlias

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

from app.service.core import Unavailable
from app.service.games import Mode, SeatView
from app.web.pages.core.visitor import cookie, is_htmx
from app.web.pages.core.waiting import waiting_for

_FRAME_SECONDS = 1.0  # a page that needs no store does not wait for one

# A template draws one with `slot("result_card")`.
GameSlot: TypeAlias = Literal[
    "head",  # of a game's page
    "header",  # its top bar
    "menu",  # the foot of its menu
    "live",  # in place of the game's own event stream
    "setup_notice",  # on the screen for placing boats
    "decline",  # there, in place of Call off: a dialog with the id `decline`
    "give_up",  # in the Give up question
    "battle_tools",  # the battle's bar
    "battle_links",  # under the faces for a friend
    "battle_note",  # over a battle by link
    "result_card",  # in place of the result's figures and buttons
    "result_praise",  # under its figures
    "result_next",  # in place of its Play again
    "result_note",  # a line under its buttons
    "result_share",  # behind its Share button
    "review_next",  # the review's way on
    "review_live",  # its event stream
]
PageSlot: TypeAlias = Literal[
    "settings",  # in the menu of every page but a newcomer's first
    "header",  # the first screen's top bar
    "awaits",  # the banner over its lake
    "doors",  # its row of doors
    "my_games",  # under the games under way
    "record",  # in My record
    "clock_note",  # beside the choice of a clock, and in an invitation with a long one
    "own_challenge",  # under a challenge's link, for its maker
    "puzzle_card",  # in place of a solitaire result's figures and buttons
    "puzzle_note",  # under them
]


class Panel(NamedTuple):
    """What a feature puts in a slot."""

    template: str
    values: dict[str, Any] = {}  # noqa: RUF012
    assets: tuple[str, ...] = ()  # as a page's `screens`
    title: str = ""  # in place of the result's own
    looks: dict[str, str] = {}  # noqa: RUF012  (`data-` attributes of the page's root)


Slots: TypeAlias = Mapping[str, list[Panel]]
GameFiller: TypeAlias = Callable[[Request, SeatView], Awaitable[Panel | None]]
PageFiller: TypeAlias = Callable[[Request], Awaitable[Panel | None]]
Forwarder: TypeAlias = Callable[[Request, str], Awaitable[str | None]]


class ModePages(NamedTuple):
    """How the pages treat a mode, where that differs from the usual."""

    title: Callable[[str], str] | None = None  # in lists of games, given the origin's id
    brief: Callable[[str], str] | None = None  # Hop's line at set-up, or beside a solo lake
    lake_name: str = ""  # of the lake that is fired at, marked with `N_`
    call_off: Callable[[Request], Awaitable[Response]] | None = None
    # Why the player cannot go on with an open game for now, or nothing if they can.
    on_hold: Callable[[Request, SeatView], Awaitable[str]] | None = None


async def _note_frame(request: Request) -> None:
    """Read what every whole page shows of its player. A newcomer costs no read."""
    accepts = request.headers.get("accept", "")
    is_page = request.headers.get("sec-fetch-dest", "document") == "document"
    is_page |= accepts.startswith("text/html")  # one that the service worker passes on
    is_page &= accepts != "text/event-stream"
    if is_page and not is_htmx(request) and cookie(request, "player"):
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_FRAME_SECONDS):
                request.scope["waiting"] = await waiting_for(request)
                request.scope["frame_slots"] = await page_slots(request, "settings")


class _PageRoute(APIRoute):
    def __init__(self, *args: Any, **options: Any) -> None:
        if set(options["methods"]) == {"GET"}:
            options["methods"] = {"GET", "HEAD"}  # as link checkers and uptime monitors ask
            options["dependencies"] = [Depends(_note_frame), *options["dependencies"]]
        super().__init__(*args, **options)


class PageRouter(APIRouter):
    def __init__(self, *parts: "PageRouter") -> None:
        """It starts with all that its parts declare."""
        super().__init__(route_class=_PageRoute, include_in_schema=False)
        self.game_fillers: list[tuple[GameSlot, tuple[Mode, ...], GameFiller]] = []
        self.page_fillers: list[tuple[PageSlot, PageFiller]] = []
        self.forwarders: list[Forwarder] = []
        self.modes: dict[Mode, ModePages] = {}
        for part in parts:
            self.routes += part.routes
            self.game_fillers += part.game_fillers
            self.page_fillers += part.page_fillers
            self.forwarders += part.forwarders
            self.modes |= part.modes

    def fills(self, slot: GameSlot, *modes: Mode) -> Callable[[GameFiller], GameFiller]:
        """Fill a slot of a game's screens, in these modes or else in all."""

        def register(filler: GameFiller) -> GameFiller:
            self.game_fillers.append((slot, modes, filler))
            return filler

        return register

    def shows(
        self, slot: GameSlot, template: str, *modes: Mode, assets: tuple[str, ...] = ()
    ) -> None:
        """Like `fills`, for a template that needs no values of its own."""

        @self.fills(slot, *modes)
        async def filler(request: Request, game: SeatView) -> Panel:
            return Panel(template, assets=assets)

    def fills_page(self, slot: PageSlot) -> Callable[[PageFiller], PageFiller]:
        """Fill a slot of a page that shows no one game."""

        def register(filler: PageFiller) -> PageFiller:
            self.page_fillers.append((slot, filler))
            return filler

        return register

    def forwards(self, forwarder: Forwarder) -> Forwarder:
        """Offer an address to a player whose game is gone."""
        self.forwarders.append(forwarder)
        return forwarder


def pages_of(request: Request) -> PageRouter:
    """All that the app's screens declare."""
    pages: PageRouter = request.app.state.pages
    return pages


def mode_pages(request: Request, mode: Mode) -> ModePages:
    return pages_of(request).modes.get(mode, ModePages())


async def game_slots(request: Request, game: SeatView, *wanted: GameSlot) -> Slots:
    slots: dict[str, list[Panel]] = {}
    for slot, modes, filler in pages_of(request).game_fillers:
        applies = slot in wanted and (not modes or game.mode in modes)
        if applies and (panel := await filler(request, game)):
            slots.setdefault(slot, []).append(panel)
    return slots


async def page_slots(request: Request, *wanted: PageSlot) -> Slots:
    slots: dict[str, list[Panel]] = {}
    for slot, filler in pages_of(request).page_fillers:
        if slot in wanted and (panel := await filler(request)):
            slots.setdefault(slot, []).append(panel)
    return slots
