"""The single changes that would make clashing reports agree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from app.engine import Chart, Report, Rules
from app.engine.notation import (
    Call,
    Change,
    UnclearWreck,
    Volley,
    answers,
    report_of,
    with_call,
    with_wreck,
)
from app.solver.census import ExactCover, census
from app.solver.consistency import Contradiction, check_reports
from app.solver.deductions import candidates
from app.solver.places import table_of
from app.solver.position import MOST_PLACES, Position

# Effort is counted, not timed, so that a position always gets the same offers. A unit is roughly
# the work of reading one shot.
MOST_EFFORT = 100_000
_BREADTHS = (300, 5_000)


class Mend(NamedTuple):
    change: Change
    report: Report  # the changed one, as it would then read
    layouts: float  # about how many would fit


def mends(rules: Rules, volleys: Sequence[Volley], clash: int) -> list[Mend]:
    """Changes after which some layout gives every report, the likeliest first.

    That is a new order, which keeps every answer, and then those that leave the most layouts.
    `clash` is the index of the first report that cannot be true. The search works back from there,
    and on large lakes it may stop before it has tried every change.
    """
    charts = [Chart(rules)]
    for volley in volleys[:clash]:
        charts.append(charts[-1].after(report_of(charts[-1], volley)))
    search, found = _Search(volleys), list[Mend]()
    for to in range(clash, -1, -1):
        moved = {mend.change.turn for mend in found if mend.change.turn != mend.change.to}
        moves = (move for move in _moves_to(volleys, to) if move.turn not in moved)
        for change in (*moves, *_other_answers(rules, volleys[to], to)):
            found += search.mends_by(change, charts[to])
    return sorted(found, key=lambda mend: (mend.change.turn == mend.change.to, -mend.layouts))


def _moves_to(volleys: Sequence[Volley], to: int) -> Iterator[Change]:
    """A hit may have been entered late. That matters only if it belongs before a sinking."""
    if any(call.answer.sunk for call in volleys[to]):
        for turn in range(to + 1, len(volleys)):
            if any(call.answer.hit for call in volleys[turn]):
                yield Change(turn, to, volleys[turn])


def _other_answers(rules: Rules, volley: Volley, turn: int) -> Iterator[Change]:
    for shot, (square, said) in enumerate(volley):
        for answer in answers(rules):
            if answer != said:
                yield Change(turn, turn, with_call(volley, shot, Call(square, answer)))


class _Search:
    """Tries changes to one list of volleys, and finds nothing more once its effort is spent."""

    def __init__(self, volleys: Sequence[Volley]) -> None:
        self._volleys = volleys
        self._effort_left = MOST_EFFORT
        self._tried: set[tuple[int, int, Report]] = set()  # pooled answers repeat each other

    def mends_by(self, change: Change, before: Chart) -> Iterator[Mend]:
        """At most one, unless the changed report has a wreck that may lie in several places."""
        if self._effort_left <= 0:
            return
        changed, *later = change.made_to(self._volleys)[change.to :]
        for volley, report in self._readings(before, changed):
            if (key := (change.turn, change.to, report)) not in self._tried:
                self._tried.add(key)
                if layouts := self._layouts_after(before.after(report), later):
                    yield Mend(change._replace(volley=volley), report, layouts)

    def _readings(self, chart: Chart, volley: Volley) -> Iterator[tuple[Volley, Report]]:
        """The volley and its report, for each way in which its wrecks may lie."""
        if self._effort_left <= 0:
            return
        sinkings = sum(call.answer.sunk for call in volley)
        self._effort_left -= len(volley) + sinkings * chart.hit_count
        try:
            yield volley, report_of(chart, volley)
        except UnclearWreck as unclear:
            for answer in unclear.answers:
                shown = Call(unclear.call.square, answer)
                yield from self._readings(chart, with_wreck(volley, shown))

    def _layouts_after(self, chart: Chart, volleys: Sequence[Volley]) -> float:
        """About how many layouts fit the first reading of these volleys that any layout fits."""
        for index, volley in enumerate(volleys, 1):
            charts = [chart.after(report) for _, report in self._readings(chart, volley)]
            if len(charts) != 1:
                counts = (self._layouts_after(each, volleys[index:]) for each in charts)
                return next(filter(None, counts), 0.0)
            chart = charts[0]
        return self._layouts(chart) if self._effort_left > 0 else 0.0

    def _layouts(self, chart: Chart) -> float:
        """More than 0 only if a layout was found."""
        boats = len(chart.rules.fleet)
        bulk = 1 + len(table_of(chart.rules).masks) // MOST_PLACES
        self._effort_left -= bulk * (chart.shot_count + boats * chart.hit_count // 4)
        try:
            check_reports(chart)
        except Contradiction:
            return 0.0
        if not (places := candidates(chart)):
            return 0.0
        problem = ExactCover(Position.of(chart, places))
        words = len(problem.clear)
        self._effort_left -= places.bit_count() * words // 100
        for breadth in _BREADTHS:
            found = census(problem, breadth, np.random.default_rng(0))
            self._effort_left -= 40 * boats + found.work * words // 200
            if found.layouts or found.complete:
                return found.layouts * problem.orderings
        return 0.0
