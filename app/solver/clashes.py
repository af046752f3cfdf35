"""How much of each group of places is in the way of each place, without trying every pair."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.engine import Grid, squares_of
from app.engine.shapes import CORNER_STEPS, SIDE_STEPS, Cell, Pose
from app.solver.places import Flags, Floats, Indices, PlaceTable
from app.solver.position import Position

# From a square to itself, and to each neighbour that comes later in reading order.
_STEPS = ((0, 0), *SIDE_STEPS[:2], *CORNER_STEPS[:2])
_MOST_CELLS = 4_000_000  # distinct places times squares, which keeps `_parts` to about 20 MB


def can_count_clashes(position: Position) -> bool:
    is_modest = position.table.distinct_cover.size <= _MOST_CELLS
    return position.rules.all_straight or (is_modest and position.stands_for is None)


def clashes(position: Position, group: Indices, groups: int, weights: Floats) -> Floats:
    """Group × place: the group's weight that clashes with the place."""
    count = _of_rectangles if position.rules.all_straight else _of_any_shapes
    return count(position, group, groups, weights)


class _Corners(NamedTuple):
    """Indices into four planes of points, with a row for each term and a column for each place."""

    of_berth: Indices
    of_place: Indices
    running_total: Floats  # point × point


def _of_rectangles(position: Position, group: Indices, groups: int, weights: Floats) -> Floats:
    """By summed-area tables, which is exact.

    Places and their berths are rectangles. Along one axis, a berth meets a place if it starts by
    the place's end and has not stopped by the place's start. Multiplying the two axes gives four
    terms, each a running total of the berths' corners.
    """
    of_berth, of_place, running_total = _corners(position.table)
    points = len(running_total)
    slots = of_berth.take(position.rows, axis=1) + group * (4 * points)
    corners = np.bincount(slots.ravel(), np.concatenate([weights] * 4), groups * 4 * points)
    totals = (corners.astype(np.float32).reshape(-1, points) @ running_total).reshape(groups, -1)
    terms = totals.take(of_place.take(position.rows, axis=1), axis=1)
    counts: Floats = terms[:, 0] - terms[:, 1] - terms[:, 2] + terms[:, 3]
    return counts


@lru_cache(maxsize=4)
def _corners(table: PlaceTable) -> _Corners:
    width, height = table.grid.width, table.grid.height
    left, top, right, bottom = _bounds(table.berth(), width)
    of_berth = _points((left, right + 1), (top, bottom + 1), width, height)
    left, top, right, bottom = _bounds(table.cover(), width)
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


class _Parts(NamedTuple):
    """A *part* is a square, or a joint between two. Each row is of a distinct place."""

    total: int  # of all parts. Rows are padded with one more, which counts for nothing
    of_berths: list[tuple[int, Indices]]  # shape by shape, after the number of its first place
    squares: Indices
    joints: Indices  # as few as hold the place together


def _of_any_shapes(position: Position, group: Indices, groups: int, weights: Floats) -> Floats:
    """By Euler's count: where a berth meets a place, it has one more of its squares than joints.

    A berth that meets a place in two separate pieces counts twice, so this is an upper bound.
    """
    parts, distinct = _parts(position.table), position.table.distinct[position.rows]
    totals = np.zeros((parts.total + 1) * groups)
    for first, listed in parts.of_berths:
        own = ((distinct >= first) & (distinct < first + len(listed))).nonzero()[0]
        slots = listed.take(distinct[own] - first, axis=0) * groups + group[own, None]
        totals += np.bincount(slots.ravel(), weights[own].repeat(slots.shape[1]), len(totals))
    totals[-groups:] = 0
    by_part = totals.astype(np.float32).reshape(-1, groups)
    is_used = np.bincount(distinct) > 0
    used, of_row = is_used.nonzero()[0], is_used.cumsum()[distinct] - 1
    squares, joints = (
        by_part.take(each[used].T, axis=0).sum(axis=0) for each in (parts.squares, parts.joints)
    )
    by_place = np.minimum(squares - joints, np.bincount(group, weights).astype(np.float32))
    counts: Floats = by_place.T.copy().take(of_row, axis=1)
    return counts


@lru_cache(maxsize=2)
def _parts(table: PlaceTable) -> _Parts:
    grid = table.grid
    steps = _STEPS if any(shape.joins_by_corners for shape in table.boats) else _STEPS[:3]
    count, longest = len(steps) * grid.size, max(shape.size for shape in table.boats)
    squares = _listed(table.distinct_cover, count)
    joints = np.full((len(squares), longest - 1), count)
    done = 0
    for shape in table.spans:
        for stamp in shape.stamps(grid):
            starts = np.array(squares_of(stamp.starts_within(table.water)), np.intp)
            tree = np.array(_tree(stamp.pose, grid), np.intp)
            joints[done : done + len(starts), : len(tree)] = starts[:, None] + tree
            done += len(starts)
    berths = np.concatenate([_joined(table.distinct_berth, grid, step) for step in steps], axis=1)
    of_berths = [(span.start, _listed(berths[span], count)) for span in table.spans.values()]
    return _Parts(count, of_berths, squares, joints)


def _listed(flags: Flags, padding: int) -> Indices:
    """Each row's flagged columns."""
    row, column = flags.nonzero()
    nth = np.arange(len(row)) - np.searchsorted(row, row)
    listed = np.full((len(flags), nth.max() + 1), padding)
    listed[row, nth] = column
    return listed


def _joined(flags: Flags, grid: Grid, step: Cell) -> Flags:
    """The flagged squares from which this step leads to another."""
    lakes = flags.reshape(-1, grid.height, grid.width)
    (across, down), padded = step, np.pad(lakes, ((0, 0), (0, 1), (1, 1)))
    onward = padded[:, down : down + grid.height, 1 + across : 1 + across + grid.width]
    return (lakes & onward).reshape(flags.shape)


def _tree(pose: Pose, grid: Grid) -> list[int]:
    """Kruskal's spanning tree, sides before corners: each joint's part, less the first square."""
    piece, tree = {cell: cell for cell in pose}, []
    for plane, (across, down) in enumerate(_STEPS):
        for x, y in pose:
            one, other = piece[x, y], piece.get((x + across, y + down))
            if other and other != one:
                tree.append(plane * grid.size + y * grid.width + x - pose[0][0])
                piece = {cell: one if own == other else own for cell, own in piece.items()}
    return tree
