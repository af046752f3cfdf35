"""The voyage, played through its pages."""

import re

from tests.pages.solitaire import solve
from tests.pages.test_daily import sink
from tests.pages.visitor import HTMX
from tests.support.server import wait_until


def stars_on_the_map(visitor):
    found = re.findall(r'data-stage="(\d+)" data-stars="(\d)"', visitor.get("/voyage").text)
    return {int(stage): int(stars) for stage, stars in found}


def begin(visitor, stage):
    """The path of its game or puzzle. A battle is started with the boats as they lie."""
    page = visitor.post(stage if isinstance(stage, str) else f"/voyage/{stage}").raise_for_status()
    if 'id="setup"' in page.text:
        visitor.press(page, f"{page.url.path}/set-up", do="start")
    return page.url.path


def fire(visitor, path, *squares):
    token = {"Authorization": f"Bearer {visitor.secret}"}
    return visitor.post(f"/api/v1{path}/fire", json={"squares": squares}, headers=token).json()


def as_master_advises(visitor, path):
    view = visitor.view(path)
    while view["shots_allowed"]:
        asked = {"rules": view["rules"], "volleys": view["your_volleys"]}
        view = fire(visitor, path, *visitor.post("/api/v1/advice", json=asked).json()["squares"])


def judged(visitor, path):
    """The result, once the coach has counted its stars."""
    wait_until(lambda: "data-earned" in visitor.get(path).text)
    return visitor.get(path)


def give_up(visitor, stage):
    return visitor.post(f"{begin(visitor, stage)}/resign")


def sail_past(visitor, stage):
    for _ in range(3):
        if "/solitaire/" in (path := begin(visitor, stage)):
            visitor.post(path, data={"do": "give-up"})
        else:
            visitor.post(f"{path}/resign")
    return visitor.post(f"/voyage/{stage}/sail-on").raise_for_status()


def tour_of_the_voyage(visitor):
    yield visitor.get("/voyage")
    for stage in 1, 12, 20:
        yield visitor.get(f"/voyage/{stage}")
    yield visitor.post("/voyage/2")
    yield visitor.get(path := begin(visitor, 1))
    for square in "A1", "B2", "C3", "D4", "E5", "F6", "A6", "B5", "E2", "F1":
        fire(visitor, path, square)
    as_master_advises(visitor, path)
    yield judged(visitor, path)
    yield visitor.get(f"{path}/card", headers=HTMX)
    yield visitor.get("/practice/lessons/which-one")
    yield visitor.get(begin(visitor, "/practice/lessons/which-one"))
    sink(visitor, path := begin(visitor, "/practice/lessons/open-water"), [])
    yield judged(visitor, path)
    as_master_advises(visitor, begin(visitor, 1))  # in case those first shots left too few
    yield [give_up(visitor, 2) for _ in range(3)][-1]
    for stage in range(2, 8):
        sail_past(visitor, stage)
    yield solve(visitor, begin(visitor, 8))
    yield visitor.post("/voyage/rewards", data={"reward": "hat:"})
