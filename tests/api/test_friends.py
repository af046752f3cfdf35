from tests.support.api import Seat, refusal


def test_an_invitation_seats_one_friend(api):
    host = Seat.create(api, opponent="friend", rules="salvo")
    guest = host.join()
    assert guest.path == host.path
    assert guest.token != host.token
    assert "invite" not in guest.first_view
    assert guest.first_view["your_boats"] != host.view()["your_boats"]
    assert refusal(api.post(f"/invites/{host.first_view['invite']}")) == (409, "seat_taken")


def test_knowing_a_games_id_is_no_invitation(api):
    game_id = Seat.create(api, opponent="friend").first_view["id"]
    for guess in (game_id, game_id + "0" * 32, "nonsense"):
        assert refusal(api.post(f"/invites/{guess}")) == (404, "unknown_invite")


def test_the_battle_waits_for_both_and_keeps_turns(api):
    host = Seat.create(api, opponent="friend", rules="boxed", first="opponent")
    assert host.do("start")["phase"] == "setup"
    guest = host.join()
    assert guest.do("start")["turn"] == "you"
    assert refusal(host.send("fire", squares=["A1"])) == (409, "not_your_turn")
    fired = guest.do("fire", squares=["A1"])
    assert fired["turn"] == "opponent"
    assert host.view()["their_volleys"] == fired["your_volleys"]


def test_sinking_the_whole_fleet_wins(api):
    host = Seat.in_battle(api, opponent="friend", first="you", rules={"sinking": "announced"})
    guest = host.join()
    boats = guest.do("start")["your_boats"]
    views = [host.do("fire", squares=[square]) for boat in boats for square in boat]
    assert [view["winner"] for view in views] == [None] * 16 + ["you"]
    assert views[-1]["your_volleys"][-1]["sunk"] == [{"boat": None, "squares": None}]
    assert views[-1]["their_boats"] == boats
    assert guest.view()["winner"] == "opponent"


def test_events_give_the_current_version_and_then_each_change(api):
    host = Seat.create(api, opponent="friend", first="opponent")
    with host.events() as events:
        assert next(events) == {"version": host.first_view["version"]}
        guest = host.join()
        assert next(events) == {"version": guest.first_view["version"]}
        with guest.events() as guests_events:  # the friend coming and going is no new version
            next(guests_events)
        for seat, action in ((guest, "start"), (host, "start"), (guest, "resign")):
            version = seat.do(action)["version"]
            assert next(events) == {"version": version}
