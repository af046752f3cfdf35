from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.coach.puzzles import Grade, PracticeMode, PuzzleKind
from app.engine.presets import PRESETS
from app.i18n.coaching import CLAIMS, REASONS
from tests.coach.claims import check_game, counted_layouts, puzzle_truths
from tests.coach.seen import BY_ELIMINATION, Seen
from tests.solver.charts import examples, fitting_layouts, random_chart, shaped_rules

SHAPED = {
    "islands": (None, ("B2", "E4")),
    "statki": (("bendy", "bendy", "straight"), ()),
    "batalha-naval": ((".x./x.x", "straight", "straight"), ()),
}


@cache
def checked_in(preset):
    games = 6 if PRESETS[preset].salvo else 3
    return sum((check_game(PRESETS[preset], seed) for seed in range(games)), Counter())


@pytest.mark.parametrize("preset", PRESETS)
def test_all_that_the_coach_says_is_true_of_the_counted_layouts(preset):
    assert checked_in(preset).total() > 30


@examples(30)
@given(shaped_rules(6, 3, 5), st.integers(0, 99))
def test_all_that_the_coach_says_is_true_under_random_shaped_rules(rules, seed):
    """The oracle needs sinkings named or hidden, and a volley's hits pooled and named."""
    sinking = "silent" if rules.sinking == "silent" else "named"
    if rules.salvo:
        rules = replace(rules, shots=3, pooled=True, name_hits=True, sinking=sinking)
    elif rules.sinking == "announced":
        rules = replace(rules, sinking=sinking)
    assert check_game(rules, seed).total()


def test_every_kind_of_claim_was_checked():
    checked = {code for preset in PRESETS for code in checked_in(preset)}
    for question in PuzzleKind:
        checked |= set(puzzle_truths(PracticeMode.SINGLE, Grade.HITS, question)[0][1].checked)
    assert set(CLAIMS) - checked == {"stretch"}  # a part of other sentences


def test_every_reason_that_points_at_the_lake_is_checked_against_the_picture():
    assert {code for code in REASONS if not hasattr(Seen, code)} == {"stretch", *BY_ELIMINATION}


@pytest.mark.parametrize("preset", PRESETS)
def test_the_count_agrees_with_trying_every_layout(preset):
    shapes, islands = SHAPED.get(preset, (None, ()))
    rules = replace(
        PRESETS[preset], width=5, height=5, fleet=(3, 2, 2), shapes=shapes, islands=islands
    )
    chart = random_chart(rules, shots=12, seed=1)
    assert set(counted_layouts(chart)) == set(fitting_layouts(chart))
