"""A solitaire with some squares marked, and what can be seen there at a glance."""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from app.engine import Mask, Message, Square
from app.engine.grid import first_square
from app.engine.messages import message, square_named
from app.engine.naming import place_named
from app.engine.solitaire import Piece, Solitaire, Working, allowed_places, lines


class NumberedLine(NamedTuple):
    squares: Mask
    number: int
    name: Message


class Berth(NamedTuple):
    """A place for a boat, with what it asks of the squares around it."""

    squares: Mask
    margin: Mask
    line: NumberedLine  # that it lies along


class GivenPiece(NamedTuple):
    square: Square
    piece: Piece
    across: Mask  # its neighbours on the lake
    down: Mask
    onward: Mask  # of an end: the neighbour that its boat goes on through, unless that is ashore


class Clues:
    """All that does not depend on the marks. Get one from `clues_of`."""

    def __init__(self, puzzle: Solitaire) -> None:
        self.puzzle, self.grid = puzzle, puzzle.grid
        self.fleet = Counter(sorted(puzzle.fleet, reverse=True))
        rows, columns = lines(self.grid)
        self.rows = [
            NumberedLine(row, number, message("row", number=index + 1))
            for index, (row, number) in enumerate(zip(rows, puzzle.rows, strict=True))
        ]
        self.columns = [
            NumberedLine(column, number, message("column", letter=square_named(letter)))
            for column, number, letter in zip(
                columns, puzzle.columns, self.grid.letters, strict=True
            )
        ]
        self.lines = self.rows + self.columns
        self.pieces = [self._piece(*given) for given in puzzle.given if given[1] is not Piece.WATER]

    def _piece(self, square: Square, piece: Piece) -> GivenPiece:
        bit, earlier = 1 << square, (1 << square) - 1
        across, down = self.grid.left_and_right(bit), self.grid.above_and_below(bit)
        onward = {
            Piece.LEFT: across & ~earlier,
            Piece.RIGHT: across & earlier,
            Piece.TOP: down & ~earlier,
            Piece.BOTTOM: down & earlier,
        }
        return GivenPiece(square, piece, across, down, onward.get(piece, 0))

    @cached_property
    def berths(self) -> dict[int, list[Berth]]:
        """By length."""
        return {n: list(map(self._berth, allowed_places(self.puzzle, n))) for n in self.fleet}

    def _berth(self, place: Mask) -> Berth:
        column, row = self.grid.position(first_square(place))
        line = self.columns[column] if self.grid.lies_down(place) else self.rows[row]
        return Berth(place, self.grid.with_margin(place) ^ place, line)

    def square_name(self, square: Square) -> Message:
        return square_named(self.grid.names[square])

    def place_name(self, place: Mask) -> Message:
        return place_named(self.grid, place)


clues_of = lru_cache(maxsize=16)(Clues)


class Run(NamedTuple):
    """Boat squares that join by their sides."""

    squares: Mask
    ways_on: Mask  # the open squares through which it could grow. With none, the boat is found


class Situation:
    """It changes as marks are added, so a technique always reads the lake as it then stands."""

    def __init__(self, clues: Clues, marks: Working) -> None:
        self.clues, self.grid = clues, clues.grid
        self.boats, self.water = marks
        self.open = clues.grid.everywhere & ~marks.marked
        self._runs: list[Run] | None = None
        self._berths: dict[int, tuple[Mask, list[Berth]]] = {}  # with the open squares back then

    def copy(self) -> "Situation":
        twin = Situation(self.clues, self.marks)
        twin._berths = dict(self._berths)
        return twin

    @property
    def marks(self) -> Working:
        return Working(self.boats, self.water)

    def mark(self, marks: Working) -> None:
        """They must be on open squares."""
        self.boats |= marks.boats
        self.water |= marks.water
        self.open ^= marks.boats | marks.water
        self._runs = None

    def need(self, line: NumberedLine) -> int:
        return line.number - (self.boats & line.squares).bit_count()

    @property
    def runs(self) -> list[Run]:
        if self._runs is None:
            grid, left, self._runs = self.grid, self.boats, []
            while run := left & -left:
                while more := (beside := grid.beside(run)) & left:
                    run |= more
                if run & run - 1:
                    along = grid.above_and_below if grid.lies_down(run) else grid.left_and_right
                    beside = along(run)
                self._runs.append(Run(run, beside & self.open))
                left ^= run
        return self._runs

    @property
    def found(self) -> list[Mask]:
        return [run.squares for run in self.runs if not run.ways_on]

    def left(self) -> dict[int, int]:
        """How many boats of each length are yet to be found, longest first."""
        counts = dict(self.clues.fleet)
        for boat in self.found:
            counts[boat.bit_count()] = counts.get(boat.bit_count(), 0) - 1
        return {length: count for length, count in counts.items() if count}

    def berths(self, length: int) -> list[Berth]:
        """Where such a boat could lie, besides those that are found.

        It is on no water, touches no other boat square, and is within its line's number.
        """
        was_open, berths = self._berths.get(length) or (-1, self.clues.berths[length])
        if was_open != self.open:
            boats, water, found = self.boats, self.water, sum(self.found)
            berths = [
                berth
                for berth in berths
                if not (berth.squares & (water | found) or berth.margin & boats)
                and ((berth.squares | boats) & berth.line.squares).bit_count() <= berth.line.number
            ]
            self._berths[length] = self.open, berths
        return berths

    def berths_left(self) -> list[Berth]:
        lengths = (length for length, count in self.left().items() if count > 0)
        return [berth for length in lengths for berth in self.berths(length)]

    def first_of(self, squares: Mask) -> Message:
        return self.clues.square_name(first_square(squares))
