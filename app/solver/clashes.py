"""How many places of a group clash with each place, without a table of all pairs.

Places and their berths are rectangles. Along one axis, a berth meets a place if it starts by the
place's end and has not stopped by the place's start. Multiplying the two axes gives four terms,
each a running total of the berths' corners.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.solver.places import Flags, Floats, Indices, PlaceTable
from app.solver.position import Position


class _Corners(NamedTuple):
    """Indices into four planes of points, with a row for each term and a column for each place."""

    of_berth: Indices
    of_place: Indices
    running_total: Floats  # point × point


def clash_counts(position: Position, group: Indices, groups: int) -> Floats:
    """Group × place, given the group that each place belongs to."""
    of_berth, of_place, running_total = _corners(position.table)
    points = len(running_total)
    slots = of_berth.take(position.rows, axis=1) + group * (4 * points)
    corners = np.bincount(slots.ravel(), minlength=groups * 4 * points).astype(np.float32)
    totals = (corners.reshape(-1, points) @ running_total).reshape(groups, -1)
    terms = totals.take(of_place.take(position.rows, axis=1), axis=1)
    counts: Floats = terms[:, 0] - terms[:, 1] - terms[:, 2] + terms[:, 3]
    return counts


@lru_cache(maxsize=4)
def _corners(table: PlaceTable) -> _Corners:
    width, height = table.grid.width, table.grid.height
    left, top, right, bottom = _bounds(table.berth, width)
    of_berth = _points((left, right + 1), (top, bottom + 1), width, height)
    left, top, right, bottom = _bounds(table.cover, width)
    of_place = _points((right, left), (bottom, top), width, height)
    down, across = (np.triu(np.ones((side + 1,) * 2, np.float32)) for side in (height, width))
    return _Corners(of_berth, of_place, np.kron(down, across))


def _bounds(rectangles: Flags, width: int) -> tuple[Indices, Indices, Indices, Indices]:
    top, left = np.divmod(rectangles.argmax(axis=1), width)
    bottom, right = np.divmod(rectangles.shape[1] - 1 - rectangles[:, ::-1].argmax(axis=1), width)
    return left, top, right, bottom


def _points(
    columns: tuple[Indices, Indices], rows: tuple[Indices, Indices], width: int, height: int
) -> Indices:
    points = np.array([row * (width + 1) + column for row in rows for column in columns])
    return points + np.arange(4)[:, None] * (width + 1) * (height + 1)
