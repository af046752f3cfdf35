from itertools import product

import pytest

from app.engine.errors import Malformed
from app.engine.layout import read_layout, read_layout_text
from app.engine.rules import Rules
from tests.engine import paper
from tests.support.services import refused_saying


def accepts(rules, boats):
    try:
        read_layout(rules, [[paper.name(cell) for cell in boat] for boat in boats])
    except Malformed:
        return False
    return True


@pytest.mark.parametrize("touching", [False, True])
def test_exactly_the_legal_layouts_are_accepted(touching):
    rules = Rules(5, 4, (3, 2), touching)
    tried = product(paper.places(rules, 3), paper.places(rules, 2))
    assert {boats for boats in tried if accepts(rules, boats)} == set(paper.layouts(rules))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A1,B1,C1", "has 2 boats, not 1"),
        ("A1,B1;A3,B3,C3", "Cruiser: it needs 3 squares"),
        ("A1,B1,B2;A4,B4", "straight line"),
        ("A1,B1,D1;A4,B4", "straight line"),
        ("D1,E1,A2;A4,B4", "straight line"),
        ("A1,B1,B1;A4,B4", "same square twice"),
        ("A1,B1,C1;C1,C2", "would overlap: Cruiser and Destroyer"),
        ("A1,B1,C1;D2,D3", "would touch: Cruiser and Destroyer"),
    ],
)
def test_an_illegal_layout_is_refused_with_the_reason(text, reason):
    with refused_saying(Malformed, reason):
        read_layout_text(Rules(5, 4, (3, 2)), text)


def test_a_layout_is_written_in_fleet_order_and_top_left_first():
    rules = Rules(5, 4, (2, 3))
    assert read_layout_text(rules, "e4,e3;c1,a1,b1").text(rules.grid) == "E3,E4;A1,B1,C1"
