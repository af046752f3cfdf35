from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.engine import PRESETS, Chart, Malformed, Rules, mask_of
from app.engine.errors import ImpossibleRules
from app.engine.fitting import fit
from app.engine.game import Game
from app.engine.layout import read_layout_text
from app.engine.notation import read_volleys, report_of, volley_of, write_volleys
from app.engine.shapes import Shape
from app.engine.shuffle import shuffle
from app.engine.symmetry import symmetries
from app.i18n.boats import boat_names
from tests.engine import paper
from tests.solver.charts import examples, random_chart, shaped_rules
from tests.support.services import refused_saying


@pytest.mark.parametrize(("size", "fixed_polyominoes"), [(1, 1), (2, 2), (3, 6), (4, 19), (5, 63)])
def test_a_bendy_boat_has_the_known_number_of_poses(size, fixed_polyominoes):
    assert len(set(Shape.bendy(size).poses)) == len(Shape.bendy(size).poses) == fixed_polyominoes


@examples(60)
@given(shaped_rules(7, 3, 5))
def test_each_place_is_listed_once_and_they_are_those_on_paper(rules):
    for boat, kind in enumerate(paper.kinds(rules)):
        listed = [paper.cells_of(rules.grid.names_of(place)) for place in rules.places(boat)]
        assert sorted(listed, key=sorted) == paper.places(rules, *kind)


@examples(60)
@given(shaped_rules(5, 1, 4), st.integers(0, 2**32))
def test_squares_are_a_place_exactly_when_they_are_one_on_paper(rules, seed):
    rng, on_paper = Random(seed), set(paper.places(rules, *paper.kinds(rules)[0]))
    shifted = [place << 1 for place in rules.places(0)]  # some wrap round the shore
    scattered = [mask_of(rng.sample(range(rules.grid.size), rules.fleet[0])) for _ in range(50)]
    for squares in (0, *shifted, *scattered):
        squares &= rules.grid.everywhere
        is_on_paper = paper.cells_of(rules.grid.names_of(squares)) in on_paper
        assert rules.is_place(0, squares) == is_on_paper


@pytest.mark.parametrize(
    "typed", ["XXX/X..", " x x x / x . . ", "xxx/x", "xxx\nx..", "xxx/\r\nx..", "..../.xxx/.x../"]
)
def test_case_spaces_and_spare_gaps_in_a_picture_do_not_matter(typed):
    assert Rules(fleet=(4,), shapes=(typed,)) == Rules(fleet=(4,), shapes=("xxx/x..",))


def test_rules_that_say_nothing_new_are_the_old_ones_and_are_stored_as_before():
    plain = Rules.from_axes(shapes=[" Straight"] * 5, islands=[])
    assert plain == PRESETS["lake"] and not {"shapes", "islands"} & plain.axes().keys()
    assert Rules(fleet=(3, 2), shapes=("x/x/x", "bendy")).all_straight


def test_islands_are_read_as_squares_are_typed():
    assert Rules.from_axes(islands=["c 3", "A1", "C3", "2b"]).islands == ("A1", "B2", "C3")


@pytest.mark.parametrize(
    ("axes", "said"),
    [
        ({"shapes": ["xx.xx", "straight"]}, "Battleship: its squares must all join"),
        ({"shapes": ["x.x/.../x.x", "straight"]}, "Battleship: its squares must all join"),
        ({"fleet": [3, 6], "shapes": ["bendy", "xxxxxx"]}, "Steamer: its picture must fit in 5×5"),
        ({"shapes": ["bendy", "xx/xx"]}, "Cruiser: the fleet gives its size as 3, but .* as 4"),
        ({"fleet": [6], "shapes": ["bendy"]}, "Steamer: a bendy boat can be up to 5"),
        ({"shapes": ["bendy", "round"]}, "Cruiser: a shape is straight, bendy, or a picture"),
        ({"shapes": ["bendy", ""]}, "Cruiser: a shape is"),
        ({"shapes": ["bendy"]}, "Give one shape for each boat. Boats: 2. Shapes: 1"),
        ({"islands": ["K1"]}, "K1 is outside the lake"),
        ({"islands": ["north"]}, "'north' is not a square"),
        ({"islands": [f"{c}{r}" for c in "ABC" for r in range(1, 10)]}, "25 here, not 27"),
        ({"width": 4, "height": 4, "islands": ["A1", "B2", "C3", "D4"]}, "Battleship: .* no place"),
        (
            {"width": 4, "height": 4, "fleet": [5], "shapes": ["x.x.x/.x.x."]},
            "Carrier: .* no place",
        ),
        (
            {"width": 4, "height": 4, "fleet": [3] * 3, "shapes": [".x./x.x"] * 3},
            "does not fit.*first with no room is: Seaplane [23]",
        ),
    ],
)
def test_a_refusal_names_the_boat_or_the_square(axes, said):
    with refused_saying(ImpossibleRules, said):
        fit(Rules.from_axes(**{"fleet": [4, 3]} | axes))


RULES = Rules(6, 6, (3, 3), shapes=("bendy", ".x./x.x"), islands=("F1",))


@pytest.mark.parametrize(
    ("boats", "said"),
    [
        ("A1,B2,C1;E5,D6,F6", "Cruiser: it needs squares that join by their sides, 3 in all"),
        ("A1,B1,B2;D6,E6,F6", "Seaplane: it needs the shape"),
        ("E1,F1,E2;B5,A6,C6", "Cruiser: it would lie on the island at F1"),
        ("A1,A2,B1;C3,B4,D4", None),
        ("A1,A2,B2;C3,B4,D4", "Two boats would touch"),
    ],
)
def test_a_layout_is_checked_against_shapes_and_islands(boats, said):
    if said is None:
        assert read_layout_text(RULES, boats).occupied.bit_count() == 6
        return
    with refused_saying(Malformed, said):
        read_layout_text(RULES, boats)


def test_an_island_cannot_be_fired_at():
    game = Game.new_solo(RULES, shuffle(RULES, Random(1))).start(0).start(1)
    with refused_saying(Malformed, "An island cannot be fired at: F1"):
        game.fire(0, [RULES.grid.parse("F1")])


def test_a_lake_is_turned_only_in_ways_that_keep_its_islands():
    def ways(*islands):
        rules = replace(RULES, islands=islands)
        return len(symmetries(rules.grid, rules.land))

    assert [ways(), ways("A1"), ways("B1"), ways("A1", "F6"), ways("A3", "A4")] == [8, 2, 1, 4, 2]


def test_seaplanes_have_names_of_their_own():
    rules = Rules(fleet=(3, 3, 3, 3), shapes=(".x./x.x", "straight", "x./.x/x.", "bendy"))
    assert boat_names(rules.boats) == ("Seaplane", "Cruiser", "Seaplane 2", "Submarine")


@examples(80)
@given(shaped_rules(7, 4, 5), st.integers(0, 2**32))
def test_a_whole_game_comes_back_from_its_notation(rules, seed):
    played, chart = random_chart(rules, rules.grid.size, seed), Chart(rules)
    text = write_volleys(rules.grid, [volley_of(rules, report) for report in played.reports])
    for volley in read_volleys(rules, text):
        chart = chart.after(report_of(chart, volley))
    assert chart == played
