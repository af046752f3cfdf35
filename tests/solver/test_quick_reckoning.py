"""What Hop relies on for each move: deductions, and beliefs about each boat's place."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine import PRESETS, Chart
from app.hop import Level
from app.solver import odds
from app.solver.beliefs import place_chances
from app.solver.clashes import clashes
from app.solver.deductions import candidates, certain_boats
from app.solver.places import table_of
from app.solver.position import Position
from tests.coach.games import shuffled_game
from tests.solver.charts import (
    VECTORS,
    chart_of_vector,
    examples,
    fitting_layouts,
    legal_rules,
    random_chart,
    shaped_rules,
    share_covering,
)

PRESET_VECTORS = [vector for vector in VECTORS if vector["rules"]["width"] == 10]


def believed(chart):
    position = Position.of(chart, candidates(chart))
    return place_chances(position) @ position.cover


@examples(160)
@given(legal_rules(5, 3, 4) | shaped_rules(5, 3, 4), st.integers(5, 20), st.integers(0, 2**32))
def test_deductions_hold_in_every_layout_that_fits(rules, shots, seed):
    chart = random_chart(rules, shots, seed)
    table, left = table_of(rules), candidates(chart)
    places, boats = (
        [[table.masks[row] for row in table.rows(left & own)] for own in table.of_boat],
        certain_boats(table, chart, left),
    )
    water = ~table.squares_under(left)
    assert water & chart.misses == chart.misses and boats & chart.hits == chart.hits
    for layout in fitting_layouts(chart):
        assert all(boat in own for boat, own in zip(layout.boats, places, strict=True))
        assert not layout.occupied & water and not boats & ~layout.occupied


@examples(100)
@given(legal_rules(6, 2, 4), st.integers(2, 20), st.integers(0, 2**32))
def test_beliefs_about_two_boats_are_those_of_brute_force(rules, shots, seed):
    chart = random_chart(rules, shots, seed)
    assert believed(chart) == pytest.approx(share_covering(fitting_layouts(chart), rules), abs=0.01)


@pytest.mark.parametrize("vector", PRESET_VECTORS, ids=lambda vector: vector["name"])
def test_beliefs_about_whole_fleets_are_near_the_truth(vector):
    errors = abs(
        believed(chart_of_vector(vector)) - np.array(vector["covering"]) / vector["layouts"]
    )
    assert errors.mean() < 0.015 and errors.max() < 0.12


@pytest.mark.parametrize("preset", ["islands", "statki", "batalha-naval"])
@pytest.mark.parametrize("shots", [0, 12, 25])
def test_beliefs_about_shapes_and_islands_are_near_the_odds(preset, shots):
    chart = shuffled_game(Level.MEDIUM, PRESETS[preset], shots)[shots]
    errors = abs(believed(chart) - odds(chart, tolerance=0.02).chances)
    assert errors.mean() < 0.02 and errors.max() < 0.12


@examples(40)
@given(shaped_rules(6, 3, 5))
def test_clashes_are_never_undercounted_and_exact_where_a_berth_meets_a_place_once(rules):
    position = Position.of(Chart(rules), table_of(rules).everything)
    table, rows = position.table, position.rows
    counted = clashes(position, position.boat, len(rules.fleet), np.ones(len(rows)))
    meets = table.berth(rows).astype(int) @ table.cover(rows).T.astype(int)
    own = position.boat == np.arange(len(rules.fleet))[:, None]
    assert (counted >= own @ (meets > 0).astype(int) - 1e-3).all()
    assert (counted <= own @ meets + 1e-3).all()
    if all(shape.size <= 2 for shape in rules.boats):
        assert counted == pytest.approx(own @ (meets > 0).astype(int))
