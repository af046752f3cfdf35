"""Many players at once."""

import asyncio
import time
from itertools import chain

from tests.benchmarks.server.gauges import Row, game_server, percentile
from tests.benchmarks.server.tabs import Tab, whole_games
from tests.benchmarks.server.wire import Answer, Wire

PLAYERS = 200
GAMES_EACH = 3
PUPILS = 30
PUPILS_TAPS_A_SECOND = 10
PUPILS_GAMES = 10  # enough to use up any burst that the limits allow
MASTERS = 10
BYSTANDER_GAMES = 20
ROUNDS = 5


async def crowd() -> list[Row]:
    """Nobody pauses between taps, so the wait is mostly the queue behind the other players."""
    with game_server() as server:
        began = time.perf_counter()
        levels = ["easy", "medium", "hard"]
        players = (_play(server.port, levels[n % 3], GAMES_EACH) for n in range(PLAYERS))
        outcomes = await asyncio.gather(*players, return_exceptions=True)
        seconds = time.perf_counter() - began
    errors = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    answers = [answer for played in outcomes if isinstance(played, list) for answer in played]
    return [
        Row(f"{PLAYERS} players at once: errors", len(errors), "", 0, str(errors[:1] or "")),
        Row(f"{PLAYERS} players at once: taps a second", len(answers) / seconds, ""),
        _slowest(f"{PLAYERS} players at once: 99th percentile of a tap", answers),
    ]


async def classroom() -> list[Row]:
    with game_server(SEA_BATTLE_RATE_LIMIT="on") as server:
        began = time.perf_counter()
        pupils = (_play_as_a_pupil(server.port) for _ in range(PUPILS))
        outcomes = await asyncio.gather(*pupils, return_exceptions=True)
        seconds = time.perf_counter() - began
    taps = [outcome for outcome in outcomes if isinstance(outcome, int)]
    measure, pace = (
        f"{PUPILS} pupils at one address: refused",
        f"{sum(taps) / seconds:.0f} taps a second",
    )
    return [Row(measure, PUPILS - len(taps), "", 0, pace)]


async def masters() -> list[Row]:
    alone: list[Answer] = []
    beside: list[Answer] = []
    against_master: list[Answer] = []
    with game_server() as server:
        await asyncio.gather(*(_play(server.port, "master", 1) for _ in range(MASTERS)))
        await _play(server.port, "medium", BYSTANDER_GAMES)
        for _ in range(ROUNDS):
            alone += await _play(server.port, "medium", BYSTANDER_GAMES)
            bystander = asyncio.create_task(_play(server.port, "medium", BYSTANDER_GAMES))
            rivals = (_play_master_until(server.port, bystander) for _ in range(MASTERS))
            against_master += chain.from_iterable(await asyncio.gather(*rivals))
            beside += await bystander
    return [
        _slowest("99th percentile of a lone player's tap", alone),
        _slowest(f"The same while {MASTERS} Master games run", beside),
        _slowest("99th percentile of a tap in those Master games", against_master),
    ]


async def _play(port: int, level: str, games: int) -> list[Answer]:
    answers = []
    async with Wire(port) as wire:
        for _ in range(games):
            answers += await whole_games([await Tab.against_hop(wire, level)])
    return answers


async def _play_as_a_pupil(port: int) -> int:
    taps = 0
    async with Wire(port) as wire:
        for _ in range(PUPILS_GAMES):
            tab = await Tab.against_hop(wire, "medium")
            while not tab.over:
                await asyncio.gather(tab.tap(), asyncio.sleep(1 / PUPILS_TAPS_A_SECOND))
                taps += 1
    return taps


async def _play_master_until(port: int, end: asyncio.Future) -> list[Answer]:
    answers = []
    while not end.done():
        answers += await _play(port, "master", 1)
    return answers


def _slowest(measure: str, answers: list[Answer]) -> Row:
    detail = f"median {percentile(answers, 50):.2f} ms"
    return Row(measure, percentile(answers, 99), "ms", detail=detail)
