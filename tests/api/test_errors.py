"""Every error has the documented form, the framework's own included."""

import pytest

from tests.support.api import Seat, refusal

JSON = {"Content-Type": "application/json"}
UNREADABLE = {
    "cut short": b'{"rules":',
    "not an object": b"[1, 2]",
    "not UTF-8": b'{"rules": "\xff\xfe"}',
    "NUL": b'{"rules"\x00: "lake"}',
    "deep arrays": b"[" * 60_000 + b"]" * 60_000,
    "deep objects": b'{"rules":' * 600 + b"1" + b"}" * 600,
    "huge number": b'{"rules": {"width": ' + b"9" * 50_000 + b"}}",
    "infinity": b'{"rules": {"width": 1e999}}',
    "NaN": b'{"rules": {"width": NaN}}',
    "lone surrogate in a name": b'{"\\ud800": 1}',
    "lone surrogate in a value": b'{"rules": {"sinking": "\\udfff"}}',
    "true for a number": b'{"rules": {"fleet": [true]}}',
    "text for a switch": b'{"rules": {"touching": "no"}}',
    "null for an axis": b'{"rules": {"width": null}}',
}


@pytest.mark.parametrize("path", ["/games", "/odds", "/advice"])
@pytest.mark.parametrize("body", UNREADABLE.values(), ids=UNREADABLE)
def test_a_malformed_body_gets_a_short_answer(api, path, body):
    answer = api.post(path, content=body, headers=JSON)
    assert refusal(answer) == (422, "malformed_request")
    assert len(answer.content) < 300


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"oponent": "hard"}, "no field 'oponent'"),
        ({"opponent": "expert"}, "'master', 'friend' or 'none'"),
        ({"rules": {"fleet": [3, "2"]}}, "'rules.fleet[1]'"),
        ({"rules": "chess"}, "lake, boxed"),
    ],
)
def test_the_sentence_says_what_to_change(api, body, words):
    answer = api.post("/games", json=body)
    assert refusal(answer)[0] == 422
    assert words in answer.json()["detail"]


def test_a_form_is_told_to_be_json(api):
    answer = api.post("/games", data={"opponent": "hard"})
    assert refusal(answer) == (422, "malformed_request")
    assert "Content-Type: application/json" in answer.json()["detail"]


@pytest.mark.parametrize("path", ["/games", "/odds", "/advice"])
@pytest.mark.parametrize(
    "rules",
    [
        {"width": 3},
        {"height": 10**40},
        {"fleet": []},
        {"fleet": [11]},
        {"shots": 0},
        {"shots": 2, "again_on_hit": True},
        {"shots": "afloat", "sinking": "silent"},
        {"shots": 3, "pooled": True, "sinking": "revealed"},
        {"width": 4, "height": 4, "fleet": [4, 4, 4]},
    ],
    ids=str,
)
def test_impossible_rules_are_refused(api, path, rules):
    assert refusal(api.post(path, json={"rules": rules})) == (422, "impossible_rules")


@pytest.mark.parametrize("path", ["/nothing", "/games/", "/presets/", "/%00", "/%ff%fe/x"])
def test_an_unknown_path(api, path):
    assert refusal(api.get(path)) == (404, "not_found")


@pytest.mark.parametrize("game_id", ["%00", "%ed%a0%80", "x" * 5_000], ids=len)
def test_a_strange_id_is_just_unknown(api, game_id):
    answer = api.get(f"/games/{game_id}", headers=Seat.create(api).headers)
    assert refusal(answer) == (404, "unknown_game")
    assert refusal(api.post(f"/invites/{game_id}")) == (404, "unknown_invite")


def test_a_token_that_is_not_ascii_is_just_wrong(api):
    answer = api.get(Seat.create(api).path, headers={"Authorization": b"Bearer \xff\xfe"})
    assert refusal(answer) == (404, "unknown_game")


def test_a_wrong_method_names_the_right_one(api):
    answer = api.delete("/games")
    assert refusal(answer) == (405, "method_not_allowed")
    assert answer.headers["allow"] == "POST"
