"""A position as the coach sees it, for hints and lessons to put into words."""

from functools import cached_property
from typing import NamedTuple

from app.coach.assistant import Finding, findings_given
from app.coach.certainty import Certainty, certainty
from app.coach.words import percent
from app.engine.chart import Chart
from app.engine.grid import Square, first_square
from app.engine.names import boat_names
from app.solver import Odds

_DOUBT = 1e-6


class Lead(NamedTuple):
    """A hit next to a square, on a boat that may go on through it."""

    hit: str
    in_line: bool  # another hit lies behind that one


class Outlook:
    def __init__(self, chart: Chart, odds: Odds) -> None:
        self.chart, self.odds = chart, odds
        self.names = chart.rules.grid.names
        self.boat_names = boat_names(chart.rules.fleet)

    @cached_property
    def certain(self) -> Certainty:
        return certainty(self.chart, self.odds)

    @cached_property
    def chances(self) -> tuple[float, ...]:
        """A sample may miss a rare layout, so only proof makes a chance exactly 0 or 1."""
        if self.odds.exact:
            return self.odds.chances
        settled = self.certain.water | self.certain.boats
        return tuple(
            float(self.is_boat(square))
            if settled >> square & 1
            else min(max(chance, _DOUBT), 1 - _DOUBT)
            for square, chance in enumerate(self.odds.chances)
        )

    @cached_property
    def _findings(self) -> tuple[Finding, ...]:
        return findings_given(self.chart, self.certain)

    def finding_at(self, square: Square) -> Finding | None:
        return next((found for found in self._findings if found.squares >> square & 1), None)

    def is_water(self, square: Square) -> bool:
        return bool(self.certain.water >> square & 1)

    def is_boat(self, square: Square) -> bool:
        return bool(self.certain.boats >> square & 1)

    def chance(self, square: Square) -> str:
        return percent(self.chances[square])

    def expected_hits(self, squares: tuple[Square, ...]) -> float:
        return sum(self.chances[square] for square in squares)

    def lead_to(self, square: Square) -> Lead | None:
        grid, hits = self.chart.rules.grid, self.chart.hits
        bit = 1 << square
        through = [place for own in self.certain.places for place in own if place & bit]
        leads = [
            Lead(self.names[first_square(hit)], bool(grid.beside(hit) & place & hits))
            for place in through
            if (beside := grid.beside(bit) & place & hits) and (hit := beside & -beside)
        ]
        return max(leads, key=lambda lead: lead.in_line, default=None)

    def boats_that_reach(self, square: Square) -> list[int]:
        """The shortest first."""
        fleet = self.chart.rules.fleet
        able = [boat for boat in range(len(fleet)) if self.certain.reach(boat) >> square & 1]
        return sorted(able, key=fleet.__getitem__)

    def boat_probed(self, squares: tuple[Square, ...]) -> str | None:
        """A boat with named hits and several places left, which these shots would narrow down."""
        for boat, hits in enumerate(self.chart.damage or ()):
            doubtful = self.certain.reach(boat) & ~self.certain.core(boat)
            if hits and any(doubtful >> square & 1 for square in squares):
                return self.boat_names[boat]
        return None
