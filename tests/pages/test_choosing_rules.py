import re
from contextlib import suppress
from html import unescape
from itertools import product

import pytest

from app.engine.errors import ImpossibleRules
from app.engine.rules import SINKING_RULES, Rules
from app.web.pages.core.fleets import read_fleet
from app.web.pages.parts.codes import code_of, rules_from
from app.web.pages.rules.house import HouseForm, fields_for
from tests.pages.visitor import HTMX, Visitor, field, words

HOUSE = {"set": "house", **fields_for(Rules())}


def every_way_of_playing():
    switches = ("touching", "again_on_hit", "pooled", "name_hits")
    settings = product([1, 4, "afloat"], SINKING_RULES, *[(False, True)] * len(switches))
    for shots, sinking, *ticks in settings:
        axes = dict(zip(switches, ticks, strict=True))
        with suppress(ImpossibleRules):
            yield Rules(width=12, height=7, fleet=(10, 2, 1), shots=shots, sinking=sinking, **axes)


def test_links_and_the_form_both_keep_every_axis():
    ways = set(every_way_of_playing())
    assert len(ways) == 80  # 32 with one shot, 28 with four and 20 with one for each boat afloat
    for rules in ways:
        assert rules_from(code_of(rules)) == rules
        assert HouseForm(**fields_for(rules)).house_rules() == rules


WAYS_TO_TYPE_A_FLEET = (
    "5 4 3 3 2",
    "5,4,3,3,2",
    "2; 3; 3; 4; 5",
    " 5, 4, 3, 3 and 2. ",
    "[5-4-3-3-2]",
    "5.4.3.3.2",
    "2,5,4,3,3",
    "1x5 1x4 2x3 1x2",
    "5, 4, 2 × 3, 2",
    "5 4 2*3 2",
    "5 4 2\u04253 2",  # a Russian keyboard's X
    "\uff15\uff0c\uff14\uff0c\uff13\uff0c\uff13\uff0c\uff12",  # a Chinese keyboard's wide forms
)


@pytest.mark.parametrize("typed", WAYS_TO_TYPE_A_FLEET)
def test_a_fleet_is_read_as_people_type_it(typed):
    assert read_fleet(typed) == [5, 4, 3, 3, 2]


def test_a_count_comes_before_its_length():
    assert read_fleet("1x5 2x4 3x3 4x2") == [5, 4, 4, 3, 3, 3, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("typed", "named"), [("2.5 3", "2.5"), ("4, 2.5.", "2.5"), ("2,5 3", "2,5")]
)
def test_a_fraction_is_named_as_the_fault(visitor, typed, named):
    page = visitor.post("/rules", data=HOUSE | {"fleet": typed})
    assert f"A boat cannot be {named} squares long" in words(page)


@pytest.mark.parametrize(
    ("typed", "beside"),
    [
        ({"fleet": "9 9 9 9 9 9 9"}, "fleet"),
        ({"fleet": "<b>five</b>"}, "fleet"),
        ({"fleet": "11"}, "fleet"),
        ({"fleet": "999999999x1"}, "fleet"),
        ({"counts": ["0"] * 10}, "fleet"),
        ({"counts": ["1.5"] + ["0"] * 9}, "fleet"),
        ({"width": "21"}, "width"),
        ({"height": "ten"}, "height"),
        ({"shots": "afloat", "sinking": "silent"}, "sinking"),
        ({"shots": "3", "pooled": "on", "sinking": "revealed"}, "sinking"),
    ],
)
def test_impossible_rules_are_refused_beside_the_field_keeping_what_was_typed(
    visitor, typed, beside
):
    form = HOUSE | typed
    page = visitor.post("/rules", data=form)
    assert page.status_code == 422
    assert f'id="{beside}-error"' in page.text
    assert page.text.count('class="error"') == 1
    for name in ("width", "height", "fleet"):
        assert field(page, name) == form.get(name, "")
    if "fleet" not in typed:  # or else the counters follow it
        assert re.findall(r'name="counts" value="(.*?)"', page.text) == form["counts"]
    assert page.request.method == "GET"  # so Back can return to it
    assert "<b>five" not in page.text


