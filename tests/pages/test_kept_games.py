"""What the pages say of how long games are kept, and what is left when they have gone."""

import re

import pytest

from app.service.core import DAY
from tests.pages.test_daily import sink, today
from tests.pages.tours import win
from tests.pages.visitor import Visitor, field, words
from tests.support.inline import Site

DELETED = "A game is deleted {} days after its last change."
UNSTARTED = "A game whose battle has not begun is deleted after 30 days without a change."
STAYS = "Your totals, best scores and streaks stay for {} days after your last game."
OTHERS = "Other games are kept until you erase them."


def days_later(site, days):
    site.clock.advance(days * DAY)
    site.call(site.service.expiry.run())


@pytest.mark.parametrize(
    ("keep_days", "said", "unstarted_lasts", "started_lasts"),
    [
        (None, f"{UNSTARTED} {OTHERS}", 30, None),
        (7, f"{DELETED.format(7)} {STAYS.format(400)}", 7, 7),
        (500, f"{DELETED.format(500)} {UNSTARTED} {STAYS.format(500)}", 30, 500),
    ],
)
def test_my_games_tells_truly_how_long_games_are_kept(
    database, keep_days, said, unstarted_lasts, started_lasts
):
    with Site(f"sqlite:///{database}", keep_days=keep_days) as site, Visitor(site.url) as ann:
        unstarted, started = ann.post("/friend").url.path, ann.start().url.path
        assert f"that you add. {said} Download my games" in words(ann.get("/games"))
        age, lives = 0, {unstarted: unstarted_lasts, started: started_lasts or 5000}
        for day in sorted({life + margin for life in lives.values() for margin in (-0.1, 0.1)}):
            days_later(site, day - age)
            age = day
            assert ann.get(unstarted).is_success == (day < unstarted_lasts)
            assert ann.get(started).is_success == (not started_lasts or day < started_lasts)


def test_a_store_in_memory_promises_nothing(ann):
    said = words(ann.get("/games"))
    assert "lost when this server restarts" in said and OTHERS not in said


def test_the_record_outlives_the_games_until_it_is_erased(database):
    with Site(f"sqlite:///{database}", keep_days=2) as site, Visitor(site.url) as ann:
        day, wins = today(), [win(ann), win(ann)]
        daily = ann.post("/daily", data={"date": day}).url.path
        sink(ann, daily, re.split("[,;]", site.call(site.service.daily._lake(day)).fleet.boats))
        ann.post("/daily", data={"date": "2020-01-01"})  # and left unfinished
        ann.post("/friend", data={"name": "Annika"})
        before = words(ann.get("/record"))
        assert "under way" in ann.get("/daily?date=2020-01-01").text

        days_later(site, 3)
        for kind in "habits", "name":
            site.call(site.service.core.scheduler.handle_now(f"{kind}/{site.player(ann).id}"))
        after = words(ann.get("/record"))
        figures = "Won 2 Lost 0 Accuracy 69%", "Easy 2 0 2 16 shots 69%", "Accuracy, game by game"
        assert all(each in before and each in after for each in figures)
        assert site.call(site.service.daily.diary(site.player(ann))).streak.best == 1
        assert site.call(site.service.habits.of(site.player(ann).id)).lakes
        assert field(ann.get("/friend"), "name") == "Annika"
        assert "Try Medium Hop" in words(ann.get(win(ann)))

        for path in wins[0], f"{wins[0]}/review":
            gone = ann.get(path)
            assert gone.status_code == 404 and DELETED.format(2) in words(gone)
        result = words(ann.get(f"/daily?date={day}"))
        assert "You found every boat!" in result and "Play again" in result
        assert "See my result" not in result
        unfinished = ann.get("/daily?date=2020-01-01")
        assert "under way" not in unfinished.text and "Carry on" not in words(unfinished)

        assert "Won 2" not in words(ann.post("/record/erase"))
        assert "your wins and best scores appear here" in words(ann.get("/record"))
        assert not site.call(site.service.daily.diary(site.player(ann))).attacks
