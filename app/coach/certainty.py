"""Which squares are settled by the reports. Never wrong, though it may overlook some."""

from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from app.engine.chart import Chart
from app.engine.grid import Mask
from app.solver.deductions import deduce


class Certainty(NamedTuple):
    """`water` and `boats` include the squares that have been fired at."""

    water: Mask
    boats: Mask
    places: tuple[tuple[Mask, ...], ...]  # where each boat may still lie, in fleet order

    def core(self, boat: int) -> Mask:
        """The squares that this boat covers wherever it lies."""
        return reduce(and_, self.places[boat])

    def reach(self, boat: int) -> Mask:
        return reduce(or_, self.places[boat])


def certainty(chart: Chart) -> Certainty | None:
    """None if the reports contradict each other."""
    deduced = deduce(chart)
    if not all(deduced.places):
        return None
    return Certainty(deduced.water, deduced.boats, deduced.places)
