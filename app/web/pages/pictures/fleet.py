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
    turns: tuple[int, ...] = ()  # the turn of each hit, where hits are named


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
        ListedBoat(name, rules.fleet[boat], boat in chart.sunk, chart.turns_that_hit(boat))
        for boat, name in enumerate(boat_names(rules.fleet))
    ]
    unnamed = max(0, chart.sinkings - len(chart.sunk))
    return Fleet("theirs", tuple(boats), unnamed, rules.salvo and rules.name_hits)
