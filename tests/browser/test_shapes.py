import pytest
from playwright.sync_api import expect

RULES = "7x7-g1_4b-4xxx.xoo_1_named"


@pytest.fixture
def docked(new_player):
    def make(**options):
        player = new_player(**options)
        player.page.goto(f"/new?rules={RULES}&boats=A1,B1,C1,D1;B6,C6,D6,B7")
        return player

    return make


def expect_boat(player, boat, squares):
    expect(player.page.locator(".hull").nth(boat)).to_have_attribute("data-boat", squares)


def drag_through(player, *names):
    for name in names:
        box = player.square(name, "yours").bounding_box()
        player.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if name == names[0]:
            player.page.mouse.down()


@pytest.mark.parametrize("javascript", [True, False])
def test_taps_bend_one_boat_and_flip_another(docked, javascript):
    player = docked(java_script_enabled=javascript, has_touch=True)
    player.square("D1", "yours").tap()
    expect(player.square("B2", "yours")).to_have_attribute("aria-label", "B2, bend here")
    player.square("B2", "yours").tap()
    expect_boat(player, 0, "A1 B1 C1 B2")
    player.square("C6", "yours").tap()
    player.button("Flip").tap()
    expect_boat(player, 1, "B6 C6 D6 D7")
    player.button("Start battle").tap()
    player.page.wait_for_selector("#battle")
    assert player.boats() == [["A1", "B1", "C1", "B2"], ["B6", "C6", "D6", "D7"]]


def test_the_keyboard_bends_and_flips(docked):
    player = docked()
    player.square("D1", "yours").press("Enter")
    expect(player.page.locator(".hull.selected")).to_have_count(1)
    for key in ("ArrowDown", "Enter"):
        player.page.keyboard.press(key)
    expect_boat(player, 0, "B1 C1 D1 D2")
    player.square("C6", "yours").press("Enter")
    expect(player.button("Flip")).to_be_visible()
    player.page.keyboard.press("m")
    expect_boat(player, 1, "B6 C6 D6 D7")


def test_a_bendy_boat_follows_its_end_and_moves_whole_by_its_middle(docked):
    player = docked()
    drag_through(player, "D1", "D2", "D3", "E3")
    expect(player.page.locator(".tow")).to_have_count(1)
    player.page.mouse.up()
    expect_boat(player, 0, "D1 D2 D3 E3")
    drag_through(player, "D2", "B3")
    player.page.mouse.up()
    expect_boat(player, 0, "B2 B3 B4 C4")
    expect(player.page.locator(".tow, .towed")).to_have_count(0)


def test_a_boat_that_is_towed_onto_an_island_goes_back(docked):
    player = docked()
    drag_through(player, "D1", "G1")
    expect(player.page.locator(".tow.illegal")).to_have_count(1)
    player.page.mouse.up()
    expect(player.page.locator(".editor-line")).to_contain_text("island at G1")
    assert player.boats()[0] == ["A1", "B1", "C1", "D1"]


@pytest.mark.parametrize("rules", ["islands", "8x8-c3_3-2_2_named_pooled_names"])
def test_a_tap_on_an_island_is_explained(new_player, rules):
    player = new_player()
    player.page.goto(f"/new?rules={rules}")
    player.button("Start battle").click()
    player.square("C3").click(force=True)
    expect(player.page.locator("#bubble")).to_contain_text("That’s an island")
    assert not player.marks() and not player.page.locator('[aria-selected="true"]').count()


def test_house_rules_are_drawn_tapped_named_and_kept(new_player):
    player = new_player()
    page = player.page
    page.goto("/rules")
    page.get_by_label("House Rules").first.check()
    for part in ("The lake", "Islands", "Bendy and shaped boats"):
        page.locator("summary", has_text=part).click()
    page.locator('[name="islands"][value="J10"]').check()
    page.locator('[name="islands"][value="C3"]').check()
    page.locator("#width").fill("9")
    expect(page.locator('[name="islands"]')).to_have_count(90)
    expect(page.locator("#house-picture")).to_contain_text("Islands: C3.")
    page.locator('[name="bendy"][value="5"]').check()
    for square in (1, 5, 7):
        page.locator(f'[name="drawn"][value="{square}"]').check()
    page.locator("#name").fill("Grandpa’s rules")
    player.button("Add this boat").click()
    expect(page.locator('[name="picture_counts"]')).to_have_value("1")
    player.button("Use these rules").click()
    expect(player.link("Rules: Grandpa’s rules")).to_be_visible()
    assert "9x10-c3_5b-4-3-3-3oxo.xox-2_" in page.url and not player.faults
