"""Puzzles for the tests and the benchmark."""

from functools import cache
from random import Random

from app.coach.solitaire.grades import make_solitaire
from app.coach.solitaire.hints import next_step
from app.engine import Rules
from app.engine.shuffle import shuffle
from app.engine.solitaire import Solitaire, piece_at
from app.solver.solitaire import solutions

NEWSPAPER = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1))
made = cache(make_solitaire)


def giving(puzzle, layout, squares):
    boats = {square: layout.boats[layout.boat_at(square) or 0] for square in squares}
    return puzzle.giving({s: piece_at(puzzle.grid, boat, s) for s, boat in boats.items()})


def random_puzzle(rules, given, rng):
    """It has a solution, and may have more."""
    layout = shuffle(rules, rng)
    squares = rng.sample(range(rules.grid.size), given)
    return giving(Solitaire.of(rules.grid, layout.boats), layout, squares), layout


@cache
def bare_puzzle(seed, rules=NEWSPAPER):
    """One with a single solution and few squares given, which makes it harder than any grade."""
    rng = Random(seed)
    puzzle, layout = random_puzzle(rules, 0, rng)
    given = []
    while (found := solutions(puzzle)).number > 1:
        other = found.example.occupied ^ layout.occupied or rules.grid.everywhere
        given.append(rng.choice([s for s in range(rules.grid.size) if other >> s & 1]))
        puzzle = giving(puzzle, layout, given)
    for square in list(given):
        barer = giving(puzzle, layout, [other for other in given if other != square])
        if solutions(barer).number == 1:
            puzzle, given = barer, [other for other in given if other != square]
    return puzzle, layout


def steps_through(puzzle, solution, marks=None):
    """The marks before each hint, and the hint, until every boat is marked."""
    marks = marks or puzzle.start
    while marks.boats != solution.occupied:
        yield marks, (step := next_step(puzzle, marks, solution))
        marks = marks.under(step.deduction.marks)
