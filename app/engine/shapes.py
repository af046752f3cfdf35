"""A boat's shape, and the places that it can take on a lake.

A *pose* is one way for a shape to lie, and a *place* is a pose at some spot: a set of squares.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from app.engine.grid import Grid, Mask, first_square, mask_of, squares_of

Cell: TypeAlias = tuple[int, int]  # column and row
Pose: TypeAlias = tuple[Cell, ...]  # in reading order, against the top and the left


class Stamp(NamedTuple):
    """A pose on one size of lake. `bits << start` is its place whose first square is `start`."""

    pose: Pose
    bits: Mask
    offsets: tuple[int, ...]  # of its other squares from the first
    starts: Mask  # those from which it stays inside the lake

    def starts_within(self, water: Mask) -> Mask:
        starts = self.starts & water
        for offset in self.offsets:
            starts &= water >> offset
        return starts


class Shape(NamedTuple):
    """Two shapes are equal exactly when they have the same poses."""

    size: int  # in squares

    @property
    def poses(self) -> tuple[Pose, ...]:
        return _poses(self)

    def stamps(self, grid: Grid) -> tuple[Stamp, ...]:
        """One for each pose, in the same order."""
        return _stamps(self, grid)

    def places_within(self, grid: Grid, water: Mask) -> list[Mask]:
        """Pose by pose, and each in reading order."""
        return [
            stamp.bits << start
            for stamp in _stamps(self, grid)
            for start in squares_of(stamp.starts_within(water))
        ]

    def room_within(self, grid: Grid, water: Mask) -> Mask:
        """The squares that it could cover, lying wholly in `water`."""
        room = 0
        for stamp in _stamps(self, grid):
            starts = stamp.starts_within(water)
            for offset in (0, *stamp.offsets):
                room |= starts << offset
        return room

    def can_lie_on(self, grid: Grid, squares: Mask) -> bool:
        """Whether these very squares are one of its places."""
        start = max(first_square(squares), 0)
        bits = squares >> start
        return any(s.bits == bits and s.starts >> start & 1 for s in _stamps(self, grid))


def pose_of(cells: Iterable[Cell]) -> Pose:
    columns, rows = zip(*cells, strict=True)
    left, top = min(columns), min(rows)
    in_order = sorted(zip(rows, columns, strict=True))
    return tuple((column - left, row - top) for row, column in in_order)


def extent(pose: Pose) -> tuple[int, int]:
    """Its width and height."""
    return max(column for column, _ in pose) + 1, pose[-1][1] + 1


@lru_cache(maxsize=512)
def _poses(shape: Shape) -> tuple[Pose, ...]:
    across = pose_of((column, 0) for column in range(shape.size))
    return tuple(dict.fromkeys([across, pose_of(cell[::-1] for cell in across)]))


@lru_cache(maxsize=1024)
def _stamps(shape: Shape, grid: Grid) -> tuple[Stamp, ...]:
    return tuple(stamp_of(pose, grid) for pose in shape.poses)


def stamp_of(pose: Pose, grid: Grid) -> Stamp:
    (width, height), indent = extent(pose), pose[0][0]
    if width > grid.width or height > grid.height:
        return Stamp(pose, 0, (), 0)
    offsets = [row * grid.width + column - indent for column, row in pose]
    starts = grid.box(
        range(indent, indent + grid.width - width + 1), range(grid.height - height + 1)
    )
    return Stamp(pose, mask_of(offsets), tuple(offsets[1:]), starts)
