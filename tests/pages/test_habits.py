"""Master's memory as a player meets it: through the API, on the record, and after a game."""

import re

from tests.pages.visitor import Visitor, field, words

POND = "little-pond"
BOATS = "A1,B1,C1;F3,F4;B5,C5"


def give_up(visitor, level="master", boats=BOATS, taps=()):
    page = visitor.start(POND, level, boats=boats)
    path = page.url.path
    for square in taps:
        visitor.tap(path, visitor.view(path)["version"], square=square)
    return visitor.post(f"{path}/resign", data={"version": visitor.view(path)["version"]})


def heat_maps(page):
    """The squares that each map shades, as column and row."""
    maps = re.findall(r"<svg viewBox=\"0 0 6 6\" role=\"img\".*?</svg>", page.text, re.DOTALL)
    return [{(int(x), int(y)) for x, y in re.findall(r"M(\d) (\d)h1v1", svg)} for svg in maps]


def test_the_record_shows_where_you_hid_and_where_you_fired(visitor):
    assert "Your habits" not in words(visitor.get("/record"))
    give_up(visitor, "easy", taps=["D2"])
    page = visitor.get("/record")
    assert "Lake 6×6: 1 game" in words(page)
    assert heat_maps(page) == [{(0, 0), (1, 0), (2, 0), (5, 2), (5, 3), (1, 4), (2, 4)}, {(3, 1)}]
    assert heat_maps(visitor.post("/record/erase")) == []


def test_master_says_what_he_noticed_and_says_it_again_on_a_reload(visitor):
    remark = "I have seen that layout of yours before!"
    assert 'id="noticed"' not in give_up(visitor).text
    result = give_up(visitor)
    assert remark in words(result)
    give_up(visitor)
    assert remark in words(visitor.get(result.url.path))


def test_the_switch_makes_him_forget_until_it_is_switched_back(visitor):
    give_up(visitor)
    page = visitor.post(
        "/record/habits", data={"remember": field(visitor.get("/record"), "remember")}
    )
    assert "remembers nothing about you" in words(page) and not heat_maps(page)
    assert 'id="noticed"' not in give_up(visitor).text
    page = visitor.post("/record/habits", data={"remember": field(page, "remember")})
    assert not heat_maps(page)
    give_up(visitor)
    assert len(heat_maps(visitor.get("/record"))) == 2
    assert visitor.post("/record/habits", data={"remember": "maybe"}).status_code in (400, 422)


def test_through_the_api_master_learns_a_registered_players_fleet(server, visitor):
    def call(path, token, method="POST", **body):
        headers = {"Authorization": f"Bearer {token}"}
        answer = visitor.request(method, f"/api/v1{path}", headers=headers, json=body or None)
        return answer.raise_for_status().json()

    def masters_first_turn(player):
        """A hit earns another shot."""
        seat = call("/games", player, opponent="master", first="opponent", rules=POND)
        path, token = f"/games/{seat['id']}", seat["token"]
        call(f"{path}/layout", token, "PUT", boats=[boat.split(",") for boat in BOATS.split(";")])
        view = call(f"{path}/start", token)
        if view["phase"] != "over":
            call(f"{path}/resign", token)
        return sum(volley["hits"] for volley in view["their_volleys"]), token

    player = call("/players", "none")["token"]
    assert [masters_first_turn(player)[0] for _ in range(6)][-2:] == [7, 7]
    _, token = masters_first_turn("unknown")
    with Visitor(server.url, token) as stranger:
        assert "Where you hide" not in words(stranger.get("/record"))
