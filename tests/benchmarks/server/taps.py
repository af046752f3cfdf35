"""What a tap costs."""

import statistics

from tests.benchmarks.server.gauges import (
    KB,
    Row,
    Tally,
    empty_server,
    game_server,
    part,
    sized,
    workers_cpu_seconds,
)
from tests.benchmarks.server.tabs import Tab, whole_games
from tests.benchmarks.server.wire import Answer, Wire, new_cookie

ROUNDS = 60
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
