"""Solitaire without a script, and what the server makes of a script's saves."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest

from app.service.solitaire import puzzles
from app.service.solitaire.sheets import Sheet
from tests.pages.devices import link
from tests.pages.solitaire import ADDRESS, CODE, PUZZLE, answer_to, attribute, bubble, solve
from tests.pages.test_daily import fleet_of, sink
from tests.pages.visitor import HTMX, Visitor, field, words
from tests.support.inline import Site

MONDAY = date(2027, 1, 4)
START = "..b" + "." * 33


def marks(page):
    return attribute(page, "data-marks")


def press(visitor, *controls, address=ADDRESS):
    for control in controls:
        name = "line" if isinstance(control, int) else "do" if control.islower() else "square"
        page = visitor.post(address, data={name: control})
    return page


def on_day(site, days):
    """That many days after a Monday, at noon. Gives that day's puzzle."""
    day = MONDAY + timedelta(days)
    site.clock.set(datetime(day.year, day.month, day.day, 12, tzinfo=UTC).timestamp())
    return f"/solitaire/play/{day}"


def streak(site, visitor):
    return site.call(site.service.daily.diary(site.player(visitor))).streak.current


def test_a_released_address_still_gives_its_puzzle():
    grid = PUZZLE.grid
    assert (PUZZLE.fleet, PUZZLE.rows, PUZZLE.columns) == (
        (3, 2, 2, 1, 1, 1),
        (2, 3, 1, 1, 2, 1),
        (3, 1, 3, 1, 0, 2),
    )
    assert PUZZLE.given == ((grid.parse("C1"), "top"),) and Sheet.read(CODE.upper()).code == CODE


def test_a_tap_goes_from_water_to_boat_to_open_and_a_given_square_stays(ann):
    assert [marks(press(ann, "A1"))[0] for _ in range(3)] == ["w", "b", "."]
    assert marks(press(ann, "C1")) == START


def test_only_a_finished_number_floods_its_line(ann):
    assert marks(press(ann, 0)) == START
    assert marks(press(ann, 6 + 4))[4::6] == "wwwwww"
    assert marks(press(ann, 99)).count("w") == 6


def test_undo_redo_and_the_bookmark(ann):
    one = marks(press(ann, "A1"))
    two = marks(press(ann, "bookmark", "B2"))
    assert [marks(press(ann, do)) for do in ("undo", "undo", "undo", "redo", "redo")] == [
        one,
        START,
        START,
        one,
        two,
    ]
    assert ann.get(ADDRESS).text.count("sq trial") == 1
    assert marks(press(ann, "F6", "back")) == one and not attribute(
        ann.get(ADDRESS), "data-bookmark"
    )
    assert marks(press(ann, "clear")) == START and marks(press(ann, "undo")) == one


def test_a_broken_rule_shows_at_once_and_a_merely_wrong_mark_only_on_check(ann):
    wrong = answer_to(ann.get(ADDRESS)).rindex("b")
    page = press(ann, PUZZLE.grid.names[wrong])
    assert (
        "broken" not in re.sub('data-for="piece_broken"', "", page.text)
        and 'class="wrong"' not in page.text
    )
    assert bubble(press(ann, "check")) == f"1 mark is wrong. {PUZZLE.grid.names[wrong]}"
    assert bubble(press(ann, "undo", "check")) == "All your marks are right so far."
    assert bubble(press(ann, "E3", "E3")) == "Column E has too many boat squares."


def test_a_hint_points_at_a_wrong_mark_first_and_otherwise_lights_and_then_tells(ann):
    assert bubble(press(ann, "C2", "hint")) == "First mend a mark: C2 is not water."
    look = press(ann, "undo", "hint")
    assert "Lit up: E1, E2, E3, E4, E5 and E6" in bubble(look) and "ghost-" not in look.text
    why = press(ann, "hint")
    assert (
        bubble(why).startswith("Column E has the number 0") and why.text.count("ghost-water") == 6
    )
    assert "2 hints" in words(solve(ann, ADDRESS))


