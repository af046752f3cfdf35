"""The map, its stages and their stars, and where they meet other features."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.coach.voyage.model import Riddle
from app.coach.voyage.stages import STAGES
from app.engine.layout import read_layout_text
from app.service.core import DAY
from app.service.voyage.logbook import Logbook
from tests.pages.devices import link
from tests.pages.friends import battle, link_on
from tests.pages.solitaire import answer_to, attribute, solve
from tests.pages.visitor import HTMX, Visitor, words
from tests.pages.voyage import (
    as_master_advises,
    begin,
    fire,
    give_up,
    judged,
    sail_past,
    stars_on_the_map,
)
from tests.support.inline import Site


def hidden(site, path):
    """The squares of the fleet that is fired at, and the water."""
    game = site.call(site.service._cache.get(path.removeprefix("/games/"))).game
    grid, boats = game.rules.grid, game.layouts[1].occupied
    return grid.names_of(boats), grid.names_of(game.rules.water & ~boats)


def win_by_peeking(site, visitor, path):
    for square in hidden(site, path)[0]:
        fire(visitor, path, square)


def with_stars(site, visitor, stages):
    visitor.get("/voyage")
    logbook = Logbook(id=site.player(visitor).id, stars={it.name: 3 for it in STAGES[:stages]})
    site.call(site.service.core.documents.update(Logbook(id=logbook.id), lambda _: logbook))


def is_open(visitor, stage):
    return "not open yet" not in words(visitor.get(f"/voyage/{stage}"))


def test_a_newcomer_finds_the_door_and_looking_stores_nothing(site, ann):
    assert 'href="/voyage"' in re.search('class="doors".*?</nav>', ann.get("/").text, re.S)[0]
    assert stars_on_the_map(ann) == dict.fromkeys(range(1, 25), 0)
    assert [stage for stage in range(1, 25) if is_open(ann, stage)] == [1, 6, 12, 18]
    assert [ann.post(f"/voyage/{n}").status_code for n in (2, 24, 0, 25, "x")] == [409] * 2 + [
        404
    ] * 3
    assert not site.call(site.service.core.players.has_something(site.player(ann).id))


def test_every_stage_says_what_it_asks_and_leads_to_its_game(site, ann):
    with_stars(site, ann, len(STAGES))
    for number, stage in enumerate(STAGES, 1):
        card = ann.get(f"/voyage/{number}")
        assert stage.idea in words(card) and card.text.count("<li>") == 3
        game = ann.post(f"/voyage/{number}")
        assert "data-square" in game.text
        assert game.url.path.startswith("/solitaire/") == isinstance(stage.task, Riddle)


def test_good_choices_earn_three_stars_a_reward_and_the_next_stage(ann):
    as_master_advises(ann, path := begin(ann, 1))
    result = judged(ann, path)
    assert attribute(result, "data-earned") == "3" and "cost a star" not in result.text
    assert "New: Straw hat" in words(result) and "Next goal: Stage 2" in words(result)
    assert stars_on_the_map(ann)[1] == 3 and is_open(ann, 2) and not is_open(ann, 3)


def test_luck_earns_nothing_and_the_shot_that_cost_a_star_is_shown(site, ann, monkeypatch):
    """Not one shot misses, but it leaves its hits for guesses at other boats."""

    async def deal(rules):
        return read_layout_text(rules, "A1,B1,C1,D1;A6,B6,C6;F3,F4,F5")

    monkeypatch.setattr(site.service.dealer, "shuffle", deal)
    path, order = begin(ann, 1), ["A1", "A6", "F5", "B1", "B6", "F4", "C1", "C6", "F3", "D1"]
    for square in order:
        fire(ann, path, square)
    result = judged(ann, path)
    assert attribute(result, "data-earned") == "2"
    assert re.search(r"Shot 9 cost a star\. D1 had to be a boat", words(result))
    assert result.text.count(" ringed") == 1


def test_a_hint_caps_a_stage_at_two_stars_and_the_best_try_stands(ann):
    for hints, earned, kept in (1, "2", 2), (0, "3", 3), (1, "2", 3):
        path = begin(ann, 1)
        for _ in range(hints):
            ann.tap(path, ann.view(path)["version"], do="hint")
        as_master_advises(ann, path)
        assert attribute(judged(ann, path), "data-earned") == earned
        assert stars_on_the_map(ann)[1] == kept


def test_a_hunt_ends_with_its_last_shot_which_may_still_win(site, ann):
    for misses, ending, stars in (25, "out_of_shots", 0), (24, "sunk", 1):
        path = begin(ann, 1)
        assert "34 shots left" in words(ann.get(path))
        boats, water = hidden(site, path)
        answer = ann.tap(path, ann.view(path)["version"], square=water[0])
        assert "33 shots left" in answer.text
        for square in (water[1:misses] + boats)[:33]:
            view = fire(ann, path, square)
        assert view["ended_by"] == ending
        assert min(stars_on_the_map(ann)[1], 1) == stars
    assert "Out of shots" in words(ann.get("/games"))


def test_a_double_tap_or_a_later_visit_finds_the_same_game(site, ann):
    ann.get("/voyage")
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: begin(ann, 1), range(4)))
    assert paths == {begin(ann, 1)}
    assert len(site.call(site.service.games.games_of(site.player(ann)))) == 1


def test_after_three_tries_hop_offers_to_sail_on(ann):
    offered = ["/sail-on" in give_up(ann, 1).text for _ in range(2)]
    assert ann.post("/voyage/1/sail-on").status_code == 409
    assert [*offered, "/sail-on" in give_up(ann, 1).text] == [False, False, True]
    assert ann.post("/voyage/1/sail-on").is_success and ann.post("/voyage/1/sail-on").is_success
    assert is_open(ann, 2) and not is_open(ann, 3) and stars_on_the_map(ann)[1] == 0


def test_only_a_win_jumps_to_a_chapter(site, ann):
    assert not any("/sail-on" in give_up(ann, 12).text for _ in range(3))
    assert ann.post("/voyage/12/sail-on").status_code == 409
    win_by_peeking(site, ann, begin(ann, 12))
    assert stars_on_the_map(ann)[12] and is_open(ann, 13) and is_open(ann, 9)
    assert not is_open(ann, 14)


def test_a_lesson_is_its_stage_and_opens_nothing_out_of_turn(ann):
    assert STAGES[2].idea in words(ann.get("/practice/lessons/checkerboard"))
    as_master_advises(ann, path := begin(ann, "/practice/lessons/checkerboard"))
    assert 'action="/practice/lessons/checkerboard"' in judged(ann, path).text
    assert stars_on_the_map(ann)[3] == 3 and not is_open(ann, 4)
    sail_past(ann, 1), sail_past(ann, 2)
    assert is_open(ann, 4)
    assert ann.post("/practice/lessons/fog").status_code == 404


def test_the_shore_is_a_good_hiding_place_and_the_middle_is_not(site, ann):
    with_stars(site, ann, 9)
    shore = "A1,B1,C1,D1,E1;G1,H1,I1,J1;A8,A9,A10;H10,I10,J10;J3,J4"
    for moved, is_blamed in ({}, True), ({"boats": shore}, False):
        path = ann.post("/voyage/10").url.path
        ann.press(path, f"{path}/set-up", do="start", **moved)
        win_by_peeking(site, ann, path)
        assert ("Hard Hop needs about" in words(judged(ann, path))) == is_blamed


def test_in_a_puzzle_a_boat_mark_that_is_left_on_water_costs_a_star(site, ann):
    with_stars(site, ann, 7)
    for is_left, earned in (True, "2"), (False, "3"):
        page = ann.get(path := begin(ann, 8))
        answer, marks = answer_to(page), attribute(page, "data-marks")
        wrong, other = [n for n, mark in enumerate(marks) if mark == "." and answer[n] != "b"][:2]
        changes = [(wrong, "b"), *[(other, "w")] * is_left, (wrong, ".")]
        for square, mark in changes:
            ann.post(path, data={"changes": "-" * square + mark}, headers=HTMX)
        result = solve(ann, path)
        assert attribute(result, "data-earned") == earned
        assert ("You left a boat mark on" in words(result)) == is_left
    assert stars_on_the_map(ann)[8] == 3


def test_a_reward_shows_in_any_game_but_only_to_its_owner(site, ann, ben):
    with_stars(site, ann, 4)
    assert ann.post("/voyage/rewards", data={"reward": "hat:wizard"}).status_code == 409
    path = battle(ann, ben, ("Ann", "Ben"))
    watch = link_on(ann.post(f"{path}/share"))
    before = ben.get(path).text, ann.view(path)
    for reward in "hat:straw", "flag:pennant", "paint:cherry", "scenery:pond":
        ann.post("/voyage/rewards", data={"reward": reward}).raise_for_status()
    worn = 'data-hat="straw" data-flag="pennant" data-paint="cherry" data-scenery="pond"'
    assert worn in ann.get(path).text and worn in ann.get("/new").text
    assert (ben.get(path).text, ann.view(path)) == before and "data-hat" not in ben.get(watch).text
    assert "data-hat" not in ann.post("/voyage/rewards", data={"reward": "hat:"}).text


def test_linking_keeps_the_best_of_both_and_erasing_takes_it(site, ann, ben):
    with_stars(site, ben, 2)
    ann.tap(path := begin(ann, 1), 1, do="hint")
    as_master_advises(ann, path), judged(ann, path)
    win_by_peeking(site, ann, begin(ann, 6))
    under_way, gate = begin(ben, 3), stars_on_the_map(ann)[6]
    link(ann, ben)
    stars = stars_on_the_map(ben)
    assert (stars[1], stars[2]) == (3, 3) and stars[6] >= gate > 0
    assert begin(ann, 3) == under_way
    ann.post("/record/erase")
    assert not any(stars_on_the_map(ben).values())
    as_master_advises(ben, under_way), judged(ben, under_way)  # a game under way stays
    assert stars_on_the_map(ann)[3] == 3


def test_stars_outlast_a_restart_and_their_games(tmp_path):
    store = f"sqlite:///{tmp_path}/games.db"
    with Site(store, keep_days=1) as site, Visitor(site.url) as ann:
        as_master_advises(ann, won := begin(ann, 1)), judged(ann, won)
        left, secret = begin(ann, 2), ann.secret
    with Site(store, keep_days=1) as site, Visitor(site.url, secret) as ann:
        assert "44 shots left" in words(ann.get(left))
        site.clock.advance(3 * DAY)
        site.call(site.service.expiry.run())
        assert ann.get(won).status_code == 404 and stars_on_the_map(ann)[1] == 3
        assert begin(ann, 2) != left


@pytest.mark.parametrize("start", ["/daily", "/solitaire/play/easy_322111_231121_313102_c1t"])
def test_other_results_name_the_next_stage_as_their_goal(ann, start):
    path = ann.post(start, data={"do": "give-up"}).url.path
    result = ann.post(f"{path}/resign") if start == "/daily" else ann.get(path)
    assert "Next goal: Voyage · Stage 1: Follow a hit" in words(result)
