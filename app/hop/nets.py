"""A net is every n-th diagonal of the lake: no boat of length n or more can avoid it.

For a 2-boat the nets are the two colours of a checkerboard. Earlier shots and wrecks leave some
nets nearer to finished than others, and Master leans towards those.
"""

from functools import lru_cache

import numpy as np

from app.engine.grid import Grid
from app.solver.places import Floats

_CHOOSINESS = 0.7  # each extra shot that a net needs about halves its appeal


def net_appeal(grid: Grid, length: int, cost: Floats) -> Floats:
    """From 0 to 1 for each square, given what each costs: nothing where the boat cannot be."""
    nets = _nets(grid, length)
    totals = nets @ cost
    appeal = np.exp(_CHOOSINESS * (totals.min() - totals))
    shares: Floats = appeal / appeal.sum() @ nets
    return shares * (cost > 0)


@lru_cache(maxsize=64)
def _nets(grid: Grid, length: int) -> Floats:
    """Net × square, 0 or 1."""
    row, column = np.divmod(np.arange(grid.size), grid.width)
    slants = (row + column, row - column)
    return np.array([slant % length == n for slant in slants for n in range(length)], np.float32)
