"""What a player does during a battle."""

from contextlib import suppress
from typing import Annotated

from fastapi import Form as Field
from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import Malformed, NotAllowed
from app.engine.grid import Square, squares_of
from app.i18n.squares import LONGEST_CALL
from app.service.errors import NotFound
from app.service.views import WATER, Guess, Kind, SeatView
from app.web.pages.battle.scene import Scene, changes
from app.web.pages.battle.screen import findings_for, read_aim
from app.web.pages.forms import Form, form_of, whole_number
from app.web.pages.game import answer, screen
from app.web.pages.parts.calling import naming_squares, read_call
from app.web.pages.rendering import fragment, go_to
from app.web.pages.routing import page_router
from app.web.pages.someone.meanwhile import stay_in_the_queue
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx, look, player_of
from app.web.security.costs import MOVE, costs
from app.web.state import service_of

router = page_router()


@costs(MOVE._replace(largest_body=16 * 1024))  # a form of 128 KB would take 40 ms to read
async def tap(request: Request) -> Response:
    """Every control of the battle form. A refused one costs nothing and shows the game as it is."""
    form, game = await form_of(request), await look(request)
    if whole_number(form.get("version")) != game.version or game.hand_over:
        return await _afresh(request, game, notice="stale_version", call=_typed(form))
    try:
        after, state = await _act(request, game, form)
    except (Malformed, NotAllowed) as refusal:
        if refusal.code == "stale_version":  # another tab got in first
            game = await look(request)
            return await _afresh(request, game, notice=refusal.code, call=_typed(form))
        after, state = game, _in_hand(form) | {"notice": refusal.code}
    if after.view.phase != "battle" or after.hand_over or after.seat != game.seat:
        return await _afresh(request, after)
    shown = Scene(game, service_of(request).coach.findings_already_given(game))
    # Another tab may have pencilled, or this server may not be the one that drew the page.
    as_shown = whole_number(form.get("notes")) in (shown.notes, None)
    if not is_htmx(request) or not as_shown or form.get("do") == "assistant":
        return await answer(request, after, **state)
    scene = Scene(after, await findings_for(request, after), state.get("notice", ""))
    return fragment(changes(shown, scene._replace(call=state.get("call", ""))))


# A bare route: FastAPI's handling of parameters would add a tenth to every tap.
router.add_route("/games/{id}/tap", tap, ["POST"], include_in_schema=False)


@router.get("/games/{id}")
async def show(request: Request, id: str, player: CurrentPlayer) -> Response:
    try:
        game = await look(request)
    except NotFound:
        if before := await service_of(request).rematches.game_before(id, player):
            return go_to(request, f"/games/{before}")  # its end screen says what happened
        if await service_of(request).pairing.was_called_off(id, player):
            return go_to(request, "/someone")
        raise
    if game.kind is Kind.HOP and not game.origin:
        await stay_in_the_queue(request)
    return await screen(request, game, request.query_params)


@router.post("/games/{id}/resign")
async def resign(
    request: Request,
    game: CurrentGame,
    player: CurrentPlayer,
    seat: Annotated[int | None, Field()] = None,
) -> Response:
    """`seat` is whose page it was: on one device, an older tab may be the other player's."""
    shared = game.kind is Kind.ONE_DEVICE
    if shared and (game.hand_over or seat not in (game.seat, None)):
        return await _afresh(request, game, notice="stale_version")
    play = service_of(request).play
    with suppress(NotAllowed):  # it ended some other way first, or the turn has just passed
        resigned = await play.resign(game.id, player, game.version if shared else None)
        return await _afresh(request, resigned)
    return await _afresh(request, await look(request))


async def _afresh(request: Request, game: SeatView, **state: str) -> Response:
    """Replaces the form, where a morph would keep it, so the taps queued on it are dropped."""
    response = await answer(request, game, **state)
    response.headers["HX-Reswap"] = "innerHTML"
    return response


async def _act(request: Request, game: SeatView, form: Form) -> tuple[SeatView, dict[str, str]]:
    """The game afterwards, and what the page is to keep or to say."""
    service, player, rules = service_of(request), await player_of(request), game.view.rules
    action, tool = form.get("do"), form.get("tool", "aim")
    if action == "hint":
        return await service.coach.hint(game.id, player), _in_hand(form)
    if action == "assistant":
        was_on = form.get("assistant", "on" if game.notebook.assistant else "off") == "on"
        switched = await service.play.switch_assistant(game.id, player, not was_on)
        return switched, _in_hand(form) | {"notice": "assistant"}
    if game.call_shots and action == "call":
        return await _call(request, game, form)
    if game.call_shots and (action == "fire" or tool == "aim" or not rules.salvo):
        return game, _in_hand(form) | {"notice": "call_it"}
    if action == "fire":
        volley = squares_of(read_aim(rules.grid, form))
        return await service.play.fire(game.id, player, volley, game.version), {}
    square = rules.grid.parse(form.get("square", ""))
    if rules.salvo and tool == "aim":
        return game, _aim(game, square, form)
    if rules.salvo:
        guess = _guess(tool, rules.fleet)
        return await service.play.pencil(game.id, player, square, guess), _in_hand(form)
    if game.view.your_chart.dimmed >> square & 1:
        return game, {"notice": "dimmed"}
    return await service.play.fire(game.id, player, [square], game.version), {}


async def _call(request: Request, game: SeatView, form: Form) -> tuple[SeatView, dict[str, str]]:
    typed = _typed(form)
    if not typed.strip():
        return game, {"notice": "call_it"}
    try:
        with naming_squares(game):
            volley = read_call(game.view, typed, insisted=form.get("asked_call") == typed)
    except (Malformed, NotAllowed):
        return game, _in_hand(form) | {"notice": "slip"}
    play, player = service_of(request).play, await player_of(request)
    return await play.fire(game.id, player, volley, game.version), {}


def _typed(form: Form) -> str:
    """Short enough for an address. A call that was cut is still too long to be fired."""
    return form.get("call", "")[: LONGEST_CALL + 1]


def _aim(game: SeatView, square: Square, form: Form) -> dict[str, str]:
    """Only without JavaScript does aiming reach the server."""
    chart, grid = game.view.your_chart, game.view.rules.grid
    aimed = read_aim(grid, form) ^ 1 << square
    if aimed & chart.fired:
        return _in_hand(form) | {"notice": "already_fired"}
    if (aimed & chart.dimmed) >> square & 1 and form.get("asked") != grid.names[square]:
        return _in_hand(form) | {"notice": "aim_anyway", "asked": grid.names[square]}
    if aimed.bit_count() > game.view.shots_allowed:
        return _in_hand(form) | {"notice": "too_many_aimed"}
    return {"aim": " ".join(grid.names_of(aimed))}


def _guess(tool: str, fleet: tuple[int, ...]) -> Guess | None:
    """Any tool but water or a boat is the rubber."""
    boat = whole_number(tool)
    if boat is not None and boat < len(fleet):
        return boat
    return WATER if tool == "water" else None


def _in_hand(form: Form) -> dict[str, str]:
    """What the player has in hand, to keep across an answer."""
    return {"aim": form.get("aim", "")[:60], "tool": form.get("tool", "")[:8], "call": _typed(form)}
