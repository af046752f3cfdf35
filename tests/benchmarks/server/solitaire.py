"""The next solitaire on idle workers: from pressing Next puzzle to the whole page."""

import asyncio
import statistics

from app.coach.solitaire.grades import SolitaireGrade
from tests.benchmarks.server.gauges import Row, game_server, part, sized
from tests.benchmarks.server.wire import Wire, new_cookie

_PUZZLES = 40  # of each grade
_LOOKING_SECONDS = 1  # far quicker than anyone solves one


@part
async def solitaire() -> list[Row]:
    rows, cookie = [], new_cookie()
    with game_server() as server:
        async with Wire(server.port) as wire:

            async def next_puzzle(grade: SolitaireGrade) -> float:
                await asyncio.sleep(sized(_LOOKING_SECONDS, 0))
                chosen = await wire.ask("GET", f"/solitaire/new?grade={grade}", cookie)
                shown = await wire.ask("GET", chosen.redirect, cookie)
                return 1000 * (chosen.seconds + shown.seconds)

            for grade in SolitaireGrade:
                first = await next_puzzle(grade)  # it has no Next puzzle before it
                times = [await next_puzzle(grade) for _ in range(sized(_PUZZLES, 2))]
                detail = f"slowest {max(times):.0f} ms of {len(times)}; the first {first:.0f} ms"
                name = f"The next solitaire, 95th percentile: {grade}"
                rows.append(Row(name, statistics.quantiles(times, n=20)[-1], "ms", 300, detail))
    return rows
