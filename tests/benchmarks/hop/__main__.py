"""Hop's speed, the solver's accuracy, every level's strength, and Master's hiding and memory.

docs/hop.md gives the method. `strength`, `worst_fleet` and `memory` take long, so run on request.
"""

import argparse
import sys

from tests.benchmarks.figures import SMALL_HELP, report
from tests.benchmarks.hop.accuracy import accuracy
from tests.benchmarks.hop.hiding import hiding
from tests.benchmarks.hop.memory import memory
from tests.benchmarks.hop.speed import speed
from tests.benchmarks.hop.strength import strength
from tests.benchmarks.hop.worst_fleet import worst_fleet

PARTS = {part.__name__: part for part in (speed, accuracy, hiding, strength, worst_fleet, memory)}


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.hop", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=["speed", "accuracy", "hiding"])
    parser.add_argument("--small", action="store_true", help=SMALL_HELP)
    options = parser.parse_args()
    return report((figure for name in options.only for figure in PARTS[name]()), options.small)


if __name__ == "__main__":
    sys.exit(main())
