"""What a player is told to aim for: beaten levels, a result's goal, and their costliest slip."""

import re

from app.engine import Rules
from app.service.coaching.slips import SlipLog
from tests.pages.test_voyage import hidden, win_by_peeking
from tests.pages.visitor import HTMX, words
from tests.pages.voyage import fire
from tests.support.server import wait_until

POND = "little-pond"
ONE_BOAT = Rules(4, 4, (4,))


def goal(page):
    [said] = re.findall(r"Next goal: (.*?\.)", words(page))
    return said


def beaten(visitor, rules):
    picker = visitor.get("/new", params={"rules": rules}).text
    return re.findall(r'name="level" value="(\w+)"[^\n]*class="beaten"', picker)


def win(site, visitor, level, misses=0):
    path = visitor.start(POND, level).url.path
    boats, water = hidden(site, path)
    for square in boats[:-1] + water[:misses] + boats[-1:]:
        fire(visitor, path, square)
    return visitor.get(path)


def test_the_picker_marks_levels_beaten_under_these_rules_and_each_result_has_a_goal(site, ann):
    def lose(level):
        return ann.post(f"{ann.start(POND, level).url.path}/resign")

    assert goal(lose("gentle")) == "Beat Gentle Hop." and not beaten(ann, POND)
    win_by_peeking(site, ann, ann.start(POND, "easy").url.path)
    assert goal(win(site, ann, "gentle", misses=1)) == "Beat Medium Hop."
    assert goal(lose("gentle")) == "Win in 7 shots."
    assert goal(win(site, ann, "master")) == "Win under other rules."
    assert (beaten(ann, POND), beaten(ann, "lake")) == (["gentle", "easy", "master"], [])


def test_the_record_names_what_costs_most_also_for_games_that_were_scored_before(site, ann):
    def record():
        wait_until(lambda: "hx-get" not in ann.get("/record/skill", headers=HTMX).text)
        return ann.get("/record")

    for played in range(5):
        assert "weakness" not in record().text, played
        path = f"/games/{site.call(site.service.games.solo(site.player(ann), ONE_BOAT)).id}"
        boats, water = hidden(site, path)
        for square in [*boats[:2], water[0], *boats[2:]]:  # two hits have fixed its place
            fire(ann, path, square)
    site.call(site.service.core.documents.delete(SlipLog, site.player(ann).id))
    page = record()
    assert "What cost you most in your last 5 games Firing where no boat can be" in words(page)
    lesson = re.search(r'href="(.*?)">Practise just that', page.text)[1]
    assert "Fire only where a boat can be" in words(ann.get(lesson))
