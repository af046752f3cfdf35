"""Each erasing action does what its question says, and its question says what it does."""

import re
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.pages.friends import battle, link_on
from tests.pages.rooms import finish_race, open_room, start_round, wait_for_the_end
from tests.pages.test_daily import sink, today
from tests.pages.visitor import Visitor, field, words

# What the questions call each feature's data. A new feature that keeps any must be named there.
NAMED_AS = {
    "Records": "wins, losses and best scores",
    "Contests": "daily streak and results",
    "Habits": "what Master has learnt",
    "PracticeProgress": "your practice",
    "Challenges": "Your challenges, with your friends’ scores",
    "Rematches": "offer of a rematch",
    "Friendships": "people that you have played",
    "RuleBook": "rules that you have named",
    "Solitaires": "solitaire puzzles",
    "Logbook": "Your voyage",
    "SlipLog": "the charts of them",
    "Name": "saved name",
    "Matchmaking": "place in a queue",
    "Upkeep": "in any room, and in its spreadsheet",
}
QUESTIONS = {"/record/erase": "/games", "/devices/erase": "/devices"}


def question(visitor, action):
    page = visitor.get(QUESTIONS[action]).text
    return words(SimpleNamespace(text=page[page.index('<div id="erase"') :]))


@pytest.mark.parametrize("action", QUESTIONS)
def test_the_question_names_every_feature_that_keeps_something(site, action):
    erasers = [data.erase for data in site.service.core.players.data]
    keepers = {type(e.__self__) if hasattr(e, "__self__") else e.args[0] for e in erasers}
    assert {keeper.__name__ for keeper in keepers} == NAMED_AS.keys()
    with Visitor(site.url) as visitor:
        asked = question(visitor, action)
    assert [name for name in NAMED_AS.values() if name not in asked] == []


@pytest.mark.parametrize("action", QUESTIONS)
def test_all_that_is_named_goes_and_what_is_said_to_stay_stays(site, action):
    with ExitStack() as stack:
        ann, ben = (stack.enter_context(Visitor(site.url)) for _ in range(2))
        daily = ann.post("/daily", data={"date": today()})
        lake = site.call(site.service.daily._lake(today()))
        sink(ann, daily.url.path, re.split("[,;]", lake.fleet.boats))
        own, theirs = (one.press("/challenge", "/challenges").url.path for one in (ann, ben))
        for taker, challenge in (ben, own), (ann, theirs):
            taker.post(f"{taker.post(challenge, data={'name': 'Annika'}).url.path}/resign")
        hosted, joined = open_room(ann), open_room(ben, typed_names="on")
        ann.post(joined, data={"name": "Annika"})
        start_round(ben, joined), finish_race(ann, joined), wait_for_the_end(ben, joined)
        over, under_way = (battle(ann, ben, ("Annika", "Ben")) for _ in range(2))
        ann.post(f"{over}/resign"), ann.post(f"{over}/rematch")
        watch = link_on(ann.post(f"{over}/share"))
        ann.post("/someone", data={"rules": "lake"})

        def what_is_there():
            return {
                "finished game": ann.get(over).is_success,
                "totals": "Won 0 Lost 1" in words(ann.get("/record")),
                "watch link": ben.get(watch).is_success,
                "name in a friend's game": "Annika" in ben.get(over).text,
                "streak": site.call(site.service.daily.diary(site.player(ann))).streak.current > 0,
                "challenge": ben.get(own).is_success,
                "score": "Annika" in ben.get(theirs).text,
                "spreadsheet": "Annika" in ben.get(f"{joined}/results.csv").text,
                "saved name": field(ann.get("/friend"), "name") == "Annika",
                "offer": 'data-rematch="they_offered"' in ben.get(over).text,
                "queue": site.call(site.service.matchmaking.status(site.player(ben))).others[
                    "lake"
                ],
                "battle": ben.view(under_way)["phase"] == "battle",
                "hosted room": ben.get(hosted).is_success,
            }

        assert all(what_is_there().values()), what_is_there()
        ann.post(action)
        left = {thing for thing, is_there in what_is_there().items() if is_there}
        assert left == ({"battle", "hosted room"} if action == "/record/erase" else set())
        assert ben.get(over).is_success
