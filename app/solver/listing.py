"""Every layout that fits a position, with its boats told apart, where there are few."""

import numpy as np

from app.solver.places import Indices
from app.solver.position import Position

_MOST_PARTIALS, _MOST_PAIRS = 40_000, 4_000_000


def listed_layouts(position: Position) -> Indices | None:
    """Layout × boat: each one's place in the position. None if there are too many to list."""
    if position.stands_for is not None:
        return None
    berths = position.table.berth(position.rows)
    layouts = np.zeros((1, len(position.table.boats)), np.intp)
    taken, unmet = np.zeros((1, berths.shape[1]), np.bool_), position.demands[None, :]
    for boat in np.bincount(position.boat).argsort(kind="stable"):
        own = (position.boat == boat).nonzero()[0]
        if len(layouts) * len(own) > _MOST_PAIRS:
            return None
        parent, option = (taken @ position.cover[own].T == 0).nonzero()
        if len(parent) > _MOST_PARTIALS:
            return None
        layouts, place = layouts[parent], own[option]
        layouts[:, boat] = place
        taken, unmet = taken[parent] | berths[place], unmet[parent] - position.claims[place]
    return layouts[~unmet.any(axis=1)]
