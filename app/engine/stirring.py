"""Variety for a crowded fleet: random changes that keep a layout legal."""

from random import Random
from typing import NamedTuple

from app.engine.grid import Grid, Mask, mask_of, squares_of
from app.engine.layout import Layout, in_fleet_order
from app.engine.rules import Rules

_STIRS = 3


class _Box(NamedTuple):
    columns: range
    rows: range

    @classmethod
    def around(cls, grid: Grid, mask: Mask) -> "_Box":
        columns, rows = zip(*map(grid.position, squares_of(mask)), strict=True)
        return cls(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))

    def mask(self, grid: Grid) -> Mask:
        one_row = mask_of(self.columns)
        return sum(one_row << row * grid.width for row in self.rows)


def stirred(rules: Rules, packed: Layout, rng: Random) -> Layout:
    """Boats drift where there is room, and turn over in blocks where there is none."""
    grid, boats = rules.grid, list(packed.boats)
    for _ in range(_STIRS):
        for index in range(len(boats)):
            boats[index] = _drifted(rules, boats, index, rng)
            block = _block_around(rules, boats, boats[index] | rng.choice(boats))
            boats = _mirrored(grid, boats, block, rng)
        rng.shuffle(boats)  # so that boats of equal length trade places too
    return in_fleet_order(rules, _mirrored(grid, boats, _Box.around(grid, grid.everywhere), rng))


def _drifted(rules: Rules, boats: list[Mask], index: int, rng: Random) -> Mask:
    taken = rules.berth(sum(boats) - boats[index])
    places = rules.grid.places(boats[index].bit_count())
    return rng.choice([place for place in places if not place & taken])


def _block_around(rules: Rules, boats: list[Mask], inside: Mask) -> _Box:
    """The smallest box around `inside` that every other boat keeps clear of."""
    while True:
        box = _Box.around(rules.grid, inside)
        berth = rules.berth(box.mask(rules.grid))
        reached = sum(boat for boat in boats if boat & berth)
        if reached == inside:
            return box
        inside = reached


def _mirrored(grid: Grid, boats: list[Mask], box: _Box, rng: Random) -> list[Mask]:
    """The boats, with those in the box moved by one of its symmetries."""
    columns, rows = (side[:: rng.choice((1, -1))] for side in box)
    transpose = len(columns) == len(rows) and rng.random() < 0.5

    def image(square: int) -> int:
        column, row = grid.position(square)
        across, down = column - box.columns.start, row - box.rows.start
        if transpose:
            across, down = down, across
        return rows[down] * grid.width + columns[across]

    inside = box.mask(grid)
    return [mask_of(map(image, squares_of(boat))) if boat & inside else boat for boat in boats]
