"""With no signal, and across an upgrade, with the real service worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.friends import open_battle
from tests.browser.test_solitaire import BOATS, pieces, square, wait_until_saved
from tests.pages.solitaire import ADDRESS
from tests.support.forking import Script
from tests.support.server import Server, wait_until

KEPT = """async () => {
  const kept = {};
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      const { pathname } = new URL(request.url);
      const isFile = pathname.startsWith("/static/");
      kept[pathname] = isFile ? "" : await (await cache.match(request))?.text();
    }
  }
  return kept;
}"""
# The same server with one more script, as after an upgrade.
UPGRADED = Script("""
from app.cli import main
from app.web.pages.core import assets
assets._assets()["js/new.js"] = assets._assets()["js/base.js"]
assets.fingerprint.cache_clear()
main()
""")


@pytest.fixture
def player(new_player):
    return new_player(service_workers="allow")


def kept_pages(player):
    return {path: text for path, text in player.page.evaluate(KEPT).items() if text}


def wait_until_kept(player, path, holding="<html"):
    wait_until(lambda: holding in kept_pages(player).get(path, ""))
    player.page.wait_for_function("() => navigator.serviceWorker.controller")


def test_a_reload_shows_hop_in_the_players_language_and_returns_by_itself(player):
    player.start()
    player.take_turn()
    game, marks = player.page.url, player.marks()
    wait_until_kept(player, "/offline")
    player.page.goto(f"{game}?lang=de")
    wait_until_kept(player, "/offline", "Du bist offline")
    assert (
        list(kept_pages(player)) == ["/offline"]
        and "data-boat" not in kept_pages(player)["/offline"]
    )
    player.page.context.set_offline(True)
    player.page.reload()
    expect(player.page.get_by_role("heading", name="Du bist offline")).to_be_visible()
    assert player.page.locator(".hop").bounding_box()["width"] == 112  # so its style is there
    assert player.accessibility_faults() == []
    player.page.context.set_offline(False)
    player.page.wait_for_selector("#battle")
    assert player.marks() == marks


def test_an_open_puzzle_is_played_on_and_its_answer_is_never_kept(player):
    page, (first, second, *rest) = player.page, BOATS
    page.goto(ADDRESS)
    square(player, first).dblclick()
    wait_until_saved(player)
    marks = page.request.get(ADDRESS).text().split("data-marks=")[1].split()[0]
    wait_until_kept(player, ADDRESS, marks)
    page.context.set_offline(True)
    page.reload()
    square(player, second).dblclick()
    page.goto("/")
    player.link("Back to the puzzle").click()
    page.wait_for_load_state()
    assert not {None, "", "water"} & set(pieces(player, first, second))
    for name in rest:
        square(player, name).dblclick()
    expect(page.locator("#bubble")).to_contain_text("It will count when you’re back online")
    page.context.set_offline(False)
    page.wait_for_selector("#solitaire", state="detached")
    wait_until(lambda: list(kept_pages(player)) == ["/offline"])


def test_a_form_that_cannot_be_sent_waits_at_its_page(new_player, database):
    with Server(f"sqlite:///{database}") as server:
        player = new_player(server.url, service_workers="allow")
        player.page.goto("/friend")
        wait_until_kept(player, "/offline")
        player.page.fill("#name", "Ann")
        server.stop()
        player.button("Create game").click()
        expect(player.page.get_by_role("heading", name="You’re offline")).to_be_visible()
        server.start()
        expect(player.page.locator("#name")).to_have_value("Ann")
        player.button("Create game").click()
        player.page.wait_for_selector("#invite")


def test_another_sites_form_is_still_refused(player, server):
    player.page.goto("/")
    wait_until_kept(player, "/offline")
    player.page.goto(f"data:text/html,<form method=post action={server.url}/friend><button>Go")
    with player.page.expect_response("**/friend") as answer:
        player.button("Go").click()
    assert not answer.value.from_service_worker
    expect(player.page.get_by_text("came from another site")).to_be_visible()


def test_a_copy_outlasts_a_new_language_but_not_marks_that_another_page_has_sent(player):
    player.page.goto(ADDRESS)
    wait_until_kept(player, ADDRESS)
    player.page.goto("/games?lang=de")
    wait_until_kept(player, "/offline", "Du bist offline")
    player.page.context.set_offline(True)
    player.page.goto(ADDRESS)
    square(player, BOATS[0]).dblclick()
    player.page.goto("/games")
    player.page.context.set_offline(False)
    player.page.wait_for_selector(".logbook")
    wait_until(lambda: ADDRESS not in kept_pages(player))


@pytest.mark.parametrize("way", ["/record/erase", "/devices/forget", "/sailors"])
def test_erasing_or_another_sailor_drops_the_kept_puzzle(player, way):
    player.page.goto(ADDRESS)
    wait_until_kept(player, ADDRESS)
    answer = player.page.request.post(way, form={"sailor": "fox"}, max_redirects=0)
    player.page.goto(answer.headers["location"])
    wait_until(lambda: list(kept_pages(player)) == ["/offline"])


def test_another_sailor_is_offered_no_puzzle_even_if_no_page_of_theirs_has_run(player):
    player.page.goto(ADDRESS)
    wait_until_kept(player, ADDRESS)
    player.page.goto("/sailors")
    player.page.add_init_script("delete Navigator.prototype.serviceWorker")
    player.button("Fox").click()
    player.page.wait_for_url("**/new")
    assert list(kept_pages(player)) == ["/offline"]


def test_after_an_upgrade_every_open_page_loads_the_new_scripts(new_player, database):
    def release_of(player):
        return player.page.locator("script[type=module]").first.get_attribute("src").split("/")[2]

    with Server(f"sqlite:///{database}") as server:
        tapper, live, puzzler, waiter = (
            new_player(server.url, service_workers="allow") for _ in range(4)
        )
        tapper.start()
        open_battle(live, waiter)
        puzzler.page.goto(ADDRESS)
        wait_until_kept(waiter, "/offline")
        old = release_of(tapper)
        server.stop()
        waiter.page.reload()
        expect(waiter.page.get_by_role("heading", name="You’re offline")).to_be_visible()
        server._command = UPGRADED
        server.start()
        tapper.square("A1").click()
        square(puzzler, BOATS[0]).click()
        for player in tapper, live, puzzler, waiter:
            player.page.wait_for_selector(
                f'script[type=module]:not([src*="{old}"])', state="attached"
            )
        assert "A1" in tapper.marks() and waiter.page.locator("#battle").count()
        expect(square(puzzler, BOATS[0])).to_have_attribute("data-piece", "water")
        wait_until(lambda: not [path for path in waiter.page.evaluate(KEPT) if old in path])
