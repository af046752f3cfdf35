"""The assistant: what follows for certain from the reports, and why.

`certainty` decides what is true. Here each settled square gets the simplest reason that holds for
it. A reason leans only on squares that are already explained, so no two argue in a circle.
"""

from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

from app.coach.certainty import Certainty, certainty
from app.coach.words import first_that_fits, stretch
from app.engine.chart import Chart
from app.engine.english import count, listed
from app.engine.grid import Mask, squares_of
from app.engine.names import boat_names
from app.solver import odds

_ROUGH = 0.02  # sampled odds prove nothing, so only ask for enough effort to count few layouts


class Finding(NamedTuple):
    squares: Mask
    holds_boat: bool
    boat: int | None  # which boat, where that is certain too
    reason: str


def findings(chart: Chart) -> tuple[Finding, ...]:
    """About the squares that the reports leave open, each in at most one finding."""
    return findings_given(chart, certainty(chart, odds(chart, tolerance=_ROUGH)))


def findings_given(chart: Chart, certain: Certainty) -> tuple[Finding, ...]:
    """For a caller who already knows what is certain."""
    return tuple(_Explainer(chart, certain).findings())


def _water(squares: Mask, reason: str) -> Finding:
    return Finding(squares, False, None, reason)


def _boat(squares: Mask, reason: str) -> Finding:
    return Finding(squares, True, None, reason)


