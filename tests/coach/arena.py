"""Reviews Hop's games against shuffled fleets: `python -m tests.coach.arena RULES GAMES`."""

import sys
from functools import partial

from app.arena.summary import estimate
from app.arena.workers import run_on_cores
from app.coach.review import luck, skill
from app.engine.presets import PRESETS
from app.hop import Level
from tests.coach.games import review_of_game


def skill_and_luck(level, rules, seed):
    verdicts = review_of_game(level, rules, seed)
    return 100 * skill(verdicts), luck(verdicts)


def main(preset, games):
    for level in Level:
        results = run_on_cores(partial(skill_and_luck, level, PRESETS[preset]), int(games))
        skills, lucks = map(estimate, zip(*results, strict=True))
        print(
            f"{preset} {level}: skill {skills['mean']:.1f} ± {skills['standard_error']:.1f}, "
            f"luck {lucks['mean']:+.2f} ± {lucks['standard_error']:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
