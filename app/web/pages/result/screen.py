"""The end screen."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from app.engine.chart import Chart
from app.engine.layout import Layout
from app.engine.view import Ending
from app.i18n import N_, _
from app.service.errors import Unavailable
from app.service.views import Kind, SeatView
from app.web.pages.battle.scene import Scene
from app.web.pages.challenge.card import challenge_card
from app.web.pages.daily.card import daily_card
from app.web.pages.parts import charts
from app.web.pages.parts.fleet import Fleet, fleet_in_full_view, their_fleet
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.players import about, their_name, your_name
from app.web.pages.parts.remarks import remark_on_result
from app.web.pages.record.habits import habit_remark
from app.web.pages.rendering import page
from app.web.pages.result.scoring import first_patience
from app.web.pages.visitor import player_of
from app.web.state import service_of

# By who lost: you, a friend with a name, and one without.
_STOPPED_SHORT = {
    Ending.RESIGNED: (N_("You gave up."), N_("%(name)s gave up."), N_("Your friend gave up.")),
    Ending.TIMEOUT: (
        N_("You ran out of time."),
        N_("%(name)s ran out of time."),
        N_("Your friend ran out of time."),
    ),
    Ending.ABANDONED: (
        N_("You did not move for a week. This game counts in nobody’s record."),
        N_("%(name)s did not move for a week. This game counts in nobody’s record."),
        N_("Your friend did not move for a week. This game counts in nobody’s record."),
    ),
}


async def result_screen(request: Request, game: SeatView) -> Response:
    view, service, player = game.view, service_of(request), await player_of(request)
    if game.unseen:
        with suppress(Unavailable):  # a full disk must not hide the result
            await service.play.mark_seen(game.id, player)
    if view.their_layout:
        service.coach.prepare_review(game)
    sides = [_side("theirs", view.your_chart, view.their_layout)]
    if game.kind is not Kind.SOLO:
        sides.append(_side("yours", view.their_chart, view.your_layout))
    return page(
        request,
        "result/result.html",
        scene=Scene(game),
        sides=sides,
        verdict=_verdict(game),
        ending=_ending(game),
        rematch=await service.rematches.state(game),
        remark=remark_on_result(game),
        noticed=habit_remark(await service.habits.remark(player, game)),
        praise=await service.coach.praise(player, game),
        daily=await daily_card(request, game, first_patience(request)),
        challenge=await challenge_card(request, game, first_patience(request)),
        **about(game),
    )


def _side(side: str, chart: Chart, layout: Layout | None) -> tuple[Lake, Fleet]:
    """A fleet that others have yet to find stays hidden even now."""
    if layout is None:
        return charts.their_lake(chart, None), their_fleet(chart)._replace(selectable=False)
    fleet = fleet_in_full_view(side, chart.rules, layout, chart.fired)
    return charts.revealed_lake(side, chart, layout), fleet


def _verdict(game: SeatView) -> str:
    won = game.view.winner == "you"
    if game.view.ended_by is Ending.ABANDONED:
        return _("Game closed")
    if game.kind is Kind.SOLO:
        return _("All sunk!") if won else _("Game over")
    if game.kind is Kind.ONE_DEVICE:
        return _("%(name)s won!", name=your_name(game) if won else their_name(game))
    if won:
        return _("You won!")
    if game.level:
        return _("Hop won!")
    return _("%(name)s won!", name=their_name(game)) if game.their_name else _("Your friend won!")


def _ending(game: SeatView) -> str:
    """Between two screens, whose doing it was that the game stopped short."""
    ending, won = game.view.ended_by, game.view.winner == "you"
    if game.kind is not Kind.LINK or ending is None or ending is Ending.SUNK:
        return ""
    if game.origin and ending is Ending.ABANDONED:  # a room's round ended, and neither closed it
        return ""
    yours, named, nameless = _STOPPED_SHORT[ending]
    if not won:
        return _(yours)
    return _(named, name=their_name(game)) if game.their_name else _(nameless)
