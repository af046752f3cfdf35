"""Download my games."""

from app.service.games.cache import game_key
from app.storage import Put
from tests.pages.friends import battle, invite, miss, played
from tests.pages.tours import give_up, win
from tests.pages.visitor import field


def test_it_holds_the_apis_view_of_each_own_game_and_the_record(ann, ben):
    paths = [
        win(ann),
        give_up(ann),
        played(ann, ben, ben, rules="lake"),
        battle(ann, ben),
        invite(ann)[0],
    ]
    miss(paths[3], ann, ben)
    give_up(ben)
    assert 'href="/games.json"' in ann.get("/games").text
    answer = ann.get("/games.json")
    assert answer.headers["content-disposition"].startswith("attachment")
    assert "content-length" not in answer.headers
    file = answer.json()
    by_path = {f"/games/{game['id']}": game for game in file["games"]}
    assert by_path == {path: ann.view(path) for path in paths}
    assert by_path[paths[3]]["their_boats"] is None
    record = file["record"]
    assert (record["wins"], record["losses"], len(record["rule_sets"])) == (2, 1, 3)
    assert record["rule_sets"][0]["opponents"]["friends"]["wins"] == 1
    details = {f"/games/{line['id']}": line for line in file["details"]}
    assert (details[paths[0]]["level"], details[paths[2]]["their_name"]) == ("easy", "Bob")
    assert ann.secret not in answer.text and ann.head("/games.json").is_success


def test_a_newcomer_gets_an_empty_file(ann):
    file = ann.get("/games.json").json()
    assert file["games"] == file["details"] == file["record"]["rule_sets"] == []


def test_a_fleet_that_others_still_attack_and_a_shared_devices_boats_stay_hidden(ann):
    daily = ann.post("/daily", data={"date": field(ann.get("/daily"), "date")}).url.path
    ann.post(f"{daily}/resign")
    ann.post("/friend", data={"where": "here"})
    shared, given_up = ann.get("/games.json").json()["games"]
    assert given_up["phase"] == "over" and given_up["their_boats"] is given_up["seal_text"] is None
    assert shared["phase"] == "setup" and shared["your_boats"] == []


def test_a_damaged_game_is_named_and_costs_no_other(site, ann):
    whole, broken = (give_up(ann).removeprefix("/games/") for _ in range(2))
    stored = site.call(site.service.core.store.get(game_key(broken)))
    site.call(site.service.core.store.commit([Put(game_key(broken), stored.version, b"3 0\n")]))
    file = ann.get("/games.json").json()
    assert ([game["id"] for game in file["games"]], file["damaged"]) == ([whole], [broken])


def test_each_game_is_sent_before_the_next_is_read(site, ann):
    paths = [give_up(ann) for _ in range(3)]

    async def erase_after_the_first():
        player, sent = await site.service.identify(ann.secret), []
        async for game_id, _ in site.service.export.games(player):
            sent.append(f"/games/{game_id}")
            await site.service.games.erase_record(player)
        return sent

    assert site.call(erase_after_the_first()) == paths[-1:]
