import re

import pytest

from app.web.pages.record import GAMES_PER_PAGE
from app.web.pages.words.past_games import ago
from tests.coach.finished import pond_game
from tests.pages.visitor import Visitor, field, words

POND = "6x6_3-2-2_1_revealed_again"
# One volley covers ten of the sixteen squares, and the next one all the rest.
SURE_WIN = "4x4_4-4-3_10_named_touching"


def give_up(visitor, rules=POND, level="easy"):
    path = visitor.start(rules, level).url.path
    visitor.post(f"{path}/resign")
    return path


def win(visitor, hint=False):
    """The fleet has eleven squares, so Hop cannot sink it with the one volley that he gets."""
    page = visitor.start(SURE_WIN)
    path = page.url.path
    if hint:
        visitor.tap(path, field(page, "version"), do="hint")
    for volley in ("A1 B1 C1 D1 A2 B2 C2 D2 A3 B3", "C3 D3 A4 B4 C4 D4"):
        visitor.tap(path, visitor.view(path)["version"], do="fire", aim=volley)
    return path


def reviews_on(page):
    return re.findall(r'href="(/games/\w+)/review"', page.text)


def test_a_newcomer_is_invited_to_play(visitor):
    visitor.start()
    assert "Nothing here yet" in words(visitor.get("/record"))


def test_games_are_added_up_by_rule_set_and_level(visitor):
    paths = [give_up(visitor), win(visitor), win(visitor), give_up(visitor, SURE_WIN, "hard")]
    page = visitor.get("/record")
    house, pond = words(page).split("Past games")[0].split("Little Pond")
    assert "Won 2 Lost 2 Accuracy 69%" in house
    assert "Fewest volleys Accuracy Easy 2 0 2 16 shots 69% Hard 0 1 – none yet 0%" in house
    assert "Fewest shots Accuracy Easy 0 1 – none yet 0%" in pond
    assert re.findall(r'aria-label="Oldest first: (.*?)"', page.text) == ["69%, 69%"]
    assert reviews_on(page) == paths[::-1]


def test_a_win_with_a_hint_counts_but_sets_no_best(visitor):
    win(visitor, hint=True)
    said = words(visitor.get("/record"))
    assert "Easy 1 0 – none yet" in said
    assert "1 hint" in said


def test_the_end_screen_praises_a_first_win_and_then_a_run(visitor):
    paths = [win(visitor) for _ in range(3)]
    screens = [words(visitor.get(path)) for path in paths]
    assert ["A new best" in said for said in screens] == [True, False, False]
    assert ["Try Medium Hop" in said for said in screens] == [False, False, True]


def test_older_games_are_on_later_pages(visitor):
    paths = [give_up(visitor) for _ in range(GAMES_PER_PAGE + 1)]
    assert reviews_on(visitor.get("/record?page=nonsense")) == paths[:0:-1]
    assert reviews_on(visitor.get("/record?page=2")) == paths[:1]
    assert reviews_on(visitor.get("/record?page=99")) == paths[:1]


def test_erasing_removes_finished_games_and_keeps_the_others(visitor):
    finished, going = give_up(visitor), visitor.start().url.path
    assert visitor.get("/record/erase").status_code == 405
    assert "All erased" in words(visitor.post("/record/erase"))
    assert visitor.get(f"{finished}/review").status_code == 404
    assert visitor.get(going).status_code == 200


def test_a_friend_keeps_their_side_of_an_erased_game(api, server):
    host, guest = pond_game(api)
    with Visitor(server.url, host.token) as winner, Visitor(server.url, guest.token) as loser:
        loser.post("/record/erase")
        assert reviews_on(loser.get("/record")) == []
        assert "Friends 1 0 9 78%" in words(winner.get("/record"))
        assert winner.get(f"{host.path}/review").status_code == 200


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(-5, "just now"), (61, "1 minute ago"), (7300, "2 hours ago"), (86_400 * 45, "1 month ago")],
)
def test_a_game_is_dated_without_a_time_zone(seconds, said):
    assert ago(seconds) == said
