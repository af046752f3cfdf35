"""Fast fingers, stale tabs and lost connections."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import Player

TAP_ALL_AT_ONCE = """names => names.forEach((name) =>
  document.querySelector(`[data-lake="theirs"] [data-square="${name}"]`).click())"""
FIRED = re.compile("miss|hit|sunk")


def shots(player):
    calls = player.page.locator("#history li.yours b").all_text_contents()
    return [call.removeprefix("You: ") for call in reversed(calls)]


def test_fast_taps_all_count_in_order_and_repeats_cost_nothing(player):
    player.start()
    player.page.evaluate(TAP_ALL_AT_ONCE, ["C3", "C3", "A1", "J10", "A1", "E5", "B7"])
    expect(player.square("B7")).to_have_attribute("data-mark", FIRED)
    assert shots(player) == ["C3", "A1", "J10", "E5", "B7"]
    player.square("C3").click()
    expect(player.page.locator("#bubble")).to_contain_text("already fired at C3")
    player.page.reload()
    assert len(shots(player)) == 5


def test_taps_left_over_at_the_end_break_nothing(player):
    player.start("4x4_2_1_revealed_again")
    player.page.evaluate(TAP_ALL_AT_ONCE, player.unfired() * 2)
    player.link("Play again").click()
    expect(player.button("Start battle")).to_be_visible()


def test_a_double_tap_on_start_battle_makes_one_game(player):
    player.page.goto("/")
    player.button("Start battle").evaluate("button => { button.click(); button.click() }")
    player.page.wait_for_selector("#battle")
    player.page.goto("/games")
    expect(player.page.locator(".game-list li")).to_have_count(1)


def test_start_battle_waits_for_a_shuffle_that_is_under_way(player):
    player.page.goto("/")
    before = player.boats()
    player.page.evaluate(
        "() => document.querySelectorAll('.buttons button').forEach(b => b.click())"
    )
    player.page.wait_for_selector("#battle")
    assert player.boats() != before


def test_a_stale_tab_catches_up_and_fires_nothing(player):
    player.start()
    stale = Player(player.page.context.new_page())
    stale.page.goto(player.page.url)
    player.fire("A1")
    stale.fire("B2")
    expect(stale.page.locator("#bubble")).to_contain_text("moved on")
    assert shots(stale) == ["A1"]
    stale.fire("B2")
    assert shots(stale) == ["A1", "B2"]


def test_a_lost_connection_gets_a_message_and_a_way_on(player):
    player.start()
    alert = player.page.get_by_role("alert")
    player.page.context.set_offline(True)
    player.square("A1").click()
    expect(alert).to_contain_text("Your game is safe")
    player.link("Try again").click()
    expect(alert).to_contain_text("Still out of reach")
    player.page.context.set_offline(False)
    player.fire("A1")
    expect(alert).to_be_empty()
    assert shots(player) == ["A1"]


def test_a_game_that_has_gone_gets_a_message_and_a_way_on(player):
    player.start()
    player.page.context.clear_cookies()
    player.square("A1").click()
    player.page.get_by_role("alert").get_by_role("link", name="New game").click()
    expect(player.button("Start battle")).to_be_visible()


def tap_at(player, element):
    """A finger, which unlike Playwright's click does not wait for its target to be ready."""
    box = element.bounding_box()
    player.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("opener", ["Give up", "History", "Boats sealed", "Menu"])
def test_the_tap_that_closes_a_dialog_fires_nothing(new_player, opener):
    player = new_player(has_touch=True)
    player.start()
    player.button(opener).tap()
    tap_at(player, player.square("A10"))
    expect(player.page.locator(":popover-open")).to_have_count(0)
    player.fire("E5")
    assert list(player.marks()) == ["E5"]


def test_a_double_click_on_start_battle_fires_nothing(player):
    player.start()
    box = player.square("A1").bounding_box()
    player.page.mouse.move(box["x"] + 5, box["y"] + 5)
    player.page.mouse.down(click_count=2)
    player.page.mouse.up(click_count=2)
    player.fire("E5")
    assert list(player.marks()) == ["E5"]
