"""Solitaire's complete search and its hints, in CPU time. docs/coach.md gives the method."""

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from app.coach.solitaire.grades import SolitaireGrade
from app.coach.solitaire.techniques import Tier
from app.engine import Layout, Refusal, Rules
from app.engine.solitaire import Piece, Solitaire
from app.solver.solitaire import solutions
from tests.benchmarks.figures import SEED, SMALL_HELP, Figure, report
from tests.solitaire.puzzles import bare_puzzle, made, random_puzzle, steps_through

_EACH = 20
_LARGEST = Rules(15, 15, (7, 6, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1))


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    with suppress(Refusal):  # "too open to settle" is an answer too
        work(*arguments)
    return 1000 * (time.process_time() - began)


def hints(name: str, puzzles: Iterable[tuple[Solitaire, Layout]]) -> Iterator[Figure]:
    """Each puzzle is solved by following every hint."""
    times, hardest = [], Counter[Tier]()
    for puzzle, solution in puzzles:
        tiers, began = [], time.process_time()
        for _, step in steps_through(puzzle, solution):
            times.append(1000 * (time.process_time() - began))
            tiers.append(step.tier)
            began = time.process_time()
        hardest[max(tiers)] += 1
    needed = ", ".join(f"{count} {tier.name.lower()}" for tier, count in sorted(hardest.items()))
    note = f"slowest {max(times):.0f} of {len(times):,}; hardest steps: {needed}"
    slow = statistics.quantiles(times, n=20)[-1]
    yield Figure(f"{name}: a hint, 95th percentile, ms", slow, note, most=200)


def hard_set(name: str, puzzles: list[Solitaire]) -> Iterator[Figure]:
    times = [_milliseconds(solutions, puzzle) for puzzle in puzzles]
    note = f"mean {statistics.mean(times):.0f}"
    yield Figure(f"{name}: the slowest search, ms", max(times), note, most=1000)
    found = [(puzzle, solutions(puzzle)) for puzzle in puzzles]
    unique = [(puzzle, it.example) for puzzle, it in found if it.number == 1]
    yield Figure(f"{name}: proven unique", len(unique), least=len(puzzles))
    yield from hints(name, unique)


def figures(file: Path | None) -> Iterator[Figure]:
    if file:
        bodies = [each["puzzle"] for each in json.loads(file.read_bytes())["puzzles"]]
        yield from hard_set(file.name, [_read(**body) for body in bodies])
        return
    for grade in SolitaireGrade:
        yield from hints(grade, [made(grade, f"{SEED}/{n}") for n in range(_EACH)])
    yield from hard_set("bare", [bare_puzzle(SEED + n)[0] for n in range(_EACH)])
    largest = [random_puzzle(_LARGEST, given, Random(SEED + given))[0] for given in range(8)]
    slowest = max(_milliseconds(solutions, puzzle) for puzzle in largest)
    yield Figure("15×15 with few squares given: the slowest answer, ms", slowest, most=5000)


def _read(fleet: list[int], rows: list[int], columns: list[int], given: dict) -> Solitaire:
    return Solitaire.read(fleet, rows, columns, [(s, Piece(p)) for s, p in given.items()])


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.solitaire", description=__doc__)
    shape = '{"puzzles": [{"puzzle": ...}]}, each as the API takes it'
    parser.add_argument("file", nargs="?", type=Path, help=f"puzzles of your own: {shape}")
    parser.add_argument("--small", action="store_true", help=SMALL_HELP)
    options = parser.parse_args()
    return report(figures(options.file), options.small)


if __name__ == "__main__":
    sys.exit(main())
