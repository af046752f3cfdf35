"""Turning a score for every square into a legal choice."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from app.engine import Chart, Square
from app.solver.places import Floats, flags_of

TieBreak: TypeAlias = Callable[[Sequence[Square]], Square]  # such as `rng.choice`

_TIE = 1e-5  # above rounding noise, so that mirror images of a square are drawn evenly
_WORTHLESS = -1.0


def legal_scores(chart: Chart, scores: Floats) -> Floats:
    """A copy in which land and fired squares never win, and dimmed water only as a last resort."""
    size = chart.rules.grid.size
    legal = np.where(flags_of(chart.fired | chart.rules.land, size), -np.inf, scores)
    if chart.wrecks:
        legal[flags_of(chart.dimmed, size)] = _WORTHLESS
    return legal


def best_square(scores: Floats, tie_break: TieBreak) -> Square:
    best: list[Square] = (scores >= scores[scores.argmax()] - _TIE).nonzero()[0].tolist()
    return best[0] if len(best) == 1 else tie_break(best)


def best_squares(
    chart: Chart, scores: Floats, size: int, tie_break: TieBreak
) -> tuple[Square, ...]:
    left = legal_scores(chart, scores)
    volley = []
    for _ in range(size):
        volley.append(best_square(left, tie_break))
        left[volley[-1]] = -np.inf
    return tuple(volley)
