"""What other languages' clients send."""

import json
from http.client import HTTPResponse

import pytest

from tests.support.api import Seat, refusal
from tests.support.server import connect

BODY = b'{"rules": "salvo", "opponent": "friend"}'
# As Java's HttpClient and `curl --http2` send it.
OFFER = (
    b"POST /api/v1/games HTTP/1.1\r\nHost: x\r\nConnection: Upgrade, HTTP2-Settings\r\n"
    b"HTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\nUpgrade: h2c\r\n"
)
WHOLE = OFFER + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
CHUNKED = OFFER + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


def assert_served_as_sent(client):
    answer = HTTPResponse(client)
    answer.begin()
    game = json.load(answer)
    assert (answer.status, game["rules"]["shots"], "invite" in game) == (201, 3, True)


@pytest.mark.parametrize("sent", [WHOLE, CHUNKED], ids=["whole", "chunked"])
def test_an_offer_of_http_2_is_declined_and_the_request_served_wherever_it_is_cut(server, sent):
    logged = server.output()
    with connect(server.port) as client:
        for cut in (len(sent), len(OFFER) - 3, sent.index(b"\r\n\r\n") + 4, len(sent) - 9):
            client.sendall(sent[:cut])
            with connect(server.port) as other:  # by its answer, the first part has been read
                other.sendall(WHOLE.replace(b"Upgrade, ", b"close, Upgrade, "))
                assert_served_as_sent(other)
            client.sendall(sent[cut:])
            assert_served_as_sent(client)
    assert server.output() == logged


def test_offers_sent_ahead_are_all_served(server):
    with connect(server.port) as client:
        client.sendall(WHOLE + CHUNKED + b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n")
        answers = client.makefile("rb").read()
    assert (answers.count(b'"invite"'), answers.count(b"HTTP/1.1 20")) == (2, 3)


@pytest.mark.parametrize(
    "sent",
    [b"CONNECT games.example:443 HTTP/1.1\r\n\r\n", WHOLE.replace(b"Length: ", b"Length: x")],
    ids=["connect", "nonsense"],
)
def test_what_cannot_be_served_is_refused(server, sent):
    with connect(server.port) as client:
        client.sendall(sent)
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 400")


def test_a_whole_number_may_be_written_with_a_point(api):
    rules = {"width": 5.0, "height": 6.0, "fleet": [3.0, 2], "shots": 2.0, "again_on_hit": False}
    seat = Seat.in_battle(api, rules=rules)
    assert json.dumps([seat.view()["rules"][axis] for axis in rules]) == "[5, 6, [3, 2], 2, false]"
    view = seat.do("fire", squares=["A1", "B2"], version=float(seat.view()["version"]))
    volleys = json.loads(json.dumps(view["your_volleys"]), parse_int=float)
    question = {"rules": rules, "volleys": volleys, "shots": 2.0, "level": "gentle"}
    assert len(api.post("/advice", json=question).json()["squares"]) == 2


@pytest.mark.parametrize("width", ["5.5", "true", '"5"', "1e400", "1e300"])
def test_nothing_else_passes_for_a_whole_number(api, width):
    assert refusal(api.post("/games", content=f'{{"rules": {{"width": {width}}}}}'))[0] == 422


def test_gentle_is_an_opponent(api):
    seat = Seat.in_battle(api, opponent="gentle", first="opponent")
    assert seat.view()["their_volleys"]
