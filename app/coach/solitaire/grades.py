"""The five grades, and making a puzzle of each."""

from enum import StrEnum
from random import Random
from typing import NamedTuple

from app.coach.solitaire.chains import REACHES, Reach, refutation
from app.coach.solitaire.situation import Clues, Situation
from app.coach.solitaire.techniques import Tier, exhaust
from app.engine import Layout, Mask, Rules, Square, squares_of
from app.engine.errors import Unavailable
from app.engine.grid import grid_of
from app.engine.shuffle import shuffle
from app.engine.solitaire import Piece, Solitaire, Working, piece_at
from app.solver.solitaire import solutions

_MOST_ATTEMPTS = 200  # each grade needs a few on average
_GIVEN_WATER = 0.2  # the share of the given squares


class SolitaireGrade(StrEnum):
    FIRST = "first"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


class Recipe(NamedTuple):
    tier: Tier  # the hardest technique that it needs
    side: int
    fleet: tuple[int, ...]
    most_given: int


_NEWSPAPER = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)
RECIPES = {
    SolitaireGrade.FIRST: Recipe(Tier.COUNTING, 6, (3, 2, 2, 1, 1, 1), 3),
    SolitaireGrade.EASY: Recipe(Tier.FLEET, 7, (4, 3, 2, 2, 1, 1, 1), 4),
    SolitaireGrade.MEDIUM: Recipe(Tier.PLACES, 8, (4, 3, 3, 2, 2, 1, 1, 1), 5),
    SolitaireGrade.HARD: Recipe(Tier.SHORT_CHAIN, 10, _NEWSPAPER, 8),
    SolitaireGrade.EXPERT: Recipe(Tier.CHAIN, 10, _NEWSPAPER, 8),
}


def reasoned(puzzle: Solitaire, solution: Mask, hardest: Tier, marks: Working) -> Situation:
    """As far as the techniques up to this tier lead from these marks."""
    lake = Situation(Clues(puzzle), marks)
    exhaust(lake, hardest)
    reaches = [reach for tier, reach in REACHES.items() if tier <= hardest]
    while lake.open and any(_settled_by_chains(lake, solution, reach) for reach in reaches):
        pass
    return lake


def _settled_by_chains(lake: Situation, solution: Mask, reach: Reach) -> bool:
    """One pass over the open squares. False if it marks none."""
    before = lake.open
    for square in squares_of(before):
        if lake.open >> square & 1 and (chain := refutation(lake, square, solution, reach)):
            lake.mark(chain.conclusion)
            exhaust(lake, Tier.PLACES)
    return lake.open != before


def make_solitaire(grade: SolitaireGrade, seed: str) -> tuple[Solitaire, Layout]:
    """A puzzle that needs just this grade's tier, and its one solution. The seed decides which."""
    recipe, rng = RECIPES[grade], Random(f"{grade}/{seed}")
    for _ in range(_MOST_ATTEMPTS):
        layout = shuffle(Rules(recipe.side, recipe.side, recipe.fleet), rng)
        puzzle = _plain_puzzle(recipe, layout, rng)
        graded = (
            puzzle if recipe.tier is Tier.COUNTING else _hardened(puzzle, layout, recipe.tier, rng)
        )
        if graded and len(graded.given) <= recipe.most_given and solutions(graded).number == 1:
            return graded, layout
    raise Unavailable("solver_busy", "no_puzzle_found")


def _plain_puzzle(recipe: Recipe, layout: Layout, rng: Random) -> Solitaire:
    """Give one more square each time that the easier, direct techniques get stuck."""
    grid, solution = grid_of(recipe.side, recipe.side), layout.occupied
    easier = Tier(max(min(recipe.tier - 1, Tier.PLACES), Tier.COUNTING))
    puzzle, given = Solitaire.of(grid, layout.boats), dict[Square, Piece]()
    lake = reasoned(puzzle, solution, Tier.COUNTING, Working())
    while lake.open or not given:
        is_water = given and rng.random() < _GIVEN_WATER
        wanted = lake.open & (~solution if is_water else solution)
        square = rng.choice(squares_of(wanted or lake.open or solution))
        given[square] = piece_at(grid, layout.boats[layout.boat_at(square) or 0], square)
        puzzle = puzzle.giving(given)
        lake = reasoned(puzzle, solution, easier, lake.marks.under(puzzle.start))
    return puzzle


def _hardened(puzzle: Solitaire, layout: Layout, tier: Tier, rng: Random) -> Solitaire | None:
    """Take given squares away until the tier below is stuck, while this one is not.

    It stops at the first such puzzle, which needs the harder technique a few times, not dozens.
    """
    solution = layout.occupied
    for square, _ in rng.sample(puzzle.given, len(puzzle.given)):
        barer = puzzle.giving({other: piece for other, piece in puzzle.given if other != square})
        stuck = reasoned(barer, solution, Tier(tier - 1), barer.start)
        if stuck.boats == solution:
            puzzle = barer
        elif reasoned(barer, solution, tier, stuck.marks).boats == solution:
            return barer
    return None
