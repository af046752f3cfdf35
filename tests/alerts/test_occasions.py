"""What sends an alert, to whom, and what it says."""

import json
from contextlib import contextmanager

import pytest

from app.service.alerts.triggers import ClockCheck
from app.service.core import DAY
from app.service.core.clock import Uptime
from tests.pages.friends import battle, friend_ids, invite, miss, played, start
from tests.pages.rooms import open_room, start_round
from tests.pages.strangers import pair
from tests.pages.tours import give_up
from tests.pages.visitor import words
from tests.support.server import wait_until

HOUR = 3600


def heard(lake, player):
    """The title, body and address of each alert since the last call."""
    lake.let_pass()
    messages = [push.message for push in player.phone.pushes]
    player.phone.pushes.clear()
    return [(each["title"], each["body"], each["url"]) for each in messages]


def quiet_battle(lake, ann, ben, **form):
    path = battle(ann, ben, ("Ann", "Ben"), **form)
    ann.get(path)
    heard(lake, ann), heard(lake, ben)
    return path


@contextmanager
def page_open(player, path, query=""):
    with player.stream("GET", f"{path}/stream{query}") as stream:
        next(lines := stream.iter_lines())
        yield lines


def test_a_game_from_its_invitation_to_its_rematch(lake, ann, ben):
    path, invitation = invite(ann)
    ben.post(invitation, data={"name": "Ben"})
    hide = "Hide your boats, then press Start battle."
    assert heard(lake, ann) == [("Ben has joined", hide, path)]
    start(path, ann, ben)
    assert heard(lake, ann) == [("Ben is waiting for you", "Your turn", path)]
    assert heard(lake, ben) == []
    miss(path, ann, ben)
    assert heard(lake, ben) == [("Ann has moved", "Your turn", path)]
    ben.post(f"{path}/react", data={"face": "wow"})
    ben.post(f"{path}/share")
    assert heard(lake, ann) == []
    ben.post(f"{path}/resign")
    assert heard(lake, ann) == [("You won!", "Ben gave up.", path)]
    rematch = ann.post(f"{path}/rematch").url.path
    assert heard(lake, ben) == [("A rematch is on offer!", "Ann is waiting for you", rematch)]
    start(rematch, ann)
    assert heard(lake, ben) == heard(lake, ann) == []
    ben.post(f"{path}/rematch")
    assert heard(lake, ann) == [("Ben has joined", "Waiting for your friend", rematch)]
    ben.post(f"{rematch}/call-off")
    assert [title for title, *_ in heard(lake, ann)] == ["This game was called off"]
    assert heard(lake, ben) == []


def test_another_shot_after_a_hit_sends_nothing_until_the_turn_passes(lake, ann, ben):
    path = quiet_battle(lake, ann, ben, rules="small-boats")
    ann.tap(path, ann.view(path)["version"], square=ben.view(path)["your_boats"][0][0])
    assert ann.view(path)["turn"] == "you" and heard(lake, ben) == []
    miss(path, ann, ben)
    assert len(heard(lake, ben)) == 1


def test_the_last_shot(lake, ann, ben):
    path = quiet_battle(lake, ann, ben, rules="4x4_1_1_named")
    ann.tap(path, ann.view(path)["version"], square=ben.view(path)["your_boats"][0][0])
    assert heard(lake, ben) == [("Ann won!", "See how it ended", path)]
    assert heard(lake, ann) == []


def test_an_invitation_from_the_list_and_a_no(lake, ann, ben):
    played(ann, ben, ben, ("Ann", "Ben"))
    heard(lake, ann), heard(lake, ben)
    wait_until(lambda: friend_ids(ann))
    path = ann.post("/friend", data={"friend": friend_ids(ann)[0]}).url.path
    [(title, _, url)] = heard(lake, ben)
    assert (title, url) == ("Ann invites you to a sea battle!", path)
    ben.post(f"{path}/call-off")
    [(title, _, url)] = heard(lake, ann)
    assert title == "Ben said no this time"
    assert "This invitation was declined" in words(ann.get(url))


