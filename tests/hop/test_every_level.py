from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine.chart import Chart
from app.engine.grid import mask_of, squares_of
from app.engine.layout import checked_layout
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, choose_volley, hide, shooter, sink
from tests.solver.charts import (
    AWKWARD_RULES,
    examples,
    fire,
    fitting_layouts,
    legal_rules,
    random_chart,
    shaped_rules,
)
from tests.solver.impossible import IMPOSSIBLE

every_level = pytest.mark.parametrize("level", Level)


def legal_volley(level, chart, rng, afloat=5):
    size = chart.rules.volley_size(afloat, chart.unfired.bit_count())
    volley = choose_volley(level, chart, size, rng)
    assert len(volley) == size == (mask_of(volley) & chart.unfired).bit_count()
    assert all(type(square) is int for square in volley)
    return volley


@every_level
@examples(80)
@given(legal_rules(9, 6, 6) | shaped_rules(9, 5, 5), st.integers(0, 2**32))
def test_under_any_rules_legal_volleys_sink_the_fleet(level, rules, seed):
    rng = Random(seed)
    fleet, chart = checked_layout(rules, hide(level, rules, rng).boats), Chart(rules)
    while fleet.occupied & chart.unfired:
        volley = legal_volley(level, chart, rng, afloat=rng.randint(1, len(rules.fleet)))
        if level not in (Level.GENTLE, Level.EASY) and mask_of(volley) & chart.dimmed:
            assert not chart.unfired & ~chart.dimmed & ~mask_of(volley)
        chart = fire(chart, fleet, volley)


@every_level
@pytest.mark.parametrize("rules", AWKWARD_RULES.values(), ids=AWKWARD_RULES)
def test_awkward_rules_get_legal_volleys(level, rules):
    for shots in (0, rules.grid.size // 4, rules.grid.size * 3 // 4):
        legal_volley(level, random_chart(rules, shots, seed=shots), Random(0))


@every_level
def test_impossible_reports_still_get_a_legal_volley(level):
    for rules, reports in IMPOSSIBLE.values():
        legal_volley(level, Chart.of(rules, reports), Random(0))


@every_level
def test_two_fleets_get_the_same_shots_until_their_reports_differ(level):
    rules, longest = Rules(5, 5, (3, 2), touching=True, sinking="named"), 0
    for seed in range(8):
        game = sink(shooter(level, Random(f"shots {seed}")), rules, shuffle(rules, Random(seed)))
        for told in range(2, len(game.reports), 3):
            *_, twin = layouts = fitting_layouts(Chart.of(rules, game.reports[:told]))
            other = sink(shooter(level, Random(f"shots {seed}")), rules, twin)
            assert other.reports[:told] == game.reports[:told]
            assert other.reports[told].squares == game.reports[told].squares
            longest = max(longest, told * (len(layouts) > 1))
    assert longest >= 8


@every_level
def test_the_first_shot_varies(level):
    chart = Chart(PRESETS["lake"])
    assert len({choose_volley(level, chart, 1, Random(seed)) for seed in range(30)}) >= 4


@every_level
@pytest.mark.parametrize("size", [0, 17])
def test_a_volley_that_cannot_be_fired_is_refused(level, size):
    with pytest.raises(ValueError, match="no room"):
        choose_volley(level, Chart(Rules(4, 4, (2,))), size, Random(0))


@pytest.mark.parametrize(
    ("preset", "level", "games", "fewest", "most"),
    [
        ("lake", Level.EASY, 200, 58, 66),
        ("lake", Level.MEDIUM, 200, 43, 47),
        ("lake", Level.HARD, 100, 37, 41),
        ("lake", Level.MASTER, 40, 35.5, 41.5),
        ("boxed", Level.MASTER, 30, 39, 49),
        ("salvo", Level.MEDIUM, 100, 19, 20.7),
        ("salvo", Level.HARD, 80, 16.5, 18.5),
        ("salvo", Level.MASTER, 60, 13.5, 15.5),
        ("islands", Level.HARD, 100, 33.5, 37),
        ("statki", Level.MEDIUM, 100, 61, 67),
        ("statki", Level.HARD, 40, 58, 65),
        ("batalha-naval", Level.MEDIUM, 20, 135, 160),
        ("batalha-naval", Level.HARD, 12, 122, 143),
    ],
)
def test_strength_is_about_as_documented(preset, level, games, fewest, most):
    """Few games, so only a broken level fails. The benchmark gives the fine figures."""
    rules, rng = PRESETS[preset], Random(1)
    needed = [
        len(sink(shooter(level, rng), rules, shuffle(rules, rng)).reports) for _ in range(games)
    ]
    assert fewest <= fmean(needed) <= most


def test_a_volley_can_take_every_square_that_is_left():
    chart = random_chart(PRESETS["salvo"], 96, seed=0)
    for level in Level:
        assert sorted(choose_volley(level, chart, 4, Random(0))) == squares_of(chart.unfired)
