"""Players' tokens, solo games, endings and the clock."""

import time

import pytest

from tests.support.api import Seat, refusal, squares_in


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def new_player(api):
    answer = api.post("/players")
    assert answer.status_code == 201
    return bearer(answer.json()["token"])


def test_a_player_owns_their_seats_and_a_seats_token_opens_only_its_own(api):
    player = new_player(api)
    made = Seat(api, api.post("/games", headers=player))
    host = Seat.create(api, opponent="friend")
    joined = Seat(api, api.post(f"/invites/{host.first_view['invite']}", headers=player))
    for seat, other in (made, joined), (joined, made):
        assert api.get(seat.path, headers=player).json() == seat.view()
        assert refusal(api.get(seat.path, headers=other.headers)) == (404, "unknown_game")
    assert joined.view()["your_boats"] != host.view()["your_boats"]


def test_any_other_token_is_ignored(api):
    for token in Seat.create(api).token, "0" * 32, "nonsense":
        seat = Seat(api, api.post("/games", headers=bearer(token)))
        assert refusal(api.get(seat.path, headers=bearer(token))) == (404, "unknown_game")


def test_a_player_cannot_take_both_seats(api):
    player = new_player(api)
    host = Seat(api, api.post("/games", json={"opponent": "friend"}, headers=player))
    answer = api.post(f"/invites/{host.first_view['invite']}", headers=player)
    assert refusal(answer) == (409, "seat_taken")
    host.join()


@pytest.mark.parametrize(("rules", "shots"), [("boxed", 1), ("salvo-afloat", 5)])
def test_a_solo_game_needs_no_start_and_nobody_fires_back(api, rules, shots):
    seat = Seat.create(api, rules=rules, opponent="none", first="opponent")
    view = seat.first_view
    assert seat.do("start") == seat.view()
    while view["phase"] == "battle":
        assert (view["turn"], view["shots_allowed"], view["ended_by"]) == ("you", shots, None)
        assert (view["your_boats"], view["their_volleys"], view["their_boats"]) == ([], [], None)
        view = seat.fire_next(view)
    assert (view["winner"], view["ended_by"], view["stats"]["hits"]) == ("you", "sunk", 17)
    assert {square for boat in view["their_boats"] for square in boat} < {
        *squares_in(view["rules"])
    }
    assert api.get(f"{seat.path}/review", headers=seat.headers).status_code == 200


def test_a_resignation_is_named(api):
    view = Seat.in_battle(api).do("resign")
    assert (view["winner"], view["ended_by"], view["deadline"]) == ("opponent", "resigned", None)


def test_the_clock_ends_a_game_by_itself(api):
    host = Seat.create(api, opponent="friend", first="you", turn_seconds=2)
    guest = host.join()
    assert host.do("start")["deadline"] is None
    began = time.time()
    started = guest.do("start")
    assert began + 2 <= started["deadline"] <= time.time() + 2
    with guest.events() as events:
        assert any(event["version"] > started["version"] for event in events)
    view = guest.view()
    assert (view["winner"], view["ended_by"], view["deadline"]) == ("you", "timeout", None)


@pytest.mark.parametrize(
    ("opponent", "seconds"),
    [("friend", 1), ("friend", 14 * 86_400 + 1), ("easy", 30), ("none", 30)],
)
def test_a_clock_that_cannot_be_is_refused(api, opponent, seconds):
    answer = api.post("/games", json={"opponent": opponent, "turn_seconds": seconds})
    assert refusal(answer) == (422, "malformed_request")
