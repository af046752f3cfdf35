from random import Random

import pytest

from app.engine.grid import squares_of
from app.engine.layout import checked_layout, read_layout_text
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.engine.shapes import pose_at
from app.engine.shuffle import shuffle
from app.web.pages.parts.editor import EditorForm, FleetEditor

RULES = Rules(width=6, height=6, fleet=(3, 2))
SHAPED = Rules(7, 7, (4, 4), shapes=("bendy", "xxx/x.."), islands=("G1",))
START = "A1,B1,C1;E4,E5"


def sent(editor, **fields):
    boats, grip = editor.layout.text(editor.rules.grid), editor.fields()["grip"]
    return FleetEditor.after_form(editor.rules, EditorForm(boats=boats, grip=grip, **fields))


def after(*steps):
    editor = FleetEditor(RULES, read_layout_text(RULES, START))
    for step in steps:
        editor = sent(editor, do="turn") if step == "turn" else sent(editor, square=step)
    return editor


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
    editor = after("C1", "D3")
    assert editor.layout.text(RULES.grid) == START
    assert RULES.grid.names_of(editor.refused) == ["B3", "C3", "D3"]
    assert editor.message == "Not there! Two boats would touch: Cruiser and Destroyer."


def test_turn_goes_to_the_nearest_place_that_has_room():
    rules, rng, moved_away = Rules(), Random(1), 0
    grid = rules.grid

    def middle(place):
        ends = [complex(*grid.position(square)) for square in squares_of(place)]
        return (ends[0] + ends[-1]) / 2

    for _ in range(100):
        layout, boat = shuffle(rules, rng), rng.randrange(len(rules.fleet))
        old = layout.boats[boat]
        turned = sent(FleetEditor(rules, layout, rng.choice(squares_of(old))), do="turn")
        new, taken = turned.layout.boats[boat], rules.berth(layout.occupied ^ old)
        free = [
            place
            for place in rules.places(boat)
            if grid.lies_down(place) != grid.lies_down(old) and not place & taken
        ]
        if not free:
            assert (turned.layout, turned.message[:25]) == (layout, "There is no room to turn ")
            continue
        assert new in free
        assert turned.boat == boat
        if not new & old:
            moved_away += 1
            assert abs(middle(new) - middle(old)) == min(abs(middle(p) - middle(old)) for p in free)
    assert moved_away > 5


def test_turn_says_so_where_the_lake_is_too_narrow():
    rules = Rules(width=6, height=4, fleet=(5,))
    editor = sent(FleetEditor(rules, read_layout_text(rules, "A1,B1,C1,D1,E1"), 0), do="turn")
    assert editor.message == "Not there! It is too long that way."


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(width=9, height=4, fleet=(7, 3, 1)), PRESETS["statki"], SHAPED]
)
def test_no_fiddling_makes_an_illegal_fleet_or_gets_lost_in_a_redirect(rules):
    rng, names = Random(4), rules.grid.names
    editor, seen = FleetEditor(rules, shuffle(rules, rng)), set()
    for _ in range(1500):
        tap = {"square": rng.choice(names)}
        drag = tap | {"dragged_from": rng.choice(names)}
        editor = sent(editor, **rng.choice([tap, drag, {"do": "turn"}, {"do": "flip"}]))
        seen.add(checked_layout(rules, editor.layout.boats))
        assert FleetEditor.resumed(rules, editor.layout, **editor.fields()) == editor
        assert editor.message
    assert len(seen) > 30


def shaped_after(*steps):
    editor = FleetEditor(SHAPED, read_layout_text(SHAPED, "A1,B1,C1,D1;B5,C5,D5,B6"))
    for step in steps:
        fields = step if isinstance(step, dict) else {"do" if step.islower() else "square": step}
        editor = sent(editor, **fields)
    return editor


@pytest.mark.parametrize(
    ("steps", "boats"),
    [
        (["D1", "B2"], "A1,B1,C1,B2;B5,C5,D5,B6"),  # the end goes there
        (["D1", "D2"], "B1,C1,D1,D2;B5,C5,D5,B6"),  # or leads, and the rest follows
        (["D1", "D2", "C2"], "B1,C1,D1,C2;B5,C5,D5,B6"),
        (["D1", "E3"], "B3,C3,D3,E3;B5,C5,D5,B6"),  # further off, the whole boat moves
        (["B1", "B2"], "A2,B2,C2,D2;B5,C5,D5,B6"),  # and so it does when held by the middle
        (["B1", "A1", "A2"], "A1,B1,C1,A2;B5,C5,D5,B6"),  # a tap on it takes hold there
        (
            [{"dragged_from": "D1", "square": "D3", "bent_to": "D3-D2-D1-C1"}],
            "C1,D1,D2,D3;B5,C5,D5,B6",
        ),
        (
            [{"dragged_from": "D1", "square": "D3", "bent_to": "D3-D1-C1-B1"}],
            "A1,B1,C1,D1;B5,C5,D5,B6",
        ),
        (["C5", "turn"], "A1,B1,C1,D1;B4,C4,C5,C6"),
        (["C5", "flip"], "A1,B1,C1,D1;B5,C5,D5,D6"),
        (["C5", "turn", "turn", "turn", "turn"], "A1,B1,C1,D1;B5,C5,D5,B6"),
        (["B5", "G7"], "A1,B1,C1,D1;E6,F6,G6,E7"),
    ],
)
def test_shaped_boats_bend_turn_and_flip(steps, boats):
    assert shaped_after(*steps).layout.text(SHAPED.grid) == boats


def test_dots_mark_just_the_bends_that_are_allowed():
    editor = shaped_after("B1", "D1", "D2", "D3")
    assert editor.layout.text(SHAPED.grid).startswith("C1,D1,D2,D3")
    dots = {SHAPED.grid.names[square] for square in editor.lake.writing}
    assert dots == {"B1", "E1", "C2", "E2", "C3", "E3"}  # D4 would touch the other boat
    assert sent(editor, square="D4").message.startswith("Not there! Two boats would touch")


def test_a_boat_is_kept_off_the_islands():
    editor = shaped_after("B1", "E1")
    assert editor.message == "Not there! Battleship: it would lie on the island at G1."


def test_every_pose_of_a_bendy_boat_can_be_reached_by_taps():
    rules = Rules(7, 7, (5,), shapes=("bendy",))
    editor, rng = FleetEditor(rules, read_layout_text(rules, "B4,C4,D4,E4,F4")), Random(1)
    poses = set()
    for _ in range(1500):
        held = FleetEditor(rules, editor.layout, rng.choice(squares_of(editor.layout.occupied)))
        if dots := list(held.lake.writing):
            editor = sent(held, square=rules.grid.names[rng.choice(dots)])
            poses.add(pose_at(rules.grid, editor.layout.occupied))
    assert len(poses) == 63
