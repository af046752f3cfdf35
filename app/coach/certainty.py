"""Which squares the reports settle. Never wrong, though where many layouts fit it may miss some."""

from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from app.engine import Chart, Mask, mask_of, squares_of
from app.solver import Odds
from app.solver.deductions import candidates, certain_boats
from app.solver.places import PlaceSet, PlaceTable, table_of

FEW_WAYS = 64  # a need with more ways to be met rules nothing out, and would be slow to try


class Certainty(NamedTuple):
    """`water` and `boats` include the squares that have been fired at."""

    water: Mask
    boats: Mask
    places: PlaceSet  # where the boats may still lie


def certainty(chart: Chart, odds: Odds) -> Certainty:
    """Hop's deductions, taken a step further. Exact odds settle all the rest."""
    table, places = table_of(chart.rules), candidates(chart)
    if odds.exact:
        water = mask_of(square for square, chance in enumerate(odds.chances) if chance == 0)
        boats = mask_of(square for square, chance in enumerate(odds.chances) if chance == 1)
        places &= ~table.on_any(water)
    else:
        boats = certain_boats(table, chart, places)
    before = None
    while before != (places, boats):
        before = places, boats
        # Each boat needs a place, and each hit needs a boat.
        hits = squares_of(boats & ~chart.wrecks)
        for need in (*table.of_boat, *(table.on[square] for square in hits)):
            if (places & need).bit_count() <= FEW_WAYS:
                ways = squares_of(places & need)
                places &= leaving_room_for(table, places & need)
                boats |= reduce(and_, [table.masks[row] for row in ways])
    water = table.water & ~table.squares_under(places)
    return Certainty(water, boats, places)


def leaving_room_for(table: PlaceTable, ways: PlaceSet) -> PlaceSet:
    """The places that go with at least one of these ways to lay a boat."""
    return reduce(or_, [_going_with(table, row) for row in squares_of(ways)])


def _going_with(table: PlaceTable, row: int) -> PlaceSet:
    """This place, and those of the other boats that leave it room."""
    clashing: PlaceSet = table.of_boat[table.boat[row]] | table.on_any(table.berths[row])
    return ~clashing | 1 << row
