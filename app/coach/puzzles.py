"""Practice positions, each proven by an exact count and graded by the reasoning that it needs.

A puzzle is made again from its `PuzzleId` whenever it is needed, so none is stored.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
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
from app.engine.errors import Unavailable
from app.engine.grid import first_square
from app.engine.messages import chance_of, message
from app.engine.report import announce
from app.engine.shuffle import shuffle
from app.solver import odds

MARGIN = 0.10  # by which a best shot's chance beats that of every wrong square
MOST_ANSWERS = 4
MOST_ATTEMPTS = 10_000  # the rarest kind of puzzle takes about fifty on average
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

# For the first grade, so as not to daunt a beginner.
_FEW_VOLLEYS = {PracticeMode.SINGLE: (8, 14), PracticeMode.SALVO: (3, 5)}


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


class Questioning(NamedTuple):
    """All that differs from one kind of question to another."""

    volleys: dict[PracticeMode, tuple[int, int]]  # the least and the most that have been fired
    wants_certainty: bool  # or else only the best chance
    open_squares: Callable[[Chart], Mask]  # that may be tapped
    answers: Callable[[Analysis, list[Square]], Mask]  # none, if the position does not suit
    reply: Callable[[Analysis, Mask, Square], Reply]  # to a square that is not sure water


def make_puzzle(puzzle_id: PuzzleId) -> Puzzle:
    """Positions are drawn until one fits. The cheap test comes first."""
    mode, grade, question, _ = puzzle_id
    rng, asking = Random("/".join(map(str, puzzle_id))), QUESTIONS[question]
    easiest = grade is Grade.HITS and asking.wants_certainty
    volleys = (_FEW_VOLLEYS if easiest else asking.volleys)[mode]
    for _ in range(MOST_ATTEMPTS):
        chart = _random_position(RULES[mode], rng.randint(*volleys), rng)
        picks = _picks_by_grade(chart, asking)
        if not _may_have_grade(picks, grade, asking):
            continue
        analysis = Analysis(chart, odds(chart, tolerance=_TOLERANCE))
        squares = squares_of(asking.open_squares(chart))
        answers = asking.answers(analysis, squares) if analysis.odds.exact else 0
        if answers and _grade(picks, answers) == grade:
            replies = {square: _reply(analysis, asking, answers, square) for square in squares}
            return Puzzle(chart, question, analysis.chances, answers, replies)
    raise Unavailable("solver_busy", "no_puzzle_found")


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


def _reply(analysis: Analysis, asking: Questioning, answers: Mask, square: Square) -> Reply:
    if analysis.is_water(square):
        return Reply(False, had_to_be_water(analysis, square).reason)
    return asking.reply(analysis, answers, square)


def _sure_squares(analysis: Analysis, squares: list[Square]) -> Mask:
    """At least one of them must be unfired."""
    sure = mask_of(square for square in squares if analysis.chances[square] == 1)
    return sure if sure & analysis.chart.unfired else 0


def _on_being_sure(analysis: Analysis, answers: Mask, square: Square) -> Reply:
    name = analysis.name(square)
    if answers >> square & 1:
        why = reason_for(Marks.of(analysis.chart), square, holds_boat=True)
        return Reply(True, message("must_be_boat", square=name, why=why))
    return Reply(False, message("may_be_water", square=name, chance=analysis.chance(square)))


def _likeliest_squares(analysis: Analysis, squares: list[Square]) -> Mask:
    chances = analysis.chances
    best = max(chances[square] for square in squares)
    answers = [square for square in squares if chances[square] >= best - _AS_GOOD]
    runner_up = max((chances[square] for square in squares if square not in answers), default=1)
    clear = min(chances[square] for square in answers) - runner_up >= MARGIN
    return mask_of(answers) if clear and best < 1 and len(answers) <= MOST_ANSWERS else 0


def _on_being_likeliest(analysis: Analysis, answers: Mask, square: Square) -> Reply:
    name, chance = analysis.name(square), analysis.chance(square)
    if answers >> square & 1:
        others = squares_of(analysis.chart.unfired & ~answers)
        next_best = chance_of(max(analysis.chances[other] for other in others))
        return Reply(True, message("best_shot", square=name, chance=chance, next_best=next_best))
    best = analysis.chance(max(squares_of(answers), key=analysis.chances.__getitem__))
    return Reply(False, message("not_best_shot", square=name, chance=chance, best=best))


QUESTIONS = {
    PuzzleKind.CERTAIN: Questioning(
        # Earlier positions seldom hold a certainty.
        volleys={PracticeMode.SINGLE: (15, 22), PracticeMode.SALVO: (5, 8)},
        wants_certainty=True,
        open_squares=lambda chart: chart.unfired | chart.unknown,  # a pooled shot may be a sure hit
        answers=_sure_squares,
        reply=_on_being_sure,
    ),
    PuzzleKind.BEST: Questioning(
        volleys={PracticeMode.SINGLE: (12, 20), PracticeMode.SALVO: (4, 7)},
        wants_certainty=False,
        open_squares=lambda chart: chart.unfired,
        answers=_likeliest_squares,
        reply=_on_being_likeliest,
    ),
}


# Grading: what would someone pick who reasons only so far?


def _picks_by_grade(chart: Chart, asking: Questioning) -> dict[Grade, Mask]:
    squares, surely = asking.open_squares(chart), asking.wants_certainty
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


def _may_have_grade(picks: dict[Grade, Mask], grade: Grade, asking: Questioning) -> bool:
    """What simpler reasoning finds certain is so, which settles the grade without a count."""
    if asking.wants_certainty:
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
