"""One player's work on one puzzle, and all that they can do to it."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from typing import ClassVar, Self

from app.engine import Mask, Square, squares_of
from app.engine.solitaire import Working
from app.service.contests.days import DayOutcome
from app.service.core import DAY, Document, keys
from app.service.core.players import COOKIE_DAYS
from app.service.solitaire.sheets import BOAT, OPEN, WATER, Sheet, read_marks, write_marks
from app.storage import Entry

MOST_UNDONE = 30
_NEXT_MARK = {OPEN: WATER, WATER: BOAT, BOAT: OPEN}


class Help(StrEnum):
    """What the player has asked for, about the marks as they now stand."""

    LOOK = "look"  # a hint's first tap
    WHY = "why"  # its second
    CHECK = "check"


class SolitaireProgress(Document):
    """One player's marks, bookmark, time and hints on one puzzle, written as in `sheets.py`.

    Its id is the player's and a hash of the puzzle. It is deleted with the record, or 400 days
    after its last change.
    """

    kind: ClassVar[str] = "solitaire"
    code: str
    day: date | None = None
    marks: str
    bookmark: str = ""
    # Undo and Redo for a page without scripts, latest last. With them, the tab keeps its own.
    past: tuple[str, ...] = ()
    future: tuple[str, ...] = ()
    help: Help | None = None
    hints: int = 0
    checks: int = 0
    wrong_boats: tuple[Square, ...] = ()  # marks on water that the player left, and went on
    seconds: int = 0
    solved: bool = False
    gave_up: bool = False
    used: float = 0.0  # 0 until it is stored

    @classmethod
    def blank(cls, player_id: str, sheet: Sheet) -> Self:
        id = f"{player_id}.{keys.game_id_from(sheet.key)}"
        marks = write_marks(sheet.puzzle.grid, sheet.puzzle.start)
        return cls(id=id, code=sheet.code, day=sheet.day, marks=marks)

    def entries(self) -> Mapping[str, Entry]:
        return {solitaires_of(self.id.partition(".")[0]): Entry(self.used)}

    def delete_at(self) -> float:
        return self.used + COOKIE_DAYS * DAY

    @property
    def sheet(self) -> Sheet:
        return Sheet.read(self.code, self.day)

    @property
    def working(self) -> Working:
        return read_marks(self.marks)

    @property
    def is_over(self) -> bool:
        return self.solved or self.gave_up

    def better_of(self, other: "SolitaireProgress") -> "SolitaireProgress":
        """For two players who become one: the one that is over, or else the marks of both.

        Where they differ, the one that has got further stands.
        """
        less, more = sorted(
            (self, other), key=lambda it: (it.solved, it.gave_up, -it.marks.count(OPEN))
        )
        if more.is_over:
            return more
        pairs = zip(more.marks, less.marks, strict=True)
        both = more.with_changes("".join(theirs if own == OPEN else own for own, theirs in pairs))
        return both.replace(hints=more.hints + less.hints, checks=more.checks + less.checks)

    def with_changes(self, changes: str) -> Self:
        """`changes` has a letter for each square. One that is no mark changes nothing."""
        given, letters = self.sheet.puzzle.start.marked, changes.ljust(len(self.marks))
        marks = "".join(
            new if new in _NEXT_MARK and not given >> square & 1 else old
            for square, (old, new) in enumerate(zip(self.marks, letters, strict=False))
        )
        if marks == self.marks:
            return self
        past = (*self.past, self.marks)[-MOST_UNDONE:]
        return self.replace(marks=marks, past=past, future=(), help=None)

    def tapped(self, square: Square) -> Self:
        return self._marking(1 << square, _NEXT_MARK[self.marks[square]])

    def flooded(self, line: Mask, number: int) -> Self:
        """The rest of a line becomes water, if it has all its boat squares."""
        if (self.working.boats & line).bit_count() != number:
            return self
        return self._marking(line & ~self.working.marked, WATER)

    def cleared(self) -> Self:
        return self.with_changes(OPEN * len(self.marks))

    def undone(self) -> Self:
        if not self.past:
            return self
        future = (*self.future, self.marks)
        return self.replace(marks=self.past[-1], past=self.past[:-1], future=future, help=None)

    def redone(self) -> Self:
        if not self.future:
            return self
        past = (*self.past, self.marks)
        return self.replace(marks=self.future[-1], past=past, future=self.future[:-1], help=None)

    def with_bookmark(self, marks: str) -> Self:
        """With no marks, there is none."""
        return self.replace(bookmark=marks and self.with_changes(marks).marks)

    def back_at_bookmark(self) -> Self:
        return self.with_changes(self.bookmark).replace(bookmark="")

    def judged(self, before: "SolitaireProgress", solution: Mask) -> Self:
        """With the wrong boat marks noted that stood while other squares were marked."""
        if not self.working.marked & ~before.working.marked:
            return self
        left = squares_of(self.working.boats & before.working.boats & ~solution)
        return self.replace(wrong_boats=tuple(dict.fromkeys([*self.wrong_boats, *left])))

    def hinted(self) -> Self:
        """Both taps of a hint count as one."""
        if self.help in (Help.LOOK, Help.WHY):
            return self.replace(help=Help.WHY)
        return self.replace(help=Help.LOOK, hints=self.hints + 1)

    def checked(self) -> Self:
        return self.replace(help=Help.CHECK, checks=self.checks + (self.help is not Help.CHECK))

    def _marking(self, squares: Mask, mark: str) -> Self:
        letters = (mark if squares >> square & 1 else " " for square in range(len(self.marks)))
        return self.with_changes("".join(letters))


class SolitaireDays(Document):
    """How each daily puzzle went for a player. Its id is the player's.

    It outlasts the marks, since the streak depends on it. It is deleted with the record.
    """

    kind: ClassVar[str] = "solitaire-days"
    days: dict[date, DayOutcome] = {}  # noqa: RUF012

    def with_days(self, days: Mapping[date, DayOutcome]) -> "SolitaireDays":
        """The better outcome of each day stands."""
        best = {day: max(outcome, self.days.get(day, outcome)) for day, outcome in days.items()}
        return self.replace(days=self.days | best)


def solitaires_of(player_id: str) -> str:
    return f"solitaires-of/{player_id}"
