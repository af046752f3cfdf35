"""Turning a score for every square into a legal choice."""

from random import Random

import numpy as np

from app.engine.chart import Chart
from app.engine.grid import Square
from app.solver.places import Floats, flags_of

_TIE = 1e-5  # above rounding noise, so that mirror images of a square are drawn evenly
_WORTHLESS = -1.0


def legal_scores(chart: Chart, scores: Floats) -> Floats:
    """A copy in which fired squares never win, and dimmed water only when nothing else is left."""
    size = chart.rules.grid.size
    legal = np.where(flags_of(chart.fired, size), -np.inf, scores)
    if chart.wrecks:
        legal[flags_of(chart.dimmed, size)] = _WORTHLESS
    return legal


def best_square(scores: Floats, rng: Random) -> Square:
    best = (scores >= scores[scores.argmax()] - _TIE).nonzero()[0]
    return int(best[0] if len(best) == 1 else rng.choice(best))


def best_squares(chart: Chart, scores: Floats, size: int, rng: Random) -> tuple[Square, ...]:
    left = legal_scores(chart, scores)
    volley = []
    for _ in range(size):
        volley.append(best_square(left, rng))
        left[volley[-1]] = -np.inf
    return tuple(volley)
