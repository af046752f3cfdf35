from random import Random

import pytest

from app.engine.layout import checked_layout, read_layout_text
from app.engine.rules import Rules
from app.engine.shuffle import shuffle
from app.web.pages.dock import Dock

RULES = Rules(width=6, height=6, fleet=(3, 2))
START = "A1,B1,C1;E4,E5"


def after(*steps):
    dock = Dock(RULES, read_layout_text(RULES, START))
    for step in steps:
        dock = dock.after({"do": "turn"} if step == "turn" else {"square": step})
    return dock


@pytest.mark.parametrize(
    ("steps", "boats"),
    [
        (["B1", "B3"], "A3,B3,C3;E4,E5"),
        (["A1", "F1"], "D1,E1,F1;E4,E5"),  # nudged back inside the shore
        (["A1", "turn"], "A1,A2,A3;E4,E5"),
        (["A1", "E5", "A6"], "A1,B1,C1;A5,A6"),  # tapping another boat picks that one up
        (["A1", "A1", "A3"], START),  # a second tap puts it down
        (["C3", "turn"], START),
    ],
)
def test_boats_move_and_turn(steps, boats):
    assert after(*steps).layout.text(RULES.grid) == boats


def test_an_illegal_place_is_shown_and_changes_nothing():
    dock = after("C1", "D3")
    assert dock.layout.text(RULES.grid) == START
    assert RULES.grid.names_of(dock.refused) == ["B3", "C3", "D3"]
    assert dock.message == "Not there! The Cruiser and the Destroyer would touch."


@pytest.mark.parametrize("rules", [Rules(), Rules(width=9, height=4, fleet=(7, 3, 1))])
def test_no_fiddling_makes_an_illegal_fleet_or_gets_lost_in_a_redirect(rules):
    rng, names = Random(4), rules.grid.names
    dock, seen = Dock(rules, shuffle(rules, rng)), set()
    for _ in range(1500):
        tap = {"square": rng.choice(names)}
        drag = tap | {"dragged_from": rng.choice(names)}
        dock = dock.after(rng.choice([tap, drag, {"do": "turn"}]))
        seen.add(checked_layout(rules, dock.layout.boats))
        assert Dock.resumed(rules, dock.layout, dock.fields()) == dock
        assert dock.message
    assert len(seen) > 30
