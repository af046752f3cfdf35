import io
from random import Random

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from app.coach.solitaire.grades import SolitaireGrade
from app.coach.solitaire.techniques import Tier
from app.service.solitaire.sheets import Sheet, write_marks
from app.solver.solitaire import solutions
from tests.pages.solitaire import ADDRESS, PUZZLE
from tests.solitaire.puzzles import made, steps_through

BOATS = PUZZLE.grid.names_of(solutions(PUZZLE).example.occupied & ~PUZZLE.start.boats)
DRAWN = """() => [
  document.getElementById("bubble").textContent.trim(),
  ...[...document.querySelectorAll(".solitaire :is(.sq, [data-number], [data-length])")]
    .map((each) => [[...each.classList].sort(), each.dataset.piece, each.ariaLabel].join()),
  ...[...document.querySelectorAll(".solitaire [data-boat]")].map((hull) => hull.dataset.boat),
]"""


@pytest.fixture
def solver(player):
    player.page.goto(ADDRESS)
    yield player
    assert not player.faults


def square(player, name):
    return player.page.locator(f'[data-square="{name}"]')


def pieces(player, *names):
    return [square(player, name).get_attribute("data-piece") for name in names]


def drag(player, first, last):
    square(player, first).drag_to(square(player, last))


def mark_every_boat(player):
    for name in BOATS:
        square(player, name).dblclick()


def wait_until_saved(player):
    player.page.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => key.startsWith('unsent'))"
    )


@pytest.mark.parametrize("javascript", [True, False])
def test_a_puzzle_is_solved_by_taps(new_player, javascript):
    player = new_player(java_script_enabled=javascript, has_touch=True)
    player.page.goto(ADDRESS)
    for name in BOATS:
        square(player, name).tap()
        expect(square(player, name)).to_have_attribute("data-piece", "water")
        square(player, name).tap()
    expect(player.page.locator("[data-result]")).to_have_attribute("data-result", "won")
    player.link("Next puzzle").tap()
    expect(player.page.locator("header .tag")).to_have_text("Easy")


def become(page, sailor):
    page.goto("/sailors")
    page.locator(f'[name="sailor"][value="{sailor}"]:visible').click()
    page.wait_for_url("**/new")


def test_a_reload_gives_the_next_sailor_none_of_the_time(solver):
    page, timer = solver.page, solver.page.locator("#timer span")
    page.evaluate(
        "() => fetch('', { method: 'POST', body: new URLSearchParams('square=A3&seconds=600') })"
    )
    page.reload()
    expect(timer).to_contain_text("10:")
    become(page.context.new_page(), "fox")
    page.reload()
    assert timer.text_content().startswith("0:")


def test_an_open_puzzle_stays_its_sailors_when_another_tab_changes_sailor(solver):
    square(solver, "A3").click()
    wait_until_saved(solver)
    other = solver.page.context.new_page()

    def marks():
        other.goto(ADDRESS)
        squares = (other.locator(f'[data-square="{name}"]') for name in ("A3", "B3"))
        return [each.get_attribute("data-piece") for each in squares]

    become(other, "fox")
    square(solver, "B3").click()
    wait_until_saved(solver)
    assert marks() == [None, None]
    become(other, "bear")
    assert marks() == ["water", "water"]


def test_dragging_flooding_undo_and_the_bookmark(solver):
    drag(solver, "A3", "D3"), drag(solver, "A3", "B3")
    assert pieces(solver, "A3", "B3", "C3", "D3", "E3") == ["left", "right", "water", "water", None]
    solver.button("Undo").click()
    solver.page.locator("#bookmark").click()
    solver.button("Column E").click()
    assert pieces(solver, "A3", "E1", "E6") == ["water"] * 3
    solver.page.keyboard.press("Control+z")
    solver.button("Redo").click()
    wait_until_saved(solver)
    solver.page.reload()
    solver.button("Go back").click()
    assert pieces(solver, "A3", "E1") == ["water", None]
    solver.button("Undo").click()
    assert pieces(solver, "E1") == ["water"]


def test_the_keyboard_and_a_screen_reader_are_served(solver):
    square(solver, "D1").focus()
    for key in ("ArrowRight", "c", "ArrowLeft", "ArrowLeft", "ArrowDown", "Enter", "Space"):
        solver.page.keyboard.press(key)
    expect(square(solver, "C2")).to_have_accessible_name("C2, boat")
    expect(square(solver, "C2")).to_have_accessible_description("Row 2: 1 of 3 Column C: 2 of 3")
    expect(square(solver, "E6")).to_have_accessible_name("E6, water")
    assert solver.accessibility_faults() == []


def test_the_script_draws_just_what_the_server_does(new_player):
    scripted, plain, rng = new_player(), new_player(java_script_enabled=False), Random(1)
    puzzle, solution = made(SolitaireGrade.MEDIUM, "1")
    address = f"/solitaire/play/{Sheet(puzzle).code}"
    for _ in range(25):
        share, slips = rng.random(), rng.choice([0, 0.02, 0.1])
        truth = [solution.occupied >> square & 1 for square in range(puzzle.grid.size)]
        changes = "".join(
            "wb"[boat ^ (rng.random() < slips)] if rng.random() < share else "." for boat in truth
        )
        form = {"changes": "." + changes[1:].replace("b", ".", 1), "bookmark": changes[:20]}
        for player in scripted, plain:
            player.page.request.post(address, form=form)
            player.page.goto(address)
        assert scripted.page.evaluate(DRAWN) == plain.page.evaluate(DRAWN), form


