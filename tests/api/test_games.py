import json
import re
from hashlib import sha256

import pytest

from app.engine.presets import PRESETS
from tests.support.api import Seat, refusal

LAKE = {
    "width": 10,
    "height": 10,
    "fleet": [5, 4, 3, 3, 2],
    "touching": False,
    "shots": 1,
    "again_on_hit": True,
    "pooled": False,
    "name_hits": False,
    "sinking": "revealed",
    "shapes": None,
    "islands": [],
}
ROWS = [
    ["A1", "B1", "C1", "D1", "E1"],
    ["A3", "B3", "C3", "D3"],
    ["A5", "B5", "C5"],
    ["A7", "B7", "C7"],
    ["A9", "B9"],
]


def test_presets_are_listed_with_every_axis(api):
    presets = api.get("/presets").json()
    assert list(presets) == list(PRESETS)
    assert presets["lake"] == LAKE
    assert presets["salvo-afloat"]["shots"] == "afloat"


def test_a_game_needs_no_body_and_begins_in_setup(api):
    view = Seat(api, api.post("/games")).first_view
    assert re.fullmatch("[0-9a-f]{32}", view.pop("token"))
    assert [len(boat) for boat in view.pop("your_boats")] == LAKE["fleet"]
    assert view.pop("id")
    assert view == {
        "version": 1,
        "rules": LAKE,
        "phase": "setup",
        "turn": None,
        "shots_allowed": 1,
        "winner": None,
        "ended_by": None,
        "deadline": None,
        "their_boats": None,
        "your_volleys": [],
        "their_volleys": [],
        "stats": {"shots": 0, "hits": 0, "accuracy": 0},
        "seal": None,
        "seal_text": None,
    }


@pytest.mark.parametrize(
    ("given", "implied"),
    [
        ({}, {}),
        ({"width": 6, "fleet": [2, 4, 3]}, {}),
        ({"shots": 3}, {"again_on_hit": False}),
        ({"shots": "afloat", "pooled": True}, {"again_on_hit": False, "sinking": "named"}),
        ({"pooled": True}, {"pooled": False}),
    ],
)
def test_axes_left_out_are_filled_in(api, given, implied):
    assert Seat.create(api, rules=given).first_view["rules"] == LAKE | given | implied


@pytest.mark.parametrize("preset", PRESETS)
def test_a_whole_game_tells_the_truth_and_no_more(api, preset):
    seat = Seat.in_battle(api, rules=preset, opponent="medium")
    view = seat.view()
    seal = view["seal"]
    while view["phase"] == "battle":
        assert (view["turn"], view["their_boats"], view["seal_text"]) == ("you", None, None)
        view = seat.fire_next(view)

    assert view == seat.view()
    assert_true_reports(view["rules"], view["your_volleys"], view["their_boats"])
    assert_true_reports(view["rules"], view["their_volleys"], view["your_boats"])
    shots = sum(len(volley["shots"]) for volley in view["your_volleys"])
    hits = sum(volley["hits"] for volley in view["your_volleys"])
    assert view["stats"] == {"shots": shots, "hits": hits, "accuracy": round(hits / shots, 4)}
    assert view["winner"] == ("you" if hits == sum(view["rules"]["fleet"]) else "opponent")
    assert view["seal"] == seal == sha256(view["seal_text"].encode()).hexdigest()
    assert view["seal_text"].split(":")[1] == ";".join(map(",".join, view["their_boats"]))


def assert_true_reports(rules, volleys, boats):
    """Referee the game again from the boats' names alone."""
    boat_at = {square: index for index, boat in enumerate(boats) for square in boat}
    fired = set()
    for volley in volleys:
        squares = [shot["square"] for shot in volley["shots"]]
        fired.update(squares)
        damage = [len(set(boat) & set(squares)) for boat in boats]
        sunk = [i for i, boat in enumerate(boats) if damage[i] and fired.issuperset(boat)]
        names_shots = rules["name_hits"] and not rules["pooled"]
        assert volley == {
            "shots": [
                {
                    "square": square,
                    "hit": None if rules["pooled"] else square in boat_at,
                    "boat": boat_at.get(square) if names_shots else None,
                }
                for square in squares
            ],
            "hits": sum(damage),
            "damage": damage if rules["name_hits"] else None,
            "sunk": [
                {"boat": i, "squares": boats[i] if rules["sinking"] == "revealed" else None}
                for i in sunk
                if rules["sinking"] != "silent"
            ],
        }


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "master"])
def test_hop_has_already_fired_when_he_goes_first(api, level):
    view = Seat.in_battle(api, rules="boxed", opponent=level, first="opponent").view()
    assert (view["turn"], len(view["their_volleys"])) == ("you", 1)


