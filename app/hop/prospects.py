"""What Master believes before he chooses a volley."""

from typing import NamedTuple

import numpy as np

from app.engine.chart import Chart
from app.solver.beliefs import place_chances
from app.solver.deductions import candidates
from app.solver.places import Floats, flags_of
from app.solver.position import Position


class Prospects(NamedTuple):
    position: Position
    chances: Floats  # for each place
    hidden: Floats  # the same, but 0 for a place that has been hit
    hit_chances: Floats  # for each square; 0 once it has been fired at

    @classmethod
    def of(cls, chart: Chart) -> "Prospects":
        position = Position.of(chart, candidates(chart))
        chances = place_chances(position).astype(np.float32)
        fired = flags_of(chart.fired, chart.rules.grid.size)
        hidden = chances * (position.cover @ fired.astype(np.float32) == 0)
        return cls(position, chances, hidden, np.minimum(chances @ position.cover, 1) * ~fired)
