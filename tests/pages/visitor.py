"""A browser reduced to its cookies and forms."""

import re
from html import unescape

import httpx

from tests.support.server import PATIENCE

HTMX = {"HX-Request": "true"}


def field(page, name):
    return unescape(re.search(rf'name="{name}" value="([^"]*)"', page.text)[1])


def form_on(page, action):
    """What the page's form for this address would send before anyone touches it."""
    for form in re.findall(r"<form\b.*?</form>", page.text, re.DOTALL):
        if f'action="{action}"' in form:
            hidden = re.findall(r'<input type="hidden"[^>]*? name="(\w+)" value="([^"]*)"', form)
            return {name: unescape(value) for name, value in hidden}
    raise LookupError(f"{page.url} has no form for {action}")


def words(page):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


class Visitor(httpx.Client):
    def __init__(self, url, token=None, **options):
        """A seat's API token serves as a player's cookie. Certificates are slow to load."""
        cookies = {"sea_battle_player": token} if token else None
        super().__init__(
            base_url=url,
            cookies=cookies,
            follow_redirects=True,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,
            **options,
        )

    @property
    def secret(self):
        return next(each.value for each in self.cookies.jar if "sea_battle_player" in each.name)

    def start(self, rules="lake", level="easy", **fields):
        """The battle page."""
        boats = field(self.get("/new", params={"rules": rules}), "boats")
        form = {"rules": rules, "level": level, "boats": boats, **fields}
        return self.post("/games", data=form).raise_for_status()

    def press(self, page, action, **fields):
        """Send one of the page's forms. `page` may be an address."""
        page = self.get(page) if isinstance(page, str) else page
        return self.post(action, data=form_on(page, action) | fields)

    def tap(self, path, version, **fields):
        return self.post(f"{path}/tap", data={"version": version, **fields}, headers=HTMX)

    def view(self, path):
        """The same game through the API."""
        return self.get(f"/api/v1{path}", headers={"Authorization": f"Bearer {self.secret}"}).json()
