"""Practice positions, each proven by an exact count and graded by the reasoning that it needs.

A puzzle is made again from its `PuzzleId` whenever it is needed, so none is stored.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum
from functools import reduce
from itertools import islice
from operator import and_, or_
from random import Random
from typing import NamedTuple

from app.coach.analysis import Analysis
from app.coach.lessons import had_to_be_water
from app.coach.marks import Marks
from app.coach.reasons import reason_for
from app.engine import Chart, Mask, Message, Rules, Square, mask_of, squares_of
from app.engine.grid import first_square
from app.engine.messages import chance_of, message
from app.engine.report import announce
from app.engine.shuffle import shuffle
from app.solver import odds

MARGIN = 0.10  # by which a best shot's chance beats that of every wrong square
MOST_ANSWERS = 4
_AS_GOOD = 0.02  # a square so near to the best is right too
_TOLERANCE = 0.03  # counts the positions that are small enough, and gives up early on the others


class PracticeMode(StrEnum):
    SINGLE = "single"
    SALVO = "salvo"

    @classmethod
    def of(cls, rules: Rules) -> "PracticeMode":
        return cls.SALVO if rules.salvo else cls.SINGLE


class PuzzleKind(StrEnum):
    CERTAIN = "certain"  # where must a boat be?
    BEST = "best"  # which square is likeliest to hide one?


class Grade(IntEnum):
    """The least reasoning that leads to a right square."""

    HITS = 1  # look only at the hits
    ONE_BOAT = 2  # try one boat's places against all the marks
    FLEET = 3  # weigh the boats together


# A small lake suits a thumb, and its layouts are few enough to count at once.
RULES = {
    PracticeMode.SINGLE: Rules(7, 7, (4, 3, 3, 2)),
    PracticeMode.SALVO: Rules.from_axes(
        width=7, height=7, fleet=(4, 3, 2), shots=3, pooled=True, name_hits=True
    ),
}

# The least and the most that have been fired. Earlier positions seldom hold a certainty.
_VOLLEYS = {
    (PracticeMode.SINGLE, PuzzleKind.CERTAIN): (15, 22),
    (PracticeMode.SINGLE, PuzzleKind.BEST): (12, 20),
    (PracticeMode.SALVO, PuzzleKind.CERTAIN): (5, 8),
    (PracticeMode.SALVO, PuzzleKind.BEST): (4, 7),
}
_FEW_VOLLEYS = {
    PracticeMode.SINGLE: (8, 14),
    PracticeMode.SALVO: (3, 5),
}  # so as not to daunt a beginner


class PuzzleId(NamedTuple):
    mode: PracticeMode
    grade: Grade
    question: PuzzleKind
    seed: int


class Reply(NamedTuple):
    right: bool
    reason: Message


class Puzzle(NamedTuple):
    chart: Chart
    question: PuzzleKind
    chances: tuple[float, ...]  # exact
    answers: Mask  # every right square
    replies: dict[Square, Reply]  # for each square that can be an answer


def make_puzzle(puzzle_id: PuzzleId) -> Puzzle:
    """Positions are drawn until one fits. The cheap test comes first."""
    mode, grade, question, _ = puzzle_id
    rng = Random("/".join(map(str, puzzle_id)))
    easiest = grade is Grade.HITS and question is PuzzleKind.CERTAIN
    volleys = _FEW_VOLLEYS[mode] if easiest else _VOLLEYS[mode, question]
    while True:
        chart = _random_position(RULES[mode], rng.randint(*volleys), rng)
        picks = _picks_by_grade(chart, question)
        if not _may_have_grade(picks, grade, question):
            continue
        analysis = Analysis(chart, odds(chart, tolerance=_TOLERANCE))
        answers = _answers(analysis, question) if analysis.odds.exact else 0
        if answers and _grade(picks, answers) == grade:
            replies = {s: _reply(analysis, question, answers, s) for s in _open(chart, question)}
            return Puzzle(chart, question, analysis.chances, answers, replies)


def _random_position(rules: Rules, volleys: int, rng: Random) -> Chart:
    """Shots that land anywhere but on dimmed water, with a boat still afloat."""
    layout, chart = shuffle(rules, rng), Chart(rules)
    size = rules.volley_size(len(rules.fleet), rules.grid.size)
    order = rng.sample(range(rules.grid.size), rules.grid.size)
    targets = (square for square in order if not chart.dimmed >> square & 1)
    for _ in range(volleys):
        volley = list(islice(targets, size))
        after = chart.after(announce(rules, layout, chart.fired, volley))
        if after.finished or len(volley) < size:
            break
        chart = after
    return chart


def _open(chart: Chart, question: PuzzleKind) -> list[Square]:
    """A boat may also be certain on a square whose volley was pooled."""
    return squares_of(chart.unfired | (chart.unknown if question is PuzzleKind.CERTAIN else 0))


def _answers(analysis: Analysis, question: PuzzleKind) -> Mask:
    """No squares, if the position does not suit the question."""
    chart, chances = analysis.chart, analysis.chances
    squares, best = _open(chart, question), max(chances[s] for s in squares_of(chart.unfired))
    if question is PuzzleKind.CERTAIN:
        answers = [square for square in squares if chances[square] == 1]
        return mask_of(answers) if best == 1 else 0
    answers = [square for square in squares if chances[square] >= best - _AS_GOOD]
    runner_up = max((chances[square] for square in squares if square not in answers), default=1)
    clear = min(chances[square] for square in answers) - runner_up >= MARGIN
    return mask_of(answers) if clear and best < 1 and len(answers) <= MOST_ANSWERS else 0


def _reply(analysis: Analysis, question: PuzzleKind, answers: Mask, square: Square) -> Reply:
    name, chance = analysis.name(square), analysis.chance(square)
    right = bool(answers >> square & 1)
    if analysis.is_water(square):
        return Reply(False, had_to_be_water(analysis, square).reason)
    if question is PuzzleKind.CERTAIN and right:
        why = reason_for(Marks.of(analysis.chart), square, holds_boat=True)
        return Reply(True, message("must_be_boat", square=name, why=why))
    if question is PuzzleKind.CERTAIN:
        return Reply(False, message("may_be_water", square=name, chance=chance))
    if right:
        others = squares_of(analysis.chart.unfired & ~answers)
        next_best = chance_of(max(analysis.chances[other] for other in others))
        return Reply(True, message("best_shot", square=name, chance=chance, next_best=next_best))
    best = analysis.chance(max(squares_of(answers), key=analysis.chances.__getitem__))
    return Reply(False, message("not_best_shot", square=name, chance=chance, best=best))


# Grading: what would someone pick who reasons only so far?


def _picks_by_grade(chart: Chart, question: PuzzleKind) -> dict[Grade, Mask]:
    squares, surely = mask_of(_open(chart, question)), question is PuzzleKind.CERTAIN
    by_hits = _most_covered(_from_hits(chart), squares, surely)
    if surely and by_hits:
        return {Grade.HITS: by_hits}
    by_one_boat = _most_covered(_one_boat(chart), squares, surely)
    if by_hits.bit_count() == 2 and by_one_boat & by_hits:  # one glance shows the roomier side
        by_hits &= by_one_boat
    return {Grade.HITS: by_hits, Grade.ONE_BOAT: by_one_boat}


def _grade(picks: dict[Grade, Mask], answers: Mask) -> Grade:
    return next(
        (grade for grade, pick in picks.items() if pick and not pick & ~answers), Grade.FLEET
    )


def _may_have_grade(picks: dict[Grade, Mask], grade: Grade, question: PuzzleKind) -> bool:
    """What simpler reasoning finds certain is so, which settles the grade without a count."""
    if question is PuzzleKind.CERTAIN:
        return _grade(picks, answers=-1) == grade
    return grade is Grade.FLEET or 0 < picks[grade].bit_count() <= MOST_ANSWERS


def _most_covered(cases: Iterable[list[Mask]], squares: Mask, surely: bool) -> Mask:
    """Each case lists the ways that one thing could be. `surely` asks for a square in them all."""
    if surely:
        return reduce(or_, [reduce(and_, ways) for ways in cases if ways], 0) & squares
    shares: dict[Square, float] = {}
    for ways in cases:
        for square, count in Counter(s for way in ways for s in squares_of(way & squares)).items():
            shares[square] = max(shares.get(square, 0), count / len(ways))
    best = max(shares.values(), default=1)
    return mask_of(square for square, share in shares.items() if share == best)


def _from_hits(chart: Chart) -> Iterator[list[Mask]]:
    """The squares that carry on each line of hits. In Salvo, the places on a boat's volleys."""
    for boat, hits in enumerate(chart.damage or ()):
        if hits:
            yield _places_on_its_volleys(chart, boat)
    if not chart.damage:
        for hit in squares_of(chart.hits & ~chart.wrecks):
            yield [1 << square for square in squares_of(ways_on(chart, hit))]


