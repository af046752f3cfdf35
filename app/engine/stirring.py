"""From one layout of a crowded fleet to another, by a random walk."""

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


def stirred(rules: Rules, packed: Layout, rng: Random) -> Layout:
    """Boats drift where there is room, and flip in blocks where there is none."""
    grid, shapes, boats = rules.grid, rules.boats, list(packed.boats)
    for _ in range(_STIRS):
        for index, shape in enumerate(shapes):
            free = rules.water & ~rules.berth(sum(boats) - boats[index])
            boats[index] = rng.choice(shape.places_within(grid, free))
            block = _block_around(rules, boats, boats[index] | rng.choice(boats))
            boats = _mirrored(rules, boats, block, rng)
        order = list(range(len(boats)))
        rng.shuffle(order)  # so that like boats trade places too
        shapes, boats = tuple(shapes[n] for n in order), [boats[n] for n in order]
    boats = _mirrored(rules, boats, _Box.around(grid, grid.everywhere), rng)
    return in_fleet_order(rules, zip(shapes, boats, strict=True))


def _block_around(rules: Rules, boats: list[Mask], inside: Mask) -> _Box:
    """The smallest box around `inside` that every other boat keeps clear of."""
    while True:
        box = _Box.around(rules.grid, inside)
        berth = rules.berth(rules.grid.box(*box))
        reached = sum(boat for boat in boats if boat & berth)
        if reached == inside:
            return box
        inside = reached


def _mirrored(rules: Rules, boats: list[Mask], box: _Box, rng: Random) -> list[Mask]:
    """The boats, with those in the box moved by one of its symmetries, if that strands none."""
    grid = rules.grid
    columns, rows = (side[:: rng.choice((1, -1))] for side in box)
    transpose = len(columns) == len(rows) and rng.random() < 0.5

    def image(square: int) -> int:
        column, row = grid.position(square)
        across, down = column - box.columns.start, row - box.rows.start
        if transpose:
            across, down = down, across
        return rows[down] * grid.width + columns[across]

    inside = grid.box(*box)
    moved = [mask_of(map(image, squares_of(boat))) if boat & inside else boat for boat in boats]
    return boats if sum(moved) & ~rules.water else moved
