"""What a tap costs."""

import asyncio
import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from itertools import chain
from pathlib import Path

from tests.benchmarks.server.gauges import (
    KB,
    Row,
    Tally,
    empty_server,
    game_server,
    new_store,
    part,
    sized,
    workers_cpu_seconds,
)
from tests.benchmarks.server.tabs import Tab, whole_games
from tests.benchmarks.server.wire import Answer, Wire, new_cookie
from tests.support.server import COMMAND, ROOT, Server

RELEASE = "e3b7c92"  # 1.1.0
ROUNDS = 60
LAPS, ROUNDS_IN_A_LAP = 30, 4  # enough for a standard error of 1% or 2%
AT_ONCE = 20
GAMES_IN_A_ROUND = 5
WARM_UP_GAMES = 100


@part
async def taps() -> list[Row]:
    with game_server() as server, empty_server() as yardstick:
        async with Wire(server.port) as wire, Wire(yardstick.port) as empty_wire:
            await whole_games(await _new_games(wire, "medium", sized(WARM_UP_GAMES, 2)))
            await _post_to_nothing(empty_wire)
            empty, levels = Tally(yardstick), {"medium": Tally(server), "hard": Tally(server)}
            workers_before = workers_cpu_seconds(server)
            for _ in range(sized(ROUNDS, 1)):
                for level, tally in levels.items():
                    await tally.add(whole_games(await _new_games(wire, level, GAMES_IN_A_ROUND)))
                    await empty.add(_post_to_nothing(empty_wire))
            in_workers = workers_cpu_seconds(server) - workers_before
    answers = levels["medium"].answers + levels["hard"].answers
    return [
        levels["medium"].against(empty, "CPU for a tap against Medium / an empty POST", 6),
        levels["hard"].against(empty, "CPU for a tap against Hard / an empty POST", 8),
        Row(
            "Workers' CPU for each tap, on reviews begun ahead",
            1e6 * in_workers / len(answers),
            "µs",
        ),
        *_sizes(answers),
    ]


@part
async def taps_against_the_release() -> list[Row]:
    """It needs git, and the project's history."""
    with game_server() as today, _released_server() as release:
        return [
            await _over_the_release(today, release, level, players)
            for level, players in (("medium", 1), ("hard", 1), ("medium", AT_ONCE))
        ]


@contextmanager
def _released_server() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, new_store() as store:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with Server(store, command=COMMAND, folder=Path(folder)) as server:
            yield server


async def _over_the_release(today: Server, release: Server, level: str, players: int) -> Row:
    """A lone player's every tap has a sync to itself, which the release did not wait for."""
    async with AsyncExitStack() as stack:
        wires = {
            server: [await stack.enter_async_context(Wire(server.port)) for _ in range(players)]
            for server in (today, release)
        }
        for wire, *_ in wires.values():
            await whole_games(await _new_games(wire, level, sized(WARM_UP_GAMES, 2)))
        ratios = []
        for _ in range(sized(LAPS, 2)):
            tallies = {server: Tally(server) for server in wires}
            for _ in range(sized(ROUNDS_IN_A_LAP, 1) if players == 1 else 1):
                for server in random.sample(list(wires), 2):
                    games = max(1, GAMES_IN_A_ROUND // players)
                    tabs = [await _new_games(wire, level, games) for wire in wires[server]]
                    await tallies[server].add(_side_by_side(tabs))
            ratios.append(tallies[today].microseconds / tallies[release].microseconds)
    error = f"standard error {statistics.stdev(ratios) / len(ratios) ** 0.5:.3f}"
    measure = f"CPU for a tap against {level.title()} / release 1.1's, {players} at once"
    return Row(measure, statistics.fmean(ratios), "×", 0.7, error)


async def _side_by_side(players: list[list[Tab]]) -> list[Answer]:
    return list(chain.from_iterable(await asyncio.gather(*map(whole_games, players))))


async def _new_games(wire: Wire, level: str, count: int) -> list[Tab]:
    return [await Tab.against_hop(wire, level) for _ in range(count)]


async def _post_to_nothing(wire: Wire) -> list[Answer]:
    cookie = new_cookie()
    return [await wire.ask("POST", "/empty", cookie, version=2, square="B2") for _ in range(500)]


def _sizes(answers: list[Answer]) -> list[Row]:
    during = [answer.size for answer in answers if not answer.is_end_screen]
    endings = [answer.size for answer in answers if answer.is_end_screen]
    median = f"median {statistics.median(during) / KB:.2f} KB"
    return [
        Row(
            "Largest answer to a tap during the battle, as sent", max(during) / KB, "KB", 3, median
        ),
        Row("Largest end screen, which answers the last tap", max(endings) / KB, "KB"),
    ]