def _one_boat(chart: Chart) -> Iterator[list[Mask]]:
    """Each boat's places, were it alone on the lake, and the places through each hit."""
    rules, open_hits, every_place = chart.rules, chart.hits & ~chart.wrecks, []
    for boat in set(range(len(rules.fleet))) - chart.sunk:
        missed_it = sum(r.volley for r in chart.reports if r.damage and not r.damage[boat])
        closed = chart.misses | missed_it | rules.berth(chart.wrecks)
        places = [
            place
            for place in _places_on_its_volleys(chart, boat)
            if not place & closed and place & ~chart.fired
            if not (open_hits and rules.berth(place) & open_hits & ~place)
        ]
        every_place += places
        yield places
    for hit in squares_of(open_hits):
        yield [place for place in every_place if place >> hit & 1]


def _places_on_its_volleys(chart: Chart, boat: int) -> list[Mask]:
    """Those that take as many hits from each volley as were named, where any were."""
    places = chart.rules.places(boat)
    for report in chart.reports:
        if report.damage and (hits := report.damage[boat]):
            volley = report.volley
            places = [place for place in places if (place & volley).bit_count() == hits]
    return places


def ways_on(chart: Chart, hit: Square) -> Mask:
    """The open squares at the ends of the line of hits through this one. Boats must not touch."""
    grid, line = chart.rules.grid, 1 << hit
    while more := grid.beside(line) & chart.hits:
        line |= more
    if line == 1 << first_square(line):
        ends = grid.beside(line)
    else:
        ends = (grid.above_and_below if grid.lies_down(line) else grid.left_and_right)(line)
    return ends & chart.unfired & ~chart.dimmed
