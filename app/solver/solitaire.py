"""The complete search for a solitaire's solutions, by a SAT solver.

It shares no reasoning with the coach's techniques, and proves that an answer is the only one.
"""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Solver

from app.engine import Layout, Malformed, Mask, squares_of
from app.engine.solitaire import Solitaire, allowed_places, lines

MOST_SECONDS = 3.0
_CONFLICTS_AT_A_TIME = 1_000  # between looks at the clock


class Solutions(NamedTuple):
    number: Literal[0, 1, 2]  # 2 stands for more than one. Boats of equal length count as alike
    example: Layout | None


def solutions(puzzle: Solitaire, seconds: float = MOST_SECONDS) -> Solutions:
    """Raises `Malformed` if that cannot be settled in time, so no answer is ever wrong."""
    deadline = time.monotonic() + seconds
    if puzzle.wrong_totals():
        return Solutions(0, None)
    # A variable for each square, from 1, which is true under a boat. Then one for each place.
    every_place = (p for length in set(puzzle.fleet) for p in allowed_places(puzzle, length))
    places = dict(zip(every_place, count(puzzle.grid.size + 1)))
    with Solver(name="glucose42") as solver:
        for clause in _clauses(puzzle, places):
            solver.add_clause(clause)
        if not _is_satisfiable(solver, deadline):
            return Solutions(0, None)
        true = set(solver.get_model())
        boats = [place for place, variable in places.items() if variable in true]
        solver.add_clause([-places[boat] for boat in boats])
        has_another = _is_satisfiable(solver, deadline)
        return Solutions(2 if has_another else 1, _in_fleet_order(puzzle, boats))


def _clauses(puzzle: Solitaire, places: dict[Mask, int]) -> Iterator[list[int]]:
    grid, spare = puzzle.grid, IDPool(puzzle.grid.size + len(places) + 1)
    on_square: list[list[int]] = [[] for _ in range(grid.size)]
    for place, variable in places.items():
        for square in squares_of(place):
            on_square[square].append(variable)
            yield [-variable, square + 1]
        for square in squares_of(grid.with_margin(place) ^ place):
            yield [-variable, -square - 1]
    for square, variables in enumerate(on_square):
        yield [-square - 1, *variables]
        for corner in squares_of(grid.corners_of(1 << square) >> square << square):
            yield [-square - 1, -corner - 1]  # this follows from the rest, but is quicker
    for square in squares_of(puzzle.start.boats):
        yield [square + 1]
    rows, columns = lines(grid)
    for line, number in zip(rows + columns, puzzle.rows + puzzle.columns, strict=True):
        yield from _exactly(number, [square + 1 for square in squares_of(line)], spare)
    for length, number in Counter(puzzle.fleet).items():
        own = [variable for place, variable in places.items() if place.bit_count() == length]
        yield from _exactly(number, own, spare)


def _exactly(number: int, variables: list[int], spare: IDPool) -> list[list[int]]:
    if not 0 <= number <= len(variables):
        return [[1], [-1]]
    clauses: list[list[int]] = CardEnc.equals(variables, number, vpool=spare).clauses
    return clauses


def _is_satisfiable(solver: Solver, deadline: float) -> bool:
    while time.monotonic() < deadline:
        solver.conf_budget(_CONFLICTS_AT_A_TIME)
        if (verdict := solver.solve_limited()) is not None:
            return bool(verdict)
    raise Malformed("puzzle_unsettled")


def _in_fleet_order(puzzle: Solitaire, boats: list[Mask]) -> Layout:
    left = sorted(boats)
    return Layout(tuple(left.pop([b.bit_count() for b in left].index(n)) for n in puzzle.fleet))
