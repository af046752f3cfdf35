"""A game's own page: the set-up, a hand-over, the battle or the result."""

from collections.abc import Sequence
from contextlib import suppress

from fastapi import Request, Response

from app.coach.assistant import Finding
from app.engine import Grid, Malformed, Mask, mask_of
from app.i18n import _
from app.service.core import Unavailable
from app.service.games import Kind, SeatView
from app.web.address import public_base
from app.web.pages.core.forms import Form
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.visitor import cookie, is_htmx, set_cookie
from app.web.pages.game.frame import game_page
from app.web.pages.game.greetings import hello
from app.web.pages.game.result import result_screen
from app.web.pages.game.scene import NOTICES, Scene
from app.web.pages.parts import charts
from app.web.pages.parts.calling import naming_squares
from app.web.pages.parts.editor import FleetEditor
from app.web.pages.parts.players import offer_in_words, their_name, your_name
from app.web.state import service_of

_PASS_COOKIE = "holder"
_PASS_SECONDS = 60


async def answer(request: Request, game: SeatView, **state: str) -> Response:
    """After a form: the new stage for htmx, or else a redirect that carries the page's state."""
    if is_htmx(request):
        return await screen(request, game, state)
    return go_to(request, f"/games/{game.id}", **state)


async def answer_holder(request: Request, game: SeatView, **state: str) -> Response:
    """Like `answer`, for a form which shows that this seat's player holds a shared device."""
    if is_htmx(request):
        return await screen(request, game, state, is_held=True)
    return go_to_holder(request, game, **state)


def go_to_holder(request: Request, game: SeatView, **state: str) -> Response:
    """Redirect to the game, with a pass to see its set-up once if the device is shared."""
    response = go_to(request, f"/games/{game.id}", **state)
    if game.kind is Kind.ONE_DEVICE:
        set_cookie(request, response, _PASS_COOKIE, _pass_for(game), _PASS_SECONDS)
    return response


async def opened_screen(request: Request, game: SeatView) -> Response:
    """The game's page. It uses up the holder's pass, so Back or a reload asks again."""
    given = cookie(request, _PASS_COOKIE)
    response = await screen(request, game, request.query_params, given == _pass_for(game))
    if given:
        set_cookie(request, response, _PASS_COOKIE, "")
    return response


def _pass_for(game: SeatView) -> str:
    return f"{game.id}.{game.version}"


async def screen(request: Request, game: SeatView, state: Form, is_held: bool = False) -> Response:
    has_hidden_boats = game.kind is Kind.ONE_DEVICE and game.view.phase == "setup"
    with naming_squares(game):
        if game.hand_over or (has_hidden_boats and not is_held):
            return hand_over_screen(request, game)
        if game.view.phase == "setup":
            return await set_up_screen(request, game, state)
        if game.view.phase == "over":
            return await result_screen(request, game)
        return await battle_screen(request, game, state)


async def battle_screen(request: Request, game: SeatView, state: Form) -> Response:
    scene = Scene(
        game,
        await findings_for(request, game),
        notice=state.get("notice", ""),
        aimed=read_aim(game.view.rules.grid, state) & game.view.your_chart.unfired,
        tool=state.get("tool") or "aim",
        asked=state.get("asked", ""),
        call=state.get("call", ""),
        hello=hello(request, game),
    )
    reveals = await service_of(request).play.would_reveal(game)
    return await game_page(
        request, game, "battle/battle.html", scene=scene, notices=NOTICES, giving_up_reveals=reveals
    )


async def findings_for(request: Request, game: SeatView) -> Sequence[Finding]:
    with suppress(Unavailable):  # the game goes on without its assistant
        return await service_of(request).coach.findings(game)
    return ()


def read_aim(grid: Grid, fields: Form) -> Mask:
    with suppress(Malformed):
        return mask_of(map(grid.parse, fields.get("aim", "").split()))
    return 0


def hand_over_screen(request: Request, game: SeatView) -> Response:
    """The screen for passing a device. Both may see it, so its template is given no boats."""
    scene, names = Scene(game), (your_name(game), their_name(game))
    giver, taker = names if game.hand_over else names[::-1]
    return page(
        request,
        "setup/hand_over.html",
        game_id=game.id,
        version=game.version,
        giver=giver,
        taker=taker,
        shows_lake=bool(game.view.your_chart.reports),
        news=scene.your_news(id="passing-news"),
        seat=game.seat,
        cues=scene.cues,
        lake=charts.their_lake(game.view.your_chart, None),
    )


async def set_up_screen(request: Request, game: SeatView, state: Form) -> Response:
    link = f"{public_base(request)}/join/{game.invite}" if game.invite else None
    return await game_page(
        request,
        game,
        "setup/seat.html",
        editor=FleetEditor.resumed(
            game.view.rules, game.view.your_layout, state.get("grip", ""), state.get("refused", "")
        ),
        line=_set_up_line(game),
        who_is_first=_who_is_first(game),
        link=link,
    )


def _set_up_line(game: SeatView) -> str:
    view, name = game.view, their_name(game) if game.their_name or game.level else None
    if game.kind is Kind.ONE_DEVICE:
        return _(
            "%(name)s, hide your boats. No peeking, %(other)s!",
            name=your_name(game),
            other=their_name(game),
        )
    if game.offered_to_you:
        return offer_in_words(game)
    if game.offered_by_you and not game.rematch_of:
        if view.you_are_ready:
            return _("Waiting for an answer to your invitation…")
        return _("Your invitation is in your friend’s My games. Hide your boats while you wait!")
    if game.offered_by_you:
        if view.you_are_ready:
            return _("Waiting for an answer to your offer of a rematch…")
        return _("You have offered a rematch. Hide your boats while you wait!")
    if game.invite and view.you_are_ready:
        return _("Waiting for your friend to join…")
    if view.you_are_ready:
        if name:
            return _("%(name)s is still hiding boats…", name=name)
        return _("Your friend is still hiding boats…")
    if view.they_are_ready:
        if name:
            return _("%(name)s is ready! Hide your boats and start.", name=name)
        return _("Your friend is ready! Hide your boats and start.")
    return _("Hide your boats, then press Start battle.")


def _who_is_first(game: SeatView) -> str:
    is_you = game.view.first == "you"
    if game.kind is not Kind.ONE_DEVICE and is_you:
        return _("You fire first.")
    if game.kind is Kind.LINK and not game.their_name:
        return _("Your friend fires first.")
    return _("%(name)s fires first.", name=your_name(game) if is_you else their_name(game))
