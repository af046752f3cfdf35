import re
from html import unescape

import pytest

from app.engine.presets import PRESETS
from tests.coach.finished import POND_FLEET, friends_game, pond_game
from tests.pages.visitor import HTMX, Visitor, words
from tests.support.api import Seat

POND = "6x6_3-2-2_1_revealed_again"
TURN_ABOUT = {"width": 4, "height": 4, "fleet": [2], "again_on_hit": False}
SHUFFLE_CAVEAT = "The odds assume a shuffled fleet"


def when_ready(visitor, path, headers=None, **query):
    """Ask again for as long as the answer is only progress, as the page itself does."""
    waiting = 'id="played"' if path.endswith("comparison") else 'id="waiting"'
    while True:
        page = visitor.get(path, params=query, headers=headers).raise_for_status()
        if waiting not in page.text and "hx-redirect" not in page.headers:
            return page


def review_by(seat, server, part="", headers=None, **query):
    with Visitor(server.url, seat.token) as visitor:
        return when_ready(visitor, f"{seat.path}/review{part}", headers, **query)


def labels(page):
    return {
        label.split(",")[0]: label for label in re.findall(r'"img" aria-label="(.*?)"', page.text)
    }


@pytest.fixture(scope="module")
def pond(api):
    return pond_game(api)


def test_a_step_shows_the_lake_as_it_was_before_the_shot(pond, server):
    page = review_by(pond[0], server, shot=4)
    squares = labels(page)
    assert squares["E3"] == "E3, 0%, fired here"
    assert squares["D4"] == "D4, miss"
    assert squares["F3"].endswith("sunk")
    assert re.match(r"B1, \d+%", squares["B1"])
    assert sum(label.endswith("suggested") for label in squares.values()) == 1
    assert "Shot 4 of 9: E3. Miss" in words(page)
    assert "E3 was beside a wreck, so it had to be water." in words(page)


def test_luck_on_the_page_agrees_with_the_api(pond, server, api):
    host = pond[0]
    volleys = api.get(f"{host.path}/review", headers=host.headers).json()["volleys"]
    deserved = sum(volley["shots"][0]["chance"] for volley in volleys)
    said = words(review_by(host, server))
    assert f"Hits got: 7 Hits deserved: {deserved:.1f}" in said
    assert f"+{7 - deserved:.1f} hits Luck: Very lucky" in said


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"shot": 2, "move": "on"}, 3),
        ({"shot": 1, "move": "back"}, 1),
        ({"shot": 9, "move": "on"}, 9),
        ({"shot": "9" * 30, "move": "<i>", "side": "²"}, 1),
        ({"shot": -4}, 1),
    ],
)
def test_any_step_asked_for_is_within_the_game(pond, server, query, shown):
    assert f"Shot {shown} of 9" in words(review_by(pond[0], server, **query))


def test_a_step_alone_is_the_same_lake_without_the_page(pond, server):
    page = review_by(pond[0], server, shot=4)
    step = review_by(pond[0], server, "/step", HTMX, shot=4)
    assert step.text.strip() in page.text
    assert "E3, 0%, fired here" in step.text
    assert review_by(pond[0], server, "/step", shot=4).url.path == page.url.path


def test_switching_sides_shows_what_the_other_player_sees(pond, server):
    host, guest = pond
    theirs = review_by(host, server, side="opponent", shot=3)
    assert labels(theirs) == labels(review_by(guest, server, shot=3))
    assert labels(theirs) != labels(review_by(host, server, shot=3))
    assert "Your friend’s shots" in words(theirs)


def test_trial_games_compare_shooting_and_hiding(pond, server):
    said = words(review_by(pond[0], server, "/comparison", HTMX))
    assert 7 <= int(re.search(r"the same fleet in about (\d+) shots", said)[1]) <= 30
    assert re.search(r"You 9 Master \d+ .* average .* Your fleet \d+ The average shuffle \d+", said)


@pytest.mark.parametrize(
    ("opponent", "side", "warned"),
    [("hard", "you", False), ("master", "you", True), ("hard", "opponent", True)],
)
def test_the_odds_carry_a_caveat_unless_the_fleet_was_shuffled(api, server, opponent, side, warned):
    seat = Seat.in_battle(api, opponent=opponent, rules=TURN_ABOUT)
    seat.fire_next(seat.view())
    seat.do("resign")
    assert (SHUFFLE_CAVEAT in words(review_by(seat, server, side=side))) == warned


def test_the_odds_carry_the_caveat_between_friends(pond, server):
    assert SHUFFLE_CAVEAT in words(review_by(pond[0], server))


