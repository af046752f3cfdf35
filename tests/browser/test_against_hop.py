"""Whole games against Hop."""

import re
from itertools import cycle

import pytest
from playwright.sync_api import expect

from app.engine.presets import PRESETS
from app.hop import Level


def figures(player):
    """Each player's row of the end screen's table."""
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    rows = player.page.locator(".figures tr").evaluate_all(cells)
    return {name: dict(zip(rows[0][1:], values, strict=True)) for name, *values in rows[1:]}


def test_the_first_shot_is_two_taps_away(player):
    player.page.goto("/")
    shown = player.boats()
    player.button("Start battle").click()
    player.square("E5").click()
    expect(player.square("E5")).to_have_attribute("data-mark", re.compile("hit|miss"))
    assert player.boats() == shown


@pytest.mark.parametrize(("rules", "level"), list(zip(PRESETS, cycle(Level))))
def test_every_preset_is_played_to_the_end(player, rules, level):
    player.start_by_tapping(rules, level)
    for _ in range(2):
        player.take_turn()
    if not player.result():  # Hop can clear a pond in two turns
        patched = player.screen()
        player.page.reload()
        assert player.screen() == patched

    won = player.play_to_the_end() == "won"

    loser, winner = ("theirs", "yours") if won else ("yours", "theirs")
    fleet = PRESETS[rules].fleet
    assert list(player.marks(loser).values()).count("sunk") == sum(fleet)
    assert player.page.locator(f'[data-lake="{winner}"] .hull.afloat').count() > 0
    assert player.page.locator('[data-lake="theirs"] .hull').count() == len(fleet)
    for name, lake in (("You", "theirs"), ("Hop", "yours")):
        marks, shown = player.marks(lake), figures(player)[name]
        hits = sum(mark != "miss" for mark in marks.values())
        assert (shown["Shots"], shown["Hits"]) == (str(len(marks)), str(hits))
        assert abs(int(shown["Accuracy"][:-1]) - 100 * hits / (len(marks) or 1)) <= 0.5
        assert ("Volleys" in shown) == PRESETS[rules].salvo
        numbered = player.page.locator(f'[data-lake="{lake}"] [data-turn]')
        assert numbered.count() == len(marks) * PRESETS[rules].salvo


def test_a_reload_the_back_button_and_the_front_page_all_carry_on(player):
    player.start_by_tapping()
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
    player.start_by_tapping("paper", "medium")
    player.button("Give up").click()
    player.button("Keep playing").click()
    player.fire("A1")
    boats = player.boats()
    player.give_up()
    assert player.result() == "lost"
    player.link("Play again with my boats where they were").click()
    player.page.wait_for_selector("#setup")
    assert player.boats() == boats
    player.page.go_back()
    player.link("Play again").first.click()
    player.page.wait_for_selector("#setup")
    expect(player.page.get_by_label("Medium")).to_be_checked()
    expect(player.link("Named Hits")).to_be_visible()


def test_a_hint_marks_a_square_and_is_counted_once(player):
    player.start()
    player.button("Hint").dblclick()
    hinted = player.page.locator(".hinted")
    square = hinted.get_attribute("data-square")
    expect(player.page.locator("#bubble")).to_contain_text(square)
    player.fire(square)
    expect(hinted).to_have_count(0)
    player.give_up()
    expect(player.page.locator(".verdict")).to_contain_text("You took 1 hint.")


def test_sounds_play_until_they_are_muted(player):
    player.page.add_init_script("window.notes = 0; OscillatorNode.prototype.start = () => notes++")
    player.page.add_init_script("OscillatorNode.prototype.stop = () => {}")
    player.start("boxed")
    player.fire("A1")
    player.page.wait_for_function("() => notes > 0")
    player.button("Sound").click()
    player.page.reload()
    player.fire("B1")
    player.fire("C1")
    assert player.page.evaluate("() => notes") == 0


def test_back_from_a_battle_offers_to_carry_on(player):
    player.page.goto("/")
    player.button("Start battle").click()
    player.page.wait_for_selector("#battle")
    battle = player.page.url
    player.page.go_back()
    player.link("Carry on against Hop").click()
    expect(player.page).to_have_url(battle)


@pytest.mark.parametrize(
    "rules", ["6x6_3b-2-1_1_revealed_again", "6x6_3-2-1_2_revealed_touching_names"]
)
def test_hulls_that_are_sunk_or_added_one_by_one_end_up_as_a_reload_draws_them(player, rules):
    def wrecks(lake):
        return player.page.locator(f'#battle [data-lake="{lake}"] .wreck').count()

    player.start(rules)
    while not (wrecks("yours") and wrecks("theirs")):
        player.start(rules) if player.result() else player.take_turn()
    patched = player.screen()
    player.page.reload()
    assert player.screen() == patched
