"""A fleet as tiles to be packed on a board.

Boats that may not touch become tiles one square longer and wider than themselves, on a board one
square larger than the lake. Tiles may touch, so one way of packing serves both rules.
"""

from typing import NamedTuple

from app.engine.grid import Grid, Mask, Square, grid_of
from app.engine.rules import Rules


class Tile(NamedTuple):
    length: int  # of the boat, which starts in the tile's top left corner
    down: bool
    column: int
    row: int

    def transposed(self) -> "Tile":
        return Tile(self.length, not self.down, self.row, self.column)


class Puzzle(NamedTuple):
    """All that decides whether a fleet fits."""

    board: Grid
    margin: int
    fleet: tuple[int, ...]  # longest first

    @classmethod
    def of(cls, rules: Rules) -> "Puzzle":
        """The board stands upright, so a lake and its transpose are the same puzzle."""
        margin = 0 if rules.touching else 1
        width, height = sorted((rules.width + margin, rules.height + margin))
        return cls(grid_of(width, height), margin, tuple(sorted(rules.fleet, reverse=True)))

    def transposed(self) -> "Puzzle":
        return self._replace(board=grid_of(self.board.height, self.board.width))

    @property
    def lengths(self) -> list[int]:
        return list(dict.fromkeys(self.fleet))

    @property
    def spare_squares(self) -> int:
        needed = sum((length + self.margin) * (1 + self.margin) for length in self.fleet)
        return self.board.size - needed

    def extent(self, length: int, down: bool) -> tuple[int, int]:
        """A tile's columns and rows."""
        long, short = length + self.margin, 1 + self.margin
        return (short, long) if down else (long, short)

    def tiles(self, length: int) -> list[Tile]:
        """Every place for a boat of this length."""
        tiles = []
        for down in (False, True) if length > 1 else (False,):
            columns, rows = self.extent(length, down)
            tiles += [
                Tile(length, down, column, row)
                for row in range(self.board.height - rows + 1)
                for column in range(self.board.width - columns + 1)
            ]
        return tiles

    def squares(self, tile: Tile) -> list[Square]:
        """The squares under a tile, in reading order."""
        columns, rows = self.extent(tile.length, tile.down)
        return [
            row * self.board.width + column
            for row in range(tile.row, tile.row + rows)
            for column in range(tile.column, tile.column + columns)
        ]

    def within_reach(self, free: Mask, length: int) -> Mask:
        """The free squares that a tile of this length could still cover."""
        board = self.board
        across, down = free, free
        if self.margin:
            across, down = board.starts_down(free, 2), board.starts_across(free, 2)
        across = board.starts_across(across, length + self.margin)
        down = board.starts_down(down, length + self.margin)
        for _ in range(length + self.margin - 1):
            across |= across << 1
            down |= down << board.width
        if self.margin:
            return across | across << board.width | down | down << 1
        return across | down
