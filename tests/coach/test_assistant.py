from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.coach.assistant import findings, findings_given
from app.coach.certainty import certainty
from app.engine.chart import Chart
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.hop import Level
from app.i18n import say
from app.solver.places import table_of
from tests.coach.claims import LONGEST_REMARK, UNCOUNTED
from tests.coach.games import chart_after, charts_of_game
from tests.solver.charts import after_random_shots, examples, fitting_layouts, legal_rules

SALVO = PRESETS["salvo"]


def assert_true_of(layouts, chart, found):
    covered = 0
    for squares, holds_boat, boat, reason in found:
        assert squares and not squares & (covered | chart.wrecks | chart.misses)
        assert len(say(reason)) <= LONGEST_REMARK
        covered |= squares
        for layout in layouts:
            boats = sum(layout.boats) if boat is None else layout.boats[boat]
            assert squares & boats == (squares if holds_boat else 0), reason
    return covered


def finding_at(chart, name):
    square = chart.rules.grid.parse(name)
    return next((found for found in findings(chart) if found.squares >> square & 1), None)


@examples(150)
@given(legal_rules(5, 3, 4), st.integers(0, 2**32), st.integers(4, 18))
def test_findings_are_exactly_what_brute_force_finds_certain(rules, seed, shots):
    rng = Random(seed)
    chart = after_random_shots(rules, shuffle(rules, rng), shots, rng)
    layouts = fitting_layouts(chart)
    assert_true_of(layouts, chart, findings_given(chart, certainty(chart, UNCOUNTED)))
    covered = assert_true_of(layouts, chart, findings(chart))
    if len(layouts) <= 2_000:
        doubtful = 0
        for layout in layouts:
            doubtful |= sum(layout.boats) ^ sum(layouts[0].boats)
        assert covered & ~chart.hits == (chart.unfired | chart.unknown) & ~doubtful


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        Rules.from_axes(shots=3, pooled=True, sinking="silent", touching=True),
        Rules.from_axes(width=20, height=20, fleet=[10, 10, 10, 7, 7, 3, 1], shots=10, pooled=True),
    ],
)
def test_findings_agree_with_the_hidden_fleet_in_whole_games(rules):
    rng = Random(4)
    layout = shuffle(rules, rng)
    charts = charts_of_game(Level.HARD, rules, layout, rng)
    settled = [assert_true_of([layout], chart, findings(chart)) for chart in charts[-2::-6]]
    assert any(settled) or rules.touching


def test_nothing_is_certain_on_the_empty_lake():
    assert findings(Chart(SALVO)) == ()


@pytest.mark.parametrize(
    ("preset", "volleys", "square", "boat", "reason"),
    [
        ("salvo", ["F4 A10 J10", "G4 A8 J8"], "F4", 4,
         "Destroyer: hit in turns 1 and 2. It only fits at F4–G4."),
        ("salvo", ["F4 A10 J10", "G4 A8 J8"], "A10", None,
         "Turn 1 had 1 hit, at F4. So the rest missed."),
        ("salvo", ["F4 A10 J10", "G4 A8 J8"], "H5", None,
         "This is beside the boat at F4–G4 (Destroyer). Boats never touch."),
        ("salvo", ["C5 A10 J10", "C6 A8 E2"], "J10", None,
         "Turn 1 hit only one boat (Cruiser), which cannot lie here."),
        ("lake", ["F4", "G4"], "E3", None, "This is beside a wreck, and boats never touch."),
        ("lake", ["C6"], "B5", None, "This is at a corner of the boat at C6. Boats never touch."),
        ("boxed", ["A9", "B10"], "A10", None,
         "This gap is too small. Each boat still to find needs 2 squares or more."),
        ("fog", ["C5", "C4", "B5", "D5"], "C6", None,
         "The boat at C5 has no room unless it goes through here."),
    ],
)  # fmt: skip
def test_each_square_gets_its_simplest_reason(preset, volleys, square, boat, reason):
    found = finding_at(chart_after(PRESETS[preset], *volleys), square)
    assert (found.boat, say(found.reason)) == (boat, reason)


def test_a_boat_that_is_sunk_but_not_located_needs_no_gap():
    chart = chart_after(SALVO, "F4 J9 C3", "G4 J10 C2", "A8 B9 B10")
    assert (
        4 in chart.sunk
        and (certainty(chart, UNCOUNTED).places & table_of(chart.rules).of_boat[4]).bit_count() > 1
    )
    assert "needs 3 squares" in say(finding_at(chart, "A10").reason)


def test_a_located_boat_is_named_on_its_reported_hits_too():
    chart = chart_after(SALVO, "C5 C6 C7")
    assert {finding_at(chart, name).boat for name in ("C5", "C6", "C7")} == {2}
