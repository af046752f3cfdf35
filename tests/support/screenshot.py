"""Makes the manual's pictures from real games: `python -m tests.support.screenshot`."""

from base64 import b64encode
from io import BytesIO
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.friends import begin, invite, join, water_of
from tests.support.browser import DESKTOP, PHONE, Player, launch
from tests.support.server import ROOT, Server

SIDE_BY_SIDE = """<body style="margin: 0; display: flex; gap: 20px">
<img height="640" style="border-radius: 14px" src="data:image/png;base64,{}">
<img height="640" style="border-radius: 14px" src="data:image/png;base64,{}">"""

FREEZE = """ms => document.getAnimations().forEach((animation) => {
  animation.pause();
  animation.currentTime = animation.animationName === "founder" ? 4.6 * ms : ms;
})"""
FROZEN_AT_MS = 150
GAP = 16


def advised_volleys(player: Player):
    """Until the game ends: its view, and where Hard would fire next."""
    page = player.page
    token = next(c["value"] for c in page.context.cookies() if c["name"] == "sea_battle_player")
    game = page.url.replace("/games/", "/api/v1/games/")
    while True:
        view = page.request.get(game, headers={"Authorization": f"Bearer {token}"}).json()
        if view["phase"] == "over":
            return
        position = {"rules": view["rules"], "volleys": view["your_volleys"], "level": "hard"}
        position["shots"] = view["shots_allowed"]
        yield view, page.request.post("/api/v1/advice", data=position).json()["squares"]


def play_well(player: Player, enough) -> None:
    for view, squares in advised_volleys(player):
        if enough(view):
            return
        player.take_turn(squares)


def freeze_a_sinking(player: Player) -> None:
    """Plays on until a boat goes down, and stops the page's time while it tilts."""
    page = player.page
    page.emulate_media(reduced_motion="no-preference")
    page.clock.install()
    page.clock.pause_at(page.evaluate("() => Date.now()") / 1000 + 2)
    play_well(
        player, lambda view: view["your_volleys"][-1]["sunk"] and page.locator(".under").count()
    )
    page.clock.run_for(400)
    page.locator(".alarm").evaluate_all("all => all.forEach((old) => old.remove())")
    page.evaluate(FREEZE, FROZEN_AT_MS)


def mid_battle(browser, url, rules, **device) -> str:
    player = Player(browser.new_page(base_url=url, reduced_motion="reduce", **device))
    while True:
        player.start(rules, "medium")
        play_well(player, lambda view: view["stats"]["hits"] >= 9)
        if not player.result():
            break
    if player.button("Pencil").count():
        player.button("Pencil").click()
        player.button("Assistant").click()
        player.page.wait_for_selector("#assistant[aria-pressed=true]", state="attached")
    else:
        freeze_a_sinking(player)
    player.page.mouse.move(0, 0)
    return b64encode(player.page.screenshot()).decode()


def new_phone(browser, url) -> Player:
    options = {"viewport": PHONE, "reduced_motion": "reduce", "permissions": ["notifications"]}
    return Player(browser.new_page(base_url=url, **options))


def hop(player, _friend):
    player.page.goto("/new?level=gentle")
    yield
    player.start("lake", "gentle")
    play_well(player, lambda view: view["stats"]["hits"] >= 8)
    yield
    play_well(player, lambda _: False)
    yield


def rules(player, _friend):
    player.page.goto("/rules")
    yield
    player.page.goto("/rules?edit=8x8-c3-d3_5b-4xxx.xoo-3_1_named")
    player.page.locator("#house").evaluate("form => form.scrollIntoView()")
    yield
    player.start("salvo", "gentle")
    play_well(player, lambda view: view["stats"]["hits"] >= 6)
    yield


def friends(player, friend):
    def battle(clock):
        join(friend, urlsplit(invite(player, name="Ann", clock=clock)).path, "Ben")
        begin(friend, player)

    battle("No clock")
    friend.give_up()
    player.page.wait_for_selector("[data-result]")
    player.page.goto("/friend")
    yield
    invite(player, name="Ann")
    yield
    battle("1 day")
    aim = water_of(friend)[44]
    friend.page.goto("about:blank")
    player.fire(aim)
    player.button("Switch on alerts").wait_for()
    yield


def puzzles(player, _friend):
    for address in "/voyage", "/daily", "/solitaire/new?grade=easy":
        player.page.goto(address)
        yield


def strip(browser, url, tour) -> Image.Image:
    """The tour's screens on a phone, side by side."""
    player, shots = new_phone(browser, url), []
    for _ in tour(player, new_phone(browser, url)):
        player.page.mouse.move(0, 0)
        player.page.wait_for_timeout(2000)  # for the stars
        shots.append(Image.open(BytesIO(player.page.screenshot())))
    step = PHONE["width"] + GAP
    picture = Image.new("RGB", (step * len(shots) - GAP, PHONE["height"]), "white")
    for number, shot in enumerate(shots):
        picture.paste(shot, (step * number, 0))
    return picture.quantize(method=Image.Quantize.FASTOCTREE)


def main() -> None:
    public = {"SEA_BATTLE_PUBLIC_URL": "https://games.example.org"}
    with Server("memory://", public) as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for tour in hop, rules, friends, puzzles:
            strip(browser, server.url, tour).save(ROOT / f"docs/pictures/{tour.__name__}.png")
        desktop = mid_battle(browser, server.url, "lake", viewport=DESKTOP)
        phone = mid_battle(browser, server.url, "salvo", viewport=PHONE, color_scheme="dark")
        page = browser.new_page(viewport={"width": 1570, "height": 640})
        page.set_content(SIDE_BY_SIDE.format(desktop, phone))
        page.screenshot(path=ROOT / "docs" / "screenshot.png", omit_background=True)


if __name__ == "__main__":
    main()
