import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE

QUICK = "4x4_3-2_5_named_pooled_names"
OVERFLOW = "() => document.documentElement.scrollWidth - innerWidth"


def test_the_record_is_accessible_fits_and_leads_to_reviews(player):
    player.page.goto("/record")
    assert player.accessibility_faults() == []
    for level in "easy", "medium":
        player.start(QUICK, level)
        player.play_to_the_end()
    player.link("My record").click()
    expect(player.page.locator(".progress circle")).to_have_count(2)
    for viewport in DESKTOP, PHONE:
        player.page.set_viewport_size(viewport)
        assert player.page.evaluate(OVERFLOW) == 0
    assert player.accessibility_faults() == []
    player.page.locator("#record").get_by_role("link", name="My games").click()
    expect(player.link("Medium Hop")).to_be_visible()
    assert player.page.evaluate(OVERFLOW) == 0
    assert player.accessibility_faults() == []
    player.link("Medium Hop").click()
    expect(player.page.locator("#comment")).to_contain_text(re.compile(r"Volley \d+ of"))


@pytest.mark.parametrize("javascript", [True, False])
def test_erasing_asks_first(new_player, javascript):
    player = new_player(java_script_enabled=javascript)
    player.start(QUICK)
    player.give_up()
    player.page.goto("/games")
    player.button("Erase my record").click()
    player.button("Keep it").click()
    player.page.reload()
    expect(player.link("Easy Hop")).to_be_visible()
    player.button("Erase my record").click()
    player.button("Yes, erase it").click()
    expect(player.page.get_by_text("Your record is erased")).to_be_visible()
