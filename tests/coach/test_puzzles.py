from functools import reduce
from itertools import product
from operator import and_

import pytest

from app.coach import puzzles
from app.coach.puzzles import MARGIN, Grade, PracticeMode, PuzzleId, PuzzleKind, make_puzzle
from app.engine.errors import Unavailable
from app.engine.grid import mask_of, squares_of
from tests.coach.claims import puzzle_truths
from tests.coach.seen import fits_alone
from tests.solver.charts import lines

KINDS = list(product(PracticeMode, Grade, PuzzleKind))


@pytest.mark.parametrize(("mode", "grade", "question"), KINDS)
def test_the_right_squares_are_those_of_the_counted_layouts(mode, grade, question):
    for puzzle, truth in puzzle_truths(mode, grade, question):
        chart, right = puzzle.chart, squares_of(puzzle.answers)
        assert right == [square for square, reply in puzzle.replies.items() if reply.right]
        assert not chart.unfired & ~mask_of(puzzle.replies)
        if question is PuzzleKind.CERTAIN:
            assert puzzle.answers == truth.boats & ~chart.hits
            assert puzzle.answers & chart.unfired
        else:
            good = [truth.hits(1 << square) for square in right]
            others = [truth.hits(1 << s) for s in squares_of(chart.unfired & ~puzzle.answers)]
            assert max(good) - 0.02 <= min(good) <= max(good) < 1
            assert min(good) - max(others) >= MARGIN - 1e-9


@pytest.mark.parametrize("grade", Grade)
def test_only_the_first_grade_has_a_hit_with_one_way_on(grade):
    for puzzle, _ in puzzle_truths(PracticeMode.SINGLE, grade, PuzzleKind.CERTAIN):
        chart, grid = puzzle.chart, puzzle.chart.rules.grid
        hits, ways = chart.hits & ~chart.wrecks, []
        for hit in squares_of(hits):
            line = 1 << hit
            for _ in range(3):
                line |= grid.beside(line) & hits
            longer = lines(grid, line.bit_count() + 1)
            ways.append(
                sum(p & line == line and not p & (chart.misses | chart.dimmed) for p in longer)
            )
        assert (1 in ways) == (grade is Grade.HITS)


@pytest.mark.parametrize("grade", [Grade.ONE_BOAT, Grade.FLEET])
def test_only_the_last_grade_needs_the_boats_weighed_together(grade):
    for puzzle, _ in puzzle_truths(PracticeMode.SALVO, grade, PuzzleKind.CERTAIN):
        chart, alone = puzzle.chart, 0
        for boat in range(len(chart.rules.fleet)):
            places = [p for p in chart.rules.places(boat) if fits_alone(chart, boat, p)]
            alone |= reduce(and_, places) if boat not in chart.sunk else 0
        assert bool(alone & puzzle.answers) == (grade is Grade.ONE_BOAT)


def test_a_puzzle_is_made_again_from_its_id_and_the_seeds_differ():
    ids = [
        PuzzleId(PracticeMode.SALVO, Grade.HITS, PuzzleKind.CERTAIN, seed)
        for seed in (0, *range(20))
    ]
    puzzles = list(map(make_puzzle, ids))
    assert puzzles[0] == puzzles[1]
    assert len({puzzle.chart for puzzle in puzzles}) == 20


def test_every_kind_of_question_has_its_row_and_a_hopeless_one_gives_up(monkeypatch):
    assert puzzles.QUESTIONS.keys() == set(PuzzleKind)
    hopeless = puzzles.QUESTIONS[PuzzleKind.BEST]._replace(answers=lambda *_: 0)
    monkeypatch.setitem(puzzles.QUESTIONS, PuzzleKind.BEST, hopeless)
    monkeypatch.setattr(puzzles, "MOST_ATTEMPTS", 20)
    with pytest.raises(Unavailable):
        puzzles.make_puzzle(puzzles.PuzzleId(PracticeMode.SINGLE, Grade.HITS, PuzzleKind.BEST, 1))
