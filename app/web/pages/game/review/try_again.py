"""Try again: a past position with its answer hidden. Practice uses the same screen."""

from collections.abc import Sequence
from typing import NamedTuple

from fastapi import Request
from starlette.exceptions import HTTPException

from app.coach.review import GOOD_SCORE, JudgedVolley
from app.engine import Chart, Mask, Square, mask_of, squares_of
from app.i18n import _, formats, ngettext, say
from app.service.coaching.review import Shooter
from app.web.pages.parts.charts import Fleet, their_fleet, their_lake
from app.web.pages.parts.codes import squares_from
from app.web.pages.parts.heat import HeatMap, heat_map
from app.web.pages.parts.lake import Lake
from app.web.state import service_of


class Exercise(NamedTuple):
    chart: Chart
    mood: str  # Hop's
    sentences: Sequence[str]
    aimed: Mask = 0
    tried: Mask = 0  # in vain, just now
    answer: HeatMap | None = None  # in place of the lake, once it may be seen
    over: bool = False
    right: bool = False

    @property
    def lake(self) -> Lake:
        lake = their_lake(self.chart, None)
        return lake._replace(
            tappable=not self.over,
            latest=self.tried,
            pressed=self.aimed or None,
        )

    @property
    def fleet(self) -> Fleet:
        return their_fleet(self.chart, selectable=self.chart.damage is not None)


async def attempt(request: Request, shooter: Shooter, shot: int, aim: str, square: str) -> Exercise:
    """A tap adds `square` to those aimed at, or takes it back. A full volley is judged."""
    if shot > len(shooter.chart.reports):
        raise HTTPException(404)
    chart, size = shooter.chart_before(shot - 1), len(shooter.chart.reports[shot - 1].shots)
    earlier, tapped = (mask_of(squares_from(chart.rules.grid, text)) for text in (aim, square))
    aimed = tuple(squares_of((earlier ^ tapped) & chart.unfired)[:size])
    if len(aimed) < size:
        notice = [_("That square was fired at already.")] if tapped & chart.fired else []
        notice += (
            [_("That’s an island. Boats lie only on water.")] if tapped & chart.rules.land else []
        )
        sentences = [*notice, _question(size, len(aimed))]
        return Exercise(chart, "thinking", sentences, aimed=mask_of(aimed))
    choice = await service_of(request).coach.reviews.try_again(shooter, shot - 1, aimed)
    return _answer(chart, aimed, choice)


def _question(size: int, aimed: int) -> str:
    if size == 1:
        return _("Here is the lake as it stood. Where would you fire?")
    if aimed:
        return ngettext("Pick %(num)s more square.", "Pick %(num)s more squares.", size - aimed)
    return ngettext(
        "Here is the lake as it stood. Pick %(num)s square.",
        "Here is the lake as it stood. Pick %(num)s squares.",
        size,
    )


def _answer(chart: Chart, volley: Sequence[Square], choice: JudgedVolley) -> Exercise:
    right = choice.score >= GOOD_SCORE
    pick = formats.squares(chart.rules.grid, sorted(choice.suggested))
    if choice.lesson:
        sentences = [say(choice.lesson.tip), say(choice.lesson.reason)]
    elif choice.score == 1:
        sentences = [_("Well found! That is as good as Master’s pick.")]
    else:
        praise = _("A good choice!") if right else _("Not bad.")
        sentences = [praise, _("Master advises %(pick)s.", pick=pick)]
    if choice.why_suggested:
        sentences.append(say(choice.why_suggested))
    odds = heat_map("theirs", chart, choice.chances, volley, choice.suggested)
    mood = "pleased" if right else "thinking"
    return Exercise(chart, mood, sentences, answer=odds, over=True, right=right)