def test_a_challenge_tells_its_maker_of_each_taker_once(lake, ann, ben):
    link = ann.post(f"{give_up(ann)}/challenge").url.path
    game = ben.post(link, data={"name": "Ben"}).url.path
    assert heard(lake, ann) == [("Ben has taken your challenge", "Look for new scores", link)]
    ben.post(link)
    ben.post(f"{game}/resign")
    assert heard(lake, ann) == heard(lake, ben) == []


def test_a_muted_friend_takes_a_challenge_unheard(lake, ann, ben):
    played(ann, ben, ann)
    wait_until(lambda: friend_ids(ann))
    ann.post("/friend/mute", data={"friend": friend_ids(ann)[0], "muted": "on"})
    heard(lake, ann)
    assert "/games/" in ben.post(ann.post(f"{give_up(ann)}/challenge").url.path).url.path
    assert heard(lake, ann) == []


def test_none_for_a_game_that_the_player_is_looking_at(lake, ann, ben):
    path, other = quiet_battle(lake, ann, ben), quiet_battle(lake, ann, ben)
    with page_open(ben, path):
        miss(path, ann, ben), miss(other, ann, ben)
        assert [url for *_, url in heard(lake, ben)] == [other]
        ann.post(f"{path}/resign")
        rematch = ann.post(f"{path}/rematch").url.path  # which the end screen shows
        assert heard(lake, ben) == []
        wait_until(lambda: not any(alert.subject in path + rematch for alert in lake.queued()))
        lake.let_pass(15)
        assert heard(lake, ben) == []


@pytest.mark.parametrize("arrives", [True, False])
def test_news_that_an_open_page_never_confirms_is_sent_within_15_s(lake, ann, ben, arrives):
    path = quiet_battle(lake, ann, ben)
    with page_open(ben, path, "?confirms") as lines:
        miss(path, ann, ben)
        confirm = json.loads(next(filter(None, lines))[6:])["notes"]["confirm"]
        assert heard(lake, ben) == []
        ben.post(confirm if arrives else f"{path}/alerts/seen?version=1").raise_for_status()
        lake.let_pass(7)
        assert len(heard(lake, ben)) == (not arrives)


def test_a_program_that_follows_the_game_counts_as_looking(lake, ann, ben):
    path = quiet_battle(lake, ann, ben)
    token = {"Authorization": f"Bearer {ben.secret}"}
    with ben.stream("GET", f"/api/v1{path}/events", headers=token) as stream:
        next(lines := filter(None, stream.iter_lines()))
        miss(path, ann, ben)
        next(lines)
        lake.let_pass(15)
        assert heard(lake, ben) == []


def test_an_end_screen_that_shows_a_rematch_agreed_spares_its_alert(lake, ann, ben):
    path = played(ann, ben, ben)
    ann.post(f"{path}/rematch")
    heard(lake, ann), heard(lake, ben)
    with page_open(ann, path) as lines:
        ben.post(f"{path}/rematch")
        next(filter(None, lines))
        lake.let_pass(15)
        assert heard(lake, ann) == []


def test_an_offer_that_is_withdrawn_at_once_and_one_whose_maker_leaves(lake, ann, ben):
    played(ann, ben, ben)
    wait_until(lambda: friend_ids(ann))
    form = {"friend": friend_ids(ann)[0]}
    ann.post(f"{ann.post('/friend', data=form).url.path}/call-off")
    assert heard(lake, ben) == []
    ann.post("/friend", data=form)
    assert len(heard(lake, ben)) == 1
    ann.post("/record/erase")
    assert [title for title, *_ in heard(lake, ben)] == ["This game was called off"]


def test_a_page_that_is_out_of_sight_is_not_looked_at(lake, ann, ben):
    path = quiet_battle(lake, ann, ben)
    with page_open(ben, path, "?hidden"):
        miss(path, ann, ben)
        assert len(heard(lake, ben)) == 1


def test_news_that_the_player_has_acted_on_is_not_sent(lake, ann, ben):
    path = quiet_battle(lake, ann, ben)
    miss(path, ann, ben), miss(path, ben, ann)
    assert (len(heard(lake, ann)), len(heard(lake, ben))) == (1, 0)


