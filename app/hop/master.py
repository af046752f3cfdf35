"""Master: weigh whole fleets, then choose for the sake of the shots still to come."""

from random import Random

import numpy as np

from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop.picking import best_squares
from app.hop.sweep import sweep_worth
from app.hop.volleys import telling_volley
from app.solver.beliefs import place_chances
from app.solver.deductions import candidates
from app.solver.places import Floats, flags_of
from app.solver.position import Position


def master_volley(chart: Chart, size: int, rng: Random) -> tuple[Square, ...]:
    position = Position.of(chart, candidates(chart))
    chances = place_chances(position).astype(np.float32)
    if size > 1:
        return telling_volley(chart, position, chances, size, rng)
    unfired = position.cover * flags_of(chart.unfired, chart.rules.grid.size)
    lengths = np.array(chart.rules.fleet)[position.boat]
    scores: Floats = chances @ unfired
    left = unfired.sum(axis=1)
    if scores.any() and chances @ ((left > 0) & (left < lengths)) < 0.5:
        scores = sweep_worth(unfired, chances * (2 / lengths) ** 1.3)
    return best_squares(chart, scores, 1, rng)
