"""What keeps a game between friends alive, where only a browser shows it."""

import re
from datetime import datetime

from playwright.sync_api import expect

from tests.browser.friends import begin, invite, join, wait_for_turn, water_of
from tests.browser.test_every_screen import BUTTONS_OFF_THE_SIDE, OVERFLOW
from tests.support.forking import Script
from tests.support.relay import relay_to
from tests.support.server import FORKED, Server, wait_until

QUICK_PINGS = Script(f"from app.web.pages.core import live; live.PING_SECONDS = 0.1; {FORKED}")
A_PHONE = """
navigator.setAppBadge = async (count) => { window.badge = count };
navigator.share = async (what) => { window.shared = what };
"""


def test_a_connection_that_dies_silently_is_noticed_and_a_quiet_one_is_kept(new_player):
    with Server("memory://", command=QUICK_PINGS) as server, relay_to(server) as relay:
        ann, bob = new_player(server.url), new_player(relay.url)
        bob.page.clock.install()
        join(bob, invite(ann).replace(server.url, relay.url))
        begin(ann, bob)
        expect(bob.page.get_by_text("Friend is here")).to_be_visible()
        streams = len(relay.streams)
        for _ in range(3):
            bob.page.clock.fast_forward(15_000)
            wait_until(lambda enough=relay.pings + 3: relay.pings >= enough)
        assert len(relay.streams) == streams

        relay.silence_the_streams()
        ann.fire(water_of(bob)[0])
        assert bob.marks("yours") == {}
        bob.page.clock.fast_forward(25_000)
        wait_for_turn(bob)
        assert len(bob.marks("yours")) == 1


def test_a_stream_that_ends_is_asked_why_without_a_pause(new_player):
    ann, bob = new_player(), new_player()
    bob.page.clock.install(time=datetime(2001, 1, 1))
    join(bob, invite(ann))
    expect(bob.page.get_by_text("Friend is here")).to_be_visible()
    bob.page.clock.fast_forward(5000)
    bob.page.clock.pause_at(bob.page.evaluate("Date.now() / 1000 + 10"))
    ann.button("Call off").click()
    ann.button("Yes, call it off").click()
    bob.page.wait_for_selector("#stage[data-live=lost]")
    bob.page.clock.run_for(1)
    expect(bob.page.get_by_role("heading", name="This game was called off")).to_be_visible()


def test_the_clock_ignores_the_devices_date_warns_and_starts_again(new_player):
    ann, bob = new_player(), new_player()
    ann.page.clock.install(time=datetime(2001, 1, 1))
    join(bob, invite(ann, name="W" * 24, clock="2 minutes"), "W" * 24)
    begin(ann, bob)
    clock, nearly_full = ann.page.get_by_role("timer"), re.compile(r"2:00|1:[345]\d")
    ann.page.clock.set_system_time(datetime(2099, 1, 1))
    for player in (ann, bob):
        expect(player.page.get_by_role("timer")).to_contain_text(nearly_full)
        assert player.page.evaluate(OVERFLOW) == [0, 0]
        assert player.page.evaluate(BUTTONS_OFF_THE_SIDE) == []
    expect(clock).not_to_contain_class("late")
    ann.page.route("**/stream*", lambda route: route.abort())  # it would put the clock right
    ann.page.clock.fast_forward(101_000)
    expect(clock).to_contain_class("late")
    expect(ann.page.locator("#spoken")).to_have_text("Your time is nearly up!")
    ann.fire(water_of(bob)[0])
    expect(clock).to_contain_text(nearly_full)
    expect(clock).not_to_contain_class("late")


def test_two_friends_and_an_onlooker_on_different_servers(new_player, redis_server):
    with Server(redis_server.url) as one, Server(redis_server.url) as other:
        ann, bob, eve = new_player(one.url), new_player(other.url), new_player(other.url)
        bob.page.context.add_init_script(A_PHONE)
        join(bob, invite(ann, name="Ann").replace(one.url, other.url), "Bob")
        begin(ann, bob)
        game, anns_aim = bob.page.url, water_of(bob)

        bob.button("React").click()
        assert bob.accessibility_faults() == []
        bob.button("Tell ").click()
        assert bob.page.evaluate("shared.url") == game
        bob.button("So close!").click()
        expect(ann.page.locator("#reaction")).to_have_text("Bob So close!")
        expect(ann.page.locator("#reaction p")).to_be_hidden()

        ann.button("Menu").click()
        ann.link("Let others watch").click()
        ann.button("Make a link").click()
        eve.page.goto(ann.page.locator("#link").input_value().replace(one.url, other.url))
        expect(bob.link("Shared")).to_be_visible()

        bob.page.clock.install()
        bob.page.goto("/rules")
        ann.link("Back to the game").click()
        expect(ann.page.get_by_text("Bob is away")).to_be_visible()
        ann.fire(anns_aim[0])
        expect(eve.square(anns_aim[0])).to_have_attribute("data-mark", "miss")
        assert eve.accessibility_faults() == []
        bob.page.clock.fast_forward(20_000)
        expect(bob.page).to_have_title(re.compile(r"^\(1\) "))
        expect(bob.link("Games waiting for you: 1")).to_be_visible()
        assert bob.page.evaluate("badge") == 1

        bob.page.goto(f"{game}/share")
        bob.button("Stop sharing").click()
        expect(eve.page.get_by_text("may have stopped sharing")).to_be_visible()

        bob.link("Back to the game").click()
        bob.give_up()
        ann.button("Rematch").click()
        expect(bob.page).to_have_title(re.compile("A rematch is on offer"))
        expect(ann.page.get_by_text("You have offered a rematch")).to_be_visible()
        expect(ann.page.get_by_text("Bob is here")).to_be_visible()
        bob.button("No, thanks").click()
        expect(ann.page.get_by_text("Bob said no to a rematch.")).to_be_visible()
        assert ann.accessibility_faults() == []