def test_the_page_holds_no_more_of_the_answer_than_is_given(ann):
    page = ann.get(ADDRESS).text
    assert page.count("data-piece=") == 1 and "data-boat=" not in page


def test_the_first_grade_teaches_without_counting_hints(ann):
    page = ann.get(address := ADDRESS.replace("easy", "first"))
    assert bubble(page).startswith("A number counts") and 'class="lit"' in page.text
    assert "A boat’s end goes on" in bubble(press(ann, 10, address=address))
    assert "No hints" in words(solve(ann, address))


def test_looking_stores_nothing(site, ann):
    ann.get("/solitaire"), ann.get(ADDRESS), ann.get("/solitaire/more")
    ann.post(ADDRESS, data={"seconds": 50}, headers=HTMX)
    assert not site.call(site.service.core.players.has_something(site.player(ann).id))


def test_a_result_is_final_and_what_is_shared_spoils_nothing(ann):
    page = solve(ann, ADDRESS, seconds=272)
    shared = re.search(r"<textarea.*?>(.*?)</textarea>", page.text, re.DOTALL)[1].splitlines()
    assert shared[:3] == ["🐸 Solitaire", "🧩 Easy · ⏱️ 4:32", "💡 No hints"] and shared[3].endswith(
        ADDRESS
    )
    assert attribute(press(ann, "A1", "hint", "give-up"), "data-result") == "won"


def test_giving_up_shows_the_answer_beside_the_marks(ann):
    page = press(ann, "A1", "give-up")
    yours, answer = re.findall(r"<figure>.*?</figure>", page.text, re.DOTALL)
    assert (yours.count("data-piece"), answer.count("data-boat=")) == (2, 6)
    assert attribute(page, "data-result") == "lost" and "share-text" not in page.text


def test_an_old_tab_changes_only_the_squares_that_it_marked(ann):
    ann.get(ADDRESS)
    for changes, seconds in ("w-----b", 90), ("-w", 20):
        saved = ann.post(ADDRESS, data={"changes": changes, "seconds": seconds}, headers=HTMX)
    assert (marks(saved)[:7], attribute(saved, "data-seconds")) == ("wwb...b", "90")


def test_linking_keeps_the_further_of_two_tries_and_erasing_takes_them_all(site, ann, ben):
    today = on_day(site, 0)
    (
        press(ann, "A1"),
        press(ben, "A1", "B1"),
        solve(ben, today),
        press(ann, "give-up", address=today),
    )
    link(ann, ben)
    assert marks(ann.get(ADDRESS))[:2] == "ww" and attribute(ann.get(today), "data-result") == "won"
    assert streak(site, ann) == 1 and CODE in ann.get("/solitaire/more").text
    ben.post("/record/erase")
    assert marks(ann.get(ADDRESS)) == START and streak(site, ann) == 0


def test_todays_puzzle_is_everyones_and_grows_harder_through_the_week(site, ann, ben):
    grades = []
    for day in range(7):
        on_day(site, day)
        one, other = (answer_to(visitor.get("/solitaire")) for visitor in (ann, ben))
        assert one == other
        grades.append(re.search(r'<span class="tag">(\w+)', ann.get("/solitaire").text)[1])
    assert grades == ["Easy", "Easy", "Medium", "Medium", "Hard", "Hard", "Expert"]
    assert ann.get(f"/solitaire/play/{MONDAY + timedelta(9)}").status_code == 409


def test_the_lake_or_the_puzzle_keeps_one_streak(site, ann, ben):
    solve(ann, on_day(site, 14))
    on_day(site, 15)
    fleet = fleet_of(ben, ben.post("/daily"))
    sink(ann, ann.post("/daily").url.path, fleet, misses=0)
    today = on_day(site, 16)
    ann.post(f"{ann.post('/daily').url.path}/resign")
    assert streak(site, ann) == 2  # the puzzle can still keep it
    assert "3 days in a row" in words(solve(ann, today))
    assert len(re.findall('class="cleared[ "]', ann.get("/daily").text)) == 3
    today = on_day(site, 17)
    ann.post(f"{ann.post('/daily').url.path}/resign"), press(ann, "give-up", address=today)
    assert streak(site, ann) == 0


