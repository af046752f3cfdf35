"""A finished stage's stars. Each choice is judged by what could be known before it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from app.coach.review import Verdict
from app.coach.slips import Slip, slip_in
from app.coach.trials import Hiding
from app.coach.voyage.model import Goal, Stage
from app.engine import Chart, Grid, Message, Square
from app.engine.messages import message, square_named

MOST_STARS, MOST_WITH_HELP = 3, 2


class Lapse(NamedTuple):
    """One slip."""

    reason: Message
    volley: int | None = None  # its index, if it was a shot
    better: tuple[Square, ...] = ()


class Outing(NamedTuple):
    """What the coach has to go on, for one finished try."""

    helped: bool = False  # by a hint
    chart: Chart | None = None
    verdicts: Sequence[Verdict] = ()
    hiding: Hiding | None = None  # needed only where a goal is about it
    wrong_boats: Sequence[str] = ()  # the squares' names


class Award(NamedTuple):
    costly: tuple[Lapse | None, ...]  # for each goal, the slip that was one too many
    helped: bool

    @property
    def earned(self) -> tuple[bool, ...]:
        """For finishing, and then for each goal."""
        return True, *(lapse is None for lapse in self.costly)

    @property
    def deserved(self) -> int:
        return sum(self.earned)

    @property
    def lapse(self) -> Lapse | None:
        """The one to show."""
        return next(filter(None, self.costly), None)

    @property
    def stars(self) -> int:
        return min(self.deserved, MOST_WITH_HELP if self.helped else MOST_STARS)


def award(stage: Stage, outing: Outing) -> Award:
    return Award(tuple(one_too_many(goal, outing) for goal in stage.goals), outing.helped)


def one_too_many(goal: Goal, outing: Outing) -> Lapse | None:
    return next(islice(_lapses(goal.slip, outing), goal.most, None), None)


def _lapses(slip: Slip, outing: Outing) -> Iterator[Lapse]:
    match slip, outing:
        case Slip.WRONG_BOAT, _:
            for name in outing.wrong_boats:
                yield Lapse(message("marked_as_a_boat", square=square_named(name)))
        case Slip.EASY_TO_FIND, Outing(hiding=Hiding(own, shuffled)):
            if own <= shuffled + 1:
                yield Lapse(message("easy_to_find", own=own, shuffled=shuffled))
        case Slip.OFF_COLOUR, Outing(chart=Chart(rules=rules)):
            yield from _off_colour(Chart(rules), outing.verdicts)
        case _:
            for index, judged in enumerate(outing.verdicts):
                if judged.lesson and slip in (Slip.ANY, slip_in(judged)):
                    yield Lapse(judged.lesson.reason, index, judged.suggested)


def _off_colour(chart: Chart, verdicts: Sequence[Verdict]) -> Iterator[Lapse]:
    """Hunting shots that leave the first shot's colour, unless they are as good as the best."""
    grid = chart.rules.grid
    for index, verdict in enumerate(verdicts):
        first, square = verdicts[0].report.squares[0], verdict.report.squares[0]
        is_hunting = not chart.hits & ~chart.wrecks
        if is_hunting and verdict.score < 1 and _colour(grid, square) != _colour(grid, first):
            square_name, first_name = (square_named(grid.names[it]) for it in (square, first))
            yield Lapse(message("off_colour", square=square_name, first=first_name), index)
        chart = chart.after(verdict.report)


def _colour(grid: Grid, square: Square) -> int:
    return sum(grid.position(square)) % 2
