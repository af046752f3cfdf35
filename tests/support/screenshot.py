"""Makes the README's picture from real games: `python -m tests.support.screenshot`."""

from base64 import b64encode

from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP, PHONE, Player, launch
from tests.support.server import ROOT, Server

SIDE_BY_SIDE = """<body style="margin: 0; display: flex; gap: 20px">
<img height="640" style="border-radius: 14px" src="data:image/png;base64,{}">
<img height="640" style="border-radius: 14px" src="data:image/png;base64,{}">"""


def play_well(player: Player, enough) -> None:
    """Follow Hard's advice until `enough` likes the view, or the game ends."""
    page = player.page
    token = next(c["value"] for c in page.context.cookies() if c["name"] == "sea_battle_player")
    game = page.url.replace("/games/", "/api/v1/games/")
    while True:
        view = page.request.get(game, headers={"Authorization": f"Bearer {token}"}).json()
        if view["phase"] == "over" or enough(view):
            return
        position = {"rules": view["rules"], "volleys": view["your_volleys"], "level": "hard"}
        position["shots"] = view["shots_allowed"]
        player.take_turn(page.request.post("/api/v1/advice", data=position).json()["squares"])


def mid_battle(browser, url, rules, **device) -> str:
    player = Player(browser.new_page(base_url=url, reduced_motion="reduce", **device))
    player.start(rules)
    play_well(player, lambda view: view["stats"]["hits"] >= 9)
    return b64encode(player.page.screenshot()).decode()


def main() -> None:
    with Server("memory://") as server, sync_playwright() as playwright:
        browser = launch(playwright)
        desktop = mid_battle(browser, server.url, "lake", viewport=DESKTOP)
        phone = mid_battle(browser, server.url, "salvo", viewport=PHONE, color_scheme="dark")
        page = browser.new_page(viewport={"width": 1404, "height": 640})
        page.set_content(SIDE_BY_SIDE.format(desktop, phone))
        page.screenshot(path=ROOT / "docs" / "screenshot.png", omit_background=True)


if __name__ == "__main__":
    main()
