"""What holds on every screen and at every size."""

import pytest
from playwright.sync_api import expect

from app.engine.presets import PRESETS
from tests.support.browser import DESKTOP, PHONE, SIDEWAYS, TABLET

HUGE = "20x20_10-8-7-6-5-5-4-4-3-3-3-2-2-1-1_5_named_pooled_names"
OVERFLOW = """() => {
  const page = document.documentElement;
  return [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight];
}"""
SENT = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .map((entry) => [entry.name, entry.encodedBodySize])"""


def assert_sound(player):
    assert player.accessibility_faults() == []
    assert player.page.evaluate(OVERFLOW)[0] == 0


@pytest.mark.parametrize(
    "path",
    [
        "/",
        f"/new?rules={HUGE}",
        f"/rules?rules={HUGE}",
        "/how-to-play?rules=lake",
        "/how-to-play?rules=salvo",
        "/print?rules=salvo",
        "/friend?rules=salvo",
        "/games",
        "/games/unknown",
    ],
)
def test_a_page_is_accessible_and_fits_a_phone(player, path):
    player.page.goto(path)
    assert_sound(player)


@pytest.mark.parametrize(("rules", "viewport"), [("lake", DESKTOP), ("salvo", PHONE)])
def test_a_game_is_accessible_throughout(new_player, rules, viewport):
    player = new_player(viewport=viewport)
    player.start(rules)
    assert_sound(player)
    for _ in range(5):
        player.take_turn()
    assert_sound(player)
    player.button("History" if viewport == PHONE else "Give up").click()
    assert_sound(player)
    player.page.keyboard.press("Escape")
    player.give_up()
    player.page.get_by_text("The seal matches").click()
    assert_sound(player)


def test_the_screens_between_friends_are_accessible(new_player):
    host, guest = new_player(), new_player()
    host.page.goto("/friend")
    host.button("Create game").click()
    guest.page.goto(host.page.locator("#link").input_value())
    assert_sound(host)
    assert_sound(guest)
    guest.page.goto("/friend")
    guest.page.get_by_label("On this device").check()
    guest.button("Create game").click()
    guest.button("Start battle").click()
    guest.page.wait_for_selector("#hand-over")
    assert_sound(guest)
    guest.page.goto("/games")
    assert_sound(guest)


@pytest.mark.parametrize("rules", [*PRESETS, HUGE, "4x4_2_1_named", "20x4_5_1_named"])
def test_the_battle_needs_no_scrolling_and_fits_a_finger(new_player, rules):
    player = new_player(has_touch=True)
    player.start(rules)
    player.take_turn()
    for viewport in (PHONE, SIDEWAYS, TABLET, DESKTOP):
        player.page.set_viewport_size(viewport)
        assert player.page.evaluate(OVERFLOW) == [0, 0], viewport
        assert player.square("B2").bounding_box()["width"] >= 32, viewport


def test_the_first_screen_needs_no_scrolling(player):
    player.page.goto("/")
    for viewport in (PHONE, SIDEWAYS, TABLET, DESKTOP):
        player.page.set_viewport_size(viewport)
        assert player.page.evaluate(OVERFLOW) == [0, 0], viewport


def test_a_big_lake_pans_and_zooms(player):
    player.start("20x20_5-4_1_named")
    corner = player.square("T20")
    expect(corner).not_to_be_in_viewport()
    player.fire("T20")
    expect(corner).to_be_in_viewport()
    player.button("Hint").click()
    expect(player.page.locator(".hinted")).to_be_in_viewport()
    player.page.get_by_label("Show the whole lake").check()
    for name in ("A1", "T20"):
        expect(player.square(name)).to_be_in_viewport()


def test_the_first_load_is_at_most_60_kb_and_all_our_own(new_player, server):
    player = new_player(color_scheme="dark")  # which has the moon too
    player.page.goto("/", wait_until="networkidle")
    sizes = dict(player.page.evaluate(SENT))
    assert all(url.startswith(server.url) for url in sizes)
    assert 20_000 < sum(sizes.values()) <= 60_000
