from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from app.coach.hints import hint, why_square, why_volley
from app.coach.outlook import Outlook
from app.coach.review import judge
from app.coach.words import LONGEST_REMARK, percent
from app.engine.grid import mask_of
from app.engine.presets import PRESETS
from app.engine.report import announce
from app.engine.shuffle import shuffle
from app.hop import Level
from app.solver import odds
from tests.coach.games import chart_after, shuffled_game


@pytest.mark.parametrize("preset", PRESETS)
def test_a_hint_is_a_legal_volley_that_the_review_approves_of(preset):
    rules = replace(PRESETS[preset], width=8, height=8, fleet=PRESETS[preset].fleet[-4:])
    any_fleet = shuffle(rules, Random(0))
    for chart, after in list(pairwise(shuffled_game(Level.MEDIUM, rules, seed=1)))[::4]:
        size = len(after.reports[-1].shots)
        squares, reason = hint(chart, size, "game")
        assert (mask_of(squares) & chart.unfired).bit_count() == size
        assert len(reason) <= LONGEST_REMARK
        assert judge(chart, announce(rules, any_fleet, chart.fired, squares), "game").score == 1


@pytest.mark.parametrize(
    ("preset", "earlier", "squares", "reason"),
    [
        ("fog", ["C5", "C4", "B5", "D5"], "C6", "There must be a boat at C6"),
        ("lake", ["C5", "C6"], "C7", "C7 carries on your line of hits. Chance of a hit: "),
        ("lake", ["C6"], "D6", "D6 is by your hit at C6."),
        ("boxed", [], "E5", "E5 is one of the likeliest squares for a boat."),
        ("boxed", [], "B2", "B2 helps to corner the Destroyer."),
        ("salvo", ["C5 A10 J10", "C6 A8 J8"], "C7 E2 H4", "to show where the Cruiser lies."),
        ("salvo", [], "C3 H4 E8", "C3, H4 and E8 are spots where boats may hide"),
        ("salvo", ["A1 E1 J3", "J6 A10 C10"], "B1 C1 D1", "are all sure to hit."),
    ],
)
def test_the_reason_fits_the_position(preset, earlier, squares, reason):
    chart = chart_after(PRESETS[preset], *earlier)
    outlook = Outlook(chart, odds(chart, tolerance=0.02))
    volley = tuple(map(chart.rules.grid.parse, squares.split()))
    said = why_volley(outlook, volley) if chart.rules.salvo else why_square(outlook, *volley)
    assert reason in said


def test_rounding_never_turns_a_doubt_into_a_certainty():
    chances = 0, 0.001, 0.214, 0.999, 1
    assert list(map(percent, chances)) == ["0%", "under 1%", "21%", "over 99%", "100%"]
