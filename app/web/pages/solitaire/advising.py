"""What Hop says about a puzzle, and what he draws on it."""

from typing import NamedTuple

from app.coach.solitaire.grades import SolitaireGrade
from app.coach.solitaire.hints import NextStep, wrong_marks
from app.engine import Grid, Mask, squares_of
from app.engine.solitaire import Working
from app.i18n import _, formats, ngettext, say
from app.i18n.solitaire import LESSONS
from app.service.solitaire.progress import Help, SolitaireProgress
from app.service.solitaire.puzzles import SolitairePuzzles


class Pointer(NamedTuple):
    mood: str
    line: str
    lit: Mask = 0
    wrong: Mask = 0  # the player's marks, or in a chain the squares where a rule breaks
    ghosts: Working = Working()  # the marks to make
    supposed: Working = Working()
    steps: tuple[tuple[Working, str], ...] = ()  # of a chain
    spoken: str = ""  # what is drawn, for those who cannot see it


async def pointer_for(puzzles: SolitairePuzzles, progress: SolitaireProgress) -> Pointer | None:
    """None unless the player has asked, or the puzzle is one that teaches."""
    (puzzle, grade, _day), marks, asked = progress.sheet, progress.working, progress.help
    if not asked and grade is not SolitaireGrade.FIRST:
        return None
    solution = await puzzles.solution(puzzle)
    grid, wrong = puzzle.grid, wrong_marks(marks, solution)
    if asked is Help.CHECK:
        return _checked(grid, wrong)
    if wrong:
        return _first_wrong(grid, marks, wrong & -wrong) if asked else None
    if marks.boats == solution.occupied:  # every square was given
        return None
    step = await puzzles.next_step(puzzle, marks)
    look, _marks, reason = step.deduction
    if asked is Help.WHY:
        return _explained(grid, step)
    if not asked and reason.code not in LESSONS:
        return None
    line = (
        _("Look where it is lit. Tap Hint again to see why.") if asked else _(LESSONS[reason.code])
    )
    return Pointer(
        "thinking", line, look, spoken=_("Lit up: %(squares)s", squares=_listed(grid, look))
    )


def _checked(grid: Grid, wrong: Mask) -> Pointer:
    if not wrong:
        return Pointer("pleased", _("All your marks are right so far."))
    line = ngettext("%(num)s mark is wrong.", "%(num)s marks are wrong.", wrong.bit_count())
    return Pointer("thinking", line, wrong=wrong, spoken=_listed(grid, wrong))


def _first_wrong(grid: Grid, marks: Working, wrong: Mask) -> Pointer:
    square = _listed(grid, wrong)
    if marks.boats & wrong:
        line = _("First mend a mark: there is no boat at %(square)s.", square=square)
    else:
        line = _("First mend a mark: %(square)s is not water.", square=square)
    return Pointer("thinking", line, wrong=wrong)


def _explained(grid: Grid, step: NextStep) -> Pointer:
    look, marks, reason = step.deduction
    if step.fault is None:
        return Pointer("happy", say(reason), look, ghosts=marks, spoken=_in_words(grid, marks))
    steps = tuple((it.marks, f"{say(it.reason)} {_in_words(grid, it.marks)}") for it in step.links)
    broken = 0 if step.fault.squares == grid.everywhere else step.fault.squares
    return Pointer("happy", say(reason), look, broken, supposed=step.supposed, steps=steps)


def _in_words(grid: Grid, marks: Working) -> str:
    boats = marks.boats and _("Boat: %(squares)s.", squares=_listed(grid, marks.boats))
    water = marks.water and _("Water: %(squares)s.", squares=_listed(grid, marks.water))
    return " ".join(part for part in (boats, water) if isinstance(part, str))


def _listed(grid: Grid, squares: Mask) -> str:
    return formats.squares(grid, squares_of(squares))
