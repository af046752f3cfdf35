"""Hop's speed, the solver's accuracy, Master's hiding and every level's strength.

docs/hop.md gives the method. `strength` takes about 45 minutes of CPU, so it runs on request.
"""

import argparse
import sys

from tests.benchmarks.hop.accuracy import accuracy
from tests.benchmarks.hop.hiding import hiding
from tests.benchmarks.hop.speed import speed
from tests.benchmarks.hop.strength import strength

PARTS = {"speed": speed, "accuracy": accuracy, "hiding": hiding, "strength": strength}


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.hop", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=["speed", "accuracy", "hiding"])
    missed = 0
    for name in parser.parse_args().only:
        for figure in PARTS[name]():
            print(figure, flush=True)
            missed += not figure.met
    print(f"Targets missed: {missed}.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
