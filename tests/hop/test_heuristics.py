"""How Gentle, Easy and Medium follow up a hit, and where Medium hunts."""

from dataclasses import replace
from random import Random

import pytest

from app.arena.games import duel
from app.engine.chart import Chart
from app.engine.grid import squares_of
from app.engine.layout import read_layout_text
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level, choose_volley, shooter
from tests.solver.charts import fire

FLEET = "A1,B1,C1,D1,E1;J1,J2,J3,J4;D5,E5,F5;A8,A9,A10;H9,I9"
LAKE = PRESETS["lake"]
beginners = pytest.mark.parametrize("level", [Level.EASY, Level.MEDIUM])


def choices(level, rules, *volleys, fleet=FLEET):
    """The squares that he may fire at next."""
    chart, layout = Chart(rules), read_layout_text(rules, fleet)
    for volley in volleys:
        chart = fire(chart, layout, [rules.grid.parse(name) for name in volley.split()])
    rng = Random(0)
    return {rules.grid.names[choose_volley(level, chart, 1, rng)[0]] for _ in range(150)}


@beginners
def test_a_hit_is_followed_by_its_neighbours_and_then_along_the_line(level):
    assert choices(level, LAKE, "E5") <= {"D5", "F5", "E4", "E6"}
    assert choices(level, LAKE, "E5", "F5") <= {"D5", "G5"}
    assert choices(level, LAKE, "E5", "F5", "G5") == {"D5"}


@beginners
def test_in_fog_a_line_is_followed_until_both_ends_are_closed(level):
    assert choices(level, PRESETS["fog"], "H9", "I9", "J9") == {"G9"}
    assert len(choices(level, PRESETS["fog"], "H9", "I9", "J9", "G9")) > 20


@beginners
def test_a_closed_line_that_has_not_sunk_is_boats_side_by_side(level):
    rules = Rules(5, 5, (2, 2), touching=True, sinking="named")
    assert choices(level, rules, "A1", "B1", "C1", fleet="A1,A2;B1,B2") == {"A2", "B2"}


@beginners
@pytest.mark.parametrize("name_hits", [True, False])
def test_a_pooled_hit_is_probed_around_its_volley(level, name_hits):
    rules = replace(PRESETS["salvo"], name_hits=name_hits)
    assert choices(level, rules, "A1 J10 A5") == {"B1", "A2", "J9", "I10", "A4", "A6", "B5"}


def test_medium_hunts_on_the_colour_of_his_first_shot():
    def colours(level, first):
        names = choices(level, LAKE, first)
        return {sum(LAKE.grid.position(LAKE.grid.parse(name))) % 2 for name in names}

    assert colours(Level.MEDIUM, "C3") == {0}
    assert colours(Level.MEDIUM, "C4") == {1}
    assert colours(Level.EASY, "C3") == {0, 1}


def test_medium_leaves_his_colour_but_not_for_dimmed_water_when_only_single_squares_remain():
    rules = Rules(4, 4, (2, 1))
    open_water = {"D1", "D2"} | {f"{column}{row}" for column in "ABCD" for row in (3, 4)}
    assert choices(Level.MEDIUM, rules, "A1", "B1", fleet="A1,B1;D4") == open_water


def test_in_salvo_medium_probes_only_where_the_wounded_boat_fits():
    """The Carrier was hit at A1, A3 or J10, and now fits only across from the first two."""
    volleys = ("A1 J10 A3", "A4 J7 F10")
    assert choices(Level.MEDIUM, PRESETS["salvo"], *volleys) == {"B1", "B3"}
    assert "A2" in choices(Level.EASY, PRESETS["salvo"], *volleys)


def test_on_the_little_pond_gentle_loses_most_games_to_random_taps():
    pond, rng = Rules(6, 6, (3, 2, 2)), Random(0)

    def tap(chart, size):
        return rng.sample(squares_of(chart.unfired & ~chart.dimmed), size)

    shooters = [tap, shooter(Level.GENTLE, rng)]
    winners = [
        duel(pond, shooters, (shuffle(pond, rng), shuffle(pond, rng)), 0) for _ in range(400)
    ]
    assert 0.55 <= winners.count(0) / 400 <= 0.8
