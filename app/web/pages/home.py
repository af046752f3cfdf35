"""The first screen. Nothing is stored until Start battle: the form itself carries the boats."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.engine.errors import Malformed
from app.engine.layout import Layout, read_layout_text
from app.engine.rules import Rules
from app.service.table import Listing
from app.web.pages.dock import Dock
from app.web.pages.my_games import recent_games
from app.web.pages.rendering import go_to, page
from app.web.pages.visitor import Choice, choice_of, cookie, form_of, is_htmx, secret_of, set_cookie
from app.web.state import service_of


async def front_page(request: Request) -> Response:
    """Carry on with the latest game if it is unfinished."""
    recent = await recent_games(request)
    if recent and recent[0].phase != "over" and "rules" not in request.query_params:
        return go_to(request, f"/games/{recent[0].game_id}")
    return await _first_screen(request, recent)


async def new_game(request: Request) -> Response:
    return await _first_screen(request, await recent_games(request))


async def arrange(request: Request) -> Response:
    form = await form_of(request)
    choice = choice_of(request).updated(form)
    if form.get("do") == "shuffle":
        dock = Dock(choice.rules, await service_of(request).dealer.shuffle(choice.rules))
    else:
        layout = read_layout_text(choice.rules, form.get("boats", ""))
        dock = Dock.resumed(choice.rules, layout, {"grip": form.get("grip", "")}).after(form)
    if is_htmx(request):
        response = page(request, "setup/dock.html", dock=dock)
    else:
        response = go_to(request, "/new", **dock.fields())
    return _remembering(request, response, choice, dock.layout)


async def start_battle(request: Request) -> Response:
    form = await form_of(request)
    choice = choice_of(request).updated(form)
    layout = read_layout_text(choice.rules, form.get("boats", ""))
    table = await service_of(request).lobby.against_hop(
        secret_of(request), choice.rules, choice.level, choice.first, layout
    )
    return _remembering(request, go_to(request, f"/games/{table.id}"), choice, None)


async def _first_screen(request: Request, recent: list[Listing]) -> Response:
    choice = choice_of(request)
    layout = _draft(request, choice.rules) or await service_of(request).dealer.shuffle(choice.rules)
    response = page(
        request,
        "setup/home.html",
        choice=choice,
        dock=Dock.resumed(choice.rules, layout, request.query_params),
        unfinished=sum(game.phase != "over" for game in recent),
    )
    return _remembering(request, response, choice, layout)


def _draft(request: Request, rules: Rules) -> Layout | None:
    """The boats last shown to this browser, so that a reload keeps an arrangement."""
    with suppress(Malformed):
        return read_layout_text(rules, cookie(request, "draft").replace("_", ";").replace("-", ","))
    return None


def _remembering(
    request: Request, response: Response, choice: Choice, draft: Layout | None
) -> Response:
    service_of(request).dealer.prepare(choice.level, choice.rules)
    choice.remember(request, response)
    text = draft.text(choice.rules.grid) if draft else ""
    set_cookie(request, response, "draft", text.replace(";", "_").replace(",", "-"))
    return response


routes = [
    Route("/", front_page),
    Route("/new", new_game),
    Route("/new", arrange, methods=["POST"]),
    Route("/games", start_battle, methods=["POST"]),
]