def test_you_go_first_against_hop_and_a_coin_decides_between_friends(api):
    assert not any(Seat.in_battle(api).view()["their_volleys"] for _ in range(20))
    hosts = [Seat.in_battle(api, opponent="friend") for _ in range(30)]
    assert {host.join().do("start")["turn"] for host in hosts} == {"you", "opponent"}


def test_a_shuffle_moves_the_boats(api):
    seat = Seat.create(api)
    view = seat.do("shuffle")
    assert view["your_boats"] != seat.first_view["your_boats"]
    assert view["version"] == 2


def test_a_layout_is_read_as_typed_and_kept(api):
    seat = Seat.create(api)
    typed = [[square.lower() for square in reversed(boat)] for boat in ROWS]
    assert seat.do("layout", boats=typed)["your_boats"] == ROWS
    assert seat.do("start")["your_boats"] == ROWS


@pytest.mark.parametrize(
    "boats",
    [[], ROWS[::-1], [*ROWS[:4], ["A8", "B8"]], [*ROWS[:4], ["J1", "J3"]], [*ROWS[:4], []]],
    ids=["no boats", "wrong order", "touching", "broken", "empty boat"],
)
def test_an_illegal_layout_changes_nothing(api, boats):
    seat = Seat.create(api)
    before = seat.view()
    assert refusal(seat.send("layout", boats=boats)) == (422, "illegal_layout")
    assert seat.view() == before


@pytest.mark.parametrize("typed", ["B2", "b2", " b 2 ", "B-2", "B02", "2B"])
def test_a_square_is_read_as_people_type_it(api, typed):
    view = Seat.in_battle(api).do("fire", squares=[typed])
    assert view["your_volleys"][0]["shots"][0]["square"] == "B2"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"squares": ["a1"]}, (409, "already_fired")),
        ({"squares": ["B2"], "version": 1}, (409, "stale_version")),
        ({"squares": ["B2"], "version": 10**30}, (409, "stale_version")),
        ({"squares": []}, (422, "wrong_volley_size")),
        ({"squares": ["B2", "C3"]}, (422, "wrong_volley_size")),
        ({"squares": ["K1"]}, (422, "bad_square")),
        ({"squares": ["B\x002"]}, (422, "bad_square")),
        ({"squares": ["\ud800"]}, (422, "malformed_request")),
        ({"squares": ["B" + "\u0301" * 9_000]}, (422, "malformed_request")),
        ({"squares": "B2"}, (422, "malformed_request")),
        ({"squares": ["B2"], "version": "3"}, (422, "malformed_request")),
        ({"version": 3}, (422, "malformed_request")),
    ],
)
def test_a_refused_volley_changes_nothing(api, body, expected):
    seat = Seat.in_battle(api)
    before = seat.do("fire", squares=["A1"])
    answer = api.post(f"{seat.path}/fire", headers=seat.headers, content=json.dumps(body))
    assert refusal(answer) == expected
    assert seat.view() == before


def test_each_move_has_its_phase(api):
    seat, wrong_phase = Seat.create(api), (409, "wrong_phase")
    assert refusal(seat.send("fire", squares=["A1"])) == wrong_phase
    assert refusal(seat.send("resign")) == wrong_phase
    seat.do("start")
    assert refusal(seat.send("shuffle")) == wrong_phase
    assert refusal(seat.send("layout", boats=ROWS)) == wrong_phase
    assert refusal(seat.send("start")) == wrong_phase
    over = seat.do("resign")
    assert (over["phase"], over["winner"], over["turn"]) == ("over", "opponent", None)
    assert refusal(seat.send("fire", squares=["A1"])) == wrong_phase


@pytest.mark.parametrize(
    ("method", "action", "body"),
    [
        ("GET", "", None),
        ("GET", "/events", None),
        ("POST", "/shuffle", None),
        ("PUT", "/layout", {"boats": ROWS}),
        ("POST", "/start", None),
        ("POST", "/fire", {"squares": ["A1"]}),
        ("POST", "/resign", None),
    ],
)
def test_a_game_answers_only_to_its_own_token(api, method, action, body):
    seat, stranger = Seat.create(api), Seat.create(api)
    before = seat.view()

    def ask(path, headers):
        return api.request(method, path + action, headers=headers, json=body)

    for headers in ({}, {"Authorization": "Bearer"}, {"Authorization": f"Basic {seat.token}"}):
        assert refusal(answer := ask(seat.path, headers)) == (401, "missing_token")
        assert answer.headers["www-authenticate"] == "Bearer"
    not_yours = ask(seat.path, stranger.headers)
    assert refusal(not_yours) == (404, "unknown_game")
    assert ask("/games/0123456789abcdef", stranger.headers).content == not_yours.content
    assert seat.view() == before
