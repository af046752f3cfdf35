"""Two visitors in one game, and the tours of their screens."""

import re
from contextlib import contextmanager

from tests.pages.test_review_page import when_ready
from tests.pages.visitor import HTMX, Visitor, field


def invite(host, name="Ann", **form):
    """The game's path, and the invitation's."""
    page = host.post("/friend", data={"where": "link", "first": "you", "name": name, **form})
    return page.url.path, link_on(page)


def link_on(page):
    return re.search(r'id="link" value="https?://[^/]+([^"]+)"', page.text)[1]


def start(path, *players):
    for player in players:
        page = player.get(path)
        form = {name: field(page, name) for name in ("seat", "boats")}
        page = player.post(f"{path}/set-up", data=form | {"do": "start"})
    return page


def take_device(player, path):
    return player.press(path, f"{path}/take-device", it_is_me="on")


def battle(host, guest, names=("Ann", "Bob"), **form):
    """The game's path. The host is to fire."""
    path, invitation = invite(host, names[0], **form)
    guest.post(invitation, data={"name": names[1]})
    start(path, host, guest)
    return path


def miss(path, player, other):
    aboard = {square for boat in other.view(path)["your_boats"] for square in boat}
    view = player.view(path)
    tried = {shot["square"] for volley in view["your_volleys"] for shot in volley["shots"]}
    squares = (f"{column}{row}" for column in "ABCDEFGHIJ" for row in range(1, 11))
    square = next(square for square in squares if square not in aboard | tried)
    return player.tap(path, view["version"], square=square)


def friend_ids(player):
    """Those in the player's list, the last played first."""
    return re.findall(r'data-friend-id="(\w+)"', player.get("/friend").text)


def played(host, guest, loser, names=("Ann", "Bob"), **form):
    """The path of a game that `loser` has given up."""
    path = battle(host, guest, names, **form)
    loser.post(f"{path}/resign")
    return path


@contextmanager
def another(visitor):
    with Visitor(str(visitor.base_url)) as other:
        yield other


def tour_of_a_game(host, names):
    with another(host) as guest, another(host) as stranger:
        path, invitation = invite(host, names[0], rules="salvo", turn_seconds=86400)
        yield host.get(path)
        yield start(path, host)
        yield guest.get(invitation)
        yield stranger.post(invitation, data={"name": "Ш" * 25})
        yield guest.post(invitation, data={"name": names[1]})
        yield host.get(path)
        yield host.get(f"{path}/share")
        yield stranger.get(invitation)
        yield start(path, guest)
        yield guest.post(f"{path}/react", data={"face": "wow"}, headers=HTMX)
        yield host.get(path)
        yield host.get("/games")
        yield host.get(f"{path}/share")
        yield (shared := host.post(f"{path}/share"))
        host.tap(path, host.view(path)["version"], do="fire", aim="A1 C3 E5")
        yield stranger.get(link_on(shared))
        yield guest.post(f"{path}/resign")
        yield stranger.get(link := link_on(shared))
        yield when_ready(stranger, f"{link}/review")
        for part in ("step?shot=1", "comparison", "try?shot=1"):
            yield stranger.get(f"{link}/review/{part}", headers=HTMX)
        yield host.post(f"{path}/rematch")
        yield guest.post(f"{path}/mute", data={"muted": "on"})
        yield guest.post(f"{path}/decline")
        yield host.get(path)
