"""The assistant: what follows for certain from the reports, and why.

`certainty` decides what is true. Here each settled square gets the simplest reason that holds for
it. A reason leans only on squares that are already explained, so no two argue in a circle. The
findings must be drawn together: for one square on an unmarked lake, use `reason_for`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from app.coach.certainty import Certainty, certainty
from app.coach.marks import Marks
from app.coach.reasons import ARGUMENTS, Claim, why_located
from app.engine import Chart, Mask, Message, squares_of
from app.solver import odds

_ROUGH = 0.02  # sampled odds prove nothing, so only ask for enough effort to count few layouts


class Finding(NamedTuple):
    squares: Mask
    holds_boat: bool
    boat: int | None  # which boat, where that is certain too; None says only that there is one
    reason: Message


def findings(chart: Chart) -> tuple[Finding, ...]:
    """For the lake: the open squares, and the reported hits on a boat that is located."""
    certain = certainty(chart, odds(chart, tolerance=_ROUGH))
    return (*findings_given(chart, certain), *_hits_on_located_boats(chart, certain))


def findings_given(chart: Chart, certain: Certainty) -> tuple[Finding, ...]:
    """About the squares that the reports leave open, each in at most one finding.

    After each step that settles something, the simplest arguments get another go.
    """
    marks, found = Marks.of(chart), list[Finding]()
    reaches = [marks.reach(certain.places & own) for own in marks.table.of_boat]
    left = (certain.water | certain.boats) & ~(chart.misses | chart.hits)
    while left:
        before = left
        for argument in ARGUMENTS:
            for claim in argument(marks):
                truth = certain.boats if claim.holds_boat else certain.water
                if fresh := claim.squares & truth & left:
                    found += _by_boat(claim._replace(squares=fresh), reaches)
                    left &= ~fresh
            if left != before:
                break
        marks = marks.adding(certain.water & ~left, certain.boats & ~left)
    return tuple(found)


def _by_boat(claim: Claim, reaches: list[Mask]) -> Iterator[Finding]:
    """The claim, split by the one boat that can reach each square."""
    by_boat: dict[int | None, Mask] = {}
    for square in squares_of(claim.squares):
        able = [boat for boat, reach in enumerate(reaches) if reach >> square & 1]
        boat = able[0] if len(able) == 1 else None
        by_boat[boat] = by_boat.get(boat, 0) | 1 << square
    for boat, squares in by_boat.items():
        yield Finding(squares, claim.holds_boat, boat, claim.reason)


def _hits_on_located_boats(chart: Chart, certain: Certainty) -> Iterator[Finding]:
    marks = Marks.of(chart).adding(certain.water, certain.boats)
    for boat, own in enumerate(marks.table.of_boat):
        place = marks.core(certain.places & own)
        if (certain.places & own).bit_count() == 1 and (hits := place & chart.hits & ~chart.wrecks):
            yield Finding(hits, True, boat, why_located(marks, boat, place))
