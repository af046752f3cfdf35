"""Master's judgement, in positions where the right choice can be worked out by hand."""

from dataclasses import replace
from random import Random
from statistics import fmean

from app.engine.chart import Chart
from app.engine.grid import mask_of
from app.engine.layout import read_layout_text
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.hop import Level, adviser, choose_volley, shooter, sink
from tests.solver.charts import fire

POOLED = Rules(6, 6, (2,), shots=3, again_on_hit=False, pooled=True, sinking="named")


def chart_with_only(rules, fleet, unfired):
    chart, layout = Chart(rules), read_layout_text(rules, fleet)
    for square, name in enumerate(rules.grid.names):
        if name not in unfired.split():
            chart = fire(chart, layout, [square])
    return chart


def volleys(chart, size):
    squares = [choose_volley(Level.MASTER, chart, size, Random(seed)) for seed in range(20)]
    return {frozenset(chart.rules.grid.names[square] for square in volley) for volley in squares}


def test_he_sweeps_a_channel_in_three_shots_though_five_squares_are_equally_likely():
    chart = chart_with_only(Rules(7, 4, (2,)), "A1,B1", "A1 B1 C1 D1 E1 F1 G1")
    assert set().union(*volleys(chart, 1)) <= {"B1", "D1", "F1"}


def test_he_takes_a_sure_hit_before_hunting_on():
    chart = chart_with_only(Rules(5, 5, (3, 2)), "A1,B1,C1;D5,E5", "B1 A5 B5 C5 D5 E5")
    assert volleys(chart, 1) == {frozenset({"B1"})}


def test_a_volley_that_can_win_goes_for_the_hits():
    rules = replace(POOLED, fleet=(3,), name_hits=True)
    chart = chart_with_only(rules, "A1,B1,C1", "A1 B1 C1 F4 A6 C6")
    assert volleys(chart, 3) == {frozenset({"A1", "B1", "C1"})}


def test_a_pooled_volley_asks_a_question_whose_answer_is_not_known():
    """The boat is in one of two rows. Splitting the shots evenly would learn nothing."""
    rules = replace(POOLED, fleet=(4,), shots=2, name_hits=True)
    chart = chart_with_only(rules, "A1,B1,C1,D1", "A1 B1 C1 D1 A6 B6 C6 D6")
    assert all(len({name[1] for name in volley}) == 1 for volley in volleys(chart, 2))


def test_a_last_volley_fires_at_squares_that_can_win_together():
    """The likeliest squares are B1 and E5, which no one place joins."""
    rules = replace(POOLED, fleet=(2,), shots=2, name_hits=True)
    chart = chart_with_only(rules, "A1,B1", "A1 B1 C1 B2 E4 D5 E5 F5 E6")
    grid = rules.grid
    for volley in volleys(chart, 2):
        assert grid.is_line(mask_of(map(grid.parse, volley)))


def test_his_style_varies_the_opening_and_stays_the_same_for_a_seed():
    chart = Chart(PRESETS["lake"])
    openings = [
        [choose_volley(Level.MASTER, chart, 1, Random(luck), style=style) for style in range(80)]
        for luck in (0, 1)
    ]
    assert openings[0] == openings[1] and len(set(openings[0])) > 16


def test_the_fleet_that_outlasts_his_plain_advice_does_not_outlast_him():
    rules, rng = PRESETS["lake"], Random(0)
    fleet = read_layout_text(rules, "E10,F10,G10,H10,I10;B1,C1,D1,E1;J6,J7,J8;A5,A6,A7;A9,A10")
    plain, himself = (
        fmean(sink(player(Level.MASTER, rng), rules, fleet).shot_count for _ in range(25))
        for player in (adviser, shooter)
    )
    assert himself < 46 < plain
