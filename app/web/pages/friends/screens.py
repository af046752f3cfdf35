"""The screens of a game between friends, outside the battle."""

from starlette.requests import Request
from starlette.responses import Response

from app.i18n import _
from app.service.views import Kind, SeatView
from app.web.address import public_base, reachable_by_others
from app.web.pages.battle.scene import Scene
from app.web.pages.forms import Form
from app.web.pages.parts import charts
from app.web.pages.parts.players import about, their_name, your_name
from app.web.pages.parts.qr import qr_code
from app.web.pages.rendering import page
from app.web.pages.setup.editor import FleetEditor


def hand_over_screen(request: Request, game: SeatView) -> Response:
    """Both players may see this screen, so its template is given nobody's boats."""
    scene = Scene(game)
    return page(
        request,
        "friends/hand_over.html",
        game_id=game.id,
        version=game.version,
        giver=your_name(game),
        taker=their_name(game),
        in_battle=game.view.phase == "battle",
        news=scene.your_news,
        seat=game.seat,
        cues=scene.cues,
        lake=charts.their_lake(game.view.your_chart, None),
    )


def set_up_screen(request: Request, game: SeatView, state: Form) -> Response:
    link = f"{public_base(request)}/join/{game.invite}" if game.invite else None
    return page(
        request,
        "friends/set_up.html",
        editor=FleetEditor.resumed(
            game.view.rules, game.view.your_layout, state.get("grip", ""), state.get("refused", "")
        ),
        line=_set_up_line(game),
        who_is_first=_who_is_first(game),
        link=link,
        qr_code=link and qr_code(link),
        reachable=reachable_by_others(request),
        **about(game),
    )


def _set_up_line(game: SeatView) -> str:
    view, name = game.view, their_name(game) if game.their_name or game.level else None
    if game.kind is Kind.ONE_DEVICE:
        return _(
            "%(name)s, hide your boats. No peeking, %(other)s!",
            name=your_name(game),
            other=their_name(game),
        )
    if game.rematch_offered:
        return _("A rematch is on offer!")
    if game.rematch_unanswered:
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
