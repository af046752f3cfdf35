"""In every mode, nothing at any address depends on a fleet that is still secret.

Each mode is played twice, with twin fleets that give the same reports, and all that is sent to
the player and to everyone around them must be the same. A new mode is covered by its row, if
`POST /FEATURE` begins its game and the dealer hides its fleet. Otherwise add it to `OWN_WAYS`.
"""

import asyncio
import re
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import count
from random import Random

import pytest

from app.coach.voyage.model import Battle, Hunt
from app.coach.voyage.stages import STAGES
from app.engine.shuffle import shuffle
from app.hop import Level
from app.service.coaching.review import Reviews
from app.service.contests import daily
from app.service.core.players import Player
from app.service.games.games import new_seat, solo_match
from app.service.games.modes import (
    CHALLENGE,
    DUEL,
    HOP_DUEL,
    MODES,
    RACE,
    STAGE_BATTLE,
    STAGE_HUNT,
    STRANGER,
    Kind,
    Reveal,
)
from app.service.rooms.model import Format, Setup
from app.service.solitaire.puzzles import SolitairePuzzles
from tests.hosting.routes import API_ROUTES, PAGE_ROUTES, address_for
from tests.pages.visitor import Visitor
from tests.support.inline import Clock, Site
from tests.support.services import LAKE

NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)
ANN, BOB, HOST, EVE = (Player.of(letter * 32) for letter in "abcd")
CORNERS = sum(1 << LAKE.grid.parse(name) for name in ("A1", "J1", "A10", "J10"))
_LAYOUTS = (shuffle(LAKE, Random(seed)) for seed in count())
_INSHORE = (layout for layout in _LAYOUTS if not layout.occupied & CORNERS)  # however it is turned
OWN, *TWINS = (next(_INSHORE) for _ in range(3))


async def in_a_room(service, format, *members):
    code = await service.rooms.open(HOST, Setup(format=format, rules=LAKE))
    for member in members:
        await service.rooms.door.join(code, member)
    await service.rooms.start(code, HOST, 0)
    return (await service.rooms.visit(code, ANN)).member.playing, {"/r/{code}": f"/r/{code}"}


async def in_a_challenge(service, hidden):
    code = await service.challenges.of_fleet(HOST, LAKE, hidden, "", "1")
    return await service.challenges.take(code, ANN), {"/c/{code}": f"/c/{code}"}


async def with_a_stranger(service, _):
    for player in BOB, ANN:
        await service.matchmaking.join(player, "lake")
    return (await service.matchmaking.status(ANN)).game_id, {}


async def by_its_button(ann, mode):
    answer = await asyncio.to_thread(ann.post, f"/{mode.feature}")
    assert answer.url.path.startswith("/games/"), f"Say in OWN_WAYS how {mode.feature} begins."
    return answer.url.path.removeprefix("/games/"), {}


async def from_its_kind(service, mode, hidden):
    """For a game that a player makes directly."""
    games, seat = service.games, new_seat(ANN.id)
    if mode.kind is Kind.SOLO:
        match = solo_match(seat, LAKE, hidden)
    elif mode.kind is Kind.HOP:
        match = await games.hop_match(seat, LAKE, Level.MEDIUM, 0)
    else:
        is_shared = mode.kind is Kind.ONE_DEVICE
        seats = seat, new_seat(ANN.id if is_shared else BOB.id)
        match = await games.two_player_match(seats, LAKE, 0)
        match = match._replace(kind=mode.kind, holder=0 if is_shared else None)
    return (await service._cache.add(match)).id, {}


async def on_the_voyage(service, task):
    stage = STAGES[0]._replace(task=task)
    return await service.voyages.begin(ANN, stage, as_lesson=True), {}


OWN_WAYS = {
    STAGE_HUNT: lambda service, _: on_the_voyage(service, Hunt(LAKE, 50)),
    STAGE_BATTLE: lambda service, _: on_the_voyage(service, Battle(LAKE, Level.MEDIUM)),
    STRANGER: with_a_stranger,
    CHALLENGE: in_a_challenge,
    RACE: lambda service, _: in_a_room(service, Format.RACE, ANN, BOB),
    DUEL: lambda service, _: in_a_room(service, Format.DUELS, ANN, BOB),
    HOP_DUEL: lambda service, _: in_a_room(service, Format.DUELS, ANN),
}


