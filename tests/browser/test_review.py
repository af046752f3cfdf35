import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.coach.finished import POND, POND_FLEET, friends_game, pond_game
from tests.pages.test_practice import squares_for
from tests.support.browser import DESKTOP, PHONE, SIDEWAYS, TABLET

OVERFLOW = "() => document.documentElement.scrollWidth - innerWidth"
SHADES = """() => [...document.querySelectorAll(".scale i")].map((swatch) => {
  const style = getComputedStyle(swatch);
  return [style.backgroundColor, style.getPropertyValue("--figure")];
})"""


@pytest.fixture(scope="module")
def host(api):
    return pond_game(api)[0]


@pytest.fixture
def open_review(new_player, server):
    def open_as(seat, **options):
        player = new_player(**options)
        cookie = {"name": "sea_battle_player", "value": seat.token, "url": server.url}
        player.page.context.add_cookies([cookie])
        player.page.goto(seat.path)
        player.link("Review").press("Enter")
        expect(player.page.locator("#comment")).to_be_visible()
        player.page.wait_for_load_state()
        return player

    return open_as


def expect_shot(player, number):
    expect(player.page.locator("#comment")).to_contain_text(f" {number} of ")
    expect(player.page.get_by_role("slider")).to_have_value(str(number))
    expect(player.page.locator(".choices .cursor")).to_have_attribute("x", str(number - 1))


def test_buttons_keys_slider_and_chart_all_step_through_the_game(open_review, host):
    player = open_review(host)
    page = player.page
    expect_shot(player, 4)  # the worst
    page.get_by_role("slider").press("Home")
    expect(player.button("Previous shot")).to_be_disabled()
    player.button("Next shot").click(click_count=3)
    expect_shot(player, 4)
    expect(player.button("Next shot")).to_be_focused()
    assert player.marks() == {"D4": "miss", "F3": "sunk", "F4": "sunk"}
    page.keyboard.press("ArrowLeft")
    expect_shot(player, 3)
    assert player.marks() == {"D4": "miss", "F3": "hit"}
    page.get_by_role("slider").fill("8")
    page.get_by_role("slider").press("ArrowRight")
    expect_shot(player, 9)
    expect(player.button("Next shot")).to_be_disabled()
    page.locator(".fortune").click()  # its middle
    expect_shot(player, 5)


def test_a_moment_leads_to_its_shot_and_a_reload_stays_there(open_review, host):
    player = open_review(host)
    player.page.locator('.moments [data-shot="4"]').click()
    expect_shot(player, 4)
    expect(player.square("E3")).to_be_in_viewport()
    expect(player.square("E3")).to_have_accessible_name("E3, 0%, fired here")
    expect(player.page).to_have_url(re.compile("shot=4"))
    player.page.reload()
    expect_shot(player, 4)


def test_the_boats_show_on_request_and_the_sides_switch(open_review, host):
    player = open_review(host)
    boats = player.page.locator("#hidden-boats")
    expect(boats).to_be_hidden()
    player.page.get_by_label("Show boats").check()
    expect(boats).to_be_visible()
    drawn = boats.locator(".timbers").first.locator("> :visible")
    expect(drawn).to_have_class(["wake", "sides"])  # an outline, so that the odds show through
    player.link("Your friend’s shots").click()
    player.page.wait_for_url(re.compile("side=opponent"))
    player.page.wait_for_load_state()
    player.page.get_by_role("slider").press("Home")
    expect(player.square("A1", "yours")).to_have_accessible_name(re.compile("fired here"))


def test_the_review_works_without_javascript(open_review, host):
    player = open_review(host, java_script_enabled=False)
    player.button("Next shot").click()
    expect_shot(player, 5)
    player.page.get_by_role("slider").press("End")
    player.button("Go").click()
    expect_shot(player, 9)
    player.page.locator('[data-shot="4"]').click()
    expect_shot(player, 4)
    while player.link("See how he did").count():
        with player.page.expect_navigation():
            player.link("See how he did").click()
    expect(player.page.get_by_text("Master sinks the same fleet")).to_be_visible()


@pytest.mark.parametrize(
    ("rules", "volleys", "viewport"),
    [({}, ["F3", "F4", "E3"], DESKTOP), ({"shots": 2, "pooled": True}, ["F3 A6", "A5 B6"], PHONE)],
)
def test_the_review_is_accessible_and_fits(open_review, api, rules, volleys, viewport):
    host, _ = friends_game(api, POND | rules, volleys, POND_FLEET)
    player = open_review(host, viewport=viewport)
    player.page.get_by_role("slider").fill("2")
    expect_shot(player, 2)
    for size in (PHONE, SIDEWAYS, TABLET, DESKTOP, viewport):
        player.page.set_viewport_size(size)
        assert player.page.evaluate(OVERFLOW) == 0, size
        player.page.locator("#replay").evaluate("replay => replay.scrollIntoView()")
        expect(player.button("Next")).to_be_in_viewport(ratio=1)
    player.page.get_by_text("How is this worked out?").click()
    expect(player.page.get_by_text("Master sinks the same fleet")).to_be_visible()
    assert player.accessibility_faults() == []


def luminance(channels):
    linear = [((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def test_the_shades_differ_in_lightness_alone_and_their_figures_are_readable(open_review, host):
    """axe cannot judge text that CSS writes."""
    lightnesses = []
    for shade, ink in open_review(host).page.evaluate(SHADES):
        lightnesses.append(luminance(map(int, re.findall(r"\d+", shade))) + 0.05)
        darker, lighter = sorted([lightnesses[-1], luminance(bytes.fromhex(ink[1:])) + 0.05])
        assert lighter / darker >= 4.5, shade
    assert len(lightnesses) == 7
    assert all(lighter / darker > 1.15 for darker, lighter in pairwise(lightnesses))


def test_a_phone_opens_on_the_verdict_and_try_again_works_by_keyboard(open_review, host):
    player = open_review(host)
    page = player.page
    expect(page.get_by_role("heading", name="Skill:")).to_be_in_viewport()
    expect(player.link("Try again").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".tile").last).not_to_be_in_viewport()
    player.link("Try again").first.click()
    page.wait_for_load_state()
    player.square("A1").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(player.square("B1")).to_have_accessible_name(re.compile("%, fired here"))
    expect(player.link("Back to the review")).to_be_focused()
    page.goto(host.path)
    expect(page.locator("#skill-card")).to_contain_text("of 100")


def test_a_salvo_puzzle_is_played_in_place_and_is_accessible(player):
    page, path = player.page, "/practice/puzzles/salvo/1/certain/7"
    right, wrong = squares_for(path)
    page.goto(path)
    page.locator("[data-lights]:not([data-lights=''])").first.click()
    expect(page.locator(".lit").first).to_be_visible()
    player.square(wrong).dblclick()
    expect(page.locator("#bubble")).to_contain_text("Try another")
    assert player.accessibility_faults() == []
    player.square(right).click()
    expect(page.locator("#bubble")).to_contain_text(f"Yes! {right} must be a boat.")
    expect(player.link("Next puzzle")).to_be_in_viewport(ratio=1)
    player.link("Next puzzle").click()
    expect(page).to_have_url(re.compile(r"/practice/puzzles/salvo/1/"))
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".suggested").first).to_be_visible()
