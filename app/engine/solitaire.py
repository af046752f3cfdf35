"""Solitaire: a hidden fleet to be found by reason, from the numbers beside the rows and columns.

Its boats are straight, and no two touch, even at a corner.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from app.engine.errors import Malformed
from app.engine.grid import Grid, Mask, Square, ends_of, grid_of, mask_of, squares_of
from app.engine.messages import Message, message, square_named
from app.engine.rules import BOAT_LENGTHS
from app.engine.shapes import Shape

PUZZLE_SIDES = range(5, 16)
MOST_BOATS = 30


class Piece(StrEnum):
    """What a given square shows."""

    WATER = "water"
    SINGLE = "single"
    LEFT = "left"
    RIGHT = "right"
    TOP = "top"
    BOTTOM = "bottom"
    MIDDLE = "middle"  # it does not tell which way its boat lies


class Working(NamedTuple):
    """The squares that are marked, by a player or by a line of reasoning. The rest are open."""

    boats: Mask = 0
    water: Mask = 0

    @property
    def marked(self) -> Mask:
        return self.boats | self.water

    def under(self, other: "Working") -> "Working":
        """These marks, with the others laid over them."""
        kept = ~other.marked
        return Working(self.boats & kept | other.boats, self.water & kept | other.water)


@dataclass(frozen=True, slots=True)
class Solitaire:
    """A puzzle within the limits. It may have any number of solutions."""

    fleet: tuple[int, ...]
    rows: tuple[int, ...]  # the boat squares in each, top to bottom
    columns: tuple[int, ...]
    given: tuple[tuple[Square, Piece], ...] = ()  # in reading order

    def __post_init__(self) -> None:
        sides = {"least": PUZZLE_SIDES[0], "most": PUZZLE_SIDES[-1]}
        if len(self.rows) not in PUZZLE_SIDES:
            raise bad_puzzle("puzzle_rows_range", given=len(self.rows), **sides)
        if len(self.columns) not in PUZZLE_SIDES:
            raise bad_puzzle("puzzle_columns_range", given=len(self.columns), **sides)
        if not 0 < len(self.fleet) <= MOST_BOATS:
            raise bad_puzzle("fleet_size_range", least=1, most=MOST_BOATS)
        if any(length not in BOAT_LENGTHS for length in self.fleet):
            raise bad_puzzle("boat_length_range", least=BOAT_LENGTHS[0], most=BOAT_LENGTHS[-1])

    @classmethod
    def read(
        cls,
        fleet: Iterable[int],
        rows: Iterable[int],
        columns: Iterable[int],
        given: Iterable[tuple[str, Piece]],
    ) -> Self:
        """With its given squares by name, as people type them."""
        blank, pieces = cls(tuple(fleet), tuple(rows), tuple(columns)), dict[Square, Piece]()
        for name, piece in given:
            if pieces.setdefault(square := blank.grid.parse(name), piece) != piece:
                where = square_named(blank.grid.names[square])
                raise Malformed("bad_puzzle", "given_twice", square=where)
        return blank.giving(pieces)

    @classmethod
    def of(cls, grid: Grid, boats: Iterable[Mask]) -> Self:
        """The puzzle that these boats solve, with nothing given."""
        boats = list(boats)
        rows, columns = ([(line & sum(boats)).bit_count() for line in way] for way in lines(grid))
        return cls(tuple(boat.bit_count() for boat in boats), tuple(rows), tuple(columns))

    def giving(self, pieces: Mapping[Square, Piece]) -> Self:
        return type(self)(self.fleet, self.rows, self.columns, tuple(sorted(pieces.items())))

    @property
    def grid(self) -> Grid:
        return grid_of(len(self.columns), len(self.rows))

    @property
    def start(self) -> Working:
        """The given squares, as marks."""
        water = mask_of(square for square, piece in self.given if piece is Piece.WATER)
        return Working(mask_of(square for square, _ in self.given) ^ water, water)

    def wrong_totals(self) -> Message | None:
        """Why the numbers cannot be right, where counting alone shows it."""
        fleet, rows, columns = map(sum, (self.fleet, self.rows, self.columns))
        if fleet == rows == columns:
            return None
        return message("totals_disagree", fleet=fleet, rows=rows, columns=columns)


def bad_puzzle(reason: str, **values: int | str) -> Malformed:
    return Malformed("bad_puzzle", reason, **values)


def lines(grid: Grid) -> tuple[list[Mask], list[Mask]]:
    """The rows, and the columns."""
    across, down = range(grid.width), range(grid.height)
    rows = [grid.box(across, down[row : row + 1]) for row in down]
    return rows, [grid.box(across[column : column + 1], down) for column in across]


def piece_at(grid: Grid, boat: Mask, square: Square) -> Piece:
    """What a square of this boat shows, or any other square if it is the only boat."""
    first, last = ends_of(boat)
    if not boat >> square & 1:
        return Piece.WATER
    if first == last or first < square < last:
        return Piece.SINGLE if first == last else Piece.MIDDLE
    ends = (Piece.TOP, Piece.BOTTOM) if grid.lies_down(boat) else (Piece.LEFT, Piece.RIGHT)
    return ends[square == last]


def allowed_places(puzzle: Solitaire, length: int) -> list[Mask]:
    """Where a boat of this length could lie, by the given squares alone."""
    grid, start, pieces = puzzle.grid, puzzle.start, dict(puzzle.given)
    return [
        place
        for place in Shape(length).places_within(grid, grid.everywhere & ~start.water)
        if not (near := grid.with_margin(place) & start.boats)
        or all(piece_at(grid, place, square) is pieces[square] for square in squares_of(near))
    ]
