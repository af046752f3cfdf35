"""Limits on size and on rate."""

from contextlib import ExitStack

import pytest

from app.web.security import rates
from app.web.security.gate import LARGEST_BODY
from app.web.security.rates import Limit, Meter, RateLimits, address_key
from app.web.server import allow_many_connections
from tests.support.api import Seat, api_client, refusal
from tests.support.server import Server, connect, wait_until

LIMITS_ON = {"SEA_BATTLE_RATE_LIMIT": "on"}


@pytest.mark.parametrize(
    "sent", [bytes, lambda body: iter([body[:9], body[9:]])], ids=["whole", "chunked"]
)
def test_the_largest_body_passes_and_one_byte_more_does_not(api, sent):
    body = b'{"rules": "fog"}'.ljust(LARGEST_BODY)
    assert api.post("/games", content=sent(body)).json()["rules"]["sinking"] == "silent"
    assert refusal(api.post("/games", content=sent(body + b" "))) == (413, "too_large")


def test_a_huge_body_is_refused_before_it_is_sent(server):
    with connect(server.port) as client:
        client.sendall(b"POST /games HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def test_endless_headers_are_cut_off(server):
    with connect(server.port) as client:
        client.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(64 * 1024 + 1, b"x"))
        assert client.recv(100).startswith(b"HTTP/1.1 431")


def test_a_meter_allows_a_burst_and_then_its_rate():
    meter = Meter(Limit(burst=10, per_second=2))
    assert [meter.take("a", 100.0) > 0 for _ in range(12)] == [False] * 10 + [True] * 2
    assert not meter.take("b", 100.0)
    assert sum(not meter.take("a", 100 + tenth / 10) for tenth in range(101)) == 20


def test_waiting_as_long_as_a_meter_says_is_enough():
    meter = Meter(Limit(burst=1, per_second=1))
    meter.take("a", 0.0)
    assert not meter.take("a", meter.take("a", 0.0) + 1e-9)


def test_a_meter_forgets_the_quietest_address_when_it_is_full():
    meter = Meter(Limit(burst=1, per_second=1), most_addresses=2)
    for address in ("busy", "quiet", "busy", "new"):
        meter.take(address, 0.0)
    assert meter.take("busy", 0.0)
    assert not meter.take("quiet", 0.0)


def test_an_ipv6_network_counts_as_one_address():
    assert address_key("2001:db8:0:1::1") == address_key("2001:db8:0:1:ffff::2")
    assert address_key("2001:db8:0:1::1") != address_key("2001:db8:0:2::1")
    assert address_key("::ffff:192.0.2.1") == "192.0.2.1"


@pytest.mark.parametrize("tap", [("POST", "/games/1/tap"), ("GET", "/games/1/review/step")])
def test_thirty_frantic_pupils_never_meet_a_limit(tap):
    """Each taps ten times a second, asks for a review every second and a new game every ten."""
    limits = RateLimits()
    for tenth in range(6_000):
        requests = [tap]
        if tenth % 10 == 0:
            requests.append(("GET", "/games/1/review"))
        if tenth % 100 == 0:
            requests += [("POST", "/games"), ("GET", "/rules")]
            requests += [("GET", "/static/art.svg")] * 15
        assert not any(limits.take("school", *request, tenth / 10) for request in requests * 30)


@pytest.mark.parametrize(
    ("method", "path", "limit"),
    [
        ("GET", "/", rates.ANY_REQUEST),
        ("POST", "/api/v1/games/1/fire", rates.ANY_REQUEST),
        ("POST", "/api/v1/games", rates.NEW_GAMES),
        ("POST", "/api/v1/games\n", rates.NEW_GAMES),
        ("POST", "/friend", rates.NEW_GAMES),
        ("POST", "/api/v1/odds", rates.THINKING),
        ("POST", "/api/v1/advice", rates.THINKING),
        ("GET", "/api/v1/games/1/review", rates.THINKING),
        ("GET", "/games/1/review", rates.THINKING),
        ("POST", "/games", rates.NEW_GAMES),
        ("POST", "/games/1/rematch", rates.NEW_GAMES),
        ("POST", "/rules", rates.THINKING),
        ("GET", "/print", rates.THINKING),
    ],
)
def test_costly_requests_have_lower_limits(method, path, limit):
    limits = RateLimits()
    passed = sum(not limits.take("a", method, path, 0.0) for _ in range(limit.burst + 5))
    assert passed == limit.burst


def flood(api, address_for):
    """Ask for new games until refused. Bad bodies count too, and are quicker."""
    for count in range(2 * rates.NEW_GAMES.burst):
        answer = api.post("/games", content="?", headers={"X-Forwarded-For": address_for(count)})
        if answer.status_code == 429:
            assert count >= rates.NEW_GAMES.burst - 1
            return answer
    pytest.fail("The flood was never refused.")


def test_a_flood_is_refused_whatever_address_it_claims_and_play_goes_on():
    with Server("memory://", LIMITS_ON) as server, api_client(server.url) as api:
        seat = Seat.in_battle(api)
        answer = flood(api, lambda count: f"10.0.{count // 256}.{count % 256}")
        assert refusal(answer) == (429, "too_fast")
        assert answer.headers["retry-after"] == "1"
        seat.do("fire", squares=["A1"])


def test_behind_a_trusted_proxy_each_client_has_its_own_limits():
    settings = LIMITS_ON | {"SEA_BATTLE_TRUSTED_PROXIES": "127.0.0.1"}
    with Server("memory://", settings) as server, api_client(server.url) as api:
        flood(api, lambda count: f"10.0.0.{count % 256}, 192.0.2.1")  # the proxy adds the last
        others = [api.post("/games", headers={"X-Forwarded-For": "192.0.2.2"}) for _ in range(30)]
        assert {answer.status_code for answer in others} == {201}


def test_one_address_may_hold_only_so_many_streams():
    allow_many_connections()
    with Server("memory://", LIMITS_ON) as server, api_client(server.url) as api:
        seats = [Seat.create(api) for _ in range(rates.MOST_STREAMS // 5)]
        with ExitStack() as stack:
            for seat in seats * 5:
                assert open_stream(stack, server, seat) == 200
            assert open_stream(stack, server, seats[0]) == 429
        with ExitStack() as stack:
            wait_until(lambda: open_stream(stack, server, seats[0]) == 200)  # it sees them closed


def open_stream(stack, server, seat):
    client = stack.enter_context(connect(server.port))
    client.sendall(seat.stream_request())
    return int(client.recv(12).split()[1])
