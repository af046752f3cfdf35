"""A boat's shape, and the places that it can take on a lake.

A *pose* is one way for a shape to lie, and a *place* is a pose at some spot: a set of squares.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Final, NamedTuple, TypeAlias

from app.engine.grid import Grid, Mask, first_square, mask_of, squares_of

Cell: TypeAlias = tuple[int, int]  # column and row
Pose: TypeAlias = tuple[Cell, ...]  # in reading order, against the top and the left

STRAIGHT: Final = "straight"
BENDY: Final = "bendy"
SEAPLANE: Final = ".x./x.x"

SIDE_STEPS: tuple[Cell, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
CORNER_STEPS: tuple[Cell, ...] = ((1, 1), (-1, 1), (-1, -1), (1, -1))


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
    """Two shapes are equal exactly when they have the same poses. Make one with `of` or `bendy`."""

    size: int  # in squares
    form: str = STRAIGHT  # or bendy, or the picture of its first pose

    @classmethod
    def of(cls, pose: Pose) -> "Shape":
        """The rigid shape that can lie so."""
        first = min(_images(pose), key=lambda image: (extent(image)[1], picture_of(image)))
        is_line = extent(first) == (len(first), 1)
        return cls(len(first), STRAIGHT if is_line else picture_of(first))

    @classmethod
    def bendy(cls, size: int) -> "Shape":
        return cls(size, BENDY if size > 2 else STRAIGHT)

    @property
    def poses(self) -> tuple[Pose, ...]:
        """Across comes first, and then down, where it can lie straight."""
        return _poses(self)

    @property
    def run(self) -> int:
        """How many squares in a line it is sure to have, however it lies."""
        return _run(self)

    @property
    def can_flip(self) -> bool:
        return any(map(is_chiral, self.poses))

    @property
    def joins_by_corners(self) -> bool:
        """Whether some of its squares meet the rest only at a corner."""
        return _joins_by_corners(self)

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


def cells_of(grid: Grid, mask: Mask) -> list[Cell]:
    return list(map(grid.position, squares_of(mask)))


def pose_at(grid: Grid, place: Mask) -> Pose:
    return pose_of(cells_of(grid, place))


def picture_of(pose: Pose) -> str:
    """Such as `xxx/x..`."""
    width, height = extent(pose)
    rows = ("".join(".x"[(x, y) in pose] for x in range(width)) for y in range(height))
    return "/".join(rows)


def cells_in(picture: str) -> list[Cell]:
    rows = enumerate(picture.split("/"))
    return [(x, y) for y, row in rows for x, letter in enumerate(row) if letter == "x"]


def turned(cell: Cell) -> Cell:
    """A quarter turn clockwise, about the origin."""
    return -cell[1], cell[0]


def mirrored(cell: Cell) -> Cell:
    return -cell[0], cell[1]


def rotations(pose: Pose) -> list[Pose]:
    found = [pose]
    for _ in range(3):
        found.append(pose_of(map(turned, found[-1])))
    return found


def is_chiral(pose: Pose) -> bool:
    """Whether it has a mirror image that no turn gives."""
    return pose_of(map(mirrored, pose)) not in rotations(pose)


def _images(pose: Pose) -> list[Pose]:
    return rotations(pose) + rotations(pose_of(map(mirrored, pose)))


def is_joined(cells: Iterable[Cell], steps: Iterable[Cell]) -> bool:
    """Whether these steps lead from any of the cells to all the others."""
    left, steps = set(cells), list(steps)
    reached = [left.pop()]
    for x, y in reached:
        near = left & {(x + across, y + down) for across, down in steps}
        reached += near
        left -= near
    return not left


@lru_cache(maxsize=512)
def _poses(shape: Shape) -> tuple[Pose, ...]:
    line = "x" * shape.size
    first = pose_of(cells_in(line if shape.form in (STRAIGHT, BENDY) else shape.form))
    bent = sorted(_polyominoes(shape.size)) if shape.form == BENDY else []
    return tuple(dict.fromkeys(_images(first) + bent))


def _polyominoes(size: int) -> set[Pose]:
    if size == 1:
        return {((0, 0),)}
    return {
        pose_of([*smaller, added])
        for smaller in _polyominoes(size - 1)
        for (x, y), (across, down) in product(smaller, SIDE_STEPS)
        if (added := (x + across, y + down)) not in smaller
    }


@lru_cache(maxsize=512)
def _run(shape: Shape) -> int:
    def longest_line(pose: Pose) -> int:
        pictures = picture_of(pose), picture_of(pose_of(map(turned, pose)))
        return max(map(len, "/".join(pictures).replace(".", "/").split("/")))

    return min(map(longest_line, shape.poses))


@lru_cache(maxsize=512)
def _joins_by_corners(shape: Shape) -> bool:
    return not is_joined(shape.poses[0], SIDE_STEPS)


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
