"""Do alerts slow a tap, and how soon do they go?"""

import asyncio
import statistics
import time

from tests.benchmarks.server.gauges import Row, game_server, part, sized
from tests.pages.friends import battle, miss
from tests.pages.visitor import Visitor
from tests.support.push import PushService


@part
async def alerts() -> list[Row]:
    return await asyncio.to_thread(_measure)


def _measure() -> list[Row]:
    with (
        PushService() as push,
        game_server(SEA_BATTLE_PUSH_SERVICES=push.origin) as server,
        Visitor(server.url) as mover,
    ):
        friends = {name: Visitor(server.url) for name in ("none", "prompt", "hanging")}
        phones = {"prompt": push.phone(), "hanging": push.phone()}
        phones["hanging"].may_answer.clear()
        for name, phone in phones.items():
            friends[name].post("/alerts", data=phone.fields)
        waits, moved_at, delays = {name: [] for name in friends}, {}, {}

        def note_arrivals():
            for each in phones["prompt"].pushes:
                path = each.message["url"]
                delays.setdefault(path, time.monotonic() - moved_at[path])

        for _ in range(games := sized(200, 3)):
            for name, friend in friends.items():
                path = battle(mover, friend, rules="lake")
                moved_at[path] = time.monotonic()
                waits[name].append(miss(path, mover, friend).elapsed.total_seconds())
                note_arrivals()
        while len(delays) < games:
            time.sleep(0.02)
            note_arrivals()
    median = {name: statistics.median(times) for name, times in waits.items()}
    plain = f"{1000 * median['none']:.1f} ms with none"
    return [
        Row(
            "Median tap with an alert / with none",
            median["prompt"] / median["none"],
            "×",
            None,
            plain,
        ),
        Row("The same if the push service hangs", median["hanging"] / median["none"], "×"),
        Row("The longest from a tap until its alert has arrived", max(delays.values()), "s", 15),
    ]
