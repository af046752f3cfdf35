"""The fleet that Master, with no memory, sinks most slowly, as a patient player would find it."""

from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import fmean

from app.arena.workers import run_on_cores
from app.engine.layout import Layout
from app.engine.presets import PRESETS
from app.engine.shuffle import shuffle
from app.hop import Level, shooter, sink
from tests.benchmarks.figures import SEED, Figure, mean_figure

_TARGETS = {"lake": 45.5, "boxed": 56, "salvo": float("inf")}
_SEARCHES, _FRESH_GAMES = 5, 100
_HEATS = ((400, 1), (100, 2), (25, 6), (6, 20))  # the slowest fleets kept, and their further games


def worst_fleet() -> Iterator[Figure]:
    for preset, most in _TARGETS.items():
        found = run_on_cores(partial(_search, preset), _SEARCHES)
        yield mean_figure(f"{preset}: the worst fleet, volleys", found, most=most)


def _search(preset: str, number: int) -> float:
    rules, rng = PRESETS[preset], Random(f"{SEED}/{number}/worst fleet")

    def play(fleet: Layout, games: int) -> list[int]:
        return [len(sink(shooter(Level.MASTER, rng), rules, fleet).reports) for _ in range(games)]

    totals = {shuffle(rules, rng): 0 for _ in range(_HEATS[0][0])}
    for kept, games in _HEATS:
        slowest = sorted(totals, key=totals.__getitem__)[-kept:]
        totals = {fleet: totals[fleet] + sum(play(fleet, games)) for fleet in slowest}
    return fmean(play(max(totals, key=totals.__getitem__), _FRESH_GAMES))
