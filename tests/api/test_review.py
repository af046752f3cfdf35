import pytest

from tests.coach.finished import POND, POND_SHOTS, friends_game, pond_game
from tests.support.api import Seat, refusal, unfired


def ask(seat):
    return seat.client.get(f"{seat.path}/review", headers=seat.headers)


def review(seat):
    return ask(seat).raise_for_status().json()["volleys"]


def test_each_chance_is_what_the_odds_were_before_the_shot(api):
    host, _ = pond_game(api)
    reports, volleys = host.view()["your_volleys"], review(host)
    assert [volley["shots"][0]["square"] for volley in volleys] == POND_SHOTS
    for number, volley in enumerate(volleys):
        odds = api.post("/odds", json={"rules": POND, "volleys": reports[:number]}).json()["odds"]
        [shot], [suggested] = volley["shots"], volley["suggested"]
        assert shot["chance"] == pytest.approx(odds[shot["square"]], abs=0.02)
        assert shot["hit"] == reports[number]["shots"][0]["hit"]
        assert suggested in unfired(POND, reports[:number])
        assert odds[suggested] > 0


def test_each_seat_gets_its_own_volleys(api):
    _, guest = pond_game(api)
    fired = [report["shots"][0]["square"] for report in guest.view()["your_volleys"]]
    assert [volley["shots"][0]["square"] for volley in review(guest)] == fired != POND_SHOTS


def test_a_pooled_volley_is_told_which_shots_hit(api):
    host, _ = friends_game(api, "salvo", ["A10 F4 J10"])
    [volley] = review(host)
    assert [shot["hit"] for shot in volley["shots"]] == [False, True, False]
    assert len(set(volley["suggested"])) == 3


def test_a_game_given_up_at_once_has_an_empty_review(api):
    seat = Seat.in_battle(api)
    seat.do("resign")
    assert ask(seat).json() == {"volleys": [], "skill": None}


def test_there_is_no_review_before_the_end_or_for_a_stranger(api):
    seat, stranger = Seat.in_battle(api), Seat.create(api)
    assert refusal(ask(seat)) == (409, "wrong_phase")
    seat.do("resign")
    path = f"{seat.path}/review"
    assert refusal(api.get(path, headers=stranger.headers)) == (404, "unknown_game")
    assert api.get(path).status_code == 401
