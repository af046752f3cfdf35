"""No form, query or cookie gives a 500. The API has its own such test, in tests/api.

For a longer run: FUZZ_EXAMPLES=1000 pytest tests/hosting/test_odd_forms.py
"""

import os
import re
from random import Random
from urllib.parse import quote, urlencode

import pytest

from tests.hosting.routes import PAGE_ROUTES
from tests.pages.visitor import HTMX, Visitor, field
from tests.support.server import ROOT

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 12))
_SOURCES = " ".join(path.read_text("utf-8") for path in (ROOT / "app/web/pages").rglob("*.py"))
_FIELD_NAMES = r'(?:get\(|\[)"([a-z_]+)"', r"(\w+): Annotated\[.*(?:Form|Query)\("
FIELDS = sorted({"width", "height"}.union(*(re.findall(one, _SOURCES) for one in _FIELD_NAMES)))
SENSIBLE = {
    "do": ["fire", "hint", "assistant", "shuffle", "start", "turn"],
    "tool": ["aim", "water", "0", "9"],
    "square": ["A1", "J10", "e 5"],
    "aim": ["A1 B2 C3", "A1 A1 A1", "J10"],
    "rules": ["salvo", "fog", "4x4_1_10_silent", "20x4_10-1_afloat_named", "4x4_4-4-4_1_named"],
    "seat": ["0", "1"],
    "side": ["opponent"],
    "where": ["here"],
}
ODD = [
    *("", " ", "0", "-1", "3", "999999999", "9" * 5_000, "1e9", "٣", "²", "nan", "A0", "Z99", "A1"),
    *("A1,A2;;", "A1-B1", "\0", "\r\nX: y", "\u202e🐸", "<b>", "{{7}}", "%", "../..", b"\xff\xfe"),
]


def games_in_every_phase(visitor):
    over = visitor.start("paper").url.path
    visitor.tap(over, field(visitor.get(over), "version"), square="A1")
    visitor.post(f"{over}/resign")
    friends = [{"where": "here"}, {"where": "link"}]
    pages = [visitor.start("lake"), visitor.start("salvo")]
    pages += [visitor.post("/friend", data=form) for form in friends]
    return [over, *(page.url.path for page in pages)], re.findall(r"/join/\w+", pages[-1].text)[0]


def odd_fields(rng, shown):
    """What the page itself would send, with some fields added or spoilt."""
    fields = dict(re.findall(r'name="(version|boats|seat)" value="([^"]*)"', shown.text))
    fields |= {name: rng.choice(values) for name, values in SENSIBLE.items() if rng.random() < 0.4}
    return urlencode(fields | {name: rng.choice(ODD) for name in rng.sample(FIELDS, 3)})


@pytest.fixture
def visitor(server):
    with Visitor(server.url) as client:
        yield client


@pytest.mark.parametrize(("method", "route"), PAGE_ROUTES)
def test_odd_input_is_answered_without_a_server_error(visitor, method, route):
    rng = Random(method + route)
    games, invitation = games_in_every_phase(visitor)
    secret = visitor.cookies["sea_battle_player"]
    for _ in range(EXAMPLES):
        game, odd = rng.choice(games), quote(rng.choice(ODD), safe="")[:500]
        path = route.replace("/games/{id}", game).replace("/join/{invite}", invitation)
        fields = odd_fields(rng, visitor.get(game if "{id}" in route else "/new"))
        cookies = (
            f"sea_battle_player={secret}; sea_battle_draft={odd}; sea_battle_choice=rules:{odd}"
        )
        with visitor.stream(  # an event stream would never end
            method,
            path.replace("{path:path}", odd) + (f"?{fields}" if method == "GET" else ""),
            content=fields if method == "POST" else None,
            headers=rng.choice([HTMX, {}]) | rng.choice([{"Cookie": cookies}, {}]),
        ) as answer:
            assert answer.status_code != 500, (path, fields, odd)
