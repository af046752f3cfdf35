"""A puzzle as it is offered, and the text forms of puzzles and marks.

A puzzle's code holds all of it, so its address outlasts any change to how puzzles are made:
`first_322111_231121_313102_c1t-a4w` is the grade, the fleet, the rows, the columns and the given
squares. Each number is one digit in base 36, and each piece is its initial. The grade is `own` for
a puzzle that somebody typed in. Links hold these, so the form is fixed for good.

Marks are one letter for each square, in reading order: `b` for boat, `w` for water, or `.`.
"""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from app.coach.solitaire.grades import SolitaireGrade
from app.engine import Grid, Malformed, mask_of
from app.engine.solitaire import Piece, Solitaire, Working

OPEN, WATER, BOAT = ".wb"
_OWN = "own"
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_PIECES = {piece[0]: piece for piece in Piece}
_GIVEN = re.compile(rf"([a-z][0-9]{{1,2}})([{''.join(_PIECES)}])")
_CODE = re.compile(
    rf"({'|'.join([_OWN, *SolitaireGrade])})_([0-9a-z]{{1,30}})"
    r"_([0-9a-z]{5,15})_([0-9a-z]{5,15})(?:_([0-9a-z-]+))?"
)


class Sheet(NamedTuple):
    puzzle: Solitaire
    grade: SolitaireGrade | None = None
    day: date | None = None  # of a daily puzzle

    @property
    def code(self) -> str:
        numbers = self.puzzle.fleet, self.puzzle.rows, self.puzzle.columns
        parts = ["".join(_DIGITS[number] for number in each) for each in numbers]
        return "_".join(filter(None, [self.grade or _OWN, *parts, write_given(self.puzzle)]))

    @property
    def key(self) -> str:
        """What names it in an address."""
        return self.day.isoformat() if self.day else self.code

    @classmethod
    def read(cls, code: str, day: date | None = None) -> "Sheet":
        match = _CODE.fullmatch(code.strip().lower())
        if not match:
            raise Malformed("unknown_puzzle")
        grade, *numbers, given = match.groups("")
        fleet, rows, columns = ([_DIGITS.index(digit) for digit in each] for each in numbers)
        puzzle = Solitaire.read(fleet, rows, columns, read_given(given))
        return cls(puzzle, None if grade == _OWN else SolitaireGrade(grade), day)


def write_given(puzzle: Solitaire) -> str:
    return "-".join(puzzle.grid.names[square].lower() + piece[0] for square, piece in puzzle.given)


def read_given(text: str) -> Iterable[tuple[str, Piece]]:
    for word in text.split("-") if text else ():
        if not (match := _GIVEN.fullmatch(word)):
            raise Malformed("unknown_puzzle")
        yield match[1], _PIECES[match[2]]


def write_marks(grid: Grid, marks: Working) -> str:
    return "".join(
        BOAT if marks.boats >> square & 1 else WATER if marks.water >> square & 1 else OPEN
        for square in range(grid.size)
    )


def read_marks(text: str) -> Working:
    boats, water = (mask_of(n for n, it in enumerate(text) if it == mark) for mark in (BOAT, WATER))
    return Working(boats, water)
