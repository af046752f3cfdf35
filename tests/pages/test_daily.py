"""The daily lake, by its forms alone. Each test that reads a histogram has a server of its own."""

import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from html import unescape

import pytest

from app.engine.presets import PRESETS
from app.service.coaching.review import Score
from app.service.contests import days
from app.service.contests.daily import GAVE_UP, DailyLake, DailyResult
from app.web.pages.daily import DailyCard
from tests.pages.visitor import HTMX, Visitor, field, words
from tests.support.inline import Site

PAST_MONDAY = "2024-02-26"


def today():
    return datetime.now(UTC).date()


def fleet_of(visitor, battle):
    """Its squares, learnt by sinking it."""
    sink(visitor, battle.url.path, [])
    return [square for boat in visitor.view(battle.url.path)["their_boats"] for square in boat]


def sink(visitor, path, fleet, misses=0):
    """Through the API, as a tap at dimmed water would not fire."""
    rules = visitor.view(path)["rules"]
    lake = [f"{c}{r + 1}" for r in range(rules["height"]) for c in "ABCDEFGHIJ"[: rules["width"]]]
    water = [square for square in lake if square not in fleet]
    squares = water[:misses] + fleet + water[misses:]
    token = {"Authorization": f"Bearer {visitor.cookies['sea_battle_player']}"}
    view = visitor.view(path)
    while size := view["shots_allowed"]:
        volley, squares = squares[:size], squares[size:]
        fired = visitor.post(f"/api/v1{path}/fire", json={"squares": volley}, headers=token)
        view = fired.raise_for_status().json()


def whole_card(visitor, path):
    for _ in range(100):
        if "share-text" in (page := visitor.get(path)).text:
            return page
    raise AssertionError("The card never had its Skill and par.")


def share_text(page):
    return unescape(re.search(r"<textarea[^>]*>(.*?)</textarea>", page.text, re.DOTALL)[1])


def test_a_day_from_the_first_look_to_the_result():
    with Site() as server, Visitor(server.url) as ann, Visitor(server.url) as scout:
        day = field(ann.get("/daily"), "date")
        assert days.is_today_somewhere(date.fromisoformat(day), server.clock())
        battle = scout.post("/daily", data={"date": day})
        assert "Only your first try" in words(battle)
        assert "Hint" not in words(battle)
        scout.post(f"{battle.url.path}/resign")
        lake = server.call(server.service.core.documents.get(DailyLake, day))
        fleet = re.split("[,;]", lake.fleet.boats)
        assert "You gave up, so this game does not count" in words(scout.get(battle.url.path))

        path = ann.post("/daily", data={"date": day}).url.path
        assert ann.post("/daily", data={"date": day}).url.path == path
        assert "Carry on" in words(ann.get("/daily", params={"date": day}))
        sink(ann, path, fleet, misses=3)
        card = whole_card(ann, path)
        assert "You beat 1 of 1 other player." in words(card)
        assert "data-streak>1<" in card.text
        par = int(re.search(r"data-par>(\d+)", card.text)[1])
        volleys = len(ann.view(path)["your_volleys"])
        assert f"{par - volleys} under par!" in share_text(card)
        token = {"Authorization": f"Bearer {ann.cookies['sea_battle_player']}"}
        skill = ann.get(f"/api/v1{path}/review", headers=token).json()["skill"]
        assert f'data-skill="{skill}"' in card.text
        assert f"Skill {skill} " in share_text(card)
        assert share_text(card).endswith(f"\n{server.url}/daily?date={day}")
        assert not re.search(r"\b[A-J]\d+\b", share_text(card))
        assert share_text(ann.get(f"{path}/card", headers=HTMX)) == share_text(card)

        assert "Challenge a friend" not in words(card)
        for address in (f"{path}/challenge", f"{path}/share"):
            assert "Others can still attack" in words(ann.post(address))
        assert "See my result" in words(ann.get("/daily", params={"date": day}))
        assert "Streak 1 Best streak 1 Fleets sunk 1" in words(ann.get("/record"))

        ann.post("/record/erase")
        assert "Streak" not in words(ann.get("/record"))
        assert "You have met this fleet before" in words(ann.get("/daily", params={"date": day}))
        again = ann.post("/daily", data={"date": day}).url.path
        sink(ann, again, fleet)
        assert "Just for fun" in share_text(whole_card(ann, again))
        assert re.findall(r"data-players>([1-9]\d*)", scout.get(battle.url.path).text) == ["1"]


