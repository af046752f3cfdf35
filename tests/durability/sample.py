"""Making a sample database, and describing what it holds.

A release that changes the format adds a sample, and never remakes an earlier one:

    python -m tests.durability.sample
"""

import asyncio
import json
from random import Random
from unittest.mock import patch

from app.engine.grid import squares_of
from app.engine.presets import PRESETS
from app.engine.rules import Rules
from app.hop import Level
from app.service.records import FORMAT
from app.service.service import Service
from app.service.table import WATER, Hint
from app.web.api.answers import view_json
from tests.support.server import ROOT
from tests.support.services import ANN, BOB, LAKE, boat_squares, friends_battle

SAMPLES = ROOT / "tests/data/stores"
_YEAR_2200 = 7_258_118_400.0  # so that the sample's unstarted games never expire
_HOUSE_RULES = Rules.from_axes(width=20, height=7, fleet=[1, 10, 2], shots=2, sinking="announced")


async def describe_games(service):
    """Every seat of every game, as JSON values."""
    seats = {}
    for secret in ANN, BOB:
        for listing in await service.lobby.games_of(secret):
            table = await service.play.look(listing.game_id, secret)
            seats[f"{table.id} {secret}"] = _describe(table) | {"listed": _line(listing)}
    return json.loads(json.dumps(seats))


def _describe(table):
    notebook = table.notebook
    return view_json(table) | {
        "level": table.level,
        "names": [table.your_name, table.their_name],
        "ready": [table.view.you_are_ready, table.view.they_are_ready],
        "invite": table.invite,
        "device": [table.one_device, table.hand_over],
        "assistant": [table.assistant_allowed, notebook.assistant],
        "guesses": notebook.guesses,
        "hints": [notebook.hints_taken, notebook.hint],
        "rematches": [table.score, table.rematch_id],
    }


def _line(listing):
    players = listing.level, listing.their_name, listing.one_device
    outcome = listing.phase, listing.won, listing.resigned
    counts = listing.shots, listing.hits, listing.volleys, listing.hints
    return [listing.rules.axes(), *players, *outcome, *counts]


async def fire_somewhere(service, table, secret, rng):
    squares = rng.sample(squares_of(table.view.your_chart.unfired), table.view.shots_allowed)
    return await service.play.fire(table.id, secret, squares)


async def _against_hop(service, rules, level):
    layout = await service.dealer.shuffle(rules)
    table = await service.lobby.against_hop(ANN, rules, level, "coin", layout)
    for _ in range(4):
        table = await fire_somewhere(service, table, ANN, Random())
    return table


async def _play_hop(service):
    for rules in (*PRESETS.values(), _HOUSE_RULES):
        await _against_hop(service, rules, Level.MEDIUM)
    await service.lobby.against_hop(ANN, LAKE, Level.EASY, "opponent")
    await service.play.resign((await _against_hop(service, LAKE, Level.HARD)).id, ANN)
    table = await _against_hop(service, PRESETS["salvo"], Level.MASTER)
    unfired = squares_of(table.view.your_chart.unfired)
    await service.play.pencil(table.id, ANN, unfired[0], WATER)
    await service.play.pencil(table.id, ANN, unfired[1], 2)
    await service.play.switch_assistant(table.id, ANN, True)
    await service.play.take_hint(table.id, ANN, Hint(tuple(unfired[:3]), "Try."), table.version)


async def _play_friends(service):
    await service.lobby.invite_friend(ANN, LAKE, "opponent", "Zoë 🐸", assistant=False)
    shared = await service.lobby.on_one_device(ANN, LAKE, "you", ("Аня", "نور"), True)
    await service.play.start(shared.id, ANN)
    won = await friends_battle(service)
    for square in boat_squares(await service.play.look(won.id, BOB)):
        await service.play.fire(won.id, ANN, [square])
    await service.play.start((await service.lobby.rematch(won.id, BOB)).id, BOB)


async def _make(path):
    service = Service(f"sqlite:///{path}")
    await _play_hop(service)
    await _play_friends(service)
    seats = await describe_games(service)
    await service.close()
    path.with_name(f"{path.name}-lock").unlink()
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(seat)}" for key, seat in seats.items())
    path.with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    sample = SAMPLES / f"format-{FORMAT}.sqlite3"
    if sample.exists():
        raise SystemExit(f"{sample} exists, and must stay as it is.")
    with patch("time.time", return_value=_YEAR_2200):
        asyncio.run(_make(sample))
