import re
from itertools import pairwise
from random import Random

import pytest

from app.coach.analysis import Analysis
from app.coach.hints import hint, why_good
from app.coach.review import judge
from app.engine.grid import mask_of, squares_of
from app.engine.messages import chance_of, message, square_named
from app.engine.naming import boat_named
from app.engine.presets import PRESETS
from app.engine.report import announce
from app.engine.shapes import Shape
from app.engine.shuffle import shuffle
from app.hop import Level
from app.i18n import say
from app.i18n.formats import chance
from tests.coach.claims import LONGEST_REMARK
from tests.coach.games import ONLY_THE_DESTROYER_LEFT, chart_after, shuffled_game, smaller


@pytest.mark.parametrize("preset", PRESETS)
def test_a_hint_is_a_legal_volley_that_the_review_approves_of(preset):
    rules = smaller(PRESETS[preset])
    any_fleet = shuffle(rules, Random(0))
    for chart, after in list(pairwise(shuffled_game(Level.MEDIUM, rules, seed=1)))[::4]:
        size = len(after.reports[-1].shots)
        squares, reason = hint(chart, size, "game")
        assert (mask_of(squares) & chart.unfired).bit_count() == size
        assert len(say(reason)) <= LONGEST_REMARK
        assert judge(chart, announce(rules, any_fleet, chart.fired, squares), "game").score == 1


@pytest.mark.parametrize(
    ("preset", "earlier", "squares", "reason"),
    [
        ("fog", ["C5", "C4", "B5", "D5"], "C6", "There must be a boat at C6"),
        ("lake", ["C5", "C6"], "C7", "C7 carries on your line of hits. Chance of a hit: "),
        ("lake", ["C6"], "D6", "D6 is by your hit at C6."),
        ("boxed", [], "E5", "E5 is one of the likeliest squares for a boat."),
        ("boxed", [], "B2", "I would fire at B2."),
        ("salvo", ["C5 A10 J10", "C6 A8 J8"], "C7 E2 H4", "is likelier, but E2, H4 and C7 help"),
        ("salvo", [], "C3 H4 E8", "I would fire at C3, H4 and E8. Hits to expect: 0.5"),
        ("salvo", ["A1 E1 J3", "J6 A10 C10"], "B1 C1 D1", "are all sure to hit."),
        ("salvo", ONLY_THE_DESTROYER_LEFT, "H1 A9 E10", "I would fire at"),
        ("salvo", ONLY_THE_DESTROYER_LEFT, "H1 A9 A10", "could sink all that is left"),
    ],
)
def test_the_reason_fits_the_position(preset, earlier, squares, reason):
    chart = chart_after(PRESETS[preset], *earlier)
    volley = tuple(map(chart.rules.grid.parse, squares.split()))
    assert reason in say(why_good(Analysis.of(chart), volley))


def advised_in_a_game(preset):
    """Each position's analysis, with the hint's squares and its reason."""
    for chart, after in pairwise(shuffled_game(Level.EASY, PRESETS[preset], seed=2)):
        if chart.rules.salvo or len(chart.reports) % 3 == 0:
            yield Analysis.of(chart), *hint(chart, len(after.reports[-1].shots), "game")


@pytest.mark.parametrize("preset", ["lake", "boxed", "fog", "small-boats"])
def test_a_hint_is_about_as_likely_as_any_square_and_says_why_it_leaves_a_hit(preset):
    for analysis, [square], reason in advised_in_a_game(preset):
        unfired = squares_of(analysis.chart.unfired)
        assert analysis.chances[square] >= max(analysis.chances[s] for s in unfired) - 0.03
        if any(map(analysis.lead_to, unfired)):
            assert reason.code in ("hint_sure", "hint_in_line", "hint_by_hit", "hint_past_hit")


@pytest.mark.parametrize("preset", ["salvo", "salvo-1950"])
def test_a_volley_that_passes_over_a_likelier_square_says_why(preset):
    explained = 0
    for analysis, volley, reason in advised_in_a_game(preset):
        others = squares_of(analysis.chart.unfired & ~mask_of(volley))
        chance_at = analysis.chances.__getitem__
        if max(map(chance_at, others), default=0) > min(map(chance_at, volley)) + 0.04:
            assert re.search("is likelier, but|can wait|tell more|sink all", say(reason))
            explained += 1
    assert explained


def test_a_stored_hint_that_is_no_longer_given_can_still_be_said():
    values = {
        "square": square_named("H6"),
        "boat": boat_named([Shape(2)], 0),
        "chance": chance_of(0.2),
    }
    assert say(message("hint_corners", **values)) == "I would fire at H6. Chance of a hit: 20%."


def test_rounding_never_turns_a_doubt_into_a_certainty():
    chances = 0, 0.001, 0.125, 0.999, 1
    assert list(map(chance, chances)) == ["0%", "under 1%", "13%", "over 99%", "100%"]
