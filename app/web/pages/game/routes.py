"""What a player does in a game, from hiding the boats to giving up."""

from contextlib import suppress

from fastapi import Request, Response
from starlette.responses import RedirectResponse

from app.engine import Malformed, NotAllowed, Square, squares_of
from app.i18n.squares import LONGEST_CALL
from app.service.core import Unavailable
from app.service.games import Kind, SeatView
from app.service.games.views import WATER, Guess
from app.web.pages.core.forms import Form, Posted, form_of, whole_number
from app.web.pages.core.rendering import fragment
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import (
    CurrentGame,
    CurrentPlayer,
    is_htmx,
    look,
    player_of,
    set_cookie,
)
from app.web.pages.game.alphabets import note_alphabet
from app.web.pages.game.greetings import hello
from app.web.pages.game.scene import Scene, changes
from app.web.pages.game.screens import answer, answer_holder, findings_for, opened_screen, read_aim
from app.web.pages.parts.calling import naming_squares, read_call
from app.web.pages.parts.charts import has_pencils
from app.web.pages.parts.editor import EditorForm, FleetEditor
from app.web.security.costs import MOVE, costs
from app.web.state import service_of

router = PageRouter()


@costs(MOVE._replace(largest_body=16 * 1024))  # a form of 128 KB would take 40 ms to read
async def tap(request: Request) -> Response:
    """Handle any control of the battle form. A refusal shows the game as it is."""
    form, game = await form_of(request), await look(request)
    if whole_number(form.get("version")) != game.version or game.hand_over:
        return await _full_redraw(request, game, notice="stale_version", call=_typed(form))
    try:
        after, state = await _act(request, game, form)
    except (Malformed, NotAllowed) as refusal:
        if refusal.code == "stale_version":  # another tab got in first
            game = await look(request)
            return await _full_redraw(request, game, notice=refusal.code, call=_typed(form))
        after, state = game, _pending_input(form) | {"notice": refusal.code}
    if after.view.phase != "battle" or after.hand_over or after.seat != game.seat:
        return await _full_redraw(request, after)
    shown = Scene(game, service_of(request).coach.findings_already_given(game))
    # Another tab may have pencilled, or this server may not be the one that drew the page.
    as_shown = (whole_number(form.get("notes")) or 0) == shown.notes
    if not is_htmx(request) or not as_shown or form.get("do") == "assistant":
        return await answer(request, after, **state)
    findings, notice = await findings_for(request, after), state.get("notice", "")
    scene = Scene(after, findings, notice, call=state.get("call", ""), hello=hello(request, after))
    return fragment(changes(shown, scene))


# A bare route, which is spared FastAPI's layers and its handling of parameters.
router.add_route("/games/{id}/tap", tap, ["POST"], include_in_schema=False)


@router.get("/games/{id}")
async def show(request: Request, game: CurrentGame, refresh: bool = False) -> Response:
    """A page that updates itself may be out of sight, so only opening it counts as seeing it."""
    is_opened = request.method == "GET" and not (refresh or is_htmx(request))
    if game.battle_unseen and is_opened:
        with suppress(Unavailable):  # the clock then goes on waiting
            game = await service_of(request).play.see_battle(game.id, await player_of(request))
    return await opened_screen(request, await note_alphabet(request, game))


@router.post("/games/{id}/seen")
async def seen(request: Request, id: str, player: CurrentPlayer) -> Response:
    """For clock.js, once a battle that began while its page was open is in sight."""
    await service_of(request).play.see_battle(id, player)
    return Response(status_code=204)


@router.post("/games/{id}/resign")
async def resign(
    request: Request, game: CurrentGame, player: CurrentPlayer, seat: Posted[str] = ""
) -> Response:
    """`seat` is whose page it was: on one device, an older tab may be the other player's."""
    if game.friend_is_absent:  # nobody wins a battle that they have not seen
        return RedirectResponse(f"/games/{game.id}/call-off", 307)
    shared = game.kind is Kind.ONE_DEVICE
    if shared and (game.hand_over or whole_number(seat) != game.seat):
        return await _full_redraw(request, game, notice="stale_version")
    play = service_of(request).play
    with suppress(NotAllowed):  # it ended some other way first, or the turn has just passed
        resigned = await play.resign(game.id, player, game.version if shared else None)
        return await _full_redraw(request, resigned)
    return await _full_redraw(request, await look(request))


async def _full_redraw(request: Request, game: SeatView, **state: str) -> Response:
    """The whole screen, replaced rather than morphed, so that queued taps are dropped."""
    response = await answer(request, game, **state)
    response.headers["HX-Reswap"] = "innerHTML"
    return response


