from dataclasses import replace

import pytest

from app.engine.chart import Chart
from app.engine.layout import read_layout_text
from app.engine.presets import PRESETS
from app.engine.report import announce
from app.engine.rules import Rules
from app.i18n.boats import boat_names
from app.web.pages.parts.charts import their_fleet
from app.web.pages.parts.explaining import tips_for
from app.web.pages.parts.reports import Gist, call_of, gist_of
from app.web.pages.parts.rule_sets import RULE_SETS

BOATS = "A1,B1,C1,D1,E1;A3,B3,C3,D3;A5,B5,C5;A7,B7,C7;A9,B9"
LAKE, SALVO = PRESETS["lake"], PRESETS["salvo"]


def chart_after(rules, volleys):
    layout, chart = read_layout_text(rules, BOATS), Chart(rules)
    for volley in volleys.split(";"):
        squares = [rules.grid.parse(name) for name in volley.split()]
        chart = chart.after(announce(rules, layout, chart.fired, squares))
    return chart


@pytest.mark.parametrize(
    ("rules", "volleys", "answer"),
    [
        (LAKE, "J10", "Miss"),
        (LAKE, "A9", "Hit"),
        (LAKE, "A9;B9", "Hit and sunk: Destroyer"),
        (PRESETS["paper"], "A9", "Hit: Destroyer"),
        (PRESETS["paper"], "A1", "Hit: Carrier"),
        (PRESETS["paper"], "A9;B9", "Hit and sunk: Destroyer"),
        (PRESETS["fog"], "A9;B9", "Hit"),
        (replace(LAKE, sinking="announced"), "A9;B9", "Hit and sunk"),
        (SALVO, "A5 J1 A3", "1 miss · 2 hits: Battleship and Cruiser"),
        (SALVO, "J1 J2 J3", "3 misses"),
        (SALVO, "A9 B9 J1", "1 miss · 2 hits: Destroyer ×2 · Sunk: Destroyer"),
        (replace(SALVO, name_hits=False), "A5 J1 A3", "1 miss · 2 hits"),
        (replace(SALVO, pooled=False), "J1 A3 J2", "2 misses · 1 hit: A3 (Battleship)"),
        (
            replace(SALVO, name_hits=False, sinking="announced"),
            "A9 B9 A1",
            "3 hits · 1 boat sunk",
        ),
    ],
)
def test_reports_are_worded_as_at_the_table(rules, volleys, answer):
    assert call_of(rules, chart_after(rules, volleys).reports[-1]).answer == answer


@pytest.mark.parametrize(
    ("sinking", "ticked", "unnamed"),
    [("silent", [], 0), ("announced", [], 1), ("named", ["Destroyer"], 0)],
)
def test_the_fleet_list_ticks_off_only_what_the_reports_identify(sinking, ticked, unnamed):
    fleet = their_fleet(chart_after(replace(LAKE, sinking=sinking), "A9;B9"))
    assert [boat_names(fleet.rules.boats)[each.boat] for each in fleet.boats if each.sunk] == ticked
    assert fleet.unnamed_sinkings == unnamed


def test_a_boats_boxes_fill_with_the_turns_that_hit_it():
    fleet = their_fleet(chart_after(SALVO, "A1 B1 A9;J1 J2 J3;C1 A3 J4"))
    assert [boat.turns for boat in fleet.boats] == [(1, 1, 3), (3,), (), (), (1,)]


@pytest.mark.parametrize(
    ("rules", "tips"),
    [
        (LAKE, ["checkerboard", "neighbours", "wrecks"]),
        (PRESETS["small-boats"], ["neighbours", "wrecks"]),
        (PRESETS["boxed"], ["checkerboard", "neighbours"]),
        (replace(LAKE, touching=True), ["checkerboard", "neighbours"]),
        (SALVO, ["checkerboard"]),
        (Rules(fleet=(1,)), []),
    ],
)
def test_a_tip_is_shown_only_where_it_is_true(rules, tips):
    assert tips_for(rules) == tips


def test_every_preset_is_on_offer():
    assert set(PRESETS.values()) <= {rule_set.rules for rule_set in RULE_SETS}


@pytest.mark.parametrize(
    ("rules", "volleys", "gist"),
    [
        ("lake", ["J10"], Gist(1, 0, 0)),
        ("lake", ["A1", "A9", "B9", "J10"], Gist(4, 3, 1)),
        ("fog", ["A9", "B9"], Gist(2, 2, 0)),
        ("salvo", ["A9 B9 A3"], Gist(3, 3, 1, damaged=(1,), sunk=(4,))),
        ("salvo-afloat", ["A1 A3 A5 A7 A9"], Gist(5, 5, 0)),  # too many boats to show
    ],
)
def test_the_gist_of_a_turn_says_no_more_than_its_reports(rules, volleys, gist):
    rules, chart = PRESETS[rules], Chart(PRESETS[rules])
    layout = read_layout_text(rules, "A1,B1,C1,D1,E1;A3,B3,C3,D3;A5,B5,C5;A7,B7,C7;A9,B9")
    for volley in volleys:
        squares = [rules.grid.parse(name) for name in volley.split()]
        chart = Chart.of(rules, [*chart.reports, announce(rules, layout, chart.fired, squares)])
    assert gist_of(rules, chart.reports) == gist
