"""With no signal, and across an upgrade, with the real service worker."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.friends import open_battle
from tests.browser.test_solitaire import BOATS, pieces, square, wait_until_saved
from tests.pages.solitaire import ADDRESS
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
UPGRADED = (
    sys.executable,
    "-c",
    "from app.web.pages.core.assets import _assets as files; from app.cli import main;"
    "files()['js/new.js'] = files()['js/base.js']; main()",
)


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


@pytest.mark.parametrize("way", ["/record/erase", "/devices/forget"])
def test_erasing_drops_the_kept_puzzle(player, way):
    player.page.goto(ADDRESS)
    wait_until_kept(player, ADDRESS)
    player.page.goto(player.page.request.post(way, max_redirects=0).headers["location"])
    wait_until(lambda: list(kept_pages(player)) == ["/offline"])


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
