"""The probability density of each boat by itself: a rough and very quick estimate of the odds."""

import numpy as np

from app.engine import Chart
from app.solver.deductions import candidates
from app.solver.places import Floats
from app.solver.position import Position

_PULL_OF_A_HIT = 12.0  # how much likelier a place is for each open hit that it explains
_PULL_OF_A_POOLED_HIT = 2.0
_TINY = 1e-12


def density(chart: Chart) -> Floats:
    """About how many boats to expect on each square. All zero if the reports cannot be true."""
    position = Position.of(chart, candidates(chart))
    return rough_chances(position).astype(np.float32) @ position.cover


def rough_chances(position: Position) -> Floats:
    """Share each open hit among the places on it, and spread the rest of each boat evenly."""
    even = position.even_chances()
    if not len(position.demands):
        return even
    claims = position.claims
    claimed = claims.sum(axis=1)
    appeal = even * (_PULL_OF_A_POOLED_HIT if position.rules.pooled else _PULL_OF_A_HIT) ** claimed
    shares = position.demands / (appeal @ claims + _TINY)
    explaining = appeal * (claims @ shares) / np.maximum(claimed, 1)
    busy = position.boat_totals(explaining)
    idle = (claimed == 0) * (1.0 if position.stands_for is None else position.stands_for)
    spread = idle * np.maximum(1 - busy, 0.01) / np.maximum(position.boat_totals(idle), 1)
    chances: Floats = explaining + spread
    return chances
