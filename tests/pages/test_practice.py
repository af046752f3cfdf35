import re

import pytest

from app.coach.puzzles import Grade, PracticeMode, PuzzleId, PuzzleKind, make_puzzle
from app.engine.grid import first_square
from tests.coach.finished import POND, POND_FLEET, friends_game, pond_game
from tests.pages.test_review_page import when_ready
from tests.pages.visitor import HTMX, Visitor, field, words


def squares_for(path):
    """A right square and a wrong one."""
    mode, grade, question, seed = path.split("/")[-4:]
    puzzle = make_puzzle(
        PuzzleId(PracticeMode(mode), Grade(int(grade)), PuzzleKind(question), int(seed))
    )
    masks = puzzle.answers & puzzle.chart.unfired, puzzle.chart.unfired & ~puzzle.answers
    return [puzzle.chart.rules.grid.names[first_square(mask)] for mask in masks]


def gives_the_answer(page):
    return "suggested" in page.text or "data-figure" in page.text


@pytest.mark.parametrize("headers", [None, HTMX])
@pytest.mark.parametrize("kind", ["single/1/certain", "salvo/2/best"])
def test_a_wrong_tap_gets_its_reason_and_a_right_one_the_odds(visitor, kind, headers):
    path = f"/practice/puzzles/{kind}/7"
    right, wrong = squares_for(path)
    assert not gives_the_answer(visitor.get(path).raise_for_status())
    page = visitor.post(path, data={"square": wrong}, headers=headers)
    assert re.search(rf"{wrong}\b.*(water|another square has).*Try another", words(page))
    assert not gives_the_answer(page)
    page = visitor.post(path, data={"square": right}, headers=headers)
    assert "Yes!" in words(page)
    assert re.search(rf'aria-label="{right}, [^"]*suggested', page.text)
    assert "Right in a row: 0" in page.text  # it was not the first answer


def test_three_right_answers_lead_to_the_next_grade_and_a_double_tap_counts_once(visitor):
    for _ in range(3):
        path = visitor.get("/practice", params={"mode": "salvo"}).url.path
        assert "/salvo/1/" in path
        for _ in range(2):
            page = visitor.post(path, data={"square": squares_for(path)[0]})
    assert "Next: Tricky" in words(page)
    assert "/salvo/2/" in visitor.get("/practice").url.path


@pytest.mark.parametrize("headers", [None, HTMX])
def test_a_puzzle_whose_answer_was_shown_does_not_score(visitor, headers):
    path = "/practice/puzzles/single/1/best/7"
    assert 'name="show"' in visitor.get(path).text
    assert gives_the_answer(visitor.post(path, data={"show": "yes"}, headers=headers))
    page = visitor.post(path, data={"square": squares_for(path)[0]}, headers=headers)
    assert "Right in a row: 0" in page.text
    assert "Only the first try counts" in words(page)


def test_an_address_gives_nothing_away_before_the_first_answer(visitor):
    path = "/practice/puzzles/salvo/2/best/7"
    right, wrong = squares_for(path)
    visitor.get(path)  # a newcomer's first page has a shorter menu
    question = words(visitor.get(path))
    for query in {"show": "yes"}, {"square": right}, {"square": wrong}:
        assert words(visitor.get(path, params=query)) == question
    assert "/single/1/" in visitor.get("/practice").url.path  # looking stored nothing
    page = visitor.post(path, data={"square": right})
    assert "Right in a row: 1" in page.text and "first try" not in words(page)


@pytest.mark.parametrize(
    "path",
    [
        "/practice?grade=9",
        "/practice/puzzles/single/1/best/-1",
        "/practice/puzzles/single/1/best/1?square=Z99",
        "/practice/lessons/none",
        "/practice/games/none/1",
    ],
)
def test_a_damaged_address_gets_a_page_that_says_so(visitor, path):
    page = visitor.get(path)
    assert page.status_code in (400, 404, 422)
    assert "<html" in page.text


def test_try_again_hides_the_answer_until_a_choice_is_made(api, server):
    host, _ = pond_game(api)
    with Visitor(server.url, host.token) as visitor:
        review = when_ready(visitor, f"{host.path}/review")
        assert "E3 was beside a wreck" not in words(review)
        assert f"{host.path}/review/try?side=you&amp;shot=4" in review.text
        asked = visitor.get(f"{host.path}/review/try?shot=4")
        assert not gives_the_answer(asked) and 'data-square="F4"' in asked.text
        again = visitor.get(f"{host.path}/review/try?shot=4&square=E3")
        assert "E3 was beside a wreck" in words(again)
        star = re.search(r'aria-label="(\w+), [^"]*suggested', again.text)[1]
        assert "Well found" in words(visitor.get(f"{host.path}/review/try?shot=4&square={star}"))
        assert visitor.get(f"{host.path}/review/try?shot=10").status_code == 404


def test_try_again_in_salvo_takes_a_whole_volley(api, server):
    host, _ = friends_game(api, POND | {"shots": 2, "pooled": True}, ["A6 F6"], POND_FLEET)
    with Visitor(server.url, host.token) as visitor:
        path = f"{host.path}/review/try?shot=1"
        assert field(visitor.get(f"{path}&square=B2"), "aim") == "B2"
        assert "Pick 2 squares" in words(visitor.get(f"{path}&aim=B2&square=B2"))
        assert gives_the_answer(visitor.get(f"{path}&aim=B2&square=E5"))


def test_a_games_mistakes_come_back_and_its_skill_is_charted(api, server):
    host, _ = pond_game(api)
    skill = api.get(f"{host.path}/review", headers=host.headers).json()["skill"]
    mistake = f"/practice{host.path}/4"
    with Visitor(server.url, host.token) as visitor:
        while "hx-get" in (chart := visitor.get("/record/skill", headers=HTMX)).text:
            pass
        assert f"Oldest first: {skill}" in chart.text
        assert f"{skill} of 100" in words(visitor.get(f"{host.path}/review/skill", headers=HTMX))
        places = (visitor.get("/practice", follow_redirects=False) for _ in range(400))
        assert any(place.headers["location"] == mistake for place in places)
        assert "Where would you fire?" in words(visitor.get(mistake))
        assert not gives_the_answer(visitor.get(mistake, params={"square": "E3"}))
        assert "beside a wreck" in words(visitor.post(mistake, data={"square": "E3"}))