async def _act(request: Request, game: SeatView, form: Form) -> tuple[SeatView, dict[str, str]]:
    """The game afterwards, and what the page is to keep or to say."""
    service, player, rules = service_of(request), await player_of(request), game.view.rules
    action, tool = form.get("do"), form.get("tool", "aim")
    if "take" in form:  # up a pencil, or the aim again: without JavaScript
        return game, _pending_input({**form, "tool": form["take"]})
    if action == "hint":
        return await service.coach.hint(game.id, player), _pending_input(form)
    if action == "assistant":
        was_on = form.get("assistant") == "on"
        switched = await service.play.switch_assistant(game.id, player, not was_on)
        return switched, _pending_input(form) | {"notice": "assistant", "tool": "aim"}
    if game.call_shots and action == "call":
        return await _call(request, game, form)
    is_pencil = tool != "aim" and has_pencils(rules)
    if game.call_shots and (action == "fire" or not is_pencil):
        return game, _pending_input(form) | {"notice": "call_it"}
    if action == "fire":
        volley = squares_of(read_aim(rules.grid, form))
        return await service.play.fire(game.id, player, volley, game.version), {}
    square = rules.grid.parse(form.get("square", ""))
    if rules.land >> square & 1:
        return game, _pending_input(form) | {"notice": "island"}
    if is_pencil:
        guess = _guess(tool, rules.fleet)
        return await service.play.pencil(game.id, player, square, guess), _pending_input(form)
    if rules.salvo:
        return game, _aim(game, square, form)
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
        return game, _pending_input(form) | {"notice": "slip"}
    play, player = service_of(request).play, await player_of(request)
    return await play.fire(game.id, player, volley, game.version), {}


def _typed(form: Form) -> str:
    """The call, cut to fit an address. One that was cut is still too long to be fired."""
    return form.get("call", "")[: LONGEST_CALL + 1]


def _aim(game: SeatView, square: Square, form: Form) -> dict[str, str]:
    """Add or take back a square of the aim. This reaches the server only without JavaScript."""
    chart, grid = game.view.your_chart, game.view.rules.grid
    aimed = read_aim(grid, form) ^ 1 << square
    if aimed & chart.fired:
        return _pending_input(form) | {"notice": "already_fired"}
    if (aimed & chart.dimmed) >> square & 1 and form.get("asked") != grid.names[square]:
        return _pending_input(form) | {"notice": "aim_anyway", "asked": grid.names[square]}
    if aimed.bit_count() > game.view.shots_allowed:
        return _pending_input(form) | {"notice": "too_many_aimed"}
    return {"aim": " ".join(grid.names_of(aimed))}


def _guess(tool: str, fleet: tuple[int, ...]) -> Guess | None:
    """Any tool but water or a boat is the rubber."""
    boat = whole_number(tool)
    if boat is not None and boat < len(fleet):
        return boat
    return WATER if tool == "water" else None


def _pending_input(form: Form) -> dict[str, str]:
    """The aim, tool and typed call, which the page keeps across an answer."""
    return {"aim": form.get("aim", "")[:60], "tool": form.get("tool", "")[:8], "call": _typed(form)}


class SeatSetupForm(EditorForm):
    seat: str = ""


@router.post("/games/{id}/set-up")
async def set_up(
    request: Request, game: CurrentGame, player: CurrentPlayer, form: Posted[SeatSetupForm]
) -> Response:
    play = service_of(request).play
    if whole_number(form.seat) != game.seat or game.hand_over:  # an older tab, on one device
        return await answer(request, game)
    editor = FleetEditor.after_form(game.view.rules, form)
    with suppress(NotAllowed):  # already started: the answer shows that
        if form.do == "start":
            started = await play.start(game.id, player, editor.layout, from_a_page=True)
            return await answer(request, started)
        if form.do == "shuffle":
            game = await play.shuffle(game.id, player)
            return await answer_holder(request, game)
        if editor.layout != game.view.your_layout:
            game = await play.arrange(game.id, player, editor.layout)
    return await answer_holder(request, game, **editor.fields())


@router.post("/games/{id}/take-device")
async def take_device(
    request: Request,
    game: CurrentGame,
    player: CurrentPlayer,
    version: Posted[int],
    it_is_me: Posted[bool] = False,
) -> Response:
    if not it_is_me or version != game.version:
        return await answer(request, game)
    game = await service_of(request).play.take_device(game.id, player, version)
    response = await answer_holder(request, game)
    # A changed cookie makes browsers drop the pages kept for Back, and the boats on them.
    set_cookie(request, response, "turn", str(game.version))
    return response
