"""The first screen. Nothing is stored until Start battle: the form itself carries the boats."""

from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from fastapi import Request, Response

from app.engine import PRESETS, Layout, Malformed, Rules
from app.engine.layout import read_layout_text
from app.hop import Level
from app.service.core import Unavailable
from app.web.pages.core.choice import (
    Choice,
    CurrentChoice,
    keep_fields,
    kept_fields,
    remembered_choice,
)
from app.web.pages.core.forms import Posted
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter, page_slots
from app.web.pages.core.visitor import (
    CurrentPlayer,
    RecentGames,
    cookie,
    is_htmx,
    player_of,
    set_cookie,
)
from app.web.pages.core.waiting import noted_waiting
from app.web.pages.game.greetings import greeting
from app.web.pages.parts.calling import CALLING_COOKIE, calling_from
from app.web.pages.parts.codes import code_of, rules_from
from app.web.pages.parts.editor import EditorForm, FleetEditor, layout_or_none
from app.web.pages.parts.players import isolated
from app.web.pages.parts.rule_sets import RuleSet
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = PageRouter()

_POND = PRESETS["little-pond"]
_BEFORE_THE_DUCK = "before_duck"  # a cookie, with all that the duck has put aside


class WayBack(NamedTuple):
    """From the Little Pond."""

    rules: Rules
    address: str


class SetupForm(EditorForm):
    rules: str = ""
    level: str = ""
    first: str = ""
    request_id: str = ""


@router.get("/")
async def front_page(
    request: Request, choice: CurrentChoice, recent: RecentGames, rules: str = ""
) -> Response:
    """Carry on with the latest game if it is unfinished, unless a friend waits in another."""
    if recent and recent[0].phase != "over" and not rules:
        latest = recent[0].game_id
        if set(noted_waiting(request).games) <= {latest}:
            return go_to(request, f"/games/{latest}")
    return await first_screen(request, choice, recent)


@router.get("/new")
async def first_screen(
    request: Request,
    choice: CurrentChoice,
    recent: RecentGames,
    boats: str = "",
    grip: str = "",
    refused: str = "",
    call_shots: str | None = None,
) -> Response:
    layout = (
        layout_or_none(choice.rules, boats)
        or layout_or_none(choice.rules, _draft(request))
        or await service_of(request).dealer.shuffle(choice.rules)
    )
    if request.query_params.keys() & {"level", "first", "boats", "call_shots"}:
        # Left in the address, these would undo the player's later changes at every reload.
        response = go_to(request, "/new", rules=code_of(choice.rules))
        if _is_the_duck(request, choice):
            _put_aside(request, response)
            call_shots = ""
        if call_shots is not None:
            set_cookie(request, response, CALLING_COOKIE, calling_from(call_shots) or "")
    else:
        response = page(
            request,
            "setup/home.html",
            slots=await page_slots(request, "header", "awaits", "doors"),
            choice=choice,
            beaten=await _levels_beaten(request, choice.rules),
            rules_name=await _name_of(request, choice.rules),
            editor=FleetEditor.resumed(choice.rules, layout, grip, refused),
            greeting=greeting(request, returning=bool(recent)),
            calling=calling_from(cookie(request, CALLING_COOKIE)),
            way_back=_way_back(request) if choice.rules == _POND else None,
        )
    return _remembering(request, response, choice, layout)


@router.get("/coordinates")
async def coordinates(request: Request) -> Response:
    """The choice of naming squares to fire at Hop, which the first screen then keeps."""
    calling = calling_from(cookie(request, CALLING_COOKIE))
    return page(request, "setup/coordinates.html", calling=calling)


@router.post("/new")
async def arrange(request: Request, remembered: CurrentChoice, form: Posted[SetupForm]) -> Response:
    choice = remembered.updated(form.rules, form.level, form.first)
    editor = await edited(request, choice.rules, form)
    if is_htmx(request):
        response = page(request, "setup/editor.html", editor=editor)
    else:
        response = go_to(request, "/new", **editor.fields())
    return _remembering(request, response, choice, editor.layout)


@router.post("/games")
@costs(NEW_GAME)
async def start_battle(
    request: Request, player: CurrentPlayer, remembered: CurrentChoice, form: Posted[SetupForm]
) -> Response:
    choice = remembered.updated(form.rules, form.level, form.first)
    layout = read_layout_text(choice.rules, form.boats)
    game = await service_of(request).games.against_hop(
        player,
        choice.rules,
        choice.level,
        choice.first,
        layout,
        request_id=form.request_id,
        call_shots=calling_from(cookie(request, CALLING_COOKIE)),
    )
    return _remembering(request, go_to(request, f"/games/{game.id}"), choice, None)


async def edited(request: Request, rules: Rules, form: EditorForm) -> FleetEditor:
    """The boats that a form carries, after its button or tap."""
    if form.do == "shuffle":
        return FleetEditor(rules, await service_of(request).dealer.shuffle(rules))
    return FleetEditor.after_form(rules, form)


async def _name_of(request: Request, rules: Rules) -> str:
    """The player's own name for their House Rules, if they have given one."""
    rule_set, own = RuleSet(rules), ""
    if not rule_set.is_preset:
        with suppress(Unavailable):
            own = await service_of(request).rule_books.name_of(await player_of(request), rules)
    return isolated(own) or rule_set.name


async def _levels_beaten(request: Request, rules: Rules) -> set[str]:
    with suppress(Unavailable):
        tallies = await service_of(request).records.tallies(await player_of(request), rules)
        return {opponent for opponent, tally in tallies.items() if tally.wins}
    return set()


def _is_the_duck(request: Request, choice: Choice) -> bool:
    """Whether this link sets the game up for a small child, who must be able to just tap."""
    for_a_child = choice.rules == _POND and request.query_params.get("level") == Level.GENTLE
    return for_a_child and remembered_choice(request).rules != _POND


def _put_aside(request: Request, response: Response) -> None:
    fields = {"call_shots": cookie(request, CALLING_COOKIE), "boats": _draft(request)}
    keep_fields(request, response, _BEFORE_THE_DUCK, remembered_choice(request).fields | fields)


def _way_back(request: Request) -> WayBack:
    """To how things were before the duck, or else to the usual game."""
    fields = kept_fields(request, _BEFORE_THE_DUCK)
    with suppress(Malformed):
        return WayBack(rules_from(fields.get("rules", "")), f"/new?{urlencode(fields)}")
    return WayBack(Choice().rules, "/new?rules=lake&level=easy")


def _draft(request: Request) -> str:
    return cookie(request, "draft").replace("_", ";").replace("-", ",")


def _remembering(
    request: Request, response: Response, choice: Choice, draft: Layout | None
) -> Response:
    """The draft is the boats last shown to this browser, so that a reload keeps them."""
    service_of(request).dealer.prepare(choice.level, choice.rules)
    choice.remember(request, response)
    if choice.rules != _POND and cookie(request, _BEFORE_THE_DUCK):
        set_cookie(request, response, _BEFORE_THE_DUCK, "")
    text = draft.text(choice.rules.grid) if draft else ""
    set_cookie(request, response, "draft", text.replace(";", "_").replace(",", "-"))
    return response
