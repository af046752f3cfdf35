"""Master's volleys of several shots, built to learn as much as to hit."""

from random import Random

import numpy as np

from app.engine.chart import Chart
from app.engine.grid import Square
from app.hop.picking import best_square, best_squares, legal_scores
from app.solver.places import Floats
from app.solver.position import Position

_BITS_PER_HIT = 0.3


def telling_volley(
    chart: Chart, position: Position, chances: Floats, size: int, rng: Random
) -> tuple[Square, ...]:
    """Square by square, for the most entropy in each boat's damage, and a little for hits."""
    hits = chances @ position.cover
    if sum(chart.rules.fleet) - chart.hit_count <= size:
        return best_squares(chart, hits, size, rng)
    base = legal_scores(chart, _BITS_PER_HIT * hits)
    outcome = position.boat * (size + 1)
    outcomes = np.arange(len(chart.rules.fleet) * (size + 1))[:, None]
    volley: list[Square] = []
    for _ in range(size):
        shares = (outcome == outcomes) * chances
        struck = shares @ position.cover
        after = shares.sum(axis=1, keepdims=True) - struck
        after[1:] += struck[:-1]
        volley.append(best_square(base - (after * np.log2(after.clip(1e-12))).sum(axis=0), rng))
        base[volley[-1]] = -np.inf
        outcome += position.cover[:, volley[-1]] > 0
    return tuple(volley)
