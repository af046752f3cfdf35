"""The people whom a player has played, and inviting them with no link."""

import pytest

from app.service.friends.friendships import FOLLOWER
from tests.pages import friends
from tests.pages.devices import link
from tests.pages.friends import another, battle, friend_ids, start
from tests.pages.rooms import open_room, start_round
from tests.pages.strangers import pair
from tests.pages.visitor import words


@pytest.fixture
def played(site):
    def play(host, guest, loser, names=("Ann", "Ben")):
        path = friends.played(host, guest, loser, names)
        site.call(site.service._cache.events.settle(path.removeprefix("/games/"), FOLLOWER))
        return path

    return play


def invite(player, **form):
    return player.post("/friend", data={"friend": friend_ids(player)[0], **form})


def test_the_list_has_each_person_once_with_the_score_and_their_last_name(ann, ben, played):
    assert "People you have played" not in words(ann.get("/friend"))
    played(ann, ben, ben), played(ben, ann, ben, ("Benny", "")), played(ann, ben, ann, ("", ""))
    with another(ann) as cat:
        played(ann, cat, cat, ("Ann", "<i>Cat</i>"))
    page = ann.get("/friend")
    assert "<i>Cat</i> Score 1–0" in words(page) and "<i>" not in page.text
    assert words(page).index("Cat") < words(page).index("Benny Score 2–1")
    assert "Ann Score 1–2" in words(ben.get("/friend")) and len(friend_ids(ben)) == 1


def test_one_tap_invites_with_the_chosen_rules_and_no_link(ann, ben, played):
    played(ann, ben, ben)
    page = invite(ann, rules="salvo", turn_seconds=86400, first="opponent")
    path = page.url.path
    assert "/join/" not in page.text and "New invitation" not in words(page)
    assert invite(ann).url.path == invite(ben).url.path == path  # a double tap, and crossed ones
    assert "See invitation" in words(ben.get("/friend"))
    assert ">Invite<" not in ann.get("/friend").text
    assert "no-alerts" in ben.get(path).text.partition('id="setup"')[2]
    assert "You’re invited" in words(ben.get("/games")) and path in ben.get("/new").text
    assert "Ann invites you to a sea battle!" in words(ben.get(path))
    start(path, ann, ben)
    view = ben.view(path)
    assert (view["turn"], view["rules"]["shots"]) == ("you", 3) and view["deadline"]
    assert invite(ann).url.path != path


def test_declining(ann, ben, played):
    played(ann, ben, ben)
    path = invite(ann).url.path
    ben.press(path, f"{path}/call-off")
    assert "This invitation was declined" in words(ann.get(path))
    assert path not in ben.get("/games").text and "Score 1–0" in words(ann.get("/friend"))


def test_stopping_invitations_ends_every_offer_until_it_is_undone(ann, ben, played):
    ended, offered = played(ann, ben, ben), played(ann, ben, ben)
    under_way, rematch = battle(ann, ben), ann.post(f"{offered}/rematch").url.path
    path = invite(ann).url.path
    ben.press(path, "/friend/mute", muted="on")
    his_games = ben.get("/games").text
    assert under_way in his_games and path not in his_games and rematch not in his_games
    assert invite(ann).status_code == 409
    for page in ann.get("/friend"), ann.post(f"{ended}/rematch"):
        assert "not taking invitations" in words(page)
    assert ann.post(f"{ended}/rematch").url.path == ended
    ann.post("/friend/mute", data={"friend": friend_ids(ann)[0]})  # it undoes only her own
    assert invite(ann).status_code == 409
    ben.press("/friend", "/friend/mute")
    assert invite(ann).is_success


def test_nobody_else_can_use_a_friendship(ann, ben, played):
    played(ann, ben, ben)
    with another(ann) as eve:
        for address in "/friend", "/friend/mute":
            for friend in friend_ids(ann)[0], "../x":
                assert eve.post(address, data={"friend": friend}).status_code == 404


def test_strangers_classmates_and_programs_are_never_listed(site, ann, ben, played):
    paths = [pair(ann, ben)]
    with another(ann) as host:
        room = open_room(host, format="duels")
        ann.post(room), ben.post(room)
        start_round(host, room)
        paths.append(ann.get(room).url.path)
    for path in paths:
        start(path, ann, ben)
        ann.get(path)
        ben.post(f"{path}/resign")
        assert ann.view(path)["winner"] == "you"
    path, invitation = friends.invite(ann)
    token = ben.post(f"/api/v1/invites/{invitation[6:]}").json()["token"]
    ben.post(f"/api/v1{path}/start", headers={"Authorization": f"Bearer {token}"})
    start(path, ann)
    assert "You gave up" in words(ann.post(f"{path}/resign"))
    for each in *paths, path:
        site.call(site.service._cache.events.settle_all(each.removeprefix("/games/")))
    assert friend_ids(ann) == friend_ids(ben) == []


@pytest.mark.parametrize("way", ["/record/erase", "/devices/erase"])
def test_erasing_takes_a_player_out_of_both_lists(ann, ben, played, way):
    played(ann, ben, ben)
    [friend], path = friend_ids(ann), invite(ann).url.path
    ben.post(way)
    assert friend_ids(ann) == friend_ids(ben) == [] and ann.get(path).status_code == 404
    assert "no longer in your list" in words(ann.post("/friend", data={"friend": friend}))


def test_linking_adds_scores_up_keeps_a_stop_and_lists_nobody_to_themselves(ann, ben, played):
    with another(ann) as tablet:
        played(ann, ben, ben), played(tablet, ben, ben), played(ann, tablet, ann)
        his = ben.get("/friend")
        assert words(his).count("Score 0–1") == 2
        ben.post("/friend/mute", data={"friend": friend_ids(ben)[0], "muted": "on"})
        link(ann, tablet)
        assert len(friend_ids(tablet)) == 1 and "Ben Score 2–0" in words(tablet.get("/friend"))
    assert invite(ann).status_code == 409


def test_an_offer_of_a_rematch_shows_in_place_of_invite(ann, ben, played):
    rematch = ann.post(f"{played(ann, ben, ben)}/rematch").url.path
    for page in ann.get("/friend"), ben.get("/friend"):
        row = page.text.partition("data-friend-id")[2].partition("</li>")[0]
        assert rematch in row and ">Invite<" not in row
