"""A puzzle and its marks, as they are drawn. static/js/solitaire/drawing.js does the same."""

from functools import cached_property
from typing import NamedTuple

from app.coach.solitaire.faults import Fault, broken_rules
from app.coach.solitaire.situation import NumberedLine, Situation, clues_of
from app.engine import Mask, Square, squares_of
from app.engine.grid import ends_of
from app.engine.solitaire import Piece, Solitaire, Working
from app.i18n import N_, _, formats, say

PIECE_NAMES = {
    # Translators: what a square of a solitaire puzzle shows.
    Piece.WATER: N_("water"),
    Piece.SINGLE: N_("whole boat"),
    Piece.LEFT: N_("left end"),
    Piece.RIGHT: N_("right end"),
    Piece.TOP: N_("top end"),
    Piece.BOTTOM: N_("bottom end"),
    Piece.MIDDLE: N_("middle"),
}


class PuzzleSquare(NamedTuple):
    name: str
    label: str
    piece: str  # a `Piece`, "across", "down", or "some" while its shape is not known. Empty if open
    given: Piece | None
    aboard: bool  # under a whole hull
    broken: bool
    trial: bool  # it has changed since the bookmark


class LineNumber(NamedTuple):
    name: str
    number: int
    marked: int

    @property
    def state(self) -> str:
        return "met" if self.marked == self.number else "over" if self.marked > self.number else ""


class Drawing:
    def __init__(self, puzzle: Solitaire, marks: Working, bookmark: Working | None = None) -> None:
        self.puzzle, self.grid, self.marks = puzzle, puzzle.grid, marks
        self._clues, self._given, self._bookmark = clues_of(puzzle), dict(puzzle.given), bookmark
        self.faults: list[Fault] = list(broken_rules(Situation(self._clues, marks)))

    @cached_property
    def _lake(self) -> Situation:
        """With the water that the given ends and whole boats imply, which closes their runs."""
        implied = 0
        for _square, piece, across, down, onward in self._clues.pieces:
            implied |= 0 if piece is Piece.MIDDLE else (across | down) & ~onward
        return Situation(self._clues, Working(water=implied).under(self.marks))

    @cached_property
    def hulls(self) -> list[Mask]:
        """The boats that are found, and that the fleet has room for."""
        left, found = list(self.puzzle.fleet), []
        for boat in self._lake.found:
            if self.grid.is_line(boat) and boat.bit_count() in left:
                left.remove(boat.bit_count())
                found.append(boat)
        return found

    @property
    def fleet(self) -> list[tuple[int, bool]]:
        """Each boat's length, longest first, and whether it is ticked off."""
        lengths, found = (
            sorted(self.puzzle.fleet, reverse=True),
            [b.bit_count() for b in self.hulls],
        )
        return [(n, lengths[:index].count(n) < found.count(n)) for index, n in enumerate(lengths)]

    @property
    def rows(self) -> list[LineNumber]:
        return self._numbers(self._clues.rows)

    @property
    def columns(self) -> list[LineNumber]:
        return self._numbers(self._clues.columns)

    def _numbers(self, lines: list[NumberedLine]) -> list[LineNumber]:
        boats = self.marks.boats
        return [LineNumber(say(name), n, (boats & line).bit_count()) for line, n, name in lines]

    @cached_property
    def squares(self) -> list[PuzzleSquare]:
        pieces, aboard, broken, trial = self._pieces(), sum(self.hulls), 0, 0
        for fault in self.faults:
            broken |= fault.squares
        if self._bookmark:
            trial = (
                self.marks.boats ^ self._bookmark.boats | self.marks.water ^ self._bookmark.water
            )
        return [
            PuzzleSquare(
                name,
                self._label(square),
                pieces.get(square, ""),
                self._given.get(square),
                *(bool(mask >> square & 1) for mask in (aboard, broken, trial)),
            )
            for square, name in enumerate(self.grid.names)
        ]

    def _pieces(self) -> dict[Square, str]:
        pieces = dict.fromkeys(squares_of(self.marks.water), "water")
        for run, ways_on in self._lake.runs:
            first, last = ends_of(run)
            if first == last or not self.grid.is_line(run):
                is_single = first == last and not ways_on
                pieces |= dict.fromkeys(squares_of(run), "single" if is_single else "some")
                continue
            way, start, end = _DOWN if self.grid.lies_down(run) else _ACROSS
            pieces |= dict.fromkeys(squares_of(run), way)
            pieces[first] = way if ways_on & (1 << first) - 1 else start
            pieces[last] = way if ways_on >> last else end
        for square, piece in self._given.items():
            if piece is not Piece.MIDDLE or pieces[square] not in ("across", "down"):
                pieces[square] = piece
        return pieces

    def _label(self, square: Square) -> str:
        name = formats.square(self.grid.names[square])
        if piece := self._given.get(square):
            return _("%(square)s, given: %(piece)s", square=name, piece=_(PIECE_NAMES[piece]))
        if self.marks.marked >> square & 1:
            return f"{name}, {_('boat') if self.marks.boats >> square & 1 else _('water')}"
        return name


_ACROSS, _DOWN = ("across", "left", "right"), ("down", "top", "bottom")