class _Explainer:
    def __init__(self, chart: Chart, certain: Certainty) -> None:
        self.chart, self.certain = chart, certain
        self.rules, self.grid = chart.rules, chart.rules.grid
        self.names = boat_names(chart.rules.fleet)
        self.reaches = [certain.reach(boat) for boat in range(len(self.names))]
        self.water, self.boats = chart.misses, chart.hits  # reported, or explained so far

    def findings(self) -> Iterator[Finding]:
        """After each step that settles something, the simplest arguments get another go."""
        arguments = (
            self._beside_wrecks,
            self._cornered_boats,
            self._volleys_that_add_up,
            self._beside_boats,
            self._corners_of_hits,
            self._hits_with_one_way_on,
            self._out_of_reach,
            self._gaps_too_small,
            self._in_the_way,
            self._by_elimination,
        )
        while (self.certain.water | self.certain.boats) & ~(self.water | self.boats):
            for argument in arguments:
                if found := [part for claim in argument() for part in self._accept(claim)]:
                    yield from found
                    break

    def _accept(self, claim: Finding) -> Iterator[Finding]:
        if not claim.holds_boat:
            if fresh := claim.squares & self.certain.water & ~self.water:
                self.water |= fresh
                yield claim._replace(squares=fresh)
            return
        fresh = claim.squares & self.certain.boats & ~self.boats
        self.boats |= fresh
        by_boat: dict[int | None, Mask] = {}
        for square in squares_of(fresh):
            able = [boat for boat, reach in enumerate(self.reaches) if reach >> square & 1]
            boat = able[0] if len(able) == 1 else None
            by_boat[boat] = by_boat.get(boat, 0) | 1 << square
        for boat, squares in by_boat.items():
            yield claim._replace(squares=squares, boat=boat)

    def _beside_wrecks(self) -> Iterator[Finding]:
        yield _water(self.chart.dimmed, "This is beside a wreck, and boats never touch.")

    def _cornered_boats(self) -> Iterator[Finding]:
        for boat, places in enumerate(self.certain.places):
            name, turns = self.names[boat], self._turns_that_hit(boat)
            if len(places) == 1:
                ending = f"It only fits at {stretch(self.grid, places[0])}."
                brief = f"The {name} only fits at {stretch(self.grid, places[0])}."
            else:
                ending = "Every place that fits goes through here."
                brief = f"Every place where the {name} still fits goes through here."
            full = f"{turns} hit the {name}. {ending}" if turns else brief
            yield _boat(self.certain.core(boat), first_that_fits(full, brief))

    def _turns_that_hit(self, boat: int) -> str:
        turns = sorted(set(self.chart.turns_that_hit(boat)))
        if not turns or not self.rules.salvo:  # only Salvo shows turn numbers
            return ""
        return f"{'Turn' if len(turns) == 1 else 'Turns'} {listed(turns)}"

    def _volleys_that_add_up(self) -> Iterator[Finding]:
        for turn, report in enumerate(self.chart.reports, 1):
            volley = report.volley
            if not volley & self.chart.unknown:
                continue
            had = f"Turn {turn} had {count(report.hits, 'hit')}"
            if (volley & self.boats).bit_count() == report.hits:
                where = listed(self.grid.names_of(volley & self.boats))
                yield _water(volley, f"{had}, at {where}. So the rest missed.")
            elif (volley & ~self.water).bit_count() == report.hits:
                yield _boat(volley, f"{had}, and all its other shots fell in water.")

    def _beside_boats(self) -> Iterator[Finding]:
        for name, places in zip(self.names, self.certain.places, strict=True):
            if len(places) == 1 and not places[0] & ~self.boats:
                where = stretch(self.grid, places[0])
                reason = f"This is beside the {name} at {where}, and boats never touch."
                yield _water(self.rules.berth(places[0]), reason)

    def _corners_of_hits(self) -> Iterator[Finding]:
        if self.rules.touching:
            return
        for square in squares_of(self.boats):
            corners = self.grid.above_and_below(self.grid.left_and_right(1 << square))
            name = self.grid.names[square]
            yield _water(corners, f"This is at a corner of the boat at {name}. Boats never touch.")

    def _hits_with_one_way_on(self) -> Iterator[Finding]:
        places = {place for own in self.certain.places for place in own if place & self.boats}
        for square in squares_of(self.boats & ~self.chart.wrecks):
            through = [place for place in places if place >> square & 1]
            if through:
                name = self.grid.names[square]
                reason = f"The boat at {name} has no room unless it goes through here."
                yield _boat(reduce(and_, through), reason)

    def _out_of_reach(self) -> Iterator[Finding]:
        for turn, report in enumerate(self.chart.reports, 1):
            if report.damage and report.volley & self.chart.unknown:
                struck = [boat for boat, hits in enumerate(report.damage) if hits]
                far = reduce(and_, [~self.reaches[boat] for boat in struck])
                names = listed(self.names[boat] for boat in struck)
                full = f"Turn {turn} hit only the {names}, which cannot lie here."
                brief = f"None of the boats that turn {turn} hit can lie here."
                yield _water(report.volley & far, first_that_fits(full, brief))

    def _gaps_too_small(self) -> Iterator[Finding]:
        """Boats that are already found need no gap."""
        lengths = [
            length
            for length, places in zip(self.rules.fleet, self.certain.places, strict=True)
            if len(places) > 1 or places[0] & ~self.boats
        ]
        if not lengths:
            yield _water(self.grid.everywhere, "Every boat is found, so the rest is water.")
            return
        roomy = 0
        for place in self.grid.places(min(lengths)):
            if not place & (self.water | self.chart.wrecks):
                roomy |= place
        reason = f"This gap is too small. The shortest boat left needs {min(lengths)} squares."
        yield _water(~roomy, reason)

    def _in_the_way(self) -> Iterator[Finding]:
        if not self.rules.touching:
            for name, places in zip(self.names, self.certain.places, strict=True):
                needed = reduce(and_, map(self.rules.berth, places))
                yield _water(needed, f"Wherever the {name} lies, another boat here would touch it.")
        hidden = [boat for boat in range(len(self.names)) if boat not in self.chart.sunk]
        if 0 < len(hidden) <= 2:
            names = " or the ".join(self.names[boat] for boat in hidden)
            yield _water(self.chart.unfired, f"There is no way for the {names} to lie here.")

    def _by_elimination(self) -> Iterator[Finding]:
        everywhere = self.grid.everywhere
        yield _boat(everywhere, "Without a boat here, the reports would not add up.")
        yield _water(everywhere, "With a boat here, the reports would not add up.")
