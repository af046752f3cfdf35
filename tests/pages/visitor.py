"""A browser reduced to its cookies and forms."""

import re
from html import unescape

import httpx

from tests.support.server import PATIENCE

HTMX = {"HX-Request": "true"}


def field(page, name):
    return unescape(re.search(rf'name="{name}" value="([^"]*)"', page.text)[1])


def words(page):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


class Visitor(httpx.Client):
    def __init__(self, url, token=None):
        """A seat's API token serves as a player's cookie."""
        cookies = {"sea_battle_player": token} if token else None
        super().__init__(
            base_url=url, cookies=cookies, follow_redirects=True, timeout=PATIENCE, trust_env=False
        )

    def start(self, rules="lake", level="easy", **fields):
        """The battle page."""
        boats = field(self.get("/new", params={"rules": rules}), "boats")
        form = {"rules": rules, "level": level, "boats": boats, **fields}
        return self.post("/games", data=form).raise_for_status()

    def tap(self, path, version, **fields):
        return self.post(f"{path}/tap", data={"version": version, **fields}, headers=HTMX)

    def view(self, path):
        """The same game through the API."""
        token = self.cookies["sea_battle_player"]
        return self.get(f"/api/v1{path}", headers={"Authorization": f"Bearer {token}"}).json()
