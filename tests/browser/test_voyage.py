from playwright.sync_api import expect


def test_a_child_follows_the_green_buttons_from_the_first_screen_to_a_hat(player):
    page = player.page
    page.goto("/")
    page.locator('.doors [href="/voyage"]').click()
    page.locator('[aria-current="step"]').click()
    page.locator(".main").click()
    page.locator("#hint").wait_for()
    while not page.locator("[data-result]").count():
        version = page.locator("#version").input_value()
        page.locator("#hint").click()
        page.locator(".sq.hinted").click()
        expect(page.locator("#version")).not_to_have_value(version)
    expect(page.locator("#landfall")).to_have_attribute("data-earned", "2")
    page.locator(".unlocked button").click()
    expect(page.locator("html")).to_have_attribute("data-hat", "straw")
    page.goto("/new")
    assert page.locator(".hop .hat.own").bounding_box()["width"] > 20
    expect(page.locator(".hop .hat:not(.own):visible")).to_have_count(0)
    assert not player.faults


def test_a_sailor_is_changed_in_two_taps(player):
    page = player.page
    page.goto("/sailors")
    page.get_by_role("button", name="Fox").click()
    page.get_by_role("button", name="Fox is playing").click()
    page.get_by_role("button", name="Bear").click()
    expect(page.get_by_role("button", name="Bear is playing")).to_be_visible()
    assert not player.faults
