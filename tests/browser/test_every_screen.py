"""What holds on every screen and at every size."""

import pytest
from playwright.sync_api import expect

from app.i18n.catalogues import TAGS
from tests.support.browser import DESKTOP, PHONE, SIZES

HUGE = "20x20_10-8-7-6-5-5-4-4-3-3-3-2-2-1-1_5_named_pooled_names"
OVERFLOW = """() => {
  const page = document.documentElement;
  return [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight];
}"""
BUTTONS_OFF_THE_SIDE = """() => [...document.querySelectorAll(".button, .tool, .icon-button")]
  .filter((button) => button.getBoundingClientRect().right > innerWidth)
  .map((button) => button.textContent)"""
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
    player.button("History" if rules == "lake" else "Give up").click()
    assert_sound(player)
    player.page.keyboard.press("Escape")
    player.give_up()
    assert_sound(player)
    player.button("Fair play").click()
    player.page.get_by_text("Check it by hand").click()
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


@pytest.mark.parametrize("tag", TAGS)
def test_the_first_screen_needs_no_scrolling(new_player, tag):
    player = new_player(locale=tag)
    player.page.goto("/")
    player.page.evaluate("() => document.fonts.ready")
    for viewport in SIZES:
        player.page.set_viewport_size(viewport)
        assert player.page.evaluate(OVERFLOW) == [0, 0], viewport


def test_the_longest_names_push_nothing_off_the_screen(new_player):
    player, name = new_player(), "W" * 24
    page = player.page

    def assert_fits():
        assert page.evaluate(OVERFLOW)[0] == 0
        assert page.evaluate(BUTTONS_OFF_THE_SIDE) == []

    page.goto(player.submit("/friend", "Create game", where="here", name=name, other_name=name))
    for step in ("#setup", "#hand-over", "#setup"):
        page.wait_for_selector(step)
        assert_fits()
        if step == "#hand-over":
            page.get_by_role("checkbox").check()
        page.locator(f"{step} .button.main").click()
    page.wait_for_selector("#battle, #hand-over")
    assert_fits()
    page.goto("/games")
    expect(page.locator(".game-list")).to_contain_text(name)
    assert_fits()


def test_the_menu_opens_from_the_first_screen_and_fits(player):
    player.page.goto("/")
    player.open_menu("Settings")
    expect(player.link("My devices")).to_be_in_viewport(ratio=1)
    assert_sound(player)


def test_a_big_lake_pans_and_zooms(player):
    player.start("20x20_5-4_1_named")
    corner = player.square("T20")
    arrows, window = player.page.locator(".beyond i"), player.page.locator(".minimap i")
    expect(corner).not_to_be_in_viewport()
    expect(arrows).to_have_class(["", "more", "", "more"])  # left, right, up and down
    at_first = window.bounding_box()
    player.fire("T20")
    expect(corner).to_be_in_viewport()
    expect(arrows).to_have_class(["more", "", "more", ""])
    assert window.bounding_box()["x"] > at_first["x"] and window.bounding_box()["y"] > at_first["y"]
    player.button("Hint").click()
    expect(player.page.locator(".hinted")).to_be_in_viewport()
    player.page.get_by_label("Show the whole lake").check()
    for name in ("A1", "T20"):
        expect(player.square(name)).to_be_in_viewport()


@pytest.mark.parametrize("tag", TAGS)
def test_the_first_load_is_at_most_50_kb_and_all_our_own(new_player, server, tag):
    player = new_player(color_scheme="dark", locale=tag)  # the dark has the moon too
    player.page.goto("/", wait_until="networkidle")
    expect(player.page.locator("html")).to_have_attribute("lang", tag)
    sizes = dict(player.page.evaluate(SENT))
    assert all(url.startswith(server.url) for url in sizes)
    fonts = sum(sizes.pop(url) for url in list(sizes) if url.endswith(".woff2"))
    assert 20_000 < sum(sizes.values()) <= 50_000 and fonts <= 25_000, sizes


def test_the_font_blocks_nothing(player):
    player.page.route("**/*.woff2", lambda route: None)  # it never comes
    player.page.goto("/", wait_until="domcontentloaded")
    faces = "() => [...document.fonts].filter((f) => f.family === 'display').map((f) => f.display)"
    assert player.page.evaluate(faces) == ["swap"]
    player.button("Start battle").click()
    player.page.wait_for_selector("#battle")
