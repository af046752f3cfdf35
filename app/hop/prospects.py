"""What Master believes before he chooses a volley: the odds, bent by his memory and his style."""

from typing import NamedTuple

import numpy as np

from app.engine import Chart
from app.hop.geometry import can_study
from app.hop.habits import habits_of
from app.hop.style import style_of
from app.solver.beliefs import place_chances
from app.solver.deductions import candidates
from app.solver.places import Floats, flags_of
from app.solver.position import Position

_TINY = 1e-9


class Prospects(NamedTuple):
    position: Position
    chances: Floats  # for each place
    found: Floats  # the same, but only for the places that have been hit
    hidden: Floats  # and only for the others
    hit_chances: Floats  # for each square; 0 once it has been fired at
    plausible: Floats | float  # for each square: below 1 where the player's habits avoid it
    style_weight: Floats | float = 1.0  # for each square
    net_handicaps: Floats | None = None  # his style's, in shots: mesh × net

    @classmethod
    def of(cls, chart: Chart, style: int | None, memory: bytes) -> "Prospects":
        position = Position.of(chart, candidates(chart))
        chances, cover = place_chances(position).astype(np.float32), position.cover
        plausible: Floats | float = 1.0
        if (memory or style is not None) and not can_study(chart.rules):
            style, memory = None, b""
        if memory and len(chances) and (habits := habits_of(chart.rules, memory)):
            shuffled, chances = chances, habits.reweigh(chart, position, chances)
            plausible = np.minimum(chances @ cover / (shuffled @ cover + _TINY), 1)
        fired = flags_of(chart.fired, chart.rules.grid.size)
        hidden = chances * (cover @ fired.astype(np.float32) == 0)
        hit_chances = np.minimum(chances @ cover, 1) * ~fired
        plain = cls(position, chances, chances - hidden, hidden, hit_chances, plausible)
        return plain if style is None else plain._in_style(chart, style)

    def _in_style(self, chart: Chart, seed: int) -> "Prospects":
        """These prospects, weighted by a style. No boat's chance of being hidden changes."""
        style, totals = style_of(chart.rules, seed), self.position.boat_totals
        for_places, for_squares = style.factors(chart, self.position, self.found)
        hidden = self.hidden * for_places.astype(np.float32)
        hidden *= totals(self.hidden) / (totals(hidden) + _TINY)
        return self._replace(hidden=hidden, style_weight=for_squares, net_handicaps=style.nets)
