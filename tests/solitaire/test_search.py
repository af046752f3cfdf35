from collections import Counter
from random import Random

import pytest

from app.engine import Malformed, Rules
from app.engine.solitaire import Piece, Solitaire
from app.solver.solitaire import solutions
from tests.solitaire.by_eye import Paper
from tests.solitaire.puzzles import random_puzzle

SMALL = Rules(5, 5, (2, 1, 1, 1)), Rules(6, 5, (3, 2, 2, 1)), Rules(5, 6, (1, 3, 1, 2))


def tampered(puzzle, rng):
    """With two rows' numbers exchanged, or a piece put down anywhere."""
    if rng.random() < 0.5:
        piece = {rng.randrange(puzzle.grid.size): rng.choice(list(Piece))}
        return puzzle.giving(dict(puzzle.given) | piece)
    rows = tuple(rng.sample(puzzle.rows, len(puzzle.rows)))
    return Solitaire(puzzle.fleet, rows, puzzle.columns, puzzle.given)


def test_the_search_agrees_with_trying_everything():
    rng, verdicts = Random(1), Counter()
    for _ in range(150):
        puzzle, _layout = random_puzzle(rng.choice(SMALL), rng.choice([0, 0, 1, 3]), rng)
        puzzle = tampered(puzzle, rng) if rng.random() < 0.4 else puzzle
        paper, (number, example) = Paper(puzzle), solutions(puzzle)
        every = paper.solutions()
        verdicts[number] += 1
        assert number == min(len(every), 2), puzzle
        assert (example is None) == (not every)
        if example:
            assert paper.cells(example.occupied) in every
            assert tuple(boat.bit_count() for boat in example.boats) == puzzle.fleet
    assert min(verdicts[number] for number in range(3)) >= 15


@pytest.mark.parametrize("rows", [(1, 0, 1, 0, 1), (6, 0, 0, 0, 0)])
def test_numbers_that_cannot_be_met_have_no_solution(rows):
    assert solutions(Solitaire((3, 3), rows, (2, 1, 1, 1, 1))) == (0, None)


def test_a_search_that_runs_out_of_time_gives_no_verdict():
    puzzle, _ = random_puzzle(SMALL[0], 0, Random(1))
    with pytest.raises(Malformed) as refusal:
        solutions(puzzle, seconds=0)
    assert refusal.value.code == "puzzle_unsettled"
