from contextlib import suppress
from itertools import product

import pytest

from app.engine.errors import ImpossibleRules
from app.engine.rules import SINKING_RULES, Rules
from app.web.pages.house_rules import form_for, read_fleet, read_house_rules
from app.web.pages.rule_codes import code_of, rules_from
from tests.pages.visitor import field, words

HOUSE = {"set": "house", **form_for(Rules())}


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
        assert read_house_rules(form_for(rules)) == rules


@pytest.mark.parametrize(
    "typed",
    [
        "5 4 3 3 2",
        "5,4,3,3,2",
        "2; 3; 3; 4; 5",
        " 5, 4, 3, 3 and 2. ",
        "[5-4-3-3-2]",
        "\uff15\uff0c\uff14\uff0c\uff13\uff0c\uff13\uff0c\uff12",  # a Chinese keyboard's wide forms
    ],
)
def test_a_fleet_is_read_as_people_type_it(typed):
    assert read_fleet(typed) == [5, 4, 3, 3, 2]


@pytest.mark.parametrize(
    ("typed", "beside"),
    [
        ({"fleet": "9 9 9 9 9 9 9"}, "fleet"),
        ({"fleet": "<b>five</b>"}, "fleet"),
        ({"fleet": "11"}, "fleet"),
        ({"fleet": ""}, "fleet"),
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
        assert field(page, name) == form[name]
    assert "<b>five" not in page.text


def test_the_choice_is_remembered(visitor):
    visitor.post("/rules", data=HOUSE | {"width": "7", "fleet": "2 3", "first": "coin"})
    page = visitor.get("/")
    assert rules_from(field(page, "rules")) == Rules(width=7, fleet=(3, 2))
    assert field(page, "first") == "coin"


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
