"""How each place lies on the lake, for Master's style and for his model of a player's habits."""

from functools import lru_cache

import numpy as np

from app.engine import Rules
from app.solver.places import table_of

_MOST_ROWS, _MOST_CELLS = 25_000, 5_000_000


class Geometry:
    """Each array has a row for each row of the place table. Get one from `geometry_of`."""

    def __init__(self, rules: Rules) -> None:
        table, width, height = table_of(rules), rules.width, rules.height
        self.cover = table.cover().astype(np.float32)  # place × square
        self.own = np.eye(len(rules.fleet), dtype=np.float32)[table.boat]  # place × boat
        lakes = table.cover().reshape(-1, height, width)
        rows, columns = lakes.max(axis=2), lakes.max(axis=1)
        self.top, self.bottom = rows.argmax(axis=1), height - 1 - rows[:, ::-1].argmax(axis=1)
        self.left, self.right = columns.argmax(axis=1), width - 1 - columns[:, ::-1].argmax(axis=1)
        self.across, self.down = self.right > self.left, self.bottom > self.top
        # The squares of water between a place and the shore, sideways and up or down.
        gap_x = np.minimum(self.left, width - 1 - self.right)
        gap_y = np.minimum(self.top, height - 1 - self.bottom)
        self.to_shore = np.minimum(gap_x, gap_y)
        self.along_shore = (gap_y == 0) & ~self.down | (gap_x == 0) & ~self.across
        self.in_corner = (gap_x == 0) & (gap_y == 0)
        self.ashore = np.where(self.along_shore, 1, (self.to_shore == 0) / 2)


geometry_of = lru_cache(maxsize=4)(Geometry)


def can_study(rules: Rules) -> bool:
    """Whether the fleet has few enough places for these arrays. Many shaped boats do not."""
    rows = len(table_of(rules).masks)
    return rows <= _MOST_ROWS and rows * rules.grid.size <= _MOST_CELLS