def test_a_puzzle_counts_for_the_day_on_which_it_was_finished_however_late_that_is_heard(
    site, ann, ben
):
    address = on_day(site, 21)
    on_day(site, 23)
    assert "does not count" in words(solve(ben, address))
    assert "does not count" not in words(solve(ann, address, ago=48 * 3600))


def test_marks_and_the_days_puzzle_outlast_a_restart_and_a_new_way_of_making_puzzles(
    tmp_path, monkeypatch
):
    store = f"sqlite:///{tmp_path}/games.db"
    with Site(store) as site, Visitor(site.url) as ann:
        today = on_day(site, 0)
        before = ann.post(today, data={"changes": "w" * 9, "do": "bookmark"})
        secret = ann.secret
    monkeypatch.setattr(puzzles, "WEEK", puzzles.WEEK[::-1])
    with Site(store) as site, Visitor(site.url, secret) as ann:
        after = ann.get(on_day(site, 0))
        assert (marks(after), answer_to(after)) == (marks(before), answer_to(before))
        assert attribute(after, "data-bookmark") == marks(before)


TYPED = {
    "rows": "2 3 1 1 2 1",
    "columns": "3 1 3 1 0 2",
    "fleet": "3 2 2 1 1 1",
    "given": "c1t",
    "do": "play",
}


@pytest.mark.parametrize(
    "typed",
    [
        {},
        {"rows": " 2,3, 1 ,1;2,1, ", "fleet": "3, 2x2, 3x1"},
        {"rows": "231121", "fleet": "322111"},
        {
            "rows": "\u0662\u060c\u0663\u060c\u0661\u060c\u0661\u060c\u0662\u060c\u0661",
            "columns": "३ १ ३ १ \u0966 २",
            "fleet": "\uff13\uff0c2,2,1,1,1",
        },
    ],
)
def test_a_typed_puzzle_gets_the_same_board(ann, typed):
    assert ann.get("/solitaire/type", params=TYPED | typed).url.path == ADDRESS.replace(
        "easy", "own"
    )


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"rows": "2 3 1 1 2 2"}, "rows add up to 11, the columns to 10, and the fleet to 10"),
        ({"given": "a1r"}, "has no solution"),
        (
            {"rows": "10100", "columns": "10100", "fleet": "1 1", "given": ""},
            "more than one solution",
        ),
        ({"rows": "2 3 1"}, "5 to 15 rows, not 3"),
        ({"columns": "1 " * 16}, "5 to 15 columns, not 16"),
        ({"columns": "3 1 3 1 0 two"}, "spaces or commas"),
        ({"rows": "23 1 1 2 1"}, "23 is too large"),
        ({"fleet": "99x1"}, "1 to 30 boats"),
    ],
)
def test_a_typed_puzzle_that_cannot_be_played_says_why_and_loses_nothing(ann, typed, why):
    page = ann.get("/solitaire/type", params=TYPED | typed)
    assert page.status_code == 422 and why in words(page)
    assert all(
        field(page, name) == (TYPED | typed)[name] for name in ("rows", "columns", "fleet", "given")
    )


def test_given_pieces_are_tapped_on_and_off(ann):
    form = TYPED | {"do": "", "piece": "water"}
    assert field(ann.get("/solitaire/type", params=form | {"square": "B2"}), "given") == "c1t-b2w"
    assert (
        field(ann.get("/solitaire/type", params=form | {"square": "C1", "piece": "top"}), "given")
        == ""
    )


@pytest.mark.parametrize(
    "key", ["easy_322111_231121", "easy_322111_231121_313102_c1", "own_11_10100_10100"]
)
def test_an_address_with_no_proper_puzzle_is_refused(ann, key):
    assert ann.get(f"/solitaire/play/{key}").status_code == 422
