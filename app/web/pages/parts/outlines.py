"""SVG outlines of boats that are not straight, and of islands, at 40 units to the square.

Joined squares make a graph of their centres. An outline walks round one of its faces, keeping a
fixed distance. Points are complex numbers, with y downwards as in SVG.
"""

from cmath import phase
from collections.abc import Collection, Iterator
from math import degrees, tau
from typing import NamedTuple

from app.engine.shapes import CORNER_STEPS, SIDE_STEPS, Cell, Pose

SQUARE = 40
_HALF_BEAM = 16


class Fitting(NamedTuple):
    """Where something stands on a deck, facing the bow."""

    x: float
    y: float
    angle: float


class Craft:
    """A hull through these points, which `joints` join in pairs."""

    def __init__(self, joints: dict[complex, list[complex]], half_beam: float = _HALF_BEAM) -> None:
        self._joints, self._half_beam = joints, half_beam
        ends = [point for point, others in joints.items() if len(others) == 1]
        self._bow = (ends or list(joints))[-1]

    @classmethod
    def of(cls, pose: Pose) -> "Craft":
        return cls(_joints_of(pose))

    @classmethod
    def wavy(cls, size: int) -> "Craft":
        """Within one row of squares: the sign of a bendy boat."""
        spine = [
            complex((n + 0.5) * SQUARE, SQUARE / 2 + (8 if n % 2 else -8)) for n in range(size)
        ]
        joints = {
            point: spine[max(n - 1, 0) : n] + spine[n + 1 : n + 2] for n, point in enumerate(spine)
        }
        return cls(joints, half_beam=12)

    def outline(self, inset: float = 0) -> str:
        return _outline(self._joints, self._half_beam - inset, self._bow)

    def fittings(self) -> list[Fitting]:
        """One for each square, from the stern."""
        heading = {self._bow: self._bow - self._joints[self._bow][0]}
        for point in (order := [self._bow]):
            for other in self._joints[point]:
                if other not in heading:
                    heading[other] = point - other
                    order.append(other)
        return [Fitting(p.real, p.imag, round(degrees(phase(heading[p])))) for p in reversed(order)]


def coast(cells: Collection[Cell], half_width: float) -> str:
    """The outline of all the islands on these squares."""
    return _outline(_joints_of(cells, corners=False), half_width, bow=None)


def _joints_of(cells: Collection[Cell], corners: bool = True) -> dict[complex, list[complex]]:
    """A corner is a joint only where the two squares share no neighbour."""

    def centre(x: int, y: int) -> complex:
        return complex(x + 0.5, y + 0.5) * SQUARE

    def neighbours(x: int, y: int) -> Iterator[complex]:
        for across, down in SIDE_STEPS + CORNER_STEPS * corners:
            cuts_a_corner = across and down and ((x + across, y) in cells or (x, y + down) in cells)
            if (x + across, y + down) in cells and not cuts_a_corner:
                yield centre(x + across, y + down)

    return {centre(*cell): list(neighbours(*cell)) for cell in cells}


def _outline(joints: dict[complex, list[complex]], radius: float, bow: complex | None) -> str:
    alone = [_circle(point, radius) for point, others in joints.items() if not others]
    return "".join(alone + [_ring(face, radius, bow) for face in _faces(joints)])


def _faces(joints: dict[complex, list[complex]]) -> Iterator[list[complex]]:
    """Each walk that always turns as far left as it can, except inside a solid block of four."""
    left = dict.fromkeys((point, other) for point, others in joints.items() for other in others)
    while left:
        (before, here), face = next(iter(left)), []
        while (before, here) in left:
            del left[before, here]
            face.append(here)
            turns = {phase((on - here) / (before - here)) % tau or tau: on for on in joints[here]}
            before, here = here, turns[min(turns)]
        if not _is_inside_a_block(face):
            yield face


def _is_inside_a_block(face: list[complex]) -> bool:
    if not len(face) == len(set(face)) == 4:
        return False
    step, next_step = face[1] - face[0], face[2] - face[1]
    return abs(step) == SQUARE and (next_step / step).imag < 0


def _ring(face: list[complex], radius: float, bow: complex | None) -> str:
    corners = zip([face[-1], *face], face, [*face[1:], face[0]], strict=False)
    return "M" + "L".join(_corner(*corner, radius, corner[1] == bow) for corner in corners) + "Z"


def _corner(before: complex, here: complex, after: complex, radius: float, is_bow: bool) -> str:
    coming, going = ((b - a) / abs(b - a) for a, b in ((before, here), (here, after)))
    side, next_side = -1j * coming * radius, -1j * going * radius
    if before == after:
        shoulder, tip = here - coming * (13 if is_bow else -2), here + coming * (radius + 2)
        bulge = tip - coming * (11 if is_bow else 0)
        return _curves(shoulder + side, bulge + side, tip, bulge - side, shoulder - side)
    turn = going / coming
    mitre = here + (side + next_side) / (1 + turn.real)
    if turn.imag <= 0:
        return _curves(mitre - coming * 3, mitre, mitre + going * 3)
    return _text(mitre) if is_bow else _curves(here + side, mitre, here + next_side)


def _circle(centre: complex, radius: float) -> str:
    points = [centre + radius * 1j**n * spoke for n in range(4) for spoke in (1, 1 + 1j)]
    return f"M{_curves(*points, points[0])}Z"


def _curves(start: complex, *controls_and_ends: complex) -> str:
    return f"{_text(start)}Q{' '.join(map(_text, controls_and_ends))}"


def _text(point: complex) -> str:
    return f"{round(point.real)} {round(point.imag)}"
