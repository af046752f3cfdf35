"""Giving one test's tab to the next, since a new one costs as much as four pages.

Only a tab is kept whose test did nothing but open pages, look and tap. It is then emptied of
cookies, storage and history.
"""

from playwright.sync_api import Page

_HARMLESS = (
    *("_", "get_by_", "wait_for_", "locator", "evaluate", "url", "title", "content", "request"),
    *("goto", "reload", "go_back", "go_forward", "keyboard", "mouse", "screenshot"),
    *("viewport_size", "set_viewport_size", "emulate_media"),
)


class _Watched(Page):
    is_spoilt = False

    def __getattribute__(self, name):
        if name != "is_spoilt" and not name.startswith(_HARMLESS):
            self.is_spoilt = True
        return super().__getattribute__(name)


class Tabs:
    def __init__(self):
        self._idle = {}  # players, by their server's address

    def watch(self, player):
        player.page.__class__ = _Watched
        return player

    def take(self, url, viewport):
        """A player whose tab is as good as new, or None."""
        if not self._idle.get(url):
            return None
        player = self._idle[url].pop()
        player.page.context.clear_cookies()
        player.page.set_viewport_size(viewport)
        player.page.emulate_media(color_scheme="light", media="null", reduced_motion="reduce")
        player.page.is_spoilt = False
        return player

    def give_back(self, player, url):
        page = player.page
        if getattr(page, "is_spoilt", True) or player.faults:
            return page.context.close()
        page.goto(f"{url}/healthz")
        page.evaluate("() => (localStorage.clear(), sessionStorage.clear())")
        page.mouse.move(0, 0)
        session = page.context.new_cdp_session(page)
        session.send("Page.resetNavigationHistory")
        session.detach()
        return self._idle.setdefault(url, []).append(player)