def test_hop_rooms_and_strangers_send_none(lake, ann, ben):
    give_up(ann)
    start(path := pair(ann, ben), ann, ben)
    ann.get(path)
    ben.post(f"{path}/resign")
    assert ann.view(path)["winner"] == "you"
    room = open_room(host := lake.visitor(), format="duels")
    ann.post(room), ben.post(room)
    start_round(host, room)
    start(path := ann.get(room).url.path, ann, ben)
    assert ann.view(path)["phase"] == "battle"
    assert heard(lake, ann) == heard(lake, ben) == []


def run_clocks(lake, seconds):
    """Let running time pass, which a jump in the time of day would count as an outage."""

    async def run():
        core = lake.service.core
        lake.clock.advance(seconds)
        await core.documents.update(Uptime(), lambda up: up.replace(last_beat=lake.clock()))
        for key in await core.store.keys(ClockCheck.kind):
            await core.scheduler.handle_now(key)

    lake.site.call(run())


@pytest.mark.parametrize(("clock", "low"), [(DAY, 4 * HOUR), (3 * DAY, 12 * HOUR)])
def test_a_long_clock_warns_once_in_each_turn(lake, ann, ben, clock, low):
    path = quiet_battle(lake, ann, ben, turn_seconds=clock)
    for mover, waiter, name in (ann, ben, "Ann"), (ben, ann, "Ben"):
        run_clocks(lake, HOUR)
        miss(path, mover, waiter)
        assert len(heard(lake, waiter)) == 1
        run_clocks(lake, clock - low - 60)
        assert heard(lake, waiter) == []
        run_clocks(lake, 120)
        lake.let_pass()
        assert low - 120 < int(waiter.phone.pushes[0].headers["ttl"]) < low
        assert heard(lake, waiter) == [
            ("Your time is running out", f"{name} is waiting for you", path)
        ]
        run_clocks(lake, HOUR)
        assert heard(lake, waiter) == heard(lake, mover) == []
    run_clocks(lake, low)
    wait_until(lambda: ann.view(path)["winner"])
    assert heard(lake, ann) == [("Ben won!", "You ran out of time.", path)]
    assert heard(lake, ben) == [("You won!", "Ann ran out of time.", path)]
    assert lake.site.call(lake.service.core.store.keys(ClockCheck.kind)) == []


def test_a_clocks_warning_waits_until_the_player_stops_looking(lake, ann, ben):
    path = quiet_battle(lake, ann, ben, turn_seconds=DAY)
    with page_open(ann, path):
        run_clocks(lake, 21 * HOUR)
        wait_until(lambda: any(alert.subject in path for alert in lake.queued()))
        lake.let_pass(15)
        assert heard(lake, ann) == []
    wait_until(lambda: not lake.site.call(lake.service.core.presence.at(f"game{path[6:]}")))
    lake.let_pass(60)
    assert [title for title, *_ in heard(lake, ann)] == ["Your time is running out"]
    ann.post(f"{path}/resign")


def test_each_device_hears_in_the_language_of_its_pages(lake, ann):
    ben = lake.with_alerts(**{"Accept-Language": "de"})
    path = quiet_battle(lake, ann, ben)
    miss(path, ann, ben)
    assert heard(lake, ben) == [("Ann hat gezogen", "Du bist dran", path)]
    ben.post("/language", data={"lang": "ar"})
    miss(path, ben, ann), miss(path, ann, ben)
    lake.let_pass()
    [push] = ben.phone.pushes
    assert (push.message["lang"], push.message["dir"], push.message["body"]) == (
        "ar",
        "rtl",
        "دورك",
    )


def test_a_name_stays_text_and_nothing_else_of_the_game_is_sent(lake, ann, ben):
    name = '<b>"%s" & %(x)s\\</b>'
    path = battle(ann, ben, (name, ""))
    miss(path, ann, ben)
    lake.let_pass()
    [push] = ben.phone.pushes
    game_id, icon = path.removeprefix("/games/"), push.message.pop("icon")
    assert push.message == {
        "title": f"{name} has moved",
        "body": "Your turn",
        "url": path,
        "tag": game_id,
        "lang": "en",
        "dir": "ltr",
    }
    assert ben.get(icon).is_success and name not in json.dumps(push.headers)


def test_the_name_of_a_player_who_has_erased_everything_is_not_sent(lake, ann, ben):
    path = quiet_battle(lake, ann, ben)
    ann.post("/devices/erase")
    assert heard(lake, ben) == [("You won!", "Your friend gave up.", path)]
