"""What a tap costs, and what a live game costs."""

import random
import statistics

from tests.benchmarks.server.gauges import KB, Row, Tally, empty_server, game_server, resident_bytes
from tests.benchmarks.server.tabs import Tab, tap_each, whole_games
from tests.benchmarks.server.wire import Answer, Wire, new_cookie

ROUNDS = 60
GAMES_IN_A_ROUND = 5
WARM_UP_GAMES = 100
FEW_GAMES, MANY_GAMES = 1_000, 10_000
TAPS_TO_MID_BATTLE = 22  # half of a game against Medium


async def taps() -> list[Row]:
    with game_server() as server, empty_server() as yardstick:
        async with Wire(server.port) as wire, Wire(yardstick.port) as empty_wire:
            await whole_games(await _new_games(wire, "medium", WARM_UP_GAMES))
            await _post_to_nothing(empty_wire)
            empty, levels = Tally(yardstick), {"medium": Tally(server), "hard": Tally(server)}
            for _ in range(ROUNDS):
                for level, tally in levels.items():
                    await tally.add(whole_games(await _new_games(wire, level, GAMES_IN_A_ROUND)))
                    await empty.add(_post_to_nothing(empty_wire))
    return [
        levels["medium"].against(empty, "CPU for a tap against Medium / an empty POST", 5),
        levels["hard"].against(empty, "CPU for a tap against Hard / an empty POST", 10),
        *_sizes(levels["medium"].answers + levels["hard"].answers),
    ]


async def live_games() -> list[Row]:
    with game_server() as small, game_server() as large:
        async with Wire(small.port) as small_wire, Wire(large.port) as large_wire:
            few = await _mid_battle(small_wire, FEW_GAMES)
            many = await _mid_battle(large_wire, MANY_GAMES, keep_alive=small_wire)
            each = (resident_bytes(large) - resident_bytes(small)) / (MANY_GAMES - FEW_GAMES)
            few, many = random.sample(few, FEW_GAMES), random.sample(many, FEW_GAMES)
            among_few, among_many = Tally(small), Tally(large)
            for start in [*range(0, FEW_GAMES, 100)] * 10:
                await among_few.add(tap_each(few[start : start + 100]))
                await among_many.add(tap_each(many[start : start + 100]))
    measure = f"CPU for a tap among {MANY_GAMES:,} live games / among {FEW_GAMES:,}"
    return [
        among_many.against(among_few, measure, 1.2),
        Row("Memory for a live game in mid-battle", each / KB, "KB", 25),
    ]


async def _new_games(wire: Wire, level: str, count: int) -> list[Tab]:
    return [await Tab.against_hop(wire, level) for _ in range(count)]


async def _mid_battle(wire: Wire, count: int, keep_alive: Wire | None = None) -> list[Tab]:
    tabs = []
    for _ in range(count):
        tabs.append(tab := await Tab.against_hop(wire, "medium"))
        await tap_each([tab] * TAPS_TO_MID_BATTLE)
        if keep_alive:  # the other server drops a connection that stays idle
            await keep_alive.ask("GET", "/healthz", "")
    return tabs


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