def test_without_a_date_it_is_the_utc_day(visitor):
    before, path, after = today(), visitor.post("/daily").url.path, today()
    assert path in {visitor.post("/daily", data={"date": str(d)}).url.path for d in (before, after)}


def test_the_browsers_day_is_believed_only_if_it_is_today_somewhere(visitor):
    for hours in (-11.9, 13.9):
        own = str((datetime.now(UTC) + timedelta(hours=hours)).date())
        assert field(visitor.get("/daily", params={"today": own}), "date") == own
    for wrong in (PAST_MONDAY, "9999-12-31", "soon"):
        shown = field(visitor.get("/daily", params={"today": wrong}), "date")
        assert shown in (str(today()), str(today() - days.ONE_DAY))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("9999-12-31", "has not begun"),
        ("0001-01-01", "before the year 2000"),
        ("2024-02-30", "not a date"),
        ("01/02/2024", "not a date"),
    ],
)
def test_a_day_that_is_not_served_is_refused_with_the_reason(visitor, typed, said):
    form = {"date": typed}
    for answer in (visitor.post("/daily", data=form), visitor.get("/daily", params=form)):
        assert answer.is_client_error
        assert said in words(answer)


def test_the_calendar_leads_to_past_days_and_never_to_coming_ones(visitor):
    february = visitor.get("/daily", params={"month": "2024-02"})
    assert re.findall(r"\?date=2024-02-(\d\d)", february.text) == [f"{n:02}" for n in range(1, 30)]
    assert re.findall(r"href=\S*\?month=([\d-]+)", february.text) == ["2024-01", "2024-03"]
    for month in ("9999-12", "0001-01", "x"):
        offered = re.findall(r"\?date=([\d-]+)", visitor.get("/daily?month=" + month).text)
        assert all("2000-01-01" <= day < str(today()) for day in offered)
    past = visitor.get("/daily", params={"date": f" {PAST_MONDAY} "})
    assert "does not count for your streak" in words(past)
    visitor.post("/daily", data={"date": field(past, "date")})
    assert "26 February 2024: under way" in visitor.get("/daily?month=2024-02").text


def card_of(volleys, others, rules="lake"):
    standing = DailyResult(date(2027, 1, 31), volleys, True, True, 38.5, days.Streak(3, 4), others)
    return DailyCard(PRESETS[rules], standing, Score(87, 0.0, 2.0), "http://lake.test/daily")


def test_the_lines_to_share():
    assert card_of(41, Counter()).share_text.splitlines() == [
        "🐸 Daily lake, 31 January 2027",
        "🎯 41 shots · 2 over par",
        "🟧🟧🟧🟧🟧🟧🟧🟧🟧🟦",
        "⭐ Skill 87 · 🍀 About even",
        "🔥 3 days in a row",
        "http://lake.test/daily",
    ]
    assert card_of(39, Counter()).against_par == "Right on par!"
    assert "par" not in card_of(GAVE_UP, Counter()).share_text


@pytest.mark.parametrize("rules", ["lake", "salvo"])
def test_every_score_is_in_the_bar_whose_label_holds_it(rules):
    for volleys in range(1, 101):
        card = card_of(volleys, Counter({volleys: 2, GAVE_UP: 1, 101: 1}), rules)
        (bar,) = (bar for bar in card.bars if bar.is_yours)
        ends = [int(number) for number in re.findall(r"\d+", bar.label)]
        low, high = ([1, *ends] if "Up to" in bar.label else [*ends, 101])[:2]
        assert low <= volleys <= high
        assert bar.players == 2 + (high == 101)
        assert card.bars[-1] == ("Given up", 1, False)
        assert card.beaten == 2
