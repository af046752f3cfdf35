"""The server's speed and memory, against their targets. docs/performance.md gives the method."""

import argparse
import asyncio
import os
import platform
import sys

import psutil

from app.web.server import allow_many_connections
from tests.benchmarks.server.crowds import classroom, crowd, masters
from tests.benchmarks.server.live_games import live_games
from tests.benchmarks.server.streams import friends, idle_streams
from tests.benchmarks.server.taps import taps

PARTS = {
    part.__name__: part
    for part in (taps, live_games, crowd, classroom, masters, idle_streams, friends)
}
_LONGEST_PART_SECONDS = 30 * 60


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.server", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="some of the parts")
    wanted = parser.parse_args().only
    allow_many_connections()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {_load()}", flush=True)
    rows = []
    for name in wanted:
        rows += (found := asyncio.run(asyncio.wait_for(PARTS[name](), _LONGEST_PART_SECONDS)))
        print(*found, sep="\n", flush=True)
    missed = sum(row.missed for row in rows)
    print(f"Targets missed: {missed}. At the end, {_load()}")
    return int(missed > 0)


def _load() -> str:
    return f"load average {psutil.getloadavg()[0]:.1f}"


if __name__ == "__main__":
    sys.exit(main())
