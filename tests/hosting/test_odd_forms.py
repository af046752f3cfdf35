"""Odd forms, queries and cookies reach every handler, and get an answer or a clear refusal.

The API has its own such test, in tests/api. For a longer run:

    FUZZ_EXAMPLES=1000 pytest tests/hosting/test_odd_forms.py
"""

import os
import re
from functools import wraps
from itertools import cycle, islice
from random import Random
from urllib.parse import quote, urlencode

import pytest

from tests.hosting.routes import PAGE_ROUTES, address_for
from tests.pages.devices import code_on
from tests.pages.friends import another, battle, friend_ids, invite, link_on, played
from tests.pages.rooms import PUDDLE, finish_race, open_room, start_round, wait_for_the_end
from tests.pages.visitor import HTMX, Visitor, field
from tests.pages.voyage import give_up
from tests.support.inline import Site
from tests.support.push import Phone
from tests.support.server import ROOT, wait_until

NO_SERVICE = "https://push.invalid"  # its subscribers play no friend, so nothing is sent

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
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
# What buttons send, without which a handler is not reached.
BUTTONS = {"face": "wow", "remember": "yes", "member": 1, "locked": "true", "device": "0"}
BUTTONS |= {"after": 1, "round": 1, "rules": "lake"}


def finished(visitor):
    over = visitor.start(PUDDLE).url.path
    visitor.tap(over, field(visitor.get(over), "version"), square="A1")
    visitor.post(f"{over}/resign")
    return over


def race(host, racer):
    """The room, after its first round."""
    racer.post(room := open_room(host))
    start_round(host, room)
    finish_race(racer, room)
    wait_for_the_end(host, room)
    return room


def games(visitor, other, route):
    if "/in-room" in route:
        room = race(other, visitor)
        start_round(other, room)
        return [visitor.get(room).url.path, finished(visitor)]
    pages = [visitor.start("lake"), visitor.start("salvo")]
    pages += [visitor.post("/friend", data={"where": where}) for where in ("here", "link")]
    return [finished(visitor), *(page.url.path for page in pages), battle(visitor, other)]


def link_to_watch(player):
    return link_on(player.post(f"{finished(player)}/share"))


def challenges(visitor, other, _):
    return [maker.post(f"{finished(maker)}/challenge").url.path for maker in (other, visitor)]


# The real things that each kind of address may name.
THINGS = {
    "/games/{id}": games,
    "/join/{invite}": lambda visitor, other, _: [invite(other)[1]],
    "/watch/{code}": lambda visitor, other, _: [link_to_watch(other)],
    "/c/{code}": challenges,
    "/r/{code}": lambda visitor, other, _: [race(visitor, other), race(other, visitor)],
}


def targets(visitor, other, route):
    """Addresses for the route, each with the fields that its page would send."""
    if route in ("/devices/agree", "/devices/link"):
        host, guest = (visitor, other) if route == "/devices/agree" else (other, visitor)
        code = code_on(host.post("/devices/add"))
        if guest is visitor:
            return [(route, {"code": code})]
        guest.post("/devices/link", data={"code": code})
        return [(route, {"number": field(host.get("/devices/add"), "number")})]
    if route == "/alerts":
        return [(route, Phone(NO_SERVICE).fields)]
    if route == "/friend/mute":
        played(visitor, other, other)
        wait_until(lambda: friend_ids(visitor))
        return [(route, {"friend": friend_ids(visitor)[0]})]
    if route == "/sailors":
        return [(route, {"sailor": "fox"})]
    if route.endswith("/sail-on"):
        for _ in range(3):
            give_up(visitor, 1)
    for pattern, make in THINGS.items():
        if pattern in route:
            things = make(visitor, other, route)
            return [(address_for(route, {pattern: t}), hidden_on(visitor.get(t))) for t in things]
    return [(address_for(route, {}), hidden_on(visitor.get("/new?rules=lake")))]


def hidden_on(page):
    return dict(re.findall(r'name="(version|boats|seat|notes)" value="([^"]*)"', page.text))


def own_fields(route):
    """Those that the handler declares, one by one or as a model."""
    dependant = getattr(route, "dependant", None)
    declared = [*dependant.query_params, *dependant.body_params] if dependant else []
    models = [getattr(each.field_info.annotation, "model_fields", None) for each in declared]
    names = [each.alias for each in declared]
    return names + [info.alias or name for model in models if model for name, info in model.items()]


def odd_fields(rng, route, sensible, spoil):
    """With unknown fields, and if `spoil` is set with some of the handler's own added or spoilt."""
    own = own_fields(route)
    fields = {name: rng.choice(ODD) for name in rng.sample(FIELDS, 3) if spoil or name not in own}
    if not spoil:
        return urlencode(fields | BUTTONS | sensible)
    changed = {name: rng.choice(values) for name, values in SENSIBLE.items() if rng.random() < 0.4}
    changed |= {name: rng.choice(ODD) for name in rng.sample(own, min(len(own), 1))}
    return urlencode(BUTTONS | sensible | changed | fields)


def count_calls(route, monkeypatch):
    """A list that grows each time that a request gets past all checks and into the handler."""
    calls = []
    holder, name = (route.dependant, "call") if hasattr(route, "dependant") else (route, "endpoint")
    handler = getattr(holder, name)

    @wraps(handler)
    async def counted(*args, **options):
        calls.append(1)
        return await handler(*args, **options)

    monkeypatch.setattr(holder, name, counted)
    return calls


@pytest.fixture(scope="module")
def site():
    with Site(strangers=True, push_services=(NO_SERVICE,)) as running:
        yield running


@pytest.mark.parametrize(("method", "path"), PAGE_ROUTES)
def test_odd_input_is_answered_or_clearly_refused(site, method, path, monkeypatch, caplog):
    rng, statuses = Random(method + path), []
    route = next(r for r in site.app.routes if _same(r, method, path))
    with Visitor(site.url) as visitor, another(visitor) as other:
        visitor.get("/new"), other.get("/new")
        every = targets(visitor, other, path)
        calls, secret = count_calls(route, monkeypatch), visitor.secret
        spoilt = [(*target, True) for target in islice(cycle(every), EXAMPLES)]
        for address, sensible, spoil in [*spoilt, *((*target, False) for target in every)]:
            fields, odd = odd_fields(rng, route, sensible, spoil), quote(rng.choice(ODD), safe="")
            cookies = f"sea_battle_player={secret}; sea_battle_draft={odd[:500]}"
            cookies += f"; sea_battle_choice=rules:{odd[:500]}"
            headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookies}
            with visitor.stream(  # an event stream would never end
                method,
                address + (f"?{fields}" if method == "GET" else ""),
                content=fields if method == "POST" else None,
                headers=headers | rng.choice([HTMX, {}]),
                follow_redirects=False,
            ) as answer:
                statuses.append(answer.status_code)
                assert answer.status_code in (200, 204, 303, 307, 404, 409, 413, 422), fields
                if answer.is_error:
                    assert re.search(r"<p[^>]*>[^<]", answer.read().decode()), "It gave no reason."
        is_answered = min(statuses) < 400 or path == "/called-off"  # that page is a 404
        assert calls and is_answered, f"The handler was never reached: {statuses}"
        assert visitor.get("/games").status_code == 200
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def _same(route, method, path):
    return getattr(route, "path", "") == path and method in route.methods
