"""Several players on one device."""

import re

import pytest

from tests.pages.devices import link
from tests.pages.visitor import Visitor, field, form_on, words
from tests.pages.voyage import as_master_advises, begin, stars_on_the_map


def become(visitor, sailor):
    return visitor.post("/sailors", data={"sailor": sailor})


def crew(visitor):
    return re.findall(r'name="sailor" value="(\w+)"', visitor.get("/new").text)


def test_those_who_add_none_see_none(ann):
    assert "sailor" not in ann.get("/new").text.replace("/sailors", "").split("</nav>", 1)[1]
    assert not crew(ann)


def test_each_sailor_has_their_own_games_voyage_and_rules(ann):
    parents_game = ann.start("salvo", "master").url.path
    assert field(become(ann, "fox"), "rules") == "lake"
    ann.get("/new?rules=little-pond")
    as_master_advises(ann, begin(ann, 1))
    assert ann.get(parents_game).status_code == 404 and stars_on_the_map(ann)[1]
    assert field(become(ann, "bear"), "rules") == "salvo"
    assert ann.get(parents_game).is_success and not stars_on_the_map(ann)[1]
    assert field(become(ann, "fox"), "rules") == "little-pond"


def test_there_are_four_at_most_and_a_double_tap_adds_one(ann):
    for sailor in "fox", "fox", "owl", "cat":
        become(ann, sailor).raise_for_status()
    refused = become(ann, "rabbit")
    assert "four sailors already" in words(refused) and refused.status_code == 409
    assert become(ann, "<b>").status_code == 409
    assert crew(ann) == ["bear", "fox", "owl", "cat"]


@pytest.mark.parametrize("action", ["/devices/erase", "/devices/forget"])
def test_removing_one_leaves_the_others_whole(ann, action):
    parents_game = ann.start().url.path
    become(ann, "fox"), ann.start()
    assert " is playing. Change sailor" not in ann.post(action).text
    become(ann, "bear")
    assert ann.get(parents_game).is_success and not crew(ann)


def test_whoever_plays_on_after_a_removal_is_kept_too(ann):
    ann.start(), become(ann, "owl")
    ann.post("/devices/forget")
    later_game = ann.start().url.path
    become(ann, "bear"), become(ann, "fox")
    assert ann.get(later_game).is_success


def test_a_sailor_links_to_another_device_alone(site, ann):
    parents_game = ann.start().url.path
    become(ann, "fox")
    childs_game = ann.start().url.path
    with Visitor(site.url) as tablet:
        link(tablet, ann)
        assert tablet.get(childs_game).is_success and tablet.get(parents_game).status_code == 404
    become(ann, "bear")
    assert ann.get(parents_game).is_success and crew(ann) == ["bear", "fox"]


def test_a_late_answer_to_an_old_tab_loses_no_sailor(ann):
    ann.start()
    parent = ann.secret
    become(ann, "fox")
    childs_game = ann.start().url.path
    ann.cookies.set("sea_battle_player", parent, domain="127.0.0.1")
    become(ann, "fox")
    assert ann.get(childs_game).is_success


@pytest.mark.parametrize("action", ["/devices/erase", "/devices/forget", "/record/erase"])
def test_a_question_names_its_sailor_and_does_nothing_to_another(ann, action):
    ann.post(f"{(parents_game := ann.start().url.path)}/resign")
    become(ann, "fox")
    asked = ann.get(action.rsplit("/", 1)[0])
    assert "This is for the sailor Fox." in words(asked)
    become(ann, "bear")
    refused = ann.post(action, data=form_on(asked, action))
    assert refused.status_code == 409 and ann.get(parents_game).is_success
    become(ann, "fox")
    assert ann.post(action, data=form_on(asked, action)).is_success


def test_another_sailors_game_offers_to_change_and_goes_on_to_it(ann):
    game = ann.start().url.path
    become(ann, "fox")
    missing = ann.get(game)
    assert "another sailor’s game" in words(missing)
    changed = ann.post("/sailors", data={"sailor": "bear", "game": field(missing, "game")})
    assert changed.url.path == game and changed.is_success
