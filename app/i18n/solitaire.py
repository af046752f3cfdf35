"""The sentences of solitaire's hints, by message code, and the names of its grades.

tests/solitaire/by_eye.py checks each claim against the solution, and against the marks on show.
"""

from app.coach.solitaire.grades import SolitaireGrade
from app.engine.messages import N_
from app.i18n.language import Nn_, _, pgettext

FAULTS: dict[str, str | Nn_] = {
    # Translators: %(line)s is a row or a column, such as "Row 4". An open square has no mark yet.
    "line_over": N_("%(line)s has too many boat squares."),
    "line_short": N_("%(line)s has too few open squares for its number."),
    "corners_touch": N_("Two boats touch at a corner of %(square)s."),
    "piece_broken": N_("The marks do not fit the piece at %(square)s."),
    "run_too_long": N_("The boat at %(square)s is longer than any in the fleet."),
    "too_many_of_a_length": N_("There are too many boats of length %(length)s."),
    "too_few_places": N_("Too little room is left for the boats of length %(length)s."),
}

DEDUCTIONS: dict[str, str | Nn_] = {
    "line_empty": N_("%(line)s has the number 0, so it is all water."),
    "line_full": N_("%(line)s has all its boat squares, so the rest is water."),
    "line_tight": Nn_(
        "%(line)s needs %(num)s more, and only %(num)s square is open.",
        "%(line)s needs %(num)s more, and only %(num)s squares are open.",
    ),
    "given_single": N_("%(square)s is a whole boat, so there is water all round it."),
    "given_end": N_(
        "%(square)s is a boat’s end. It goes on from the flat side, with water round the rest."
    ),
    "corners": N_("Boats never touch, so the corners of %(square)s are water."),
    "middle_across": N_("%(square)s is a boat’s middle, and it can only lie across."),
    "middle_down": N_("%(square)s is a boat’s middle, and it can only lie down."),
    "middle_turns": N_(
        "%(line)s has too small a number for the middle at %(square)s to lie along it."
    ),
    "boat_is_whole": N_(
        "No boat that is left is longer than the one at %(place)s, so it ends there."
    ),
    "boat_goes_on": N_("No boat of length %(length)s is left, so the one at %(place)s must go on."),
    "no_single_left": N_("Only a boat of length 1 could lie here, and none is left."),
    "only_places": Nn_(
        "%(num)s boat of length %(length)s is left, and it has only this place.",
        "%(num)s boats of length %(length)s are left, and they have only these places.",
    ),
    "places_overlap": Nn_(
        "%(num)s boat of length %(length)s is left. Wherever it lies, it goes through here.",
        "%(num)s boats of length %(length)s are left. Wherever they lie, one goes through here.",
    ),
    "places_adjoin": Nn_(
        "%(num)s boat of length %(length)s is left. Wherever it lies, this is beside it.",
        "%(num)s boats of length %(length)s are left. Wherever they lie, this is beside one.",
    ),
    "ways_agree": N_("Try each boat that fits through %(square)s. They all give these marks."),
    "nothing_fits": N_("No boat that is left can lie here."),
    "line_squeezed": N_(
        "%(line)s can spare only one open square. A boat here would take two, with its corners."
    ),
    # Translators: "why" is a whole sentence, about the rule that would be broken.
    "if_boat": N_("Suppose %(square)s is a boat. %(why)s So it is water."),
    "if_boat_then": N_(
        "Suppose %(square)s is a boat, and follow the steps. %(why)s So it is water."
    ),
    "if_water_then": N_(
        "Suppose %(square)s is water, and follow the steps. %(why)s So it is a boat."
    ),
    "by_cases": N_(
        "Try each place for a boat of length %(length)s, and follow it through. "
        "All that work give these marks."
    ),
    "by_search": N_(
        "I see no short way on. Trying every way to finish shows a boat at %(square)s."
    ),
}

REFUSALS: dict[str, str | Nn_] = {
    "unknown_puzzle": N_("That link holds no puzzle. It may have been cut short."),
    "puzzle_rows_range": N_("A puzzle has %(least)s to %(most)s rows, not %(given)s."),
    "puzzle_columns_range": N_("A puzzle has %(least)s to %(most)s columns, not %(given)s."),
    "given_twice": N_("%(square)s is given as two different things."),
    "numbers_unreadable": N_(
        "Type the numbers with spaces or commas between them, like 2 0 4 1 3."
    ),
    "number_too_large": N_("%(number)s is too large, as that line has only %(most)s squares."),
    "totals_disagree": N_(
        "The totals disagree: the rows add up to %(rows)s, the columns to %(columns)s, "
        "and the fleet to %(fleet)s."
    ),
    "no_solution": N_("This puzzle has no solution. Check its numbers and its given squares."),
    "several_solutions": N_("This puzzle has more than one solution. Is a given square missing?"),
    "puzzle_unsettled": N_("This puzzle is too large or too open to settle. Give more squares."),
    "no_puzzle_found": N_("Hop could not make a puzzle just now. Try again."),
}

SENTENCES = {
    "row": N_("Row %(number)s"),
    "column": N_("Column %(letter)s"),
    **FAULTS,
    **DEDUCTIONS,
    **REFUSALS,
}

_FULL_LINE = N_(
    "A number counts the boat squares in its line. This one has them all, so the rest is water."
)
_PIECE = N_(
    "A round piece is a whole boat. A boat’s end goes on from its flat side. Water lies all round."
)
_MIDDLE = N_("A square piece is a boat’s middle. The boat goes on at both sides of it.")
# The rule behind each deduction of the first grade, which Hop teaches as it comes up.
LESSONS = {
    "line_empty": _FULL_LINE,
    "line_full": _FULL_LINE,
    "line_tight": N_(
        "This line needs all its open squares to reach its number. Tap twice for a boat."
    ),
    "given_single": _PIECE,
    "given_end": _PIECE,
    "corners": N_("Boats never touch, not even at a corner. Tap water into this one’s corners."),
    "middle_across": _MIDDLE,
    "middle_down": _MIDDLE,
}


def grade_name(grade: SolitaireGrade | None) -> str:
    names = {
        None: _("Your own puzzle"),
        SolitaireGrade.FIRST: pgettext("a puzzle’s grade", "First"),
        SolitaireGrade.EASY: pgettext("a puzzle’s grade", "Easy"),
        SolitaireGrade.MEDIUM: pgettext("a puzzle’s grade", "Medium"),
        SolitaireGrade.HARD: pgettext("a puzzle’s grade", "Hard"),
        SolitaireGrade.EXPERT: pgettext("a puzzle’s grade", "Expert"),
    }
    return names[grade]
