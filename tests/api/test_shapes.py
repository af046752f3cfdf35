import pytest

from tests.support.api import Seat, refusal

RULES = {
    "width": 6,
    "height": 6,
    "fleet": [4, 3],
    "shapes": ["bendy", " .X. / X.X "],
    "islands": ["f1"],
}
BOATS = [["A1", "B1", "A2", "B2"], ["E4", "D5", "E6"]]


def test_a_game_with_shapes_and_islands_is_played_through_and_its_rules_come_back_tidy(api):
    host = Seat.create(api, rules=RULES, opponent="friend", first="you")
    guest, told = host.join(), host.first_view["rules"]
    assert (told["shapes"], told["islands"]) == (["bendy", ".x./x.x"], ["F1"])
    assert Seat.create(api, rules=told).first_view["rules"] == told
    guest.do("layout", boats=BOATS), guest.do("start"), host.do("start")
    assert refusal(host.send("fire", squares=["F1"])) == (422, "bad_square")
    for square in (*BOATS[1], *BOATS[0]):
        view = host.do("fire", squares=[square])
    wrecks = [sunk["squares"] for volley in view["your_volleys"] for sunk in volley["sunk"]]
    assert (view["winner"], wrecks) == ("you", BOATS[::-1])
    odds = api.post("/odds", json={"rules": RULES, "volleys": view["your_volleys"][:3]}).json()
    assert odds["exact"] and (odds["odds"]["F1"], odds["odds"]["D5"]) == (0, 1)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"shapes": ["bendy", "x.x/.../x.."]}, "Cruiser"),
        ({"shapes": ["xx/x.", "bendy"]}, "Battleship"),
        ({"islands": ["G1"]}, "G1"),
        ({"fleet": [3] * 7, "shapes": [".x./x.x"] * 7}, "Seaplane"),
    ],
)
def test_bad_rules_are_refused_by_the_boat_or_square(api, change, named):
    answer = api.post("/games", json={"rules": RULES | change})
    assert refusal(answer) == (422, "impossible_rules") and named in answer.json()["detail"]


@pytest.mark.parametrize("path", ["/odds", "/advice"])
def test_a_past_shot_at_an_island_cannot_be_true(api, path):
    volley = {"shots": [{"square": "F1", "hit": False}], "hits": 0}
    answer = api.post(path, json={"rules": RULES, "volleys": [volley]})
    assert refusal(answer) == (422, "impossible_reports") and "island" in answer.json()["detail"]
