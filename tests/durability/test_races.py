"""Requests that race on one game, at one server and across two."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest

from tests.durability.players import Balancer
from tests.pages.visitor import HTMX
from tests.support.api import Seat, api_client, refusal, squares_in
from tests.support.redis import RedisServer
from tests.support.server import PATIENCE

RACERS = 8
# Master thinks in another process, so the server takes up other requests in mid-move.
SLOW_ANSWERS = {"rules": "boxed", "opponent": "master"}


@pytest.fixture(scope="module", params=["sqlite", "two servers on redis"])
def client(request, tmp_path_factory):
    if request.param == "sqlite":
        yield request.getfixturevalue("api")
        return
    with (
        RedisServer(tmp_path_factory.mktemp("redis")) as redis,
        redis.game_server() as one,
        redis.game_server() as other,
        api_client(one.url, transport=Balancer([one, other])) as client,
    ):
        yield client


def race(requests):
    start_line = Barrier(len(requests), timeout=PATIENCE)

    def run(request):
        start_line.wait()
        return request()

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(run, requests))


def only_winner(answers, refused_with):
    [winner] = [answer for answer in answers if answer.is_success]
    assert {refusal(answer) for answer in answers if answer is not winner} == {(409, refused_with)}
    return winner.json()


def fired(view):
    return [shot["square"] for volley in view["your_volleys"] for shot in volley["shots"]]


def test_of_shots_from_one_version_only_one_lands(client):
    seat = Seat.in_battle(client, **SLOW_ANSWERS)
    view = seat.view()
    squares = squares_in(view["rules"])[:RACERS]
    shots = [partial(seat.send, "fire", squares=[s], version=view["version"]) for s in squares]
    winner = only_winner(race(shots), "stale_version")
    assert seat.view() == winner
    assert len(winner["your_volleys"]) == len(winner["their_volleys"]) == 1


def test_shots_with_no_version_all_land_once(client):
    seat = Seat.in_battle(client, **SLOW_ANSWERS)
    squares = squares_in(seat.first_view["rules"])[:RACERS]
    answers = race([partial(seat.do, "fire", squares=[square]) for square in squares])
    view = seat.view()
    assert sorted(fired(view)) == squares
    assert len(view["their_volleys"]) == RACERS
    for answer in answers:
        assert answer["their_volleys"] == view["their_volleys"][: len(answer["your_volleys"])]


def test_a_repeated_tap_fires_once(client):
    seat = Seat.in_battle(client, **SLOW_ANSWERS)
    tap = partial(
        client.post,
        client.base_url.join(f"{seat.path}/tap"),
        data={"version": seat.view()["version"], "square": "E5"},
        headers=HTMX | {"Cookie": f"sea_battle_player={seat.token}"},
    )
    assert {answer.status_code for answer in race([tap] * RACERS)} == {200}
    assert fired(seat.view()) == ["E5"]


def test_one_guest_gets_the_seat_and_both_starts_count(client):
    host = Seat.create(client, opponent="friend")
    answers = race([partial(client.post, f"/invites/{host.first_view['invite']}")] * RACERS)
    only_winner(answers, "seat_taken")
    guest = Seat(client, next(answer for answer in answers if answer.is_success))
    race([partial(seat.do, "start") for seat in (host, guest)])
    assert {host.view()["turn"], guest.view()["turn"]} == {"you", "opponent"}
