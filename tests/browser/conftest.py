import pytest
from playwright.sync_api import sync_playwright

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


@pytest.fixture
def new_player(browser, server):
    """Makes players who each have their own cookies. A script error in any fails the test."""
    players = []

    def make(url=server.url, viewport=PHONE, reduced_motion="reduce", **options):
        options.setdefault("service_workers", "block")  # `page.route` cannot see past one
        context = browser.new_context(
            base_url=url, viewport=viewport, reduced_motion=reduced_motion, **options
        )
        players.append(Player(context.new_page()))
        return players[-1]

    yield make
    for player in players:
        player.page.context.close()
    assert [fault for player in players for fault in player.faults] == []


@pytest.fixture
def player(new_player):
    return new_player()
