"""Reviews Hop's games against shuffled fleets: `python -m tests.coach.arena RULES GAMES`."""

import sys
import time
from functools import partial

from app.arena.summary import estimate
from app.arena.workers import run_on_cores
from app.coach.review import luck, skill
from app.engine.presets import PRESETS
from app.hop import Level
from tests.coach.games import review_of, shuffled_game


def measure(level, rules, seed):
    charts = shuffled_game(level, rules, seed)
    started = time.process_time()
    verdicts = review_of(charts)
    return {
        "skill": skill(verdicts),
        "luck": luck(verdicts),
        "mistakes": sum(verdict.lesson is not None for verdict in verdicts),
        "CPU seconds": time.process_time() - started,
    }


def main(preset, games):
    for level in Level:
        results = run_on_cores(partial(measure, level, PRESETS[preset]), int(games))
        figures = {name: estimate([result[name] for result in results]) for name in results[0]}
        shown = (f"{n} {e['mean']:.2f} ± {e['standard_error']:.2f}" for n, e in figures.items())
        print(f"{preset} {level}: {', '.join(shown)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
