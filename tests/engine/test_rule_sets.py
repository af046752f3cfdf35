import pytest

from app.engine.errors import ImpossibleRules
from app.engine.presets import PRESETS
from app.engine.rules import BOAT_LENGTHS, Rules
from app.engine.shapes import Shape
from app.i18n.boats import boat_names

USUAL = (5, 4, 3, 3, 2)
CLASSIC = (False, 1, True, False, False, "revealed")
SIZES = {"batalha-naval": (15, 15), "little-pond": (6, 6)}
# fleet, touching, shots, again_on_hit, pooled, name_hits, sinking
TABLE = {
    "lake": (USUAL, False, 1, True, False, False, "revealed"),
    "boxed": (USUAL, True, 1, False, False, False, "named"),
    "paper": (USUAL, False, 1, False, False, True, "named"),
    "fog": (USUAL, False, 1, False, False, False, "silent"),
    "small-boats": ((4, 3, 3, 2, 2, 2, 1, 1, 1, 1), False, 1, True, False, False, "revealed"),
    "little-pond": ((3, 2, 2), False, 1, True, False, False, "revealed"),
    "ten-boats": ((5, 4, 4, 3, 3, 3, 2, 2, 2, 2), False, 1, True, False, False, "revealed"),
    "salvo": (USUAL, False, 3, False, True, True, "named"),
    "salvo-afloat": (USUAL, False, "afloat", False, True, True, "named"),
    "salvo-1950": ((5, 4, 3, 2), True, 3, False, True, True, "named"),
    "islands": (USUAL, *CLASSIC, ("H2", "C3", "D3", "C4", "G6", "H6", "G7", "H7", "B8", "E9")),
    "statki": ((5, 4, 3, 3, 2, 2, 1, 1), *CLASSIC, ("bendy",) * 4 + ("straight",) * 4),
    "batalha-naval": (
        (5, 4, 4, 3, 3, 3, 3, 3, 2, 2, 2, 1, 1, 1, 1),
        *CLASSIC,
        ("straight",) * 3 + (".x./x.x",) * 5 + ("straight",) * 7,
    ),
}


def test_the_presets():
    assert {name: tuple(rules.axes().values()) for name, rules in PRESETS.items()} == {
        name: (*SIZES.get(name, (10, 10)), *axes) for name, axes in TABLE.items()
    }


@pytest.mark.parametrize(
    ("axes", "at_fault"),
    [
        ({"width": 3}, "width"),
        ({"height": 21}, "height"),
        ({"fleet": []}, "fleet"),
        ({"fleet": [1] * 16}, "fleet"),
        ({"fleet": [0]}, "fleet"),
        ({"fleet": [11], "width": 20}, "fleet"),
        ({"width": 4, "height": 4}, "fleet"),
        ({"shots": 0}, "shots"),
        ({"shots": 11}, "shots"),
        ({"shots": 2, "again_on_hit": True}, "again_on_hit"),
        ({"shots": "afloat", "again_on_hit": True}, "again_on_hit"),
        ({"shots": "afloat", "sinking": "silent"}, "sinking"),
        ({"shots": 3, "pooled": True, "sinking": "revealed"}, "sinking"),
    ],
)
def test_impossible_rules_name_the_axis_at_fault(axes, at_fault):
    with pytest.raises(ImpossibleRules) as refusal:
        Rules.from_axes(**axes)
    assert refusal.value.axis == at_fault


def test_one_pooled_shot_is_simply_not_pooled():
    assert Rules.from_axes(pooled=True) == PRESETS["lake"]


def test_axes_left_out_agree_with_those_given():
    assert Rules.from_axes(shots=3, pooled=True, name_hits=True) == PRESETS["salvo"]


def test_the_usual_five_have_their_usual_names():
    assert boat_names(Rules().boats) == (
        "Carrier",
        "Battleship",
        "Cruiser",
        "Submarine",
        "Destroyer",
    )


def test_no_two_boats_share_a_name():
    names = [name for length in BOAT_LENGTHS for name in boat_names((Shape(length),) * 15)]
    assert len(set(names)) == len(names) == 150
