"""The rules picker, and the printed sheets."""

import re
from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader


def open_house_rules(player):
    player.page.goto("/")
    player.link("Rules").click()
    player.page.get_by_label("Your own lake").check()


def test_the_little_pond_is_one_step_from_the_first_screen(player):
    player.page.goto("/")
    player.link("Rules").click()
    player.page.get_by_label("Little Pond").check()
    player.button("Use these rules").click()
    expect(player.page.locator("[data-square]")).to_have_count(36)


def test_how_to_play_follows_the_selected_card_and_leads_to_its_game(player):
    player.start("lake")
    player.page.goto("/rules")
    player.page.get_by_label("Fog").check()
    player.button("How to play").click()
    expect(player.page.get_by_label("Link to these rules")).to_have_value(re.compile("rules=fog$"))
    player.link("Let’s play").click()
    player.button("Start battle").click()
    player.page.wait_for_selector("#battle")
    game = player.page.url
    player.button("Menu").click()
    player.link("How to play").click()
    expect(player.page.get_by_role("heading", name="How to play Fog")).to_be_visible()
    player.link("Back to the game").click()
    expect(player.page).to_have_url(game)


def test_house_rules_are_refused_with_the_reason_then_played(player):
    open_house_rules(player)
    fleet = player.page.get_by_label("Boat lengths")
    player.page.get_by_label("Width").fill("5")
    player.page.get_by_label("Height").fill("4")
    player.button("Use these rules").click()
    expect(fleet).to_be_focused()
    expect(fleet).to_have_attribute("aria-invalid", "true")
    assert player.accessibility_faults() == []
    fleet.fill("2; 3")
    player.page.get_by_label("Shots per turn").select_option("2")
    player.button("Use these rules").click()
    player.button("Start battle").click()
    expect(player.page.locator("#fire")).to_have_text("Fire 0/2")
    assert [len(boat) for boat in player.boats()] == [3, 2]
    assert len(player.unfired()) == 20


def test_no_choice_is_offered_that_would_make_no_difference(player):
    open_house_rules(player)
    again = player.page.get_by_role("checkbox", name="A hit earns another shot")
    pooled = player.page.get_by_role("checkbox", name="Say how many shots hit")
    expect(again).to_be_visible()
    expect(pooled).to_be_hidden()
    player.page.get_by_label("Shots per turn").select_option("afloat")
    pooled.check()
    expect(again).to_be_hidden()
    offered = player.page.locator("#sinking option:enabled")
    assert offered.evaluate_all("all => all.map(option => option.value)") == ["named", "announced"]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(
    ("rules", "has_record"),
    [
        ("lake", False),
        ("salvo", True),
        ("salvo-afloat", True),
        ("20x20_10-8-7-6-5-5-4-4-3-3-3-2-2-1-1_2_named", True),
    ],
)
def test_each_player_gets_one_sheet(player, paper, rules, has_record):
    player.page.goto(f"/print?rules={rules}")
    sheets = PdfReader(BytesIO(player.page.pdf(format=paper))).pages
    assert len(sheets) == 2
    for sheet in sheets:
        text = "".join(sheet.extract_text().split())
        assert all(part in text for part in ("Mylake", "Theirlake", "Carrier", "wins."))
        assert ("Salvorecord" in text) == has_record
