from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine.chart import Chart
from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.solver import Contradiction, counting, first_impossible, odds
from app.solver.census import ExactCover, census
from app.solver.deductions import candidates
from app.solver.position import Position
from tests.coach.games import chart_after
from tests.solver.charts import (
    AWKWARD_RULES,
    VECTORS,
    chart_of_vector,
    examples,
    fire,
    fitting_layouts,
    legal_rules,
    random_chart,
    shaped_rules,
    share_covering,
)
from tests.solver.impossible import miss


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_odds_agree_with_an_independent_counter(vector):
    found = odds(chart_of_vector(vector))
    assert found.exact or vector["layouts"] > 20_000
    assert found.layouts == (vector["layouts"] if found.exact else None)
    truth = np.array(vector["covering"]) / vector["layouts"]
    assert found.chances == pytest.approx(truth, abs=1e-9 if found.exact else 0.01)


@examples(200)
@given(legal_rules(5, 3, 4) | shaped_rules(5, 3, 4), st.integers(5, 20), st.integers(0, 2**32))
def test_the_odds_are_those_of_brute_force(rules, shots, seed):
    chart = random_chart(rules, shots, seed)
    layouts = fitting_layouts(chart)
    found = odds(chart)
    assert (found.exact, found.layouts) == (True, len(layouts))
    assert found.chances == pytest.approx(share_covering(layouts, rules))


@examples(150)
@given(legal_rules(5, 3, 4) | shaped_rules(5, 2, 5), st.integers(0, 2**32))
def test_reports_spliced_from_two_fleets_are_refused_exactly_when_no_layout_fits(rules, seed):
    rng = Random(seed)
    fleets = shuffle(rules, rng), shuffle(rules, rng)
    chart = Chart(rules)
    while chart.shot_count < 9:
        volley = rng.sample(squares_of(chart.unfired), 3 if rules.salvo else 1)
        chart = fire(chart, fleets[chart.shot_count > 5], volley)
    if layouts := fitting_layouts(chart):
        assert odds(chart).layouts == len(layouts)
        assert first_impossible(chart) is None
    else:
        with pytest.raises(Contradiction):
            odds(chart)
        first = first_impossible(chart)
        assert fitting_layouts(Chart.of(rules, chart.reports[:first]))
        assert not fitting_layouts(Chart.of(rules, chart.reports[: first + 1]))


@pytest.mark.parametrize("preset", ["small-boats", "ten-boats"])
def test_a_crowded_lake_with_a_miss_in_the_corner_has_the_odds_of_its_mirror_image(preset):
    """No counter reaches this position, but the truth is symmetrical and the errors are not."""
    rules = PRESETS[preset]
    lake = np.array(odds(Chart.of(rules, [miss(0)])).chances).reshape(10, 10)
    assert lake == pytest.approx((lake + lake.T) / 2, abs=0.01)
    assert lake.sum() == pytest.approx(sum(rules.fleet))


def test_the_estimate_of_the_ten_boats_layouts_is_near_their_known_number():
    """The Haskell package battleship-combinatorics counts them exactly."""
    chart = Chart(PRESETS["ten-boats"])
    problem = ExactCover(Position.of(chart, candidates(chart)))
    found = census(problem, 20_000, np.random.default_rng(1))
    assert found.layouts == pytest.approx(26_509_655_816_984, rel=0.05)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(5, 4, (3, 2)),
        Rules(5, 5, (4, 2, 1)),
        Rules(5, 5, (3, 3), shapes=("bendy", ".x./x.x")),  # of one length, and yet not alike
        Rules(5, 5, (3, 2), islands=("B1",)),  # which no turn of the lake keeps
    ],
)
def test_the_odds_of_an_empty_lake_are_those_of_brute_force(rules):
    truth = share_covering(fitting_layouts(Chart(rules)), rules)
    assert odds(Chart(rules)).chances == pytest.approx(truth)


def test_the_odds_are_repeatable_unless_given_a_random_source():
    chart = random_chart(PRESETS["lake"], 5, seed=1)
    rough = odds(chart, tolerance=0.05)
    assert rough == odds(chart, tolerance=0.05) != odds(chart, Random(1), tolerance=0.05)


@pytest.mark.parametrize("rules", AWKWARD_RULES.values(), ids=AWKWARD_RULES)
def test_awkward_rules_get_sensible_odds_for_bounded_work(rules, monkeypatch):
    work = []

    def metered(*arguments):
        work.append((found := census(*arguments)).work)
        return found

    monkeypatch.setattr(counting, "census", metered)
    chart = random_chart(rules, rules.grid.size // 3, seed=2)
    chances = np.array(odds(chart).chances)
    assert 0 < sum(work) < 30_000_000
    assert chances.min() >= 0 and chances.max() <= 1
    assert chances[squares_of(chart.hits)].tolist() == [1] * chart.hits.bit_count()
    assert not chances[squares_of(chart.misses)].any()
    assert chances.sum() == pytest.approx(sum(rules.fleet), rel=0.3)


def test_a_search_that_finds_nothing_in_its_budget_is_not_a_contradiction(monkeypatch):
    searches = []

    def starved(problem, _, rng):
        searches.append(census(problem, 2, rng))
        return searches[-1]._replace(layouts=0.0, covering=0 * searches[-1].covering)

    monkeypatch.setattr(counting, "census", starved)
    chart = random_chart(Rules(7, 7, (3,) * 8), 3, seed=3)
    found = odds(chart, tolerance=0.1)
    assert searches
    assert (found.exact, found.layouts) == (False, None)
    assert all(found.chances[square] == 1 for square in squares_of(chart.hits))
    assert 0 < max(found.chances[square] for square in squares_of(chart.unfired)) <= 1


def test_a_sample_of_the_places_gives_fair_odds_and_never_calls_them_exact(monkeypatch):
    rules = Rules(8, 8, (5, 4), shapes=("bendy", "bendy"))
    chart = chart_after(rules, "B2", "E5", "G3", fleet="A1,A2,B2,C2,C3;G7,H7,G8,H8")
    truth = odds(chart).chances
    assert chart.hits and len(Position.of(chart, candidates(chart)).rows) > 600
    monkeypatch.setattr("app.solver.position.MOST_PLACES", 600)
    assert len(Position.of(chart, candidates(chart)).rows) <= 600
    found = odds(chart)
    assert not found.exact and found.chances == pytest.approx(truth, abs=0.05)
