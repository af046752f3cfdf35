"""Every stage of the voyage, tried by simulated players. docs/coach.md gives the method."""

import argparse
import sys
from statistics import fmean

from app.coach.voyage.stages import CHAPTERS, STAGES
from app.hop import Level
from tests.benchmarks.figures import SEED
from tests.voyage.players import PLAYERS, try_stage

_HEADINGS = (
    "Stage | Random finishes | Random, three stars | Medium finishes | Medium's taps"
    " | Master finishes | Master, three stars"
)


def _cell(outcomes: list[bool], least: float = 0.0, under: float = 2.0) -> str:
    share = fmean(outcomes)
    error = (share * (1 - share) / len(outcomes)) ** 0.5
    return f"{100 * share:.0f} ± {100 * error:.0f}" + " MISSED" * (not least <= share < under)


def row(number: int, tries: int, seed: int) -> str:
    stage = STAGES[number - 1]
    chapter = next(n for n, each in enumerate(CHAPTERS, 1) if stage in each.stages)
    random, medium, master = (
        [try_stage(stage, player, f"{seed}/{n}", player != Level.MEDIUM) for n in range(tries)]
        for player in PLAYERS
    )
    cells = (
        f"{number}. {stage.title}",
        _cell([it.stars > 0 for it in random], least=0.7 * (number <= 3)),
        _cell([it.stars == 3 for it in random], under=0.05 if chapter > 1 else 2),
        _cell([it.stars > 0 for it in medium], least=0.4 * (chapter <= 3)),
        f"{fmean(it.taps for it in medium):.0f}",
        _cell([it.stars > 0 for it in master]),
        _cell([it.stars == 3 for it in master if it.stars], least=0.9),
    )
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.voyage", description=__doc__)
    parser.add_argument("stages", nargs="*", type=int, default=range(1, len(STAGES) + 1))
    parser.add_argument("--tries", type=int, default=200)
    parser.add_argument("--seed", type=int, default=SEED, help="tune with another")
    options, missed = parser.parse_args(), 0
    print(f"| {_HEADINGS} |\n|{'---|' * 7}")
    for number in options.stages:
        print(line := row(number, options.tries, options.seed), flush=True)
        missed += line.count("MISSED")
    print(f"Targets missed: {missed}.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
