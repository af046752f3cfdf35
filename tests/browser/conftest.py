import pytest
from playwright.sync_api import sync_playwright

from tests.browser.reuse import Tabs
from tests.support.browser import PHONE, Player, launch
from tests.support.chromium import find_chromium, find_headless_shell


@pytest.fixture(scope="package")  # Playwright's event loop must not outlive these tests
def playwright():
    if not (find_headless_shell() or find_chromium()):
        pytest.skip("browser tests, because no Chromium was found")
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    return launch(playwright, find_headless_shell())


@pytest.fixture(scope="package")
def tabs(browser):
    return Tabs()


@pytest.fixture
def new_player(browser, server, tabs):
    """Makes players who each have their own cookies. A script error in any fails the test."""
    players = []

    def make(url=server.url, viewport=PHONE, **options):
        is_usual = url == server.url and not options
        if not (player := is_usual and tabs.take(url, viewport)):
            # `page.route` cannot see past a service worker.
            options = {"reduced_motion": "reduce", "service_workers": "block"} | options
            context = browser.new_context(base_url=url, viewport=viewport, **options)
            player = Player(context.new_page())
        players.append(tabs.watch(player) if is_usual else player)
        return player

    yield make
    faults = [fault for player in players for fault in player.faults]
    for player in players:
        tabs.give_back(player, server.url)
    assert faults == []


@pytest.fixture
def player(new_player):
    return new_player()