@pytest.mark.parametrize(
    "rules",
    [
        *(rules.axes() for rules in PRESETS.values()),
        {"width": 4, "height": 4, "fleet": [3, 2], "shots": 4},
        {"width": 20, "height": 20, "fleet": [10, 7, 5, 1], "shots": 10, "pooled": True},
    ],
)
def test_every_rule_set_has_a_review_of_both_sides(api, server, rules):
    seat = Seat.in_battle(api, rules=rules, first="opponent")
    if (view := seat.fire_next(seat.view()))["phase"] == "battle":
        seat.do("resign")
    for side in "you", "opponent":
        page = review_by(seat, server, "/step", HTMX, side=side)
        assert page.text.count("data-square") == view["rules"]["width"] * view["rules"]["height"]


def test_one_device_names_both_players(visitor):
    form = {"where": "here", "rules": POND, "name": "Ann", "other_name": "<Bob>"}
    path = visitor.post("/friend", data=form).url.path
    for seat in 0, 1:
        form = {"do": "start", "boats": POND_FLEET, "seat": seat}
        visitor.post(f"{path}/set-up", data=form)
        visitor.post(
            f"{path}/take-device", data={"version": visitor.view(path)["version"], "it_is_me": "on"}
        )
    visitor.press(path, f"{path}/resign")
    page = when_ready(visitor, f"{path}/review")
    assert {"Ann’s shots", "&lt;Bob&gt;’s shots"} <= set(
        re.findall(r">([^>]+’s shots)</a>", page.text)
    )


def test_a_side_that_never_fired_is_told_so(api, server):
    host, _ = friends_game(api, TURN_ABOUT, [], fleet="A1,A2")
    assert "before this side fired a shot" in words(review_by(host, server))


def test_the_notes_under_the_lake_do_not_run_together(visitor):
    path = visitor.start("salvo").url.path
    visitor.tap(path, visitor.view(path)["version"], do="fire", aim="A1 B2 C3")
    visitor.post(f"{path}/resign")
    said = words(when_ready(visitor, f"{path}/review", side="opponent"))
    assert "fired there. Hop never sees the boats that he is firing at. The odds assume" in said


def test_a_game_under_way_gives_nothing_away(visitor):
    path = visitor.start(POND).url.path
    assert visitor.get(f"{path}/review", params={"side": "opponent"}).url.path == path
    for part in "step", "comparison", "try":
        assert visitor.get(f"{path}/review/{part}", headers=HTMX).status_code == 409


@pytest.mark.parametrize("part", ["", "/step", "/comparison"])
def test_a_stranger_finds_no_review(pond, visitor, part):
    assert visitor.get(f"{pond[0].path}/review{part}").status_code == 404


def test_a_game_played_by_hints_says_so_and_has_no_skill(visitor):
    path = visitor.start("4x4_2_1_revealed_again", "gentle").url.path
    while (view := visitor.view(path))["phase"] == "battle":
        visitor.tap(path, view["version"], do="hint")
        hinted = re.search(r'aria-label="(\w+),[^"]*hint', visitor.get(path).text)[1]
        visitor.tap(path, view["version"], square=hinted)
    said = words(when_ready(visitor, f"{path}/review"))
    assert "Played by hints" in said and "not count for Skill" in said
    assert "Masterly" not in said
    assert visitor.view(f"{path}/review")["skill"] is None


def test_a_step_opens_on_the_board_as_it_stood(pond, server, visitor):
    page = review_by(pond[0], server, shot=4)
    board = visitor.get(unescape(re.search(r'id="to-board" href="(.*?)"', page.text)[1]))
    marks = r'data-square="(\w+)"[^>]*data-mark="(\w+)"'
    assert set(re.findall(marks, board.text)) == {("D4", "miss"), ("F3", "sunk"), ("F4", "sunk")}


def test_how_to_play_links_each_tip_to_its_lesson(visitor):
    links = re.findall(r'href="(/practice/lessons/\w+)"', visitor.get("/how-to-play").text)
    assert [visitor.get(link).status_code for link in set(links)] == [200] * 3


def test_a_solo_game_is_reviewed_with_one_side_and_no_hiding(api, server):
    seat = Seat.create(api, opponent="none", rules="little-pond")
    if seat.view()["phase"] == "setup":
        seat.do("start")
    while (view := seat.view())["phase"] == "battle":
        seat.fire_next(view)
    said = words(review_by(seat, server, side="opponent"))
    assert "Skill:" in said and "Your shots" not in said
    said = words(review_by(seat, server, "/comparison", HTMX))
    assert "Master sinks the same fleet" in said and "average" not in said


def test_the_review_opens_on_the_worst_moment_without_giving_its_answer(pond, server):
    page = review_by(pond[0], server)
    worst = re.search(r'id="moment-(\d+)"', page.text)[1]
    assert worst != "1" and f"Shot {worst} of" in words(page)
    step = re.search(r'<div id="step">.*?<form', page.text, re.DOTALL)[0]
    assert 'id="unveil"' in step and "data-odds" not in step and "%" not in step.split("<a ")[0]
