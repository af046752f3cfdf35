import pytest
from playwright.sync_api import expect


def take_device(player, name):
    player.button(f"I’m {name}: show my lake").click()
    player.page.wait_for_selector("[data-secret]")


def assert_no_boats_in_the_markup(player):
    player.page.wait_for_selector("#hand-over")
    markup = player.page.content()
    assert "data-boat" not in markup
    assert "aboard" not in markup
    assert 'name="boats"' not in markup


def hide_both_fleets(player):
    """Returns each player's boats, with Ann to fire."""
    player.page.goto("/friend?rules=6x6_3-2_1_revealed_again")
    player.page.get_by_label("On this device").check()
    player.page.get_by_label("Your name").fill("Ann")
    player.page.get_by_label("Your friend’s name").fill("Bob")
    player.page.get_by_label("Me", exact=True).check()
    player.button("Create game").click()
    player.page.wait_for_selector("#setup")
    fleets = []
    for taker in ("Bob", "Ann"):
        player.page.wait_for_load_state()
        fleets.append(player.boats())
        player.button("Start battle").click()
        assert_no_boats_in_the_markup(player)
        take_device(player, taker)
    return fleets


def miss(player, boats):
    aboard = {square for boat in boats for square in boat}
    player.square(next(name for name in player.unfired() if name not in aboard)).click()
    assert_no_boats_in_the_markup(player)


def test_a_whole_game_with_a_hand_over_between_turns(player):
    anns, bobs = hide_both_fleets(player)
    assert player.boats() == anns
    miss(player, bobs)
    take_device(player, "Bob")
    assert player.boats() == bobs
    for boat in anns:
        for square in boat:
            player.fire(square)
    expect(player.page.locator("#verdict")).to_have_text("Bob won!")
    expect(player.page.locator(".verdict")).to_contain_text("Bob: 1 win · Ann: 0 wins")


@pytest.mark.parametrize("javascript", [True, False])
def test_the_back_button_never_shows_the_other_players_boats(new_player, javascript):
    player = new_player(java_script_enabled=javascript)
    _, bobs = hide_both_fleets(player)
    game = player.page.url
    player.page.goto("/how-to-play")
    player.page.goto(game)
    miss(player, bobs)
    take_device(player, "Bob")
    seen = 0
    for _ in range(2):  # over How to play, to the page that showed Ann's boats
        player.page.go_back()
        if "/games/" in player.page.url:
            assert player.boats() == bobs
            seen += 1
    assert seen
