from collections import Counter
from functools import cache
from itertools import islice
from random import Random

import pytest

from app.coach.solitaire.faults import broken_rules
from app.coach.solitaire.grades import RECIPES, SolitaireGrade, make_solitaire, reasoned
from app.coach.solitaire.hints import NextStep, next_step, wrong_marks
from app.coach.solitaire.situation import Situation, clues_of
from app.coach.solitaire.techniques import TECHNIQUES, Tier
from app.engine import Rules, mask_of
from app.engine.solitaire import Working
from app.i18n.solitaire import DEDUCTIONS, FAULTS, LESSONS
from app.solver.solitaire import solutions
from tests.solitaire.by_eye import Paper
from tests.solitaire.puzzles import bare_puzzle, made, steps_through

GRADED = [(grade, str(seed)) for grade in SolitaireGrade for seed in range(4)]
BARE = [(seed, None) for seed in range(4)] + [(1, Rules(12, 6, (5, 3, 3, 2, 2, 1, 1)))]


def check_step(puzzle, solution, marks, step):
    """Against the solution, and each sentence against what is then on show. Gives their codes."""
    paper = (
        Paper(puzzle).marked(
            Working(marks.boats & ~puzzle.start.boats, marks.water & ~puzzle.start.water)
        )
        if marks != puzzle.start
        else Paper(puzzle)
    )
    _, made_marks, reason = step.deduction
    paper.marked(made_marks)
    assert not wrong_marks(made_marks, solution)
    said = dict(reason.values)
    if step.fault:
        assert step.supposed == made_marks[::-1] and said["why"] == step.fault.reason
        assert reason.code == ("if_boat" if step.supposed.boats else "if_water") + "_then" * bool(
            step.links
        )
        assert paper._read(said["square"]) == paper.cells(made_marks.marked)
        paper = paper.marked(step.supposed)
        for link in step.links:
            paper.check(link.reason, link.marks)
            paper = paper.marked(link.marks)
        paper.check(step.fault.reason)
        return [reason.code, step.fault.reason.code, *(link.reason.code for link in step.links)]
    if step.tier is Tier.SEARCH:
        assert paper._read(said["square"]) == paper.cells(made_marks.boats)
    elif step.tier is Tier.CASES:
        assert said["length"] in paper.left()
    else:
        paper.check(reason, made_marks)
    return [reason.code]


@cache
def checked(kind, detail):
    puzzle, solution = (
        made(kind, detail) if isinstance(kind, str) else bare_puzzle(kind, *filter(None, [detail]))
    )
    steps = list(steps_through(puzzle, solution))
    codes = [code for marks, step in steps for code in check_step(puzzle, solution, marks, step)]
    return max(step.tier for _, step in steps), Counter(codes)


@pytest.mark.parametrize(("grade", "seed"), GRADED)
def test_a_puzzle_has_one_solution_and_needs_just_its_grades_techniques(grade, seed):
    (puzzle, solution), recipe = made(grade, seed), RECIPES[grade]
    assert solutions(puzzle).number == 1
    assert solutions(puzzle).example.occupied == solution.occupied
    assert (puzzle.grid.width, puzzle.grid.height, puzzle.fleet) == (
        recipe.side,
        recipe.side,
        recipe.fleet,
    )
    assert checked(grade, seed)[0] is recipe.tier
    if recipe.tier > Tier.COUNTING:
        below = reasoned(puzzle, solution.occupied, Tier(recipe.tier - 1), puzzle.start)
        assert below.boats != solution.occupied


def test_the_first_grade_is_unique_on_paper_too_and_every_step_of_it_has_a_lesson():
    for seed in map(str, range(4)):
        assert len(Paper(made(SolitaireGrade.FIRST, seed)[0]).solutions()) == 1
        assert checked(SolitaireGrade.FIRST, seed)[1].keys() <= LESSONS.keys()


def test_a_seed_gives_one_puzzle_and_another_seed_another():
    easy = SolitaireGrade.EASY
    assert make_solitaire(easy, "0") == made(easy, "0") != made(easy, "1")


@cache
def checked_from_scattered_marks(seed):
    """A player's marks need not be where the hints would have led."""
    rng, codes = Random(seed), Counter()
    puzzle, solution = made(*rng.choice(GRADED))
    for _ in range(25):
        some = mask_of(rng.sample(range(puzzle.grid.size), rng.randrange(puzzle.grid.size)))
        marks = Working(some & solution.occupied, some & ~solution.occupied).under(puzzle.start)
        if marks.boats != solution.occupied:
            codes.update(check_step(puzzle, solution, marks, next_step(puzzle, marks, solution)))
        for technique, tier in TECHNIQUES.items():  # also those that a simpler one would forestall
            for each in islice(technique(Situation(clues_of(puzzle), marks)), 1):
                codes.update(check_step(puzzle, solution, marks, NextStep(tier, each)))
    return codes


@cache
def checked_faults():
    """Right marks break no rule, and each rule that wrong ones are said to break is broken."""
    rng, codes = Random(1), Counter()
    for _ in range(300):
        puzzle, solution = made(*rng.choice(GRADED[:12]))
        some = mask_of(rng.sample(range(puzzle.grid.size), rng.randrange(puzzle.grid.size)))
        some &= ~puzzle.start.marked
        boats = solution.occupied ^ mask_of(rng.sample(range(puzzle.grid.size), rng.randrange(3)))
        marks = Working(some & boats, some & ~boats)
        paper = Paper(puzzle).marked(marks) if some else Paper(puzzle)
        found = list(broken_rules(Situation(clues_of(puzzle), marks.under(puzzle.start))))
        assert wrong_marks(marks, solution) or not found
        for fault in found:
            paper.check(fault.reason)
            codes[fault.reason.code] += 1
    return codes


def test_every_sentence_is_true_of_the_solution_and_of_what_is_on_show():
    codes = sum((checked(*each)[1] for each in GRADED + BARE), checked_faults())
    codes += sum(map(checked_from_scattered_marks, range(8)), Counter())
    assert (DEDUCTIONS | FAULTS).keys() - codes.keys() == set()


def test_that_check_catches_a_sentence_that_is_true_only_of_the_solution():
    puzzle, solution = made(SolitaireGrade.EASY, "0")
    *_, (_, last) = steps_through(puzzle, solution)
    with pytest.raises(AssertionError):
        check_step(puzzle, solution, puzzle.start, last)
