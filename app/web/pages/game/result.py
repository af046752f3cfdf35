"""The end screen."""

from contextlib import suppress

from fastapi import Request, Response

from app.engine import Ending
from app.i18n import N_, _
from app.service.core import Unavailable
from app.service.games import Kind, SeatView
from app.web.pages.core.visitor import player_of
from app.web.pages.game.frame import game_page
from app.web.pages.game.greetings import goodbye
from app.web.pages.game.scene import Scene
from app.web.pages.parts.charts import lake_and_fleet
from app.web.pages.parts.players import their_name, your_name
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
    sides = [lake_and_fleet("theirs", view.your_chart, view.their_layout)]
    if game.kind is not Kind.SOLO:
        sides.append(lake_and_fleet("yours", view.their_chart, view.your_layout))
    return await game_page(
        request,
        game,
        "result/result.html",
        scene=Scene(game),
        sides=sides,
        verdict=verdict_of(game),
        ending=ending_of(game),
        remark=goodbye(request, game),
        praise=await service.records.praise(player, game),
    )


def verdict_of(game: SeatView) -> str:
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


def ending_of(game: SeatView) -> str:
    """Who stopped a game between two screens short, as a sentence."""
    ending, won = game.view.ended_by, game.view.winner == "you"
    if game.kind is not Kind.LINK or ending is None or ending is Ending.SUNK:
        return ""
    if ending is Ending.ABANDONED and not game.mode.abandon:  # neither player closed it
        return ""
    yours, named, nameless = _STOPPED_SHORT[ending]
    if not won:
        return _(yours)
    return _(named, name=their_name(game)) if game.their_name else _(nameless)
