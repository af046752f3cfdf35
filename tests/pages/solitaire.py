"""Solitaire, played through its pages."""

import re
from html import unescape

from app.engine.solitaire import Piece, Solitaire
from app.service.solitaire.sheets import Sheet
from app.solver.solitaire import solutions
from tests.pages.visitor import HTMX

CODE = "easy_322111_231121_313102_c1t"
ADDRESS = f"/solitaire/play/{CODE}"
PUZZLE = Sheet.read(CODE).puzzle


def attribute(page, name):
    return unescape(re.search(rf'{name}="([^"]*)"', page.text)[1])


def bubble(page):
    said = re.search(r'<p id="(?:bubble|remark)"[^>]*>(.*?)</p>', page.text, re.DOTALL)[1]
    return unescape(re.sub(r"<[^>]+>", "", said)).strip()


def answer_to(page):
    """The `changes` that solve the puzzle on this page, from what the page shows."""
    numbers = list(map(int, re.findall(r'data-number="(\d+)"', page.text)))
    fleet = list(map(int, re.findall(r'data-length="(\d+)"', page.text)))
    given = re.findall(r'data-square="(\w+)" data-given="(\w+)"', page.text)
    half = len(numbers) // 2
    puzzle = Solitaire.read(
        fleet, numbers[:half], numbers[half:], [(s, Piece(p)) for s, p in given]
    )
    boats = solutions(puzzle).example.occupied
    return "".join("b" if boats >> square & 1 else "-" for square in range(puzzle.grid.size))


def solve(visitor, address, **fields):
    changes = answer_to(visitor.get(address))
    visitor.post(address, data={"changes": changes, **fields}, headers=HTMX)
    return visitor.get(address)


def tour_of_solitaire(visitor):
    yield (today := visitor.get("/solitaire"))
    yield solve(visitor, attribute(today, 'id="solitaire"[^>]*action'))
    yield visitor.get("/daily")
    yield visitor.get("/solitaire/new?grade=first")
    yield visitor.get(ADDRESS)
    for do in ("hint", "hint", "bookmark"):
        yield visitor.post(ADDRESS, data={"do": do})
    yield visitor.post(ADDRESS, data={"changes": "bb-b", "do": "check"}, headers=HTMX)
    yield visitor.get("/solitaire/more")
    yield visitor.post(ADDRESS, data={"do": "give-up"})
    yield visitor.get("/solitaire/new?grade=hard")
    yield visitor.get("/solitaire/type")
    yield visitor.post("/solitaire/type", data={"rows": "1", "do": "next"}, headers=HTMX)
    yield visitor.get("/solitaire/type?rows=1+2&columns=\u03a9&do=next")
    yield visitor.get("/solitaire/type?rows=231121&columns=313102&fleet=3+2&do=play")
