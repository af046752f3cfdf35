import json

import pytest

from tests.support.api import Seat, refusal, squares_in, unfired
from tests.support.server import ROOT

VECTORS = json.loads((ROOT / "tests/data/odds-vectors.json").read_text())
SMALL_VECTORS = [vector for vector in VECTORS if vector["layouts"] <= 20_000]
POND = {"width": 4, "height": 4, "fleet": [2], "sinking": "named"}


def shot(square, hit, **report):
    shots = [{"square": square, "hit": hit, "boat": None}]
    return {"shots": shots, "hits": int(bool(hit)), "damage": None, "sunk": [], **report}


def position(vector):
    return {"rules": vector["rules"], "volleys": vector["volleys"]}


def test_exact_odds_match_the_known_counts(api):
    for vector in SMALL_VECTORS:
        chances = [count / vector["layouts"] for count in vector["covering"]]
        assert api.post("/odds", json=position(vector)).json() == {
            "exact": True,
            "layouts": vector["layouts"],
            "odds": pytest.approx(dict(zip(squares_in(vector["rules"]), chances, strict=True))),
        }, vector["name"]


def test_with_no_body_the_odds_are_for_the_empty_lake(api):
    answer, empty = api.post("/odds").json(), VECTORS[0]
    assert answer["layouts"] == (empty["layouts"] if answer["exact"] else None)
    chances = [count / empty["layouts"] for count in empty["covering"]]
    assert list(answer["odds"].values()) == pytest.approx(chances, abs=0.01)


def test_a_past_volley_may_be_of_any_size(api):
    misses = [{"square": square, "hit": False} for square in squares_in(POND)[3:]]
    body = {"rules": POND, "volleys": [{"shots": misses, "hits": 0}]}
    answer = api.post("/odds", json=body).json()
    assert (answer["layouts"], answer["odds"]["A1"], answer["odds"]["B1"]) == (2, 0.5, 1)
    assert api.post("/advice", json=body | {"level": "hard"}).json() == {"squares": ["B1"]}


def test_the_longest_game_fits_in_a_request(api):
    rules = {"width": 20, "height": 20, "fleet": [1] * 15, "touching": True, "name_hits": True}
    misses = [shot(square, False, damage=[0] * 15) for square in squares_in(rules)[15:]]
    answer = api.post("/odds", json={"rules": rules, "volleys": misses})
    assert answer.json()["odds"]["A1"] == 1


@pytest.mark.parametrize("path", ["/odds", "/advice"])
@pytest.mark.parametrize(
    "volleys",
    [
        [shot("A1", True), shot("B1", False), shot("A2", False)],
        [shot("A1", True), shot("D4", True)],
        [shot("A1", False), shot("a1", False)],
        [shot("A1", False)] * 1_000,
        [shot("A1", False, hits=1)],
        [shot("A1", None)],
        [shot("A1", True, sunk=[{"boat": 0}])],
        [shot("A1", True, sunk=[{"boat": 7}])],
        [shot("A1", True, damage=[1])],
        [shot("A1", True, damage=[1, 0]), shot("B1", False, damage=[])],
    ],
    ids=[
        "walled in",
        "far apart",
        "repeated square",
        "more shots than squares",
        "wrong total",
        "pooled by mistake",
        "sunk too soon",
        "no such boat",
        "damage kept back",
        "damage of another fleet",
    ],
)
def test_impossible_reports_are_refused(api, path, volleys):
    answer = api.post(path, json={"rules": POND, "volleys": volleys})
    assert refusal(answer) == (422, "impossible_reports")


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "master"])
def test_every_level_follows_up_a_hit(api, level):
    body = {"rules": POND, "volleys": [shot("A1", True), shot("B1", False)], "level": level}
    assert api.post("/advice", json=body).json() == {"squares": ["A2"]}


def test_advice_takes_a_views_own_reports(api):
    seat = Seat.in_battle(api, rules="salvo-afloat")
    view = seat.view()
    for _ in range(4):
        position = {"rules": view["rules"], "volleys": view["your_volleys"], "level": "hard"}
        advice = api.post("/advice", json=position | {"shots": view["shots_allowed"]}).json()
        view = seat.do("fire", **advice)
    assert len(view["your_volleys"]) == 4


@pytest.mark.parametrize(
    ("rules", "shots"),
    [("salvo-afloat", None), ("salvo-afloat", 0), ("salvo-afloat", 6), ("salvo", 2)],
)
def test_shots_must_suit_the_rules(api, rules, shots):
    answer = api.post("/advice", json={"rules": rules, "level": "easy", "shots": shots})
    assert refusal(answer) == (422, "wrong_volley_size")


def test_advice_is_never_more_than_the_squares_left(api):
    rules = POND | {"shots": 5}
    volleys = [shot(square, False) for square in squares_in(POND)[3:]]
    advice = api.post("/advice", json={"rules": rules, "volleys": volleys}).json()
    assert sorted(advice["squares"]) == unfired(rules, volleys)


def test_there_is_no_advice_once_the_fleet_is_sunk(api):
    body = {"rules": POND, "volleys": [shot("A1", True), shot("B1", True, sunk=[{"boat": 0}])]}
    assert api.post("/odds", json=body).json()["layouts"] == 1
    assert refusal(api.post("/advice", json=body)) == (422, "fleet_sunk")