def test_the_choice_is_remembered(visitor):
    visitor.post("/rules", data=HOUSE | {"width": "7", "fleet": "2 3", "first": "coin"})
    page = visitor.get("/")
    assert rules_from(field(page, "rules")) == Rules(width=7, fleet=(3, 2))
    assert field(page, "first") == "coin"


def test_a_form_from_before_the_counters_still_works(visitor):
    form = {"width": "8", "height": "6", "fleet": "4 2", "shots": "2", "sinking": "named"}
    assert field(visitor.post("/rules", data=form), "rules") == "8x6_4-2_2_named"


def test_a_shared_link_keeps_who_fires_first_and_warns_that_it_is_local(visitor, server):
    page = visitor.post("/rules", data={"set": "fog", "first": "opponent", "show": "link"})
    assert "This link works only on this computer" in words(page)
    with Visitor(server.url) as friend:
        opened = friend.get(unescape(re.search(r'id="link" value="(.*?)"', page.text)[1]))
    assert (field(opened, "rules"), field(opened, "first")) == ("fog", "opponent")


def test_the_friend_form_comes_back_from_the_picker_as_it_was_left(visitor):
    form = {
        "rules": "fog",
        "where": "here",
        "name": "Zoë & <Al>",
        "other_name": "李",
        "first": "you",
    }
    picker = visitor.post("/friend", data=form | {"do": "more"})
    assert 'value="fog" checked' in picker.text
    carried = {name: field(picker, name) for name in ("for", "kept")}
    refused = visitor.post("/rules", data=HOUSE | carried | {"width": "3"})
    assert {name: field(refused, name) for name in carried} == carried
    page = visitor.post("/rules", data={"set": "salvo", **carried})
    assert (field(page, "name"), field(page, "other_name")) == (form["name"], form["other_name"])
    assert re.findall(r'"(\w+)" checked', page.text) == ["here", "salvo", "0", "you"]


def test_a_level_from_a_link_gives_way_to_a_later_choice(visitor):
    page = visitor.get("/new?rules=lake&level=medium")
    assert 'value="medium" checked' in page.text
    visitor.post("/new", data={"boats": field(page, "boats"), "level": "hard"}, headers=HTMX)
    assert 'value="hard" checked' in visitor.get(page.url).text


def test_a_link_can_bring_a_layout_which_a_shuffle_then_replaces(visitor):
    boats = "A1,B1,C1,D1,E1;A3,B3,C3,D3;A5,B5,C5;A7,B7,C7;A9,B9"
    page = visitor.get("/new", params={"rules": "lake", "boats": boats})
    assert field(page, "boats") == boats
    shuffled = field(visitor.post("/new", data={"do": "shuffle"}, headers=HTMX), "boats")
    assert field(visitor.get(page.url), "boats") == shuffled != boats


def test_a_shared_link_opens_its_rules_even_during_another_game(visitor):
    visitor.start("lake")
    assert field(visitor.get("/?rules=salvo"), "rules") == "salvo"


@pytest.mark.parametrize("path", ["/new", "/print"])
@pytest.mark.parametrize("code", ["10x10_5-4", "99x99_2_1_named", "4x4_4-4-4_1_named"])
def test_a_bad_link_says_so_and_is_not_remembered(visitor, path, code):
    page = visitor.get(path, params={"rules": code})
    assert page.status_code == 422
    assert "New game" in words(page)
    assert field(visitor.get("/"), "rules") == "lake"


def test_hop_can_fire_first(visitor):
    view = visitor.view(visitor.start(first="opponent").url.path)
    assert view["their_volleys"]
    assert (view["your_volleys"], view["turn"]) == ([], "you")
