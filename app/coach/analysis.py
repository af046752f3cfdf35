"""The facts about a position that hints, lessons and puzzles may state."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from app.coach.assistant import Finding, findings_given
from app.coach.certainty import Certainty, certainty
from app.engine import Chart, Message, Rules, Square, mask_of, squares_of
from app.engine.messages import chance_of, square_named
from app.engine.naming import boat_named
from app.engine.shapes import STRAIGHT
from app.solver import Odds, odds
from app.solver.census import ExactCover, census
from app.solver.deductions import candidates
from app.solver.places import PlaceSet, table_of
from app.solver.position import Position

Volley: TypeAlias = tuple[Square, ...]

_DOUBT = 1e-6
_TOLERANCE, _ROUGH_TOLERANCE = 0.02, 0.03
_LARGE = 1_500  # boats times squares
_BREADTH_TO_COUNT, _BREADTH_TO_FIND_ONE = 20_000, 1_000


class Lead(NamedTuple):
    """A hit next to a square, on a boat that may go on through it."""

    hit: Square
    in_line: bool  # another hit lies behind that one, and the boat must be straight


def is_large(rules: Rules) -> bool:
    """Whether the odds and the games are so slow that the coach should ask for less."""
    return len(rules.fleet) * rules.grid.size > _LARGE


class Analysis:
    def __init__(self, chart: Chart, odds: Odds) -> None:
        self.chart, self.odds = chart, odds

    @classmethod
    def of(cls, chart: Chart) -> "Analysis":
        tolerance = _ROUGH_TOLERANCE if is_large(chart.rules) else _TOLERANCE
        return cls(chart, odds(chart, tolerance=tolerance))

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
    def findings(self) -> tuple[Finding, ...]:
        return findings_given(self.chart, self.certain)

    def is_water(self, square: Square) -> bool:
        return bool(self.certain.water >> square & 1)

    def is_boat(self, square: Square) -> bool:
        return bool(self.certain.boats >> square & 1)

    def expected_hits(self, volley: Volley) -> float:
        return sum(self.chances[square] for square in volley)

    def finishing_chance(self, volley: Volley) -> float:
        """Of sinking all that is left. It is over 0 only if such a layout was found."""
        if self.chart.hits_needed > len(volley):
            return 0.0
        spared = self.chart.unfired & ~mask_of(volley)
        sunk = self.places & ~table_of(self.chart.rules).on_any(spared)
        finishing = self._layouts_within(sunk, _BREADTH_TO_COUNT)
        if not finishing or not spared & ~self.certain.water:
            return float(bool(finishing))
        return min(finishing / max(self._layouts, finishing), 1 - _DOUBT)

    def lead_to(self, square: Square) -> Lead | None:
        rules, table, hits = self.chart.rules, table_of(self.chart.rules), self.chart.hits
        leads = []
        for hit in squares_of(rules.onward(1 << square) & hits):
            if through := self.certain.places & table.on[square] & table.on[hit]:
                behind = table.on_any(rules.grid.beside(1 << hit) & hits)
                may_bend = self.certain.places & table.on[hit] & self._shaped
                leads.append(Lead(hit, bool(through & behind) and not may_bend))
        return max(leads, key=lambda lead: lead.in_line, default=None)

    @cached_property
    def _shaped(self) -> PlaceSet:
        table = table_of(self.chart.rules)
        owns = zip(table.boats, table.of_boat, strict=True)
        return sum(own for shape, own in owns if shape.form != STRAIGHT)

    def boat_probed(self, volley: Volley) -> int | None:
        """A boat with named hits, whose place the answer to this volley would narrow down."""
        wounded = [boat for boat, hits in enumerate(self.chart.damage or ()) if hits]
        return next((boat for boat in wounded if self._tells_about(boat, volley)), None)

    @cached_property
    def places(self) -> PlaceSet:
        """They may include some that no whole layout uses."""
        return candidates(self.chart)

    def _tells_about(self, boat: int, volley: Volley) -> bool:
        """Whether two layouts were found in which the volley does different harm to this boat."""
        table, fired = table_of(self.chart.rules), mask_of(volley)
        own = self.places & table.of_boat[boat]
        if self.chart.rules.pooled:
            harms = table.by_overlap(fired)
        else:  # each pattern of hits and misses
            harms = [own]
            for on in (table.on[square] for square in volley):
                harms = [part for harm in harms for part in (harm & on, harm & ~on) if part]
        by_harm = [places for harm in harms if (places := harm & own)]
        possible = (
            self._layouts_within(self.places & ~own | places, _BREADTH_TO_FIND_ONE) > 0
            for places in by_harm
        )
        return len(by_harm) > 1 and any(possible) and any(possible)  # the second goes on searching

    @cached_property
    def _layouts(self) -> float:
        return self.odds.layouts or self._layouts_within(self.places, _BREADTH_TO_COUNT)

    def _layouts_within(self, places: PlaceSet, breadth: int) -> float:
        """How many layouts use only these places: counted if few, or else estimated."""
        if not all(places & own for own in table_of(self.chart.rules).of_boat):
            return 0.0
        problem = ExactCover(Position.of(self.chart, places))
        return census(problem, breadth, np.random.default_rng(0)).layouts * problem.orderings

    # The parts of messages.

    def name(self, square: Square) -> Message:
        return square_named(self.chart.rules.grid.names[square])

    def names(self, squares: Iterable[Square]) -> tuple[Message, ...]:
        return tuple(map(self.name, sorted(squares)))

    def boat_name(self, boat: int) -> Message:
        return boat_named(self.chart.rules.boats, boat)

    def chance(self, square: Square) -> Message:
        return chance_of(self.chances[square])
