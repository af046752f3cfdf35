"""The fleet lists beside the lakes."""

from typing import NamedTuple

from app.engine.chart import Chart
from app.engine.grid import Mask
from app.engine.layout import Layout
from app.engine.names import boat_names
from app.engine.rules import Rules


class ListedBoat(NamedTuple):
    name: str
    length: int
    sunk: bool
    turns: tuple[int, ...] | None = None  # the turn of each hit, where hits are named


class Fleet(NamedTuple):
    side: str
    boats: tuple[ListedBoat, ...]
    unnamed_sinkings: int = 0
    selectable: bool = False  # a boat lights up the volleys that hit it


def fleet_in_full_view(side: str, rules: Rules, layout: Layout, fired: Mask) -> Fleet:
    boats = zip(boat_names(rules.fleet), layout.boats, strict=True)
    return Fleet(side, tuple([ListedBoat(n, b.bit_count(), not b & ~fired) for n, b in boats]))


def their_fleet(chart: Chart) -> Fleet:
    """Only the boats that the reports identify are ticked off."""
    rules = chart.rules
    boats = [
        ListedBoat(name, rules.fleet[boat], boat in chart.sunk, _turns_that_hit(chart, boat))
        for boat, name in enumerate(boat_names(rules.fleet))
    ]
    unnamed = max(0, chart.sinkings - len(chart.sunk))
    return Fleet("theirs", tuple(boats), unnamed, rules.salvo and rules.name_hits)


def _turns_that_hit(chart: Chart, boat: int) -> tuple[int, ...] | None:
    if not chart.rules.name_hits:
        return None
    numbered = enumerate(chart.reports, 1)
    return tuple(turn for turn, r in numbered if r.damage for _ in range(r.damage[boat]))