async def begin(service, ann, mode, hidden):
    """Ann's game, in which she has fired at A1, and the addresses that belong to it."""
    dealt = hidden

    async def deal(*_):
        return dealt

    async def start(match):
        seat = match.seat_of(ANN)
        if match.game.solo:
            return match
        match = match.with_game(match.game._replace(first=seat, turn=seat).arrange(seat, OWN))
        return (
            match.started_by(seat)
            if match.game.ready[1 - seat]
            else match.started_by(0).started_by(1)
        )

    service.dealer.shuffle = service.dealer.hide = deal
    service.play._hop_rng.seed(1)
    if mode in OWN_WAYS:
        game_id, known = await OWN_WAYS[mode](service, hidden)
    elif mode.feature:
        game_id, known = await by_its_button(ann, mode)
    else:
        game_id, known = await from_its_kind(service, mode, hidden)
    dealt = OWN
    assert (await service._cache.change(game_id, start)).mode is mode
    await service.play.fire(game_id, ANN, [0])
    return f"/games/{game_id}", known


def fetch(visitor, method, address):
    """A stream's first event stands for it."""
    headers = {"Authorization": f"Bearer {visitor.secret}"}
    with visitor.stream(method, address, headers=headers, follow_redirects=False) as answer:
        is_stream = "event-stream" in answer.headers.get("content-type", "")
        text = next(answer.iter_lines(), "") if is_stream else answer.read().decode()
    return f"{method} {address} {answer.status_code}\n{text}"


def all_that_is_sent(game, known, ann, others):
    """Ann presses each of the game's buttons but Give up, and then everyone looks everywhere."""
    known = dict.fromkeys(["/r/{code}", "/c/{code}", "/watch/{code}", "/join/{invite}"]) | known
    known["/games/{id}"] = game
    routes = [*PAGE_ROUTES, *API_ROUTES]
    buttons = [r for m, r in routes if m == "POST" and "{id}" in r and not r.endswith("resign")]
    sent = [fetch(ann, "POST", address_for(route, known)) for route in buttons]
    if link := re.search(r"/watch/\w+", ann.get(f"{game}/share").text):
        known["/watch/{code}"] = link[0]
    for route in (route for method, route in routes if method == "GET"):
        if address := address_for(route, known):
            viewers = [ann, *others] if any(pattern in route for pattern in known) else [ann]
            sent += [fetch(viewer, "GET", address) for viewer in viewers]
    return sent


def play(mode, hidden, monkeypatch):
    """What is sent while the fleet is secret, and the result once it is not."""
    monkeypatch.setattr("random._urandom", Random(0).randbytes)  # the same codes and names
    monkeypatch.setattr(daily, "shuffle", lambda *_: hidden)
    (clock := Clock()).stop_at(NOON.timestamp())
    with (
        Site(clock=clock, strangers=True, public_url="http://lake.test") as site,
        ExitStack() as stack,
    ):
        site.service.alerts.public_key = "the same for both"
        ann, *others = (stack.enter_context(Visitor(site.url, p.secret)) for p in (ANN, HOST, EVE))
        game, known = site.call(begin(site.service, ann, mode, hidden))
        sent = all_that_is_sent(game, known, ann, others)
        result = ann.press(game, f"{game}/resign")
        if mode.reveal is not Reveal.AT_THE_END:
            sent.append(result.text)  # before a button can make a challenge, which hides the fleet
            site.call(site.service._cache.events.settle_all(game.removeprefix("/games/")))
            sent += all_that_is_sent(game, known, ann, others)
            clock.advance(61 * 24 * 3600)
        sent.append(fetch(ann, "GET", game))
        text = [re.sub(r"[0-9a-f]{8,}", "ID", each) for each in sent]
    return text[:-1], text[-1]


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: f"{mode.kind}-{mode.feature}")
def test_no_address_tells_of_a_secret_fleet(mode, monkeypatch):
    async def par(*_):
        return 40.0  # it is published, though it is an average over this fleet

    monkeypatch.setattr(Reviews, "par", par)
    monkeypatch.setattr(
        SolitairePuzzles, "prepare", lambda *_: None
    )  # spares, which nobody will ask for
    (secret, shown), (twins_secret, twins_shown) = (play(mode, t, monkeypatch) for t in TWINS)
    assert len(secret) > 90 and not [each for each in secret if " 500\n" in each]
    for one, other in zip(secret, twins_secret, strict=True):
        assert one.splitlines() == other.splitlines()
    assert shown != twins_shown