def test_a_hint_lights_then_tells_and_stays_while_it_is_followed(solver):
    bubble, ghosts = solver.page.locator("#bubble"), solver.page.locator(".ghost-water:visible")
    solver.button("Hint").click()
    expect(bubble).to_contain_text("Look where it is lit")
    solver.button("Hint").click()
    expect(ghosts).to_have_count(6)
    square(solver, "E1").click()
    wait_until_saved(solver)
    expect(ghosts).to_have_count(5)
    expect(bubble).to_contain_text("Column E has the number 0")
    square(solver, "A6").click()
    expect(ghosts).to_have_count(0)


@pytest.mark.parametrize("tag", ["de", "ru"])
def test_the_longest_chain_is_drawn_listed_and_fits(new_player, tag):
    player, (puzzle, solution) = new_player(locale=tag), made(SolitaireGrade.EXPERT, "0")
    chains = [each for each in steps_through(puzzle, solution) if each[1].tier is Tier.CHAIN]
    marks, step = max(chains, key=lambda each: len(each[1].links))
    address = f"/solitaire/play/{Sheet(puzzle).code}"
    player.page.request.post(
        address, form={"changes": write_marks(puzzle.grid, marks), "do": "hint"}
    )
    player.page.goto(address)
    player.page.locator("#hint").click()
    expect(player.page.locator("#step-list li")).to_have_count(len(step.links))
    assert player.layout_faults() == []
    player.page.locator(".see-steps").click()
    expect(player.page.locator("#step-list")).to_be_visible()


def test_marks_follow_another_device(solver):
    square(solver, "A1").click()
    solver.page.request.post(ADDRESS, form={"changes": "-w"})
    square(solver, "F6").click()
    expect(square(solver, "B1")).to_have_attribute("data-piece", "water")
    assert pieces(solver, "A1", "F6") == ["water", "water"]


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_puzzle_is_finished_with_no_signal_and_counts_when_it_is_back(solver, is_closed):
    page = solver.page
    page.context.set_offline(True)
    solver.button("Hint").click()
    expect(page.locator("#bubble")).to_contain_text("You’re offline")
    mark_every_boat(solver)
    expect(page.locator("#bubble")).to_contain_text("count when you’re back online")
    if is_closed:
        page.goto("about:blank")
    page.context.set_offline(False)
    if is_closed:
        page.goto("/new")
        wait_until_saved(solver)
        page.goto(ADDRESS)
    expect(page.locator("[data-result]")).to_have_attribute("data-result", "won")


def test_the_timer_stops_with_the_tab_and_can_be_hidden(player):
    page, timer = player.page, player.page.locator("#timer span")
    hide = """hidden => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.goto(ADDRESS)
    for hidden, seconds in (False, 65), (True, 600), (False, 5):
        page.evaluate(hide, hidden)
        page.clock.run_for(seconds * 1000)
    expect(timer).to_have_text("1:10")
    timer.click()
    page.reload()
    expect(timer).to_be_hidden()


def test_todays_puzzle_is_that_of_the_players_own_date(new_player):
    for zone in "Pacific/Kiritimati", "Etc/GMT+12":  # one of them is always off UTC's date
        page = new_player(timezone_id=zone).page
        page.goto("/solitaire")
        page.wait_for_function(
            "() => document.getElementById('solitaire')?.action.split('?')[0]"
            ".endsWith(new Date().toLocaleDateString('sv'))"
        )


def test_a_newspapers_puzzle_is_typed_in_and_prints_on_one_page(player):
    page = player.page
    page.goto("/solitaire/type")
    for name, text in ("rows", "2 3 1 1 2 1"), ("columns", "3,1,3,1,0,2"), ("fleet", "3 2 2 1 1 1"):
        page.locator(f"#{name}").fill(text)
    player.button("Next").click()
    page.get_by_label("top end").check()
    square(player, "C1").click()
    expect(square(player, "C1")).to_have_attribute("data-piece", "top")
    page.reload()
    player.button("Play this puzzle").click()
    expect(page.locator("header .tag")).to_have_text("Your own puzzle")
    [sheet] = PdfReader(io.BytesIO(page.pdf())).pages
    assert "Solitaire" in sheet.extract_text() and "Undo" not in sheet.extract_text()


def test_typing_in_says_what_is_wrong_and_keeps_fast_taps(player):
    page = player.page
    page.goto("/solitaire/type?rows=231121&columns=313103&fleet=322111")
    page.get_by_role("button", name="Play this puzzle").click()
    expect(page.locator("#puzzle-error")).to_contain_text("The totals disagree")
    page.evaluate("document.querySelectorAll('[data-square$=\"3\"]').forEach((it) => it.click())")
    expect(page.locator("#given")).to_have_value("a3s-b3s-c3s-d3s-e3s-f3s")
    expect(page.locator("#trouble")).to_be_empty()
