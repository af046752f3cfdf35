"""How long Master's fleets last on the default lake, even against one who has studied them."""

from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

from app.arena.games import duel
from app.arena.workers import run_on_cores
from app.engine.chart import Chart
from app.engine.layout import Layout
from app.engine.presets import DEFAULT_RULES as RULES
from app.engine.shuffle import shuffle
from app.hop import Level, hide, shooter, sink
from app.hop.picking import best_squares
from app.solver.density import density
from app.solver.places import Floats
from tests.benchmarks.figures import SEED, Figure, mean_figure
from tests.solver.charts import share_covering

_STUDIED, _SHOT_AT, _DUELS = 10_000, 2_000, 2_500


def hiding() -> Iterator[Figure]:
    fleets = run_on_cores(partial(_fleet, Level.MASTER), _STUDIED)
    habits = share_covering(fleets, RULES)
    usual = share_covering([_fleet(Level.HARD, number) for number in range(_STUDIED)], RULES)
    shooters = {
        "Hard": (np.ones_like(habits), 44),
        "Hard, weighted by Master's frequencies": (habits, 39),
        "Hard, weighted by their ratio to a shuffle's": (habits / usual, 39),
    }
    for name, (weights, least) in shooters.items():
        shots = run_on_cores(partial(_shots_needed, weights, fleets[:_SHOT_AT]), _SHOT_AT)
        yield mean_figure(f"{name}: shots", shots, least)
    wins = run_on_cores(partial(_master_wins_firing_second, fleets[-_DUELS:]), _DUELS)
    yield mean_figure("Hard fires first: share of games that he loses", wins, 0.75)


def _fleet(level: Level, number: int) -> Layout:
    return hide(level, RULES, Random(f"{SEED}/{number}/hiding {level}"))


def _shots_needed(weights: Floats, fleets: list[Layout], number: int) -> int:
    rng = Random(f"{SEED}/{number}/shots")

    def weighted(chart: Chart, size: int) -> tuple[int, ...]:
        return best_squares(chart, density(chart) * weights, size, rng.choice)

    return sink(weighted, RULES, fleets[number]).shot_count


def _master_wins_firing_second(fleets: list[Layout], number: int) -> int:
    rng = Random(f"{SEED}/{number}/duel")
    layouts = (shuffle(RULES, rng), fleets[number])
    return duel(RULES, [shooter(Level.HARD, rng), shooter(Level.MASTER, rng)], layouts, 0)
