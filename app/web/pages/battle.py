"""What a player does during a battle."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.engine.errors import Malformed, NotAllowed
from app.engine.grid import Mask, Square, squares_of
from app.service.table import WATER, Guess, Table
from app.web.pages.rendering import fragment
from app.web.pages.scene import Scene, changes
from app.web.pages.screens import answer, findings_for, look, read_aim, screen
from app.web.pages.visitor import Form, form_of, is_htmx, secret_of, whole_number
from app.web.state import service_of


async def show(request: Request) -> Response:
    return await screen(request, await look(request), request.query_params)


async def tap(request: Request) -> Response:
    """Every control of the battle form. A refused one costs nothing and shows the game as it is."""
    form, table = await form_of(request), await look(request)
    try:
        return await _act(request, table, form)
    except (Malformed, NotAllowed) as refusal:
        return await _update(
            request, table, await look(request), notice=refusal.code, **_desk(form)
        )


async def resign(request: Request) -> Response:
    try:
        table = await service_of(request).play.resign(request.path_params["id"], secret_of(request))
    except NotAllowed:  # it ended some other way first
        table = await look(request)
    return await answer(request, table)


async def _act(request: Request, table: Table, form: Form) -> Response:
    service, secret, rules = service_of(request), secret_of(request), table.view.rules
    action, tool = form.get("do"), form.get("tool", "aim")
    if whole_number(form.get("version")) != table.version or table.hand_over:
        return await answer(request, table, notice="stale_version")
    if action == "hint":
        hinted = await service.coach.hint(table.id, secret)
        return await _update(request, table, hinted, **_desk(form))
    if action == "assistant":
        table = await service.play.switch_assistant(table.id, secret, not table.notebook.assistant)
        return await answer(request, table, notice="assistant", **_desk(form))
    if action == "fire":
        return await _fire(request, table, squares_of(read_aim(rules.grid, form)))
    square = rules.grid.parse(form.get("square", ""))
    if not rules.salvo:
        return await _fire(request, table, [square])
    if tool == "aim":
        return await _aim(request, table, read_aim(rules.grid, form) ^ 1 << square, form)
    pencilled = await service.play.pencil(table.id, secret, square, _guess(tool, rules.fleet))
    return await _update(request, table, pencilled, **_desk(form))


async def _fire(request: Request, before: Table, squares: list[Square]) -> Response:
    play = service_of(request).play
    after = await play.fire(before.id, secret_of(request), squares, before.version)
    return await _update(request, before, after)


async def _update(request: Request, before: Table, after: Table, **state: str) -> Response:
    """Only what has changed, where the page that showed `before` stays a battle."""
    in_battle = before.view.phase == after.view.phase == "battle"
    if not is_htmx(request) or not in_battle or after.hand_over:
        return await answer(request, after, **state)
    shown = Scene(before, service_of(request).coach.findings_already_given(before))
    scene = Scene(after, await findings_for(request, after), state.get("notice", ""))
    return fragment(changes(shown, scene))


async def _aim(request: Request, table: Table, aimed: Mask, form: Form) -> Response:
    """Only without JavaScript does aiming reach the server."""
    if aimed & table.view.your_chart.fired:
        return await answer(request, table, notice="already_fired", **_desk(form))
    if aimed.bit_count() > table.view.shots_allowed:
        return await answer(request, table, notice="too_many_aimed", **_desk(form))
    return await answer(request, table, aim=" ".join(table.view.rules.grid.names_of(aimed)))


def _guess(tool: str, fleet: tuple[int, ...]) -> Guess | None:
    """Any tool but water or a boat is the rubber."""
    boat = whole_number(tool)
    if boat is not None and boat < len(fleet):
        return boat
    return WATER if tool == "water" else None


def _desk(form: Form) -> dict[str, str]:
    """What the player has in hand, to keep across an answer."""
    return {"aim": form.get("aim", "")[:60], "tool": form.get("tool", "")[:8]}


routes = [
    Route("/games/{id}/tap", tap, methods=["POST"]),
    Route("/games/{id}", show),
    Route("/games/{id}/resign", resign, methods=["POST"]),
]
