"""Shapes and islands on the pages, and where they meet other features."""

import re
from itertools import product

import pytest
from hypothesis import given

from app.engine import PRESETS, Malformed, Rules
from app.engine.shapes import Shape
from app.web.pages.parts.codes import LONGEST_CODE, code_of, rules_from
from app.web.pages.parts.explaining import tips_for
from app.web.pages.parts.outlines import Craft
from app.web.pages.rules.house import HouseForm, fields_for
from tests.engine import paper
from tests.pages.rooms import open_room, start_round
from tests.pages.visitor import Visitor, field, words
from tests.solver.charts import PICTURES, examples, shaped_rules

FORM = {"set": "house", "width": 8, "height": 8, "fleet": "4 2", "shots": 1, "sinking": "named"}


@examples(60)
@given(shaped_rules(9, 5, 5))
def test_rules_come_back_from_their_code_and_from_the_form(rules):
    assert rules_from(code_of(rules)) == rules
    filled = HouseForm.model_validate(fields_for(rules)).house_rules()
    assert (sorted(filled.boats), filled.islands) == (sorted(rules.boats), rules.islands)


@pytest.mark.parametrize("preset", ["islands", "statki", "batalha-naval"])
def test_the_form_can_make_each_preset(preset):
    assert HouseForm.model_validate(fields_for(PRESETS[preset])).house_rules() == PRESETS[preset]


def test_the_longest_rules_fit_a_link_and_one_that_is_cut_within_them_names_no_rules():
    islands = [f"{column}{row}" for column, row in product("KLMNOPQRST", range(11, 21))]
    shape = "xxx../...x./xxxxx/x..../....."
    rules = Rules(
        20, 20, (10,) * 15, True, shapes=(shape.replace(".....", ""),) * 15, islands=tuple(islands)
    )
    code = code_of(rules)
    assert len(code) + 15 * 6 + len("_afloat_announced_pooled_names") <= LONGEST_CODE
    for cut in range(1, code.index("_1_") + 3):
        with pytest.raises(Malformed):
            rules_from(code[:cut])


def test_a_boat_is_drawn_marked_bendy_and_islands_are_tapped_without_a_script(ann):
    form = FORM | {"bendy": "4", "islands": ["C3", "D3"], "drawn": [6, 12, 16]}
    added = ann.post("/rules", data=form | {"show": "add"})
    assert (field(added, "pictures"), field(added, "picture_counts")) == (".x./x.x", "1")
    assert not re.search(r'name="drawn"[^>]*checked', added.text)
    chosen = ann.post("/rules", data=form | {"pictures": ".x./x.x", "picture_counts": "1"})
    assert field(chosen, "rules") == "8x8-c3-d3_4b-3oxo.xox-3oxo.xox-2_1_named"


def test_a_drawing_that_is_no_boat_is_refused_and_stays_on_the_grid(ann):
    page = ann.post("/rules", data=FORM | {"drawn": [0, 2], "show": "add"})
    assert page.status_code == 422 and "all joined by sides or corners" in words(page)
    assert re.findall(r'name="drawn" value="(\d+)"[^>]*checked', page.text) == ["0", "2"]


@pytest.mark.parametrize(("language", "first"), [("pl", "statki"), ("pt-BR", "batalha-naval")])
def test_a_countrys_own_rules_are_offered_first(ann, language, first):
    assert field(ann.get("/rules", headers={"Accept-Language": language}), "set") == first


@pytest.mark.parametrize("rules", ["islands", "8x8-c3_3-2_2_named_pooled_names"])
def test_an_island_is_marked_and_a_tap_on_it_costs_nothing(ann, rules):
    page = ann.start(rules)
    [island] = re.findall(r'<button id="theirs-C3"[^>]*>', page.text)
    assert 'aria-disabled="true"' in island and 'aria-label="C3, island"' in island
    answer = ann.tap(page.url.path, field(page, "version"), square="C3")
    assert "That’s an island" in words(answer) and not ann.view(page.url.path)["your_volleys"]


def test_the_board_asks_which_boat_sank_when_two_could_lie_there(ann):
    page = ann.get("/board", params={"rules": "6x6_3b-3_1_revealed", "shots": "A1h_B1h_C1s"})
    assert "A1–C1 (Cruiser)" in words(page) and "A1–C1 (Submarine)" in words(page)
    bent = ann.get("/board", params={"rules": "6x6_3b-3_1_revealed", "shots": "A1h_B1h_B2s"})
    assert 'data-boat="A1 B1 B2"' in bent.text


@pytest.mark.parametrize(("islands", "copies"), [("-b1", 1), ("-a1", 2)])
def test_a_race_turns_the_lake_only_in_ways_that_keep_its_islands(site, ann, islands, copies):
    room = open_room(ann, rules=f"6x6{islands}_5xxxx.xooo-3b-2_1_named")
    pupils = [Visitor(site.url) for _ in range(8)]
    for pupil in pupils:
        pupil.post(room)
    start_round(ann, room)
    paths = [pupil.get(room).url.path for pupil in pupils]
    ids = [path.rpartition("/")[2] for path in paths]
    fleets = {site.call(site.service._cache.get(id)).game.layouts[1] for id in ids}
    land = rules_from(f"6x6{islands}_2_1_named").land
    assert len(fleets) == copies and not any(fleet.occupied & land for fleet in fleets)
    for pupil in pupils:
        pupil.close()


@examples(80)
@given(shaped_rules(7, 3, 5))
def test_each_tip_is_true_of_every_place(rules):
    places = [place for kind in paper.kinds(rules) for place in paper.places(rules, *kind)]
    longer, tips = [place for place in places if len(place) > 1], tips_for(rules)
    if "checkerboard" in tips:
        assert all(len({(x + y) % 2 for x, y in place}) == 2 for place in places)
    if "neighbours" in tips:
        assert all(1 in (len(set(axis)) for axis in zip(*place, strict=True)) for place in longer)
    if "bends" in tips:
        for place, (x, y) in ((each, cell) for each in longer for cell in each):
            assert place & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}


def test_every_shape_is_one_hull_with_a_fitting_on_each_square():
    drawn = [Rules(fleet=(n,), shapes=(p,)).boats[0] for n in PICTURES for p in PICTURES[n]]
    for pose in (pose for shape in (*drawn, Shape.bendy(5)) for pose in shape.poses):
        craft = Craft.of(pose)
        assert {(at.x // 40, at.y // 40) for at in craft.fittings()} == set(pose)
        has_a_hole = pose == ((1, 0), (0, 1), (2, 1), (1, 2))
        assert craft.outline().count("M") == 1 + has_a_hole
