"""A room, played through its pages."""

import re

from tests.pages.visitor import field
from tests.support.server import wait_until

PUDDLE = "4x4_2_1_named"


def open_room(host, format="race", rules=PUDDLE, **options):
    """Its address."""
    page = host.post("/rooms", data={"format": format, "rules": rules, **options})
    return "/r/" + re.search(r'data-room-code="(\w+)"', page.text)[1]


def start_round(host, room):
    return host.press(f"{room}/host", f"{room}/start")


def end_round(host, room):
    return host.press(f"{room}/host", f"{room}/end")


def unfired(page):
    squares = re.findall(r'<button id="theirs-(\w+)"([^>]*)>', page.text)
    return [name for name, rest in squares if "data-mark" not in rest and "disabled" not in rest]


def fire(member, page, square):
    form = {"version": field(page, "version"), "square": square}
    return member.post(f"{page.url.path}/tap", data=form)


def finish_race(member, room):
    """The end screen."""
    page = member.get(room)
    while "data-result=" not in page.text:
        page = fire(member, page, unfired(page)[0])
    return page


def wait_for_the_end(host, room):
    wait_until(lambda: f"{room}/start" in host.get(f"{room}/host").text)
