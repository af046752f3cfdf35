"""Whole games against Hop."""

import re
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from app.engine.presets import PRESETS

LEVELS = ["easy", "medium", "hard", "master"]


def figure(player, name):
    return player.page.locator(f".figures div:has(dt:text-is('{name}')) dd").inner_text()


def test_the_first_shot_is_two_taps_away(player):
    player.page.goto("/")
    shown = player.boats()
    player.button("Start battle").click()
    player.square("E5").click()
    expect(player.square("E5")).to_have_attribute("data-mark", re.compile("hit|miss"))
    assert player.boats() == shown


@pytest.mark.parametrize(("rules", "level"), list(zip(PRESETS, LEVELS * 2, strict=True)))
def test_every_preset_is_played_to_the_end(player, rules, level):
    player.start(rules, level)
    for _ in range(4):  # too few to lose in
        player.take_turn()
    patched = player.screen()
    player.page.reload()
    assert player.screen() == patched

    won = player.play_to_the_end() == "won"

    loser, winner = ("theirs", "yours") if won else ("yours", "theirs")
    fleet, marks = PRESETS[rules].fleet, player.marks()
    assert list(player.marks(loser).values()).count("sunk") == sum(fleet)
    assert player.page.locator(f'[data-lake="{winner}"] .hull.afloat').count() > 0
    assert player.page.locator('[data-lake="theirs"] .hull').count() == len(fleet)
    hits = sum(mark != "miss" for mark in marks.values())
    assert figure(player, "Shots") == str(len(marks))
    assert figure(player, "Accuracy") == f"{round(100 * (hits / len(marks)))}%"
    assert player.page.locator("dt:text-is('Volleys')").count() == PRESETS[rules].salvo


def test_a_reload_the_back_button_and_the_front_page_all_carry_on(player):
    player.start()
    player.fire("A1")
    url, marks = player.page.url, player.marks()
    player.page.goto("/how-to-play")
    for come_back in (
        lambda: player.page.go_back(wait_until="commit"),
        player.page.reload,
        lambda: player.page.goto("/"),
    ):
        come_back()
        expect(player.square("A1")).to_have_attribute("data-mark", marks["A1"])
        player.page.wait_for_load_state()
        assert player.page.url == url


def test_giving_up_asks_first_and_offers_another_game(player):
    player.start("paper", "medium")
    player.button("Give up").click()
    player.button("Keep playing").click()
    player.fire("A1")
    player.give_up()
    assert player.result() == "lost"
    player.link("Play again").click()
    expect(player.page.get_by_label("Medium")).to_be_checked()
    expect(player.link("Pencil and Paper")).to_be_visible()


def test_a_hint_marks_a_square_and_is_counted_once(player):
    player.start()
    player.button("Hint").dblclick()
    hinted = player.page.locator(".hinted")
    square = hinted.get_attribute("data-square")
    expect(player.page.locator("#bubble")).to_contain_text(square)
    player.fire(square)
    expect(hinted).to_have_count(0)
    player.give_up()
    assert figure(player, "Hints") == "1"


def test_the_seal_from_before_the_first_shot_matches_the_boats_at_the_end(player):
    player.start()
    player.button("Boats sealed").click()
    seal = player.page.locator("[data-seal]").inner_text()
    player.page.keyboard.press("Escape")
    player.give_up()
    player.page.get_by_text("The seal matches").click()
    command = player.page.locator("[data-seal-check]").inner_text()
    sealed_text = re.fullmatch(r"printf %s '(.+)' \| sha256sum", command)[1]
    assert sha256(sealed_text.encode()).hexdigest() == seal
    hulls = player.page.locator('[data-lake="theirs"] .hull')
    boats = hulls.evaluate_all("all => all.map(hull => hull.dataset.boat.replaceAll(' ', ','))")
    assert sealed_text.partition(":")[2] == ";".join(boats)


def test_sounds_play_until_they_are_muted(player):
    player.page.add_init_script("window.notes = 0; OscillatorNode.prototype.start = () => notes++")
    player.page.add_init_script("OscillatorNode.prototype.stop = () => {}")
    player.start()
    player.fire("A1")
    player.page.wait_for_function("() => notes > 0")
    player.button("Sound").click()
    player.page.reload()
    player.fire("B1")
    player.fire("C1")
    assert player.page.evaluate("() => notes") == 0
